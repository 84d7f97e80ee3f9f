"""Seeded redesigns of the simulated phone's apps.

Every choice is a separate roll on (seed, app, what is being chosen). So, as in real updates, an
element changes in some ways and keeps others, and each seed gives another release of each app.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from magnet.emulator.sim.wording import REWORDINGS

T = TypeVar("T")


@dataclass(frozen=True)
class Drift:
    """Which redesign the apps have had. A kind without a seed is as first shipped."""

    appearance: int | None = None
    workflow: int | None = None

    @classmethod
    def parse(cls, text: str) -> Drift:
        """Read `appearance:SEED`, `workflow:SEED`, both joined by a comma, or `none`."""
        seeds: dict[str, int] = {}
        for part in text.split(",") if text.strip().lower() not in ("", "none") else ():
            kind, _, seed = (word.strip() for word in part.lower().partition(":"))
            if kind not in ("appearance", "workflow") or not seed.isdecimal():
                raise ValueError(
                    f"unknown drift {text!r}: write appearance:SEED or workflow:SEED,"
                    " such as appearance:1"
                )
            seeds[kind] = int(seed)
        return cls(**seeds)

    def __str__(self) -> str:
        seeds = (("appearance", self.appearance), ("workflow", self.workflow))
        return ",".join(f"{kind}:{seed}" for kind, seed in seeds if seed is not None) or "none"


@lru_cache(maxsize=16384)
def _roll(*key: object) -> float:
    digest = hashlib.blake2b(repr(key).encode(), digest_size=4).digest()
    return int.from_bytes(digest) / 2**32


class Design:
    """The decisions behind one release of one app."""

    def __init__(self, package: str, drift: Drift) -> None:
        self.package = package
        self._drift = drift
        self.hue_shift = self.restyle("hue", (0, *range(40, 330, 10)), 1)
        self.dark = self.restyle("dark", (False, True), 0.35)
        self.stroke = self.restyle("stroke", (2.0, 1.4, 2.6), 0.7)

    def restyle(self, what: str, options: Sequence[T], chance: float = 0.45) -> T:
        """The first option, unless an appearance redesign takes one of the others."""
        if self._drift.appearance is None or len(options) == 1:
            return options[0]
        roll = _roll(self._drift.appearance, self.package, what) / chance
        return options[1 + int(roll * (len(options) - 1))] if roll < 1 else options[0]

    def say(self, words: str) -> str:
        return self.restyle(f"say {words}", (words, *REWORDINGS.get(words, ())), 0.4)

    def resource_id(self, name: str) -> str:
        """An id in full. Those of Android's own layouts are not the app's to change."""
        if not name or ":" in name:
            return name
        if self._drift.appearance is not None:
            name = self.restyle(f"id {name}", _renamings(name))
        return name and f"{self.package}:id/{name}"

    def shifted(self, what: str, items: Sequence[T]) -> list[T]:
        """Items as an appearance redesign orders them: perhaps two neighbours trade places."""
        order = list(items)
        if index := self.restyle(f"order {what}", range(len(order) or 1)):
            order[index - 1], order[index] = order[index], order[index - 1]
        return order

    def reworks(self, what: str, chance: float) -> bool:
        """Whether a workflow redesign makes this change."""
        seed = self._drift.workflow
        return seed is not None and _roll(seed, self.package, what) < chance

    def rearranged(self, what: str, items: Sequence[T]) -> list[T]:
        """Items as a workflow redesign orders them: each may move a few places."""
        if not self.reworks(f"rearrange {what}", 0.7):
            return list(items)
        places = [
            index + 4 * _roll(self._drift.workflow, self.package, what, index)
            for index in range(len(items))
        ]
        return [items[index] for index in sorted(range(len(items)), key=places.__getitem__)]


@lru_cache(maxsize=512)
def _renamings(name: str) -> tuple[str, ...]:
    """An id, then what refactoring, a rewrite in Compose or an obfuscator might make of it."""
    words = name.split("_")
    camel = words[0] + "".join(word.title() for word in words[1:])
    return (
        name,
        f"{camel}View",
        f"{name}_v2",
        f"m3_{words[-1]}",
        "_".join(["main", *reversed(words)]),
        f"r{int(_roll(name) * 4096):03x}",
        "",
    )
