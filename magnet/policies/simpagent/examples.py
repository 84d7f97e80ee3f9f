"""Training examples: one for each step of a good trajectory that has its screenshot."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from PIL.Image import Image

from magnet.device import InputError, Trajectory
from magnet.memory.targets.traits import label_of
from magnet.policies.models import Message, Picture
from magnet.policies.planner.changes import action_in_words
from magnet.policies.planner.short_prompt import terse_messages, terse_reply
from magnet.policies.protocol import Situation
from magnet.policies.simpagent.recipe import Recipe
from magnet.policies.training.loop import TrainingProgress, Watch


@dataclass(frozen=True)
class Examples:
    """`places` holds each example's trajectory and step, and `digest` stands for them all.

    `skipped` counts the trajectories that were left out, by the reason.
    """

    trajectories: Sequence[Trajectory]
    places: tuple[tuple[int, int], ...]
    digest: str
    skipped: Mapping[str, int]

    def pose(self, index: int, recipe: Recipe, random: Random) -> tuple[list[Message], str]:
        """The prompt that the actor would get at this step, perhaps masked, and its reply."""
        number, at = self.places[index]
        trajectory, profile = self.trajectories[number], recipe.profile
        screen, action = trajectory.steps[at].screen, trajectory.steps[at].action
        subtask = ""
        if random.random() < recipe.guided and action.action_type not in ("status", "answer"):
            touched = screen.at(action.point) if action.point else None
            if not action.point or action.direction or (touched and label_of(screen, touched)):
                subtask = action_in_words(screen, action)
        situation = Situation(trajectory.goal, screen, trajectory.steps[:at])
        (message,) = terse_messages(situation, profile, subtask)
        if random.random() < recipe.masking:
            parts = tuple(
                replace(part, image=mask(part.image, recipe.mask_sides, random))
                if isinstance(part, Picture) and part.kind == "screen"
                else part
                for part in message.parts
            )
            message = replace(message, parts=parts)
        return [message], terse_reply(action, screen, profile)


def examples_in(
    trajectories: Sequence[Trajectory], unverified: bool = False, watch: Watch | None = None
) -> Examples:
    """From those that passed, and with `unverified` also from those that nothing checked."""
    places: list[tuple[int, int]] = []
    skipped: Counter[str] = Counter()
    digest = hashlib.sha256()
    for number, trajectory in enumerate(trajectories):
        pictured = [at for at, step in enumerate(trajectory.steps) if step.screen.screenshot]
        if trajectory.outcome not in ("passed", "unverified" if unverified else "passed"):
            skipped[trajectory.outcome] += 1
        elif not pictured:
            skipped["without screenshots"] += 1
        else:
            places += [(number, at) for at in pictured]
            steps = [
                (s.action.model_dump(exclude_defaults=True), zlib.crc32(s.screen.screenshot or b""))
                for s in trajectory.steps
            ]
            digest.update(ascii((trajectory.goal, steps)).encode())
        if watch:
            watch(TrainingProgress(number + 1, len(trajectories), {}))
    if not places:
        reasons = (
            ", ".join(f"{count} {reason}" for reason, count in skipped.items()) or "none found"
        )
        fix = " --unverified takes unchecked episodes too." if skipped["unverified"] else ""
        raise InputError(f"Training needs episodes that passed, with screenshots: {reasons}.{fix}")
    return Examples(trajectories, tuple(places), digest.hexdigest()[:12], dict(skipped))


def mask(image: Image, sides: tuple[float, float], random: Random) -> Image:
    """A copy with one black rectangle, wholly inside it. The target is not spared."""
    width, height = (round(random.uniform(*sides) * side) for side in image.size)
    left, top = random.randint(0, image.width - width), random.randint(0, image.height - height)
    masked = image.copy()
    masked.paste("black", (left, top, left + width, top + height))
    return masked
