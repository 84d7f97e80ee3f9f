"""Explain what was set: a switch, a wheel, a slider, a keypad or a row of digit boxes."""

import re
from dataclasses import replace
from itertools import groupby

from magnet.device import Element, Screen
from magnet.device.page.tree import is_option, is_slider
from magnet.memory import lexicon
from magnet.memory.targets.traits import label_of
from magnet.memory.workflows.cues import Cue, Effect, Pick, Share
from magnet.memory.workflows.values import Code, Ref, Value, evaluate
from magnet.policies.learning import typed
from magnet.policies.learning.claims import Claim, Claims, Span, key
from magnet.policies.learning.draft import Draft, Reading
from magnet.policies.learning.tidy import Shown, wheel_of
from magnet.policies.recall import widgets
from magnet.policies.recall.effects import shows_keys
from magnet.policies.recall.peers import role
from magnet.policies.recall.probe import WAIT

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
        harm = next(filter(None, (draft.cue.harm for draft in run)), None)
        reading = Reading(Pick(by="role"), value, widget="boxes" if widget == "boxes" else "keypad")
        whole = replace(run[0], verb="set_value", readings=(reading,), texts=None, appends=False)
        joined.append(whole.cued(effect=Effect(echoes_text=echoes and not is_final), harm=harm))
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
        reading = Reading(name=_marked(text, claims, used) or (text,), nth=nth, widget="wheel")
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
        return replace(draft, verb="set_value", readings=(Reading(name=value, widget="slider"),))
    if shown.does("swipe") and end is None:
        return draft.cued(start=start)
    share = (Code(str(round((end or start or (0.5,))[0], 3))),)
    reading = Reading(name=share, widget="slider")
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


def with_switches(drafts: list[Draft], claims: Claims) -> list[Draft]:
    """Taps that set a switch say so, by the goal's "on" or "off" where that agrees with each."""
    states = [(span, bool(lexicon.state_of(claims.text(span)))) for span in _state_words(claims)]
    drafts = [_as_switch(draft) for draft in drafts]
    if len(states) == 1 and not any(draft.verb == "set_switch" for draft in drafts):
        drafts = _with_idle_switch(drafts, claims, states[0][1])
    flips = [at for at, d in enumerate(drafts) if d.verb == "set_switch" and not _is_radio(d)]
    if [drafts[at].texts for at in flips] == [_state(on) for _, on in states]:
        for at, (span, _) in zip(flips, states, strict=True):
            claims.add(Claim(span, kind="switch", name="on"))
            drafts[at] = replace(drafts[at], texts=((Ref(key(span)),),))
    return drafts


def _state(on: bool) -> tuple[Value, ...]:
    return ((Code(str(on)),),)


def _is_radio(draft: Draft) -> bool:
    switch = draft.element and draft.screen.page.switch(draft.element)
    return switch is not None and is_option(switch)


def _state_words(claims: Claims) -> list[Span]:
    """The bare "on" of "on my phone" is none: a state follows a verb such as "turn"."""

    def spans(*names: str) -> list[Span]:
        listed = (re.escape(phrase) for name in names for phrase in lexicon.goal_phrases(name))
        return [span for span in claims.matches("|".join(listed)) if claims.is_free(span)]

    verbs, bare = spans("switches"), spans("on", "off")
    following = ([span for span in bare if span.start >= verb.end][:1] for verb in verbs)
    found = {*spans("enables", "disables"), *(span for first in following for span in first)}
    return sorted(span for span in found if not claims.is_quoted(span))


def _as_switch(draft: Draft) -> Draft:
    shown, page = draft.shown, draft.screen.page
    switch = page.switch(draft.element) if draft.element and draft.verb == "tap" else None
    if switch is None or not shown.does("click") or draft.cue.widget == "dial":
        return draft
    later = _same_switch(shown.after, switch) if shown.after else None
    if later is None:  # the tap closed a list of options, or opened a page from the switch's row
        is_direct = shown.element == switch or shown.after is None
        sets = not switch.checked if is_direct and not is_option(switch) else None
    else:
        is_set = later.checked != switch.checked or switch.class_name.endswith("RadioButton")
        sets = later.checked if is_set else None
    return draft if sets is None else replace(draft, verb="set_switch", texts=_state(sets))


def _same_switch(screen: Screen, switch: Element) -> Element | None:
    same = (e for e in screen.page.elements if e.checkable and role(e) == role(switch))
    return next((e for e in same if e.bounds.contains(switch.bounds.centre)), None)


def _with_idle_switch(drafts: list[Draft], claims: Claims, on: bool) -> list[Draft]:
    """The goal's switch was right already, so nobody touched it. Next time it may not be."""
    screens = [*(draft.screen for draft in drafts), *(d.shown.after for d in drafts[-1:])]
    asked = lexicon.concepts(claims.goal)
    for at, screen in reversed(list(enumerate(screens))):
        toggles = (e for e in (screen.page.elements if screen else ()) if e.checkable)
        for switch in (e for e in toggles if e.checked == on and not is_option(e)):
            name = lexicon.concepts(label_of(screen, switch)) if screen else frozenset()
            if screen and name and name <= asked:
                shown = Shown(screen, WAIT, screen)
                cue = Cue(verb="set_switch", package=screen.package)
                idle = Draft("set_switch", cue, screen, switch, shown, texts=_state(on))
                return [*drafts[:at], idle, *drafts[at:]]
    return drafts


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
