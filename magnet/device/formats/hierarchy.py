"""Turn a uiautomator or Appium dump into a `Screen`."""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from xml.etree import ElementTree

from magnet.device.errors import InputError
from magnet.device.formats.files import read_file, read_text
from magnet.device.formats.pictures import (
    MAX_PICTURE_BYTES,
    MAX_PIXELS,
    check_picture,
    picture_size,
)
from magnet.device.formats.windows import Window, arrange
from magnet.device.screen import Bounds, Element, Screen

MAX_DUMP_BYTES = 20_000_000
MAX_NODES = 50_000

_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\]\[(-?\d{1,10}), ?(-?\d{1,10})\]")
_REFERENCES = re.compile(r"(?:&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});)+")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIELDS = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")


def load_screen(hierarchy: Path, screenshot: Path | None) -> Screen:
    picture = None
    if screenshot is not None:
        picture = read_file(screenshot, MAX_PICTURE_BYTES)
        try:
            check_picture(picture)
        except ValueError as error:
            raise InputError(f"Cannot read {screenshot}: {error}.") from error
    try:
        return parse_screen(read_text(hierarchy, MAX_DUMP_BYTES), picture)
    except ValueError as error:
        raise InputError(f"Cannot read {hierarchy}: {error}.") from error


def parse_screen(
    hierarchy: str, screenshot: bytes | None = None, size: tuple[int, int] | None = None
) -> Screen:
    """Raises ValueError for what is no dump. `size` is the display's, where the caller knows it."""
    root = parse_tree(hierarchy)
    displays = [node for node in root if node.get("display-id", "0") == "0"] or list(root)
    windows = [window for node in displays if (window := _flatten(node))]
    if size is None and root.get("width", "").isdecimal() and root.get("height", "").isdecimal():
        size = int(root.attrib["width"]), int(root.attrib["height"])
    width, height = size or _size(windows, screenshot)
    if width * height > MAX_PIXELS:
        raise ValueError(f"a screen of {width}x{height} is past the limit of {MAX_PIXELS:,} pixels")
    windows, keyboard, bars = arrange(windows, Bounds(0, 0, width, height))
    rotation = root.get("rotation", "0")
    return Screen(
        elements=_join(windows),
        width=width,
        height=height,
        rotation={"1": 1, "2": 2, "3": 3}.get(rotation, 0),
        package=_package(windows),
        keyboard=keyboard,
        hierarchy=hierarchy,
        screenshot=screenshot,
        bars=bars,
    )


def parse_tree(hierarchy: str) -> ElementTree.Element:
    """The dump's XML, despite the characters that Android writes and XML forbids."""
    if len(hierarchy) > MAX_DUMP_BYTES:
        raise ValueError(f"the dump is larger than the limit of {MAX_DUMP_BYTES / 1e6:g} MB")
    if hierarchy.count("<") - hierarchy.count("</") > MAX_NODES:
        raise ValueError(f"the dump has more than the limit of {MAX_NODES:,} nodes")
    if "<!DOCTYPE" in hierarchy:
        raise ValueError("it has a DOCTYPE, which no uiautomator dump has")
    # `uiautomator dump /dev/tty` prints messages around the XML.
    xml = hierarchy[max(0, hierarchy.find("<")) : hierarchy.rfind(">") + 1]
    try:
        root = ElementTree.fromstring(_NOT_XML.sub("\ufffd", _REFERENCES.sub(_fix, xml)))
    except ElementTree.ParseError as error:
        raise ValueError(f"it is not a whole XML dump ({error})") from error
    if root.tag != "hierarchy":
        raise ValueError(f"it starts with <{root.tag}>, and a uiautomator dump with <hierarchy>")
    return root


def node_bounds(node: ElementTree.Element) -> Bounds:
    return _bounds(node.get("bounds", ""))


@lru_cache(maxsize=4096)
def _bounds(written: str) -> Bounds:
    """Screens that follow each other share most of their bounds."""
    match = _BOUNDS.fullmatch(written)
    return Bounds(*map(int, match.groups())) if match else Bounds(0, 0, 0, 0)


@lru_cache(maxsize=4096)
def _shared(text: str) -> str:
    """One copy for all the elements that have it."""
    return text


def _fix(references: re.Match[str]) -> str:
    """Join references to surrogate pairs, and replace those to characters that XML forbids."""
    numbers = references[0][2:-1].split(";&#")
    codes = (int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers)
    halves = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _NOT_XML.sub("\ufffd", text))


def _flatten(root: ElementTree.Element) -> Window:
    elements: Window = []
    pending: list[tuple[ElementTree.Element, int | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        bounds = node_bounds(node)
        if bounds.area and "false" not in (node.get("visible-to-user"), node.get("displayed")):
            elements.append(_element(node, len(elements), parent, bounds))
            parent = len(elements) - 1
        pending.extend((child, parent) for child in reversed(node))
    return elements


def _size(windows: list[Window], screenshot: bytes | None) -> tuple[int, int]:
    """The picture's size, since a dump may hold only a dialog; scaled up if it was shrunk."""
    roots = [element.bounds for window in windows for element in window if element.parent is None]
    right = max((bounds.right for bounds in roots), default=0)
    bottom = max((bounds.bottom for bounds in roots), default=0)
    if screenshot is None:
        return max(0, right), max(0, bottom)
    width, height = picture_size(screenshot)
    if right <= width and bottom <= height:
        return width, height
    scale = max(right / width, bottom / height)
    scaled = round(width * scale), round(height * scale)
    return (right, bottom) if abs(scaled[0] - right) + abs(scaled[1] - bottom) < 8 else scaled


def _join(windows: list[Window]) -> tuple[Element, ...]:
    """Number the elements anew. One whose parent was dropped becomes a root."""
    joined: list[Element] = []
    for window in windows:
        places: dict[int | None, int] = {}
        for element in window:
            index, parent = len(joined), places.get(element.parent)
            places[element.index] = index
            if (index, parent) != (element.index, element.parent):
                element = replace(element, index=index, parent=parent)
            joined.append(element)
    return tuple(joined)


def _package(windows: list[Window]) -> str:
    """The app in front: a small pop-up or notification over it does not count."""
    largest = max((window[0].bounds.area for window in windows), default=0)
    large_last = sorted(windows, key=lambda one: one[0].bounds.area * 2 >= largest)
    for window in reversed(large_last):
        named = Counter(element.package for element in window if element.package)
        # Some recordings keep the package only in the ids.
        owners = (element.resource_id.partition(":id/") for element in window)
        named = named or Counter(owner for owner, found, _ in owners if found and "." in owner)
        if named:
            return named.most_common(1)[0][0]
    return ""


def _element(node: ElementTree.Element, index: int, parent: int | None, bounds: Bounds) -> Element:
    def flag(name: str) -> bool:
        return node.get(name) == "true"

    class_name, order = node.get("class", node.tag), node.get("drawing-order", "")
    return Element(
        index=index,
        parent=parent,
        bounds=bounds,
        class_name=_shared(class_name),
        text=_shared(node.get("text", "")),
        description=_shared(node.get("content-desc", "")),
        hint=_shared(node.get("hint", "")),
        resource_id=_shared(node.get("resource-id", "")),
        package=_shared(node.get("package", "")),
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        editable=class_name.endswith(_FIELDS) or flag("editable"),
        scrollable=flag("scrollable"),
        checkable=flag("checkable"),
        checked=flag("checked"),
        selected=flag("selected"),
        focused=flag("focused"),
        enabled=node.get("enabled") != "false",
        password=flag("password"),
        order=int(order) if order.isdecimal() and len(order) < 9 else 0,
    )
