"""The accessibility tree, written as uiautomator2's server writes it."""

import re
import zlib
from collections.abc import Iterable, Iterator

from magnet.emulator.sim.ui.view import View
from magnet.emulator.sim.ui.window import Window

_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\n": "&#10;",
    "\r": "&#13;",
    "\t": "&#9;",
}
_SPECIAL = re.compile('[&<>"\x00-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]')
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_FLAG = ("false", "true")


def dump(windows: Iterable[Window], rotation: int, *, emoji: bool) -> str:
    """Windows come in hash order, which says nothing about which is on top."""
    listed = [window for window in windows if window.listed]
    salt = "".join(window.design.package for window in listed)
    listed.sort(key=lambda window: zlib.crc32((window.design.package + salt).encode()))
    lines = [
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>",
        f'<hierarchy rotation="{rotation}">',
    ]
    for window in listed:
        lines.extend(_nodes(window.root, window, 0, "  "))
    xml = "\r\n".join([*lines, "</hierarchy>"])
    return xml if emoji or xml.isascii() else _ASTRAL.sub("..", xml)


def _escape(text: str) -> str:
    """What XML cannot hold becomes a dot."""
    return text and _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "."), text)


def _nodes(view: View, window: Window, index: int, indent: str) -> Iterator[str]:
    edit, (left, top, right, bottom) = view.edit, view.visible
    tag = (
        f'{indent}<node index="{index}" text="{_escape(view.words)}"'
        f' resource-id="{window.design.resource_id(view.id)}" class="{view.cls}"'
        f' package="{window.design.package}" content-desc="{_escape(view.desc)}"'
        f' checkable="{_FLAG[view.checked is not None]}" checked="{_FLAG[bool(view.checked)]}"'
        f' clickable="{_FLAG[view.clickable]}" enabled="true"'
        f' focusable="{_FLAG[view.clickable or bool(view.scroll or view.on_slide)]}"'
        f' focused="{_FLAG[edit is not None and edit is window.focus]}"'
        f' scrollable="{_FLAG[view.scroll is not None]}"'
        f' long-clickable="{_FLAG[bool(view.on_long_click or edit)]}"'
        f' password="{_FLAG[bool(edit and edit.password)]}" selected="{_FLAG[view.selected]}"'
        f' visible-to-user="true" bounds="[{left},{top}][{right},{bottom}]"'
        f' drawing-order="{index + 1}" hint="{_escape(view.hint)}" display-id="0"'
    )
    children = [child for child in view.children if child.listed]
    if not children:
        yield tag + " />"
        return
    yield tag + ">"
    for position, child in enumerate(children):
        yield from _nodes(child, window, position, indent + "  ")
    yield indent + "</node>"
