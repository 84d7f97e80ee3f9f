"""The commands that reports offer, ready to paste."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from magnet.device import DeviceInfo
from magnet.runner.settings import Settings

_FLAGS = (
    "drift",
    "model",
    "planner",
    "actor",
    "temperature",
    "model_seed",
    "reasoning_effort",
    "look_ahead",
    "look_ahead_when",
    "world_model",
    "image_model",
    "memory",
    "workflows",
    "recall",
    "repairs",
    "video",
    "max_steps",
    "max_seconds",
    "max_tokens",
    "max_cost",
)
_BESIDE_THE_POINT = ("device", "learn", "retries", "max_sweep_cost")
_STARTED_AS = {"simulated": "sim", "browser": "browser"}


def pasted(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def nearby(path: str | Path) -> str:
    """From the working folder if it lies there, so that it also holds in another checkout."""
    with suppress(ValueError, OSError):
        return str(Path(path).relative_to(Path.cwd()))
    return str(path)


def repeating(words: Sequence[str], settings: Settings, device: DeviceInfo) -> str:
    """`magnet WORDS` with the settings of an episode. It leaves memory alone."""
    named = settings.device[0] if len(settings.device) == 1 else None
    flags = ["--device", named or _STARTED_AS.get(device.kind, device.serial)]
    variables = []
    for name, value in settings.model_dump(mode="json", exclude_defaults=True).items():
        flag = name.replace("_", "-")
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        if name in _FLAGS and isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        elif name in _FLAGS:
            flags += [f"--{flag}", nearby(text) if name in ("memory", "workflows") else text]
        elif name not in _BESIDE_THE_POINT:
            variable = f"MAGNET_{name.upper()}"
            is_windows = os.name == "nt"
            variables.append(
                f'set "{variable}={text}" &&' if is_windows else f"{variable}={shlex.quote(text)}"
            )
    return " ".join([*variables, pasted(["magnet", *words, *flags, "--no-learn"])])
