"""Tune a model into a SimpAgent, with LoRA on its language model."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from magnet.device import InputError
from magnet.policies.models import ModelOptions
from magnet.policies.models.local import ADAPTER, load_network
from magnet.policies.simpagent.actor import SimpAgent
from magnet.policies.simpagent.examples import Examples
from magnet.policies.simpagent.recipe import Recipe
from magnet.policies.training.loop import (
    CHECKPOINT,
    Schedule,
    TrainingProgress,
    Watch,
    optimise,
    require_training,
)

_LANGUAGE_LAYERS = r".*\.(language_model|text_model)\.layers\.\d+\..*_proj"


def train(
    base: str,
    examples: Examples,
    recipe: Recipe,
    schedule: Schedule,
    folder: Path,
    watch: Watch | None = None,
) -> list[TrainingProgress]:
    """Leave an adapter in `folder`, going on from the checkpoint there. Returns every step."""
    require_training("peft")
    import peft
    import torch

    from magnet.policies.simpagent.losses import branch_losses

    if (source := Path(base).expanduser()).is_dir():
        base = str(source.resolve())  # so that the adapter loads from any working folder
    if (source / ADAPTER).exists():
        raise InputError(f"{base} is an adapter. Name a whole model as the base.")
    ours = (folder / CHECKPOINT).exists()
    if not ours and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"{folder} is not empty, and holds no training. Name another --out.")

    network, processor = load_network(base)
    actor = SimpAgent(base, network, processor, recipe.profile, ModelOptions(), recipe.drop_after)
    torch.manual_seed(schedule.seed)
    lora = peft.LoraConfig(
        r=recipe.rank, lora_alpha=2 * recipe.rank, lora_dropout=0, target_modules=_LANGUAGE_LAYERS
    )
    tuned = peft.get_peft_model(network, lora)  # which changes the actor's network in place

    def loss(indexes: Sequence[int], random: Random) -> dict[str, Any]:
        posed = [examples.pose(index, recipe, random) for index in indexes]
        prompts = [actor.encode(messages) for messages, _ in posed]
        replies = [actor.encode_reply(reply) for _, reply in posed]
        return branch_losses(actor.decoder, prompts, replies, recipe.consistency)

    identity = {"base": base, "data": examples.digest, **recipe.model_dump()}
    history = optimise(tuned, loss, len(examples.places), schedule, folder, identity, watch)
    recipe.save(folder)
    tuned.save_pretrained(str(folder), safe_serialization=True, save_embedding_layers=False)
    return history
