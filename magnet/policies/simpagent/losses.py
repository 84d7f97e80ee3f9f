"""SimpAgent's loss: both branches' cross-entropies, and how far the compressed one strays."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional

from magnet.policies.simpagent.decoder import Decoder, Prompt


def branch_losses(
    decoder: Decoder,
    prompts: Sequence[Prompt],
    replies: Sequence[Sequence[int]],
    consistency: float,
) -> dict[str, Any]:
    """CE(compressed) + CE(full) + consistency · KL(full ‖ compressed), and each of the three.

    Each is the mean over a reply's tokens, then over the replies. Gradients flow through both
    branches, which share the shallow layers' work.
    """
    pairs = zip(prompts, replies, strict=True)
    shared = decoder.shallow([prompt.followed_by(reply[:-1]) for prompt, reply in pairs])
    lengths, device = [len(reply) for reply in replies], shared.hidden.device
    wanted = torch.tensor([token for reply in replies for token in reply], device=device)
    shares = torch.tensor(
        [1 / (n * len(lengths)) for n in lengths for _ in range(n)], device=device
    )

    def cross_entropy(log_chances: Any) -> Any:
        return functional.nll_loss(log_chances, wanted, reduction="none") @ shares

    compressed = decoder.logits(decoder.compress(shared), lengths).log_softmax(-1)
    if not consistency or decoder.drop_after is None:
        return {"loss": cross_entropy(compressed)}
    full = decoder.logits(shared, lengths).log_softmax(-1)
    parts = {
        "compressed": cross_entropy(compressed),
        "full": cross_entropy(full),
        "kl": (full.exp() * (full - compressed)).sum(-1) @ shares,
    }
    return {"loss": parts["compressed"] + parts["full"] + consistency * parts["kl"], **parts}
