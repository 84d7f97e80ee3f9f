"""A memory: workflows, targets and transitions, and the ways to find them."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from magnet.device import Trajectory
from magnet.device.errors import InputError
from magnet.device.page.text import plain
from magnet.memory.record import Record
from magnet.memory.store.database import Database
from magnet.memory.store.entries import Use
from magnet.memory.store.recordings import unpacked
from magnet.memory.store.retention import Bank, Ranking, counter, ranked
from magnet.memory.store.rows import kept_variants, ranked_targets, read_target, read_workflow
from magnet.memory.store.schema import connect
from magnet.memory.store.writer import Writer, goal_hash
from magnet.memory.store.written import Written, is_written
from magnet.memory.targets.target import Target
from magnet.memory.transitions.transition import Transition
from magnet.memory.workflows.pattern import squash
from magnet.memory.workflows.workflow import Workflow

if TYPE_CHECKING:
    from magnet.memory.search.encoder import Encoder, Vectors
    from magnet.memory.store.index import Embeddings, Index

CANDIDATES = 10
FLOOR = 0.5
# Goals that mean the same in other words, and with other values, score from about here up.
REWORDED_FLOOR = 0.3
# Entries whose cosines differ by less than this are equally near, and retention picks among them.
TIE = 0.1
_MOST_TERMS = 40
_MOST_WORDINGS = 60


class Snapshot(Record):
    """The entries present at one moment. They are numbered as they are created."""

    created: int


class Stats(Record):
    workflows: int
    unverified: int
    targets: int
    variants: int
    transitions: int
    repairs: int
    origins: int
    size_bytes: int


class Memory:
    """The memory in `folder`. Reading never changes it, and any number of processes may share it.

    A search keeps the `candidates` entries nearest by cosine, down to `floor`, and returns the
    best retained of them. A `ranking` takes retention's place wherever entries are read in order.
    """

    def __init__(
        self,
        folder: str | Path,
        encoder: Encoder | None = None,
        *,
        candidates: int = CANDIDATES,
        floor: float = FLOOR,
        ranking: Ranking | None = None,
    ) -> None:
        self.folder = Path(folder).expanduser()
        self.database = Database(self.folder)
        self._encoder, self._candidates, self._floor = encoder, candidates, floor
        self._indexes: dict[tuple[Bank, str | None], Index] = {}
        self._written, self._ranking = Written(), ranking

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the files. They are opened again if the memory is used again."""
        self.database.close()
        self._indexes.clear()
        if embeddings := vars(self).pop("_embeddings", None):
            embeddings.close()

    @contextmanager
    def writing(self, origin: str) -> Iterator[Writer]:
        """One transaction, whose new entries are credited to the demo, pack or run `origin`."""
        try:
            with self.database.writing() as db:
                yield Writer(db, origin)
        except BaseException:
            self._indexes.clear()  # they may hold keys that were rolled back
            raise

    @contextmanager
    def beside(self, written: Written) -> Iterator[None]:
        """Meanwhile, lookups give these functions first."""
        before, self._written = self._written, written
        try:
            yield
        finally:
            self._written = before

    def has(self, origin: str) -> bool:
        """Whether this demo, pack or run has been written already."""
        with self.database.reading() as db:
            return bool(db.execute("SELECT 1 FROM origins WHERE name = ?", (origin,)).fetchone())

    def has_seen(self, goal: str) -> bool:
        """Whether this goal, word for word, was learned from or passed before."""
        with self.database.reading() as db:
            query = "SELECT 1 FROM goals WHERE hash = ?"
            return bool(db.execute(query, (goal_hash(goal),)).fetchone())

    def workflow(self, id: str) -> Workflow:
        with self.database.reading() as db:
            return self._written.workflow(id) or read_workflow(db, id)

    def has_workflow(self, id: str) -> bool:
        with self.database.reading() as db:
            return bool(db.execute("SELECT 1 FROM workflows WHERE id = ?", (id,)).fetchone())

    def workflows(self) -> list[Workflow]:
        """All of them, best retained first."""
        with self.database.reading() as db:
            stored = self._ranked(db, db.execute("SELECT * FROM workflows"))
        return [*self._written.workflows, *stored]

    def workflows_from(self, origin: str) -> list[Workflow]:
        """Those that this demo, pack or run taught or confirmed."""
        with self.database.reading() as db:
            ids = "SELECT workflow FROM workflow_origins WHERE origin = ?"
            query = f"SELECT * FROM workflows WHERE id IN ({ids})"
            return self._ranked(db, db.execute(query, (origin,)))

    def workflows_fitting(self, goal: str) -> list[Workflow]:
        """Those with a wording whose anchors all occur in the goal, best retained first."""
        text = squash(goal)
        query = "SELECT * FROM wordings JOIN workflows ON id = workflow WHERE longest_anchor = ?"
        with self.database.reading() as db:
            rows = {
                row["id"]: row
                for longest in _anchors_in(db, text)
                for row in db.execute(query, [longest])
                if all(anchor in text for anchor in json.loads(row["anchors"]))
            }
            return self._written.fitting(goal, self._ranked(db, rows.values()))

    def workflows_with(self, terms: Sequence[Collection[str]]) -> list[Workflow]:
        """Those with a wording that holds the most of these terms, in any of their spellings."""
        terms = terms[:_MOST_TERMS]
        spellings = [json.dumps(spelling)[1:-1] for term in terms for spelling in term]
        held = " + ".join(f"({' OR '.join(['instr(anchors, ?)'] * len(term))})" for term in terms)
        best = (
            f"SELECT workflow, {held or 0} AS held FROM wordings"
            " WHERE held ORDER BY held DESC, length(anchors) LIMIT ?"
        )
        query = f"SELECT * FROM workflows JOIN ({best}) ON id = workflow ORDER BY held DESC"
        with self.database.reading() as db:
            rows = db.execute(query, [*spellings, _MOST_WORDINGS]).fetchall()
            held_by = {row["id"]: row["held"] for row in reversed(rows)}
            stored = self._ranked(db, {row["id"]: row for row in rows}.values())
        return [*self._written.workflows, *sorted(stored, key=lambda one: -held_by[one.id])]

    def workflow_names(self) -> list[str]:
        with self.database.reading() as db:
            stored = [row[0] for row in db.execute("SELECT DISTINCT name FROM workflows")]
        return [*(workflow.name for workflow in self._written.workflows), *stored]

    def workflows_named(self, name: str) -> list[Workflow]:
        """The ways to do one task share their function's name. Best retained first."""
        with self.database.reading() as db:
            rows = db.execute("SELECT * FROM workflows WHERE name = ?", [name])
            return self._written.named(name) + self._ranked(db, rows)

    def versions(self, id: str) -> list[Workflow]:
        """All that a workflow has had, oldest first."""
        with self.database.reading() as db:
            query = "SELECT body FROM versions WHERE workflow = ? ORDER BY number"
            return [Workflow.model_validate_json(row[0]) for row in db.execute(query, (id,))]

    def recordings(self, id: str) -> list[Trajectory]:
        """Those that every new version of a workflow must replay, oldest first."""
        with self.database.reading() as db:
            query = "SELECT body FROM recordings WHERE workflow = ? ORDER BY number"
            return [unpacked(row[0]) for row in db.execute(query, (id,))]

    def workflows_near(self, goal: str, k: int = 3, *, reworded: bool = False) -> list[Workflow]:
        """Workflows with a similar title or goal, verified or not, best retained first.

        Where none is well above the floor, those that tie for nearest may lie below it.
        With `reworded`, so may any that could be the same goal in other words.
        """
        floor = REWORDED_FLOOR if reworded else self._floor
        near = self._nearest("procedural", None, goal, k, min(floor, REWORDED_FLOOR))
        tied = [id for id, cosine in near.items() if cosine >= max(near.values()) - TIE][:k]
        ids = json.dumps([id for id, cosine in near.items() if cosine >= floor or id in tied])
        with self.database.reading() as db:
            query = "SELECT * FROM workflows WHERE id IN (SELECT value FROM json_each(?))"
            stored = self._ranked(db, db.execute(query, (ids,)), near)
        return (self._written_near(goal, floor) + stored)[:k]

    def target(self, id: str) -> Target:
        """With the variants that are worth trying, best retained first."""
        with self.database.reading() as db:
            return self._written.target(id) or read_target(db, id, self._ranking)

    def targets_named(self, package: str, name: str) -> list[Target]:
        """An app's targets that have gone by this name, newest first."""
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT target FROM variants JOIN targets ON targets.id = target"
                " WHERE package = ? AND name = ? AND NOT withdrawn AND NOT holds_value"
                " GROUP BY target ORDER BY targets.created DESC LIMIT ?",
                (package, plain(name), CANDIDATES),
            )
            stored = [read_target(db, row[0], self._ranking) for row in rows.fetchall()]
        return self._written.targets_named(package, plain(name)) + stored

    def targets_near(self, text: str, k: int = 1, package: str | None = None) -> list[Target]:
        """Targets with a similar description, ranked by their best retained variant.

        Those that tie for nearest come first: the rest are other controls, however well used.
        """
        near = self._nearest("stationary", package, text, k, self._floor)
        tied = max(near.values(), default=0) - TIE
        with self.database.reading() as db:
            if self._ranking:
                best = ranked_targets(db, near, self._ranking)[:k]
                return [read_target(db, id, self._ranking) for id in best]
            ranks = {
                id: (cosine < tied, kept[0].retention.rank)
                for id, cosine in near.items()
                if (kept := kept_variants(db, id, 1))
            }
            return [read_target(db, id) for id in sorted(ranks, key=ranks.__getitem__)[:k]]

    def transitions(self, package: str) -> list[Transition]:
        """What actions have done in this app, newest first."""
        with self.database.reading() as db:
            query = "SELECT body FROM transitions WHERE package = ? ORDER BY created DESC"
            return [Transition.model_validate_json(row[0]) for row in db.execute(query, [package])]

    def clusters(self, among: Sequence[Workflow] | None = None) -> list[tuple[Workflow, ...]]:
        """Groups of workflows in which every two goals are alike, values aside. Largest first."""
        from magnet.memory.search.clusters import cliques

        workflows = self.workflows() if among is None else among
        if not workflows:
            return []
        vectors = self._embeddings.vectors([workflow.wording for workflow in workflows])
        return [tuple(workflows[i] for i in clique) for clique in cliques(vectors)]

    def stats(self) -> Stats:
        sources = {
            "workflows": "workflows",
            "unverified": "workflows WHERE standing = 'unverified'",
            "targets": "targets",
            "variants": "variants WHERE NOT withdrawn",
            "transitions": "transitions",
            "repairs": "repairs",
            "origins": "origins",
        }
        with self.database.reading() as db:
            counts = {
                name: db.execute(f"SELECT count(*) FROM {source}").fetchone()[0]
                for name, source in sources.items()
            }
        path = self.database.path
        return Stats(**counts, size_bytes=path.stat().st_size if path.exists() else 0)

    def snapshot(self) -> Snapshot:
        with self.database.reading() as db:
            return Snapshot(created=counter(db, "created"))

    def old_share(self, uses: Iterable[Use], snapshot: Snapshot, bank: Bank) -> float | None:
        """The share of a bank's uses that were of entries in `snapshot`, or None with no uses.

        An entry that was tried and found stale served nothing, and is not counted. Nor is one from
        the user's own folder.
        """
        counted = (use for use in uses if not (use.stale or is_written(use.id)))
        with self.database.reading() as db:
            old = [_is_old(db, use, snapshot) for use in counted if use.bank == bank]
        return sum(old) / len(old) if old else None

    def digest(self) -> str:
        """Equal for two memories with the same entries and ranks, whatever their origins' names."""
        digest = hashlib.sha256()
        with self.database.reading() as db:
            for table in "counters", "workflows", "targets", "variants", "repairs", "transitions":
                for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid"):
                    digest.update(json.dumps({**row, "origin": None}).encode())
        return digest.hexdigest()

    def copy_to(self, folder: str | Path) -> Memory:
        """A consistent copy in a folder that holds no memory, even while others write here."""
        copy = Memory(folder, self._encoder, candidates=self._candidates, floor=self._floor)
        if copy.database.path.exists():
            raise InputError(f"{copy.folder} holds a memory already. Name an empty folder.")
        copy.folder.mkdir(parents=True, exist_ok=True)
        with self.database.reading() as db, closing(connect(copy.database.path)) as new:
            db.backup(new)
        for cache in self.folder.glob("index-*.sqlite"):
            with closing(connect(cache)) as old, closing(connect(copy.folder / cache.name)) as new:
                try:
                    old.backup(new)
                except sqlite3.DatabaseError:
                    continue  # the copy embeds for itself
        return copy

    def embed(self) -> None:
        """Embed now what the next search would have to: before handing out copies, say."""
        self._index("procedural", None).catch_up()
        self._index("stationary", None).catch_up()

    def add_vectors(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Supply the encoder's vectors for stored titles, goals or descriptions, in bulk."""
        self._embeddings.add(texts, vectors)

    def _ranked(
        self,
        db: sqlite3.Connection,
        rows: Iterable[sqlite3.Row],
        cosines: dict[str, float] | None = None,
    ) -> list[Workflow]:
        best = ranked(db, "procedural", rows, self._ranking, cosines)
        return [Workflow.model_validate_json(row["body"]) for row in best]

    def _written_near(self, goal: str, floor: float) -> list[Workflow]:
        """Nearest first."""
        if not (workflows := self._written.workflows):
            return []
        vectors = self._embeddings.encoder.encode([goal, *(w.title for w in workflows)])
        cosines = vectors[1:] @ vectors[0]
        return [workflows[at] for at in (-cosines).argsort(kind="stable") if cosines[at] >= floor]

    def _nearest(
        self, bank: Bank, package: str | None, text: str, k: int, floor: float
    ) -> dict[str, float]:
        return self._index(bank, package).nearest(text, max(k, self._candidates), floor)

    def _index(self, bank: Bank, package: str | None) -> Index:
        from magnet.memory.store.index import Index

        if (bank, package) not in self._indexes:
            self._indexes[bank, package] = Index(self.database, self._embeddings, bank, package)
        return self._indexes[bank, package]

    @cached_property
    def _embeddings(self) -> Embeddings:
        from magnet.memory.search.encoder import default_encoder
        from magnet.memory.store.index import Embeddings

        return Embeddings(self.folder, self._encoder or default_encoder())


def _anchors_in(db: sqlite3.Connection, text: str) -> set[str]:
    """The stored longest anchors that occur in `text`, found by walking their index as a trie."""
    found = {""}
    for start in range(len(text)):
        rest = text[start:]
        while rest:
            query = "SELECT max(longest_anchor) FROM wordings WHERE longest_anchor <= ?"
            anchor = db.execute(query, (rest,)).fetchone()[0] or ""
            if rest.startswith(anchor):
                found.add(anchor)
                rest = anchor[:-1]
            else:
                rest = rest[: next(i for i, char in enumerate(anchor) if char != rest[i])]
    return found


def _is_old(db: sqlite3.Connection, use: Use, snapshot: Snapshot) -> bool:
    if use.bank == "procedural":
        entry = "workflows WHERE id = :id"
    elif use.variant is None:
        entry = "targets WHERE id = :id"
    else:
        entry = "variants WHERE target = :id AND id = :variant"
    names = {"id": use.id, "variant": use.variant, "created": snapshot.created}
    return bool(db.execute(f"SELECT 1 FROM {entry} AND created <= :created", names).fetchone())
