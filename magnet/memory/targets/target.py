"""What an element is for, with every appearance that it has had."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap

from magnet.device.errors import InputError
from magnet.device.screen import Element, Point, Screen
from magnet.memory.record import Record
from magnet.memory.targets import labels, recognition
from magnet.memory.targets.appearance import Appearance, container_of
from magnet.memory.targets.names import have_one_name
from magnet.memory.targets.scoring import Candidates
from magnet.memory.targets.traits import traits_of
from magnet.memory.targets.weights import Weights, shipped

# An app may change its package, but then nearly all of its screen is as it was.
_RENAMED_APP = 0.8


class Variant(Record):
    id: str
    look: Appearance


@dataclass(frozen=True)
class Match:
    """Where a target is. `element` is None where only the picture showed it.

    `changed` says that this appearance is not among the variants, and `certain` that nothing was
    guessed. `familiar` is the share of the variant's screen that is here too: "More options" is
    on many screens, and this tells which.
    """

    point: Point
    element: Element | None
    score: float
    variant: Variant
    changed: bool
    certain: bool
    familiar: float = 1.0


class Target(Record):
    """`variants` come best retained first."""

    id: str
    description: str
    variants: tuple[Variant, ...]

    @classmethod
    def of(cls, screen: Screen, element: Element) -> Target:
        return cls._with(Appearance.of(screen, element))

    @classmethod
    def at(cls, screen: Screen, x: int, y: int) -> Target:
        """The target under a point: an element, or where the tree has none, what is drawn there."""
        point = Point(x, y)
        element = screen.at(point)
        is_unlisted = element is None or screen.page.is_blank(element)
        if is_unlisted and (appearance := Appearance.drawn_at(screen, point)):
            return cls._with(appearance)
        if element is None:
            raise InputError(
                f"Nothing is at ({x}, {y}) on this {screen.width}x{screen.height} screen. Give a "
                "point on an element, in pixels, and a screenshot if the tree does not list it."
            )
        return cls.of(screen, element)

    @classmethod
    def _with(cls, appearance: Appearance) -> Target:
        name = hashlib.sha256(appearance.model_dump_json().encode()).hexdigest()[:12]
        return cls(
            id=name, description=appearance.label, variants=(Variant(id=name, look=appearance),)
        )

    def find(self, screen: Screen, weights: Weights | None = None) -> Match | None:
        """Where this target is on a screen. None if it is absent, or if two places fit equally."""
        return self._recognise(screen) or self._guess(screen, weights) or self._spot(screen)

    def find_surely(self, screen: Screen) -> Match | None:
        """What `find` gives if that is certain. No guess is, unless the screen has the name."""
        match, page = self._recognise(screen), screen.page
        olds = (variant.look.traits for variant in self.variants)
        pairs = ((old, traits_of(page).of(element)) for old in olds for element in page.elements)
        if match is None and any(starmap(have_one_name, pairs)):
            match = self._guess(screen, None)
        return match if match and match.certain else None

    def match(self, screen: Screen, element: Element) -> Match:
        """The match for an element that the caller chose, such as a row picked by its value."""
        score, _, variant = max(
            (
                (
                    _resemblance(v.look, screen, element),
                    not _has_changed(v.look, screen, element),
                    v,
                )
                for v in self.variants
            ),
            key=lambda entry: entry[:2],
        )
        changed = _has_changed(variant.look, screen, element)
        return Match(_point(screen, element), element, score, variant, changed, certain=True)

    def resembles(self, screen: Screen, element: Element) -> float:
        """From 0 to 1: does the element play this target's role, whatever its label?"""
        return max((_resemblance(v.look, screen, element) for v in self.variants), default=0.0)

    def _recognise(self, screen: Screen) -> Match | None:
        matches = []
        for variant in self.variants:
            if element := recognition.recognise(variant.look, screen):
                changed = recognition.is_restyled(variant.look, screen, element)
                familiar = recognition.familiarity(variant.look, screen)
                certain = recognition.is_unaltered(variant.look, screen, element)
                point = _point(screen, element)
                matches.append(Match(point, element, 1.0, variant, changed, certain, familiar))
        if not matches:
            return None
        # An id or a label may pass to another control, so the design that is on screen decides.
        element = max(matches, key=lambda match: match.familiar).element
        agreeing = (match for match in matches if match.element == element)
        return min(agreeing, key=lambda m: (not m.certain, m.changed, -m.familiar))

    def _guess(self, screen: Screen, weights: Weights | None) -> Match | None:
        """Ask the variant whose screen is most like this one. Older ones know less."""
        asked = [
            (Candidates(variant.look, screen), variant)
            for variant in self.variants
            if _is_worth_guessing(variant.look, screen)
        ]
        if not asked:
            return None
        candidates, variant = max(asked, key=lambda entry: entry[0].familiar)
        if (guess := candidates.guess(weights or shipped())) is None:
            return None
        (element, score), familiar = guess, candidates.familiar
        certain = (
            have_one_name(variant.look.traits, traits_of(screen.page).of(element))
            and not variant.look.equals
            and familiar >= recognition.FAMILIAR
            and recognition.is_unaltered(variant.look, screen, element)
        )
        return Match(_point(screen, element), element, score, variant, True, certain, familiar)

    def _spot(self, screen: Screen) -> Match | None:
        matches = []
        for variant in self.variants:
            if found := recognition.spot(variant.look, screen):
                changed = recognition.is_restyled(variant.look, screen, None)
                matches.append(Match(found[0], None, found[1], variant, changed, certain=False))
        return min(matches, key=lambda match: match.changed, default=None)


def _is_worth_guessing(appearance: Appearance, screen: Screen) -> bool:
    return appearance.is_findable and (
        recognition.is_same_app(appearance, screen)
        or recognition.familiarity(appearance, screen) >= _RENAMED_APP
    )


def _point(screen: Screen, element: Element) -> Point:
    return screen.page.aim(element) or element.bounds.centre


def _has_changed(appearance: Appearance, screen: Screen, element: Element) -> bool:
    role = (element.class_name, element.resource_id)
    return role != (appearance.class_name, appearance.resource_id) or recognition.is_restyled(
        appearance, screen, element
    )


def _resemblance(appearance: Appearance, screen: Screen, element: Element) -> float:
    traits = traits_of(screen.page).of(element)
    if traits.kind != appearance.kind and {traits.kind, appearance.kind} & {"field", "toggle"}:
        return 0.0
    heights = (
        appearance.bounds.height / appearance.size[0],
        element.bounds.height / max(1, screen.width),
    )
    same_class = element.class_name == appearance.class_name
    return (
        0.15 * same_class
        + 0.15 * (traits.kind == appearance.kind)
        + 0.3 * _shared_words(appearance.resource_id, element.resource_id)
        + 0.15 * _shared_words(appearance.container, container_of(screen, element))
        + 0.1 * (traits.tappable == appearance.tappable)
        + 0.15 * min(heights) / max(*heights, 1e-9)
    )


@lru_cache(maxsize=4096)
def _shared_words(old_id: str, new_id: str) -> float:
    if old_id == new_id:
        return 1.0
    old, new = (set(labels.id_words(id).split()) for id in (old_id, new_id))
    return 0.8 * len(old & new) / max(1, len(old | new))
