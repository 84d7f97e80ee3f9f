"""Child processes that talk in lines and never outlive their parent, even if it is killed.

A child's standard input is its lifeline: the system closes it when the parent ends in any way.
"""

import _thread
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

GRACE_SECONDS = 30


class Child:
    """`python -m MODULE`, out of reach of Ctrl-C so that its parent can end it in good order."""

    def __init__(self, module: str, *args: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # The same magnet as ours.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def send(self, line: str) -> None:
        """A child that has ended is noticed by the next `receive`."""
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def receive(self, timeout: float | None) -> str:
        """The next line, or "" from a child that has ended or was ended for taking too long."""
        assert self._process.stdout
        watchdog = threading.Timer(min(timeout or float("inf"), threading.TIMEOUT_MAX), self.stop)
        watchdog.daemon = True
        watchdog.start()
        try:
            return self._process.stdout.readline().decode().strip()
        finally:
            watchdog.cancel()

    def hang_up(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def stop(self) -> None:
        self.hang_up()
        try:
            self._process.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class Parent:
    """The child's end. It takes over standard input and output, so that no library can use them."""

    def __init__(self) -> None:
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._lines: SimpleQueue[str] = SimpleQueue()

    def serve(self, work: Callable[[], None]) -> None:
        """Do the work until the parent hangs up, which interrupts it as Ctrl-C would."""
        with suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, _interrupt_once)
            threading.Thread(target=self._listen, daemon=True).start()
            work()
            signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def send(self, line: str) -> None:
        with suppress(OSError):
            self._out.write(f"{line}\n".encode())

    def receive(self) -> str:
        while not (line := self._lines.get()):
            pass  # Woken only so that the interrupt can be raised.
        return line

    def _listen(self) -> None:
        for line in self._in:
            self._lines.put(line.decode().strip())
        if hasattr(signal, "pthread_kill"):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        else:
            _thread.interrupt_main(signal.SIGTERM)
        self._lines.put("")
        time.sleep(GRACE_SECONDS)
        os._exit(1)


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
