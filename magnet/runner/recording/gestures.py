"""What a touch or a key means on a screen: an action, or a part of typing."""

import re
from enum import Enum, auto

from magnet.device import Action, Bounds, Direction, Point, Screen
from magnet.device.formats.hierarchy import node_bounds, parse_tree
from magnet.device.page.tree import is_slider
from magnet.device.touch.touches import Gesture, KeyPress, Touch
from magnet.memory import lexicon


class Key(Enum):
    EDIT = auto()
    ENTER = auto()


BACK = Action(action_type="navigate_back")
HOME = Action(action_type="navigate_home")

_KEYS: dict[str, Action | Key | None] = {
    **dict.fromkeys(("BACK", "ESC"), BACK),
    **dict.fromkeys(("HOME", "HOMEPAGE", "APPSELECT"), HOME),
    **dict.fromkeys(("ENTER", "KPENTER"), Key.ENTER),
    **dict.fromkeys(("POWER", "VOLUMEUP", "VOLUMEDOWN", "MENU", "SEARCH"), None),
}
_BAR_BUTTON = re.compile(
    r"(?:com\.android\.systemui|.*launcher.*):id/(back|home|recent_apps)"
    r"|android:id/input_method_nav_(back)"
)
_REVEALS: dict[Direction, Direction] = {"up": "down", "down": "up"}

# Shares of the screen's shorter side, in which the system takes a swipe for itself.
_SIDE_EDGE = 0.05
_END_EDGE = 0.06


def meaning(gesture: Gesture, screen: Screen) -> Action | Key | None:
    """None for what no workflow can repeat, such as a pinch or the power key."""
    if isinstance(gesture, KeyPress):
        return _KEYS.get(gesture.key, Key.EDIT)
    if gesture.fingers > 1:
        return None
    nodes = _nodes(screen)
    buttons = [(b, m[1] or m[2]) for b, id, _ in nodes if (m := _BAR_BUTTON.fullmatch(id))]
    if gesture.kind == "swipe":
        if not any(name == "home" for _, name in buttons) and (edge := _edge(gesture, screen)):
            return edge
    elif pressed := [name for bounds, name in buttons if bounds.contains(gesture.start)]:
        return BACK if pressed[0] == "back" else HOME
    if screen.keyboard and screen.keyboard.contains(gesture.start):
        enters = gesture.kind == "tap" and _is_enter(gesture.start, screen.keyboard, nodes)
        return Key.ENTER if enters else Key.EDIT
    if gesture.kind == "swipe" and (reveals := _scrolls(gesture, screen)):
        x, y = gesture.start
        return Action(action_type="scroll", direction=reveals, x=x, y=y)
    return literally(gesture)


def is_drag(gesture: Gesture, screen: Screen) -> bool:
    """Whether it picked something up and moved it. As a plain swipe, that could dismiss a row."""
    if not (isinstance(gesture, Touch) and gesture.drags):
        return False
    element = screen.at(gesture.start)
    return not (element and (element.editable or is_slider(screen.page.holder(element))))


def is_idle(gesture: Gesture, screen: Screen) -> bool:
    """Whether it is known to change nothing: Home on the home screen, or a tap on no control."""
    means, page = meaning(gesture, screen), screen.page
    if not isinstance(means, Action) or means.action_type != "click" or means.point is None:
        return means is None or (means == HOME and page.is_home)
    element = screen.at(means.point)
    is_unlisted = page.dialog or page.has_blank_pane or not page.has_flags
    return not (is_unlisted or (element and (element.editable or page.tree.holder(element))))


def literally(touch: Touch) -> Action:
    x, y = touch.start
    if touch.kind != "swipe":
        return Action(action_type="click" if touch.kind == "tap" else "long_press", x=x, y=y)
    end_x, end_y = touch.end
    return Action(
        action_type="swipe", direction=touch.direction, x=x, y=y, end_x=end_x, end_y=end_y
    )


def character(gesture: Gesture, screen: Screen) -> str:
    """What a key says on it, if that is one character."""
    if isinstance(gesture, KeyPress):
        labels = [gesture.key.lower()]
    else:
        area = screen.keyboard or screen.bounds
        nodes = (n for n in _nodes(screen) if n[0].contains(gesture.start) and area.encloses(n[0]))
        labels = [label for _, _, label in nodes]
    return next((label for label in reversed(labels) if len(label) == 1), "")


def is_editing_command(screen: Screen, point: Point) -> bool:
    """Whether this is in the menu that a long press on a field brings up."""
    element = screen.at(point)
    return element is not None and bool(
        "floating_toolbar" in element.resource_id or lexicon.is_clipboard_command(element.label)
    )


def _nodes(screen: Screen) -> list[tuple[Bounds, str, str]]:
    """Bounds, id and label of everything in the dump, the system bars and the keys included."""
    return [
        (node_bounds(n), n.get("resource-id", ""), n.get("content-desc") or n.get("text", ""))
        for n in parse_tree(screen.hierarchy).iter()
    ]


def _edge(swipe: Touch, screen: Screen) -> Action | None:
    shorter = min(screen.width, screen.height)
    x, y = swipe.start
    if swipe.direction == "up" and screen.height - y < shorter * _END_EDGE:
        return HOME
    inset = {"right": x, "left": screen.width - x}.get(swipe.direction)
    return BACK if inset is not None and inset < shorter * _SIDE_EDGE else None


def _is_enter(point: Point, keyboard: Bounds, nodes: list[tuple[Bounds, str, str]]) -> bool:
    """The lower right key, known by its name, or by its place where keys have none."""
    across = (point.x - keyboard.left) / keyboard.width
    down = (point.y - keyboard.top) / keyboard.height
    names = [
        (id, label.casefold())
        for bounds, id, label in nodes
        if bounds.contains(point) and keyboard.encloses(bounds) and bounds.area * 8 < keyboard.area
    ]
    if any(
        "ime_action" in id or (lexicon.is_enter_key(label) and down > 0.5) for id, label in names
    ):
        return True
    return not any(label for _, label in names) and across > 0.85 and down > 0.7


def _scrolls(swipe: Touch, screen: Screen) -> Direction | None:
    """Sideways swipes stay exact, since they may dismiss a row as well as turn a page."""
    element = screen.at(swipe.start)
    if element is None or is_slider(screen.page.holder(element)):
        return None
    in_list = any(e.scrollable and e.bounds.contains(swipe.start) for e in screen.elements)
    from_top = swipe.start.y < min(screen.width, screen.height) * _END_EDGE
    return _REVEALS.get(swipe.direction) if in_list and not from_top else None
