"""Find the old workflows that may do more than their goal asks for.

Such a workflow waits for review. Its goal has a condition that no step tests; or it takes every row
although its goal means only some; or it is irreversible, and its goal has words that no step
accounts for or does not name the row that it always picks.
"""

from collections.abc import Iterator

from magnet.device.page.text import words
from magnet.memory import lexicon
from magnet.memory.store.migration.calls import Appearances
from magnet.memory.store.migration.steps import Act, OldWorkflow
from magnet.memory.targets.labels import id_words
from magnet.memory.workflows.accounting import why_review
from magnet.memory.workflows.pattern import Pattern, fixed_text


def why_held_back(old: OldWorkflow, pattern: Pattern, appearances: Appearances) -> str | None:
    acts = [step for step in old.leaves() if isinstance(step, Act)]
    said = words(fixed_text(pattern))
    return (
        _why_not_these_rows(old, acts, said, appearances)
        or _why_not_that_row(acts, said, appearances)
        or why_review(
            pattern,
            _seen(old, appearances),
            is_final=any(step.irreversible and not step.optional for step in acts),
            names_object=bool(old.refs()) and not any(map(_takes_every_row, acts)),
            answers=any(step.action_type == "answer" for step in acts),
        )
    )


def _takes_every_row(step: Act) -> bool:
    return step.choice.by == "every" and not step.choice.named


def _why_not_these_rows(
    old: OldWorkflow, acts: list[Act], said: tuple[str, ...], appearances: Appearances
) -> str | None:
    """A loop takes every row, so an earlier step must have narrowed the list as the goal does."""
    for at, step in enumerate(acts):
        if not _takes_every_row(step):
            continue
        fixed = (one.target for one in acts[:at] if one.target and one.choice.by == "fixed")
        tapped = {
            word
            for id in fixed
            for appearance in appearances(id)
            for word in words(appearance.label)
        }
        used = {name for ref in old.refs() for name in (ref.slot, ref.plus)}
        narrowing = [word for word in said if lexicon.narrows(word) and word not in tapped]
        narrowing += [str(slot) for slot in old.slots() if slot.name not in used]
        if narrowing:
            return f"it takes every row, and no step tests the goal's “{narrowing[0]}”"
        own = {
            word
            for appearance in appearances(step.target or "")
            for word in appearance.label.split()
        }
        marks = [
            m for m in step.choice.marks if m not in own and lexicon.file_or_folder(m) != "file"
        ]
        if marks and any(later.irreversible for later in acts[at:]):
            return f"it takes every row, and was shown only rows that are marked “{marks[0]}”"
    return None


def _why_not_that_row(
    acts: list[Act], said: tuple[str, ...], appearances: Appearances
) -> str | None:
    for at, step in enumerate(acts):
        if step.choice.by != "fixed" or not any(later.irreversible for later in acts[at:]):
            continue
        for appearance in appearances(step.target or "")[:1]:
            name = appearance.traits.name
            is_row = (
                appearance.listed
                and appearance.kind != "field"
                and not set(words(name)) <= set(said)
            )
            if is_row and (lexicon.is_literal(name) or not lexicon.has_common_word(name)):
                return "it cannot be undone, and it always picks a row that the goal does not name"
    return None


def _seen(old: OldWorkflow, appearances: Appearances) -> Iterator[str]:
    """What the steps typed and touched, and what the apps said of themselves."""
    yield from (part for value in old.values() for part in value if isinstance(part, str))
    for step in old.leaves():
        yield from (*step.package.split("."), *step.choice.marks)
        yield from (step.choice.before, step.choice.after)
        if isinstance(step, Act):
            yield from (*(step.heading or ()), *step.subjects)
        for appearance in appearances(step.target or ""):
            yield id_words(appearance.container)
            if step.choice.by == "fixed":
                yield appearance.label
            for traits in (appearance.traits, *appearance.neighbours):
                yield id_words(traits.resource_id)
                for text in traits.label, traits.row:
                    is_apps = not (traits.listed or traits.shows_value) or lexicon.is_common(text)
                    if is_apps and not (lexicon.narrows(text) or lexicon.conditions(text)):
                        yield text
