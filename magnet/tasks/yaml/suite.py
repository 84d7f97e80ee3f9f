"""Pose and judge the tasks of a YAML suite."""

import random
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from magnet.device import Device, DeviceInfo, InputError
from magnet.device.action import SECRET
from magnet.tasks.protocol import Brief, Miss, Suite, Task
from magnet.tasks.yaml.checks import PhoneState, only_held, unless_shown
from magnet.tasks.yaml.commands import must_run
from magnet.tasks.yaml.parameters import draw
from magnet.tasks.yaml.setup import Preparation
from magnet.tasks.yaml.spec import DEFAULT_MAX_STEPS, SuiteSpec
from magnet.tasks.yaml.suite_file import load_suite
from magnet.tasks.yaml.templates import fill_text

_KINDS = {
    "simulated": "the simulated phone (--device sim)",
    "emulator": "an emulator",
    "physical": "a physical phone",
}


def yaml_suite(path: Path, device: DeviceInfo | None) -> Suite:
    """With no device, whether its tasks may run is left for their set-up to say."""
    spec = load_suite(path)
    name = spec.name or path.stem
    if device:
        _check_device(name, spec, device)
    whole = {task: spec.task(task) for task in spec.tasks}
    return Suite(
        name,
        {task: partial(YamlTask, spec, task) for task in whole},
        {},
        tags={task: one.tags for task, one in whole.items()},
        skipped={task: one.skip for task, one in whole.items() if one.skip},
    )


def _check_device(name: str, spec: SuiteSpec, device: DeviceInfo) -> None:
    if spec.only_on and device.kind not in spec.only_on:
        allowed = " or ".join(_KINDS[kind] for kind in spec.only_on)
        raise InputError(
            f"The suite {name} changes or deletes data in its set-up, and runs only on "
            f"{allowed}. {device.serial} was not touched."
        )


class YamlTask:
    """One task of a suite. Its `values` depend only on its name, its parameters and the seed."""

    def __init__(self, suite: SuiteSpec, name: str, seed: int) -> None:
        self._suite = suite
        self._spec = suite.task(name)
        self.name = name
        self.values = draw(self._spec.params, random.Random(f"{name}:{seed}"))
        self.apps = self._spec.apps
        self.miss: Miss | None = None
        self.held: tuple[str, ...] = ()
        self.secrets = frozenset(SECRET.findall(suite.model_dump_json()))
        self._stages, self._at = self._spec.stages(self.values), 0
        self._checks = [posed for stage in self._stages for posed in stage.checks]
        self._before: dict[str, str] = {}
        self._preparation: Preparation | None = None

    def set_up(self, device: Device) -> Brief:
        _check_device(self._suite.name or self.name, self._suite, device.info)
        for posed in self._checks:  # Without its value, a secret would be found nowhere.
            posed.secrets()
        self._preparation, self._at = Preparation(device, self.apps), 0
        self._preparation.start_afresh()
        brief = self._enter(self._preparation)
        watched = (c for posed in self._checks if posed.check.unchanged for c in posed.commands)
        self._before = {command: must_run(device, command) for command in watched}
        return brief

    def go_on(self) -> Brief:
        assert self._preparation
        self._at += 1
        return self._enter(self._preparation)

    def is_over(self, device: Device) -> bool:
        return False

    def judge(self, device: Device, answer: str | None) -> float:
        checks, sight = self._stages[self._at].checks, PhoneState(device, answer, self._before)
        first = 1 + sum(len(stage.checks) for stage in self._stages[: self._at])
        misses = (
            replace(miss, wording=f"check {n} failed: {miss.wording}", place=str(posed.check.place))
            for n, posed in enumerate(checks, first)
            for miss in posed.misses(sight)
        )
        self.miss, self.held = next(misses, None), ()
        if self.miss is None:
            rests = [posed.resting_on(sight) for posed in checks]
            if None not in rests:
                self.held = tuple(value for contents in rests for value in contents or ())
        return float(self.miss is None)

    def tear_down(self, device: Device) -> None:
        if self._preparation:
            self._preparation.clear_away(self._spec.teardown, self.values)

    def changes(self, device: Device) -> tuple[str, ...]:
        """How the output of the `unchanged` commands differs from the start, allowed or not."""
        sight = PhoneState(device, None, self._before)
        return tuple(line for command in self._before for line in sight.changed(command))

    def side_effects(self, device: Device) -> tuple[str, ...]:
        """The changes that the task does not allow."""
        sight = PhoneState(device, None, self._before)
        return tuple(line for posed in self._checks for line in posed.unwanted(sight))

    def _enter(self, preparation: Preparation) -> Brief:
        stage = self._stages[self._at]
        for step, values in stage.setup:
            preparation.carry_out(step, values)
        cleared = {fill_text(step.clear, values) for step, values in stage.setup if step.clear}
        return Brief(
            stage.goal,
            self._spec.max_steps,
            is_default="max_steps" not in self._spec.model_fields_set,
            is_last=self._at == len(self._stages) - 1,
            is_checked=bool(stage.checks),
            patience=max((posed.check.within for posed in stage.checks), default=0),
            place=stage.place,
            locale=preparation.locale,
            is_wiped=bool(self.apps) and cleared.issuperset(self.apps),
        )


@dataclass
class _Expectation:
    brief: Brief
    text: str
    miss: Miss | None = None
    secrets: frozenset[str] = frozenset()
    held: tuple[str, ...] = ()

    def set_up(self, device: Device) -> Brief:
        return self.brief

    def is_over(self, device: Device) -> bool:
        return False

    def judge(self, device: Device, answer: str | None) -> float:
        screen = device.observe()
        miss = next(unless_shown(screen, self.text), None)
        self.held = tuple(only_held(screen, self.text) or ())
        self.miss = miss and replace(miss, wording=f"the check failed: {miss.wording}")
        return float(miss is None)

    def tear_down(self, device: Device) -> None:
        """Nothing was set up."""


def expect_task(goal: str, text: str, max_steps: int = DEFAULT_MAX_STEPS) -> Task:
    """A goal that starts from the phone as it is, and passes if the last screen shows the text."""
    if not text.strip():
        raise InputError("--expect needs some text to look for on the last screen.")
    return _Expectation(Brief(goal, max_steps, is_default=True), text)
