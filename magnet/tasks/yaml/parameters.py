"""A task's parameters, and drawing their values from a seed.

Parameters with the same source get different values while it has any left, so that a target never
equals its distractors. In text, several values are joined with commas.
"""

import random
import string
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from magnet.tasks.yaml.fields import Strict, Text, listed
from magnet.tasks.yaml.templates import Values


class Parameter(Strict):
    """Where a value comes from. With `count` it is several different values."""

    choices: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    pattern: Text | None = None
    between: tuple[int, int] | None = None
    count: Annotated[int, Field(ge=1, le=1000)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"choices": listed(value)}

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


Parameters = Annotated[dict[str, Parameter], BeforeValidator(lambda value: value or {})]
