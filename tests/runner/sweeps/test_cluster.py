import json
import socket
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from magnet.memory import Memory
from magnet.runner.cli import main
from magnet.runner.sweeps.node import pack, unpack
from magnet.tasks.suites import STARTER
from tests.runner.ray_nodes import two_nodes

needs_ray = pytest.mark.skipif(
    not find_spec("ray") or sys.platform == "win32", reason="it needs the cluster extra, and POSIX"
)
EVOLVE = "evolve mine.yaml --tasks=wifi_off --drift=appearance:1 --iterations=1 --repeats=2 --json"


def start(memory, *more, env=None, command=EVOLVE):
    arguments = [*command.split(), f"--memory={memory.name}", f"--out={memory.name}-out", *more]
    return subprocess.Popen(
        [sys.executable, "-m", "magnet", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=memory.parent,
        env=env,
    )


def finish(process, memory):
    stdout, stderr = process.communicate(timeout=250)
    assert process.returncode == 0, stderr
    episodes = [episode | {"seconds": 0, "again": ""} for episode in json.loads(stdout)["episodes"]]
    out = memory.with_name(f"{memory.name}-out") / "episodes"
    with Memory(memory) as opened:
        files = sorted(path.relative_to(out) for path in out.rglob("*"))
        return (episodes, files, opened.digest()), stderr


@needs_ray
def test_a_sweep_that_loses_a_node_ends_like_a_local_one(wifi_memory, tmp_path):
    (tmp_path / "mine.yaml").write_bytes(STARTER.read_bytes())
    local, remote = wifi_memory("local"), wifi_memory("remote")
    alone = start(local, "--device=sim")
    with two_nodes() as nodes:
        sweep = start(remote, f"--ray={nodes.address}", env=nodes.environment)
        while len(list(nodes.folder.glob("cache/magnet/cluster/*/episode/00.xml"))) < 2:
            assert sweep.poll() is None, sweep.communicate()[1]
            time.sleep(0.02)
        nodes.lose_one()
        result, said = finish(sweep, remote)
        assert len(list(nodes.folder.glob("cache/magnet/cluster/*"))) == 1  # The lost node's.

        elsewhere = (f"--ray={nodes.address}", "--device=avd:x")
        unoffered = start(remote, *elsewhere, env=nodes.environment, command="sweep mine.yaml")
        assert "No node offers avd:x; the cluster has sim" in unoffered.communicate()[1]
    assert "Going on without sim" in said
    assert result == finish(alone, local)[0]


@needs_ray
def test_a_wrong_address_is_refused_at_once(capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert main(["sweep", "starter", f"--ray=127.0.0.1:{deaf.getsockname()[1]}"]) == 3
    assert "No Ray cluster answers" in capsys.readouterr().err
    for address in "", "local", "head:port":
        assert main(["sweep", "starter", f"--ray={address}"]) == 2
        assert "write HOST:PORT" in capsys.readouterr().err


def test_a_folder_that_arrives_replaces_the_one_before(tmp_path):
    (tmp_path / "sent" / "inner").mkdir(parents=True)
    (tmp_path / "sent" / "inner" / "é.txt").write_text("text")
    unpack(pack(tmp_path / "sent"), tmp_path / "got")
    assert (tmp_path / "got" / "inner" / "é.txt").read_text() == "text"
    unpack(pack(tmp_path / "absent"), tmp_path / "got")
    assert list((tmp_path / "got").iterdir()) == []
