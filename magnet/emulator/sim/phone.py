"""The simulated phone as its user meets it: a screen to look at and to touch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PIL import Image

from magnet.emulator.sim.drift import Drift

if TYPE_CHECKING:
    from magnet.emulator.sim.state import State


@dataclass(frozen=True)
class InstalledApp:
    package: str
    label: str
    activity: str


class Phone:
    """Every method is safe to call from any thread."""

    def __init__(
        self, state: State, drift: Drift | None = None, transition_ms: int = 150
    ) -> None:
        self.state = state
        self.locked = False

    apps: tuple[InstalledApp, ...] = (
        InstalledApp(
            "com.android.settings", "Settings", "com.android.settings.Settings"
        ),
    )
    running: tuple[str, ...] = ()
    foreground: tuple[str, str] = (
        "com.google.android.apps.nexuslauncher",
        "com.google.android.apps.nexuslauncher.NexusLauncherActivity",
    )
    keyboard_shown: bool = False
    size: tuple[int, int] = (1080, 2400)
    rotation: int = 0

    def hierarchy(self) -> str:
        return '<hierarchy rotation="0" />'

    def screenshot(self) -> Image.Image:
        return Image.new("RGB", self.size, "white")

    def tap(self, x: int, y: int, duration_ms: int = 0) -> None: ...
    def swipe(
        self, x1: int, y1: int, x2: int, y2: int, duration_ms: int = 300
    ) -> None: ...
    def key(self, code: int) -> None: ...
    def insert_text(self, text: str) -> bool:
        return False

    def set_text(self, text: str) -> bool:
        return False

    def clear_text(self) -> bool:
        return False

    def start(
        self,
        package: str | None = None,
        *,
        action: str | None = None,
        data: str | None = None,
        extras: Mapping[str, str] | None = None,
    ) -> bool:
        return False

    def force_stop(self, package: str) -> None: ...
    def redesign(self, drift: Drift | None) -> None: ...
    def ask_permission(self, permission: str = "send you notifications") -> None: ...
    def stop_responding(self) -> None: ...
