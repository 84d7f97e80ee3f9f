"""Join the shards of a sweep into the run that one machine would have made."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from loguru import logger

from magnet.device import InputError
from magnet.memory import Memory
from magnet.memory.store.written import Written
from magnet.runner.authoring.folder import read_written
from magnet.runner.episode.events import read_log
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.policies import Models, calls_kept
from magnet.runner.reports import Gates, Summary, write_reports
from magnet.runner.runs.folder import RunFolder, exclusively
from magnet.runner.runs.plan import RunPlan, differences


def report_on(
    paths: Sequence[Path],
    out: Path | None,
    memory: Path | None,
    gates: Gates | None,
    models: Models | None = None,
) -> Summary:
    """Report on one run in place, or on shards in `out`, and learn what is new into `memory`."""
    runs = [RunFolder.open(path.absolute()) for path in paths]
    if out is None and len(runs) > 1:
        raise InputError("Merging shards needs a folder to put them in. Pass --out DIR.")
    path = out.absolute() if out else runs[0].path
    with exclusively(path):
        run = runs[0] if [run.path for run in runs] == [path] else merge(runs, path)
        if memory:
            with Memory(memory) as opened, opened.beside(_functions_of(runs, memory)):
                for iteration in run.plan.iterations:
                    for log in run.logs(iteration):
                        with calls_kept(models, log.folder):
                            learn_from(log, run.plan.id, opened, models)
        return write_reports(run, gates)


def merge(shards: Sequence[RunFolder], path: Path) -> RunFolder:
    """A missing shard's episodes count as not run, and can be merged into the same folder later."""
    first = _whole(shards[0].plan)
    taken: dict[tuple[int, int], Path] = {}
    for shard in shards:
        plan, part = _whole(shard.plan), shard.plan.request.shard
        if part is None and len(shards) > 1:
            raise InputError(f"{shard.path} is not a shard. Only --shard runs can be merged.")
        part = part or (1, 1)
        if part in taken:
            raise InputError(f"{taken[part]} and {shard.path} are both shard {part[0]}/{part[1]}.")
        changes = differences(first.request, plan.request) + differences(first.offer, plan.offer)
        changes += [f"it is one of {part[1]} shards" for other in taken if other[1] != part[1]][:1]
        if changes:
            raise InputError(
                f"{shard.path} is from another sweep than {shards[0].path}: {'; '.join(changes)}."
            )
        taken[part] = shard.path

    merged = RunFolder.find(path, first.request) or RunFolder.create(path, first)
    for shard in shards:
        for log in (log for number in first.iterations for log in shard.logs(number)):
            target = merged.episode(log.started.job)
            if (there := read_log(target)) and there.started != log.started:
                raise InputError(f"{path} holds the episodes of another run. Name another --out.")
            if not there:
                _copy_whole(log.folder, target)
    return merged


def _functions_of(runs: Sequence[RunFolder], memory: Path) -> Written:
    """Those of `--workflows`. Without them, the controls that they touched cannot be remembered."""
    named = [folder for run in runs if (folder := run.plan.request.settings.workflows)]
    found = next(filter(Path.exists, named), None)
    if named and not found:
        logger.warning("{} is not here, so its functions' controls are not learned.", named[0])
    return read_written(found, lambda: memory)


def _whole(plan: RunPlan) -> RunPlan:
    """Without what may differ from one machine to the next."""
    settings = plan.request.settings.model_copy(update={"memory": None, "workflows": None})
    request = plan.request.model_copy(update={"shard": None, "settings": settings})
    offer = plan.offer.model_copy(update={"memory": ""})
    return plan.model_copy(update={"request": request, "offer": offer})


def _copy_whole(source: Path, target: Path) -> None:
    draft = target.with_name(f".{target.name}.part")
    shutil.copytree(source, draft, dirs_exist_ok=True)
    draft.rename(target)
