"""One small driver for each widget that `set_value` sets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time

from magnet.device import Action, Element, Screen
from magnet.device.page.lists import are_level, in_reading_order
from magnet.device.page.text import plain
from magnet.device.page.tree import is_slider
from magnet.device.page.values import amount
from magnet.memory.workflows.cues import Effect, Widget
from magnet.policies.recall.calls import Aim, Call
from magnet.policies.recall.probe import Attempts, Probe, tap

_FEWEST_BOXES = 3
_FEWEST_ON_DIAL = 8
_MOST_TURNS = 200
_MOST_SLIDES = 14
_HALF_AN_HOUR = 30
_ENDS = {"min": 0.0, "max": 1.0}
_ECHOES = Effect(echoes_text=True, raises_no_error=True)


def widget_for(call: Call, screen: Screen) -> Widget:
    """As it was shown, or else by the kind of value and by what the page has."""
    page, text = screen.page, str(call.value)
    if call.cue.widget:
        return call.cue.widget
    if isinstance(call.value, date):
        return "calendar"
    if isinstance(call.value, time):
        return "dial"
    if any(map(is_wheel, page.elements)):
        return "wheel"
    if any(map(is_slider, page.elements)) and (text in _ENDS or amount(text) is not None):
        return "slider"
    if len(boxes(screen)) == len(text):
        return "boxes"
    keys = {element.text.strip() for element in parts(screen, Aim(wanted="key")) or ()}
    return "keypad" if keys >= set(f"0123456789{text}") else "options"


def expanded(call: Call, widget: Widget, screen: Screen) -> tuple[Call, ...]:
    """The taps and entries that set a widget which needs no looking in between."""
    call = call.aiming(pin=None)
    text, touch = str(call.value), replace(call, verb="tap", value=None)
    echoing = call.cue if call.is_remembered else call.cue.model_copy(update={"effect": _ECHOES})
    if widget == "calendar":
        return (touch.aiming(name=text, day=call.value, nth=None),)
    if widget == "dial":
        return tuple(touch.aiming(name=mark, wanted="dial") for mark in _marks(call.value, screen))
    if widget == "keypad":
        keys = [replace(touch, cue=echoing).aiming(name=key, wanted="key") for key in text]
        return (*keys[:-1], *(replace(key, keys=text) for key in keys[-1:]))
    if widget == "boxes":
        entry = replace(call, verb="fill", cue=echoing)
        return tuple(
            replace(entry, value=key).aiming(name=f"box {n}", wanted="box", nth=n)
            for n, key in enumerate(text, 1)
        )
    return (touch.aiming(name=text, wanted="option", nth=None),)


def parts(screen: Screen, aim: Aim) -> list[Element] | None:
    """A keypad's keys, a dial's marks or a code's boxes, which each may have an id of its own."""
    page = screen.page
    if aim.wanted == "box":
        return boxes(screen)
    if aim.wanted not in ("key", "dial"):
        return None
    if aim.wanted == "dial" and not aim.name.isdecimal():
        return [element for element in page.elements if element.label and not element.editable]
    groups: dict[object, list[Element]] = defaultdict(list)
    for element in page.elements:
        is_key = len(element.label) == 1 and page.holder(element).clickable
        if not element.editable and (
            is_key if aim.wanted == "key" else _number(element) is not None
        ):
            groups[element.class_name, page.holder(element).bounds.height // 20].append(element)
    return max(groups.values(), key=len, default=[])


def is_marked(element: Element, aim: Aim) -> bool:
    if aim.wanted == "dial" and aim.name.isdecimal():
        return _number(element) == int(aim.name)
    return plain(element.label) == plain(aim.name)


def boxes(screen: Screen) -> list[Element]:
    """Narrow fields side by side, one for each character of a code."""
    narrow = [
        e for e in screen.page.elements if e.editable and e.bounds.width < 2 * e.bounds.height
    ]
    level = [element for element in narrow if are_level(element, narrow[0])]
    return sorted(level, key=lambda e: e.bounds.left) if len(level) >= _FEWEST_BOXES else []


def is_wheel(element: Element) -> bool:
    return element.class_name.endswith("NumberPicker")


def wheel_value(screen: Screen, wheel: Element) -> str:
    """What stands in its middle."""
    shown = [e for e in screen.page.tree.inside(wheel) if e.text or e.description]
    middle = min(shown, key=lambda e: abs(e.bounds.centre.y - wheel.bounds.centre.y), default=wheel)
    return (middle.text or middle.description).strip()


def turn(screen: Screen, wheel: Element, value: str, attempts: Attempts) -> Probe | str | None:
    """The next tap towards a value, None once the wheel shows it, or why it cannot be set."""
    now = wheel_value(screen, wheel)
    if is_same_mark(now, value):
        return None
    middle = wheel.bounds.centre.y
    marks = in_reading_order([e for e in screen.page.tree.inside(wheel)[1:] if e.label])
    above = [e for e in marks if e.bounds.bottom <= middle][-1:]
    below = [e for e in marks if e.bounds.top >= middle][:1]
    turned = [tried.split(" ", 2)[1:] for tried in attempts.tried if tried.startswith("turn ")]
    ways = {"above": above, "below": below}
    first = turned[-1][0] if turned else _shorter_way(now, value, above, below)
    for way in (first, *ways.keys() - {first}):
        if ways[way] and [way, now] not in turned and len(turned) < _MOST_TURNS:
            mark = next((e for e in marks if is_same_mark(e.label, value)), ways[way][0])
            return Probe(
                tap(mark.bounds.centre), attempts.then(f"turn {way} {now}"), f"turn to {value}"
            )
    return f"the wheel does not have “{value}”"


def slide(screen: Screen, slider: Element, call: Call, attempts: Attempts) -> Probe | str | None:
    """A share of the track is set at one go. A number is closed in on, by what the slider shows."""
    shown, wanted = amount(slider.text), amount(str(call.value))
    slid = [tried.split()[1:] for tried in attempts.tried if tried.startswith("slide ")]
    is_as_shown = isinstance(call.value, float) and call.cue.start
    share = call.value if is_as_shown else _ENDS.get(call.value)
    if share is not None:
        return None if slid else _slid(slider, call, share, attempts.then("slide once"))
    if shown is None or wanted is None:
        return 'a slider takes the number that it shows, or "min" or "max"'
    if isinstance(call.value, float) and call.value in _ENDS.values():
        return f'{call.value} may be a number or an end. Write {call.value:.0f}, "min" or "max"'
    if shown == wanted:
        return None
    results = [amount(before) for _, before in slid[1:]] + [shown]
    tried = [
        (float(at), got) for (at, _), got in zip(slid, results, strict=False) if got is not None
    ]
    low = max((at for at, got in tried if got < wanted), default=0)
    high = min((at for at, got in tried if got > wanted), default=1)
    if len(slid) >= _MOST_SLIDES:
        return f"the slider shows {slider.text}, and does not stop at {call.value}"
    share = (low + high) / 2
    box = slider.bounds
    point = box.centre._replace(x=box.left + min(box.width - 1, round(share * box.width)))
    return Probe(tap(point), attempts.then(f"slide {share} {shown}"), f"slide to {call.value}")


def is_same_mark(label: str, value: str) -> bool:
    number = amount(label.strip())
    return plain(label) == plain(value) or (number is not None and number == amount(value))


def _slid(slider: Element, call: Call, share: float, after: Attempts) -> Probe:
    box, (across, down) = slider.bounds, call.cue.start or (0.5, 0.5)
    x, end_x = (max(0, box.left + round(part * box.width)) for part in (across, share))
    y, reason = box.top + round(down * box.height), "slide it"
    if call.cue.start and not call.cue.end and 0 < share < 1:
        return Probe(Action(action_type="click", x=end_x, y=y), after, reason)
    way = "right" if end_x > x else "left"
    fields = {"action_type": "swipe", "direction": way, "x": x, "y": y, "end_x": end_x, "end_y": y}
    return Probe(Action.model_validate(fields), after, reason)


def _shorter_way(now: str, value: str, above: list[Element], below: list[Element]) -> str:
    """Numbers grow downwards, and a wheel of minutes goes round."""
    if not (now.isdecimal() and value.isdecimal()):
        return "below" if below or not above else "above"
    gap = int(value) - int(now)
    goes_round = abs(gap) > _HALF_AN_HOUR and max(int(value), int(now)) < 2 * _HALF_AN_HOUR
    return "below" if (gap > 0) != goes_round else "above"


def _marks(at: time, screen: Screen) -> Iterator[str]:
    hours = [_number(element) for element in parts(screen, Aim(name="1", wanted="dial")) or ()]
    has_halves = len(hours) >= _FEWEST_ON_DIAL and max(hour or 0 for hour in hours) == 12
    if has_halves:
        yield f"{at:%p}"
    yield str(at.hour % 12 or 12 if has_halves else at.hour)
    yield str(at.minute)


def _number(element: Element) -> int | None:
    found = re.fullmatch(r"(\d\d?)(?: \D+)?", element.label)
    return int(found[1]) if found else None
