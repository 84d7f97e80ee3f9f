"""Seeded redesigns of the simulated phone's apps."""

from __future__ import annotations

from dataclasses import dataclass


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
                    f"unknown drift {text!r}: write appearance:SEED or workflow:SEED, such as appearance:1"
                )
            seeds[kind] = int(seed)
        return cls(**seeds)

    def __str__(self) -> str:
        seeds = (("appearance", self.appearance), ("workflow", self.workflow))
        return (
            ",".join(f"{kind}:{seed}" for kind, seed in seeds if seed is not None)
            or "none"
        )
