"""Find the stored texts nearest to a query. Everything here can be rebuilt from the memory.

A text is embedded when a search first needs it, so recall alone never loads the encoder. OpenCV
scans the signs of 1,024 random projections of each vector, whose Hamming distance estimates the
angle; the shortlist is then scored by true cosine.
"""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from magnet.memory.search.encoder import Encoder, Vectors
from magnet.memory.store.database import Database
from magnet.memory.store.retention import Bank
from magnet.memory.store.schema import connect, is_damage

BITS = 1024
SHORTLIST = 200
BATCH = 2000

Codes = NDArray[np.uint8]


class Embeddings:
    """One encoder's vectors by text, cached in a file beside the memory."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.encoder = encoder
        self._path = folder / f"index-{_hash(encoder.name) % 16**8:08x}.sqlite"
        self._db: sqlite3.Connection | None = None

    def vectors(self, texts: Sequence[str]) -> Vectors:
        rows = np.frombuffer(self._read("vectors", texts), np.float16)
        return rows.reshape(len(texts), -1).astype(np.float32)

    def codes(self, texts: Sequence[str]) -> Codes:
        return np.frombuffer(self._read("codes", texts), np.uint8).reshape(len(texts), -1)

    def add(self, texts: Sequence[str], vectors: Vectors) -> None:
        hashes = [_hash(text) for text in texts]
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            for table, rows in ("vectors", vectors.astype(np.float16)), ("codes", _code(vectors)):
                db.executemany(
                    f"INSERT OR IGNORE INTO {table} VALUES (?, ?)",
                    zip(hashes, (row.tobytes() for row in rows), strict=True),
                )

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def _read(self, table: str, texts: Sequence[str]) -> bytes:
        """A cache that is damaged, read-only or on a full disk costs time, never the answer."""
        try:
            return self._read_or_embed(table, texts)
        except sqlite3.Error as error:
            spare = connect(":memory:")
            if is_damage(error):
                self.close()
                with suppress(OSError):
                    self._path.unlink()
            elif self._db is not None:
                with closing(self._db) as unwritable:
                    unwritable.backup(spare)
            self._db = _with_tables(spare)
            return self._read_or_embed(table, texts)

    def _read_or_embed(self, table: str, texts: Sequence[str]) -> bytes:
        hashes = [_hash(text) for text in texts]
        query = f"SELECT * FROM {table} WHERE hash IN (SELECT value FROM json_each(?))"
        found: dict[int, bytes] = dict(self._connect().execute(query, (json.dumps(hashes),)))
        missing = list({t: None for t, h in zip(texts, hashes, strict=True) if h not in found})
        if missing:
            self.add(missing, self.encoder.encode(missing))
            found.update(self._connect().execute(query, (json.dumps(hashes),)))
        return b"".join(found[key] for key in hashes)

    def _connect(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = _with_tables(connect(self._path))
        return self._db


class Index:
    """The keys of one bank, or of one package in it and of no known package.

    It follows what any process writes.
    """

    def __init__(
        self, database: Database, embeddings: Embeddings, bank: Bank, package: str | None
    ) -> None:
        self._database, self._embeddings = database, embeddings
        self._scope = (bank, package)
        self._codes = bytearray()
        self._serials: list[int] = []

    def nearest(self, text: str, count: int, floor: float) -> dict[str, float]:
        """The cosines of the `count` nearest entries that reach `floor`, nearest first."""
        self.catch_up()
        if not self._serials:
            return {}
        query = self._embeddings.encoder.encode([text])
        size = min(max(SHORTLIST, 4 * count), len(self._serials))
        serials = json.dumps(self._shortlist(query, size))
        with self._database.reading() as db:
            keys = db.execute(
                "SELECT entry, text FROM keys WHERE serial IN (SELECT value FROM json_each(?))"
                " ORDER BY serial DESC",
                (serials,),
            ).fetchall()
        if len(keys) < size:  # some were forgotten since
            self._codes.clear()
            self._serials.clear()
            return self.nearest(text, count, floor)
        cosines = (self._embeddings.vectors([key["text"] for key in keys]) * query).sum(axis=1)
        found: dict[str, float] = {}
        for i in np.argsort(-cosines, kind="stable"):
            if cosines[i] >= floor and len(found) < count:
                found.setdefault(keys[i]["entry"], float(cosines[i]))
        return found

    def catch_up(self) -> None:
        while keys := self._unseen():
            self._codes += self._embeddings.codes([key["text"] for key in keys]).tobytes()
            self._serials += [key["serial"] for key in keys]

    def _shortlist(self, query: Vectors, size: int) -> list[int]:
        """Not with FAISS: its OpenMP runtime and torch's crash a process that has both on macOS."""
        if size == len(self._serials):
            return self._serials
        codes = np.frombuffer(self._codes, np.uint8).reshape(-1, BITS // 8)
        _, positions = cv2.batchDistance(
            _code(query), codes, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=size
        )
        return [self._serials[position] for position in positions[0]]

    def _unseen(self) -> list[sqlite3.Row]:
        bank, package = self._scope
        within = "" if package is None else "AND package IN (:package, '')"
        seen = self._serials[-1] if self._serials else 0
        with self._database.reading() as db:
            return db.execute(
                f"SELECT serial, text FROM keys WHERE serial > :seen AND bank = :bank {within}"
                f" ORDER BY serial LIMIT {BATCH}",
                {"seen": seen, "bank": bank, "package": package},
            ).fetchall()


def _with_tables(db: sqlite3.Connection) -> sqlite3.Connection:
    for table in "vectors", "codes":
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} (hash INTEGER PRIMARY KEY, data BLOB)")
    return db


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _code(vectors: Vectors) -> Codes:
    planes = _planes(vectors.shape[1])
    # For one query, waking BLAS's threads costs more than the product.
    projected = np.einsum("nd,db->nb", vectors, planes) if len(vectors) == 1 else vectors @ planes
    return np.packbits(projected > 0, axis=1)


@cache
def _planes(width: int) -> Vectors:
    """Cached codes depend on these, and NumPy promises that RandomState's stream never changes."""
    return np.random.RandomState(0).standard_normal((width, BITS)).astype(np.float32)
