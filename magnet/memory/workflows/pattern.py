"""A wording: a goal with its values taken out, as one line of a workflow's docstring.

    Rename {old} to "{new}".                      two values
    Remove {names}.                               a list, parted by commas or "and"
    Add these:\\n{rows:{name}|{amount}...\\n}       a list of records: one item, dots, the separator

A brace of the goal's own is doubled.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from magnet.device.page.text import fold
from magnet.memory.record import Record

SlotKind = Literal[
    "text",
    "item",
    "name",
    "identifier",
    "number",
    "date",
    "time",
    "duration",
    "ordinal",
    "int",
    "float",
    "switch",
    "choice",
]

FREE_KINDS = ("text", "name", "identifier", "item")
"""Those whose values have no form by which to tell where they end."""

QUOTES = ('""', "''", "“”", "‘’", "「」", "《》")
_AND = ", and "
_PART = re.compile(
    r"\{\{|\}\}|\{(?P<name>\w+)(?::(?P<item>(?:\{\{|\{\w+\}|[^{])*?)\.\.\.(?P<by>(?:\}\}(?=.*\})|[^}])*))?\}",
    re.DOTALL,
)


class Slot(Record):
    """`item` is picked from the screen, `name` is a person's, `identifier` is a file name or the
    like, and a `choice` is one of its `options`. A `quoted` slot stands between quotation marks."""

    name: str
    kind: SlotKind = "text"
    quoted: bool = False
    example: str = ""
    options: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"[{self.name}]"


class Items(Record):
    """The list `name`: one or more items, or rows of a table."""

    name: str
    item: tuple[str | Slot, ...]
    separator: str = _AND

    def __str__(self) -> str:
        return "".join(map(str, self.item)) + f"{self.separator.replace(_AND, ', ')}…"


Pattern = tuple[str | Slot | Items, ...]
Types = Mapping[str, Slot | tuple[Slot, ...]]
"""The kind of each parameter or, for a list, of each part of its items."""


def squash(text: str) -> str:
    """Text without what does not matter in fixed words: case, spacing and the style of marks."""
    return fold(text).replace("。", ".").replace(" ", "")


def anchors(pattern: Pattern) -> tuple[str, ...]:
    """Squashed words that every goal which fits must hold."""
    fixed = (squash(part).strip(".") for part in pattern if isinstance(part, str))
    return tuple(filter(None, fixed))


def slots_of(pattern: Pattern) -> Iterator[Slot]:
    for part in pattern:
        if isinstance(part, Items):
            yield from slots_of(part.item)
        elif isinstance(part, Slot):
            yield part


def fixed_text(pattern: Pattern) -> str:
    """Its own words, without its slots and lists."""
    return " ".join(part for part in pattern if isinstance(part, str))


def spell(pattern: Pattern) -> str:
    """The wording for a docstring, before its line breaks and quotes are escaped."""

    def spelled(part: str | Slot | Items) -> str:
        if isinstance(part, str):
            return part.replace("{", "{{").replace("}", "}}")
        if isinstance(part, Slot):
            return f"{{{part.name}}}"
        return f"{{{part.name}:{spell(part.item)}...{spelled(part.separator)}}}"

    return "".join(map(spelled, pattern))


def read_wording(wording: str, types: Types, examples: Mapping[str, str]) -> Pattern:
    """Raises ValueError where it names what is no parameter, or lists more than one list."""
    pattern = _with_quotes(tuple(_parts(wording, types, examples)), "", "")
    if sum(isinstance(part, Items) for part in pattern) > 1:
        raise ValueError("a wording can hold only one list")
    return pattern


def _parts(wording: str, types: Types, examples: Mapping[str, str]) -> Iterator[str | Slot | Items]:
    words, at = "", 0
    for found in _PART.finditer(wording):
        words, at = words + wording[at : found.start()], found.end()
        if (name := found["name"]) is None:
            words += found[0][0]
            continue
        if name not in types:
            raise ValueError(f"{{{name}}} is no parameter. Write a brace of the goal's own twice")
        yield from filter(None, [words])
        words, kind = "", types[name]
        if isinstance(kind, Slot):
            yield kind.model_copy(update={"name": name, "example": examples.get(name, "")})
            continue
        item = found["item"] or f"{{{name}}}"
        fields = list(dict.fromkeys(filter(None, (m["name"] for m in _PART.finditer(item)))))
        if len(fields) != len(kind):
            raise ValueError(
                f"each item of {name} has {len(kind)} parts, and the wording names {len(fields)}"
            )
        parts = _parts(item, dict(zip(fields, kind, strict=True)), examples)
        inner = tuple(part for part in parts if not isinstance(part, Items))
        yield Items(name=name, item=inner, separator=(found["by"] or _AND).replace("}}", "}"))
    yield from filter(None, [words + wording[at:]])


def _with_quotes(pattern: Pattern, before: str, after: str) -> Pattern:
    marked: list[str | Slot | Items] = []
    for left, part, right in zip((before, *pattern), pattern, (*pattern[1:], after), strict=False):
        opens, closes = (side if isinstance(side, str) else "" for side in (left, right))
        if isinstance(part, Slot):
            part = part.model_copy(update={"quoted": opens[-1:] + closes[:1] in QUOTES})
        elif isinstance(part, Items):
            part = part.model_copy(update={"item": _with_quotes(part.item, opens, closes)})
        marked.append(part)
    return tuple(marked)
