"""The emulator console, which `adb emu` talks to."""

import socket

from magnet.emulator.sim.system import System


def serve_console(system: System, peer: socket.socket) -> None:
    """Answer one client. Any token is accepted, and so is none."""
    peer.sendall(b"Android Console: Authentication required\r\nOK\r\n")
    with peer.makefile("r", encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(map(str.strip, lines)):
            if number == 0:  # adb skips two greetings, whether or not it had a token to send.
                peer.sendall(b"Android Console: ready\r\nOK\r\n")
            if line in ("quit", "exit"):
                return
            if line and not line.startswith("auth "):
                peer.sendall(
                    "".join(f"{reply}\r\n" for reply in run_console(system, line)).encode()
                )


def run_console(system: System, line: str) -> list[str]:
    """Run one command. The last line of the reply is `OK`, or `KO:` and the reason."""
    try:
        return [*_run(system, line), "OK"]
    except ValueError as error:
        return [f"KO: {error}"]


def _run(system: System, line: str) -> list[str]:
    match line.split(maxsplit=3):
        case ["sms", "send", address, body]:
            system.state.sms.add(address, body, sent=False)
        case ["avd", "name"]:
            return [system.name]
        case ["avd", "status"]:
            return ["virtual device is running"]
        case ["avd", "snapshot", "list"]:
            return system.snapshots()
        case ["avd", "snapshot", "save", name]:
            system.save_snapshot(name)
        case ["avd", "snapshot", "load", name]:
            system.load_snapshot(name)
        case ["avd", "snapshot", "delete" | "del", name]:
            system.delete_snapshot(name)
        case ["ping"]:
            return ["I am alive!"]
        case ["kill"]:
            system.switched_off.set()
            return ["OK: killing emulator, bye bye"]
        case _:
            raise ValueError("unknown command")
    return []
