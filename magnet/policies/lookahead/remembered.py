"""Stage 1 from memory: what this control did on this page before, with this episode's values."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import PIL.Image

from magnet.device import Action, Screen
from magnet.memory import Memory, Transition, UnknownEntry
from magnet.memory.transition import Line, field_role, lines, touched, touched_element
from magnet.policies.lookahead.marks import Values, unify
from magnet.policies.lookahead.outlook import Outlook
from magnet.policies.lookahead.pages import SAME_PAGE, by_role, likeness
from magnet.policies.lookahead.prediction import MEMORY, Prediction
from magnet.policies.protocol import Situation
from magnet.policies.reading import control_of, is_launcher, switch_of
from magnet.policies.recall.labels import mentions


@dataclass(frozen=True)
class _Precedent:
    """`values` are those that this episode has borne out, and `named` the goal's."""

    transition: Transition
    values: Values
    named: Values
    rank: tuple[bool, float, bool]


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
        outlook = Outlook(
            transition,
            best.values,
            best.named,
            situation.goal,
            now,
            earlier=tuple(lines(step.screen) for step in situation.history),
            others=tuple(p.transition for p in precedents if p is not best),
            handled=_handled(situation, action),
            entry=_entry(screen, action),
        )
        picture = PIL.Image.open(io.BytesIO(transition.picture)) if transition.picture else None
        return Prediction(outlook.text, MEMORY, picture, transition.package_after, outlook.lines)

    def _is_same_act(self, transition: Transition, screen: Screen, action: Action) -> bool:
        old = transition.action
        if (old.action_type, old.direction) != (action.action_type, action.direction):
            return False
        if action.app_name:
            return action.app_name.casefold() == (old.app_name or "").casefold()
        was, control = transition.touched, touched(screen, action)
        if was is None or control is None:
            return was is None and control is None
        if was.role != control.role or unify(was.words, control.words, {}) is None:
            return False
        return bool(was.words) or self._is_target(transition.target, screen, action)

    def _is_target(self, target: str | None, screen: Screen, action: Action) -> bool:
        """A control without a name is known only by its looks."""
        try:
            match = self._memory.target(target).find(screen) if target else None
        except UnknownEntry:
            return False
        found, aimed = (
            point and screen.at(point) for point in (match and match.point, action.point)
        )
        return bool(found and aimed and control_of(screen, found) == control_of(screen, aimed))


def _as_stored(screen: Screen, action: Action) -> Action:
    """Memory knows a tap on an app's icon as opening that app."""
    icon = touched(screen, action) if action.action_type == "click" else None
    if icon and icon.words and is_launcher(screen):
        return Action(action_type="open_app", app_name=icon.words)
    return action


def _precedent(
    transition: Transition, situation: Situation, action: Action, now: tuple[Line, ...]
) -> _Precedent | None:
    alike = 1.0 if action.app_name else likeness(transition.lines_before, now)
    if alike < SAME_PAGE or not _is_switched_alike(transition, situation.screen, action):
        return None
    values: Values = {}
    if action.text and transition.action.text:
        values = unify(transition.action.text, action.text, values) or values
    control = touched(situation.screen, action)
    if transition.touched and control and not action.app_name:
        values = unify(transition.touched.words, control.words, values) or values
    present = by_role(now)
    for role, texts in by_role(transition.lines_before).items():
        if len(texts) == len(present.get(role, ())) == 1:
            values = unify(texts[0], present[role][0], values) or values
    # The goal tells what the user wants, which is only what will happen if the episode followed it.
    wanted = unify(transition.goal, situation.goal, {})
    handled = _handled(situation, action)
    followed = {
        number: value
        for number, value in (wanted or {}).items()
        if any(mentions(text, value) for text in handled) or set(value.split()) <= set(handled)
    }
    rank = (transition.touched == control, alike, wanted is not None)
    return _Precedent(transition, {**followed, **values}, wanted or {}, rank)


def _is_switched_alike(transition: Transition, screen: Screen, action: Action) -> bool:
    """Turning something off says nothing of what turning it on does."""
    element = touched_element(screen, action)
    if element is None or switch_of(screen, element) is None:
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


def _entry(screen: Screen, action: Action) -> Line | None:
    """What the field will hold."""
    field = touched_element(screen, action) if action.action_type == "input_text" else None
    if field is None or not field.editable or field.password or action.text is None:
        return None
    return Line(field_role(field), ("" if action.clear_text else field.value) + action.text)
