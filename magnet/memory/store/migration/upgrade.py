"""Bring a memory's file from format 1 to format 2.

Ids, standings, counters, targets, repairs and transitions are kept. An interrupted upgrade leaves
the memory as it was, and one in a read-only folder is translated anew each time that it is opened.
"""

import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from magnet.device.formats.files import explain
from magnet.memory.store.migration.steps import OldWorkflow
from magnet.memory.store.migration.translation import translate
from magnet.memory.store.rows import kept_variants
from magnet.memory.store.schema import BACKUP_NAME, FORMAT, SCHEMA, connect, is_unwritable
from magnet.memory.store.writer import Writer
from magnet.memory.targets.appearance import Appearance


def upgraded(file: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """The same connection or, where the file cannot be changed, one to a copy that is only read.

    The change is one transaction, so a process that is killed leaves format 1, and one that had
    to wait for another finds nothing left to do.
    """
    try:
        with file:
            file.execute("BEGIN IMMEDIATE")
            if _is_old(file):
                _back_up(path)
                _rewrite(file, path)
        return file
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, sqlite3.Error) and not is_unwritable(error):
            raise
    copy = connect("")  # SQLite deletes it when it is closed
    with closing(file):
        file.backup(copy)
    with copy:
        copy.execute("BEGIN")
        if _is_old(copy):
            _rewrite(copy, path)
    copy.execute("PRAGMA query_only = ON")
    return copy


def _is_old(file: sqlite3.Connection) -> bool:
    query = "SELECT 1 FROM pragma_table_info('workflows') WHERE name = 'longest_anchor'"
    return file.execute(query).fetchone() is not None


def _back_up(path: Path) -> None:
    """Through SQLite, because closing the file by other means would give up this process's lock."""
    draft = path.with_name(f".{BACKUP_NAME}.part")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(connect(path)) as old, closing(connect(draft)) as new:
            old.backup(new)
        shutil.copymode(path, draft)
        draft.replace(path.with_name(BACKUP_NAME))
    finally:
        draft.unlink(missing_ok=True)


def _rewrite(file: sqlite3.Connection, path: Path) -> None:
    @cache
    def appearances(target: str) -> list[Appearance]:
        return [kept.variant.look for kept in kept_variants(file, target, None)]

    file.execute("DROP INDEX workflows_by_anchor")
    file.execute("ALTER TABLE workflows DROP COLUMN anchors")
    file.execute("ALTER TABLE workflows RENAME COLUMN longest_anchor TO name")
    _add_missing_tables(file)
    rows = file.execute("SELECT origin, body FROM workflows ORDER BY created").fetchall()
    try:
        old = [OldWorkflow.model_validate_json(row["body"]) for row in rows]
    except ValidationError as error:
        raise explain(error, OldWorkflow, f"{path} holds a damaged workflow") from error
    for row, workflow in zip(rows, translate(old, appearances), strict=True):
        writer = Writer(file, row["origin"])
        writer.put_workflow(workflow)
        if writer.is_new:  # it had been forgotten, so that it can be imported again
            file.execute("DELETE FROM origins WHERE name = ?", (row["origin"],))
    file.execute(f"PRAGMA user_version = {FORMAT}")


def _add_missing_tables(file: sqlite3.Connection) -> None:
    present = {row["name"] for row in file.execute("SELECT name FROM sqlite_master")}
    with closing(connect(":memory:")) as fresh:
        fresh.executescript(SCHEMA)
        for name, statement in fresh.execute("SELECT name, sql FROM sqlite_master ORDER BY rowid"):
            if statement and name not in present:
                file.execute(statement)
