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
from dataclasses import dataclass, replace
from pathlib import Path

from fault_kinds import KINDS, MODEL_TIMEOUT, Stage, kill_adb_server
from fault_writers import entries

from magnet.device import Action, Device, Fault, Screen, adb
from magnet.device.android import AndroidDevice
from magnet.emulator.sim import SimulatedPhone
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Briefed, Event, Job, cause_of, read_log
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import Models, TieredPolicies
from magnet.runner.settings import Settings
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
_LASTING = ("tap", "long_press", "text", "set_text", "paste", "start")


@dataclass(frozen=True)
class Course:
    """A task's run with no fault: its types of action, and what its apps received."""

    task: str
    seed: int
    actions: tuple[str, ...]
    inputs: Counter[str]


@dataclass(frozen=True)
class Case:
    """The fault comes `before` the look or the action of this `step`, counted from 0."""

    number: int
    course: Course
    kind: str | None = None
    step: int = 0
    before: str = "look"

    def __str__(self) -> str:
        return f"#{self.number} {self.course.task}, {self.before} {self.step}: {self.kind}"


@dataclass(frozen=True)
class Result:
    """`done` is the judge's word once the fault is over; `struck`, that the fault took hold."""

    case: Case
    outcome: str
    reason: str = ""
    struck: bool = True
    done: bool = False
    repeated: tuple[str, ...] = ()
    side_effects: tuple[str, ...] = ()
    lost: int = 0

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
    """A device that lets a fault loose at one moment of the agent's work."""

    def __init__(self, device: Device, phone: SimulatedPhone, case: Case, strike: Callable) -> None:
        self._device, self._phone, self._case, self._strike = device, phone, case, strike
        self._begun = self.struck = False
        self.actions: list[str] = []

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)

    def watch(self, event: Event) -> None:
        if isinstance(event, Briefed):
            self._begun = True
            self._phone.actions.clear()

    def observe(self) -> Screen:
        self._at("look")
        return self._device.observe()

    def act(self, action: Action) -> None:
        self._at("action")
        if self._begun:
            self.actions.append(action.action_type)
        if action.action_type == "status":  # The judge would hold a changed setting against it.
            _turn_upright(self._phone)
        self._device.act(action)

    def _at(self, moment: str) -> None:
        due = (moment, len(self.actions)) == (self._case.before, self._case.step)
        if self._begun and due and not self.struck:
            self.struck = True
            self._strike()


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

    def run(self, case: Case) -> tuple[Result, Course]:
        kind = KINDS.get(case.kind)
        folder = self.folder / f"{case.number}-{case.course.task}"
        task = self.suite.tasks[case.course.task](case.course.seed)
        with Memory(shutil.copytree(self.folder / "memory", folder / "memory")) as memory:
            known = entries(memory)
            with ExitStack() as undo:
                stage = Stage(self.phone, folder / "episode", random.Random(str(case)), undo)
                armed = {}

                def strike() -> None:
                    if kind:
                        kind.strike(stage)
                        armed.update(self.phone.system.faults.pending())

                device = _Saboteur(self.device, self.phone, case, strike)
                settings = _WITH_MODEL if kind and kind.model else Settings()
                script = [*_SCRIPT, DONE]
                self.endpoint.script = lambda _: (stage.interruptions or script).pop(0)
                policies = TieredPolicies(
                    settings, Models.open(settings), memory, memory.snapshot()
                )
                job = Job(name=folder.name, task=case.course.task)
                event_log = EventLog(
                    stage.folder, job, device.info, policies.model_name, device.watch
                )
                try:
                    ending = Episode(task, device, policies, event_log, Budget(), User()).run()
                    outcome, reason = ending.outcome, ending.reason
                except (Fault, OSError) as error:  # A command reports these, with status 3.
                    outcome, reason = "error", cause_of(error)
            inputs = Counter(self.phone.actions)
            untouched = bool(armed) and armed == self.phone.system.faults.pending()
            self._calm()
            if log := read_log(stage.folder):
                learn_from(log, "faults", memory, None)
            lost = len(known - entries(memory))
        allowed = case.course.inputs | Counter(set(inputs))
        result = Result(
            case,
            outcome,
            reason.partition(". Show the task")[0],
            struck=device.struck and not untouched,
            done=task.judge(self.device, None) == 1,
            repeated=tuple((inputs - allowed).elements()),
            side_effects=task.side_effects(self.device),
            lost=lost,
        )
        return result, replace(case.course, actions=tuple(device.actions), inputs=inputs)

    def _calm(self) -> None:
        system = self.phone.system
        system.faults.clear()
        system.phone.locked, system.inputs.screen_on, system.inputs.needs_pin = False, True, False
        _turn_upright(self.phone)
        self.device.glance(picture=False)


def _turn_upright(phone: SimulatedPhone) -> None:
    phone.system.state.settings.put("system", "user_rotation", "0")


def rehearse(folder: Path, seed: int) -> list[Course]:
    """Show each task once, then recall it with new values and no fault."""
    with ExitStack() as stack:
        rig = Rig(folder, stack)
        with Memory(folder / "memory") as memory:
            for task in TASKS:
                learn_trajectory(
                    memory, task, demonstrate(rig.suite, task, 0, rig.device), (), "checked"
                )
        runs = [rig.run(Case(0, Course(task, seed + 1, (), Counter()))) for task in TASKS]
    for result, _ in runs:
        if not result.done:
            sys.exit(f"{result.case.course.task} fails with no fault: {result.reason}")
    return [course for _, course in runs]


def draw(number: int, kind: str, courses: list[Course], rng: random.Random) -> Case:
    wanted = KINDS[kind]
    course = rng.choice([c for c in courses if c.task == MODEL_TASK or not wanted.model])
    before = rng.choice(wanted.before)
    actions = course.actions if before == "look" else course.actions[:-1]
    steps = [step for step, action in enumerate(actions) if wanted.action in (None, action)]
    return Case(number, course, kind, rng.choice(steps), before)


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
            if (
                result.repeated
                or result.side_effects
                or (result.struck and not result.as_it_should)
            ):
                said = (result.outcome, result.reason, *result.repeated, *result.side_effects)
                print(case, *said, sep=" | ", file=sys.stderr)
            results.append(result)
    return results


def _settle(ended: Future, rig: Rig, case: Case) -> None:
    try:
        ended.set_result(rig.run(case))
    except Exception as error:
        ended.set_exception(error)
