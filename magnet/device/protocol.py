"""What every back end offers."""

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
class Discreet(Protocol):
    """A device that can keep a secret out of its screens before it has typed it."""

    def conceal(self, name: str, value: str) -> None: ...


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
