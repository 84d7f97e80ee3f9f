"""Accept the repairs that `--repairs fail` held back."""

from pathlib import Path

from magnet.device import InputError
from magnet.memory import Memory, UnknownEntry
from magnet.memory.store.written import is_written
from magnet.runner.episode.events import EpisodeLog, read_log
from magnet.runner.episode.learning import learn_from
from magnet.runner.reports import write_reports
from magnet.runner.reports.findings import Repaired, repaired
from magnet.runner.runs.folder import EPISODES, PLAN, RunFolder, exclusively


def approve_repairs(memory: Memory, folder: Path) -> list[Repaired] | None:
    """Those of a run or of one of its episodes. None where the folder holds none back."""
    folder = folder.expanduser().resolve()
    is_episode = folder.parent.name == EPISODES
    path = folder.parents[1] if is_episode else folder
    if not (path / PLAN).is_file():
        return None
    run = RunFolder.open(path)
    episodes = [folder] if is_episode else sorted((path / EPISODES).glob("[!.]*/"))
    logs = [log for log in map(read_log, episodes) if log and log.finished.outcome != "passed"]
    if not (waiting := [log for log in logs if log.waits]):
        is_unverified = any(log.finished.outcome == "unverified" for log in logs)
        if not is_unverified and any(log.finished.held == "waiting" for log in logs):
            raise InputError(f"The repairs in {folder} have been approved already.")
        return None
    for log in waiting:
        _require_targets(memory, log, run)
    with exclusively(path):
        for log in waiting:
            learn_from(log, run.plan.id, memory, None, approved=True)
        write_reports(run)
    return [one for log in waiting for one in repaired(run.log(log.started.job))]


def _require_targets(memory: Memory, log: EpisodeLog, run: RunFolder) -> None:
    """Approving them into another memory would use the approval up, and fix nothing."""
    for repair in (step.decision.repair for step in log.steps):
        try:
            if repair and not is_written(repair.target):
                memory.target(repair.target)
        except UnknownEntry:
            used = f" The run used {run.plan.offer.memory}." if run.plan.offer.memory else ""
            raise InputError(
                f"The memory in {memory.folder} does not know the controls that {log.folder} "
                f"repaired.{used} Name the right one with --memory."
            ) from None
