"""The running phone: what its shell, its servers and its console share."""

import json
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from magnet.emulator.sim import apk
from magnet.emulator.sim.capture import Capture
from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.inputs import KEYCODES, Inputs
from magnet.emulator.sim.phone import Phone
from magnet.emulator.sim.screenless import SCREENLESS
from magnet.emulator.sim.state import KEYBOARD, State
from magnet.emulator.sim.touch import Hardware

ADB_KEYBOARD = "com.github.uiautomator/.AdbKeyboard"
_SYSTEM_PACKAGES = (
    "android",
    "com.android.providers.contacts",
    "com.android.providers.telephony",
    "com.android.shell",
    "com.android.systemui",
    "com.google.android.apps.nexuslauncher",
    "com.google.android.permissioncontroller",
)
_APP_OPS = "appops.json"
_APP_SNAPSHOTS = "/data/data/android_world/snapshots"


@dataclass
class Job:
    """A shell command that runs until it is signalled."""

    command: str
    signal: str | None = None
    signalled: threading.Event = field(default_factory=threading.Event)


class System:
    """One booted phone."""

    def __init__(
        self,
        folder: Path,
        drift: Drift | None,
        transition_ms: int,
        name: str,
        delays: Delays | None = None,
    ) -> None:
        self.name = name
        self.state = State(folder)
        self.phone = Phone(self.state, drift, transition_ms)
        self.phone.delays = delays or Delays()
        self.faults = self.phone.faults
        self.inputs = Inputs(self.phone)
        self.hardware = Hardware(self.phone, self.inputs)
        self.capture = Capture(self.phone, self.inputs, self.faults)
        self.keyboards = [KEYBOARD]
        self.user = "shell"
        self.properties: dict[str, str] = {}
        self.permissions: dict[str, set[str]] = {}  # granted, by package
        self.locales: dict[str, str] = {}
        self.jobs: dict[int, Job] = {}
        # While uiautomator2's server runs, this is the event that ends it.
        self.automation: threading.Event | None = None
        self.switched_off = threading.Event()
        self._folder = folder
        # Modes by package and operation. A restart loses those that were not written.
        self.app_ops: dict[str, dict[str, str]] = {}
        if (folder / _APP_OPS).exists():
            self.app_ops = json.loads((folder / _APP_OPS).read_text("utf-8"))
        for screenless in SCREENLESS:
            screenless.install(self.state.storage)
        self._snapshot_apps()
        self._place_apks()

    @property
    def automated(self) -> bool:
        """Whether uiautomator2's server is running."""
        return self.automation is not None and not self.automation.is_set()

    def stop_automation(self) -> None:
        if self.automation:
            self.automation.set()

    @contextmanager
    def job(self, pid: int, command: str) -> Iterator[Job]:
        """List a command among the processes while it runs."""
        try:
            yield self.jobs.setdefault(pid, Job(command))
        finally:
            del self.jobs[pid]

    def packages(self) -> list[str]:
        keyboards = (keyboard.partition("/")[0] for keyboard in self.keyboards)
        return sorted({*_SYSTEM_PACKAGES, *keyboards, *self._app_packages()})

    def start_screenless(self, package: str | None) -> bool:
        """All that such a package does when it starts is to create its missing files."""
        found = [screenless for screenless in SCREENLESS if screenless.package == package]
        for screenless in found:
            screenless.install(self.state.storage)
        return bool(found)

    def write_app_ops(self) -> None:
        (self._folder / _APP_OPS).write_text(json.dumps(self.app_ops), "utf-8")

    def clear_app(self, package: str) -> None:
        """Leave an app as it was when first installed."""
        self.phone.force_stop(package, f"stop {package} due to clear data")
        self.permissions.pop(package, None)
        self.locales.pop(package, None)
        self.state.storage.clear_app_data(package)
        self.state.start_providers()
        self.start_screenless(package)
        for app in self.phone.apps:
            if app.package == package and app.install:
                app.install(self.state)

    def snapshots(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("snapshots/*"))

    def save_snapshot(self, name: str) -> None:
        """Keep the files and settings under a name."""
        target = self._snapshot(name)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(self.state.storage.root, target / "files", symlinks=True)
        self.state.settings.save(target / "settings.json")

    def load_snapshot(self, name: str) -> None:
        """Go back to a snapshot's files and settings, on the home screen."""
        source = self._existing_snapshot(name)
        for package in self.phone.running:
            self.phone.force_stop(package)
        shutil.rmtree(self.state.storage.root, ignore_errors=True)
        shutil.copytree(
            source / "files", self.state.storage.root, symlinks=True, dirs_exist_ok=True
        )
        self.state.settings.load(source / "settings.json")
        self.phone.key(KEYCODES["HOME"])
        self.stop_automation()

    def delete_snapshot(self, name: str) -> None:
        shutil.rmtree(self._existing_snapshot(name))

    def _snapshot(self, name: str) -> Path:
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise ValueError(f"invalid snapshot name {name!r}")
        return self._folder / "snapshots" / name

    def _existing_snapshot(self, name: str) -> Path:
        if not self._snapshot(name).is_dir():
            raise ValueError(f"snapshot {name!r} does not exist")
        return self._snapshot(name)

    def _app_packages(self) -> set[str]:
        return {app.package for app in self.phone.apps} | {each.package for each in SCREENLESS}

    def _place_apks(self) -> None:
        for package in self._app_packages():
            file = self.state.storage.path(f"/data/app/{package}/base.apk")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(apk.build(package))

    def _snapshot_apps(self) -> None:
        """Leave each app's fresh data where AndroidWorld's first-time set-up would."""
        for package in self._app_packages():
            data = self.state.storage.path(f"/data/data/{package}")
            snapshot = self.state.storage.path(f"{_APP_SNAPSHOTS}/{package}")
            data.mkdir(parents=True, exist_ok=True)
            if not snapshot.exists():
                shutil.copytree(data, snapshot, symlinks=True)
