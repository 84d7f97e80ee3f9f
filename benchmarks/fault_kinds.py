"""The faults that strike episodes, and what an episode's error must say of each lasting one."""

import errno
import os
import random
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from unittest.mock import patch

from magnet.device import adb
from magnet.emulator.sim import Delays, SimulatedPhone
from tests.scripted_endpoint import Raw, refusal

MODEL_TIMEOUT = 2
FOR_GOOD = 10**6

Moment = Literal["with", "after", "later"]
"""As an action is sent, as soon as the one before it has been, or a random time after that."""

BABBLE = (
    "",
    "[{'Type': 'Type'}]",
    "Done! The task is complete.",
    '{"action": {"action_ty',
    "啊" * 900,
)


@dataclass
class Stage:
    """What a fault can get at. The model gives `interruptions` before its script goes on."""

    phone: SimulatedPhone
    folder: Path
    rng: random.Random
    undo: ExitStack
    interruptions: list[object] = field(default_factory=list)


@dataclass(frozen=True)
class Kind:
    """A fault with no `cause` passes by itself. `action` limits it to steps of one type.

    One that `kills` the sandbox's worker comes at a step of a function, and not of the phone.
    """

    strike: Callable[[Stage], object] = lambda _: None
    cause: str | None = None
    moments: tuple[Moment, ...] = ("with", "later")
    action: str | None = None
    model: bool = False
    fails: str | None = None  # The reason, where it strikes an app under test and so fails it.
    kills: Literal["recall", "learning"] | None = None


def _phone(name: str, most: int = 1, match: str = "") -> Callable[[Stage], None]:
    def arm(stage: Stage) -> None:
        count = most if most == FOR_GOOD else stage.rng.randint(1, most)
        stage.phone.fault(name, count, match)

    return arm


def _model(reply: Callable[[random.Random], object], most: int) -> Callable[[Stage], None]:
    def interrupt(stage: Stage) -> None:
        count = 100 if most == FOR_GOOD else stage.rng.randint(1, most)
        stage.interruptions += [reply(stage.rng) for _ in range(count)]

    return interrupt


def _stall(_: random.Random) -> Raw:
    return Raw(b"", delay=MODEL_TIMEOUT * 10)


def _rate_limit(_: random.Random) -> Raw:
    return refusal(429, "Rate limit reached", {"retry-after-ms": "200"})


def _babble(rng: random.Random) -> str:
    return rng.choice(BABBLE)


def kill_adb_server() -> None:
    subprocess.run([adb.find_adb(), "kill-server"], capture_output=True, check=False)


def _rotate(stage: Stage) -> None:
    stage.phone.system.state.settings.put("system", "user_rotation", stage.rng.choice("13"))


def _lock(stage: Stage, *, dark: bool = False, pin: bool = False) -> None:
    system = stage.phone.system
    system.phone.locked, system.inputs.screen_on, system.inputs.needs_pin = True, not dark, pin


def _slow_down(stage: Stage) -> None:
    splash, spinner = stage.rng.randint(500, 5000), stage.rng.randint(500, 2500)
    stage.phone.system.phone.slow_down(Delays(splash, spinner, dump=300, screenshot=200))


def _fill_disk(stage: Stage) -> None:
    """A write into the episode's folder stops short where the room ends, as on a full disk."""
    room, real_open = stage.rng.choice([0, 100, 5_000]), Path.open

    def open_file(path: Path, mode: str = "r", *args: object, **options: object) -> object:
        file = real_open(path, mode, *args, **options)
        if "r" not in mode and path.is_relative_to(stage.folder):
            real_write = file.write

            def write(content: bytes) -> int:
                nonlocal room
                written = real_write(bytes(content)[:room])
                room -= written
                if written < len(content):
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                return written

            file.write = write
        return file

    stage.undo.enter_context(patch.object(Path, "open", open_file))


_WITH, _AFTER, _AT_ONCE = ("with",), ("after",), ("with", "after")
# What changes the screen comes by the clock, so that it can fall anywhere between two touches.
_BY_THE_CLOCK = ("after", "later")
KINDS = {
    "vanishes during an action": Kind(_phone("vanish-action"), moments=_WITH),
    "vanishes during a look": Kind(_phone("vanish-rpc"), moments=_BY_THE_CLOCK),
    "vanishes while opening an app": Kind(_phone("vanish-shell"), None, _WITH, "open_app"),
    "offline for seconds": Kind(_phone("offline", 3)),
    "frozen for seconds": Kind(_phone("frozen", 5)),
    "a call hangs": Kind(_phone("rpc-hang")),
    "opening an app hangs": Kind(_phone("shell-hang"), None, _WITH, "open_app"),
    "an action lands but fails": Kind(_phone("http-500"), moments=_WITH),
    "an action kills the service": Kind(_phone("dead-object"), moments=_WITH),
    "a tap is dropped": Kind(_phone("click-false"), None, _WITH, "click"),
    "an answer is cut": Kind(_phone("cut-body", 2)),
    "the adb server dies": Kind(lambda _: kill_adb_server()),
    "rotates": Kind(_rotate, moments=_BY_THE_CLOCK),
    "empty dumps": Kind(_phone("hierarchy-empty", 8)),
    "cut screenshots": Kind(_phone("screenshot-truncated", 4)),
    "a secure screen": Kind(_phone("screenshot-black", FOR_GOOD)),
    "a permission dialog": Kind(
        lambda stage: stage.phone.system.phone.ask_permission(), moments=_BY_THE_CLOCK
    ),
    "a not-responding dialog": Kind(
        lambda stage: stage.phone.system.phone.stop_responding(),
        moments=_BY_THE_CLOCK,
        fails="stopped responding",
    ),
    "locks": Kind(_lock, moments=_BY_THE_CLOCK),
    "locks and goes dark": Kind(lambda stage: _lock(stage, dark=True), moments=_BY_THE_CLOCK),
    "the phone turns slow": Kind(_slow_down, moments=_AFTER),
    "the sandbox is killed in recall": Kind(kills="recall"),
    "the sandbox is killed in learning": Kind(kills="learning"),
    "the model times out once": Kind(_model(_stall, 1), moments=_AFTER, model=True),
    "the model rate-limits": Kind(_model(_rate_limit, 3), moments=_AFTER, model=True),
    "the model babbles": Kind(_model(_babble, 2), moments=_AFTER, model=True),
    "gone for good": Kind(
        _phone("offline", FOR_GOOD), "offline|not connected|adb failed", _AT_ONCE
    ),
    "frozen for good": Kind(_phone("frozen", FOR_GOOD), "in time|offline|adb failed", _AT_ONCE),
    "empty dumps for good": Kind(_phone("hierarchy-empty", FOR_GOOD), "it is empty", _AT_ONCE),
    "locks with a PIN": Kind(lambda stage: _lock(stage, pin=True), "PIN", _AFTER),
    "the model always times out": Kind(_model(_stall, FOR_GOOD), "in time", _AFTER, model=True),
    "the model always rate-limits": Kind(_model(_rate_limit, FOR_GOOD), "429", _AFTER, model=True),
    "the model always babbles": Kind(_model(_babble, FOR_GOOD), "usable", _AFTER, model=True),
    "the disk fills": Kind(_fill_disk, os.strerror(errno.ENOSPC), _AT_ONCE),
}
