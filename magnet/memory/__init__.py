"""Keep and find knowledge: workflows, targets, transitions and their retention."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from magnet.memory.entries import Repair, Use
    from magnet.memory.look import Look
    from magnet.memory.rows import UnknownEntry
    from magnet.memory.store import Memory, Snapshot, Stats
    from magnet.memory.target import Match, Target, Variant
    from magnet.memory.transition import Transition
    from magnet.memory.workflow import Workflow
    from magnet.memory.writer import Writer

__all__ = [
    "Look",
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
    "entries": ("Repair", "Use"),
    "look": ("Look",),
    "rows": ("UnknownEntry",),
    "store": ("Memory", "Snapshot", "Stats"),
    "target": ("Match", "Target", "Variant"),
    "transition": ("Transition",),
    "workflow": ("Workflow",),
    "writer": ("Writer",),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that importing one module of this part does not import them all."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
