"""Turn a step and its element into an action, and compare actions."""

from magnet.device import Action, Element, Point, Screen
from magnet.device.action import SECRET
from magnet.memory.workflows.steps import Act, Share
from magnet.memory.workflows.values import Ref, Secret, Value
from magnet.policies.goals.forms import Bindings
from magnet.policies.recall.locate import Found


def is_done(step: Act, screen: Screen, found: Found | None, values: Bindings) -> bool:
    """Whether the switch is already set, or the field already holds the text."""
    text = values.text(step.texts[0]) if step.texts else None
    if found is None or found.element is None:
        return False
    if step.sets is not None:
        switch = screen.page.switch(found.element)
        return switch is not None and switch.checked == step.sets and not _is_radio(switch)
    field = found.element
    typing = step.action_type == "input_text" and field.editable
    return typing and not step.appends and not field.password and field.value == text


def action_for(
    step: Act, screen: Screen, found: Found | None, values: Bindings, goal: str
) -> Action:
    element = found.element if found else None
    point = _at(step.start, element) or (found.point if found else None)
    end = _at(step.end, element)
    fields: dict[str, object] = {"action_type": step.action_type, "direction": step.direction}
    fields |= {"x": point.x, "y": point.y} if point else {}
    fields |= {"end_x": end.x, "end_y": end.y} if end else {}
    if step.texts:
        text = values.text(step.texts[0]) or ""
        if step.action_type == "open_app":
            fields |= {"app_name": text, "package": step.package or None}
        elif step.action_type == "input_text" and (secret := _secret(step.texts[0], text, goal)):
            fields["secret"] = secret
        else:
            fields["text"] = text
    if step.action_type == "input_text" and not step.appends:
        field = element or next((e for e in screen.page.elements if e.focused and e.editable), None)
        fields["clear_text"] = bool(field and field.value)
    return Action.model_validate(fields)


def same_action(ours: Action, theirs: Action, screen: Screen) -> bool:
    """Whether two actions do the same on this screen."""
    words = ("action_type", "text", "secret", "direction", "goal_status")
    if any(getattr(ours, word) != getattr(theirs, word) for word in words):
        return False
    if ours.action_type == "open_app":
        return (ours.app_name or "").casefold() == (theirs.app_name or "").casefold()
    if ours.action_type in ("scroll", "swipe") or not ours.point or not theirs.point:
        return True
    first, second = screen.at(ours.point), screen.at(theirs.point)
    if first is None or second is None:
        return ours.point == theirs.point
    return screen.page.holder(first) == screen.page.holder(second)


def _is_radio(switch: Element) -> bool:
    """Tapping the chosen one again undoes nothing, and may be what closes its list."""
    return switch.class_name.endswith("RadioButton")


def _secret(value: Value, text: str, goal: str) -> str | None:
    """Only the goal or the demonstration can name a secret; text read from a screen cannot."""
    if (match := SECRET.fullmatch(text)) is None:
        return None
    named = isinstance(value[0], Secret) or (isinstance(value[0], Ref) and text in goal)
    return match[1] if named else None


def _at(share: Share | None, element: Element | None) -> Point | None:
    if share is None or element is None:
        return None
    box = element.bounds
    x, y = box.left + share[0] * box.width, box.top + share[1] * box.height
    return Point(max(0, round(x)), max(0, round(y)))
