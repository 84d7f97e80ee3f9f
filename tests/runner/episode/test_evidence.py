"""Crashes, logcat and video, on the simulated phone."""

import time

import cv2
import pytest

from magnet.device import Action, DeviceError
from magnet.device.android import AndroidDevice, screenrecord
from magnet.device.formats.hierarchy import parse_screen
from magnet.policies.protocol import Decision
from magnet.runner.episode.limits import Rules
from magnet.tasks.suites import open_suite
from tests.runner.fakes import DONE, FakeDevice, ScriptedPolicies, episode

SETTINGS, NOTES = "com.android.settings", "net.gsantner.markor"
OPEN = Action(action_type="open_app", app_name="Settings")
TAP = Action(action_type="click", x=540, y=900)


@pytest.fixture
def device(phone, brisk):
    with AndroidDevice.connect(phone.address) as device:
        yield device


class Policies(ScriptedPolicies):
    """A function in its script is called with the screen, and gives the action."""

    def decide(self, situation):
        if self.script and callable(self.script[0]):
            self.script[0] = self.script[0](situation.screen)
        return super().decide(situation)


def run(tmp_path, device, keys, *script, **rules):
    path = tmp_path / "suite.yaml"
    path.write_text(f"tasks:\n  t: {{goal: Go., checks: {{shell: 'true'}}, {keys}}}")
    task = open_suite(path, device).tasks["t"](0)
    return episode(tmp_path / "run", task, Policies(*script), device, rules=Rules(**rules)).run()


@pytest.mark.parametrize(
    ("fault", "reason", "trace"),
    [
        ("crash %s touch 1", "crashed: java.lang.", "\tat "),
        ("crash %s start", "crashed: java.lang.", "Caused by"),
        ("anr %s touch 1", "stopped responding: Input dispatching", "ANR in"),
    ],
)
def test_a_crash_fails_an_episode_that_would_pass(tmp_path, device, fault, reason, trace):
    finished = run(tmp_path, device, f"setup: sim fault {fault % SETTINGS}", OPEN, TAP, TAP, DONE)
    assert (finished.outcome, finished.lesson) == ("failed", None)
    assert finished.reason.startswith(f"{SETTINGS} {reason}") and trace in finished.crash.trace
    assert trace in (tmp_path / "run" / finished.logcat).read_text()
    assert not (tmp_path / "run" / "02.xml").exists()  # Nothing was sent to what was left.

    again = run(tmp_path, device, "", OPEN, DONE)
    assert (again.outcome, again.crash, again.logcat) == ("passed", None, None)


def test_a_crash_is_found_though_the_link_drops_as_the_log_is_read(tmp_path, device):
    def crash(_):
        device.shell(f"am crash {SETTINGS}; sim fault vanish-shell 1 logcat")
        return DONE

    assert run(tmp_path, device, "", OPEN, crash).crash.package == SETTINGS


def test_another_apps_crash_fails_nothing(tmp_path, device):
    def crash(_):
        device.shell(f"am crash {NOTES}")
        return DONE

    notes = Action(action_type="open_app", app_name="Markor")
    device.shell(f"monkey -p {NOTES} 1; input keyevent 3")
    unseen = episode(tmp_path / "run", "Go.", Policies(OPEN, crash), device).run()
    assert (unseen.outcome, unseen.warning) == ("unverified", None)
    assert "FATAL EXCEPTION" in device.shell("logcat -d -b crash")
    seen = run(tmp_path, device, f"apps: {SETTINGS}", notes, OPEN, crash)
    assert (seen.outcome, seen.warning) == ("passed", f"{NOTES}, which is not under test, crashed.")


@pytest.mark.parametrize("aside", [True, False])
def test_a_dialog_that_no_workflow_has_is_a_warning(tmp_path, device, aside):
    back = Decision(Action(action_type="navigate_back"), "recall", "Close it", aside=aside)
    warning = run(tmp_path, device, "setup: sim dialog permission", back, DONE).warning
    told = "A dialog came up that the workflow does not have. Close it."
    assert warning == (told if aside else None)


def test_a_misspelt_app_hides_no_crash(tmp_path, device):
    keys = f"apps: com.android.setings, setup: sim fault crash {SETTINGS} touch 1"
    finished = run(tmp_path, device, keys, OPEN, TAP, DONE)
    assert (finished.outcome, finished.crash.package) == ("failed", SETTINGS)
    assert finished.warning.startswith("com.android.setings of `apps` is not installed")
    assert "not under test" not in finished.warning


def test_an_app_that_dies_unseen_as_a_link_opens_it_fails_the_episode(tmp_path, device):
    messages = "com.simplemobiletools.smsmessenger"
    setup = f"setup: [sim fault crash {messages} start, {{open_link: 'sms:5550100'}}]"
    assert run(tmp_path, device, setup, DONE).crash.package == messages


def test_a_secret_is_in_neither_the_logcat_nor_the_video(tmp_path, device, monkeypatch):
    def type_it(screen):
        field = next(element for element in screen.elements if element.editable)
        return Action(action_type="input_text", secret="PW", **field.bounds.centre._asdict())

    def stop(_):
        assert "screenrecord" not in device.shell("ps -A")
        return Decision(None, "script", "Lost.")

    monkeypatch.setenv("PW", "hunter2-hunter2")
    setup = "setup: {open_link: 'sms:5550100'}"
    finished = run(tmp_path, device, setup, type_it, stop, video=True)
    assert (finished.outcome, finished.videos) == ("stuck", ("video-1.mp4",))
    assert "The video ends where a secret was typed" in finished.warning
    assert "hunter2" in device.shell("logcat -d")
    assert "{secret:PW}" in (tmp_path / "run" / "logcat.txt").read_text()
    assert not [file for file in (tmp_path / "run").iterdir() if b"hunt" in file.read_bytes()]


def test_a_video_goes_on_past_the_time_limit(tmp_path, device, monkeypatch):
    def dawdle(_):
        deadline = time.monotonic() + 30
        while "video-1" not in device.shell("ls /data/local/tmp") and time.monotonic() < deadline:
            time.sleep(0.1)
        return DONE

    monkeypatch.setattr(screenrecord, "LONGEST", 1)
    finished = run(tmp_path, device, "", OPEN, dawdle, video=True)
    assert len(finished.videos) >= 2 and finished.warning is None
    assert all(cv2.VideoCapture(str(tmp_path / "run" / name)).read()[0] for name in finished.videos)
    assert "video" not in device.shell("ls /data/local/tmp; ps -A")


class Filmed(FakeDevice):
    """Shows one field's `texts` in turn. Each clip is the number of actions before its ends."""

    def __init__(self, texts, faults=()):
        node = (
            '<hierarchy rotation="0"><node package="app" class="android.widget.EditText" text="{}" '
            'password="{}" focused="true" bounds="[0,0][1080,2400]"/></hierarchy>'
        )
        screens = [parse_screen(node.format(t, str(t in "•••").lower())) for t in texts]
        super().__init__(faults=faults, show=screens.__getitem__)
        self.clips, self.began = [], None

    def open_log(self):
        return None

    def camera(self, save):
        return self

    def start(self):
        self.began = len(self.sent) if self.began is None else self.began

    def stop(self, keep=True):
        if keep and self.began is not None:
            self.clips.append((self.began, len(self.sent)))
        self.began = None


@pytest.mark.parametrize(
    ("texts", "fault", "clips"),
    [
        (["", "•••", "Hi", "Hi"], None, [(0, 0), (2, 3)]),
        (["", "•••", "Hi", "Yours is {secret:PW}"], None, [(0, 0)]),
        (["", "Hi", "Hi", "Hi"], OSError(), [(0, 0)]),
        (["", "Hi", "Hi", "Hi"], DeviceError("Lost."), [(0, 0), (1, 3)]),
    ],
)
def test_filming_pauses_for_a_password_and_drops_what_may_show_one(tmp_path, texts, fault, clips):
    device = Filmed(texts, [None, None, fault])
    policies = ScriptedPolicies(Action(action_type="input_text", secret="PW"), TAP, TAP, DONE)
    rules = Rules(video=True, video_after_password=True)
    finished = episode(tmp_path, "Log in with {secret:PW}.", policies, device, rules=rules).run()
    assert device.clips == clips
    assert ("leaves out" in (finished.warning or "")) == ("secret" in texts[-1])


@pytest.mark.parametrize(("setup", "is_filmed"), [("'true'", False), (f"{{clear: {NOTES}}}", True)])
def test_an_app_that_may_hold_an_earlier_runs_secret_is_not_filmed(
    tmp_path, device, monkeypatch, setup, is_filmed
):
    monkeypatch.setenv("PW", "hunter2-hunter2")
    keys = f"apps: {NOTES}, setup: {setup}, params: {{a: '{{secret:PW}}'}}"
    finished = run(tmp_path, device, keys, OPEN, DONE, video=True)
    assert bool(finished.videos) == is_filmed
    assert ("an earlier run" in (finished.warning or "")) != is_filmed


def test_by_default_nothing_is_filmed_once_the_app_has_a_password(tmp_path):
    device = Filmed(["", "•••", "Hi", "Hi"])
    policies = ScriptedPolicies(Action(action_type="input_text", secret="PW"), TAP, TAP, DONE)
    finished = episode(tmp_path, "Log in.", policies, device, rules=Rules(video=True)).run()
    assert device.clips == [(0, 0)] and "video_after_password" in finished.warning
