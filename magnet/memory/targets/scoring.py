"""Find a redesigned control: score each candidate that no veto rules out, and take a clear best."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from magnet.device.page import ocr
from magnet.device.screen import Element, Screen
from magnet.memory import lexicon
from magnet.memory.targets import places, vetoes
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.features import Features, ScreenComparison
from magnet.memory.targets.names import called_alike
from magnet.memory.targets.traits import traits_of
from magnet.memory.targets.weights import Weights

# A picture feature this much lower is that of another icon.
_OTHER_PICTURE = 0.5


class Guess(NamedTuple):
    element: Element
    probability: float


class Candidates:
    """The controls of a screen that may be an appearance's, each with its features."""

    def __init__(
        self, appearance: Appearance, screen: Screen, among: Sequence[Element] | None = None
    ) -> None:
        self._appearance, self._screen = appearance, screen
        elements = controls_for(appearance, screen) if among is None else among
        traits = [traits_of(screen.page).of(element) for element in elements]
        if appearance.drawn and not appearance.label and ocr.is_installed():
            appearance = appearance.model_copy(update={"label": appearance.drawn})
            traits = [
                one._replace(label=one.label or screen.page.drawn_words(element))
                for one, element in zip(traits, elements, strict=True)
            ]
        comparison = ScreenComparison(appearance, traits, screen)
        self.familiar = comparison.familiar
        allowed = [
            index
            for index, new in enumerate(traits)
            if not vetoes.rules_out(appearance, new, screen)
            and not vetoes.is_out_of_turn(appearance, new, traits)
        ]
        found = {index: comparison.features(index) for index in allowed}
        is_drawn = any(features.picture > _OTHER_PICTURE for features in found.values())
        self.features: dict[Element, Features] = {
            elements[index]: features
            for index, features in found.items()
            if not features.has_only_place
            or (not is_drawn and vetoes.place_may_tell(appearance.traits, traits[index]))
        }

    def guess(self, weights: Weights) -> Guess | None:
        scores = {one: weights.score(features) for one, features in self.features.items()}
        if not scores:
            return None
        best = max(scores, key=scores.__getitem__)
        similar = self._similar_to(best)
        chosen: Element | None = best
        if len(similar) > 1 or (self.features[best].has_only_place and not self._is_sole_field()):
            chosen = places.choose(self._appearance, self._screen, similar, redrawn=True)
        if chosen is None or vetoes.is_out_of_context(self._appearance, self._screen, chosen):
            return None
        rivals = [score for one, score in scores.items() if one not in similar]
        if weights.pick([scores[chosen], *rivals]) != 0:
            return None
        return Guess(chosen, 1 / (1 + math.exp(-scores[chosen])))

    def _similar_to(self, best: Element) -> list[Element]:
        """The candidates that neither words nor picture tell from this one, itself included."""
        seen, own = traits_of(self._screen.page), self.features[best]
        return [
            one
            for one, features in self.features.items()
            if (one.class_name, one.resource_id) == (best.class_name, best.resource_id)
            and called_alike(seen.of(best), seen.of(one))
            and (features.meaning == own.meaning or lexicon.is_literal(seen.of(one).label))
            and own.picture - features.picture < _OTHER_PICTURE
        ]

    def _is_sole_field(self) -> bool:
        """A screen's one field needs no name."""
        then = [one.kind for one in (self._appearance.traits, *self._appearance.neighbours)].count(
            "field"
        )
        now = [control.role for control in self._screen.page.controls].count("field")
        return self._appearance.kind == "field" and then == now == 1


def controls_for(appearance: Appearance, screen: Screen) -> list[Element]:
    """Of each control, the element most like the appearance: its row, its icon or its title."""
    page = screen.page
    best = {control.element: control.element for control in page.controls}

    def closeness(element: Element) -> tuple[bool, bool, bool]:
        control = page.control(element)
        return (
            bool(appearance.resource_id) and element.resource_id == appearance.resource_id,
            control.role == appearance.kind == "box" and element.clickable,
            control.speaker is element,
        )

    for element in page.elements:
        speaker = page.control(element).speaker
        if speaker in best and closeness(element) > closeness(best[speaker]):
            best[speaker] = element
    return list(best.values())
