"""The same sweep with the model shown no memory, each memory, and both."""

from pathlib import Path
from typing import get_args

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.memory.record import Record
from magnet.runner.reports import words
from magnet.runner.reports.summary import Figures, summarise
from magnet.runner.runs.folder import FinishedAlready, RunFolder
from magnet.runner.runs.plan import RunRequest, new_id
from magnet.runner.settings import Advice, Settings, data_folder
from magnet.runner.sweeps.launch import run_sweep
from magnet.runner.terminal import console

_OFF = {"recall": False, "learn": False, "look_ahead": "off"}


class Ablation(Record):
    """The contents of ablation.json. Each arm is a run, in the folder of its name."""

    label: str
    folder: str
    complete: bool
    arms: dict[Advice, Figures]

    def table(self) -> words.Table:
        return words.Table(
            ("Memory", "Passed", "95% interval", "Errors", "Model calls", "Tokens"),
            [
                (
                    advice,
                    f"{figures.passed}/{figures.planned}",
                    " to ".join(map(words.share, figures.interval)),
                    str(figures.outcomes.get("error", 0)),
                    str(figures.model_calls),
                    f"{figures.tokens:,}",
                )
                for advice, figures in self.arms.items()
            ],
        )


def ablate(
    request: RunRequest, settings: Settings, out: Path | None, yes: bool, ray: str | None
) -> Ablation:
    """Recall, look-ahead and learning are off, so that memory reaches the model in no other way."""
    if not (settings.model or settings.planner or settings.actor):
        raise InputError("--ablate measures what memory gives a model. Name one with --model.")
    path = out.expanduser().absolute() if out else data_folder() / "runs" / f"ablate-{new_id()}"
    if out is None:
        console().print(f'To resume, add --out "{path}"')
    arms: dict[Advice, Figures] = {}
    left, has_run = settings.max_sweep_cost, False
    for advice in get_args(Advice):
        console().print(f"Memory: {advice}", style="bold")
        changes = {"advice": advice, "max_sweep_cost": left, **_OFF}
        try:
            summary = run_sweep(
                request, settings.model_copy(update=changes), path / advice, None, yes, ray
            )
            has_run = True
        except FinishedAlready:
            summary = summarise(RunFolder.open(path / advice))
        figures = arms[advice] = summary.iterations[-1]
        left = None if left is None else max(0, left - summary.cost)
        measured = summary.complete and set(figures.outcomes) != {"error"}
        if not measured:
            break
    ablation = Ablation(label=summary.label, folder=str(path), complete=measured, arms=arms)
    replace_file(path / "ablation.json", f"{ablation.model_dump_json(indent=2)}\n".encode())
    if measured and not has_run:
        raise FinishedAlready(path)
    return ablation
