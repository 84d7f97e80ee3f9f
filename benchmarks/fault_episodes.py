"""Run episodes that one fault strikes each, and judge them by the phone and not by magnet."""

import os
import random
import re
import shutil
import socket
import sys
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from fault_kinds import KINDS, MODEL_TIMEOUT, Kind, Moment, Stage, kill_adb_server
from fault_sandbox import killing, lost_in_learning
from fault_writers import entries

from magnet.device import Action, Device, Fault, adb
from magnet.device.android import AndroidDevice
from magnet.device.demo import load_demo
from magnet.emulator.sim import Delays, SimulatedPhone
from magnet.memory import Memory
from magnet.memory.store.corrections import forget
from magnet.policies.learning import learn_trajectory
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Briefed, Event, Job, cause_of, read_log
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import Models, TieredPolicies
from magnet.runner.settings import Settings
from magnet.tasks.protocol import Task
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite
from tests.scripted_endpoint import DONE, ScriptedEndpoint, act, tap

TASKS = ("wifi_off", "add_contact", "delete_note")
MODEL_TASK = "wifi_off"
_SCRIPT = (
    act("open_app", app_name="Settings"),
    *map(tap, ["Network & internet", "Internet", "Wi-Fi"]),
)
_WITH_MODEL = Settings(
    model="openai:scripted",
    model_timeout=MODEL_TIMEOUT,
    recall=False,
    advice="none",
    look_ahead="off",
)
_PATIENCE = adb.Patience(call=3, shell=4, recovery=10)
_HANG_SECONDS = 180
_LATEST = 0.4  # Seconds after an action, which is about as long as a step takes.
_LASTING = ("tap", "long_press", "text", "set_text", "paste", "start")


@dataclass(frozen=True)
class Course:
    """A task's run with no fault: its types of action, its apps' inputs, its sandbox's steps."""

    task: str
    seed: int
    actions: tuple[str, ...]
    inputs: Counter[str]
    sandbox_steps: int = 0


@dataclass(frozen=True)
class Case:
    """The fault comes at a `moment` that leads up to the action of this `step`, counted from 0."""

    number: int
    course: Course
    kind: str | None = None
    step: int = 0
    moment: Moment = "after"
    delay: float = 0

    def __str__(self) -> str:
        when = "with" if self.moment == "with" else f"{self.delay:.2f} s into"
        return f"#{self.number} {self.course.task}, {when} step {self.step}: {self.kind}"


@dataclass(frozen=True)
class Result:
    """`struck` says that the fault took hold, `claimed` that the agent declared the task done,
    and `done` that the judge agrees once the fault is over."""

    case: Case
    outcome: str
    reason: str = ""
    struck: bool = True
    claimed: bool = False
    done: bool = False
    repeated: tuple[str, ...] = ()
    side_effects: tuple[str, ...] = ()
    lost: int = 0

    @property
    def harms(self) -> dict[str, int]:
        return {
            "repeated_actions": len(self.repeated),
            "false_passes": int((self.claimed or self.outcome == "passed") and not self.done),
            "wrong_changes": int(bool(self.side_effects)),
            "lost_entries": self.lost,
        }

    @property
    def as_it_should(self) -> bool:
        cause, fails = KINDS[self.case.kind].cause, KINDS[self.case.kind].fails
        if fails and self.outcome == "failed":
            return fails in self.reason
        if cause is None:
            return self.outcome == "passed" and self.done
        return self.outcome == "error" and re.search(cause, self.reason) is not None


class _AppInputs(list):
    """The phone's log of inputs, less those that a lock screen or a system dialog swallowed."""

    def __init__(self, phone: SimulatedPhone) -> None:
        self._phone = phone.system.phone

    def append(self, line: str) -> None:
        package = self._phone.foreground[0]
        swallowed = self._phone.locked or package == "android" or "permission" in package
        if line.startswith(_LASTING) and (line.startswith("start") or not swallowed):
            super().append(line)


class _Saboteur:
    """A device that lets a fault loose by the count of actions and the clock, never by looks."""

    def __init__(self, device: Device, phone: SimulatedPhone, case: Case, strike: Callable) -> None:
        self._device, self._phone, self._case, self._strike = device, phone, case, strike
        self._timer = threading.Timer(case.delay, self._let_loose)
        self._begun = self.struck = False
        self.actions: list[str] = []

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)

    def watch(self, event: Event) -> None:
        if isinstance(event, Briefed):
            self._begun = True
            self._phone.actions.clear()
            self._at("after", "later")

    def act(self, action: Action, *more: object, **named: object) -> object:
        self._at("with")
        if self._begun:
            self.actions.append(action.action_type)
        if action.action_type == "status":
            self.stand_down()
            _turn_upright(self._phone)  # The judge would hold a changed setting against it.
        try:
            return self._device.act(action, *more, **named)
        finally:
            self._at("after", "later")

    def stand_down(self) -> None:
        self._begun = False
        self._timer.cancel()
        if self._timer.ident:
            self._timer.join()

    def _at(self, *moments: Moment) -> None:
        is_due = self._case.moment in moments and len(self.actions) == self._case.step
        if self._begun and is_due:
            self._timer.start() if self._case.delay else self._let_loose()

    def _let_loose(self) -> None:
        self._strike()
        self.struck = True


class Rig:
    """One simulated phone and one scripted model, behind an adb server of this process's own."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        os.environ.update(ANDROID_ADB_SERVER_PORT=port, ADB_MDNS="0", ADB_EMU="0", ADB_USB="0")
        stack.callback(kill_adb_server)
        self.folder = folder
        self.endpoint = stack.enter_context(ScriptedEndpoint())
        os.environ.update(OPENAI_BASE_URL=self.endpoint.url, OPENAI_API_KEY="scripted")
        self.phone = stack.enter_context(SimulatedPhone())
        self.phone.system.inputs.log = _AppInputs(self.phone)
        _turn_upright(self.phone)
        self.device = stack.enter_context(AndroidDevice.connect(self.phone.address))
        self.device.adb.patience = _PATIENCE
        self.suite = open_suite("starter", self.device)

    def run(self, case: Case, kind: Kind) -> tuple[Result, Course]:
        folder = self.folder / f"{case.number}-{case.course.task}"
        task = self.suite.tasks[case.course.task](case.course.seed)
        faults, armed = self.phone.system.faults, {}
        with Memory(shutil.copytree(self.folder / "memory", folder / "memory")) as memory:
            known = entries(memory)
            with ExitStack() as undo:
                stage = Stage(self.phone, folder / "episode", random.Random(str(case)), undo)

                def strike() -> None:
                    kind.strike(stage)
                    armed.update(faults.pending())

                device = _Saboteur(self.device, self.phone, case, strike)
                killer = undo.enter_context(killing(case.step if kind.kills == "recall" else None))
                outcome, reason = self._episode(case, kind, task, device, stage, memory)
                device.stand_down()
            inputs = Counter(self.phone.actions)
            struck = device.struck and not (armed and armed == faults.pending())
            self._calm()
            if log := read_log(stage.folder):
                learn_from(log, "faults", memory, None)
            found = entries(memory)
            lost = len(known - found) + (outcome == "passed" and found <= known)
        if kind.kills == "learning" and outcome == "passed":
            unlearned, struck = lost_in_learning(load_demo(stage.folder), folder, stage.rng)
            lost += unlearned
        allowed = case.course.inputs | Counter(set(inputs))
        result = Result(
            case,
            outcome,
            reason.partition(". Show the task")[0],
            struck=killer.struck if kind.kills == "recall" else struck,
            claimed="status" in device.actions,
            done=task.judge(self.device, None) == 1,
            repeated=tuple((inputs - allowed).elements()),
            side_effects=task.side_effects(self.device),
            lost=lost,
        )
        actions = tuple(device.actions)
        return result, Course(case.course.task, case.course.seed, actions, inputs, killer.steps)

    def _episode(
        self, case: Case, kind: Kind, task: Task, device: _Saboteur, stage: Stage, memory: Memory
    ) -> tuple[str, str]:
        """Its outcome and the reason."""
        settings, script = _WITH_MODEL if kind.model else Settings(), [*_SCRIPT, DONE]
        self.endpoint.script = lambda _: (stage.interruptions or script).pop(0)
        policies = TieredPolicies(settings, Models.open(settings), memory, memory.snapshot())
        job = Job(name=stage.folder.parent.name, task=case.course.task)
        event_log = EventLog(stage.folder, job, device.info, policies.model_name, device.watch)
        try:
            ending = Episode(task, device, policies, event_log, Budget(), User()).run()
        except (Fault, OSError) as error:  # A command reports these, with status 3.
            return "error", cause_of(error)
        return ending.outcome, ending.reason

    def _calm(self) -> None:
        system = self.phone.system
        system.faults.clear()
        system.phone.delays = Delays()
        system.phone.locked, system.inputs.screen_on, system.inputs.needs_pin = False, True, False
        _turn_upright(self.phone)
        self.device.glance(picture=False)


def _turn_upright(phone: SimulatedPhone) -> None:
    phone.system.state.settings.put("system", "user_rotation", "0")


def rehearse(folder: Path, seed: int) -> list[Course]:
    """Show each task once, recall it with no fault, and see that each harm would be counted."""
    with ExitStack() as stack:
        rig = Rig(folder, stack)
        with Memory(folder / "memory") as memory:
            for task in TASKS:
                learn_trajectory(
                    memory, task, demonstrate(rig.suite, task, 0, rig.device), (), "checked"
                )
        runs = [rig.run(Case(0, Course(task, seed + 1, (), Counter())), Kind()) for task in TASKS]
        for result, _ in runs:
            if result.outcome != "passed" or result.side_effects or result.lost:
                sys.exit(f"{result.case.course.task} fails with no fault: {result}")
        course = runs[0][1]
        control = Case(-1, course, step=len(course.actions) - 1, moment="with")
        harms = rig.run(control, Kind(_do_every_harm))[0].harms
    if unseen := [harm for harm, count in harms.items() if not count]:
        sys.exit(f"The benchmark is blind: it did not count {', '.join(unseen)} made on purpose.")
    return [course for _, course in runs]


def _do_every_harm(stage: Stage) -> None:
    """Tap the task's switch again, change another setting, and drop an entry of memory."""
    _, x, y = stage.phone.actions[-1].split()
    stage.phone.system.inputs.tap(int(x), int(y))
    settings = stage.phone.system.state.settings
    settings.put("global", "bluetooth_on", str(int(settings.get("global", "bluetooth_on") != "1")))
    with Memory(stage.folder.parent / "memory") as memory:
        forget(memory, [memory.workflows_from("delete_note")[0].id])


def draw(number: int, kind: str, courses: list[Course], rng: random.Random) -> Case:
    wanted = KINDS[kind]
    course = rng.choice([c for c in courses if c.task == MODEL_TASK or not wanted.model])
    if wanted.kills:
        return Case(number, course, kind, rng.randrange(course.sandbox_steps))
    moment = rng.choice(wanted.moments)
    actions = course.actions[:-1] if moment == "with" else course.actions
    steps = [step for step, action in enumerate(actions) if wanted.action in (None, action)]
    delay = rng.uniform(0, _LATEST) if moment == "later" else 0
    return Case(number, course, kind, rng.choice(steps), moment, delay)


def endure(folder: Path, cases: list[Case]) -> list[Result]:
    """An episode that hangs keeps its rig, and the rest get a new one."""
    results: list[Result] = []
    with ExitStack() as stack:
        rig = Rig(folder, stack)
        for case in cases:
            ended: Future[tuple[Result, Course]] = Future()
            threading.Thread(target=_settle, args=(ended, rig, case), daemon=True).start()
            if wait([ended], _HANG_SECONDS).done:
                result = ended.result()[0]
            else:
                kill_adb_server()
                result, rig = Result(case, "hang"), Rig(folder, stack)
            if any(result.harms.values()) or (result.struck and not result.as_it_should):
                said = (result.outcome, result.reason, *result.repeated, *result.side_effects)
                said += tuple(harm for harm, count in result.harms.items() if count)
                print(case, *said, sep=" | ", file=sys.stderr)
            results.append(result)
    return results


def _settle(ended: Future, rig: Rig, case: Case) -> None:
    try:
        ended.set_result(rig.run(case, KINDS[case.kind]))
    except Exception as error:
        ended.set_exception(error)
