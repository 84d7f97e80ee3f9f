"""Put a person's functions into memory, each as a new workflow or as a new version of one."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from magnet.memory import Memory, Workflow, Writer
from magnet.memory.store.function_files import Definition, by_hand, check_together
from magnet.memory.workflows.pattern import anchors
from magnet.memory.workflows.sandbox import check_types
from magnet.memory.workflows.source import SourceError
from magnet.policies.learning import check
from magnet.policies.recall.knowledge import callee


@dataclass(frozen=True)
class Change:
    """`notes` tell what else the change has touched."""

    workflow: Workflow
    is_new: bool
    notes: tuple[str, ...] = ()


def add_functions(
    memory: Memory, definitions: Sequence[Definition], replacing: str | None = None
) -> list[Change]:
    """All or none. Each is a version of the workflow `replacing`, or else of one with its name."""
    earlier = [
        memory.workflow(replacing) if replacing else _same_named(memory, definition)
        for definition in definitions
    ]
    workflows = [
        by_hand(old.id if old else _unused_id(memory, new.name), new.source, old)
        for old, new in zip(earlier, definitions, strict=True)
    ]
    check_together(definitions, workflows, partial(callee, memory))
    with memory.database.writing():
        stored = []
        for old, new, definition in zip(earlier, workflows, definitions, strict=True):
            if old and (old.source, old.standing, old.review) == (new.source, "vouched", None):
                stored.append(old)
                continue
            with memory.writing(_origin(definition, replacing)) as writer:
                stored.append(writer.add_version(new))
                writer.clear_failures(new.id)
        changes, everything = [], cache(memory.workflows)
        for old, new, definition in zip(earlier, stored, definitions, strict=True):
            notes: tuple[str, ...] = ()
            if old and old is not new:  # Only now are the functions that it calls in memory.
                with memory.writing(_origin(definition, replacing)) as writer:
                    broken = _broken_callers(old.name, everything(), memory)
                    notes = (*_replayed(new, memory, writer), *broken)
            changes.append(Change(new, old is not new, notes))
    return changes


def _origin(definition: Definition, replacing: str | None) -> str:
    return f"an edit of {replacing}" if replacing else f"{definition.path}#{definition.name}"


def _same_named(memory: Memory, definition: Definition) -> Workflow | None:
    """Of several ways to do a task, the one that this function most likely began as."""
    wordings = set(map(anchors, by_hand("", definition.source).patterns))
    return max(
        memory.workflows_named(definition.name),
        key=lambda old: (
            old.source == definition.source,
            old.author == "person",
            not wordings.isdisjoint(map(anchors, old.patterns)),
        ),
        default=None,
    )


def _unused_id(memory: Memory, name: str) -> str:
    """A workflow that was renamed keeps the id that its first name gave it."""
    while memory.has_workflow(name := hashlib.sha256(name.encode()).hexdigest()[:12]):
        pass
    return name


def _replayed(workflow: Workflow, memory: Memory, writer: Writer) -> Iterator[str]:
    """A person may mean to change what it does, so a recording that differs gives way."""
    recordings = memory.recordings(workflow.id)
    problems = [check(workflow, memory, [recording]) for recording in recordings]
    if not any(problems):
        return
    writer.drop_recordings(workflow.id)
    for recording, problem in zip(recordings, problems, strict=True):
        if problem:
            yield (
                f"It no longer does what was recorded. {problem.rstrip('.')}. "
                "That recording is dropped. If you did not mean this change: "
                f"magnet memory rollback {workflow.id}"
            )
        else:
            writer.add_recording(workflow.id, recording)


def _broken_callers(name: str, among: Sequence[Workflow], memory: Memory) -> Iterator[str]:
    for other in among:
        if name in other.source and any(site.function == name for site in other.function.sites):
            try:
                check_types(other, partial(callee, memory))
            except SourceError as error:
                yield (
                    f"{other.name} calls it, and now fails at {error} "
                    f"Fix it with: magnet memory edit {other.id}"
                )
