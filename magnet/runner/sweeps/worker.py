"""Run orders on one open phone, in this process."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from magnet.device import Device
from magnet.memory import Memory
from magnet.runner.episode.event_log import EventLog, Watch
from magnet.runner.episode.events import Finished, label
from magnet.runner.episode.limits import Budget, Rules
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import Models, TieredPolicies, calls_kept, scored_name
from magnet.runner.episode.retries import with_retries
from magnet.runner.own import Own
from magnet.runner.runs.plan import Offer, RunRequest
from magnet.runner.sweeps.executor import Order
from magnet.tasks.suites import open_suite


class Worker:
    """The simplest `Executor`, and what every other one has beside each phone.

    `ask` is for the suite's questions before it starts. Episodes are unattended. `drift` is
    the phone's, where the request's settings do not give it.
    """

    def __init__(
        self,
        request: RunRequest,
        device: Device,
        yes: bool = False,
        ask: Callable[[str], bool | None] | None = None,
        own: Own | None = None,
        drift: str | None = None,
    ) -> None:
        self._settings, self._device, self._user = request.settings, device, User(yes=yes)
        self._own, self._drift = own or Own(), drift or request.settings.drift
        self._models = Models.open(request.settings, own)
        self._suite = open_suite(request.suite, device, ask)
        named = self._suite.select(request.tasks)
        tagged = self._suite.tagged(request.tags, request.excluded_tags)
        self.model_name = scored_name(self._models, self._own)
        self.offer = Offer(
            device=label(device.info),
            memory=str(request.settings.memory_folder(device.info.is_practice)),
            tasks=tuple(name for name in named if name in tagged.tasks),
            unsupported={} if request.tasks else dict(self._suite.unsupported),
            skipped={} if request.tasks else dict(tagged.skipped),
            caveat=self._suite.caveat,
        )

    def run(self, orders: Iterator[Order]) -> Iterator[Order]:
        for order in orders:
            self.run_one(order)
            yield order

    def run_one(self, order: Order, watch: Watch | None = None) -> Finished:
        attempt = partial(self._attempt, order, watch)
        return with_retries(attempt, order.folder, self._settings.retries, self._device)

    def _attempt(self, order: Order, watch: Watch | None, folder: Path) -> Finished:
        job, settings = order.job, self._settings
        event_log = EventLog(
            folder, job, self._device.info, self.model_name, watch, drift=self._drift
        )
        try:
            task = self._suite.tasks[job.task](job.seed or 0)
        except Exception as error:
            reason = f"The task could not be made from seed {job.seed}: {error}"
            return event_log.finish(Finished(outcome="error", reason=reason))
        with (
            Memory(order.memory, ranking=self._own.ranking) as memory,
            memory.beside(order.written),
            calls_kept(self._models, folder),
        ):
            policies = TieredPolicies(settings, self._models, memory, order.old, self._own)
            budget, rules = Budget.of(settings), Rules.of(settings)
            return Episode(task, self._device, policies, event_log, budget, self._user, rules).run()
