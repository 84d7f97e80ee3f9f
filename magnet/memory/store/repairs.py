"""Repairs as the user counts them: one for each new appearance, however many tasks met it."""

from collections import defaultdict

from magnet.memory.store import catalog
from magnet.memory.store.memory import Memory
from magnet.memory.store.writer import fingerprint


class JoinedRepair(catalog.KeptRepair):
    """It has the number of its first sighting. `numbers` and `origins` are those of them all."""

    numbers: tuple[int, ...]
    origins: tuple[str, ...]


def repairs(memory: Memory, id: str | None = None) -> list[JoinedRepair]:
    """All of them, or those of one target or of one workflow's targets. Newest first.

    Each sighting is a variant of its own, since a switch may be on in one and off in the next.
    """
    groups: list[list[catalog.KeptRepair]] = []
    by_target: dict[str, list[list[catalog.KeptRepair]]] = defaultdict(list)
    by_appearance: dict[str, list[catalog.KeptRepair]] = {}
    for repair in reversed(catalog.repairs(memory)):
        alike = (g for g in by_target[repair.target] if g[0].after.has_design_of(repair.after))
        mark = fingerprint(repair.after)
        if (group := next(alike, None) or by_appearance.get(mark)) is None:
            groups.append(group := [])
        group.append(repair)
        by_appearance.setdefault(mark, group)
        by_target[repair.target].append(group)
    wanted = id and {repair.number for repair in catalog.repairs(memory, id)}
    return [
        JoinedRepair(
            **{name: value for name, value in group[0] if name != "rolled_back"},
            rolled_back=all(one.rolled_back for one in group),
            numbers=tuple(one.number for one in group),
            origins=tuple(dict.fromkeys(one.origin for one in group)),
        )
        for group in reversed(groups)
        if id is None or any(one.number in (wanted or ()) for one in group)
    ]
