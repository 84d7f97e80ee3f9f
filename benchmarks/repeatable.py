"""Whether a disturbed sweep of every starter task ends like one left alone. Prints JSON last.

One taught memory is evolved through two iterations under a redesign, with no model, in four ways:
left alone, on two phones, killed three times, and on two Ray nodes of which one is lost. The
episodes' results and the memory afterwards must be the same in all.
"""

import argparse
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.phones import open_phone
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite

RAY_NODES = Path(__file__).parents[1] / "tests" / "runner" / "ray_nodes.py"


class Sweep:
    """One copy of the taught memory, and the command that evolves it."""

    def __init__(self, taught, name, drift, *options, environment=None):
        self.memory = shutil.copytree(taught, taught.with_name(name))
        self.out = taught.with_name(f"{name}-out")
        self._environment = environment
        self._command = [sys.executable, "-m", "magnet", "evolve", "starter", "--iterations=1"]
        self._command += [f"--drift={drift}", f"--memory={self.memory}", f"--out={self.out}"]
        self._command += ["--json", *options]

    def start(self):
        self.process = subprocess.Popen(
            self._command, stdout=subprocess.PIPE, text=True, env=self._environment
        )
        return self

    def wait_for(self, pattern):
        while not any(self.out.glob(f"episodes/{pattern}")):
            if self.process.poll() is not None:
                sys.exit(f"The sweep ended before it came to {pattern}.")
            time.sleep(0.05)

    def result(self):
        episodes = json.loads(self.process.communicate()[0])["episodes"]
        with Memory(self.memory) as memory:
            return [episode | {"seconds": 0, "again": ""} for episode in episodes], memory.digest()


def teach(folder):
    with open_phone("sim") as device, Memory(folder) as memory:
        suite = open_suite("starter", device)
        for task in suite.select(None):
            learn_trajectory(memory, task, demonstrate(suite, task, 0, device), (), "checked")
    return folder


def disturbed(taught, drift):
    yield "two phones", Sweep(taught, "two", drift, *["--device=sim"] * 2).start().result()

    killed = Sweep(taught, "killed", drift, "--device=sim")
    for moment in "0-003*/02.xml", "0-008*/01.xml", "1-005*/00.xml":
        killed.start().wait_for(moment)
        killed.process.kill()
        killed.process.communicate()
    yield "killed three times", killed.start().result()

    if find_spec("ray"):
        with runpy.run_path(str(RAY_NODES))["two_nodes"]() as nodes:
            option = f"--ray={nodes.address}"
            remote = Sweep(taught, "ray", drift, option, environment=nodes.environment).start()
            remote.wait_for("0-004*")
            nodes.lose_one()
            yield "Ray, losing a node", remote.result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drift", default="appearance:1")
    drift = parser.parse_args().drift
    with tempfile.TemporaryDirectory() as folder:
        taught = teach(Path(folder, "taught"))
        episodes, digest = Sweep(taught, "alone", drift, "--device=sim").start().result()
        same = {
            name: {"results": their_episodes == episodes, "memory": their_digest == digest}
            for name, (their_episodes, their_digest) in disturbed(taught, drift)
        }
    repairs = sum(episode["repairs"] for episode in episodes)
    print(json.dumps({"episodes": len(episodes), "repairs": repairs, "same": same}))
    return 0 if all(all(each.values()) for each in same.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
