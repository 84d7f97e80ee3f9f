"""A whole training: the examples, each stage that is asked for, and held-out figures around it."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from magnet.device import Trajectory
from magnet.device.formats.files import replace_file
from magnet.memory.record import Record
from magnet.policies.lookahead.painter import PicturesCard
from magnet.policies.lookahead.training.examples import Example, collect, describe, split
from magnet.policies.lookahead.training.metrics import action_consistency, psnr, ssim
from magnet.policies.lookahead.training.pictures import PainterInTraining
from magnet.policies.lookahead.training.reward import Judge, penalised
from magnet.policies.lookahead.training.words import DescriberInTraining
from magnet.policies.lookahead.tuned import GRPO, PICTURES, WORDS, screenshot
from magnet.policies.models import Model
from magnet.policies.training.loop import Schedule, TrainingProgress, Watch, require_training

METRICS = "metrics.json"

Show = Callable[[str], AbstractContextManager[Watch]]
Figures = dict[str, float]


class Course(Record):
    """`held_out` caps the examples that are measured on."""

    stages: tuple[Literal["words", "grpo", "pictures"], ...] = Field(min_length=1)
    base: str
    image_base: str
    words: Schedule
    grpo: Schedule
    pictures: Schedule
    rank: PositiveInt = 32
    side: int = Field(default=1024, ge=64)
    reply_tokens: PositiveInt = 512
    pixels: int = Field(default=1024 * 1024, ge=64 * 64)
    sampling_steps: PositiveInt = 40
    held_out: NonNegativeInt = 32
    seed: NonNegativeInt = 0


class Stage(Record):
    """`before` and `after` are means over held-out examples, and empty where there are none."""

    steps: int
    before: Figures
    after: Figures


class Outcome(Record):
    examples: int
    held_out: int
    describer: str
    judge: str
    stages: dict[str, Stage]


def train(
    trajectories: Iterable[Trajectory],
    course: Course,
    out: Path,
    show: Show,
    describer: Model | None = None,
    judge: Model | None = None,
) -> Outcome:
    """Goes on from whatever an earlier call left in `out`."""
    needed = {WORDS: "peft", GRPO: "trl", PICTURES: "diffusers"}
    require_training(*{"peft", *(needed[stage] for stage in course.stages)})
    examples = collect(trajectories)
    out.mkdir(parents=True, exist_ok=True)
    with show("describing") as watch:
        taught, held = split(describe(examples, describer, out, watch), course.seed)
    run = _Run(course, taught, held[: course.held_out], Judge(judge), out, show)
    stages = run.stage_one() if {WORDS, GRPO} & {*course.stages} else {}
    if PICTURES in course.stages:
        gc.collect()  # The first stage's model must leave the GPU.
        stages[PICTURES] = run.stage_two()
    outcome = Outcome(
        examples=len(taught),
        held_out=len(run.held),
        describer=describer.name if describer else "tree difference",
        judge=run.judge.name,
        stages=stages,
    )
    replace_file(out / METRICS, outcome.model_dump_json(indent=1).encode())
    return outcome


@dataclass(frozen=True)
class _Run:
    course: Course
    taught: Sequence[Example]
    held: Sequence[Example]
    judge: Judge
    out: Path
    show: Show

    def stage_one(self) -> dict[str, Stage]:
        course, stages = self.course, dict[str, Stage]()
        model = DescriberInTraining(
            course.base, course.rank, course.side, course.reply_tokens, course.seed
        )

        def measure(example: Example) -> Figures:
            text = model.tuned.describe(example.before, example.action)
            score = self.judge.score(text, example.description)
            figures = {
                "loss": float(model.loss(example)),
                "judge_score": score,
                "reward": penalised(score, text, example.description),
            }
            if GRPO in course.stages:
                rewards = (
                    self.judge.reward(t, example.description) for t in model.samples(example)
                )
                figures["sampled_reward"] = mean(rewards)
            if agent := self.judge.model:
                figures["action_consistency"] = action_consistency(agent, example, text)
            return figures

        if WORDS not in course.stages:
            model.restore(self.out / WORDS)
        figures = self._measured(measure)
        if WORDS in course.stages:
            with self.show(WORDS) as watch:
                steps = model.imitate(self.taught, course.words, self.out / WORDS, watch)
            stages[WORDS] = Stage(steps=len(steps), before=figures, after=self._measured(measure))
            figures = stages[WORDS].after
        if GRPO in course.stages:
            with self.show(GRPO) as watch:
                steps = model.reinforce(
                    self.taught, self.judge, course.grpo, self.out / GRPO, watch
                )
            stages[GRPO] = Stage(steps=len(steps), before=figures, after=self._measured(measure))
        return stages

    def stage_two(self) -> Stage:
        course = self.course
        card = PicturesCard(
            base=course.image_base, pixels=course.pixels, steps=course.sampling_steps
        )
        model = PainterInTraining(card, course.rank, course.seed)

        def measure(example: Example) -> Figures:
            before, after = screenshot(example.before), screenshot(example.after)
            drawn = model.painter.paint(before, example.description)
            same = before.resize(drawn.size)
            return {
                "loss": float(model.loss(example, Random(example.key))),
                "psnr": psnr(drawn, after),
                "ssim": ssim(drawn, after),
                "nothing_changes_psnr": psnr(same, after),
                "nothing_changes_ssim": ssim(same, after),
            }

        figures = self._measured(measure)
        with self.show(PICTURES) as watch:
            steps = model.imitate(self.taught, course.pictures, self.out / PICTURES, watch)
        return Stage(steps=len(steps), before=figures, after=self._measured(measure))

    def _measured(self, measure: Callable[[Example], Figures]) -> Figures:
        import torch

        rows: list[Figures] = []
        with self.show("measuring") as watch, torch.no_grad():
            for example in self.held:
                rows.append(measure(example))
                watch(TrainingProgress(len(rows), len(self.held), {}))
        return {name: round(mean(row[name] for row in rows), 4) for name in rows[0]} if rows else {}
