"""The numbered list of elements from which a model picks."""

from dataclasses import dataclass

from magnet.device import Bounds, Element, Point, Screen
from magnet.device.screen import short_id
from magnet.memory.targets.proposals import propose
from magnet.memory.targets.traits import label_of
from magnet.policies.planner.asking import quoted

MAX_ITEMS = 250
MAX_LABEL = 2000
MAX_VALUE = 8000
_CANVASES = ("SurfaceView", "TextureView", "WebView")


@dataclass(frozen=True)
class Item:
    """`point` is None where it is `covered`. `marked` items show their number in the picture."""

    bounds: Bounds
    point: Point | None
    words: str
    marked: bool = False
    element: Element | None = None
    covered: str = ""


def list_items(screen: Screen) -> list[Item]:
    """What can be read or touched. A row is listed through its texts, so it is picked by them."""
    flagless = not any(map(_is_control, screen.page.elements))
    elements = [e for e in screen.page.elements if _is_worth_listing(screen, e, flagless)]
    # A page starts to scroll when the keyboard opens, which must not renumber its fields.
    elements.sort(key=lambda element: element.scrollable and not element.editable)
    items = [_item(screen, element) for element in elements[:MAX_ITEMS]]
    return (items + _from_picture(screen, items))[:MAX_ITEMS]


def _is_control(element: Element) -> bool:
    return element.clickable or element.long_clickable or element.editable or element.checkable


def _is_worth_listing(screen: Screen, element: Element, flagless: bool) -> bool:
    if not element.bounds.overlap(screen.bounds).area:
        return False
    if element.labels or element.editable or element.checkable or element.scrollable:
        return True
    inside = screen.descendants(element)
    if flagless or element.class_name.endswith("SeekBar"):
        return next(inside, None) is None
    return _is_control(element) and not any(e.label and not _is_control(e) for e in inside)


def _item(screen: Screen, element: Element) -> Item:
    labels, control = element.labels, screen.page.holder(element)
    kind = "field" if element.editable else element.class_name.rpartition(".")[2]
    kind = "text" if kind == "TextView" else kind if kind.isidentifier() else "View"
    words = [kind, *(quoted(label, MAX_LABEL) for label in labels)]
    if not labels:
        if not element.scrollable and (near := label_of(screen, element)):
            words.append(f"near {quoted(near, 80)}")
        if element.resource_id:
            words.append(f"id {quoted(short_id(element.resource_id), 60)}")
    if element.editable:
        held = "a hidden password" if element.password else quoted(element.value, MAX_VALUE)
        words.append(f"holding {held}" if element.value else "empty")
    states = {
        "checked": element.checkable and element.checked,
        "unchecked": element.checkable and not element.checked,
        "selected": element.selected or control.selected,
        "focused": element.editable and element.focused,
        "disabled": not element.enabled,
        "tappable": _is_control(control) and not (element.editable or element.checkable),
        "scrollable": element.scrollable,
    }
    words += [state for state, holds in states.items() if holds]
    marked = not (labels or element.value or element.scrollable)
    point = screen.page.aim(element)
    covered = "" if point else _covered(screen, element)
    return Item(element.bounds, point, " ".join(words), marked, element, covered)


def _covered(screen: Screen, element: Element) -> str:
    cover = screen.page.cover(element)
    if cover and cover.bounds == screen.keyboard:
        return "behind the keyboard; navigate_back hides it"
    return f"covered by {cover.name if cover else 'other controls'}; scroll it clear, or close that"


def _from_picture(screen: Screen, items: list[Item]) -> list[Item]:
    """Shapes in the parts of the picture about which the tree says nothing."""
    small = [item.bounds for item in items if item.bounds.area * 2 < screen.bounds.area]
    blank = [
        element.bounds
        for element in screen.page.elements
        if element.class_name.endswith(_CANVASES) and not any(screen.descendants(element))
    ]
    blank = blank if small else [screen.bounds]
    if screen.image is None or not blank:
        return []
    taken = [*small, *filter(None, [screen.keyboard])]
    return [
        Item(box, box.centre, "shape", marked=True)
        for box in propose(screen.image)
        if any(area.contains(box.centre) for area in blank)
        and not any(area.contains(box.centre) for area in taken if area not in blank)
    ]
