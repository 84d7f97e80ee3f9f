"""Store the controls that a candidate touches as targets, and what they did as transitions."""

from collections.abc import Iterator, Mapping

from magnet.memory import Target, Transition, Writer
from magnet.memory.store.writer import fingerprint
from magnet.memory.targets.descriptions import verb_of
from magnet.memory.targets.labels import personal
from magnet.memory.targets.traits import label_of
from magnet.memory.transitions.screen_text import Earlier
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.candidates import Candidate
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.study import Lesson
from magnet.policies.learning.writing import called


def store_controls(candidate: Candidate, standing: Standing, writer: Writer) -> dict[str, str]:
    """Store its targets and transitions. Gives the stored id for each provisional one."""
    stored, is_verified = {}, standing != "unverified"
    for key, draft in candidate.drafts.items():
        description = _description(draft, candidate.workflow.title)
        if draft.element and not draft.screen.page.is_blank(draft.element):
            stored[key] = writer.add_target(
                draft.screen, draft.element, description, draft.holds_value, is_verified=is_verified
            )
        else:
            stored[key] = _store_drawn(candidate.drawn[key], description, writer)
    touched = {id(d.shown): stored[key] for key, d in candidate.drafts.items() if _acts(d)}
    for transition in _transitions(candidate.lesson, touched):
        writer.add_transition(transition)
    return stored


def users_rows(lesson: Lesson) -> Iterator[str]:
    """The names of people and files that were picked though the goal does not say them."""
    for draft in lesson.calls:
        element = draft.element
        if element and not element.editable and draft.screen.page.lists.is_listed(element):
            name = label_of(draft.screen, element)
            if name and not draft.picked_by and personal(name) > 0:
                yield name


def _description(draft: Draft, title: str) -> str:
    verb = "read" if draft.verb in ("read", "rows") else verb_of(draft.shown.action.action_type)
    name = "an item" if draft.holds_value else f"“{called(draft)}”"
    return f"{verb} {name} to do the task: {title}"


def _store_drawn(target: Target, description: str, writer: Writer) -> str:
    """A control that only the picture shows goes by its appearance."""
    id = fingerprint(target.variants[0].look)
    variants = (target.variants[0].model_copy(update={"id": id}),)
    update = {"id": id, "description": description, "variants": variants}
    writer.put_target(target.model_copy(update=update))
    return id


def _transitions(lesson: Lesson, touched: Mapping[int, str]) -> Iterator[Transition]:
    earlier = Earlier()
    for draft in lesson.calls:
        shown, target = draft.shown, touched.get(id(draft.shown))
        if _acts(draft) and shown.after:
            context = (lesson.values, lesson.goal, earlier)
            transition = Transition.of(shown.before, shown.action, shown.after, target, *context)
            yield transition.model_copy(update={"leads": draft.cue.leads})
        earlier.append(shown.before)


def _acts(draft: Draft) -> bool:
    return draft.verb not in ("read", "rows", "expect") and not draft.shown.does("wait")
