"""AndroidWorld's apps, and which of them are ready on a phone."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from android_world.env import adb_utils, device_constants
from android_world.env.setup_device import setup

from magnet.device import Device
from magnet.device.android.apps import launcher_activities
from magnet.tasks.yaml.commands import must_run, run

_DATABASE_FOLDERS = {
    "broccoli app": "databases",
    "joplin": "databases",
    "open tracks sports tracker": "databases",
    "pro expense": "databases",
    "retro music": "databases",
    "simple calendar pro": "databases",
    "tasks": "databases",
    "vlc": "app_db",
}
_FULL_TEXT_SEARCH = ("broccoli app", "joplin")
_NEVER_RESTORED = "clipper"
_UNFINISHED = ".unfinished"


def package_of(app: str) -> str:
    return str(adb_utils.extract_package_name(adb_utils.get_adb_activity(app)))


def app_names() -> list[str]:
    """Every app that AndroidWorld's set-up knows, by the name that its tasks use."""
    return [app.app_name for app in setup._APPS]


def unfinished_mark(app: str) -> str:
    """A file that exists from the start of an app's set-up until its snapshot is safely saved."""
    return f"{device_constants.SNAPSHOT_DATA}/{package_of(app)}{_UNFINISHED}"


@dataclass(frozen=True)
class Inventory:
    """The packages that a phone has, and those whose first-time set-up left a snapshot."""

    installed: frozenset[str]
    launchable: frozenset[str]
    snapshots: frozenset[str]
    databases: frozenset[str]

    @classmethod
    def of(cls, device: Device) -> "Inventory":
        packages = must_run(device, "pm list packages").replace("package:", "").split()
        launchable = launcher_activities(device.shell)
        saved = set(run(device, f"ls -1 {device_constants.SNAPSHOT_DATA}").output.split())
        snapshots = (name for name in saved if name + _UNFINISHED not in saved)
        folders = " ".join(map(_database_folder, _DATABASE_FOLDERS))
        databases = run(device, f"ls -d {folders}").output.splitlines()
        return cls(
            frozenset(packages), frozenset(launchable), frozenset(snapshots), frozenset(databases)
        )

    def is_set_up(self, app: str) -> bool:
        return package_of(app) in self.installed & self.snapshots

    def problem(self, app: str) -> str | None:
        """What keeps the app's tasks from running. AndroidWorld itself would only warn."""
        if package_of(app) not in self.installed:
            return f"the app {app} ({package_of(app)}) is not installed"
        if package_of(app) not in self.launchable:
            return f"the app {app} has no screens on this phone"
        if app != _NEVER_RESTORED and package_of(app) not in self.snapshots:
            return f"the app {app} has no snapshot to start from"
        return host_problem(app)

    def doubt(self, app: str) -> str | None:
        """What may spoil the app's tasks. Most of them open the app if its database is missing."""
        if app in _DATABASE_FOLDERS and _database_folder(app) not in self.databases:
            return f"the snapshot of {app} has no {_DATABASE_FOLDERS[app]} folder"
        return None


def host_problem(app: str) -> str | None:
    """What this computer lacks for setting up the app's tasks."""
    if app == "retro music" and not shutil.which("ffmpeg"):
        return "its songs are made with ffmpeg, which is not on this computer's PATH"
    if app in _FULL_TEXT_SEARCH and not _sqlite_has_fts4():
        return f"this Python's SQLite lacks FTS4, which the database of {app} needs"
    return None


def _sqlite_has_fts4() -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE probe USING fts4(text)")
        except sqlite3.OperationalError:
            return False
    return True


def _database_folder(app: str) -> str:
    return f"{device_constants.SNAPSHOT_DATA}/{package_of(app)}/{_DATABASE_FOLDERS[app]}"
