import threading
from types import SimpleNamespace

import pytest

from magnet.emulator.sim.shell.call import Pipes
from magnet.emulator.sim.shell.interpreter import Shell
from magnet.emulator.sim.system import System


@pytest.fixture
def system(tmp_path):
    return System(tmp_path / "phone", None, 0, "test")


@pytest.fixture
def sh(system):
    def run(script):
        out, err = bytearray(), bytearray()
        status = Shell(system, threading.Event()).run(script, Pipes(bytes, out.extend, err.extend))
        return SimpleNamespace(out=out.decode(errors="replace"), err=err.decode(), status=status)

    return run
