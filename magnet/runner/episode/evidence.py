"""What a phone can tell of an episode besides its screens: crashes, its log, and a video."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from magnet.device import Action, Device, DeviceError, Screen
from magnet.device.action import SECRET
from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.protocol import Camera, Crash, Log, Observable
from magnet.runner.episode.limits import Rules

LOGCAT = "logcat.txt"

_SYSTEM = ("", "android", SYSTEM_UI)
_LEAVING = ("open_app", "navigate_home")
_SECRET_LEFT = (
    "There is no video: an earlier run may have left a secret in the app. `clear` each of `apps` "
    "in set-up or, if your app never shows a password, set video_after_password = true."
)
_PASSWORD_TYPED = (
    "a password was typed. If your app never shows one, set video_after_password = true"
)


@dataclass
class Evidence:
    """`apps` are the packages under test. Where none is named, all that the episode used are.

    Whatever cannot be gathered is told in `warnings`, and never costs the episode.
    """

    device: Device
    folder: Path
    apps: Collection[str]
    rules: Rules

    def __post_init__(self) -> None:
        self.crash: Crash | None = None
        self.videos: list[str] = []
        self.warnings: dict[str, None] = {}
        self._log: Log | None = None
        self._camera: Camera | None = None
        self._used: set[str] = set()
        self._front: str | None = None
        self._sent: Action | None = None
        self._was_interrupted = self._is_private = False
        self._tests_all = not self.apps

    def open(self) -> None:
        """Before set-up, since an app may crash on the link that set-up opens."""
        if isinstance(self.device, Observable):
            self._log = self.device.open_log()
            self._camera = self.device.camera(self._save) if self.rules.video else None
        elif self.rules.video:
            self.warnings["There is no video: this device cannot record its screen."] = None

    def saw(self, screen: Screen) -> None:
        """The log is read only where an app may just have died, so that no other step waits."""
        sent, has_moved = self._sent, self._front not in (None, screen.package)
        meant_to_move = sent is not None and sent.action_type in _LEAVING
        did_not_open = sent is not None and sent.action_type == "open_app" and screen.page.is_home
        if screen.package not in _SYSTEM and not screen.page.is_home:
            self._used.add(screen.package)
        self._front, self._sent = screen.package, None
        self._was_interrupted |= bool(screen.interruption)
        if screen.interruption or did_not_open or (has_moved and not meant_to_move):
            self._look()
        if self._camera and SECRET.search(screen.hierarchy):
            self._film(lambda camera: camera.stop(keep=False))
            self.warnings["The video leaves out a part in which a screen showed a secret."] = None
        elif not (self._is_private and any(e.password and e.value for e in screen.elements)):
            self._is_private = False
            self._film(lambda camera: camera.start())

    def sending(self, action: Action, screen: Screen) -> None:
        """A video cannot be blanked, and once an app has a secret it may show it for a moment."""
        self._sent = action
        if action.secret:
            field = screen.at(action.point) if action.point else screen.focused_field
            self._is_private = True
            self._film(lambda camera: camera.stop())
            if not (field and field.password):
                self.stop_filming("a secret was typed into a field that shows it")
            elif not self.rules.video_after_password:
                self.stop_filming(_PASSWORD_TYPED)

    def close(self, has_secrets: bool) -> None:
        """An action whose effect was never seen may have brought a secret up."""
        is_seen = self._sent is None or self._sent.action_type in ("status", "answer")
        self._film(lambda camera: camera.stop(keep=is_seen or not has_secrets))
        self._camera = None

    def stop_filming(self, why: str) -> None:
        self._film(lambda camera: camera.stop())
        if self._camera:
            self.warnings[f"The video ends where {why}."] = None
        self._camera = None

    def forgo_filming(self) -> None:
        """An app that an earlier run gave a secret may show it for a moment between two steps."""
        if self._camera:
            self.warnings[_SECRET_LEFT] = None
        self._camera = None

    def doubt_apps(self) -> None:
        """A misspelt package must not hide the crashes of the one that was meant."""
        with suppress(DeviceError):
            listed = (
                self.device.shell("pm list packages").split() if self.apps and self._log else []
            )
            if listed and (missing := [a for a in self.apps if f"package:{a}" not in listed]):
                said = f"{', '.join(missing)} of `apps` is not installed"
                self.warnings[f"{said}, so every app that was used is taken for under test."] = None
                self._tests_all = True

    def check(self, waits: bool = True) -> Crash | None:
        """The first crash of an app under test. It `waits` for a phone that has just gone away."""
        error = None if self.crash else self._look()
        if error and waits:
            with suppress(DeviceError):
                self.device.now()  # It reconnects.
                error = self._look()
        if error:
            self.warnings[f"The phone's log could not be read for crashes: {error}"] = None
        return self.crash

    def keep_log(self) -> str | None:
        """The name of the file that it was saved in."""
        with suppress(DeviceError, OSError):
            if self._log and (text := self._log.text(self._under_test())):
                (self.folder / LOGCAT).write_bytes(text.encode(errors="replace"))
                return LOGCAT
        return None

    def _under_test(self) -> set[str]:
        return self._touched().union(self.apps) if self._tests_all else set(self.apps)

    def _touched(self) -> set[str]:
        return self._used.union(self._log.opened if self._log else ())

    def _look(self) -> DeviceError | None:
        try:
            crashes = self._log.crashes() if self._log else []
        except DeviceError as error:
            return error
        for crash in crashes:
            is_hung = crash.kind == "hang"
            what = "stopped responding" if is_hung else "crashed"
            warning = f"{crash.package}, which is not under test, {what}."
            if crash.package in self._under_test():
                self.crash = self.crash or crash
                self.warnings.pop(warning, None)
            elif crash.package in self._touched() or (is_hung and self._was_interrupted):
                self.warnings[warning] = None
        return None

    def _film(self, do: Callable[[Camera], None]) -> None:
        try:
            if self._camera:
                do(self._camera)
        except (DeviceError, OSError) as error:
            self._camera = None
            self.warnings[f"The video is not whole: {error}"] = None

    def _save(self, clip: bytes) -> None:
        name = f"video-{len(self.videos) + 1}.mp4"
        (self.folder / name).write_bytes(clip)
        self.videos.append(name)
