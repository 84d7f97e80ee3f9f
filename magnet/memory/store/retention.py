"""How well an entry is remembered. Retention ranks entries and never deletes one."""

import math
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self

from magnet.memory.record import Record

Bank = Literal["procedural", "stationary"]


class Retention(Record):
    """`gap` is how many retrieval events have passed the entry by, and `count` how many it has
    served, starting at 1. `failures` counts failed episodes since the last that passed. `stale`
    says that it did not match the screen when it was last tried.
    """

    origin: str
    created: int
    gap: int
    count: int
    failures: int
    stale: bool

    @classmethod
    def of(cls, row: sqlite3.Row, events: int) -> Self:
        return cls(
            origin=row["origin"],
            created=row["created"],
            gap=events - row["last_used"],
            count=row["count"],
            failures=row["failures"],
            stale=row["stale"],
        )

    @property
    def score(self) -> float:
        return math.exp(-self.gap / self.count)

    @property
    def rank(self) -> tuple[bool, int, float, int]:
        """Smallest is best. It holds the exponent, because old entries' scores all round to 0."""
        return (self.stale, self.failures, self.gap / self.count, -self.created)


class Entry(Retention):
    """What a ranking rule is told of a workflow, or of one variant of the target `id`.

    `similarity` is its cosine with what is sought, and 1 where it was found by an exact match.
    """

    bank: Bank
    id: str
    similarity: float = 1


Ranking = Callable[[Entry], Any]
"""A rule in place of retention's own. The entry with the greatest result comes first."""


def ranked(
    db: sqlite3.Connection,
    bank: Bank,
    rows: Iterable[sqlite3.Row],
    ranking: Ranking | None = None,
    cosines: Mapping[str, float] | None = None,
) -> list[sqlite3.Row]:
    """Best first. Retention settles whatever a `ranking` leaves tied."""
    events = counter(db, bank)
    kept = sorted(rows, key=lambda row: Retention.of(row, events).rank)
    if ranking is None:
        return kept

    def entry(row: sqlite3.Row) -> Entry:
        id = row["id" if bank == "procedural" else "target"]
        similarity = (cosines or {}).get(id, 1)
        return Entry(**dict(Retention.of(row, events)), bank=bank, id=id, similarity=similarity)

    return sorted(kept, key=lambda row: ranking(entry(row)), reverse=True)


def counter(db: sqlite3.Connection, name: Bank | Literal["created"]) -> int:
    """A bank's retrieval events so far, or the entries created so far."""
    return int(db.execute("SELECT value FROM counters WHERE name = ?", (name,)).fetchone()[0])


def advance(db: sqlite3.Connection, name: Bank | Literal["created"]) -> int:
    db.execute("UPDATE counters SET value = value + 1 WHERE name = ?", (name,))
    return counter(db, name)
