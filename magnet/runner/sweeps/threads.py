"""The executor for the user's own objects, which stay in this process: a thread for each phone."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

from magnet.device import Device, InputError
from magnet.runner.own import Own
from magnet.runner.phones import open_phone
from magnet.runner.runs.plan import RunRequest
from magnet.runner.sweeps.dispatch import Dispatcher
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.process import Ready, is_well
from magnet.runner.sweeps.worker import Worker

Ask = Callable[[str], bool | None]


def thread_pool(
    request: RunRequest, devices: Sequence[str | Device], own: Own, yes: bool, ask: Ask | None
) -> Dispatcher:
    if len(devices) > 1 and own.policy and own.policy.may_keep_state:
        raise InputError(
            f"One {own.policy.name} cannot follow {len(devices)} phones at once. "
            "Pass its class, or a function that makes one, and each episode gets its own."
        )
    return Dispatcher(
        [
            ThreadStation(request, device, devices.count(device) > 1, own, yes, ask)
            for device in devices
        ]
    )


class ThreadStation:
    """A `Station` whose phone is opened, used and closed on one thread, as a browser's must be."""

    def __init__(
        self,
        request: RunRequest,
        device: str | Device,
        repeated: bool,
        own: Own,
        yes: bool,
        ask: Ask | None,
    ) -> None:
        self.name = device if isinstance(device, str) else device.info.serial
        self._request, self._given, self._repeated = request, device, repeated
        self._own, self._yes, self._ask = own, yes, ask
        self._thread, self._opened = ThreadPoolExecutor(1), ExitStack()
        self._dismissed = Event()
        self._open: tuple[Device, Worker] | None = None

    def start(self) -> Ready:
        device, worker = self._thread.submit(self._connect).result()
        return Ready(offer=worker.offer, device=device.info, model=worker.model_name)

    def run(self, order: Order) -> None:
        self._thread.submit(self._run, order).result()

    def dismiss(self) -> None:
        self._dismissed.set()

    def wait(self) -> None:
        self._thread.submit(self._opened.close).result()
        self._thread.shutdown()

    def _connect(self) -> tuple[Device, Worker]:
        if self._open is None:
            device = self._given
            if isinstance(device, str):
                phone = open_phone(device, self._request.settings.drift, repeated=self._repeated)
                device = self._opened.enter_context(phone)
            self._open = device, Worker(self._request, device, self._yes, self._ask, self._own)
        return self._open

    def _run(self, order: Order) -> None:
        device, worker = self._connect()
        if not is_well(device, worker.run_one(order, self._stop_if_dismissed)):
            self._open = None
            self._opened.close()

    def _stop_if_dismissed(self, _: object) -> None:
        """Between steps, as Ctrl-C would: the task is torn down, and a resumed sweep repeats it."""
        if self._dismissed.is_set():
            raise KeyboardInterrupt
