"""Join a new demonstration with a known route: keep the readings that fit both."""

from dataclasses import dataclass

from magnet.memory import Memory, Workflow
from magnet.memory.workflows.pattern import Items, Pattern, Slot, slots_of, squash
from magnet.memory.workflows.steps import Act, Choice, Fixed, Labelled, Loop, Read, Unproved
from magnet.policies.learning.draft import Draft, renaming, slots_in
from magnet.policies.learning.loops import agreed, widen
from magnet.policies.recall.labels import ANY_DETAILS
from magnet.policies.recall.locate import role

_MOMENTS = ("date", "time", "duration", "ordinal")


@dataclass(frozen=True)
class Merged:
    """`new` is None where it is the same route. Either may have lost readings to the other."""

    old: Workflow
    new: Workflow | None


def wording_of(pattern: Pattern) -> tuple[object, ...]:
    """What patterns share when they differ only in the examples that they came from."""
    parts = (
        squash(part).rstrip(".")
        if isinstance(part, str)
        else (wording_of(part.item),)
        if isinstance(part, Items)
        else (part.kind if part.kind in _MOMENTS else "",)
        for part in pattern
    )
    return tuple(filter(None, parts))


def merge(old: Workflow, new: Workflow, drafts: list[Draft], memory: Memory) -> Merged:
    """Both have the same wording. `drafts` are the new one's steps, as they were shown."""
    names = {
        n.name: o.name for n, o in zip(slots_of(new.pattern), slots_of(old.pattern), strict=True)
    }
    theirs = renaming(tuple(new.leaves()), lambda name: names.get(name, name))
    steps: list[Act | Read] = []
    for ours, other, draft in zip(old.leaves(), theirs, drafts, strict=False):
        if (step := _merged(ours, other, draft, memory)) is None:
            break
        steps.append(step)
    if len(steps) == len(theirs) and _outline(old) == _outline(new):
        pattern = tuple(map(_widened, old.pattern, new.pattern)) + old.pattern[len(new.pattern) :]
        return Merged(
            _replacing(old, dict(enumerate(steps))).model_copy(update={"pattern": pattern}), None
        )
    # Routes may part at a link. Parting at a value means that something unseen decides it.
    # Not so where the old route got to the same value later, after a slip.
    later = {choice for step in old.leaves() for choice in step.choices if slots_in(choice)}
    pairs = enumerate(zip(old.leaves(), theirs, strict=False))
    slips = {n for n, (a, b) in pairs if not slots_in(a.choices) and later & {*b.choices}}
    doubted = {
        n: step
        for n, step in enumerate(steps)
        if _is_refuted(step) and not _is_link(step)
        if n not in slips
    }
    if not doubted:
        return Merged(old, new)
    lost = {
        n: step.model_copy(update={"choices": ()})
        for n, step in enumerate(new.leaves())
        if n in doubted
    }
    return Merged(_replacing(old, doubted), _replacing(new, lost))


def _merged(old: Act | Read, new: Act | Read, draft: Draft, memory: Memory) -> Act | Read | None:
    """None where these are different steps."""
    if _kind(old) != _kind(new) or (choices := _choices(old, new, draft, memory)) is None:
        return None
    update: dict[str, object] = {"choices": choices}
    if isinstance(old, Act) and isinstance(new, Act):
        texts = old.texts and tuple(text for text in old.texts if text in (new.texts or ()))
        if old.action_type == "open_app" and not texts:
            return None
        needs = tuple(need for need in old.needs if need in new.needs)
        update |= agreed(old, new) | {"texts": texts, "needs": needs}
    elif isinstance(old, Read) and isinstance(new, Read):
        if (old.before, old.after) != (new.before, new.after):
            update["choices"] = ()
        update["separator"] = old.separator if old.separator != ", " else new.separator
    return old.model_copy(update=update)


def _choices(
    old: Act | Read, new: Act | Read, draft: Draft, memory: Memory
) -> tuple[Choice, ...] | None:
    if old.target is None or new.target is None:
        return old.choices if old.target == new.target else None
    target = memory.target(old.target)
    same_role = any(role(variant.look) == draft.role for variant in target.variants)
    if Fixed() in old.choices and Fixed() in new.choices:
        match = target.find(draft.screen) if old.target != new.target else None
        if old.target == new.target or (match and match.element == draft.element):
            return (Fixed(),)
        if same_role and Unproved() in old.choices:
            return ()
        passed_over = match and match.certain and match.element
        is_rival = (
            passed_over
            and draft.element
            and draft.screen.page.lists.are_similar(passed_over, draft.element)
        )
        return () if is_rival else None
    if not same_role:
        return None
    pairs = (_both(one, other) for one in old.choices for other in new.choices)
    shared = tuple(choice for choice in pairs if choice and choice != Unproved())
    explained = all(step.choices[:1] not in ((), (Unproved(),)) for step in (old, new))
    return None if explained and not shared and isinstance(old, Act) else shared


def _both(one: Choice, other: Choice) -> Choice | None:
    """A reading that covers both. A row may show its date or size on one day only."""
    if {choice.after for choice in (one, other) if isinstance(choice, Labelled)} == {
        "",
        ANY_DETAILS,
    }:
        one, other = (c.model_copy(update={"after": ANY_DETAILS}) for c in (one, other))
    return one if one == other else None


def _kind(step: Act | Read) -> tuple[object, ...]:
    if isinstance(step, Read):
        return (step.name,)
    return step.action_type, step.direction, step.appends, step.sets


def _outline(workflow: Workflow) -> list[object]:
    return [
        (step.over, len(step.steps), step.selects, step.consumes)
        if isinstance(step, Loop)
        else None
        for step in workflow.steps
    ]


def _is_refuted(step: Act | Read) -> bool:
    return not step.choices or (isinstance(step, Act) and step.texts == ())


def _is_link(step: Act | Read) -> bool:
    return isinstance(step, Act) and step.texts is None and step.leads


def _replacing(workflow: Workflow, steps: dict[int, Act | Read]) -> Workflow:
    places = iter(range(len(list(workflow.leaves()))))
    return workflow.with_leaves(lambda step: steps.get(next(places), step))


def _widened(old: str | Slot | Items, new: str | Slot | Items) -> str | Slot | Items:
    if isinstance(old, Slot) and isinstance(new, Slot):
        return widen(old, new)
    if isinstance(old, Items) and isinstance(new, Items):
        return old.model_copy(update={"item": tuple(map(_widened, old.item, new.item))})
    return old
