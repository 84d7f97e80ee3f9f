"""Train both stages of a world model at a size for one CPU core, and measure on other goals.

The examples are steps of scripted starter demonstrations. Each is described by the difference of
its two trees, and judged by the overlap of words. Figures are taken before and after each stage.

They show that the training works, and nothing more. Much of a low judge score comes from the
headings and from "unchanged", and the tiny pipeline's decoder is random, so it draws noise. GRPO
can lower the reward where batches are very small and the learning rate does not decay.
"""

import time
from pathlib import Path

import tiny_world

from magnet.device import Trajectory
from magnet.policies.lookahead.training.examples import collect, describe, split
from magnet.policies.lookahead.training.pipeline import Course, train
from magnet.policies.training.loop import Schedule
from magnet.runner.datasets.training import showing_progress

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"


def courses(out: Path) -> dict[str, Course]:
    tiny = Course(
        stages=("words", "grpo"),
        base=str(out.resolve() / "describer"),
        image_base=str(out.resolve() / "drawer"),
        words=Schedule(steps=80, batch=4, learning_rate=3e-3),
        grpo=Schedule(steps=40, batch=8, learning_rate=5e-4, cosine=True),
        pictures=Schedule(steps=120, batch=1, learning_rate=5e-3),
        rank=16,
        side=128,
        reply_tokens=110,
        pixels=64 * 128,
        sampling_steps=8,
    )
    smolvlm = {
        "stages": ("words",),
        "base": SMOLVLM,
        "side": 512,
        "held_out": 4,
        "words": Schedule(steps=24, batch=1, learning_rate=1e-3),
    }
    return {
        "smolvlm": tiny.model_copy(update=smolvlm),
        **{
            f"tiny_qwen2.5_vl_{seed}": tiny.model_copy(
                update={"grpo": tiny.grpo.model_copy(update={"seed": seed})}
            )
            for seed in range(3)
        },
        "tiny_qwen_image_edit": tiny.model_copy(update={"stages": ("pictures",), "held_out": 8}),
    }


def measure(runs: list[Trajectory], out: Path) -> dict:
    import torch

    torch.set_num_threads(1)
    taught, _ = split(describe(collect(runs), None, out), seed=0)
    tiny_world.save_describer(out / "describer", [example.description for example in taught])
    tiny_world.save_drawer(out / "drawer")
    results = {}
    for name, course in courses(out).items():
        began = time.process_time()
        outcome = train(runs, course, out / name, showing_progress)
        results[name] = outcome.model_dump() | {"cpu_seconds": round(time.process_time() - began)}
    return results
