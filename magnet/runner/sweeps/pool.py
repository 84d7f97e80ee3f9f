"""The executor for local phones: one worker process for each, restarted if it or its phone dies."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Self

from loguru import logger

from magnet.device import Fault, InputError, MagnetError
from magnet.runner.events import Finished, read_log
from magnet.runner.journal import Journal
from magnet.runner.lifeline import Child
from magnet.runner.plan import Offer, Request, differences
from magnet.runner.sweeps import process
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.process import Assignment, Done, Failure, Message, Question, Ready

Ask = Callable[[str], bool | None]

_ATTEMPTS = 2
_OVERTIME = 900  # seconds beyond an episode's budget, for set-up, a last model call and teardown


class Pool:
    """A context manager: entering starts the workers, and leaving ends them and their phones."""

    def __init__(
        self, request: Request, devices: Sequence[str], folder: Path, yes: bool, ask: Ask | None
    ) -> None:
        self._ask, self._asking = ask, threading.Lock()
        self._workers = [
            _Process(
                Assignment(
                    request=request,
                    device=device,
                    lock=folder / ".locks" / f"worker-{number}",
                    yes=yes,
                    attended=ask is not None,
                ),
                self._answer,
            )
            for number, device in enumerate(devices)
        ]
        self._usable = list(self._workers)
        self._threads = ThreadPoolExecutor(len(devices))
        self.offer: Offer

    def __enter__(self) -> Self:
        try:
            first, *others = self._threads.map(_Process.start, self._workers)
            for other in others:
                if changes := differences(first.offer, other.offer):
                    raise InputError(
                        f"A sweep's phones must be alike, but from {first.device.serial} to "
                        f"{other.device.serial}, {'; '.join(changes)}. Sweep them apart."
                    )
        except BaseException:
            self.__exit__()
            raise
        self.offer = first.offer
        return self

    def __exit__(self, *_: object) -> None:
        children = [child for worker in self._workers if (child := worker.dismiss())]
        for child in children:
            child.stop()
        self._threads.shutdown(wait=False)

    def run(self, orders: Iterator[Order]) -> Iterator[Order]:
        idle, returned = deque(self._usable), deque[Order]()
        busy: dict[Future[None], tuple[_Process, Order]] = {}
        while True:
            while idle and (order := returned.popleft() if returned else next(orders, None)):
                worker = idle.popleft()
                busy[self._threads.submit(worker.run, order)] = worker, order
            if not busy:
                return
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                worker, order = busy.pop(future)
                try:
                    future.result()
                except MagnetError as error:
                    self._retire(worker, error)
                    returned.append(order)
                else:
                    idle.append(worker)
                    yield order

    def _retire(self, worker: _Process, error: MagnetError) -> None:
        self._usable.remove(worker)
        if not self._usable:
            raise Fault(f"No phone is left: {error} The same command resumes the sweep.")
        logger.warning("Going on without {}: {}", worker.assignment.device, error)

    def _answer(self, question: str) -> bool | None:
        with self._asking:
            return self._ask(question) if self._ask else None


class _Process:
    def __init__(self, assignment: Assignment, ask: Ask) -> None:
        self.assignment, self._ask = assignment, ask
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
        """Leave a finished episode, or raise because this worker cannot be started again."""
        timeout = self.assignment.request.settings.max_seconds + _OVERTIME
        for _ in range(_ATTEMPTS):
            ready = self._ready or self.start()
            reply = self._say(order.model_dump_json(), timeout)
            if reply != Done(well=True):
                self._stop()
            if not isinstance(reply, Failure) or read_log(order.folder):
                return
            if ready.device.kind == "physical":  # Its steps may have landed: never send them twice.
                break
        assert isinstance(reply, Failure)
        if not self._dismissed:
            journal = Journal(order.folder, order.job, ready.device, ready.model)
            journal.finish(Finished(outcome="error", reason=reply.reason))

    def dismiss(self) -> Child | None:
        """Tell the worker to end, for good, without waiting for it."""
        with self._lock:
            self._dismissed = True
            if child := self._child:
                child.hang_up()
            return child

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
