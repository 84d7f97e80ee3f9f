"""Stop an emulator when the command that started it ends, even by `kill -9`.

The keeper is a process whose standard input names the emulator. The system closes that pipe
however the command ends.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from magnet.emulator.avd.ledger import StartedEmulator


def detached() -> int:
    """Creation flags that keep the terminal's Ctrl-C from a child on Windows."""
    return int(getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0))


@contextmanager
def kept(emulator: StartedEmulator) -> Iterator[None]:
    keeper = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        bufsize=0,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # The same magnet as ours.
        start_new_session=True,
        creationflags=detached(),
    )
    assert keeper.stdin
    keeper.stdin.write(emulator.model_dump_json().encode())
    try:
        yield
    finally:
        keeper.kill()
        keeper.communicate()


if __name__ == "__main__":
    if named := sys.stdin.buffer.read():
        StartedEmulator.model_validate_json(named).stop()
