"""The phone's file system: a folder on the host that no device path can leave."""

import posixpath
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from errno import EACCES, EINVAL
from pathlib import Path

_SHARED = "/data/media/0"
_SHARED_ALIASES = (
    "/sdcard",
    "/storage/emulated/0",
    "/storage/self/primary",
    "/mnt/sdcard",
)
_ALIASES = dict.fromkeys(_SHARED_ALIASES, _SHARED) | {"/data/user/0": "/data/data"}
_SHARED_FOLDERS = (
    "Alarms Android DCIM Documents Download Movies Music Notifications Pictures Podcasts Ringtones"
)


def _stay_in_file(action: int, subject: str | None, *_: str | None) -> int:
    """Refuse the SQL that names another file: ATTACH, VACUUM INTO and the directory pragmas."""
    attaches = action == sqlite3.SQLITE_ATTACH and subject != ""
    redirects = action == sqlite3.SQLITE_PRAGMA and str(subject).lower().endswith(
        ("_directory", "_file")
    )
    return sqlite3.SQLITE_DENY if attaches or redirects else sqlite3.SQLITE_OK


class Storage:
    """Maps device paths to files under one host folder."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.path("/data/local/tmp").mkdir(parents=True, exist_ok=True)
        self.path("/data/data").mkdir(exist_ok=True)
        for alias in _ALIASES:  # Empty stand-ins, so that their parents list them.
            (self.root / alias.lstrip("/")).mkdir(parents=True, exist_ok=True)
        for name in _SHARED_FOLDERS.split():
            self.path(f"{_SHARED}/{name}").mkdir(parents=True, exist_ok=True)

    def path(self, device_path: str) -> Path:
        """Where a device path lives on the host. As on a phone, `..` stops at the root."""
        if "\0" in device_path:
            raise OSError(EINVAL, "Invalid argument", device_path)
        absolute = posixpath.normpath("/" + device_path.lstrip("/"))
        for alias, target in _ALIASES.items():
            if absolute == alias or absolute.startswith(alias + "/"):
                absolute = target + absolute.removeprefix(alias)
        path = self.root / absolute.lstrip("/")
        # Links, and the host's own separators and drive letters, could still lead outside.
        if not path.resolve().is_relative_to(self.root):
            raise PermissionError(EACCES, "Permission denied", device_path)
        return path

    def clear_app_data(self, package: str) -> None:
        """Empty a package's private folder, as `pm clear` does."""
        folder = self.path(f"/data/data/{package}")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def database(self, device_path: str, schema: str = "") -> Iterator[sqlite3.Connection]:
        """Open a database for one transaction, after running `schema` (CREATE ... IF NOT EXISTS).

        Judges replace and delete these files at any time, so no connection is kept.
        """
        path = self.path(device_path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.set_authorizer(_stay_in_file)
            connection.executescript("PRAGMA synchronous = OFF;" + schema)
            yield connection
