"""Pose and judge the tasks of a YAML suite."""

import random
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from magnet.device import Action, Device, DeviceInfo, InputError, Screen
from magnet.device.action import SECRET
from magnet.device.page.text import fold
from magnet.tasks.protocol import Brief, Miss, Suite, Task
from magnet.tasks.yaml.commands import difference, must_run, run
from magnet.tasks.yaml.suite_file import DEFAULT_MAX_STEPS, Check, SuiteSpec, draw, load_suite
from magnet.tasks.yaml.templates import fill_command, fill_text

_RECENT_APP = re.compile(r"\b(?:A=(?:\d+:)?|realActivity=|mActivityComponent=)\{?([\w.]+)")
_NEAREST_SHOWN = 3
_KINDS = {
    "simulated": "the simulated phone (--device sim)",
    "emulator": "an emulator",
    "physical": "a physical phone",
}


def yaml_suite(path: Path, device: DeviceInfo) -> Suite:
    spec = load_suite(path)
    name = spec.name or path.stem
    _check_device(name, spec, device)
    return Suite(name, {task: partial(YamlTask, spec, task) for task in spec.tasks}, {})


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
        self._before: dict[str, str] = {}
        self._touched = False
        self.name = name
        self.values = draw(self._spec.params, random.Random(f"{name}:{seed}"))
        self.miss: Miss | None = None
        self.held: tuple[str, ...] = ()
        self.secrets = frozenset(SECRET.findall(suite.model_dump_json()))

    def set_up(self, device: Device) -> Brief:
        _check_device(self._suite.name or self.name, self._suite, device.info)
        self._touched = True
        _start_afresh(device, self._suite.apps)
        for command in self._commands(*self._spec.setup):
            must_run(device, command)
        watched = self._commands(*filter(None, (check.unchanged for check in self._spec.checks)))
        self._before = {command: must_run(device, command) for command in watched}
        is_default = "max_steps" not in self._spec.model_fields_set
        return Brief(self._text(self._spec.goal).strip(), self._spec.max_steps, is_default)

    def is_over(self, device: Device) -> bool:
        return False

    def judge(self, device: Device, answer: str | None) -> float:
        misses = (
            replace(miss, wording=f"check {number} failed: {miss.wording}")
            for number, check in enumerate(self._spec.checks, 1)
            for miss in self._misses(check, device, answer)
        )
        self.miss, self.held = next(misses, None), ()
        checks = self._spec.checks
        texts = [self._text(check.screen) for check in checks if check.screen]
        if texts and not self.miss and not any(check.shell or check.answer for check in checks):
            self.held = _only_held(device.observe(), texts)
        return float(self.miss is None)

    def tear_down(self, device: Device) -> None:
        if self._touched:
            for command in self._commands(*self._spec.teardown):
                must_run(device, command)

    def changes(self, device: Device) -> tuple[str, ...]:
        """How the output of the `unchanged` commands differs from the start, allowed or not."""
        return tuple(line for command in self._before for line in self._changed(device, command))

    def side_effects(self, device: Device) -> tuple[str, ...]:
        """The changes that the task does not allow."""
        return tuple(line for check in self._spec.checks for line in self._unwanted(check, device))

    def _misses(self, check: Check, device: Device, answer: str | None) -> Iterator[Miss]:
        if check.screen:
            yield from _unless_shown(device.observe(), self._text(check.screen))
        elif check.not_on_screen:
            text = self._text(check.not_on_screen)
            for shown in showing(device.observe(), text):
                yield Miss("expected no {expected} on the screen, found {found}", text, shown)
        elif check.answer:
            text = self._text(check.answer)
            if fold(answer or "") != fold(text):
                yield Miss("expected the answer {expected}, found {found}", text, answer or "")
        elif check.shell:
            for command in self._commands(check.shell):
                yield from self._shell_misses(check, device, command)
        elif check.unchanged and (lines := self._unwanted(check, device)):
            wording = "expected no change in the output of {command}, found {found}"
            yield Miss(wording, found="\n".join(lines), command=self._commands(check.unchanged)[0])

    def _shell_misses(self, check: Check, device: Device, command: str) -> Iterator[Miss]:
        result = run(device, command, strict=True)
        output = result.output.strip()
        miss = partial(Miss, found=output, command=command)
        if not result.succeeded:
            yield miss(
                f"expected {{command}} to exit with 0, found status {result.status}"
                + (" and {found}" if output else "")
            )
        if check.equals is not None and (text := self._text(check.equals).strip()) != output:
            yield miss("expected {command} to print {expected}, found {found}", text)
        if check.contains and (text := self._text(check.contains)) not in result.output:
            yield miss("expected {expected} in the output of {command}, found {found}", text)
        if check.lacks and (text := self._text(check.lacks)) in result.output:
            line = next((line for line in output.split("\n") if text in line), output)
            wording = "expected no {expected} in the output of {command}, found {found}"
            yield miss(wording, text, found=line)

    def _unwanted(self, check: Check, device: Device) -> list[str]:
        allowed = [self._text(text) for text in check.apart_from]
        return [
            line
            for command in (self._commands(check.unchanged) if check.unchanged else ())
            for line in self._changed(device, command)
            if not any(text in line for text in allowed)
        ]

    def _changed(self, device: Device, command: str) -> list[str]:
        return difference(self._before[command], run(device, command).output)

    def _text(self, template: str) -> str:
        return fill_text(template, self.values)

    def _commands(self, *templates: str) -> list[str]:
        return [each for template in templates for each in fill_command(template, self.values)]


def _start_afresh(device: Device, apps: Sequence[str]) -> None:
    """Go home and stop the suite's apps; if it names none, the recent ones of a test phone."""
    device.act(Action(action_type="navigate_home"))
    if not apps and device.info.kind != "physical":
        recent = set(_RECENT_APP.findall(run(device, "dumpsys activity recents").output))
        apps = sorted(recent - {device.observe().package, "com.android.systemui"})
    for package in apps:
        must_run(device, f"am force-stop {shlex.quote(package)}")


def showing(screen: Screen, text: str) -> list[str]:
    """The labels and the contents of fields that hold this in whole words, in any case."""
    return screen.page.showing(text) or [field.value for field in screen.page.fields_holding(text)]


def _only_held(screen: Screen, texts: Sequence[str]) -> tuple[str, ...]:
    """What the fields hold that show these texts, where no label shows any of them."""
    if any(map(screen.page.showing, texts)):
        return ()
    return tuple(field.value for text in texts for field in screen.page.fields_holding(text))


def _unless_shown(screen: Screen, text: str) -> Iterator[Miss]:
    if not showing(screen, text):
        nearest = sorted(
            screen.page.texts,
            key=lambda shown: -SequenceMatcher(None, fold(shown), fold(text)).ratio(),
        )
        wording = "expected {expected} on the screen, and the nearest there is {found}"
        yield Miss(wording, text, " | ".join(nearest[:_NEAREST_SHOWN]))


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
        miss, self.held = (
            next(_unless_shown(screen, self.text), None),
            _only_held(screen, [self.text]),
        )
        self.miss = miss and replace(miss, wording=f"the check failed: {miss.wording}")
        return float(miss is None)

    def tear_down(self, device: Device) -> None:
        """Nothing was set up."""


def expect_task(goal: str, text: str, max_steps: int = DEFAULT_MAX_STEPS) -> Task:
    """A goal that starts from the phone as it is, and passes if the last screen shows the text."""
    if not text.strip():
        raise InputError("--expect needs some text to look for on the last screen.")
    return _Expectation(Brief(goal, max_steps, is_default=True), text)
