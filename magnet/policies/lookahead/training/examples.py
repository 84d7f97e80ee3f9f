"""Examples of (screen, action, next screen), each with a reference description."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

from magnet.device import Action, InputError, Screen, Trajectory
from magnet.device.formats.files import read_file
from magnet.policies.lookahead.change_by_region import REGIONS, describe_change
from magnet.policies.lookahead.prediction import placed_in_words, render
from magnet.policies.models import Message, Model, ModelError, Picture
from magnet.policies.planner.asking import ask_for
from magnet.policies.planner.changes import changed
from magnet.policies.planner.view import View
from magnet.policies.training.loop import TrainingProgress, Watch

DESCRIPTIONS = "descriptions.jsonl"
_HELD_OUT = 0.1


@dataclass(frozen=True)
class Example:
    """The goal serves only to split the examples and to measure action consistency."""

    goal: str
    before: Screen
    action: Action
    after: Screen
    description: str = ""

    @property
    def key(self) -> str:
        parts = (self.before.screenshot, str(self.action).encode(), self.after.screenshot)
        return hashlib.sha256(b"".join(part or b"" for part in parts)).hexdigest()[:24]


def collect(trajectories: Iterable[Trajectory]) -> list[Example]:
    """Each distinct step that has both screenshots and changed something."""
    examples: dict[str, Example] = {}
    for trajectory in trajectories:
        for step, following in pairwise(trajectory.steps):
            before, after = step.screen, following.screen
            acts = step.action.action_type not in ("wait", "answer", "status")
            # On copies, since a screen keeps its picture once that is decoded.
            if acts and before.screenshot and after.screenshot:
                example = Example(trajectory.goal, replace(before), step.action, replace(after))
                if changed(replace(before), replace(after)):
                    examples.setdefault(example.key, example)
    if not examples:
        raise InputError(
            "There is nothing to train on: no step changed the screen and has a screenshot before "
            "and after it. Name demos or runs with screenshots."
        )
    return list(examples.values())


def describe(
    examples: Sequence[Example], model: Model | None, folder: Path, watch: Watch | None = None
) -> list[Example]:
    """By the model, whose descriptions are kept in the folder as they come, or by the trees."""
    if model is None:
        return [
            replace(one, description=describe_change(one.before, one.action, one.after))
            for one in examples
        ]
    path = folder / DESCRIPTIONS
    known = _read(path, model.name)
    for number, example in enumerate(examples, 1):
        if (key := example.key) not in known:
            known[key] = _ask(model, example)
            entry = {"model": model.name, "key": key, "description": known[key]}
            with path.open("a", encoding="utf-8") as file:
                file.write(f"\n{json.dumps(entry)}")
        if watch:
            watch(TrainingProgress(number, len(examples), {}))
    return [replace(one, description=known[one.key]) for one in examples]


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those of a tenth of the goals. One goal leaves none held out."""
    random = Random(seed)
    goals = sorted({example.goal for example in examples})
    held = random.sample(goals, max(1, round(len(goals) * _HELD_OUT)) if len(goals) > 1 else 0)
    rest = [example for example in examples if example.goal in held]
    return [one for one in examples if one.goal not in held], random.sample(rest, len(rest))


def digest(examples: Iterable[Example]) -> str:
    said = json.dumps([(example.key, example.description) for example in examples])
    return hashlib.sha256(said.encode()).hexdigest()[:12]


def _ask(model: Model, example: Example) -> str:
    screens = {"Before:": example.before, "After:": example.after}
    pictures = (
        Picture(image, caption=caption)
        for caption, screen in screens.items()
        if (image := View(replace(screen), model.profile).picture())
    )
    action = placed_in_words(example.before, example.action)
    prompt = render("reference", package=example.before.package, action=action, regions=REGIONS)
    text = ask_for(model, Message("user", (*pictures, prompt)), "description", retries=2)
    if not text or not text.strip():
        raise ModelError(
            f"{model.name} gave no description of {action}. Repeat the command to go on, "
            "or name another --describer."
        )
    return " ".join(text.split())


def _read(path: Path, model: str) -> dict[str, str]:
    """A line that was torn is asked for again."""
    known = {}
    for line in read_file(path, 10**9).splitlines() if path.exists() else ():
        try:
            entry = json.loads(line)
            if entry["model"] == model:
                known[entry["key"]] = str(entry["description"])
        except (ValueError, KeyError, TypeError):
            continue
    return known
