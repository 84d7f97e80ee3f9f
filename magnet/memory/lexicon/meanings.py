"""The concepts that every language's file gives words to, and how they bear on each other."""

from typing import Literal

Irreversible = Literal["pays", "deletes", "overwrites", "sends", "grants access"]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMANDS = _names(
    "save cancel back next add edit rename delete discard reset search more drawer share send pay "
    "dial copy move paste cut archive print sort filter refresh undo redo start stop pause allow "
    "deny login logout register quit uninstall"
)
"""What a control does. Labels with different commands are different controls."""

IRREVERSIBLE_CONCEPTS: dict[str, Irreversible] = {
    "pay": "pays",
    "delete": "deletes",
    "discard": "deletes",
    "reset": "deletes",
    "uninstall": "deletes",
    "send": "sends",
    "dial": "sends",
    "allow": "grants access",
}
"""The commands that cannot be taken back."""

KIN = (
    ("save", "add"),
    ("save", "edit"),
    ("save", "next"),
    ("save", "send"),
    ("save", "allow"),
    ("cancel", "back"),
    ("cancel", "deny"),
    ("edit", "rename"),
    ("more", "drawer"),
    ("delete", "reset"),
    ("delete", "discard"),
    ("add", "start"),
    ("pause", "stop"),
)
"""Commands that one control may swap in a redesign, though they are not the same word."""

CONSEQUENTIAL = _names("delete discard reset pay send logout uninstall all not")
"""A label that gains one of these does something that the old one did not."""

DOORS = _names("more drawer back")
"""Controls that lead to others. A function that has moved behind one is not that control."""

FURNITURE = _names("back more drawer search save cancel")
"""Controls that nearly every screen has."""

_ALTERNATIVES = (
    "name firstname lastname middlename nickname username password phone email company",
    "wifi bluetooth airplane cellular hotspot nfc vpn",
    "settings help about",
    "display sound battery storage network apps",
    "on off",
    "light dark",
    "show hide",
    "import export",
    "upload download",
    "backup restore",
    "lock unlock",
    "connect disconnect",
    "increase decrease",
    "up down left right",
    "first last",
    "min max",
    "ascending descending",
    "hourly daily weekly monthly",
    "monday tuesday wednesday thursday friday saturday sunday",
    "january february march april may june july august september october november december",
    "today tomorrow yesterday",
    "am pm",
    "date time",
    "photo video",
    "folder document",
)
FAMILY = {
    concept: number
    for number, family in enumerate((COMMANDS, *map(_names, _ALTERNATIVES)))
    for concept in family
}
"""Concepts with the same number are alternatives to each other."""

CONCEPTS = frozenset(FAMILY) | _names(
    "all not contact text message notification select details favourite theme brightness location "
    "number"
)

INTERCHANGEABLE = _names(
    "add edit delete search share dial move sort refresh login logout register firstname lastname "
    "username password email company wifi bluetooth airplane hotspot settings apps light dark hide "
    "increase decrease min max photo folder favourite brightness phone"
)
"""Concepts whose words may stand for each other in a goal. Those of the others are only alike, as
"play" and "record" are, or "chat" and "message"."""

SYMBOLS = {"+": "add", "✓": "save", "✔": "save", "×": "cancel", "✕": "cancel", "⋮": "more"}
"""Symbols that stand for a concept when they are the whole label."""
