"""`magnet prune`."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import options
from magnet.runner.terminal import console, print_json, printable


def prune(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="It holds runs. Default: runs in the data folder."),
    ] = None,
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE", help="Delete runs older than this, such as 30d.")
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="Delete the oldest until the rest fit, such as 5GB."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be deleted.")
    ] = False,
    memory: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A further memory, whose sources must be kept."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Delete finished runs by age or size. Those that a memory came from are kept."""
    from rich.filesize import decimal

    from magnet.runner.runs import pruning
    from magnet.runner.runs.folder import PLAN
    from magnet.runner.settings import data_folder, load_settings

    if older_than is None and max_size is None:
        raise InputError("Say which runs to delete, with --older-than 30d or --max-size 5GB.")
    seconds = None if older_than is None else pruning.age_in_seconds(older_than)
    size = None if max_size is None else pruning.size_in_bytes(max_size)
    runs = folder.expanduser().absolute() if folder else data_folder() / "runs"
    if folder and (not runs.is_dir() or (runs / PLAN).exists()):
        what = "is a run itself" if runs.is_dir() else "is not a folder"
        raise InputError(f"{runs} {what}. Name the folder that holds your runs.")
    settings = load_settings(memory=memory)
    defaults = settings.model_copy(update={"memory": None})
    memories = {one.memory_folder(sim) for one in (settings, defaults) for sim in (True, False)}

    out, due = console(stderr=as_json), []
    verb = "Would delete" if dry_run else "Deleted"
    for run in (
        pruning.prune(runs, seconds, size, sorted(memories), dry_run) if runs.exists() else ()
    ):
        due.append(run)
        said = f"Kept {run.path.name}: {run.kept}." if run.kept else f"{verb} {run.path.name}"
        out.print(printable(said), style="dim" if run.kept else None)
    gone = [run for run in due if not run.kept]
    freed = sum(run.size for run in gone)
    out.print(printable(f"{verb} {len(gone)} of the runs in {runs}: {decimal(freed)}."))
    if as_json:
        kept = {str(run.path): run.kept for run in due if run.kept}
        deleted = [run.path for run in gone]
        print_json({"deleted": deleted, "kept": kept, "bytes": freed, "dry_run": dry_run})
