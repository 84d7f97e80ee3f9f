"""All that one trajectory teaches, or several of one task, worked out without touching memory."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from magnet.device import Trajectory
from magnet.memory.targets.labels import personal
from magnet.memory.workflows.pattern import Items, Pattern, Slot, slots_of
from magnet.memory.workflows.values import TEXT_FORMS, Ref, evaluate
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import fit
from magnet.policies.goals.kinds import value_of
from magnet.policies.learning.agreement import joined, widened, wording_of
from magnet.policies.learning.claims import Claims, Span, span_of
from magnet.policies.learning.draft import Draft, Drafts, Loop, leaves, mapped, renaming
from magnet.policies.learning.expectations import with_checks, with_expectations
from magnet.policies.learning.explain import Explainer
from magnet.policies.learning.loops import loop_over_items, loop_over_rows
from magnet.policies.learning.tidy import tidy
from magnet.policies.learning.typed import readings
from magnet.policies.recall.similar import role

_LOST = Ref("")
_MOST_CANDIDATES = 4


@dataclass(frozen=True)
class Lesson:
    """`values` are the texts that were typed, picked or read, the goal's own first."""

    goal: str
    pattern: Pattern
    drafts: Drafts
    values: tuple[str, ...]

    @property
    def calls(self) -> list[Draft]:
        return list(leaves(self.drafts))


def study(trajectory: Trajectory) -> Lesson:
    """The reading with the most parameters whose wording still fits its own goal in one way.

    Words of the instruction may be labels too, and so be taken for values.
    """
    context = Context.of(trajectory.goal, trajectory.now)
    lesson = first = _study(trajectory)
    for _ in range(_MOST_CANDIDATES):
        if fit(lesson.pattern, lesson.goal, context):
            return lesson
        slots = slots_of(lesson.pattern)
        picked = [slot.example for slot in slots if slot.kind == "item" and not slot.quoted]
        if not picked:
            break
        trajectory = replace(trajectory, fixed=(*trajectory.fixed, min(picked, key=personal)))
        lesson = _study(trajectory)
    return first


def together(new: Lesson, old: Lesson) -> Lesson | None:
    """One lesson that fits both, with the checks of both. None for different tasks or routes."""
    if wording_of(new.pattern) != wording_of(old.pattern):
        return None
    pairs = zip(slots_of(old.pattern), slots_of(new.pattern), strict=True)
    olds = mapped(old.drafts, renaming({theirs.name: ours.name for theirs, ours in pairs}))
    (ours, our_checks), (theirs, their_checks) = _apart(new.drafts), _apart(olds)
    if (drafts := _joint(ours, theirs)) is None:
        return None
    checks = their_checks | our_checks if _outline(ours) == _outline(theirs) else our_checks
    for before, where in enumerate(sorted(checks, key=lambda where: where[0])):
        drafts.insert(where[0] + before, checks[where])
    return Lesson(new.goal, widened(new.pattern, old.pattern), drafts, new.values)


def _apart(drafts: Drafts) -> tuple[Drafts, dict[tuple[int, object, object], Draft]]:
    """The calls that are no checks, and each check by the number of those before it."""
    rest: Drafts = []
    checks: dict[tuple[int, object, object], Draft] = {}
    for draft in drafts:
        if isinstance(draft, Draft) and draft.verb == "expect":
            checks[len(rest), (draft.texts or ())[:1], draft.readings] = draft
        else:
            rest.append(draft)
    return rest, checks


def _joint(new: Drafts, olds: Drafts) -> Drafts | None:
    """Routes may part at a link. Where they part at a value, something unseen decides it, and the
    call is a hole. Not so where the old one got to the same value later, after a slip."""
    own = list(leaves(new))
    calls: list[Draft] = []
    for ours, theirs in zip(own, leaves(olds), strict=False):
        if (call := joined(ours, theirs)) is None:
            break
        calls.append(call)
    if len(calls) < len(own) or _outline(new) != _outline(olds):
        later = {reading for draft in leaves(olds) if draft.picked_by for reading in draft.readings}
        refuted = [
            call if call.is_hole and not (call.cue.leads or later & {*ours.readings}) else ours
            for call, ours in zip(calls, own, strict=False)
        ]
        if all(call is ours for call, ours in zip(refuted, own, strict=False)):
            return None
        calls = refuted
    rest = iter(calls)
    return mapped(new, lambda draft: next(rest, draft))


def _outline(drafts: Drafts) -> list[object]:
    return [
        (d.head is None, len(d.body), d.selects) if isinstance(d, Loop) else None for d in drafts
    ]


def _study(trajectory: Trajectory) -> Lesson:
    """A date whose month no step enters is no parameter, or any month would get this one's."""
    lesson = _read(trajectory, reads_dates=True)
    values = (
        value
        for draft in lesson.calls
        for value in (*(draft.texts or ())[:1], *(draft.reading.values if draft.reading else ()))
    )
    refs = [part for value in values for part in value if isinstance(part, Ref)]
    dates = (slot.name for slot in slots_of(lesson.pattern) if slot.kind == "date")
    uses = ({ref.form for ref in refs if ref.slot == name} for name in dates)
    is_partial = any("day" in forms and forms <= {"day", "year"} for forms in uses)
    return _read(trajectory, reads_dates=False) if is_partial else lesson


def _read(trajectory: Trajectory, *, reads_dates: bool) -> Lesson:
    today = trajectory.now and trajectory.now.date()
    claims = Claims(trajectory.goal, today, reads_dates=reads_dates)
    for words in trajectory.fixed:
        claims.fix(words)
    steps = tidy(trajectory)
    explainer = Explainer(steps, claims)
    calls = with_checks(with_expectations(explainer.explain(), claims), steps, claims)
    drafts = loop_over_rows(calls, claims)
    provisional, slots = claims.values() | explainer.read_texts, claims.slots()
    values = {slot.name: value_of(slot, slot.example, claims.context) for slot in slots.values()}
    values |= explainer.read_texts
    drafts = mapped(drafts, lambda draft: _settled(draft, slots, provisional, values))
    examples = {slot.example for slot in slots.values()}
    drafts = [d if isinstance(d, Loop) else _unless_named_by_example(d, examples) for d in drafts]
    pattern, drafts = loop_over_items(claims.pattern(slots), drafts)
    typed = (step.action.text for step in steps if step.action.text)
    own = (slot.example for slot in slots.values() if slot.kind != "switch")
    texts = tuple(dict.fromkeys((*own, *explainer.read_texts.values(), *typed)))
    return Lesson(claims.goal, _with_echoes(pattern, drafts), drafts, texts)


def _settled(
    draft: Draft,
    slots: Mapping[Span, Slot],
    before: Mapping[str, object],
    after: Mapping[str, object],
) -> Draft:
    """With its stretches of the goal as parameters, of which each may be some part."""

    def named(name: str) -> tuple[str, bool]:
        span = span_of(name)
        whole = next((s for s in slots if span and s.meets(span)), None)
        return (slots[whole].name, whole == span) if whole else (name, span is None)

    def settle(ref: Ref) -> Ref:
        (name, is_whole), text = named(ref.slot), evaluate((ref,), before)
        options = [Ref(name, ref.form, ref.plus and named(ref.plus)[0])] if is_whole else []
        options += [Ref(name, form) for form in TEXT_FORMS]
        return next((one for one in options if evaluate((one,), after) == text), _LOST)

    draft = draft.rewritten(settle)
    kept = tuple(r for r in draft.readings if not any(_LOST in value for value in r.values))
    texts = draft.texts and tuple(
        r for t in draft.texts if _LOST not in t for r in readings(t, after)
    )
    return replace(
        draft, readings=kept, texts=texts, guards=tuple(g for g in draft.guards if _LOST not in g)
    )


def _unless_named_by_example(draft: Draft, examples: set[str]) -> Draft:
    """One of several rows with the goal's value was picked for some unseen reason."""
    if not draft.is_fixed or draft.element is None or draft.element.editable:
        return draft
    label = draft.element.text
    same = [e for e in draft.screen.page.elements if (role(e), e.text) == (draft.role, label)]
    return replace(draft, readings=()) if label in examples and len(same) > 1 else draft


def _with_echoes(pattern: Pattern, drafts: Drafts) -> Pattern:
    """A name that the goal says twice is one slot, unless the app's own buttons say it too."""
    fixed = (draft for draft in leaves(drafts) if draft.is_fixed)
    own = " ".join(f"{d.element and d.element.label} {d.shown.action.app_name}" for d in fixed)
    for slot in [part for part in pattern if isinstance(part, Slot)]:
        name = slot.example
        is_proper = slot.kind in ("text", "item", "name") and name[:1].isupper()
        is_name = (is_proper or slot.kind == "identifier") and len(name) > 1
        if is_name and name.casefold() not in own.casefold():
            pattern = tuple(piece for part in pattern for piece in _split(part, slot))
    return pattern


def _split(words: str | Slot | Items, slot: Slot) -> Iterator[str | Slot | Items]:
    if not isinstance(words, str):
        yield words
        return
    first, *rest = re.split(rf"(?<![A-Za-z0-9_]){re.escape(slot.example)}(?![A-Za-z0-9_])", words)
    yield from filter(None, (first, *(part for after in rest for part in (slot, after))))
