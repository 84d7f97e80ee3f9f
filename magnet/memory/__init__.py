"""Keep and find knowledge: workflows, targets, transitions and their retention."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from magnet.memory.store.entries import Repair, Use
    from magnet.memory.store.memory import Memory, Snapshot, Stats
    from magnet.memory.store.rows import UnknownEntry
    from magnet.memory.store.writer import Writer
    from magnet.memory.targets.appearance import Appearance
    from magnet.memory.targets.target import Match, Target, Variant
    from magnet.memory.transitions.transition import Transition
    from magnet.memory.workflows.workflow import Workflow

__all__ = [
    "Appearance",
    "Match",
    "Memory",
    "Repair",
    "Snapshot",
    "Stats",
    "Target",
    "Transition",
    "UnknownEntry",
    "Use",
    "Variant",
    "Workflow",
    "Writer",
]

_HOMES = {
    "store.entries": ("Repair", "Use"),
    "targets.appearance": ("Appearance",),
    "store.rows": ("UnknownEntry",),
    "store.memory": ("Memory", "Snapshot", "Stats"),
    "targets.target": ("Match", "Target", "Variant"),
    "transitions.transition": ("Transition",),
    "workflows.workflow": ("Workflow",),
    "store.writer": ("Writer",),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that importing one module of this part does not import them all."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
