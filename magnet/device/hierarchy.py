"""Turn a uiautomator or Appium dump into a `Screen`."""

import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from magnet.device.errors import InputError
from magnet.device.screen import Bounds, Element, Screen

_NUMBER = re.compile(r"-?\d+")
_KEYBOARD = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey", re.IGNORECASE)


def load_screen(hierarchy: Path, screenshot: Path | None) -> Screen:
    try:
        picture = None if screenshot is None else screenshot.read_bytes()
        return parse_screen(hierarchy.read_text("utf-8-sig"), picture)
    except (OSError, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"Cannot read the screen {hierarchy}: {error}") from error


def parse_screen(hierarchy: str, screenshot: bytes | None = None) -> Screen:
    root = ElementTree.fromstring(hierarchy)
    elements: list[Element] = []
    keys: list[Bounds] = []
    width = height = 0
    pending: list[tuple[ElementTree.Element, int | None]] = [(n, None) for n in reversed(root)]
    while pending:
        node, parent = pending.pop()
        bounds = Bounds(*map(int, _NUMBER.findall(node.get("bounds", "0 0 0 0"))))
        width, height = max(width, bounds.right), max(height, bounds.bottom)
        package = node.get("package", "")
        if _KEYBOARD.search(package):
            keys.append(bounds)
        elif bounds.area and package != "com.android.systemui":
            elements.append(_element(node, len(elements), parent, bounds))
            parent = len(elements) - 1
        pending.extend((child, parent) for child in reversed(node))
    packages = Counter(element.package for element in elements if element.package)
    return Screen(
        elements=tuple(elements),
        width=width,
        height=height,
        rotation=int(root.get("rotation", "0")),
        package=max(packages, key=packages.__getitem__, default=""),
        keyboard=Bounds(0, min(key.top for key in keys), width, height) if keys else None,
        hierarchy=hierarchy,
        screenshot=screenshot,
    )


def _element(node: ElementTree.Element, index: int, parent: int | None, bounds: Bounds) -> Element:
    def flag(name: str) -> bool:
        return node.get(name) == "true"

    class_name = node.get("class", node.tag)
    return Element(
        index=index,
        parent=parent,
        bounds=bounds,
        class_name=class_name,
        text=node.get("text", ""),
        description=node.get("content-desc", ""),
        hint=node.get("hint", ""),
        resource_id=node.get("resource-id", ""),
        package=node.get("package", ""),
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        editable=class_name.endswith(("EditText", "AutoCompleteTextView")),
        scrollable=flag("scrollable"),
        checkable=flag("checkable"),
        checked=flag("checked"),
        selected=flag("selected"),
        focused=flag("focused"),
        enabled=node.get("enabled") != "false",
        password=flag("password"),
    )
