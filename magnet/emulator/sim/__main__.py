"""`python -m magnet.emulator.sim`: run a simulated phone until it is stopped."""

import argparse
import os
import sys
import threading

from magnet.emulator.sim.process import serve
from magnet.emulator.sim.simulator import AVD_NAME, TRANSITION_MS, SimulatedPhone, StartError


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m magnet.emulator.sim", description="Run a simulated phone."
    )
    parser.add_argument("--port", type=int, default=0, help="adb port (default: any free one)")
    parser.add_argument("--drift", help="appearance:SEED or workflow:SEED")
    parser.add_argument("--delays", help="any of splash:MS,spinner:MS,dump:MS,screenshot:MS")
    parser.add_argument(
        "--folder", help="where to keep the phone's files (default: a temporary folder)"
    )
    parser.add_argument(
        "--transition-ms", type=int, default=TRANSITION_MS, help="how long a screen takes to change"
    )
    parser.add_argument(
        "--console-port", type=int, help="be emulator-PORT, with adb on the next port"
    )
    parser.add_argument(
        "--adb-server-port", type=int, help="the adb server that the emulator announces itself to"
    )
    parser.add_argument("--name", default=AVD_NAME, help="the emulator's AVD name")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    child = options.pop("child")
    try:
        serve(SimulatedPhone(**options), _report_to_parent if child else _report_to_user)
    except (StartError, ValueError) as error:
        print(error, file=sys.stdout if child else sys.stderr)
        return 2
    return 0


def _report_to_user(phone: SimulatedPhone) -> None:
    print(f"The simulated phone is ready: adb connect {phone.address}", flush=True)


def _report_to_parent(phone: SimulatedPhone) -> None:
    def follow_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # Returns when the parent's end closes, however it died.
        phone.system.switched_off.set()

    threading.Thread(target=follow_parent, daemon=True).start()
    print("ready", phone.address, phone.serial, flush=True)


if __name__ == "__main__":
    sys.exit(main())
