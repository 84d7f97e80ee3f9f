"""A whole sweep: choose phones and a folder, run, and always report."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from magnet.device import Device, Fault, InputError
from magnet.memory.store.written import Written
from magnet.runner import phones
from magnet.runner.authoring.folder import read_written
from magnet.runner.episode.attribution import Entrant
from magnet.runner.episode.policies import Models, scored_name
from magnet.runner.own import Own
from magnet.runner.reports import Gates, Summary, write_reports
from magnet.runner.reports.console import progress
from magnet.runner.runs.folder import FinishedAlready, RunFolder, default_path, exclusively
from magnet.runner.runs.plan import RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps import cluster
from magnet.runner.sweeps.dispatch import Dispatcher
from magnet.runner.sweeps.pool import local_pool
from magnet.runner.sweeps.schedule import begin, iterate
from magnet.runner.sweeps.threads import thread_pool
from magnet.runner.terminal import ask, attended, console, printable
from magnet.tasks.suites import BUILT_IN, check_suite, needs_browser, needs_simulated_phone
from magnet.tasks.yaml.suite_file import suite_files


def run_sweep(
    request: RunRequest,
    settings: Settings,
    out: Path | None,
    gates: Gates | None,
    yes: bool,
    ray: str | None = None,
    own: Own | None = None,
    opened: Sequence[Device] = (),
) -> Summary:
    """A sweep that a fault stops is returned unfinished, after saying why.

    The user's `own` objects, and phones that they have `opened`, keep it in this process.
    """
    own = own or Own()
    if ray is not None and (own or opened):
        raise InputError("Your own objects stay in this process, so they cannot go to a cluster.")
    check_suite(request.suite)
    models = Models.open(settings, own)
    request = request.model_copy(update={"own": own.names})
    if needs_browser(request.suite) and not settings.device:
        settings = settings.model_copy(update={"device": (phones.BROWSER,)})
    simulated_only = needs_simulated_phone(request.suite)
    on = settings.model_copy(update={"device": (phones.SIM,)}) if simulated_only else settings
    written = read_written(settings.workflows, partial(phones.memory_folder, on))
    if settings.workflows:
        unplaced = written.model_dump_json(exclude={"workflows": {"__all__": {"place"}}})
        digest = sha256(unplaced.encode()).hexdigest()
        request = request.model_copy(update={"workflows_digest": digest})
    carry_out = partial(_carry_out, models, own, written, settings.max_sweep_cost, out, gates)
    if ray is None:
        devices = () if opened else phones.choose(settings, simulated_only)
        request = _settled(request, settings, devices)
        asking = ask if attended() else None
        if own or opened:
            phones_used = opened or devices
            return carry_out(request, lambda _: thread_pool(request, phones_used, own, yes, asking))
        return carry_out(request, lambda path: local_pool(request, devices, path, yes, asking))

    named = bool(settings.device)
    if not named and (simulated_only or settings.drift):
        settings = settings.model_copy(update={"device": (phones.SIM,)})
    wanted = phones.choose(settings) if settings.device else ()
    with cluster.connected(ray.strip()):
        berths = cluster.berths(wanted)
        request = _settled(request, settings, tuple(berth.device for berth in berths))
        return carry_out(
            request, lambda path: cluster.cluster_pool(request, berths, path, yes, named)
        )


def _carry_out(
    models: Models | None,
    own: Own,
    written: Written,
    max_cost: float | None,
    out: Path | None,
    gates: Gates | None,
    request: RunRequest,
    open_pool: Callable[[Path], Dispatcher],
) -> Summary:
    path = out.expanduser().absolute() if out else default_path(request, resumes=own.is_named)
    if (earlier := RunFolder.find(path, request)) and earlier.is_reported():
        raise FinishedAlready(path)

    with exclusively(path), open_pool(path) as pool:
        run = begin(path, request, pool.offer)
        entrant = Entrant(scored_name(models, own), None if own.is_named else run.plan.id)
        settings = request.settings
        is_named = settings.memory and not (settings.inherits_memory and entrant.name)
        scored = None if is_named else entrant
        try:
            for iteration in run.plan.iterations:
                title = f"Iteration {iteration}" if request.iterations else Path(request.suite).name
                shown = partial(progress, title)
                iterate(run, iteration, pool, models, shown, max_cost, written, scored)
        except Fault as error:
            if write_reports(run).complete:  # Only learning failed, which no summary would show.
                raise
            console().print(printable(f"magnet: {error}"), style="red")
        except KeyboardInterrupt:
            console().print(f"Interrupted. The same command resumes {path}")
            raise
        finally:
            summary = write_reports(run, gates)
    return summary


def _settled(request: RunRequest, settings: Settings, devices: tuple[str, ...]) -> RunRequest:
    """With all that bears on the results, and nothing that a resumed sweep may change."""
    kept = settings.model_copy(
        update={"device": (phones.SIM,) if phones.SIM in devices else (), "max_sweep_cost": None}
    )
    digest = ""
    if request.suite not in BUILT_IN:
        files = suite_files(Path(request.suite).expanduser())
        digest = sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    return request.model_copy(update={"settings": kept, "suite_digest": digest})
