"""Join two showings of one task: keep the readings and the expectations that fit both."""

import re
from collections import Counter
from dataclasses import replace

from magnet.memory import Target
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.pattern import Items, Pattern, Slot, squash
from magnet.policies.learning.draft import FIXED, Draft, PickRule
from magnet.policies.recall.labels import ANY_DETAILS
from magnet.policies.recall.start import ANY

_TYPED = ("date", "time", "duration", "ordinal", "switch")


def wording_of(pattern: Pattern) -> tuple[object, ...]:
    """What patterns share when they differ only in the examples that they came from."""
    parts = (
        squash(part).rstrip(".")
        if isinstance(part, str)
        else (wording_of(part.item),)
        if isinstance(part, Items)
        else (part.kind if part.kind in _TYPED else "",)
        for part in pattern
    )
    return tuple(filter(None, parts))


def widened(one: Pattern, other: Pattern) -> Pattern:
    """A pattern that takes the goals of both, which have one wording."""

    def part(ours: str | Slot | Items, theirs: str | Slot | Items) -> str | Slot | Items:
        if isinstance(ours, Slot) and isinstance(theirs, Slot):
            return widen(ours, theirs)
        if isinstance(ours, Items) and isinstance(theirs, Items):
            separator = max(ours.separator, theirs.separator, key=lambda s: "and" in s or "和" in s)
            return ours.model_copy(
                update={"item": widened(ours.item, theirs.item), "separator": separator}
            )
        return ours

    return tuple(map(part, one, other)) + one[len(other) :]


def widen(slot: Slot, other: Slot) -> Slot:
    kinds = {slot.kind, other.kind}
    kind = slot.kind if len(kinds) == 1 else "item" if "item" in kinds else "text"
    examples = (other.example, slot.example)
    example = max(examples, key=lambda text: len(re.findall(r"[,:\n]|[.!?] ", text)))
    return slot.model_copy(update={"kind": kind, "example": example})


def agreed(one: Cue, other: Cue) -> Cue:
    """The expectations that two showings of a call share."""
    shared = {name: value and getattr(other.effect, name) for name, value in one.effect}
    shared["opens_dialog"] = one.effect.opens_dialog or other.effect.opens_dialog
    heading = one.heading and tuple((Counter(one.heading) | Counter(other.heading)).elements())
    page = one.page
    if page and other.page:
        title = page[0] if page[0] == other.page[0] else ANY
        page = (title, *dict.fromkeys((*page[1:], *other.page[1:])))
    update = {"leads": one.leads and other.leads, "scrolls": one.scrolls or other.scrolls}
    effect = one.effect.model_copy(update=shared)
    return one.model_copy(update={**update, "effect": effect, "heading": heading, "page": page})


def joined(new: Draft, old: Draft) -> Draft | None:
    """None where these are different calls. With no reading or text left, it is a hole."""
    if _kind(new) != _kind(old) or (readings := _readings(new, old)) is None:
        return None
    texts = new.texts and tuple(text for text in new.texts if text in (old.texts or ()))
    if new.verb in ("open_app", "swipe", "set_switch") and not texts:
        return None
    return replace(
        new,
        cue=agreed(new.cue, old.cue),
        readings=readings if new.between == old.between else (),
        texts=texts,
        unproved=False,
        guards=tuple(guard for guard in new.guards if guard in old.guards),
        separator=new.separator or old.separator,
    )


def _kind(draft: Draft) -> tuple[object, ...]:
    return draft.verb, draft.into, draft.appends, draft.element is None


def _readings(new: Draft, old: Draft) -> tuple[PickRule, ...] | None:
    if new.element is None or old.element is None:
        return new.readings
    if FIXED in new.readings and FIXED in old.readings:
        page, match = new.screen.page, Target.of(old.screen, old.element).find(new.screen)
        passed_over = match.element if match else None
        is_same_field = new.element.editable and new.element.resource_id and new.role == old.role
        if passed_over is None and is_same_field:  # only what stands around it has changed
            return (FIXED,)
        if passed_over and page.holder(passed_over) == page.holder(new.element):
            return (FIXED,)
        is_sure = match is not None and match.certain
        is_rival = is_sure and passed_over and page.lists.are_similar(passed_over, new.element)
        return () if is_rival or (new.unproved and new.role == old.role) else None
    are_options = all(d.element and d.screen.page.lists.options(d.element) for d in (old, new))
    if new.role != old.role and not are_options:
        return None
    shared = tuple(filter(None, (_both(a, b) for a in new.readings for b in old.readings)))
    are_routes = not (new.is_hole or old.is_hole or shared) and new.verb != "read"
    return None if are_routes else shared


def _both(one: PickRule, other: PickRule) -> PickRule | None:
    """A reading that covers both. A row may show its date or size on one day only."""
    afters = {one.pick.after, other.pick.after}
    update: dict[str, object] = {"any_case": one.pick.any_case or other.pick.any_case}
    update |= {"after": ANY_DETAILS} if afters == {"", ANY_DETAILS} else {}
    one, other = (r._replace(pick=r.pick.model_copy(update=update)) for r in (one, other))
    return one if one == other else None
