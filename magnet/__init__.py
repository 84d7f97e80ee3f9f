"""An Android agent runner that learns."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from magnet.device import Screen
    from magnet.memory import Target
    from magnet.runner.agent import Agent
    from magnet.runner.sweeps.api import evolve, sweep

__all__ = ["Agent", "Screen", "Target", "evolve", "sweep"]

_HOMES = {
    "Agent": "magnet.runner.agent",
    "Screen": "magnet.device",
    "Target": "magnet.memory",
    "evolve": "magnet.runner.sweeps.api",
    "sweep": "magnet.runner.sweeps.api",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'magnet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
