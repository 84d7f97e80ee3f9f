"""The training loop: AdamW with accumulated gradients, resumable to the bit, without pickle.

The trainers in transformers and trl pickle their optimiser, so this one keeps the weights, the
optimiser and the losses in one safetensors file. torch is imported on use.
"""

from __future__ import annotations

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random
from time import monotonic
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from magnet.device import Fault, InputError
from magnet.device.extras import require_extra
from magnet.memory.record import Record

CHECKPOINT = "checkpoint.safetensors"
_SAVE_SECONDS, _WARM_UP, _LARGEST_GRADIENT = 120, 0.01, 1.0


class Schedule(Record):
    """`steps` replaces `epochs`. A step takes `batch` examples, `micro_batch` at a time."""

    epochs: PositiveInt = 10
    steps: PositiveInt | None = None
    batch: PositiveInt = 64
    micro_batch: PositiveInt = 1
    learning_rate: Annotated[PositiveFloat, Field(allow_inf_nan=False)] = 3e-5
    cosine: bool = False
    seed: NonNegativeInt = 0

    def length(self, examples: int) -> int:
        return self.steps or math.ceil(self.epochs * examples / min(self.batch, examples))

    def rate(self, step: int, steps: int) -> float:
        warm = min(1, (step + 1) / math.ceil(_WARM_UP * steps))
        decay = (1 + math.cos(math.pi * step / steps)) / 2 if self.cosine else 1
        return self.learning_rate * warm * decay


@dataclass(frozen=True)
class TrainingProgress:
    """`step` of `steps` are done. `losses` are the means over that step's examples."""

    step: int
    steps: int
    losses: Mapping[str, float]


Watch = Callable[[TrainingProgress], None]
Loss = Callable[[Sequence[int], Random], Mapping[str, Any]]


def require_training(*modules: str) -> None:
    require_extra("train", "torch", "transformers", *modules)


def optimise(
    network: Any,
    loss: Loss,
    examples: int,
    schedule: Schedule,
    folder: Path,
    identity: Mapping[str, object],
    watch: Watch | None = None,
) -> list[TrainingProgress]:
    """Train the parameters that require gradients, going on from the folder's checkpoint.

    `loss` gives named mean losses for some examples, by number; the one named "loss" is minimised.
    A checkpoint is refused where `identity` (JSON values) or the schedule, length aside, differs.
    Returns every step, those before a resumption included.
    """
    import torch

    weights = {name: one for name, one in network.named_parameters() if one.requires_grad}
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0)
    fixed = schedule.model_dump(exclude={"epochs", "steps", "micro_batch"})
    described = json.loads(json.dumps({**identity, **fixed, "examples": examples}))
    checkpoint = _Checkpoint(folder / CHECKPOINT, weights, optimiser, described)
    history = checkpoint.load()
    steps, batch = schedule.length(examples), min(schedule.batch, examples)
    order = islice(_shuffled(examples, schedule.seed), len(history) * batch, None)
    saved_at = monotonic()
    for step in range(len(history), steps):
        random = Random(f"{schedule.seed} step {step}")
        torch.manual_seed(random.getrandbits(32))
        optimiser.zero_grad()
        try:
            losses = _accumulate(loss, list(islice(order, batch)), schedule.micro_batch, random)
            size = torch.nn.utils.clip_grad_norm_(weights.values(), _LARGEST_GRADIENT)
            if not (math.isfinite(losses["loss"]) and size.isfinite()):
                raise Fault(
                    f"Training diverged at step {step + 1}. Start anew with a lower learning rate."
                )
        except BaseException:  # The weights are whole here, which they are not during an update.
            checkpoint.save(history)
            raise
        optimiser.param_groups[0]["lr"] = schedule.rate(step, steps)
        optimiser.step()
        history.append(losses)
        if monotonic() - saved_at > _SAVE_SECONDS or step + 1 == steps:
            checkpoint.save(history)
            saved_at = monotonic()
        if watch:
            watch(TrainingProgress(step + 1, steps, losses))
    return [TrainingProgress(step, len(history), losses) for step, losses in enumerate(history, 1)]


def _shuffled(examples: int, seed: int) -> Iterator[int]:
    for epoch in count():
        yield from Random(f"{seed} epoch {epoch}").sample(range(examples), examples)


def _accumulate(loss: Loss, batch: list[int], at_once: int, random: Random) -> dict[str, float]:
    import torch

    means: dict[str, float] = defaultdict(float)
    for start in range(0, len(batch), at_once):
        some = batch[start : start + at_once]
        share = len(some) / len(batch)
        try:
            losses = loss(some, random)
            (losses["loss"] * share).backward()
        except torch.OutOfMemoryError as error:
            raise Fault(
                f"The GPU has too little memory for {len(some)} examples at a time. "
                "Take fewer, smaller pictures or a smaller model."
            ) from error
        for name, value in losses.items():
            means[name] += float(value.detach()) * share
    return dict(means)


@dataclass(frozen=True)
class _Checkpoint:
    path: Path
    weights: Mapping[str, Any]
    optimiser: Any
    identity: Mapping[str, object]

    def save(self, history: Sequence[Mapping[str, float]]) -> None:
        import torch
        from safetensors.torch import save_file

        if not history:
            return
        tensors = {f"weight/{name}": one.detach() for name, one in self.weights.items()}
        for name, one in self.weights.items():
            tensors |= {f"{key}/{name}": held for key, held in self.optimiser.state[one].items()}
        for key in history[0]:
            tensors[f"losses/{key}"] = torch.tensor([s[key] for s in history], dtype=torch.float64)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.part")
        tensors = {name: one.contiguous() for name, one in tensors.items()}
        save_file(tensors, draft, {"identity": json.dumps(self.identity)})
        draft.replace(self.path)

    def load(self) -> list[dict[str, float]]:
        from safetensors import SafetensorError, safe_open

        if not self.path.exists():
            return []
        groups: dict[str, dict[str, Any]] = defaultdict(dict)
        try:
            with safe_open(self.path, "pt") as file:
                self._refuse_another(json.loads((file.metadata() or {})["identity"]))
                for key in file.keys():  # noqa: SIM118
                    group, _, name = key.partition("/")
                    groups[group][name] = file.get_tensor(key).clone()
            losses, weights = groups.pop("losses"), groups.pop("weight")
            for name, one in self.weights.items():
                one.data.copy_(weights[name])
        except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
            raise InputError(f"{self.path} is damaged ({error}). Name another --out.") from error
        state = {
            number: {key: group[name] for key, group in groups.items() if name in group}
            for number, name in enumerate(self.weights)
        }
        stepped = {number: held for number, held in state.items() if held}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": stepped})
        rows = zip(*(column.tolist() for column in losses.values()), strict=True)
        return [dict(zip(losses, row, strict=True)) for row in rows]

    def _refuse_another(self, saved: Mapping[str, object]) -> None:
        changes = [
            f"{key} was {saved.get(key)}, not {value}"
            for key, value in self.identity.items()
            if saved.get(key) != value
        ]
        if changes:
            raise InputError(
                f"{self.path.parent} holds another training: {'; '.join(changes)}. "
                "Repeat its command to resume it, or name another --out."
            )
