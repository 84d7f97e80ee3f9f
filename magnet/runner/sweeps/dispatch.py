"""Hand orders to whichever phone is free, and go on without one that is lost.

An episode that a dead worker or emulator cut short is run once more, except on a physical phone. A
phone that does not come back is left out, and the others take its share.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol, Self

from loguru import logger

from magnet.device import Fault, InputError, MagnetError
from magnet.runner.runs.plan import Offer, differences
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.process import Ready


class Station(Protocol):
    """One phone and its worker, here or on another machine."""

    @property
    def name(self) -> str: ...

    def start(self) -> Ready: ...

    def run(self, order: Order) -> None:
        """Leave a finished episode, or raise because this station is lost."""

    def dismiss(self) -> None:
        """Tell it to end, for good, without waiting for it."""

    def wait(self) -> None:
        """Return once a dismissed station has ended."""


class Dispatcher:
    """An `Executor`. Entering starts the stations, and leaving ends them and their phones."""

    def __init__(self, stations: Sequence[Station]) -> None:
        self._stations = stations
        self._usable = list(stations)
        self._threads = ThreadPoolExecutor(len(stations))
        self.offer: Offer

    def __enter__(self) -> Self:
        try:
            first, *others = self._threads.map(lambda station: station.start(), self._stations)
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
        for station in self._stations:
            station.dismiss()
        for station in self._stations:
            station.wait()
        self._threads.shutdown(wait=False)

    def run(self, orders: Iterator[Order]) -> Iterator[Order]:
        idle, returned = deque(self._usable), deque[Order]()
        busy: dict[Future[None], tuple[Station, Order]] = {}
        while True:
            while idle and (order := returned.popleft() if returned else next(orders, None)):
                station = idle.popleft()
                busy[self._threads.submit(station.run, order)] = station, order
            if not busy:
                return
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                station, order = busy.pop(future)
                try:
                    future.result()
                except MagnetError as error:
                    self._retire(station, error)
                    returned.append(order)
                else:
                    idle.append(station)
                    yield order

    def _retire(self, station: Station, error: MagnetError) -> None:
        self._usable.remove(station)
        if not self._usable:
            raise Fault(f"No phone is left: {error} The same command resumes the sweep.")
        logger.warning("Going on without {}: {}", station.name, error)
