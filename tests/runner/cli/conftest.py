import json

import pytest

from magnet.memory import Memory
from magnet.runner.cli import main


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "memory") as memory:
        yield memory


@pytest.fixture
def magnet(memory, capsys):
    def run(*args, status=0):
        code = main(["memory", *map(str, args), "--memory", str(memory.folder)])
        out, err = capsys.readouterr()
        assert code == status, err
        return json.loads(out) if "--json" in args else out + err

    return run
