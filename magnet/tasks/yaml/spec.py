"""The format of a YAML suite."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from magnet.device.trajectory import call_goal
from magnet.tasks.yaml.checks import Check, Posed
from magnet.tasks.yaml.fields import Names, Placed, Several, Strict, Text, keyed
from magnet.tasks.yaml.parameters import Parameters
from magnet.tasks.yaml.setup import Setup
from magnet.tasks.yaml.templates import Values, fill_text, fill_value

DEFAULT_MAX_STEPS = 30

Kind = Literal["simulated", "emulator", "physical"]
Argument = str | tuple[str | tuple[str, ...], ...]


def _skip(value: object) -> object:
    said = value.lower() if isinstance(value, str) else None
    if said in ("true", "yes", "on"):
        return "No reason is given."
    return None if said in ("false", "no", "off") else value


Skip = Annotated[Text | None, BeforeValidator(_skip)]


class Step(Placed):
    """One step of a task. Once the file that it includes is read, `steps` holds that file's."""

    goal: Text | None = None
    call: Text | None = None
    check: Annotated[Several[Check], Field(min_length=1)] | None = None
    setup: Annotated[Several[Setup], Field(min_length=1)] | None = None
    include: Text | None = None
    steps: Annotated[Several[Step], Field(min_length=1)] | None = None
    arguments: Annotated[dict[str, Argument], Field(alias="with")] = {}

    @model_validator(mode="before")
    @classmethod
    def _keyed(cls, value: object) -> object:
        return keyed(value, "goal")

    @model_validator(mode="after")
    def _sound(self) -> Self:
        self._one_of("goal", "call", "check", "setup", "include", "steps", is_listed=True)
        if self.arguments and not (self.call or self.include or self.steps):
            raise ValueError("with goes with call or include")
        for name in filter(None, (self.call, *self.arguments)):
            if not name.isidentifier():
                raise ValueError(f"{name!r} is no name; give values under `with`")
        if not self.call and not all(isinstance(one, str) for one in self.arguments.values()):
            raise ValueError("the values for included steps are single texts")
        return self

    def goal_with(self, values: Values) -> str:
        if self.call:
            given = {name: fill_value(one, values) for name, one in self.arguments.items()}
            return call_goal(self.call, given)
        return fill_text(self.goal or "", values).strip()


@dataclass
class Stage:
    """A goal, the set-up before it and the checks after it. Any of them may be missing."""

    setup: list[tuple[Setup, Values]] = field(default_factory=list)
    goal: str = ""
    place: str = ""
    checks: list[Posed] = field(default_factory=list)


class TaskSpec(Placed):
    goal: Text | None = None
    steps: Annotated[Several[Step], Field(min_length=1)] | None = None
    params: Parameters = {}
    max_steps: PositiveInt = DEFAULT_MAX_STEPS
    apps: Names = ()
    tags: Names = ()
    skip: Skip = None
    setup: Several[Setup] = ()
    checks: Several[Check] = ()
    teardown: Several[Setup] = ()

    @model_validator(mode="after")
    def _sound(self) -> Self:
        self._one_of("goal", "steps")
        if self.goal and "checks" not in self.model_fields_set:
            raise ValueError("the key 'checks' is missing")
        return self

    def walk(self, values: Values) -> Iterator[tuple[Step, Values]]:
        """Every step, included ones among them, with the values that it sees."""
        yield from _walk(self.steps or (), values)

    def stages(self, values: Values) -> list[Stage]:
        stages = [Stage([(one, values) for one in self.setup])]
        if self.goal:
            stages[0].goal, stages[0].place = fill_text(self.goal, values).strip(), str(self.place)
        for step, seen in self.walk(values):
            begins = step.goal or step.call or step.setup
            if begins and (stages[-1].goal or stages[-1].checks):
                stages.append(Stage())
            stage = stages[-1]
            stage.setup += [(one, seen) for one in step.setup or ()]
            stage.checks += [Posed(one, seen) for one in step.check or ()]
            if step.goal or step.call:
                stage.goal, stage.place = step.goal_with(seen), str(step.place)
        stages[-1].checks += [Posed(one, values) for one in self.checks]
        return stages


def _walk(steps: Sequence[Step], values: Values) -> Iterator[tuple[Step, Values]]:
    for step in steps:
        yield step, values
        if step.steps:
            given = {name: fill_text(str(one), values) for name, one in step.arguments.items()}
            yield from _walk(step.steps, {**values, **given})


class StepsFile(Strict):
    """A file that a step includes."""

    steps: Annotated[Several[Step], Field(min_length=1)]


class SuiteSpec(Placed):
    """All but `name` and `include` belongs to every task, included ones among them."""

    name: Text | None = None
    include: Several[Text] = ()
    only_on: Several[Kind] = ()
    apps: Names = ()
    tags: Names = ()
    skip: Skip = None
    params: Parameters = {}
    setup: Several[Setup] = ()
    teardown: Several[Setup] = ()
    tasks: dict[Text, TaskSpec] = {}

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if not (self.tasks or self.include):
            raise ValueError("needs a `tasks:` key with named tasks")
        return self

    def task(self, name: str) -> TaskSpec:
        """A task together with what it shares."""
        own = self.tasks[name]
        shared = {
            "params": self.params | own.params,
            "apps": tuple(dict.fromkeys(self.apps + own.apps)),
            "tags": tuple(dict.fromkeys(self.tags + own.tags)),
            "skip": own.skip or self.skip,
            "setup": self.setup + own.setup,
            "teardown": own.teardown + self.teardown,
        }
        return own.model_copy(update=shared)
