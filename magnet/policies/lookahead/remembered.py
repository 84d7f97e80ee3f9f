"""Stage 1 from memory: what this control did on this page before, with this episode's values."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import PIL.Image

from magnet.device import Action, Screen
from magnet.device.page.text import mentions
from magnet.memory import Memory, Transition, UnknownEntry
from magnet.memory.transitions.screen_text import (
    ScreenText,
    by_role,
    field_role,
    held_by_fields,
    lines,
    touched,
    touched_element,
)
from magnet.memory.transitions.transition import PLACEHOLDER, caller_of
from magnet.policies.lookahead.likeness import SAME_PAGE, likeness
from magnet.policies.lookahead.next_screen import NextScreen
from magnet.policies.lookahead.placeholders import Values, unify
from magnet.policies.lookahead.prediction import MEMORY, Prediction
from magnet.policies.protocol import Situation
from magnet.policies.recall.labels import is_details


@dataclass(frozen=True)
class _Precedent:
    """`values` are those that this episode has borne out, and `named` the goal's."""

    transition: Transition
    values: Values
    named: Values
    rank: tuple[bool, float, bool, bool]


class Remembered:
    """Free, and silent about whatever it has not seen done."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def predict(self, situation: Situation, actions: Sequence[Action]) -> list[Prediction | None]:
        known = self._memory.transitions(situation.screen.package)
        return [self._predict(situation, _as_stored(situation.screen, a), known) for a in actions]

    def _predict(
        self, situation: Situation, action: Action, known: list[Transition]
    ) -> Prediction | None:
        screen, now = situation.screen, lines(situation.screen)
        precedents = [
            precedent
            for transition in known
            if self._is_same_act(transition, screen, action)
            and (precedent := _precedent(transition, situation, action, now))
        ]
        if not precedents:
            return None
        best = max(precedents, key=lambda precedent: precedent.rank)
        transition = best.transition
        next_screen = NextScreen(
            transition,
            best.values,
            best.named,
            situation.goal,
            now,
            earlier=tuple(lines(step.screen) for step in situation.history),
            others=tuple(p.transition for p in precedents if p is not best),
            handled=_handled(situation, action),
            entry=_entry(transition, situation, action),
        )
        picture = PIL.Image.open(io.BytesIO(transition.picture)) if transition.picture else None
        return Prediction(
            next_screen.text, MEMORY, picture, transition.package_after, next_screen.lines
        )

    def _is_same_act(self, transition: Transition, screen: Screen, action: Action) -> bool:
        old = transition.action
        if (old.action_type, old.direction) != (action.action_type, action.direction):
            return False
        if action.app_name:
            return action.app_name.casefold() == (old.app_name or "").casefold()
        was, control = transition.touched, touched(screen, action)
        if was is None or control is None:
            return was is None and control is None
        if was.role != control.role or unify(*_names(was, control), {}) is None:
            return False
        return bool(was.words) or self._is_target(transition.target, screen, action)

    def _is_target(self, target: str | None, screen: Screen, action: Action) -> bool:
        """A control without a name is known only by its appearance."""
        try:
            match = self._memory.target(target).find(screen) if target else None
        except UnknownEntry:
            return False
        found, aimed = (
            point and screen.at(point) for point in (match and match.point, action.point)
        )
        return bool(found and aimed and screen.page.holder(found) == screen.page.holder(aimed))


def _as_stored(screen: Screen, action: Action) -> Action:
    """Memory knows a tap on an app's icon as opening that app."""
    icon = touched(screen, action) if action.action_type == "click" else None
    if icon and icon.words and screen.page.is_home:
        return Action(action_type="open_app", app_name=icon.words)
    return action


def _precedent(
    transition: Transition, situation: Situation, action: Action, now: tuple[ScreenText, ...]
) -> _Precedent | None:
    alike = 1.0 if action.app_name else likeness(transition.lines_before, now)
    if alike < SAME_PAGE or not _is_switched_alike(transition, situation.screen, action):
        return None
    earlier = [step.screen for step in situation.history]
    if not _can_return(transition, earlier):
        return None
    held = _held(transition, (*earlier, situation.screen))
    values: Values = {}
    if action.text and transition.action.text:
        values = unify(transition.action.text, action.text, values) or values
    control = touched(situation.screen, action)
    if transition.touched and control and not action.app_name:
        values = _read(*_names(transition.touched, control), values, held)
    present = by_role(now)
    for role, texts in by_role(transition.lines_before).items():
        if len(texts) == len(present.get(role, ())) == 1:
            values = _read(texts[0], present[role][0], values, held)
    # The goal tells what the user wants, which is only what will happen if the episode followed it.
    wanted = unify(transition.goal, situation.goal, {})
    handled = _handled(situation, action)
    followed = {
        number: value
        for number, value in (wanted or {}).items()
        if any(mentions(text, value) for text in handled) or set(value.split()) <= set(handled)
    }
    same_way = transition.caller == caller_of(situation.screen, earlier)
    rank = (transition.touched == control, alike, same_way, wanted is not None)
    return _Precedent(transition, {**followed, **held, **values}, wanted or {}, rank)


def _names(was: ScreenText, control: ScreenText) -> tuple[str, str]:
    """A row that holds a value is the same row with another date or size, or with none."""
    if PLACEHOLDER.search(was.words) and unify(was.words, control.words, {}) is None:
        return _without_details(was.words), _without_details(control.words)
    return was.words, control.words


def _without_details(text: str) -> str:
    return next((text[:end] for end in range(1, len(text)) if is_details(text[end:])), text)


def _can_return(transition: Transition, earlier: Sequence[Screen]) -> bool:
    """A page that closed into the app that had opened it goes elsewhere when opened otherwise."""
    caller = transition.caller
    return transition.package_after != caller or any(one.package == caller for one in earlier)


def _held(transition: Transition, screens: Sequence[Screen]) -> Values:
    """The values that this episode left in the same fields."""
    values: Values = {}
    ours = dict(held_by_fields(screens))
    for role, template in transition.held:
        values = unify(template, ours.get(role, ""), values) or values
    return values


def _read(template: str, text: str, values: Values, held: Values) -> Values:
    """The screen has the last word, but the fields tell where two values in a row part."""
    hints = {number: held[number] for number in PLACEHOLDER.findall(template) if number in held}
    return unify(template, text, {**hints, **values}) or unify(template, text, values) or values


def _is_switched_alike(transition: Transition, screen: Screen, action: Action) -> bool:
    """Turning something off says nothing of what turning it on does."""
    element = touched_element(screen, action)
    if element is None or screen.page.switch(element) is None:
        return True
    was, became, now = map(
        by_role, (transition.lines_before, transition.lines_after, lines(screen))
    )
    moved = (r for r in was if r.startswith("switch=") and became.get(r, was[r]) != was[r])
    return all(now.get(role) == was[role] for role in moved)


def _handled(situation: Situation, action: Action) -> tuple[str, ...]:
    """What the episode has typed or touched, this action included."""
    steps = [*((s.screen, s.action) for s in situation.history), (situation.screen, action)]
    names = (line.words for screen, taken in steps if (line := touched(screen, taken)))
    return (*names, *(taken.text for _, taken in steps if taken.text))


def _entry(transition: Transition, situation: Situation, action: Action) -> ScreenText | None:
    """What the field will hold. Text that gave way to typing before is a hint, and does again."""
    screen, old = situation.screen, transition.action
    field = touched_element(screen, action) if action.action_type == "input_text" else None
    if field is None or not field.editable or field.password or action.text is None:
        return None
    role = field_role(field)
    was, became = (
        dict(page).get(role) for page in (transition.lines_before, transition.lines_after)
    )
    gave_way = was and became == old.text and not old.clear_text
    is_ours = any(step.action.text in field.value for step in situation.history if step.action.text)
    kept = "" if action.clear_text or (gave_way and not is_ours) else field.value
    return ScreenText(role, kept + action.text)
