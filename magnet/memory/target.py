"""What an element is for, with every look that it has had."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from magnet.device.errors import InputError
from magnet.device.screen import Element, Point, Screen
from magnet.memory.look import Look, label_of
from magnet.memory.record import Record


class Variant(Record):
    id: str
    look: Look


@dataclass(frozen=True)
class Match:
    """`changed`: this look is not among the variants. `certain`: nothing was guessed."""

    point: Point
    element: Element | None
    score: float
    variant: Variant
    changed: bool
    certain: bool


class Target(Record):
    """`variants` come best retained first."""

    id: str
    description: str
    variants: tuple[Variant, ...]

    @classmethod
    def of(cls, screen: Screen, element: Element) -> Target:
        look = Look.of(screen, element)
        name = hashlib.sha256(look.model_dump_json().encode()).hexdigest()[:12]
        return cls(id=name, description=look.label, variants=(Variant(id=name, look=look),))

    @classmethod
    def at(cls, screen: Screen, x: int, y: int) -> Target:
        element = screen.at(Point(x, y))
        if element is None:
            raise InputError(f"There is no element at ({x}, {y}).")
        return cls.of(screen, element)

    def find(self, screen: Screen) -> Match | None:
        for variant in self.variants:
            look = variant.look
            same = [
                e
                for e in screen.elements
                if (e.class_name, e.resource_id) == (look.class_name, look.resource_id)
                and label_of(screen, e) == look.label
            ]
            if len(same) > 1:
                same = [e for e in same if e.bounds == look.bounds]
            if same:
                point = screen.reach(same[0]) or same[0].bounds.centre
                return Match(point, same[0], 1.0, variant, changed=False, certain=True)
        return None

    def resembles(self, screen: Screen, element: Element) -> float:
        """From 0 to 1: does the element play this target's role, whatever its label?"""
        role = (element.class_name, element.resource_id)
        return float(any((v.look.class_name, v.look.resource_id) == role for v in self.variants))
