"""Expressions over a workflow's slots: what a step types, picks or expects."""

from magnet.device.action import secret_reference
from magnet.memory.store.record import Record

AS_GIVEN = "as given"


class Ref(Record):
    """A slot, or text read earlier, in one of its forms. `plus` is a duration added to a time."""

    slot: str
    form: str = AS_GIVEN
    plus: str | None = None

    def __str__(self) -> str:
        name = f"{self.slot} + {self.plus}" if self.plus else self.slot
        return f"[{name}]" if self.form == AS_GIVEN else f"[{name}: {self.form}]"


class Secret(Record):
    """A secret that the demonstration typed although its goal did not name it."""

    secret: str

    def __str__(self) -> str:
        return secret_reference(self.secret)


Value = tuple[str | Ref | Secret, ...]
"""Parts that are joined without a separator."""


def spell(value: Value) -> str:
    return "".join(map(str, value))


def has_fixed_text(value: Value) -> bool:
    return any(isinstance(part, str) and any(map(str.isalnum, part)) for part in value)
