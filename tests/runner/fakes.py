"""A device, a task and policies that do as they are told, for testing the loop around them."""

import io
from dataclasses import dataclass, field
from datetime import datetime
from xml.sax.saxutils import quoteattr

import PIL.Image

from magnet.device import Action, DeviceInfo
from magnet.device.formats.hierarchy import parse_screen
from magnet.policies.protocol import Decision
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job, Spend
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.tasks.protocol import Brief

TAP = Action(action_type="click", x=50, y=100)
DONE = Action(action_type="status", goal_status="complete")
GIVE_UP = Action(action_type="status", goal_status="infeasible")


def screen(text, shade=255):
    picture = io.BytesIO()
    PIL.Image.new("RGB", (100, 200), (shade,) * 3).save(picture, "PNG")
    node = (
        f'<node package="app" class="android.widget.Button" text={quoteattr(text)} '
        'clickable="true" enabled="true" bounds="[0,0][100,200]"/>'
    )
    return parse_screen(f'<hierarchy rotation="0">{node}</hierarchy>', picture.getvalue())


class FakeDevice:
    """`show` makes the screen from the number of taps so far. Each tap raises the next fault."""

    def __init__(self, kind="emulator", faults=(), show=lambda taps: screen(f"{taps} taps")):
        self.info = DeviceInfo("fake-1", "Fake", kind)
        self.faults, self.show, self.sent = list(faults), show, []

    def observe(self):
        return self.show(len(self.sent))

    def act(self, action):
        if action.action_type not in ("status", "answer"):
            self.sent.append(action)
            if self.faults and (fault := self.faults.pop(0)):
                raise fault

    def now(self):
        return datetime(2023, 10, 15, 15, 34)

    def apps(self):
        return ("App",)


@dataclass
class TapTask:
    """Solved by `taps` taps."""

    taps: int = 1
    max_steps: int = 10
    goal: str = "Tap it."
    ends_itself: bool = False
    torn_down: int = 0
    answers: list = field(default_factory=list)

    def set_up(self, device):
        return Brief(self.goal, self.max_steps)

    def is_over(self, device):
        return self.ends_itself and len(device.sent) >= self.taps

    def judge(self, device, answer):
        self.answers.append(answer)
        return float(len(device.sent) >= self.taps)

    def tear_down(self, device):
        self.torn_down += 1


class ScriptedPolicies:
    """Gives its actions, decisions or exceptions in turn, and then stops. Each costs `price`."""

    def __init__(self, *script, price=None, seen=False):
        self.script, self.price, self.seen = list(script), price or Spend(), seen
        self.spent, self.situations = Spend(calls=7), []

    def policy(self):
        return self

    def decide(self, situation):
        self.situations.append(situation)
        self.spent += self.price
        step = self.script.pop(0) if self.script else None
        if isinstance(step, BaseException):
            raise step
        return step if isinstance(step, Decision) else Decision(step, "script", "Scripted.")

    def spend(self):
        return self.spent

    def has_seen(self, goal):
        return self.seen

    def is_old(self, use):
        return None if use.stale else use.id.startswith("old")


def episode(folder, task, policies, device=None, budget=None, user=None, job=None, rules=None):
    device = device or FakeDevice()
    event_log = EventLog(folder, job or Job(name="0001", task="tap"), device.info, None)
    return Episode(task, device, policies, event_log, budget or Budget(), user or User(), rules)
