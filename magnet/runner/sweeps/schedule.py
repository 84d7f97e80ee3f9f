"""The continual-learning schedule: a pass over the tasks, then learning, for each iteration."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from magnet.device import Fault, InputError
from magnet.memory import Memory
from magnet.memory.store.provenance import keep_only
from magnet.memory.store.written import Written
from magnet.runner.episode.attribution import Entrant
from magnet.runner.episode.events import EpisodeLog
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.policies import Models, calls_kept
from magnet.runner.runs.folder import COPIES, RunFolder
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest, differences
from magnet.runner.sweeps.executor import Executor, Order
from magnet.runner.terminal import console

Tick = Callable[[EpisodeLog], None]
ShowProgress = Callable[[int, int], AbstractContextManager[Tick]]


def begin(path: Path, request: RunRequest, offer: Offer) -> RunFolder:
    """Resume the run in `path`, or make one."""
    if run := RunFolder.find(path, request):
        run.refuse(differences(run.plan.offer, offer))
        return run
    if not offer.tasks:
        reasons = " ".join(sorted(set(offer.unsupported.values())))
        reasons = reasons or "Each is skipped, or left out by its tags."
        raise InputError(f"No task of {request.suite} can run on {offer.device}. {reasons}")
    with Memory(offer.memory) as memory:
        plan = RunPlan.new(request, offer, memory.snapshot(), request.settings.drift)
        return RunFolder.create(path, plan)


def iterate(
    run: RunFolder,
    iteration: int,
    executor: Executor,
    models: Models | None,
    progress: ShowProgress,
    max_cost: float | None = None,
    written: Written | None = None,
    entrant: Entrant | None = None,
) -> None:
    """Do whatever is left of an iteration.

    Every episode reads the same copy of memory, and lessons are stored in the plan's order. So the
    result is the same whichever phone ran what, and however often the run was cut short. With an
    `entrant`, that copy holds only what it or the user earned.
    """
    plan = run.plan
    done = {log.started.job for log in run.logs(iteration)}
    left = [job for job in plan.jobs(iteration) if job not in done]
    copies = run.path / COPIES
    written = written or Written()
    with Memory(plan.offer.memory) as memory, memory.beside(written):
        if left:
            copy = _copy(memory, copies / str(iteration), models is not None, entrant)
            cost = sum(log.spend.cost for i in range(iteration + 1) for log in run.logs(i))

            def orders() -> Iterator[Order]:
                while left and (max_cost is None or cost < max_cost):
                    job = left.pop(0)
                    yield Order(
                        job=job,
                        folder=run.episode(job),
                        memory=copy,
                        old=plan.old,
                        written=written,
                    )

            with progress(len(done), len(done) + len(left)) as tick:
                for order in executor.run(orders()):
                    log = run.log(order.job)
                    cost += log.spend.cost
                    tick(log)
            if left:
                raise Fault(
                    f"The sweep has cost ${cost:.2f}, which reaches its cap of ${max_cost:g}. "
                    "Raise --max-sweep-cost, and the same command resumes it."
                )
        shutil.rmtree(copies / str(iteration), ignore_errors=True)
        with suppress(OSError):
            copies.rmdir()
        if plan.request.settings.learn:
            for log in run.logs(iteration):
                with calls_kept(models, log.folder):
                    learn_from(log, plan.id, memory, models)


def _copy(memory: Memory, folder: Path, embed: bool, entrant: Entrant | None) -> Path:
    """The memory as the iteration found it, whatever other commands write meanwhile."""
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        if embed:
            memory.embed()
        with memory.copy_to(draft) as copy:
            if entrant and (count := keep_only(copy, entrant.accepts)):
                console().print(
                    f"What other models earned in {count} of memory's workflows is left out. "
                    f'To use it, pass --memory "{memory.folder}"'
                )
        draft.rename(folder)
    return folder
