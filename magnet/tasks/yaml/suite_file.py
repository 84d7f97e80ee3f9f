"""The format of a YAML suite, and reading one."""

import random
import re
import string
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)

from magnet.device import InputError
from magnet.device.formats.files import explain, read_text
from magnet.device.trajectory import MAX_GOAL
from magnet.tasks.yaml.templates import (
    Values,
    command_placeholders,
    fill_command,
    fill_text,
    placeholders,
)

DEFAULT_MAX_STEPS = 30
_LARGEST_FILE = 5_000_000
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s\0][^\r\n\0]*")
_T = TypeVar("_T")


def _listed(value: object) -> object:
    """One item may stand without its list, and a key with nothing after it is an empty list."""
    return value if isinstance(value, list) else [value] if value else []


def _text(value: object) -> object:
    if isinstance(value, dict):
        raise ValueError("expected text; if it holds a colon and a space, put it in quotes")
    if isinstance(value, str) and not value.strip():
        raise ValueError("is empty; if it starts with #, put it in quotes")
    return value


Several = Annotated[tuple[_T, ...], BeforeValidator(_listed)]
Text = Annotated[str, BeforeValidator(_text)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def _one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"needs exactly one of {', '.join(keys)}")


class Parameter(_Strict):
    """Where a value comes from. With `count` it is several different values."""

    choices: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    pattern: Text | None = None
    between: tuple[int, int] | None = None
    count: Annotated[int, Field(ge=1, le=1000)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"choices": _listed(value)}

    @model_validator(mode="after")
    def _sound(self) -> Self:
        self._one_of("choices", "pattern", "between")
        if self.between and self.between[0] > self.between[1]:
            raise ValueError("between needs the lower number first")
        return self

    @property
    def source(self) -> "Parameter":
        return self.model_copy(update={"count": None})

    @property
    def variety(self) -> int:
        """How many different values it can give."""
        if self.between:
            return self.between[1] - self.between[0] + 1
        if self.pattern:
            return int(10 ** self.pattern.count("#") * 26 ** self.pattern.count("?"))
        return len(set(self.choices or ()))

    def draw(self, rng: random.Random) -> str:
        if self.between:
            return str(rng.randint(*self.between))
        if self.pattern:
            pools = {"#": string.digits, "?": string.ascii_lowercase}
            return "".join(rng.choice(pools.get(char, char)) for char in self.pattern)
        return rng.choice(self.choices or ())


def draw(parameters: Mapping[str, Parameter], rng: random.Random) -> Values:
    """Parameters with the same source get different values, for as long as it has any left."""
    taken: dict[Parameter, set[str]] = {}
    values: dict[str, str | tuple[str, ...]] = {}
    for name, parameter in parameters.items():
        used = taken.setdefault(parameter.source, set())
        count = parameter.count or 1
        if count > parameter.variety:
            raise ValueError(f"{name} needs {count} values, but has only {parameter.variety}")
        if len(used) + count > parameter.variety:
            used.clear()
        drawn: list[str] = []
        while len(drawn) < count:
            if (value := parameter.draw(rng)) not in used:
                used.add(value)
                drawn.append(value)
        values[name] = tuple(drawn) if parameter.count else drawn[0]
    return values


class Check(_Strict):
    """One thing that must hold at the end."""

    screen: Text | None = None
    not_on_screen: Text | None = None
    answer: Text | None = None
    shell: Text | None = None
    equals: str | None = None
    contains: Text | None = None
    lacks: Text | None = None
    unchanged: Text | None = None
    apart_from: Several[Text] = ()

    @model_validator(mode="after")
    def _sound(self) -> Self:
        self._one_of("screen", "not_on_screen", "answer", "shell", "unchanged")
        if self.shell is None and (self.equals, self.contains, self.lacks) != (None, None, None):
            raise ValueError("equals, contains and lacks go with shell")
        if self.unchanged is None and self.apart_from:
            raise ValueError("apart_from goes with unchanged")
        return self

    @property
    def texts(self) -> Iterator[str]:
        shown = (self.screen, self.not_on_screen, self.answer)
        return filter(None, (*shown, self.equals, self.contains, self.lacks, *self.apart_from))


Parameters = Annotated[dict[str, Parameter], BeforeValidator(lambda value: value or {})]


class TaskSpec(_Strict):
    goal: Text
    params: Parameters = {}
    max_steps: PositiveInt = DEFAULT_MAX_STEPS
    setup: Several[Text] = ()
    checks: Several[Check]
    teardown: Several[Text] = ()

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if all(check.unchanged for check in self.checks):
            raise ValueError("needs a check that the goal was reached: screen, shell or answer")
        return self


class SuiteSpec(_Strict):
    """`params`, `setup` and `teardown` here belong to every task."""

    name: Text | None = None
    only_on: Several[Literal["simulated", "emulator", "physical"]] = ()
    apps: Several[Text] = ()
    params: Parameters = {}
    setup: Several[Text] = ()
    teardown: Several[Text] = ()
    tasks: Annotated[dict[Text, TaskSpec], Field(min_length=1)]

    def task(self, name: str) -> TaskSpec:
        """A task together with what it shares."""
        own = self.tasks[name]
        shared = {
            "params": self.params | own.params,
            "setup": self.setup + own.setup,
            "teardown": own.teardown + self.teardown,
        }
        return own.model_copy(update=shared)


class _CutShort(yaml.MarkedYAMLError):
    """What YAML takes for a comment looks like the rest of a value."""


class _Loader(yaml.BaseLoader):
    """Every value is text as typed: `on`, `007` and `+15550100` are no truth values or numbers."""

    def scan_plain(self) -> Any:
        token = super().scan_plain()
        _refuse_cut(token.value, token.end_mark)
        return token

    def process_empty_scalar(self, mark: yaml.Mark) -> Any:
        _refuse_cut("", mark)
        return super().process_empty_scalar(mark)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} stands twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        if node.flow_style and list(mapping.values()) == [""]:
            placeholder = f"{{{next(iter(mapping))}}}"  # Without quotes, it reads as a mapping.
            _refuse_cut(placeholder, node.end_mark)
            return placeholder
        return mapping


def _refuse_cut(value: str, end: Any) -> None:
    if rest := _TIGHT_COMMENT.match(end.buffer, end.pointer):
        whole = (value + rest[0]).strip()
        raise _CutShort(problem=f"YAML cuts {whole!r} down to {value!r}", problem_mark=end)


def load_suite(path: Path) -> SuiteSpec:
    """Read a suite and find its mistakes now, before anything runs on a phone."""
    text = read_text(path, _LARGEST_FILE)
    try:
        data = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}{_yaml_problem(error, text)}") from error
    except RecursionError:
        raise InputError(f"{path} nests too deeply to be a suite.") from None
    except (ValueError, OverflowError):
        raise InputError(
            f"{path} has a \\U escape that is no character. Put that text in single quotes."
        ) from None
    if not isinstance(data, dict):
        raise InputError(f"{path} is not a suite: it needs a `tasks:` key with named tasks.")
    try:
        suite = SuiteSpec.model_validate(data)
    except ValidationError as error:
        raise explain(error, SuiteSpec, path) from error
    for name in suite.tasks:
        try:
            _rehearse(name, suite.task(name))
        except ValueError as error:
            raise InputError(f"{path}, task {name}: {error}.") from error
    return suite


def _yaml_problem(error: yaml.YAMLError, text: str) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f" is not YAML: {str(error).splitlines()[0]}. Save it as UTF-8 text."
    mend = "Use plain spaces, and quote text that starts with { or holds a colon and a space."
    if "twice" in str(error.problem):
        mend = "Rename or remove one."
    number = error.problem_mark.line
    if isinstance(error, _CutShort):
        mend = "Put the value in quotes, or put a space after the # if it starts a comment."
        return f", line {number + 1}: {error.problem}. {mend}"
    line = "".join(text.splitlines()[number : number + 1]).strip(" ")
    return f", line {number + 1}: {error.problem}, in {line[:80]!r}. {mend}"


def _rehearse(name: str, task: TaskSpec) -> None:
    if "," in name:
        raise ValueError("a task's name cannot hold a comma, which --tasks splits on")
    for parameter in task.params:
        if not re.fullmatch(r"[^\W\d]\w*", parameter):
            raise ValueError(f"the parameter {parameter!r} needs a name of letters, digits and _")
    values = draw(task.params, random.Random(0))
    checked = filter(None, (check.shell or check.unchanged for check in task.checks))
    commands = (*task.setup, *checked, *task.teardown)
    texts = (task.goal, *(text for check in task.checks for text in check.texts))
    used = [name for text in texts for name in placeholders(text)]
    used += [name for command in commands for name in command_placeholders(command, values)]
    for unknown in (name for name in used if name not in values):
        raise ValueError(
            f"{{{unknown}}} is not among its params ({', '.join(values) or 'none'}). "
            f"Add it, or write {{{{{unknown}}}}} for the braces themselves"
        )
    for command in commands:
        fill_command(command, values)
    if len(fill_text(task.goal, values)) > MAX_GOAL:
        raise ValueError(f"the goal is longer than the limit of {MAX_GOAL:,} characters")
