"""An evaluation's figures: the contents of its summary.json."""

from collections.abc import Container, Sequence

from magnet.memory.record import Record
from magnet.runner.datasets.grading import GradedStep
from magnet.runner.episode.events import Spend
from magnet.runner.reports import words
from magnet.runner.settings import Advice
from magnet.tasks.datasets import DATASETS, Dataset, scoring
from magnet.tasks.datasets.splits import Split


class Score(Record):
    """One split with one choice of memory. Rates run from 0 to 1, and are None for no steps.

    `grounding` is over the `clicks` that were both recorded and predicted. `unusable` steps got no
    reply that could be used, and are wrong. The `unseen` steps are those of goals that memory does
    not know word for word.
    """

    split: Split
    memory: Advice
    episodes: int
    steps: int
    step_success: float | None
    type_accuracy: float | None
    clicks: int
    grounding: float | None
    unusable: int
    unseen_steps: int
    unseen_step_success: float | None
    steps_with_workflow: int
    steps_with_patch: int

    @classmethod
    def of(cls, lines: Sequence[GradedStep], seen: Container[str]) -> "Score":
        grades = [line.mark for line in lines]
        unseen = [line.mark for line in lines if line.episode not in seen]
        banks = [bank for line in lines for bank in {use.bank for use in line.uses}]
        return cls(
            split=lines[0].split,
            memory=lines[0].memory,
            episodes=len({line.episode for line in lines}),
            steps=len(lines),
            step_success=scoring.step_success(grades),
            type_accuracy=scoring.type_accuracy(grades),
            clicks=sum(one.grounded is not None for one in grades),
            grounding=scoring.grounding(grades),
            unusable=sum(line.predicted is None for line in lines),
            unseen_steps=len(unseen),
            unseen_step_success=scoring.step_success(unseen),
            steps_with_workflow=banks.count("procedural"),
            steps_with_patch=banks.count("stationary"),
        )


class Scores(Record):
    """`leaked` counts the scored episodes that memory had itself learned from."""

    dataset: Dataset
    model: str
    folder: str
    source_episodes: int
    workflows: int
    targets: int
    leaked: int
    spend: Spend
    results: tuple[Score, ...]

    def table(self) -> words.Table:
        return words.Table(
            ("Split", "Memory", "Episodes", "Steps", "SR", "Grd", "SR, unseen goals", "Unusable"),
            [
                (
                    one.split,
                    one.memory,
                    str(one.episodes),
                    str(one.steps),
                    *map(_percent, (one.step_success, one.grounding, one.unseen_step_success)),
                    str(one.unusable),
                )
                for one in self.results
            ],
        )

    def notes(self) -> list[str]:
        spend = self.spend
        cost = ", price unknown" if spend.unpriced_calls else f", ${spend.cost:.2f}"
        lines = [
            f"{DATASETS[self.dataset].title}, offline. Model: {self.model}. "
            f"{words.counted(spend.calls, 'call')}, {spend.tokens:,} tokens{cost}.",
            f"Memory holds {words.counted(self.workflows, 'workflow')} and "
            f"{words.counted(self.targets, 'target')}; the source split has "
            f"{words.counted(self.source_episodes, 'episode')}.",
        ]
        if self.leaked:
            lines.append(
                f"These figures are no fair test: memory had learned from {self.leaked} of the "
                "scored episodes. Leave out --memory to build one from the source split alone."
            )
        return [*lines, f"Predictions and figures: {self.folder}"]


def _percent(rate: float | None) -> str:
    return "-" if rate is None else f"{rate * 100:.2f}"
