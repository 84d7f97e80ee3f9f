"""The one feature vector by which a remembered control is compared with those of a screen."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from magnet.device.page.tree import MAX_CONTROL_SHARE
from magnet.device.screen import Screen
from magnet.memory import lexicon
from magnet.memory.targets import labels
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.names import (
    compared,
    id_name,
    is_telling,
    shared_words,
    widget,
)
from magnet.memory.targets.places import nearness
from magnet.memory.targets.traits import Traits


class Features(NamedTuple):
    """Each runs from 0 to 1. Those from `other_name` on speak against a candidate."""

    meaning: float
    shared_words: float
    same_id: float
    id_words: float
    picture: float
    sort: float
    place: float
    between: float
    left_over: float
    other_name: float
    other_page: float
    other_id: float
    claimed: float
    stray_command: float

    @property
    def has_only_place(self) -> bool:
        """Whether no word, id or picture speaks for the candidate."""
        return not (self.meaning or self.same_id or self.id_words or self.picture)


class ScreenComparison:
    """An appearance and its neighbours against the controls of a screen.

    All are paired off, most alike first. That tells whether this is the appearance's screen, which
    candidates are really other old controls, and which are left over.
    """

    def __init__(self, appearance: Appearance, controls: Sequence[Traits], screen: Screen) -> None:
        self.look, self.controls, self.screen = appearance, controls, screen
        self._old = [appearance.traits, *appearance.neighbours]
        self._old_ids = Counter(old.id for old in self._old)
        self._new_ids = Counter(new.id for new in controls)
        self._pictures = [self._picture(new) for new in controls]
        self._owner, self._kinship = self._pair_off()
        self._left_over = Counter(n.kind for j, n in enumerate(controls) if not self._claim(j))
        self._old_sides, self._new_sides = _sides(self._old)[0], _sides(controls)
        ids = {other.id for other in appearance.neighbours if is_telling(other.id)}
        self._ids_kept = len(ids & self._new_ids.keys()) / (len(ids) + 1)
        self.familiar = self._familiarity()

    def features(self, index: int) -> Features:
        old, new = self._old[0], self.controls[index]
        before, after = compared(old, new)
        are_editors = self._are_editors(old, new)
        is_named = bool(before and after)
        same_name = are_editors or (
            is_named and lexicon.concepts(before) == lexicon.concepts(after)
        )
        old_id, new_id = self._own_ids(old, new)
        same_id = bool(old_id) and old_id == new_id
        id_lives_on = bool(old_id) and self._new_ids[old_id] == 1
        is_command = lexicon.is_command(old.name) or lexicon.is_answer(old.name)
        is_bound = is_command or lexicon.is_literal(old.name) or old.kind == "field" or old.row
        claim = self._claim(index)
        id_words = max(
            shared_words(id_name(old_id), id_name(new_id)),
            0.0 if before else shared_words(id_name(old_id), after),
            0.0 if after else shared_words(before, id_name(new_id)),
        )
        other_id = 0.0 if same_id or not old_id else self._ids_kept * (1 - id_words)
        return Features(
            meaning=max(are_editors, labels.likeness(before, after) if is_named else 0.0),
            shared_words=max(are_editors, shared_words(before, after)),
            same_id=same_id,
            id_words=id_words,
            picture=self._pictures[index],
            sort=_sort(old, new),
            place=self.familiar * self._place(old, new),
            between=self._between(index),
            left_over=0.0 if claim else self.familiar / max(1, self._left_over[new.kind]),
            other_name=is_named and not same_name,
            other_page=0.0 if same_name else 1 - self.familiar,
            other_id=max(other_id, id_lives_on and not same_id),
            claimed=claim,
            stray_command=max(0.0, 1 - 2 * self.familiar) if is_bound else 0.0,
        )

    def _are_editors(self, old: Traits, new: Traits) -> bool:
        """A field that fills its screen needs no words: its size names it."""
        width, height = self.look.size
        shares = old.bounds.area / (width * height), new.bounds.area / self.screen.bounds.area
        return old.kind == new.kind == "field" and min(shares) > MAX_CONTROL_SHARE

    def _own_ids(self, old: Traits, new: Traits) -> tuple[str, str]:
        """An id counts only where it singles its control out."""
        return (
            old.id if is_telling(old.id) and self._old_ids[old.id] == 1 else "",
            new.id if is_telling(new.id) and self._new_ids[new.id] == 1 else "",
        )

    def _picture(self, new: Traits) -> float:
        """Only an icon's picture says something that its label does not."""
        appearance, image = self.look, self.screen.image
        if (
            appearance.patch is None
            or image is None
            or "icon" not in (appearance.kind, new.kind)
            or appearance.row
        ):
            return 0.0
        from magnet.memory.targets import patches

        alike = patches.glyph_likeness(appearance.patch, image, new.bounds)
        return max(0.0, (alike - patches.FLOOR) / (1 - patches.FLOOR))

    def _place(self, old: Traits, new: Traits) -> float:
        return nearness(old.bounds, self.look.size, new.bounds, self.screen)

    def _between(self, index: int) -> float:
        """Whether the controls before and after the candidate are those that the appearance had."""
        agreed = 0.0
        for then, now in zip(self._old_sides, self._new_sides[index], strict=True):
            if then is None or now is None:
                agreed += self.familiar * (then is now)
            elif self._owner.get(now) == then:
                agreed += self._kinship[now]
        return agreed / 2

    def _claim(self, index: int) -> float:
        """How surely the candidate is one of the appearance's old neighbours."""
        return self._kinship[index] if self._owner.get(index) else 0.0

    def _pair_off(self) -> tuple[dict[int, int], dict[int, float]]:
        """For each new control that has one, its old partner and how alike they are."""
        pairs = [
            (alike + (_sort(old, new) + self._place(old, new)) / 10, alike, i, j)
            for i, old in enumerate(self._old)
            for j, new in enumerate(self.controls)
            if (alike := max(self._alike(old, new), 0.0 if i else self._pictures[j]))
            > labels.DOUBTFUL
        ]
        owner: dict[int, int] = {}
        kinship: dict[int, float] = {}
        paired = set()
        for _, alike, i, j in sorted(pairs, reverse=True):
            if i not in paired and j not in owner:
                owner[j], kinship[j] = i, _conviction(alike)
                paired.add(i)
        return owner, kinship

    def _alike(self, old: Traits, new: Traits) -> float:
        if (old.kind == "field") != (new.kind == "field"):
            return 0.0
        before, after = compared(old, new)
        has_one_id = old.id == new.id and is_telling(old.id)
        if before and after:
            return max(labels.likeness(before, after), labels.RELATED * has_one_id)
        return labels.SYNONYMS * max(has_one_id, (before == after) * self._place(old, new) / 2)

    def _familiarity(self) -> float:
        """The share of the other controls that have a partner, chiefly of the old ones."""
        old_says, new_says = _telling(self._old), _telling(self.controls)
        kept = [(i, j, self._kinship[j]) for j, i in self._owner.items() if i]
        own = sum(new_says[j] for j, i in self._owner.items() if not i)
        doubt = 0.2  # a screen with next to nothing on it is neither familiar nor strange
        old = (sum(old_says[i] * k for i, _, k in kept) + doubt / 2) / (sum(old_says[1:]) + doubt)
        new = (sum(new_says[j] * k for _, j, k in kept) + doubt / 2) / (sum(new_says) - own + doubt)
        return (2 * old + new) / 3


def _conviction(likeness: float) -> float:
    """From 0 for labels that are doubtfully alike, to 1 well before they are synonyms."""
    return min(1.0, (likeness - labels.DOUBTFUL) / (labels.SYNONYMS - labels.RELATED))


def _sort(old: Traits, new: Traits) -> float:
    same = (widget(old) == widget(new), old.kind == new.kind, old.listed == new.listed)
    return (sum(same) + (bool(old.row) == bool(new.row))) / 4


def _telling(controls: Sequence[Traits]) -> list[float]:
    """How much each control says about which screen this is.

    A list speaks with few voices. What every screen has, and the user's rows, say little.
    """
    rows = Counter((one.id, one.kind) for one in controls if one.listed)

    def says_little(one: Traits) -> bool:
        is_data = (one.listed or one.shows_value) and labels.personal(one.name) > labels.CLEAR
        return not one.name or lexicon.is_furniture(one.name) or is_data

    return [
        (0.2 if says_little(one) else 1.0) / math.sqrt(rows[one.id, one.kind] if one.listed else 1)
        for one in controls
    ]


def _sides(controls: Sequence[Traits]) -> list[tuple[int | None, int | None]]:
    """For each control, the one of its sort before it and the one after it, in reading order."""
    order = sorted(range(len(controls)), key=lambda i: controls[i].bounds.centre[::-1])
    sides: list[list[int | None]] = [[], []]
    for side, indexes in zip(sides, (order, order[::-1]), strict=True):
        side += [None] * len(controls)
        last: dict[tuple[bool, bool], int] = {}
        for index in indexes:
            sort = bool(controls[index].row), controls[index].shows_value
            side[index], last[sort] = last.get(sort), index
    return list(zip(sides[0], sides[1], strict=True))
