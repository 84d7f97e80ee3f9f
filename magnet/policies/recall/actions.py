"""Turn a call and its element into an action, and compare actions."""

from magnet.device import Action, Element, Point, Screen
from magnet.memory.workflows.cues import Share
from magnet.policies.recall.calls import Call
from magnet.policies.recall.locate import Found

ACTION_TYPES = {
    "tap": "click",
    "set_switch": "click",
    "long_press": "long_press",
    "fill": "input_text",
    "enter": "keyboard_enter",
    "back": "navigate_back",
    "home": "navigate_home",
    "open_app": "open_app",
    "swipe": "swipe",
    "answer": "answer",
}


def is_done(call: Call, screen: Screen, element: Element | None) -> bool:
    """Whether the switch is already set, or the field already holds the text.

    A radio button is tapped even so: that undoes nothing, and may be what closes its list.
    """
    if element is None:
        return False
    if call.sets is not None:
        switch = screen.page.switch(element)
        is_set = switch is not None and switch.checked == call.sets
        return is_set and switch is not None and not switch.class_name.endswith("RadioButton")
    replaces = call.verb == "fill" and element.editable and not (call.appends or element.password)
    return replaces and not call.secret and element.value == call.value


def action_for(call: Call, screen: Screen, found: Found | None) -> Action:
    element = found.element if found else None
    if element and call.sets is not None and not screen.page.control(element).holder:
        element = screen.page.switch(element) or element  # its caption takes no taps
        found = Found(screen.page.aim(element) or element.bounds.centre, element)
    point = _at(call.cue.start, element) or (found.point if found else None)
    end = _at(call.cue.end, element)
    kind = "double_tap" if call.twice else ACTION_TYPES[call.verb]
    fields: dict[str, object] = {"action_type": kind, "direction": call.direction}
    fields |= {"x": point.x, "y": point.y} if point else {}
    fields |= {"end_x": end.x, "end_y": end.y} if end else {}
    if call.verb == "open_app":
        fields |= {"app_name": call.value, "package": call.cue.package or None}
    elif call.verb in ("fill", "answer"):
        fields |= {"text": call.value, "secret": call.secret}
    if call.verb == "fill" and not call.appends:
        field = element or screen.focused_field
        fields["clear_text"] = bool(field and field.text)  # what reads as its hint may be a value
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


def _at(share: Share | None, element: Element | None) -> Point | None:
    if share is None or element is None:
        return None
    box = element.bounds
    x, y = box.left + share[0] * box.width, box.top + share[1] * box.height
    return Point(max(0, round(x)), max(0, round(y)))
