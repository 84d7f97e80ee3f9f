"""What the parts of a suite file are made of."""

from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    model_validator,
)

_T = TypeVar("_T")


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path.as_posix()}:{self.line}"


class PlacedMapping(dict[Hashable, object]):
    """A mapping that knows where in which file it begins."""

    place: Place


def path_of(name: str) -> Path:
    """A name such as ~old.yaml, where there is no such user, is a file's own."""
    path = Path(name.replace("\\", "/"))
    with suppress(RuntimeError, ValueError):
        return path.expanduser()
    return path


def listed(value: object) -> list[Any]:
    """One item may stand without its list, and a key with nothing after it is an empty list."""
    return value if isinstance(value, list) else [value] if value else []


def keyed(value: object, likeliest: str) -> object:
    if isinstance(value, str):
        raise ValueError(f"text needs a key before it, as in `{likeliest}: {value[:40]}`")
    return value


def _text(value: object) -> object:
    if isinstance(value, dict):
        raise ValueError("expected text; if it holds a colon and a space, put it in quotes")
    if isinstance(value, str) and not value.strip():
        raise ValueError("is empty; if it starts with #, put it in quotes")
    return value


def _apart(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, (part.strip() for name in names for part in name.split(","))))


Several = Annotated[tuple[_T, ...], BeforeValidator(listed)]
Text = Annotated[str, BeforeValidator(_text)]
Names = Annotated[Several[Text], AfterValidator(_apart)]
"""No name holds a comma, so `smoke, slow` is two of them."""


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def _one_of(self, *keys: str, is_listed: bool = False) -> None:
        if (given := sum(getattr(self, key) is not None for key in keys)) != 1:
            fix = "; begin each with a `- ` of its own" * (given > 1 and is_listed)
            raise ValueError(f"needs exactly one of {', '.join(keys)}{fix}")


class Placed(Strict):
    """A part that a report can point to, and that names other files from its own."""

    _place: Place = Place(Path(), 0)

    @model_validator(mode="wrap")
    @classmethod
    def _with_place(cls, value: object, build: ModelWrapValidatorHandler[Self]) -> Self:
        made = build(value)
        if isinstance(value, PlacedMapping):
            made._place = value.place
        return made

    @property
    def place(self) -> Place:
        return self._place

    def file(self, name: str) -> Path:
        return self._place.path.parent / path_of(name)
