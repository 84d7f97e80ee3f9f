"""The tables of a memory's file, and how to connect to one."""

import sqlite3
from pathlib import Path

FILE_NAME = "memory.sqlite"


BACKUP_NAME = "memory.format-1.sqlite"


FORMAT = 2


LOCK_WAIT_SECONDS = 120


_RETENTION = """
    origin TEXT NOT NULL,
    created INTEGER NOT NULL,
    last_used INTEGER NOT NULL,
    count INTEGER NOT NULL DEFAULT 1,
    failures INTEGER NOT NULL DEFAULT 0,
    stale INTEGER NOT NULL DEFAULT 0"""


SCHEMA = f"""
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO counters VALUES ('created', 0), ('procedural', 0), ('stationary', 0);
CREATE TABLE origins (name TEXT PRIMARY KEY);
CREATE TABLE goals (hash TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE workflows (
    id TEXT PRIMARY KEY, {_RETENTION},
    standing TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL);
CREATE INDEX workflows_by_name ON workflows (name);
CREATE TABLE wordings (
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    longest_anchor TEXT NOT NULL,
    anchors TEXT NOT NULL);
CREATE INDEX wordings_by_anchor ON wordings (longest_anchor);
CREATE INDEX wordings_by_workflow ON wordings (workflow);
CREATE TABLE versions (
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    number INTEGER NOT NULL,
    origin TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (workflow, number));
CREATE TABLE recordings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    body BLOB NOT NULL);
CREATE INDEX recordings_by_workflow ON recordings (workflow);
CREATE TABLE workflow_origins (
    origin TEXT NOT NULL,
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    PRIMARY KEY (workflow, origin));
CREATE TABLE workflow_targets (
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    target TEXT NOT NULL,
    PRIMARY KEY (workflow, target));
CREATE INDEX workflows_by_target ON workflow_targets (target);
CREATE TABLE typed_values (value TEXT PRIMARY KEY);
CREATE TABLE targets (
    id TEXT PRIMARY KEY,
    created INTEGER NOT NULL,
    holds_value INTEGER NOT NULL,
    description TEXT NOT NULL);
CREATE TABLE variants (
    target TEXT NOT NULL REFERENCES targets ON DELETE CASCADE,
    id TEXT NOT NULL, {_RETENTION},
    withdrawn INTEGER NOT NULL DEFAULT 0,
    fingerprint TEXT NOT NULL,
    package TEXT NOT NULL,
    name TEXT NOT NULL,
    resource_id TEXT NOT NULL,
    pictured_text TEXT,  -- NULL where it is not known
    look TEXT NOT NULL,
    PRIMARY KEY (target, id));
CREATE INDEX variants_by_fingerprint ON variants (fingerprint);
CREATE INDEX variants_by_name ON variants (package, name, resource_id);
CREATE TABLE repairs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    target TEXT NOT NULL REFERENCES targets ON DELETE CASCADE,
    before TEXT NOT NULL,
    after TEXT NOT NULL);
CREATE TABLE transitions (
    created INTEGER PRIMARY KEY,
    origin TEXT NOT NULL,
    package TEXT NOT NULL,
    cause TEXT NOT NULL,
    target TEXT REFERENCES targets ON DELETE CASCADE,
    body TEXT NOT NULL);
CREATE INDEX transitions_by_cause ON transitions (package, cause);
CREATE INDEX transitions_by_target ON transitions (target);
CREATE TABLE keys (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    bank TEXT NOT NULL,
    entry TEXT NOT NULL,
    package TEXT NOT NULL,
    text TEXT NOT NULL);
CREATE INDEX keys_by_entry ON keys (entry, bank);
CREATE INDEX keys_by_bank ON keys (bank);
CREATE INDEX keys_by_package ON keys (bank, package);
PRAGMA user_version = {FORMAT}
"""


def connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.row_factory = sqlite3.Row
    return connection


def is_damage(error: sqlite3.Error) -> bool:
    return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: sqlite3.Error) -> bool:
    return error_code(error) in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
    )


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
