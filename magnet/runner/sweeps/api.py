"""`magnet.sweep` and `magnet.evolve`: the commands of those names, from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from magnet.device import Device, InputError
from magnet.device.formats.files import explain
from magnet.runner.own import Own
from magnet.runner.reports import Gates, Summary
from magnet.runner.runs import DEFAULT_SEED
from magnet.runner.runs.plan import RunRequest, selection
from magnet.runner.settings import load_settings
from magnet.runner.sweeps.launch import run_sweep
from magnet.runner.terminal import note_new_memory


def sweep(
    suite: str | Path,
    *,
    tasks: str | Iterable[str] | None = None,
    seed: int = DEFAULT_SEED,
    repeats: int = 1,
    out: str | Path | None = None,
    **keywords: object,
) -> Summary:
    """Run a suite's tasks, learn from them, write the reports into `out` and return the summary.

    Further keywords are `Agent`'s `policy`, `model`, `ranking`, `device` and `yes`, every setting,
    `tags` and `exclude_tags`, and `min_success` and `baseline`, which fill the summary's
    `shortfalls`.
    """
    if keywords.get("policy") is not None and keywords.get("recall") is None:
        keywords["recall"] = False
    asked = {"command": "sweep", "seed": seed, "repeats": repeats}
    return _carry_out(asked, suite, tasks, out, keywords)


def evolve(
    suite: str | Path,
    *,
    iterations: int = 3,
    tasks: str | Iterable[str] | None = None,
    seed: int = DEFAULT_SEED,
    repeats: int = 1,
    out: str | Path | None = None,
    **keywords: object,
) -> Summary:
    """Sweep iterations 0 to `iterations` with new seeds, learning in between.

    It takes what `sweep` takes. Recall stays in front of a `policy`, unless `recall` is false.
    """
    if keywords.get("learn") is False:
        raise InputError("evolve learns between its iterations. For learn=False, call sweep.")
    asked = {"command": "evolve", "seed": seed, "repeats": repeats, "iterations": iterations}
    return _carry_out(asked, suite, tasks, out, keywords | {"learn": True})


def _carry_out(
    asked: dict[str, object],
    suite: str | Path,
    tasks: str | Iterable[str] | None,
    out: str | Path | None,
    keywords: dict[str, Any],
) -> Summary:
    chosen = selection(tasks, keywords.pop("tags", None), keywords.pop("exclude_tags", None))
    try:
        request = RunRequest.model_validate(asked | chosen | {"suite": str(suite)})
    except ValidationError as error:
        raise explain(error, RunRequest, "Bad option") from None
    yes, ray = bool(keywords.pop("yes", False)), keywords.pop("ray", None)
    baseline = keywords.pop("baseline", None)
    gates = Gates.load(keywords.pop("min_success", None), Path(baseline) if baseline else None)
    opened: tuple[Device, ...] = ()
    if hasattr(keywords.get("device"), "observe"):
        opened = (keywords.pop("device"),)
    own, flags = Own.among(keywords)
    path = Path(out) if out else None
    settings = load_settings(**flags)
    note_new_memory(settings.memory)
    return run_sweep(request, settings, path, gates, yes, ray, own, opened)
