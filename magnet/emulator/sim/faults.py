"""Failures of real phones that a test can ask for."""

import threading
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class FaultKind(StrEnum):
    """What can go wrong.

    These are carried out, although the client sees an error or a lost connection: `http-500`,
    `dead-object`, `drop-after-paste`, `cut-body` and `vanish-*`. These are not: `click-false`,
    `set-text-false`, `clipboard-denied`, `rpc-hang`, `shell-hang` and `shell-trickle`.
    `hierarchy-*` and `screenshot-*` spoil a reading. `frozen`, `offline` and `unauthorized` last
    for a number of seconds, and not of requests.
    """

    HTTP_500 = "http-500"
    DEAD_OBJECT = "dead-object"
    DROP_AFTER_PASTE = "drop-after-paste"
    CLICK_FALSE = "click-false"
    SET_TEXT_FALSE = "set-text-false"
    VANISH_ACTION = "vanish-action"
    VANISH_RPC = "vanish-rpc"
    RPC_HANG = "rpc-hang"
    CUT_BODY = "cut-body"
    CLIPBOARD_DENIED = "clipboard-denied"
    HIERARCHY_EMPTY = "hierarchy-empty"
    HIERARCHY_NULL = "hierarchy-null"
    SCREENSHOT_NULL = "screenshot-null"
    SCREENSHOT_EMPTY = "screenshot-empty"
    SCREENSHOT_WARNING = "screenshot-warning"
    SCREENSHOT_BLACK = "screenshot-black"
    SCREENSHOT_TRUNCATED = "screenshot-truncated"
    VANISH_SHELL = "vanish-shell"
    SHELL_HANG = "shell-hang"
    SHELL_TRICKLE = "shell-trickle"
    FROZEN = "frozen"
    OFFLINE = "offline"
    UNAUTHORIZED = "unauthorized"


# No request gets through during these, so they are counted in seconds.
_OUTAGES = (FaultKind.FROZEN, FaultKind.OFFLINE, FaultKind.UNAUTHORIZED)


@dataclass(frozen=True)
class AppFault:
    """An app fails at its `touch`th touch from now, or when it is next opened if that is 0."""

    kind: Literal["crash", "anr"]
    package: str
    touch: int = 1
    once: str | None = None  # With any name, it strikes only once, however often it is armed.


class Faults:
    """The faults that are armed, and how much is left of each."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._armed: dict[FaultKind, tuple[int, str]] = {}
        self._until: dict[FaultKind, float] = {}
        self._apps: dict[str, tuple[AppFault, int]] = {}  # with the touches so far
        self._struck: set[AppFault] = set()

    def arm(self, name: str, count: int = 1, match: str = "") -> None:
        """Fail the next `count` requests that contain `match`, or be out for `count` seconds."""
        if name not in tuple(FaultKind):
            raise ValueError(f"unknown fault {name!r}: choose from {', '.join(FaultKind)}")
        fault = FaultKind(name)
        with self._changed:
            if fault in _OUTAGES:
                self._until[fault] = time.monotonic() + count
            else:
                self._armed[fault] = (count, match)
            self._changed.notify_all()

    def arm_app(self, fault: AppFault) -> None:
        """Replace whatever was armed for that app."""
        with self._changed:
            self._apps.pop(fault.package, None)
            if fault.once is None or fault not in self._struck:
                self._apps[fault.package] = (fault, 0)

    def strikes_app(self, package: str, *, touched: bool) -> AppFault | None:
        """How an app fails now that it was touched, or else opened."""
        with self._changed:
            fault, touches = self._apps.get(package, (None, 0))
            if fault is None or touched != bool(fault.touch):
                return None
            if touches + 1 < fault.touch:
                self._apps[package] = (fault, touches + 1)
                return None
            del self._apps[package]
            self._struck.add(fault)
            return fault

    def pending_apps(self) -> list[AppFault]:
        with self._changed:
            return [fault for fault, _ in self._apps.values()]

    def clear(self) -> None:
        with self._changed:
            self._apps.clear()
            self._armed.clear()
            self._until.clear()
            self._changed.notify_all()

    def pending(self) -> dict[FaultKind, int]:
        """How many times each armed fault has yet to strike."""
        with self._changed:
            return {fault: count for fault, (count, _) in self._armed.items() if count > 0}

    def strikes(self, fault: FaultKind, request: str = "") -> bool:
        """Whether this request fails, which uses the fault up once."""
        with self._changed:
            count, match = self._armed.get(fault, (0, ""))
            if count <= 0 or match not in request:
                return False
            self._armed[fault] = (count - 1, match)
            return True

    def lasts(self, outage: FaultKind) -> bool:
        return self._until.get(outage, 0) > time.monotonic()

    def wait_out(self, outage: FaultKind) -> None:
        with self._changed:
            while self.lasts(outage):
                self._changed.wait(self._until[outage] - time.monotonic())
