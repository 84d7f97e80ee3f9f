"""Read a suite with the files that it includes, and find its mistakes before anything runs.

An included file is a suite of its own. Its tasks get the `params`, `apps`, `tags`, `setup` and
`teardown` of both files, with the outer file's set-up first. Two tasks may not share a name.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from magnet.device import InputError
from magnet.device.action import SECRET
from magnet.device.formats.files import explain
from magnet.device.trajectory import MAX_GOAL
from magnet.tasks.yaml.fields import Placed, path_of
from magnet.tasks.yaml.loader import read_yaml
from magnet.tasks.yaml.parameters import draw
from magnet.tasks.yaml.spec import Step, StepsFile, SuiteSpec, TaskSpec
from magnet.tasks.yaml.templates import (
    Values,
    command_placeholders,
    fill_command,
    fill_pattern,
    fill_text,
    misspelt,
    placeholders,
    texts_in,
)

_MOST_STEPS = 1000  # of one task
_DEEPEST = 20
_Model = TypeVar("_Model", bound=BaseModel)


def load_suite(path: Path) -> SuiteSpec:
    return _Reading().whole(path)


def suite_files(path: Path) -> list[Path]:
    """The suite's own file, and then those that it includes and installs."""
    reading = _Reading()
    reading.whole(path)
    return list(reading.files)


class _Reading:
    def __init__(self) -> None:
        self.files: dict[Path, object] = {}
        self._steps = 0

    def whole(self, path: Path) -> SuiteSpec:
        try:
            return self._rehearsed(self._suite(path, ()))
        except OSError as error:
            named = f"{path} names {error.filename!s:.200}, which cannot be read"
            raise InputError(f"{named}: {error.strerror}. Correct that path.") from error

    def _rehearsed(self, suite: SuiteSpec) -> SuiteSpec:
        for name in suite.tasks:
            task = suite.task(name)
            try:
                self.files |= dict.fromkeys(_rehearse(name, task))
            except ValueError as error:
                raise InputError(f"{task.place.path}, task {name}: {error}.") from error
        return suite

    def _suite(self, path: Path, above: Sequence[Path]) -> SuiteSpec:
        suite = self._read(path, above, SuiteSpec, "a suite: it needs a `tasks:` key")
        above, tasks, only_on = (*above, path), {}, suite.only_on
        for name, task in suite.tasks.items():
            self._steps = 0
            steps = task.steps and self._with_included(task.steps, above)
            tasks[name] = task.model_copy(update={"steps": steps})
        for file in dict.fromkeys(f for name in suite.include for f in _named(suite, name)):
            other = self._suite(file, above)
            for name in other.tasks:
                if name in tasks:
                    raise InputError(
                        f"The task {name} stands twice: at {tasks[name].place} and at "
                        f"{other.tasks[name].place}. Rename or remove one."
                    )
                tasks[name] = other.task(name)
            if other.only_on:
                only_on = tuple(kind for kind in other.only_on if not only_on or kind in only_on)
                if not only_on:
                    raise InputError(f"{file}: its only_on leaves no device that {path} runs on.")
        return suite.model_copy(update={"tasks": tasks, "only_on": only_on})

    def _with_included(self, steps: Sequence[Step], above: Sequence[Path]) -> tuple[Step, ...]:
        self._steps += len(steps)
        if self._steps > _MOST_STEPS:
            raise InputError(f"{above[0]} has a task of more than {_MOST_STEPS:,} steps. Split it.")
        whole = []
        for step in steps:
            inner, chain = step.steps, above
            if step.include:
                file = step.file(step.include)
                what = "a file of steps: it needs a `steps:` key"
                inner, chain = self._read(file, above, StepsFile, what).steps, (*above, file)
            included = inner and self._with_included(inner, chain)
            whole.append(step.model_copy(update={"steps": included}))
        return tuple(whole)

    def _read(self, path: Path, above: Sequence[Path], model: type[_Model], what: str) -> _Model:
        if above and not path.exists():
            raise InputError(f"{above[-1]} includes {path}, which is missing.")
        if len(above) > _DEEPEST or any(path.samefile(outer) for outer in above):
            raise InputError(f"{above[-1]} includes {path}, which leads back to it.")
        if path not in self.files:
            self.files[path] = read_yaml(path)
        if not isinstance(self.files[path], dict):
            raise InputError(f"{path} is not {what}.")
        try:
            return model.model_validate(self.files[path])
        except ValidationError as error:
            raise explain(error, model, path) from error


def _named(part: Placed, name: str) -> list[Path]:
    """A file, or those that a pattern such as tasks/*.yaml stands for, but for its own."""
    path, own = part.file(name), part.place.path
    if "*" not in name:
        return [path]
    root = Path(path.anchor) if path_of(name).is_absolute() else own.parent
    if any("**" in part and part != "**" for part in path.parts):
        raise InputError(f"{own} includes {name}. Put ** between slashes, as in tasks/**/*.yaml.")
    found = (f for f in root.glob(path.relative_to(root).as_posix()) if f.is_file())
    files = sorted(f for f in found if not f.name.startswith(".") and not f.samefile(own))
    if not files:
        raise InputError(f"{own} includes {name}, and no file is named like that.")
    return files


def _rehearse(name: str, task: TaskSpec) -> Iterator[Path]:
    """Raise ValueError for a mistake in a task. Yields the files that it installs."""
    if "," in name:
        raise ValueError("a task's name cannot hold a comma, which --tasks splits on")
    for parameter in task.params:
        if not re.fullmatch(r"[^\W\d]\w*", parameter):
            raise ValueError(f"the parameter {parameter!r} needs a name of letters, digits and _")
    values = draw(task.params, random.Random(0))
    _fill_in([task.goal or ""], None, values)
    for step, seen in task.walk(values):
        _fill_in([step.goal or "", *texts_in(tuple(step.arguments.values()))], None, seen)
        inner = "".join(one.model_dump_json() for one in step.steps or ())
        for unused in (key for key in step.arguments if inner and f"{{{key}}}" not in inner):
            raise ValueError(f"the steps included at {step.place} have no {{{unused}}} to fill")
    stages = task.stages(values)
    teardown = [(one, values) for one in task.teardown]
    for setup, seen in (*(pair for stage in stages for pair in stage.setup), *teardown):
        _fill_in(list(setup.texts), setup.shell, seen)
        _refuse_secrets(fill_text(text, seen) for text in setup.texts)
        setup.rehearse(seen, task.apps)
        yield from [setup.file(setup.install)] if setup.install else []
    for check, seen in ((one.check, one.values) for stage in stages for one in stage.checks):
        _fill_in(list(check.texts), check.command, seen)
        try:
            re.compile(fill_pattern(check.matches or "", seen))
        except (re.error, OverflowError) as error:
            raise ValueError(f"{check.matches!r} is no regular expression: {error}") from None
    if all(posed.check.unchanged for posed in stages[-1].checks):
        raise ValueError(
            "needs a check that the goal was reached, at its end: screen, control, shell or answer"
        )
    if any(len(stage.goal) > MAX_GOAL for stage in stages):
        raise ValueError(f"the goal is longer than the limit of {MAX_GOAL:,} characters")


def _fill_in(texts: Sequence[str], command: str | None, values: Values) -> None:
    used = [name for text in texts for name in placeholders(text)]
    used += command_placeholders(command or "", values)
    for unknown in (name for name in used if name not in values):
        raise ValueError(
            f"{{{unknown}}} is not among its params ({', '.join(values) or 'none'}). "
            f"Add it, or write {{{{{unknown}}}}} for the braces themselves"
        )
    for written, meant in (pair for text in texts for pair in misspelt(text, values)):
        raise ValueError(f"{written} would stay as it is. Write {meant}")
    _refuse_secrets(fill_command(command or "", values))


def _refuse_secrets(commands: Iterable[str]) -> None:
    for found in filter(None, map(SECRET.search, commands)):
        raise ValueError(
            f"{found[0]} cannot stand in a command or a link, which the phone would log. "
            "Have a goal type it, or look for it in a command's output with contains or lacks"
        )
