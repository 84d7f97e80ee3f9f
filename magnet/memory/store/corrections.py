"""The user's corrections to a memory: approve, forget, roll back."""

import shutil
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from magnet.device.errors import InputError
from magnet.memory.record import Record
from magnet.memory.store import catalog
from magnet.memory.store.memory import Memory
from magnet.memory.store.repairs import JoinedRepair, repairs
from magnet.memory.store.user_values import Values, texts_of
from magnet.memory.workflows.workflow import Workflow


class Forgotten(Record):
    workflows: tuple[str, ...]
    targets: tuple[str, ...]


def approve(memory: Memory, id: str) -> Workflow:
    """Vouch for a workflow, so that recall runs it as it would a demonstration."""
    memory.workflow(id)
    with memory.database.writing():
        approved = memory.workflow(id).model_copy(update={"standing": "vouched", "review": None})
        _put(memory, approved)
    return approved


def restore(memory: Memory, id: str, number: int | None = None) -> Workflow:
    """Let another version run, by default the one before the current. No version is lost."""
    if number is None:
        number = memory.workflow(id).version - 1
        if not number:
            raise InputError(f"{id} is at its first version, and has no earlier one.")
    catalog.version(memory, id, number)
    with memory.database.writing():
        old = catalog.version(memory, id, number)
        known = {None, *(target.id for target in catalog.targets(memory, old.target_ids()))}
        cues = {line: cue for line, cue in old.cues.items() if cue.target in known}
        found = tuple(target for target in old.found if target in known)
        old = old.model_copy(update={"cues": cues, "found": found})
        # Its targets may have been repaired since, in a run that the user did not see.
        is_unvouched = (old.standing, memory.workflow(id).standing) == ("vouched", "checked")
        if is_unvouched and any(cue.irreversible for cue in cues.values()):
            old = old.model_copy(update={"standing": "checked"})
        _put(memory, old)
    return old


def draft_folder(memory: Memory, id: str) -> Path:
    """Where an edit of this workflow waits until it is accepted."""
    return memory.folder / "drafts" / id


def forget(memory: Memory, ids: Sequence[str]) -> Forgotten:
    """Remove workflows with their versions and recordings, and targets that no other one needs.

    The demos that taught a forgotten workflow can be imported again.
    """
    ids = list(dict.fromkeys(catalog.full_id(memory, id) for id in ids))
    with memory.database.writing() as db:
        workflows = [memory.workflow(id) for id in ids if memory.has_workflow(id)]
        versions = [old for now in workflows for old in (now, *memory.versions(now.id))]
        for workflow in workflows:
            _delete_workflow(db, workflow.id)
        named = [id for id in ids if id not in {workflow.id for workflow in workflows}]
        used = [target for version in versions for target in version.target_ids()]
        gone = []
        for target in catalog.targets(memory, tuple(dict.fromkeys(named + used))):
            if not target.workflows:
                db.execute("DELETE FROM targets WHERE id = ?", (target.id,))
                db.execute("DELETE FROM keys WHERE entry = ? AND bank = 'stationary'", (target.id,))
                gone.append(target.id)
            elif target.id in named:
                raise InputError(
                    f"Target {target.id} is used by the workflows {', '.join(target.workflows)}. "
                    "Forget them too, or undo one repair with `magnet memory rollback`."
                )
        _delete_unshown_values(memory, db)
    for workflow in workflows:
        shutil.rmtree(draft_folder(memory, workflow.id), ignore_errors=True)
    return Forgotten(workflows=tuple(w.id for w in workflows), targets=tuple(gone))


def roll_back(memory: Memory, number: int | None = None) -> JoinedRepair:
    """Undo a repair, by default the latest. No state of its appearance is tried or learned
    again."""
    fitting = [
        repair
        for repair in repairs(memory)
        if number in repair.numbers or (number is None and not repair.rolled_back)
    ]
    if not fitting:
        which = "to roll back" if number is None else f"number {number}"
        raise InputError(f"There is no repair {which}. `magnet memory history` lists them.")
    repair = fitting[0]
    with memory.database.writing() as db:
        for change, side in ("withdrawn = 1", "after"), ("stale = 0", "before"):
            db.executemany(
                f"UPDATE variants SET {change} WHERE (target, id) ="
                f" (SELECT target, {side} FROM repairs WHERE number = ?)",
                [(number,) for number in repair.numbers],
            )
    return repair.model_copy(update={"rolled_back": True})


def _put(memory: Memory, workflow: Workflow) -> None:
    """It stays credited to its own origin, and starts with no failure against it."""
    (kept,) = catalog.workflows(memory, workflow.id)
    with memory.writing(kept.retention.origin) as writer:
        writer.put_workflow(workflow)
        writer.clear_failures(workflow.id)


def _delete_workflow(db: sqlite3.Connection, id: str) -> None:
    its_origins = "(SELECT origin FROM workflow_origins WHERE workflow = ?)"
    db.execute(f"DELETE FROM origins WHERE name IN {its_origins}", (id,))
    db.execute(f"DELETE FROM transitions WHERE origin IN {its_origins}", (id,))
    db.execute("DELETE FROM keys WHERE entry = ? AND bank = 'procedural'", (id,))
    db.execute("DELETE FROM workflows WHERE id = ?", (id,))


def _delete_unshown_values(memory: Memory, db: sqlite3.Connection) -> None:
    """Typed values are kept only to keep them out of packs, so those that nothing shows can go."""
    pictured = db.execute("SELECT pictured_text FROM variants WHERE pictured_text NOT NULL")
    texts = {row[0] for row in pictured}
    versions = (old for now in memory.workflows() for old in (now, *memory.versions(now.id)))
    for entry in (*versions, *catalog.targets(memory)):
        texts.update(texts_of(entry))
    values = [row[0] for row in db.execute("SELECT value FROM typed_values")]
    known = Values(values)
    shown = {value for text in texts for value in known.shown_in(text)}
    unshown = [(value,) for value in values if value not in shown]
    db.executemany("DELETE FROM typed_values WHERE value = ?", unshown)
