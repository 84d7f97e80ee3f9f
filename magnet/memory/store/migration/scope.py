"""Give an old workflow's slots the names and types of a function's variables.

In format 1 every value was text, and each use parsed it. A parameter has one type.
"""

from magnet.memory.store.migration.steps import OldItems, OldRef, OldSecret, OldValue, OldWorkflow
from magnet.memory.workflows.lines import identifier
from magnet.memory.workflows.pattern import Items, Pattern, Slot, SlotKind
from magnet.memory.workflows.values import (
    DATE_FORMS,
    FORMS,
    MINUTES,
    TIME_FORMS,
    Code,
    Ref,
    Value,
    secret_value,
)

PLACE = "place"
_PARSED: dict[str, SlotKind] = {
    **dict.fromkeys(DATE_FORMS, "date"),
    **dict.fromkeys(TIME_FORMS, "time"),
    MINUTES: "duration",
    PLACE: "ordinal",
}
_BY_CHARACTER = {
    "first character": ("last word", "[:1]"),
    "all but the first character": ("all but the last word", "[1:]"),
}


class Unexplained(Exception):
    """A step cannot be written as a call, and is left to a model or the user."""


class Scope:
    """`pattern` is the workflow's own in today's terms, and `secrets` those met so far."""

    def __init__(self, old: OldWorkflow) -> None:
        self.secrets: dict[str, None] = {}
        self._taken: list[str] = []
        self._slots: dict[str, Slot] = {}
        refs = old.refs()
        parsed = {ref.slot: _PARSED[ref.form] for ref in refs if ref.form in _PARSED}
        parsed |= {ref.plus: "duration" for ref in refs if ref.plus}
        as_text = {ref.slot for ref in refs} - parsed.keys()
        for slot in old.slots():
            is_retyped = slot.name in as_text and slot.kind in _PARSED.values()
            kind = parsed.get(slot.name, "text" if is_retyped else slot.kind)
            self.define(slot.model_copy(update={"kind": kind}))
        self.pattern: Pattern = tuple(
            self._items(part) if isinstance(part, OldItems) else self._part(part)
            for part in old.pattern
        )

    def define(self, slot: Slot) -> str:
        """Let later values refer to it. Returns its variable."""
        if slot.name not in self._slots:
            self._slots[slot.name] = slot.model_copy(update={"name": self.free(slot.name)})
        return self._slots[slot.name].name

    def free(self, words: str) -> str:
        self._taken.append(name := identifier(words, "value", self._taken))
        return name

    def variable(self, slot: str, kind: SlotKind | None) -> str:
        """With no `kind`, one that holds text."""
        known = self._slots.get(slot)
        if known is None or kind != (known.kind if known.kind in _PARSED.values() else None):
            raise Unexplained
        return known.name

    def value(self, value: OldValue) -> Value:
        return tuple(self._written(part) for part in value)

    def typed(self, readings: tuple[OldValue, ...]) -> Value:
        """The first reading that can be written. All of them fitted the demonstrations."""
        for reading in readings:
            if len(reading) == 1 and isinstance(reading[0], OldSecret):
                self.secrets[reading[0].secret] = None
                return secret_value(reading[0].secret)
            try:
                return self.value(reading)
            except Unexplained:
                continue
        raise Unexplained

    def _written(self, part: str | OldRef | OldSecret) -> str | Ref | Code:
        if isinstance(part, str):
            return part
        if isinstance(part, OldSecret):
            raise Unexplained
        name = self.variable(part.slot, _PARSED.get(part.form))
        if part.form == PLACE:
            return Code(f"str({name})")
        if part.form in _BY_CHARACTER:
            form, cut = _BY_CHARACTER[part.form]
            return Ref(name, form) if self._slots[part.slot].kind == "name" else Code(name + cut)
        if part.form not in FORMS:
            raise Unexplained
        return Ref(name, part.form, part.plus and self.variable(part.plus, "duration"))

    def _part(self, part: str | Slot) -> str | Slot:
        return part if isinstance(part, str) else self._slots[part.name]

    def _items(self, items: OldItems) -> Items:
        item = tuple(map(self._part, items.item))
        names = [part.name for part in item if isinstance(part, Slot)]
        name = self.free(f"{names[0]} list" if len(names) == 1 else "entries")
        return Items(name=name, item=item, separator=items.separator)
