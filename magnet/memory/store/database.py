"""The one SQLite file that holds a memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from magnet.device.errors import Fault, InputError, MagnetError
from magnet.memory.store.schema import (
    BACKUP_NAME,
    FILE_NAME,
    FORMAT,
    LOCK_WAIT_SECONDS,
    SCHEMA,
    connect,
    error_code,
    is_damage,
    is_unwritable,
)


class Database:
    """Opens on first use. Until something is written there is no file, and it reads as empty.

    It keeps SQLite's rollback journal: unlike a write-ahead log, that leaves one file, lets
    readers write nothing, and works in a read-only or shared folder.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._file: sqlite3.Connection | None = None
        self._writing = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, which includes what an open `writing` block has written."""
        with self._explained():
            if self._file is not None and self._file.in_transaction:
                yield self._file
                return
            if self._exists():
                with _transaction(self._connect(), "BEGIN") as file:
                    if self._has_tables(file):
                        yield file
                        return
            with closing(sqlite3.connect(":memory:")) as empty:
                empty.row_factory = sqlite3.Row
                empty.executescript(SCHEMA)
                yield empty

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, one writer at a time. A block inside another commits with it."""
        with self._explained():
            if self._writing:
                with _savepoint(self._connect()) as file:
                    yield file
                return
            if not self._exists():
                self._create_folder()
            with _transaction(self._connect(), "BEGIN IMMEDIATE") as file:
                if not self._has_tables(file):
                    for statement in SCHEMA.split(";"):  # executescript would commit
                        file.execute(statement)
                self._writing = True
                try:
                    yield file
                finally:
                    self._writing = False

    @property
    def backup(self) -> Path | None:
        """The file as it was before it was upgraded. It still holds what was forgotten since."""
        path = self.path.with_name(BACKUP_NAME)
        return path if path.exists() else None

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def _exists(self) -> bool:
        if self.path.parent.is_file():
            raise InputError(f"{self.path.parent} is a file. Name the memory's folder instead.")
        return self.path.exists()

    def _create_folder(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep a memory in {self.path.parent}: {error.strerror}. "
                "Name another folder with --memory."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._file is None:
            file = connect(self.path)
            file.execute("PRAGMA foreign_keys = ON")
            file.execute("PRAGMA secure_delete = ON")  # what is forgotten leaves the file
            if _format(file) == 1:
                from magnet.memory.store.migration.upgrade import upgraded

                file = upgraded(file, self.path)
            self._file = file
        return self._file

    def _has_tables(self, file: sqlite3.Connection) -> bool:
        version = _format(file)
        if version > FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this magnet reads up to {FORMAT}. "
                "Upgrade magnet, or name another folder with --memory."
            )
        if version < FORMAT and file.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InputError(
                f"{self.path} is another program's database. Name another folder with --memory."
            )
        return version == FORMAT

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if explained := self._explain(error):
                raise explained from error
            raise

    def _explain(self, error: sqlite3.DatabaseError) -> MagnetError | None:
        if is_damage(error):
            return InputError(
                f"{self.path} is damaged or is not a memory ({error}). "
                "Restore it from a copy, or move it away to start afresh."
            )
        if error_code(error) == sqlite3.SQLITE_BUSY:
            return Fault(
                f"Another process has held {self.path} for {LOCK_WAIT_SECONDS} s. "
                "Let it finish or stop it, then try again."
            )
        if is_unwritable(error):
            return Fault(
                f"Cannot use {self.path}: {error}. The memory is as it was. "
                "Check the free space and the folder's permissions."
            )
        return None


def _format(file: sqlite3.Connection) -> int:
    return int(file.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _transaction(connection: sqlite3.Connection, begin: str) -> Iterator[sqlite3.Connection]:
    with connection:
        connection.execute(begin)
        yield connection


@contextmanager
def _savepoint(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    connection.execute("SAVEPOINT inner_block")
    try:
        yield connection
    except BaseException:
        if connection.in_transaction:  # a full disk ends the whole transaction
            connection.execute("ROLLBACK TO inner_block")
        raise
    finally:
        if connection.in_transaction:
            connection.execute("RELEASE inner_block")
