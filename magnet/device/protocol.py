"""What every back end offers."""

from collections.abc import Callable, Collection, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol, runtime_checkable

from magnet.device.action import Action
from magnet.device.screen import Screen


@dataclass(frozen=True)
class DeviceInfo:
    serial: str
    model: str
    kind: Literal["physical", "emulator", "simulated", "browser"]
    locale: str = ""

    @property
    def is_practice(self) -> bool:
        """Whether what is learned here would only mislead on a real phone."""
        return self.kind in ("simulated", "browser")


@runtime_checkable
class ConcealsSecrets(Protocol):
    """A device that can keep a secret out of its screens before it has typed it."""

    def conceal(self, name: str, value: str) -> None: ...


Awaited = Callable[[Screen], bool]
"""Whether a screen is known to be as it will come to rest, as far as the next step goes."""


@runtime_checkable
class Awaiting(Protocol):
    """A device that need not wait for a screen to rest where the caller knows it."""

    def observe_until(self, awaited: Awaited) -> Screen:
        """Like `observe`, but gives the first screen that is awaited, if that comes sooner."""


@runtime_checkable
class Installing(Protocol):
    def install(self, apk: bytes, name: str) -> None:
        """Install an app, or replace it and keep its data. `name` is for messages."""


@dataclass(frozen=True)
class Crash:
    """An app that died or hung. `cause` is one line of its `trace`, and neither holds a secret."""

    package: str
    kind: Literal["crash", "hang"]
    cause: str
    trace: str


class Log(Protocol):
    """What a phone has logged since this was opened."""

    @property
    def opened(self) -> Set[str]:
        """The packages that have been started meanwhile, whether or not they showed a page."""

    def crashes(self) -> list[Crash]:
        """Of any app, the earliest first."""

    def text(self, packages: Collection[str]) -> str:
        """All of it; on a physical phone, only what concerns these apps."""


class Camera(Protocol):
    """Films a screen, in clips."""

    def start(self) -> None:
        """Begin a clip, unless one is being filmed."""

    def stop(self, keep: bool = True) -> None:
        """End the clip. Without `keep`, all since `start` is deleted and never leaves the phone."""


@runtime_checkable
class Observable(Protocol):
    """A device that can tell more of a run than its screens do."""

    def open_log(self) -> Log: ...

    def camera(self, save: Callable[[bytes], None]) -> Camera:
        """`save` is given each MP4 file."""


class Device(Protocol):
    @property
    def info(self) -> DeviceInfo: ...

    def observe(self) -> Screen:
        """The screen once it has settled, giving the last action time to show its effect."""

    def act(self, action: Action) -> None:
        """Send an action, at most once. `answer` and `status` touch nothing."""

    def now(self) -> datetime:
        """The device's own wall clock, without a time zone."""

    def apps(self) -> tuple[str, ...]:
        """Names that `open_app` accepts, as far as they are known without touching the screen."""

    def shell(self, command: str) -> str:
        """Run a command on the device, for set-up and judges. Policies never get a device."""

    def close(self) -> None: ...
