"""Everything that one trajectory teaches, worked out without touching memory."""

import re
from dataclasses import dataclass, replace

from magnet.device import Trajectory
from magnet.memory.workflows.pattern import Items, Pattern, Slot
from magnet.memory.workflows.steps import Act
from magnet.memory.workflows.values import Ref
from magnet.policies.goals.forms import TEXT_FORMS, Bindings
from magnet.policies.learning.claims import Claims, Span, span_of
from magnet.policies.learning.draft import Draft, DraftLoop, rewriting, slots_in
from magnet.policies.learning.expectations import with_expectations
from magnet.policies.learning.explain import Explainer
from magnet.policies.learning.loops import fold_items, fold_rows
from magnet.policies.learning.tidy import tidy
from magnet.policies.learning.typed import readings
from magnet.policies.recall.locate import role

_LOST = "some part"  # no form gives it, so recall refuses the workflow


@dataclass(frozen=True)
class Lesson:
    """`values` are the texts that were typed, picked or read, the goal's own first."""

    goal: str
    pattern: Pattern
    drafts: tuple[Draft | DraftLoop, ...]
    values: tuple[str, ...]

    @property
    def leaves(self) -> list[Draft]:
        return [
            d
            for draft in self.drafts
            for d in (draft.body if isinstance(draft, DraftLoop) else (draft,))
        ]


def study(trajectory: Trajectory) -> Lesson:
    claims = Claims(trajectory.goal, trajectory.now and trajectory.now.date())
    for words in trajectory.fixed:
        claims.fix(words)
    steps = tidy(trajectory)
    explainer = Explainer(steps, claims)
    drafts = with_expectations(explainer.explain(), claims)
    slots = claims.slots()
    given = {slot.name: slot.example for slot in slots.values()}
    values = Bindings(given | explainer.read_texts, claims.today)
    drafts = [_settled(draft, claims, slots, values) for draft in drafts]
    pattern, drafts = fold_items(claims.pattern(slots), drafts)
    pattern = _with_echoes(pattern, drafts)
    typed = (step.action.text for step in steps if step.action.text)
    texts = tuple(dict.fromkeys((*values.given.values(), *typed)))
    drafts = [_unless_namesake(draft, given) for draft in fold_rows(claims.goal, drafts)]
    return Lesson(claims.goal, pattern, tuple(drafts), texts)


def _unless_namesake(draft: Draft | DraftLoop, given: dict[str, str]) -> Draft | DraftLoop:
    """One of several rows with the goal's value was picked for some unseen reason."""
    if not isinstance(draft, Draft) or not draft.is_fixed or draft.element is None:
        return draft
    label = draft.element.text
    twins = [e for e in draft.screen.page.elements if (role(e), e.text) == (draft.role, label)]
    is_value = label in given.values() and not draft.element.editable
    return draft.changing(choices=()) if is_value and len(twins) > 1 else draft


def _with_echoes(pattern: Pattern, drafts: list[Draft | DraftLoop]) -> Pattern:
    """A name that the goal says twice is one slot, unless the app's own buttons say it too."""
    fixed = [d for d in drafts if isinstance(d, Draft) and d.is_fixed]
    own = " ".join(f"{d.element and d.element.label} {d.shown.action.app_name}" for d in fixed)
    for slot in [part for part in pattern if isinstance(part, Slot)]:
        name = slot.example
        is_name = slot.kind == "identifier" or (slot.kind != "number" and name[:1].isupper())
        if is_name and len(name) > 1 and name.casefold() not in own.casefold():
            pattern = tuple(piece for part in pattern for piece in _around(part, slot) if piece)
    return pattern


def _around(part: str | Slot | Items, slot: Slot) -> list[str | Slot | Items]:
    if not isinstance(part, str):
        return [part]
    echo = rf"(?<=\W)(?<!\ba )(?<!\ban )({re.escape(slot.example)})(?!\w)"
    return [slot if n % 2 else words for n, words in enumerate(re.split(echo, part))]


def _settled(
    draft: Draft | DraftLoop, claims: Claims, slots: dict[Span, Slot], values: Bindings
) -> Draft | DraftLoop:
    """Point the draft at slots in place of stretches of the goal."""

    def slot_at(name: str) -> Slot | None:
        span = span_of(name)
        return next((slot for whole, slot in slots.items() if span and whole.meets(span)), None)

    def settle(ref: Ref) -> Ref:
        slot, span, length = slot_at(ref.slot), span_of(ref.slot), slot_at(ref.plus or "")
        if slot is None or span is None:
            return ref
        form = ref.form
        if claims.text(span) != slot.example:
            part = Bindings({ref.slot: claims.text(span)}, claims.today).text((ref,))
            form = next((f for f, make in TEXT_FORMS.items() if make(slot.example) == part), _LOST)
        return Ref(slot=slot.name, form=form, plus=length.name if length else None)

    if isinstance(draft, DraftLoop):
        return replace(draft, loop=rewriting(draft.loop, settle))
    draft = replace(draft, step=rewriting(draft.step, settle))
    if isinstance(draft.step, Act) and draft.step.texts and slots_in(draft.step.texts):
        return draft.changing(texts=readings(draft.step.texts[0], values))
    return draft
