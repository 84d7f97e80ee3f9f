"""Explain what was set: a wheel, a slider, a keypad or a row of digit boxes."""

import re
from dataclasses import replace
from itertools import groupby

from magnet.device import Element
from magnet.device.page.tree import is_slider
from magnet.memory.workflows.cues import Effect, Pick, Share
from magnet.memory.workflows.values import Code, Ref, Value, evaluate
from magnet.policies.learning import typed
from magnet.policies.learning.claims import Claim, Claims, key
from magnet.policies.learning.draft import Draft, PickRule
from magnet.policies.learning.tidy import Shown, wheel_of
from magnet.policies.recall import widgets
from magnet.policies.recall.effects import shows_keys
from magnet.policies.recall.similar import role

_FEWEST_KEYS = 3


def with_codes(drafts: list[Draft], claims: Claims) -> list[Draft]:
    """Keys pressed one by one, or a character typed into each box, are one value."""
    joined: list[Draft] = []
    for widget, group in groupby(drafts, _code_widget):
        run = list(group)
        code = "".join(draft.shown.action.text or _label(draft) for draft in run)
        value = typed.from_keypad(claims, code) if widget and len(run) >= _FEWEST_KEYS else None
        if not value:
            joined += run
            continue
        end = run[-1].shown.after
        echoes = end is not None and (widget == "boxes" or shows_keys(end, code, claims.goal))
        is_final = end is not None and widget == "boxes" and not widgets.boxes(end)
        irreversible = next(filter(None, (draft.cue.irreversible for draft in run)), None)
        reading = PickRule(
            Pick(by="role"), value, widget="boxes" if widget == "boxes" else "keypad"
        )
        whole = replace(run[0], verb="set_value", readings=(reading,), texts=None, appends=False)
        joined.append(
            whole.cued(
                effect=Effect(echoes_text=echoes and not is_final), irreversible=irreversible
            )
        )
    return joined


def as_setting(draft: Draft, claims: Claims, used: list[Ref]) -> Draft | None:
    """A step on a wheel or a slider, as the value that it was left at."""
    shown, element = draft.shown, draft.element
    if wheel := wheel_of(shown):
        wheels = [e for e in draft.screen.page.elements if widgets.is_wheel(e)]
        later = [e for e in (shown.after or shown.before).page.elements if widgets.is_wheel(e)]
        place = wheels.index(wheel)
        if shown.after is None or len(later) != len(wheels):
            return replace(draft, readings=())
        text = widgets.wheel_value(shown.after, later[place])
        nth = (str(place + 1),) if len(wheels) > 1 else ()
        reading = PickRule(name=_marked(text, claims, used) or (text,), nth=nth, widget="wheel")
        return replace(draft, verb="set_value", element=wheel, readings=(reading,), texts=None)
    if element is None or not is_slider(element) or not shown.does("click", "swipe"):
        return None
    start, end = stroke(shown, element)
    left = (
        e.text
        for e in (shown.after.page.elements if shown.after else ())
        if role(e) == role(element)
    )
    if (text := next(left, "")) and (value := _marked(text, claims, used)):
        return replace(draft, verb="set_value", readings=(PickRule(name=value, widget="slider"),))
    if shown.does("swipe") and end is None:
        return draft.cued(start=start)
    share = (Code(str(round((end or start or (0.5,))[0], 3))),)
    reading = PickRule(name=share, widget="slider")
    return replace(draft, verb="set_value", readings=(reading,)).cued(start=start, end=end)


def stroke(step: Shown, element: Element) -> tuple[Share | None, Share | None]:
    box = element.bounds
    start, end = (
        point and ((point.x - box.left) / box.width, (point.y - box.top) / box.height)
        for point in (step.action.point, step.action.end)
    )
    return start, end


def is_a_track(step: Shown) -> bool:
    """A long, wordless strip that was touched off its middle may be a slider in all but name."""
    element, point, page = step.element, step.action.point, step.before.page
    if element is None or point is None or element.editable or page.labels(page.holder(element)):
        return False
    box = element.bounds
    is_strip = box.width > 4 * box.height and box.width * 2 > step.before.width
    return is_strip and abs(point.x - box.centre.x) * 10 > box.width


def _marked(text: str, claims: Claims, used: list[Ref]) -> Value | None:
    """The part of a date or time, or the number, that a widget's mark shows."""
    values = claims.values()
    for ref in sorted(typed.moment_refs(claims), key=lambda ref: ref in used):
        if widgets.is_same_mark(text, evaluate((ref,), values) or "\0"):
            used.append(typed.claim_moment(claims, ref))
            return (ref,)
    spans = (*claims.matches(r"-?\d+(?:\.\d+)?"), *claims.places(text, any_case=True))
    for span in spans:
        if claims.is_free(span) and widgets.is_same_mark(text, claims.text(span)):
            return (Ref(key(claims.add(Claim(span, picked=True)))),)
    return None


def _code_widget(draft: Draft) -> str:
    shown = draft.shown
    if shown.does("click") and re.fullmatch(r"[\d*#+.]", _label(draft)):
        return "keypad"
    is_one = shown.does("input_text") and len(shown.action.text or "") == 1
    return "boxes" if is_one and draft.element in widgets.boxes(draft.screen) else ""


def _label(draft: Draft) -> str:
    return draft.element.label if draft.element and not draft.element.editable else ""
