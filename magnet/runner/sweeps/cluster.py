"""Sweep on a Ray cluster, whose nodes offer phones as resources named `magnet:DEVICE`.

No disk is shared: the suite's files and each iteration's memory go out, and episode folders come
back as archives. A lost node's work goes to the other phones, except that an episode on a physical
phone becomes an error. magnet never starts or stops a cluster, and turns Ray's usage statistics
off. This has run on two nodes of one machine; the addresses `auto` and `ray://HOST:PORT` are
untested.
"""

import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from magnet.device import Fault, InputError, MagnetError
from magnet.device.extras import require_extra
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Finished
from magnet.runner.phones import SIM, repeatable
from magnet.runner.runs.plan import RunRequest
from magnet.runner.sweeps.children import GRACE_SECONDS
from magnet.runner.sweeps.dispatch import Dispatcher
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.node import Host, pack, pack_suite, unpack
from magnet.runner.sweeps.process import Assignment, Ready
from magnet.tasks.suites import BUILT_IN

RESOURCE = "magnet:"
_CONNECT_SECONDS, _PLACE_SECONDS = 10, 120


@dataclass(frozen=True)
class Berth:
    """One unit of a node's resource. `of` is how many units the node has."""

    node: str
    host: str
    device: str
    number: int
    of: int


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Join a running cluster. Leaving ends our actors and nothing else."""
    require_extra("cluster", "ray", needed_by="--ray")
    _reach(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    on_terminate = signal.getsignal(signal.SIGTERM)
    with redirect_stdout(sys.stderr):  # Where Ray would announce a lost node, amid the JSON.
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except Exception as error:
            raise Fault(f"Could not join the Ray cluster at {address}: {error}") from None
        signal.signal(signal.SIGTERM, on_terminate)  # Ray's own handler would skip the reports.
        try:
            yield
        finally:
            ray.shutdown()


def berths(wanted: Sequence[str]) -> list[Berth]:
    """Every phone that the live nodes offer, or those of the wanted names."""
    import ray

    offered = [
        Berth(node["NodeID"], node["NodeManagerHostname"], device, number, int(units))
        for node in ray.nodes()
        if node["Alive"]
        for resource, units in sorted(node["Resources"].items())
        if (device := resource.removeprefix(RESOURCE)) != resource
        for number in range(int(units) if repeatable(device) else min(1, int(units)))
    ]
    names = sorted({berth.device for berth in offered})
    for name in wanted or names or [SIM]:
        if name not in names:
            raise InputError(
                f"No node offers {name}; the cluster has {', '.join(names) or 'no phone'}. "
                f"Start a node with --resources='{{\"{RESOURCE}{name}\": 1}}'."
            )
    return [berth for berth in offered if not wanted or berth.device in wanted]


def cluster_pool(
    request: RunRequest, places: Sequence[Berth], folder: Path, yes: bool, named: bool
) -> Dispatcher:
    """`named` says that the user named the phones, without which a physical one is refused."""
    return Dispatcher([_Remote(request, berth, folder, yes, named) for berth in places])


def _reach(address: str) -> None:
    """Ray would try a wrong address for minutes, and take "local" as a call for a new cluster."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if address.startswith("ray://") else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"--ray {address}: write HOST:PORT, ray://HOST:PORT or auto.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise Fault(
            f"No Ray cluster answers at {address} ({error.strerror or error}). "
            "Start one with `ray start --head`, and give the address that it prints."
        ) from None


class _Remote:
    """A `Station` on a node: the sweep's end of a `Host`."""

    def __init__(
        self, request: RunRequest, berth: Berth, folder: Path, yes: bool, named: bool
    ) -> None:
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        self.name = f"{berth.device} on {berth.host}"
        self._named = named
        self._assignment = Assignment(
            request=request,
            device=berth.device,
            repeated=berth.of > 1,
            lock=Path(),  # The host chooses its own.
            yes=yes,
            attended=False,
        )
        key = sha256(f"{socket.gethostname()} {folder} {berth}".encode()).hexdigest()[:16]
        self._host: Any = (
            ray.remote(Host)
            .options(
                num_cpus=0,
                resources={RESOURCE + berth.device: 1},
                scheduling_strategy=NodeAffinitySchedulingStrategy(berth.node, soft=False),
                max_concurrency=2,  # So that `close` can interrupt an episode.
            )
            .remote(key)
        )
        self._ready: Ready | None = None
        self._memory: Path | None = None
        self._closing: Any = None

    def start(self) -> Ready:
        request = self._assignment.request
        suite = None if request.suite in BUILT_IN else Path(request.suite).expanduser()
        file = pack_suite(suite) if suite else ("", b"")
        self._get(self._host.ping.remote(), _PLACE_SECONDS)
        started = self._host.start.remote(self._assignment.model_dump_json(), *file)
        ready = Ready.model_validate_json(self._get(started))
        if ready.device.kind == "physical" and not self._named:
            raise InputError(
                f"{self.name} is a physical phone, which is used only when --device names it."
            )
        memory = str(request.settings.memory_folder(ready.device.is_practice))  # Ours, not theirs.
        offer = ready.offer.model_copy(update={"memory": memory})
        self._ready = ready.model_copy(update={"offer": offer})
        return self._ready

    def run(self, order: Order) -> None:
        assert self._ready
        if order.memory != self._memory:
            self._get(self._host.remember.remote(pack(order.memory)))
            self._memory = order.memory
        self._get(self._host.ping.remote())
        try:
            unpack(self._get(self._host.run.remote(order.model_dump_json())), order.folder)
        except _Lost as error:
            if self._ready.device.kind != "physical" or self._closing:
                raise
            # Its steps may have landed: never send them twice.
            event_log = EventLog(order.folder, order.job, self._ready.device, self._ready.model)
            event_log.finish(Finished(outcome="error", reason=str(error)))

    def dismiss(self) -> None:
        self._closing = self._host.close.remote()

    def wait(self) -> None:
        import ray

        with suppress(MagnetError):
            self._get(self._closing, GRACE_SECONDS if self._ready else _CONNECT_SECONDS)
        ray.kill(self._host)

    def _get(self, call: Any, seconds: float | None = None) -> Any:
        import ray
        from ray.exceptions import GetTimeoutError, RayError, RayTaskError

        try:
            return ray.get(call, timeout=seconds)
        except GetTimeoutError:
            raise Fault(f"{self.name} is not free. Wait for the sweep that has it.") from None
        except RayTaskError as error:
            kind = InputError if isinstance(error.cause, InputError) else Fault
            raise kind(f"{self.name}: {error.cause}") from None
        except RayError as error:
            detail = str(error).strip().splitlines()[-1]
            fix = "" if self._ready else " Each node needs the same magnet and Ray as this one."
            raise _Lost(f"Lost {self.name} ({detail}).{fix}") from None


class _Lost(Fault):
    """The node, or our process on it, is gone."""
