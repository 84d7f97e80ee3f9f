"""`magnet eval` on a data set: build memory from its source split, then mark the others."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from magnet.device import Fault, InputError
from magnet.device.formats.files import replace_file
from magnet.memory import Memory
from magnet.memory.record import Record
from magnet.runner.datasets.describer import Describer
from magnet.runner.datasets.grading import GradedStep, grade_steps
from magnet.runner.datasets.scores import Score, Scores
from magnet.runner.datasets.seeding import origin_of, seed
from magnet.runner.episode.events import Spend
from magnet.runner.episode.policies import Models
from magnet.runner.reports.console import counting
from magnet.runner.runs.folder import exclusively
from magnet.runner.runs.plan import differences, new_id
from magnet.runner.settings import Advice, Settings, data_folder
from magnet.runner.terminal import console, printable
from magnet.tasks.datasets import Dataset, Recording, check_pictures, load
from magnet.tasks.datasets.splits import Split, Splits, read_domains, split

EXAM, PREDICTIONS, SUMMARY, MEMORY = "eval.json", "predictions.jsonl", "summary.json", "memory"


class Exam(Record):
    """What was asked for. `episodes` stands for which episodes fell into which split."""

    dataset: Dataset
    splits: tuple[str, ...] = ()
    limit: int | None = None
    seed: int = 0
    ablate: bool = False
    describe: bool = False
    settings: Settings = Settings()
    episodes: str = ""

    @property
    def arms(self) -> tuple[Advice, ...]:
        return get_args(Advice) if self.ablate else (self.settings.advice,)


def evaluate(exam: Exam, root: Path, domains: Path | None, out: Path | None) -> Scores:
    """Every mark is saved as it is made, so the same command and `out` go on after a fault."""
    settings, dataset = exam.settings, exam.dataset
    if domains and dataset != "amex":
        raise InputError("--domains groups the apps of AMEX. Leave it out for other data sets.")
    splits = split(dataset, root, exam.seed, read_domains(domains) if domains else None)
    source, tested = splits.get("source", []), _tested(exam, splits, root)
    models = Models.open(settings.model_copy(update={"recall": True, "look_ahead": "off"}))
    if models is None:
        raise InputError("An offline evaluation scores a model. Name one with --model.")
    learned = source if settings.learn and exam.arms != ("none",) else []
    check_pictures(dataset, [*learned, *(path for files in tested.values() for path in files)])

    path = out.expanduser().absolute() if out else data_folder() / "runs" / f"{dataset}-{new_id()}"
    with exclusively(path), Memory(settings.memory or path / MEMORY) as memory:
        _begin(path, exam, splits)
        try:
            if learned:
                describer = Describer(models.planner) if exam.describe else None
                seeded = seed(memory, dataset, learned, describer)
                console().print(f"Source split: {seeded}.")
            describing = models.spend()
            lines = _grade_all(exam, tested, models, memory, path / PREDICTIONS)
        except (Fault, KeyboardInterrupt):
            console().print(printable(f'To resume, repeat the command with --out "{path}"'))
            raise
        recordings = [recording for _, recording in _recordings(dataset, tested)]
        seen = {recording.id for recording in recordings if memory.has_seen(recording.goal)}
        groups = defaultdict(list)
        for line in lines:
            groups[line.split, line.memory].append(line)
        stats = memory.stats()
        scores = Scores(
            dataset=dataset,
            model=models.name,
            folder=str(path),
            source_episodes=len(source),
            workflows=stats.workflows,
            targets=stats.targets,
            leaked=sum(memory.has(origin_of(dataset, recording)) for recording in recordings),
            spend=sum((line.spend for line in lines), describing),
            results=tuple(Score.of(group, seen) for group in groups.values()),
        )
        replace_file(path / SUMMARY, f"{scores.model_dump_json(indent=2)}\n".encode())
    return scores


def _tested(exam: Exam, splits: Splits, root: Path) -> Splits:
    offered: Splits = {name: files for name, files in splits.items() if name != "source"}
    if not offered:
        raise InputError(f"{root} has no episode left to score. Name the whole data set's folder.")
    if lacking := [name for name in exam.splits if name not in offered]:
        fix = " The ds split needs --domains." if exam.dataset == "amex" and "ds" in lacking else ""
        raise InputError(f"{root} has no split {lacking[0]}, only {', '.join(offered)}.{fix}")
    return {
        name: files[: exam.limit]
        for name, files in offered.items()
        if name in exam.splits or not exam.splits
    }


def _begin(path: Path, exam: Exam, splits: Splits) -> None:
    """Make the folder this exam's, or check that it is."""
    names = ascii({name: [file.name for file in files] for name, files in splits.items()})
    exam = exam.model_copy(
        update={
            "episodes": hashlib.sha256(names.encode()).hexdigest()[:12],
            "settings": exam.settings.model_copy(update={"max_sweep_cost": None}),
        }
    )
    if not (path / EXAM).exists():
        if taken := [name for name in (PREDICTIONS, SUMMARY, MEMORY) if (path / name).exists()]:
            raise InputError(
                f"{path} is not an evaluation, and its {taken[0]} would be changed. "
                "Name another --out."
            )
        replace_file(path / EXAM, exam.model_dump_json(indent=2).encode())
        return
    try:
        changes = differences(Exam.model_validate_json((path / EXAM).read_bytes()), exam)
    except ValidationError:
        raise InputError(f"{path / EXAM} is damaged. Name another --out.") from None
    if changes:
        raise InputError(
            f"{path} holds another evaluation: {'; '.join(changes)}. "
            "Repeat its command to resume it, or name another --out."
        )
    if (path / SUMMARY).exists():
        raise InputError(
            f"{path} is finished already, so nothing was run. Its scores are in {SUMMARY}. "
            "Name another --out to run again."
        )


def _grade_all(
    exam: Exam, tested: Splits, models: Models, memory: Memory, file: Path
) -> list[GradedStep]:
    lines = _saved(file)
    done = defaultdict(set)
    for line in lines:
        done[line.episode, line.memory].add(line.step)
    spent, cap = sum((line.spend for line in lines), Spend()), exam.settings.max_sweep_cost
    steps = sum(len(recording.steps) for _, recording in _recordings(exam.dataset, tested))
    left = steps * len(exam.arms) - len(lines)

    def grades() -> Iterator[GradedStep]:
        for name, recording in _recordings(exam.dataset, tested):
            for advice in exam.arms:
                settings = exam.settings.model_copy(update={"advice": advice})
                had = done[recording.id, advice]
                if len(had) < len(recording.steps):
                    yield from grade_steps(recording, name, settings, models, memory, had)

    with file.open("ab", buffering=0) as saved, counting("Scoring steps", left) as tick:
        waiting = grades()
        for _ in range(left):
            if cap is not None and spent.cost >= cap:
                raise Fault(
                    f"Scoring has cost ${spent.cost:.2f}, which reaches its cap of ${cap:g}. "
                    "Raise --max-sweep-cost."
                )
            lines.append(line := next(waiting))
            saved.write(line.model_dump_json().encode() + b"\n")
            spent += line.spend
            tick()
    return lines


def _saved(file: Path) -> list[GradedStep]:
    """The whole lines. One that a kill cut short is dropped, from the file too."""
    *whole, torn = (file.read_bytes() if file.exists() else b"").split(b"\n")
    try:
        lines = [GradedStep.model_validate_json(line) for line in whole]
    except ValidationError:
        raise InputError(f"{file} is damaged. Remove it to score again.") from None
    if torn:
        replace_file(file, b"".join(line + b"\n" for line in whole))
    return lines


def _recordings(dataset: Dataset, splits: Splits) -> Iterator[tuple[Split, Recording]]:
    return ((name, load(dataset, file)) for name, files in splits.items() for file in files)
