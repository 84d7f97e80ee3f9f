"""`start_share`: from starting `magnet run` to its first action, against a script that only taps.

The script imports uiautomator2, connects and taps. magnet is given the goal of a starter task that
it was shown once. Each side is a new process, and they take turns on one simulated phone that is
already running. The phone itself notes when the first input reaches it.

Both sides find the phone on its home screen and known to adb, with uiautomator2's server stored on
it but stopped, which is how both leave it. Both read their modules as bytecode, as after
`pip install`. The figure is the ratio of the medians. `start_share_running` is the same where
something else keeps the server running.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from speed_rig import Measured, Rig

from magnet.device import adb
from magnet.device.android.uiautomator import Uiautomator
from magnet.emulator.sim import SimulatedPhone
from magnet.emulator.sim.simulator import TRANSITION_MS

NEEDED = "wifi_off"
TURNS = 7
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
    memory, goal = rig.taught(rig.starter, [NEEDED]), rig.shown(rig.starter, NEEDED).goal
    environment = with_bytecode(rig.new_folder()) | {"XDG_DATA_HOME": str(rig.new_folder())}
    details = {}
    with SimulatedPhone() as phone:
        adb.connect(phone.address)
        run = ["-m", "magnet", "run", goal, "--device", phone.address, f"--memory={memory.folder}"]
        sides = run, ["-c", SCRIPT, phone.address]
        try:
            for way, is_running in ("", False), ("_running", True):
                _, *turns = (  # The first fills the caches.
                    [_to_first_input(side, environment, phone, is_running) for side in sides]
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


def _to_first_input(
    args: list[str], environment: dict[str, str], phone: SimulatedPhone, is_running: bool
) -> float:
    """Seconds. The process is left to finish, and must succeed."""
    link = adb.Adb(phone.address)
    link.shell("svc wifi enable; am force-stop com.android.settings; input keyevent HOME")
    server = Uiautomator(link)
    server.start()
    if not is_running:
        server.stop()
    sleep(2 * TRANSITION_MS / 1000)
    phone.system.inputs.log = arrivals = Arrivals()
    began = perf_counter()
    done = subprocess.run(
        [sys.executable, *args], env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    server.stop()
    if done.returncode or not arrivals:
        raise RuntimeError(f"{args} failed:\n{(done.stdout + done.stderr).decode()}")
    return arrivals.moments[0] - began
