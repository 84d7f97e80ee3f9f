"""Say what was done, and what it really changed, from the screens before and after."""

from collections import Counter

from PIL import ImageChops

from magnet.device import Action, Screen
from magnet.device.action import secret_reference
from magnet.device.screen import short_id
from magnet.memory.targets.traits import label_of
from magnet.policies.planner.asking import quoted

_LISTED = 8
_STATUS_BAR_SHARE = 0.06


def action_in_words(screen: Screen, action: Action) -> str:
    """Without coordinates, which a model would take for points in its own frame."""
    words: list[str | None] = [action.action_type, action.direction or action.goal_status]
    if action.secret:
        words.append(secret_reference(action.secret))
    elif (text := action.app_name or action.text) is not None:
        words.append(quoted(text, 300))
    element = screen.at(action.point) if action.point and not action.direction else None
    if element:
        name = label_of(screen, element) or short_id(element.resource_id)
        words.append("into" if action.action_type == "input_text" else None)
        words.append(quoted(name, 80) if name else "an element without a name")
    return " ".join(filter(None, words))


def changed(before: Screen, after: Screen) -> bool:
    return before.page.content != after.page.content or _picture_changed(before, after)


def change_in_words(before: Screen, action: Action, after: Screen) -> str:
    if not changed(before, after):
        return "nothing changed" + (", so there is no more this way" if action.direction else "")
    old, new = _texts(before), _texts(after)
    facts = []
    if before.package != after.package:
        facts.append(f"now in {quoted(after.package, 80)}")
    else:
        was, now = _states(before), _states(after)
        facts += [f"{key[0]} {state}" for key, state in now.items() if was.get(key, state) != state]
        facts += _some("now selected", _selected(after) - _selected(before))
        facts += _some("gone", old - new)
    facts += _some("appeared", new - old)
    if bool(before.keyboard) != bool(after.keyboard):
        facts.append("the keyboard opened" if after.keyboard else "the keyboard closed")
    return "; ".join(facts) or "the screen changed, though none of its text did"


def _texts(screen: Screen) -> Counter[str]:
    return Counter(text for element in screen.page.elements for text in element.labels)


def _selected(screen: Screen) -> Counter[str]:
    """Each name once, since a selected row's parts are selected too."""
    names = (label_of(screen, element) for element in screen.page.elements if element.selected)
    return Counter(dict.fromkeys(filter(None, names), 1))


def _states(screen: Screen) -> dict[tuple[str, str, int], str]:
    """What each field and switch says, by its name, id and turn among others of its name."""
    states: dict[tuple[str, str, int], str] = {}
    for element in screen.page.elements:
        if element.editable:
            name = element.label or short_id(element.resource_id) or "a field"
            held = "a password" if element.password else quoted(element.value, 120)
            state = f"now holds {held}" if element.value else "is now empty"
        elif element.checkable:
            name = label_of(screen, element) or "a switch"
            state = "is now checked" if element.checked else "is now unchecked"
        else:
            continue
        key = (quoted(name, 60), element.resource_id)
        states[(*key, sum(other[:2] == key for other in states))] = state
    return states


def _some(heading: str, texts: Counter[str]) -> list[str]:
    shown = ", ".join(quoted(text, 60) for text in list(texts)[:_LISTED])
    more = f" and {len(texts) - _LISTED} more" if len(texts) > _LISTED else ""
    return [f"{heading}: {shown}{more}"] if texts else []


def _picture_changed(before: Screen, after: Screen) -> bool:
    """By more than a ticking clock, a blinking cursor or compression."""
    if before.screenshot == after.screenshot or before.image is None or after.image is None:
        return False
    if before.image.size != after.image.size:
        return True
    box = (0, round(before.height * _STATUS_BAR_SHARE), before.width, before.height)
    old, new = (image.reduce(16, box) for image in (before.image, after.image))
    return sum(ImageChops.difference(old, new).convert("L").histogram()[64:]) > 2
