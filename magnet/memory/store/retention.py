"""How well an entry is remembered. Retention ranks entries and never deletes one."""

import math
import sqlite3
from typing import Literal, Self

from magnet.memory.store.record import Record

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


def counter(db: sqlite3.Connection, name: Bank | Literal["created"]) -> int:
    """A bank's retrieval events so far, or the entries created so far."""
    return int(db.execute("SELECT value FROM counters WHERE name = ?", (name,)).fetchone()[0])


def advance(db: sqlite3.Connection, name: Bank | Literal["created"]) -> int:
    db.execute("UPDATE counters SET value = value + 1 WHERE name = ?", (name,))
    return counter(db, name)
