"""A sweep from the command line: choose phones and a folder, run, and always report."""

from functools import partial
from hashlib import sha256
from pathlib import Path

from magnet.device import Fault
from magnet.runner import phones
from magnet.runner.folder import RunFolder, default_path, exclusively
from magnet.runner.mind import Models
from magnet.runner.plan import Request
from magnet.runner.reports import Gates, Summary, write_reports
from magnet.runner.reports.console import progress
from magnet.runner.settings import Settings
from magnet.runner.sweeps.pool import Pool
from magnet.runner.sweeps.schedule import begin, iterate
from magnet.runner.terminal import ask, attended, console, printable
from magnet.tasks.suites import BUILT_IN, check_suite, needs_browser, needs_simulated_phone


def run_sweep(
    request: Request, settings: Settings, out: Path | None, gates: Gates | None, yes: bool
) -> Summary:
    """A sweep that a fault stops is returned unfinished, after saying why."""
    check_suite(request.suite)
    models = Models.open(settings)
    if needs_browser(request.suite) and not settings.device:
        settings = settings.model_copy(update={"device": (phones.BROWSER,)})
    devices = phones.choose(settings, needs_simulated_phone(request.suite))
    request = _settled(request, settings, devices)
    path = out.expanduser().absolute() if out else default_path(request)
    RunFolder.find(path, request)

    with exclusively(path), Pool(request, devices, path, yes, ask if attended() else None) as pool:
        run = begin(path, request, pool.offer)
        if run.is_finished():
            console().print(f"{path} is finished already. Name another --out to run again.")
        try:
            for iteration in run.plan.iterations:
                title = f"Iteration {iteration}" if request.iterations else Path(request.suite).name
                shown = partial(progress, title)
                iterate(run, iteration, pool, models, shown, settings.max_sweep_cost)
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


def _settled(request: Request, settings: Settings, devices: tuple[str, ...]) -> Request:
    """With all that bears on the results, and nothing that a resumed sweep may change."""
    kept = settings.model_copy(
        update={"device": (phones.SIM,) if phones.SIM in devices else (), "max_sweep_cost": None}
    )
    digest = ""
    if request.suite not in BUILT_IN:
        digest = sha256(Path(request.suite).expanduser().read_bytes()).hexdigest()
    return request.model_copy(update={"settings": kept, "suite_digest": digest})
