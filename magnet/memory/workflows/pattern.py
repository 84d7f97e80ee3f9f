"""A goal with its values taken out."""

from collections.abc import Iterator
from typing import Literal

from magnet.device.page.text import fold
from magnet.memory.store.record import Record

SlotKind = Literal[
    "text", "item", "name", "identifier", "number", "date", "time", "duration", "ordinal"
]


class Slot(Record):
    """`item` is picked from the screen, `name` is split over fields, `identifier` is a file name
    or the like. A `quoted` slot stands between quotation marks."""

    name: str
    kind: SlotKind = "text"
    quoted: bool = False
    example: str = ""

    def __str__(self) -> str:
        return f"[{self.name}]"


class Items(Record):
    """One or more items of a list, or rows of a table."""

    item: tuple[str | Slot, ...]
    separator: str

    def __str__(self) -> str:
        return "".join(map(str, self.item)) + f"{self.separator}…"


Pattern = tuple[str | Slot | Items, ...]


def squash(text: str) -> str:
    """Text without what does not matter in fixed words: case, spacing and the style of marks."""
    return fold(text).replace("。", ".").replace(" ", "")


def slots_of(pattern: Pattern) -> Iterator[Slot]:
    for part in pattern:
        if isinstance(part, Items):
            yield from slots_of(part.item)
        elif isinstance(part, Slot):
            yield part


def without_examples(pattern: Pattern) -> Pattern:
    def blank(part: str | Slot) -> str | Slot:
        return part if isinstance(part, str) else part.model_copy(update={"example": ""})

    return tuple(
        Items(item=tuple(map(blank, part.item)), separator=part.separator)
        if isinstance(part, Items)
        else blank(part)
        for part in pattern
    )
