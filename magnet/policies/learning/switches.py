"""Turn taps on switches into `set_switch`, each with the goal's own "on" or "off" for it."""

import re
from dataclasses import replace

from magnet.device import Element, Screen
from magnet.device.page.tree import is_option
from magnet.memory import lexicon
from magnet.memory.targets.traits import label_of
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.values import Code, Ref, Value
from magnet.policies.learning.claims import Claim, Claims, Span, key
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.probe import WAIT
from magnet.policies.recall.similar import role


def with_switches(drafts: list[Draft], claims: Claims) -> list[Draft]:
    """A goal that only says "toggle" asks for the tap itself, whatever the state."""
    states = _state_words(claims)
    if not states and _spans(claims, "flips"):
        return drafts
    drafts = [_as_switch(draft) for draft in drafts]
    drafts = _with_idle_switches(drafts, claims, states) if states else drafts
    flips = [at for at, d in enumerate(drafts) if d.verb == "set_switch" and not _is_radio(d)]
    for at in flips:
        draft = drafts[at]
        span = states[0] if len(flips) == len(states) == 1 else None
        span = span or _state_for(_name(draft.screen, draft.element), claims, states)
        if span and draft.texts == _state(_is_on(span, claims)):
            claims.add(Claim(span, kind="switch", name="on"))
            drafts[at] = replace(draft, texts=((Ref(key(span)),),))
    return drafts


def _state(on: bool) -> tuple[Value, ...]:
    return ((Code(str(on)),),)


def _is_on(span: Span, claims: Claims) -> bool:
    return bool(lexicon.state_of(claims.text(span)))


def _is_radio(draft: Draft) -> bool:
    switch = draft.element and draft.screen.page.switch(draft.element)
    return switch is not None and is_option(switch)


def _name(screen: Screen, element: Element | None) -> frozenset[str]:
    return lexicon.concepts(label_of(screen, element)) if element else frozenset()


def _spans(claims: Claims, *names: str) -> list[Span]:
    listed = (re.escape(phrase) for name in names for phrase in lexicon.goal_phrases(name))
    return [span for span in claims.matches("|".join(listed)) if claims.is_free(span)]


def _state_words(claims: Claims) -> list[Span]:
    """The bare "on" of "on my phone" is none: a state follows a verb such as "turn"."""
    verbs, bare = _spans(claims, "switches"), _spans(claims, "on", "off")
    following = ([span for span in bare if span.start >= verb.end][:1] for verb in verbs)
    found = {*_spans(claims, "enables", "disables"), *(s for first in following for s in first)}
    return sorted(span for span in found if not claims.is_quoted(span))


def _state_for(name: frozenset[str], claims: Claims, states: list[Span]) -> Span | None:
    """The state in the clause that names a switch. A clause begins with its verb."""
    verbs = [span.start for span in _spans(claims, "switches", "enables", "disables")]
    said = (span for span in claims.matches(r"[\w-]+") if span.start not in verbs)
    mentions = [s for s in said if s not in states and name & lexicon.concepts(claims.text(s))]

    def clause(span: Span) -> int:
        return sum(verb <= span.start for verb in verbs)

    own = [state for state in states if clause(state) in map(clause, mentions)]
    return own[0] if len(own) == 1 else None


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


def _with_idle_switches(drafts: list[Draft], claims: Claims, states: list[Span]) -> list[Draft]:
    """A switch of the goal's was right already, so nobody touched it. Next time it may not be.

    "Data roaming" does not also name "Data".
    """
    screens = [*(draft.screen for draft in drafts), *(d.shown.after for d in drafts[-1:])]
    asked = lexicon.concepts(claims.goal)
    flips = [draft for draft in drafts if draft.verb == "set_switch"]
    touched = [_name(draft.screen, draft.element) & asked for draft in flips]
    named = {
        name: (at, screen, switch)
        for at, screen in enumerate(screens)
        if screen
        for switch in screen.page.elements
        if switch.checkable and not is_option(switch)
        if (name := _name(screen, switch)) and name <= asked
    }
    drafts = list(drafts)
    for name, (at, screen, switch) in sorted(named.items(), key=lambda item: -item[1][0]):
        if any(name < other for other in named) or any(name <= other for other in touched):
            continue
        is_alone = len(states) == 1 and not flips
        span = states[0] if is_alone else _state_for(name, claims, states)
        if span and switch.checked == _is_on(span, claims):
            cue, shown = Cue(verb="set_switch", package=screen.package), Shown(screen, WAIT, screen)
            texts = _state(switch.checked)
            drafts.insert(at, Draft("set_switch", cue, screen, switch, shown, texts=texts))
    return drafts
