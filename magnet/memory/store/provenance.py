"""Which origins each workflow is owed to, and a memory cut down to what some origins gave."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from magnet.memory.store.memory import Memory
from magnet.memory.workflows.workflow import Workflow


@dataclass(frozen=True)
class Source:
    """An origin that `wrote` a version, or else confirmed it by taking the same route."""

    origin: str
    wrote: bool


def sources(memory: Memory, workflow: Workflow) -> list[Source]:
    """Those of this version of a stored workflow, its writer first."""
    with memory.database.reading() as db:
        return _sources(db, workflow.id).get(workflow.version, [])


def keep_only(memory: Memory, accepts: Callable[[Source], bool]) -> int:
    """Make a throwaway copy hold what the user vouched for and what the accepted sources gave.

    A workflow goes back to its latest such version. Returns how many were changed or removed.
    """
    changed = 0
    with memory.writing("a narrowed copy") as writer, memory.database.writing() as db:
        for workflow in memory.workflows():
            known = _sources(db, workflow.id)
            kept = (
                version
                for version in _back_from(workflow, memory)
                if is_the_users(version) or any(map(accepts, known.get(version.version, ())))
            )
            if (version := next(kept, None)) is workflow:
                continue
            changed += 1
            if version:
                writer.put_workflow(version)
            else:
                db.execute(
                    "DELETE FROM keys WHERE entry = ? AND bank = 'procedural'", [workflow.id]
                )
                db.execute("DELETE FROM workflows WHERE id = ?", [workflow.id])
        origins = db.execute("SELECT origin FROM variants UNION SELECT origin FROM transitions")
        refused = [(row[0],) for row in origins if not accepts(Source(row[0], wrote=True))]
        db.execute("CREATE TEMP TABLE refused (origin TEXT PRIMARY KEY)")
        db.executemany("INSERT INTO refused VALUES (?)", refused)
        db.execute("DELETE FROM transitions WHERE origin IN refused")
        db.execute(
            "DELETE FROM targets WHERE id NOT IN (SELECT target FROM workflow_targets)"
            " AND id NOT IN (SELECT target FROM variants WHERE origin NOT IN refused)"
        )
        db.execute(
            "DELETE FROM keys WHERE bank = 'stationary' AND entry NOT IN (SELECT id FROM targets)"
        )
        db.execute("DROP TABLE refused")
    return changed


def is_the_users(workflow: Workflow) -> bool:
    return workflow.standing == "vouched" or workflow.author == "person"


def _back_from(workflow: Workflow, memory: Memory) -> Iterator[Workflow]:
    yield workflow
    yield from (old for old in memory.versions(workflow.id)[::-1] if old.version < workflow.version)


def _sources(db: sqlite3.Connection, id: str) -> dict[int, list[Source]]:
    """By version. Origins are numbered as they come, which tells the version that each one met."""
    joined = "LEFT JOIN origins ON name = origin WHERE workflow = ?"
    turn = "coalesce(origins.rowid, 0) AS turn"
    query = f"SELECT number, origin, {turn} FROM versions {joined} ORDER BY number"
    versions = db.execute(query, [id]).fetchall()
    found = {row["number"]: [Source(row["origin"], wrote=True)] for row in versions}
    writers = {row["origin"] for row in versions}
    for row in db.execute(f"SELECT origin, {turn} FROM workflow_origins {joined}", [id]):
        met = [version["number"] for version in versions if version["turn"] <= row["turn"]]
        if met and row["origin"] not in writers:
            found[met[-1]].append(Source(row["origin"], wrote=False))
    return found
