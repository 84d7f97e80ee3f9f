"""The executor for local phones: one worker process for each, restarted if it or its phone dies."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from loguru import logger

from magnet.device import Fault, InputError
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Finished, read_log
from magnet.runner.runs.folder import LOCKS
from magnet.runner.runs.plan import RunRequest
from magnet.runner.sweeps import process
from magnet.runner.sweeps.children import Child
from magnet.runner.sweeps.dispatch import Dispatcher
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.process import Assignment, Done, Failure, Message, Question, Ready

Ask = Callable[[str], bool | None]

_ATTEMPTS = 2
_OVERTIME = 900  # seconds beyond an episode's budget, for set-up, a last model call and teardown


def local_pool(
    request: RunRequest, devices: Sequence[str], folder: Path, yes: bool, ask: Ask | None
) -> Dispatcher:
    asking = threading.Lock()

    def answer(question: str) -> bool | None:
        with asking:
            return ask(question) if ask else None

    assignments = [
        Assignment(
            request=request,
            device=device,
            repeated=devices.count(device) > 1,
            lock=folder / LOCKS / f"worker-{number}",
            yes=yes,
            attended=ask is not None,
        )
        for number, device in enumerate(devices)
    ]
    return Dispatcher([LocalStation(assignment, answer) for assignment in assignments])


class LocalStation:
    """A `Station` whose worker is a child of this process."""

    def __init__(self, assignment: Assignment, ask: Ask) -> None:
        self.assignment, self._ask = assignment, ask
        self.name = assignment.device
        self._child: Child | None = None
        self._ready: Ready | None = None
        self._dismissed, self._lock = False, threading.Lock()

    def start(self) -> Ready:
        with self._lock:
            if self._dismissed:
                raise Fault("The sweep is stopping.")
            self._child = Child(process.__name__)
        reply = self._say(self.assignment.model_dump_json(), None)
        while isinstance(reply, Question):
            reply = self._say("yes" if self._ask(reply.text) else "no", None)
        if isinstance(reply, Failure):
            self._stop()
            raise (InputError if reply.bad_input else Fault)(reply.reason)
        assert isinstance(reply, Ready)
        self._ready = reply
        return reply

    def run(self, order: Order) -> None:
        settings = self.assignment.request.settings
        timeout = (settings.max_seconds + _OVERTIME) * (1 + settings.retries)
        for _ in range(_ATTEMPTS):
            ready = self._ready or self.start()
            reply = self._say(order.model_dump_json(), timeout)
            if reply != Done(well=True):
                self._stop()
            if not isinstance(reply, Failure) or read_log(order.folder):
                return
            if ready.device.kind == "physical":  # Its steps may have landed: never send them twice.
                break
            if not self._dismissed:
                logger.warning("{} Starting it again.", reply.reason)
        assert isinstance(reply, Failure)
        if not self._dismissed:
            event_log = EventLog(order.folder, order.job, ready.device, ready.model)
            event_log.finish(Finished(outcome="error", reason=reply.reason))

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            if child := self._child:
                child.hang_up()

    def wait(self) -> None:
        if child := self._child:
            child.stop()

    def _say(self, line: str, timeout: float | None) -> Message:
        assert self._child
        self._child.send(line)
        if reply := self._child.receive(timeout):
            return process.MESSAGE.validate_json(reply)
        return Failure(reason=f"The worker for {self.assignment.device} died or hung.")

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
        self._child = self._ready = None
