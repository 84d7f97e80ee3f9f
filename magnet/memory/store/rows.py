"""Turn stored rows back into values, for readers and the writer alike."""

import sqlite3
from collections.abc import Mapping

from magnet.device.errors import InputError
from magnet.memory.record import Record
from magnet.memory.store.retention import Ranking, Retention, counter, ranked
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.target import Target, Variant
from magnet.memory.workflows.workflow import Workflow

MAX_VARIANTS_TRIED = 8


class UnknownEntry(InputError):
    """No entry has this id. Another process may have forgotten it."""

    def __init__(self, kind: str, id: str) -> None:
        super().__init__(f"This memory has no {kind} {id!r}. `magnet memory list` shows the ids.")


class KeptVariant(Record):
    variant: Variant
    retention: Retention


def read_workflow(db: sqlite3.Connection, id: str) -> Workflow:
    row = db.execute("SELECT body FROM workflows WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise UnknownEntry("workflow", id)
    return Workflow.model_validate_json(row["body"])


def read_target(db: sqlite3.Connection, id: str, ranking: Ranking | None = None) -> Target:
    row = db.execute("SELECT description FROM targets WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise UnknownEntry("target", id)
    variants = tuple(kept.variant for kept in kept_variants(db, id, MAX_VARIANTS_TRIED, ranking))
    return Target(id=id, description=row["description"], variants=variants)


def kept_variants(
    db: sqlite3.Connection, target: str, limit: int | None, ranking: Ranking | None = None
) -> list[KeptVariant]:
    """Best retained first, without those that were rolled back."""
    events = counter(db, "stationary")
    rows = db.execute("SELECT * FROM variants WHERE target = ? AND NOT withdrawn", (target,))
    return [
        KeptVariant(
            variant=Variant(id=row["id"], look=Appearance.model_validate_json(row["look"])),
            retention=Retention.of(row, events),
        )
        for row in ranked(db, "stationary", rows, ranking)[:limit]
    ]


def ranked_targets(
    db: sqlite3.Connection, cosines: Mapping[str, float], ranking: Ranking
) -> list[str]:
    """The ids of these targets, each ranked as its best variant is."""
    query = "SELECT * FROM variants WHERE target = ? AND NOT withdrawn"
    rows = [row for id in cosines for row in db.execute(query, (id,))]
    best = ranked(db, "stationary", rows, ranking, cosines)
    return list(dict.fromkeys(row["target"] for row in best))
