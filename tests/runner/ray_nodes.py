"""Two Ray nodes on loopback, each with one simulated phone, in a process of their own."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub.constants import HF_HOME


@dataclass
class Nodes:
    address: str
    environment: dict
    folder: Path
    process: subprocess.Popen

    def lose_one(self):
        print("lose", file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "lost\n"


@contextmanager
def two_nodes():
    """They have their own working, data and cache folders."""
    with tempfile.TemporaryDirectory(prefix="ray") as folder:  # Short, for its sockets' paths.
        environment = os.environ | {
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system: use loopback alone.
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_TMPDIR": folder,
            "HF_HOME": HF_HOME,
        }
        with subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=environment | {f"XDG_{k}_HOME": f"{folder}/{k.lower()}" for k in ("DATA", "CACHE")},
            start_new_session=True,
        ) as process:
            yield Nodes(process.stdout.readline().strip(), environment, Path(folder), process)


def _serve():
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with statistics and the dashboard off, this server asks clouds' metadata addresses.
    Node.start_api_server = lambda *_, **__: None
    cluster = Cluster()
    node = {"num_cpus": 0, "resources": {"magnet:sim": 1}, "node_ip_address": "127.0.0.1"}
    try:
        cluster.add_node(include_dashboard=False, no_monitor=True, **node)
        second = cluster.add_node(**node)
        print(cluster.address, flush=True)
        for _ in sys.stdin:
            cluster.remove_node(second, allow_graceful=False)
            print("lost", flush=True)
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    _serve()
