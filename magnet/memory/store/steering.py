"""The user's corrections to a memory: approve, forget, roll back."""

import sqlite3
from collections.abc import Sequence

from magnet.device.errors import InputError
from magnet.memory.packs.privacy import Values, texts_of
from magnet.memory.store import catalog
from magnet.memory.store.memory import Memory
from magnet.memory.store.record import Record
from magnet.memory.workflows.workflow import Workflow


class Forgotten(Record):
    workflows: tuple[str, ...]
    targets: tuple[str, ...]


def approve(memory: Memory, id: str) -> Workflow:
    """Vouch for a workflow, so that recall runs it as it would a demonstration."""
    memory.workflow(id)
    with memory.database.writing() as db:
        workflow = memory.workflow(id).model_copy(update={"standing": "vouched"})
        db.execute(
            "UPDATE workflows SET standing = ?, body = ?, stale = 0, failures = 0 WHERE id = ?",
            (workflow.standing, workflow.model_dump_json(), id),
        )
    return workflow


def forget(memory: Memory, ids: Sequence[str]) -> Forgotten:
    """Remove workflows with what only they used, and targets that no other workflow needs.

    The demos that taught a forgotten workflow can be imported again.
    """
    ids = list(dict.fromkeys(catalog.full_id(memory, id) for id in ids))
    with memory.database.writing() as db:
        workflows = [memory.workflow(id) for id in ids if memory.has_workflow(id)]
        for workflow in workflows:
            _delete_workflow(db, workflow.id)
        named = [id for id in ids if id not in {workflow.id for workflow in workflows}]
        used = [target for workflow in workflows for target in workflow.target_ids()]
        gone = []
        for target in catalog.targets(memory, tuple(dict.fromkeys(named + used))):
            if not target.workflows:
                db.execute("DELETE FROM targets WHERE id = ?", (target.id,))
                db.execute("DELETE FROM keys WHERE entry = ? AND bank = 'stationary'", (target.id,))
                gone.append(target.id)
            elif target.id in named:
                raise InputError(
                    f"Target {target.id} is used by the workflows {', '.join(target.workflows)}. "
                    "Forget them too, or undo one look with `magnet memory rollback`."
                )
        _delete_unshown_values(memory, db)
    return Forgotten(workflows=tuple(w.id for w in workflows), targets=tuple(gone))


def roll_back(memory: Memory, number: int | None = None) -> catalog.KeptRepair:
    """Undo a repair, by default the latest. Its look is no longer tried, nor learned again."""
    fitting = [
        repair
        for repair in catalog.repairs(memory)
        if repair.number == number or (number is None and not repair.rolled_back)
    ]
    if not fitting:
        which = "to roll back" if number is None else f"number {number}"
        raise InputError(f"There is no repair {which}. `magnet memory history` lists them.")
    repair = fitting[0]
    with memory.database.writing() as db:
        for change, side in ("withdrawn = 1", "after"), ("stale = 0", "before"):
            db.execute(
                f"UPDATE variants SET {change} WHERE (target, id) ="
                f" (SELECT target, {side} FROM repairs WHERE number = ?)",
                (repair.number,),
            )
    return repair.model_copy(update={"rolled_back": True})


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
    for entry in (*memory.workflows(), *catalog.targets(memory)):
        texts.update(texts_of(entry))
    values = [row[0] for row in db.execute("SELECT value FROM typed_values")]
    known = Values(values)
    shown = {value for text in texts for value in known.shown_in(text)}
    unshown = [(value,) for value in values if value not in shown]
    db.executemany("DELETE FROM typed_values WHERE value = ?", unshown)
