"""`start_share`: from starting `magnet run` to its first action, against a script that only taps.

The script imports uiautomator2, connects and taps. magnet is given the goal of a starter task that
it was shown once. Each side is a new process, and they take turns on one simulated phone that is
already running. The phone itself notes when the first input reaches it.

Both sides find the phone on its home screen and known to adb, with uiautomator2's server stored on
it but stopped, which is how both leave it. Both read their modules as bytecode, as after
`pip install`. The figure is the ratio of the medians.

The simulated phone starts the server at once, where a real one has to start a Java process. So
`start_share_slow_server` is the same with a server that takes 1.2 s, a guess. uiautomator2 asks
after it only twice a second. `start_share_values` has a goal with new values to read.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from unittest.mock import patch

from speed_rig import SHOWN_SEED, Measured, Rig

from magnet.device import adb
from magnet.device.android import AndroidDevice
from magnet.emulator.sim import SimulatedPhone
from magnet.emulator.sim.shell import interpreter, services
from magnet.emulator.sim.shell.call import Call
from magnet.tasks.protocol import Task

WAYS = {"": ("wifi_off", 0), "_slow_server": ("wifi_off", 1.2), "_values": ("add_contact", 0)}
"""The task, and the seconds that the server takes to start."""
TURNS = 5
SCRIPT = "import sys, uiautomator2; uiautomator2.connect(sys.argv[1]).click(540, 1000)"


class Arrivals(list[str]):
    """The phone's log of inputs, with the moment of each."""

    def __init__(self) -> None:
        super().__init__()
        self.moments: list[float] = []

    def append(self, line: str) -> None:
        self.moments.append(perf_counter())
        super().append(line)


def with_bytecode(folder: Path) -> dict[str, str]:
    """An environment in which Python compiles each module once, and keeps it in the folder."""
    return os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}


def start_share(rig: Rig) -> Measured:
    environment = with_bytecode(rig.new_folder()) | {"XDG_DATA_HOME": str(rig.new_folder())}
    details = {}
    with SimulatedPhone() as phone:
        adb.connect(phone.address)
        try:
            for way, (name, server_seconds) in WAYS.items():
                memory, task = rig.taught(rig.starter, [name]), rig.starter.tasks[name]
                goal = task(SHOWN_SEED + 1).set_up(rig.phone).goal
                run = ["run", goal, "--device", phone.address, "--memory", str(memory.folder)]
                sides = ["-m", "magnet", *run], ["-c", SCRIPT, phone.address]
                with _slow_server(server_seconds):
                    _, *turns = (  # The first fills the caches.
                        [_to_first_input(side, environment, phone, task) for side in sides]
                        for _ in range(TURNS + 1)
                    )
                ours, bare = map(median, zip(*turns, strict=True))
                details |= {
                    f"start_share{way}": ours / bare,
                    f"magnet_ms{way}": 1000 * ours,
                    f"script_ms{way}": 1000 * bare,
                }
        finally:
            adb.disconnect(phone.address)
    return details.pop("start_share"), details


def _slow_server(seconds: float) -> AbstractContextManager[object]:
    def app_process(call: Call) -> None:
        sleep(seconds)
        services.app_process(call)

    return patch.dict(interpreter._PROGRAMS, app_process=app_process)


def _to_first_input(
    args: list[str],
    environment: dict[str, str],
    phone: SimulatedPhone,
    task: Callable[[int], Task],
) -> float:
    """Seconds. The process is left to finish, and must succeed."""
    with AndroidDevice.connect(phone.address) as device:
        task(SHOWN_SEED + 1).set_up(device)
        device.observe()
    phone.system.inputs.log = arrivals = Arrivals()
    began = perf_counter()
    done = subprocess.run(
        [sys.executable, *args], env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode or not arrivals:
        raise RuntimeError(f"{args} failed:\n{(done.stdout + done.stderr).decode()}")
    return arrivals.moments[0] - began
