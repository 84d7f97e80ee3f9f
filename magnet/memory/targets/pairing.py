"""Find a redesigned element by pairing every control of the old screen with one of the new.

Pairing them all, best pairs first, does three things that scoring one element cannot. It rules
out a candidate that is better explained as another old control. It finds a reworded control by
elimination. And the share of controls that found a partner says whether this is that screen.
"""

from __future__ import annotations

import math
import statistics
from collections import Counter
from typing import NamedTuple

from magnet.device.page.text import plain
from magnet.device.screen import Bounds, Element, Screen
from magnet.memory import lexicon
from magnet.memory.targets import labels, patches
from magnet.memory.targets.look import Look
from magnet.memory.targets.traits import Traits, traits_of

# What each sign adds to the likeness of two labels, which runs from 0 to 1.
ID, KIND, PLACE, PATCH = 0.4, 0.2, 0.15, 0.7
# Two candidates nearer than this are equals.
MARGIN = 0.08
# Labels less alike than this are strangers, whatever else agrees.
STRANGERS = 0.15
# The signs and the screen's familiarity must add up to this.
ENOUGH = 1.35

# A row is taken for the user's unless it reads like the app's by this much.
CAUTION = 0.04

_GENERIC_IDS = {"", "title", "text", "text1", "text2", "label", "icon", "summary", "name"} | {
    "button",
    "button1",
    "button2",
    "button3",
}
_ID_NOISE = {"action", "menu", "btn", "button", "iv", "tv", "ic", "img", "image", "icon", "view"}


class Guess(NamedTuple):
    element: Element
    score: float
    familiar: float
    same_name: bool


class Pairing:
    """The controls of a look's screen, the look's own first, against those of another screen."""

    def __init__(self, look: Look, screen: Screen) -> None:
        self._look, self._screen, self._seen = look, screen, traits_of(screen.page)
        self._old = [look.traits, *look.neighbours]
        self._old_ids = Counter(old.id for old in self._old)
        self._elements = self._best_members()
        self._new = [self._seen.of(element) for element in self._elements]
        self._affinity = [[self._affinity_of(old, new) for new in self._new] for old in self._old]
        self._affinity[0] = [
            score and score + PATCH * self._patch(new)
            for score, new in zip(self._affinity[0], self._new, strict=True)
        ]
        self._partner = self._pair_off()
        self.familiar = self._familiarity()

    def guess(self) -> Guess | None:
        """The look's partner, if nothing rivals it and enough speaks for it."""
        if (chosen := self._partner.get(0)) is None or self._is_contested(chosen):
            return None
        old, new = self._old[0], self._new[chosen]
        same_name = bool(old.name) and plain(old.name) == plain(new.name)
        if old.tappable and not new.tappable and self._screen.page.has_flags:
            return None
        total = self._evidence(chosen) + self.familiar
        if same_name and not old.row:
            is_it = total >= ENOUGH or self._may_have_moved(old, new)
        elif self._is_the_editor(old, new):
            is_it = True
        else:
            is_it = total >= ENOUGH and (same_name or not self._is_another(old, new))
        return (
            Guess(self._elements[chosen], min(0.99, total / 2), self.familiar, same_name)
            if is_it
            else None
        )

    def _best_members(self) -> list[Element]:
        """Of each control, the element most like the look: its row, its icon or its title."""
        seen, look = self._seen, self._look
        page = self._screen.page
        best = {control.element: control.element for control in page.controls}

        def fit(element: Element) -> tuple[bool, bool, bool]:
            return (
                bool(look.resource_id) and element.resource_id == look.resource_id,
                seen.of(element).kind == look.kind == "box" and element.clickable,
                page.control(element).speaker is element,
            )

        for element in page.elements:
            control = page.control(element).speaker
            if control in best and fit(element) > fit(best[control]):
                best[control] = element
        return list(best.values())

    def _affinity_of(self, old: Traits, new: Traits) -> float:
        if not _compatible(old, new) or (words := _wording(old, new)) is None:
            return 0.0
        same_class = old.class_name.rpartition(".")[2] == new.class_name.rpartition(".")[2]
        kind = (
            same_class
            + (old.kind == new.kind)
            + (old.tappable == new.tappable)
            + (old.listed == new.listed)
        ) / 4
        return words + ID * self._id(old, new) + KIND * kind + PLACE * self._place(old, new)

    def _id(self, old: Traits, new: Traits) -> float:
        """An id speaks for a pair only if it singled the control out, then and now."""
        if self._old_ids[old.id] > 1 or self._screen.page.ids[new.resource_id] > 1:
            return 0.0
        return _id_likeness(old.id, new.id)

    def _place(self, old: Traits, new: Traits) -> float:
        return nearness(old.bounds, self._look.size, new.bounds, self._screen)

    def _patch(self, new: Traits) -> float:
        """Only an icon's picture says something that its label does not."""
        look, image = self._look, self._screen.image
        if look.patch is None or image is None or "icon" not in (look.kind, new.kind) or look.row:
            return 0.0
        alike = abs(patches.correlation(look.patch, image, new.bounds))
        return max(0.0, (alike - patches.FLOOR) / (1 - patches.FLOOR))

    def _pair_off(self) -> dict[int, int]:
        pairs = [(-a, i, j) for i, row in enumerate(self._affinity) for j, a in enumerate(row) if a]
        partner: dict[int, int] = {}
        taken = set()
        for _, i, j in sorted(pairs):
            if i not in partner and j not in taken:
                partner[i] = j
                taken.add(j)
        return partner

    def _is_contested(self, chosen: int) -> bool:
        """Whether the look could take another partner, or give up its own, at little cost."""
        table, owner = self._affinity, {j: i for i, j in self._partner.items()}
        mine = table[0][chosen]
        for j, other in enumerate(table[0]):
            swap = table[owner[j]][chosen] - table[owner[j]][j] if j in owner else 0.0
            if _role(self._new[j]) == _role(
                self._new[chosen]
            ):  # place must not decide between equals
                other += PLACE * (
                    self._place(self._old[0], self._new[chosen])
                    - self._place(self._old[0], self._new[j])
                )
            if j != chosen and other and other + swap > mine - MARGIN:
                return True
        unpaired = (i for i in range(1, len(table)) if i not in self._partner)
        return any(table[i][chosen] > mine - MARGIN for i in unpaired)

    def _familiarity(self) -> float:
        """The share of the other controls that have a convincing partner, chiefly of the old."""
        old_weights, new_weights = _weights(self._old), _weights(self._new)
        old_weights[0] = 0.0
        if 0 in self._partner:
            new_weights[self._partner[0]] = 0.0
        quality = {(i, j): self._quality(i, j) for i, j in self._partner.items()}
        old = sum(old_weights[i] * q for (i, _), q in quality.items())
        new = sum(new_weights[j] * q for (_, j), q in quality.items())
        doubt = 0.2  # a screen with next to nothing on it is neither familiar nor strange
        old_share = (old + doubt / 2) / (sum(old_weights) + doubt)
        new_share = (new + doubt / 2) / (sum(new_weights) + doubt)
        return (2 * old_share + new_share) / 3

    def _quality(self, i: int, j: int) -> float:
        old, new = self._old[i], self._new[j]
        if not old.name and not new.name:
            words = self._place(old, new)
        else:
            words = min(1.0, max(0.0, ((_wording(old, new) or 0.0) - 0.25) / 0.4))
        is_slot = old.listed or old.shows_value or not old.name
        return max(words, _id_likeness(old.id, new.id) * (1.0 if is_slot else 0.5))

    def _evidence(self, chosen: int) -> float:
        old, new = self._old[0], self._new[chosen]
        words = _wording(old, new) or 0.0
        signs = ID * self._id(old, new) + PATCH * self._patch(new) + 0.3 * self._slot(chosen)
        if old.name and new.name and words < STRANGERS and not self._id(old, new):
            return 0.0
        return min(1.0, words + signs)

    def _slot(self, chosen: int) -> float:
        """Whether the candidate stands where the look stood, between the same neighbours."""
        old, new = self._old[0], self._new[chosen]
        agreed = 0.0
        for side in (-1, 1):
            before, now = _next_to(old, self._old, side), _next_to(new, self._new, side)
            if before is not None and now is not None:
                agreed += self._partner.get(before) == now and self._quality(before, now) > 0.5
            elif before is None and now is None:
                agreed += side < 0 or new.bounds.bottom < 0.85 * self._screen.height
        return (agreed + self._place(old, new)) / 3

    def _may_have_moved(self, old: Traits, new: Traits) -> bool:
        """A place keeps its name wherever it goes. A command acts on the screen that it is on."""
        if self.familiar >= 0.5:
            return True
        is_place = not any(
            test(old.name) for test in (lexicon.is_command, lexicon.is_answer, lexicon.is_literal)
        )
        if is_place and new.tappable and old.kind != "field":
            return True
        return self.familiar >= 0.25 and self._id(old, new) + self._patch(new) > 0.5

    def _is_the_editor(self, old: Traits, new: Traits) -> bool:
        """A field that fills its screen has no name and few neighbours, and needs none."""
        width, height = self._look.size
        shares = old.bounds.area / (width * height), new.bounds.area / self._screen.bounds.area
        return old.kind == new.kind == "field" and min(shares) > 0.3 and self.familiar >= 0.25

    def _is_another(self, old: Traits, new: Traits) -> bool:
        """Whether a candidate with another name is a different thing, not the same one reworded."""
        if old.id != new.id and self._ids_tell_apart(old, new):
            return True
        if not self._screen.page.has_flags and old.class_name != new.class_name:
            return True
        if bool(old.name) != bool(new.name):  # a place alone does not say what an icon is for
            return max(_wording(old, new) or 0.0, self._id(old, new), self._patch(new)) < 0.3
        if not old.name or (old.shows_value and new.shows_value and not old.row):
            return False
        is_button = old.kind == "field" or old.class_name.endswith(".Button")
        is_row = old.listed or new.listed or old.kind == "text" or "Layout" in old.class_name
        return is_row and not is_button and self._is_other_data(old, new)

    def _ids_tell_apart(self, old: Traits, new: Traits) -> bool:
        """Another id means another control if the old id lives on, or if no other id changed."""
        if not _is_telling(old.id) or self._old_ids[old.id] > 1:
            return False
        if self._screen.page.ids[old.resource_id] == 1:
            return True
        others = {other.id for other in self._look.neighbours if _is_telling(other.id)}
        is_stable = len(others) >= 5 and len(others & self._screen.page.short_ids) >= 0.8 * len(
            others
        )
        return is_stable and _is_telling(new.id) and (_wording(old, new) or 0.0) < labels.SYNONYMS

    def _is_other_data(self, old: Traits, new: Traits) -> bool:
        """An app rewords its own labels, but a user's row with other words is another row."""
        before, after = lexicon.concepts(old.name), lexicon.concepts(new.name)
        rows = [o.name for o in self._look.neighbours if o.listed and o.name and o.id == old.id]
        shared = before & after
        if shared and shared < before and shared < after:
            prefixed = sum(shared <= lexicon.concepts(row) for row in rows)
            if prefixed >= max(2, len(rows) / 2):  # as in "Folder Music" and "Folder Films"
                return True
        names = [labels.personal(old.name), labels.personal(new.name)]
        company = statistics.mean(map(labels.personal, rows)) if rows else 0.0
        return statistics.mean(names) + company / 2 > -CAUTION


def nearness(old: Bounds, size: tuple[int, int], new: Bounds, screen: Screen) -> float:
    """1 for the same place on a screen of any size, falling to 0 a fifth of a screen away."""
    x, y = screen.width / size[0], screen.height / size[1]
    across = min(abs(old.left * x - new.left), abs(old.right * x - new.right))
    across = min(across, abs(old.centre.x * x - new.centre.x))
    distance = math.hypot(across, old.centre.y * y - new.centre.y)
    return max(0.0, 1 - 5 * distance / max(1, min(screen.width, screen.height)))


def _role(traits: Traits) -> Traits:
    return traits._replace(bounds=Bounds(0, 0, 0, 0))


def _compatible(old: Traits, new: Traits) -> bool:
    kinds = {old.kind, new.kind}
    if len(kinds) > 1 and "field" in kinds:
        return False
    if len(kinds) > 1 and "picker" in kinds:
        return old.shows_value and new.shows_value
    if len(kinds) > 1 and "toggle" in kinds:  # a choice in a dialog may become one in a menu
        is_plain = not (old.row or new.row or old.shows_value or new.shows_value)
        return is_plain and bool(old.label) and plain(old.label) == plain(new.label)
    if old.row and not new.row:
        return new.kind != "text"
    return not (old.label and new.row and not old.row and not new.label and new.kind == "box")


def _wording(old: Traits, new: Traits) -> float | None:
    """How alike the two are called. None where that rules the pair out."""
    if old.shows_value and new.shows_value and not old.row and old.kind != "field":
        figures = lexicon.is_literal(old.label) or lexicon.is_literal(new.label)
        return 0.4 if figures or not old.label else max(0.3, labels.likeness(old.label, new.label))
    if old.row and new.row:
        is_named = old.label and new.label and not old.shows_value
        own = _words(old.label, new.label) if is_named else 1.0
        row = _words(old.row, new.row)
        return None if own is None or row is None else row * (0.5 + own / 2)
    if old.label and new.label and (old.row or new.row):
        return None if old.row else _words(old.label, new.label)
    if old.name and new.name:
        return _words(old.name, new.name)
    before, after = old.name or _id_name(old.id), new.name or _id_name(new.id)
    if not (lexicon.has_common_word(before) and lexicon.has_common_word(after)):
        return 0.3 if not old.name and not new.name else 0.15
    words = _words(before, after)
    return words and max(0.15, 0.8 * words)


def _words(old: str, new: str) -> float | None:
    return None if lexicon.contradict(old, new) else labels.likeness(old, new)


def _id_name(id: str) -> str:
    return " ".join(w for w in labels.id_words(id).split() if w not in _ID_NOISE and w.isalpha())


def _is_telling(id: str) -> bool:
    """Not one of Android's stock ids, nor what an obfuscator hands out anew in each release."""
    return id not in _GENERIC_IDS and (len(id) > 3 or id == "fab" or lexicon.is_common(id))


def _id_likeness(old: str, new: str) -> float:
    if not _is_telling(old) or not _is_telling(new):
        return 0.0
    before, after = lexicon.concepts(_id_name(old)), lexicon.concepts(_id_name(new))
    return 1.0 if old == new else 0.8 * len(before & after) / max(1, len(before | after))


def _weights(controls: list[Traits]) -> list[float]:
    """How much each control says about which screen this is.

    A list speaks with few voices, and the user's own rows, which come and go, hardly at all.
    """
    rows = Counter((c.id, c.kind) for c in controls if c.listed)
    return [
        (0.3 if not c.name or lexicon.is_furniture(c.name) else 0.05 if c.name.isdigit() else 1.0)
        / (math.sqrt(rows[c.id, c.kind]) if c.listed else 1.0)
        * (0.2 if c.listed and c.name and labels.personal(c.name) > labels.CLEAR else 1.0)
        for c in controls
    ]


def _next_to(one: Traits, controls: list[Traits], side: int) -> int | None:
    """The nearest control of its own sort before (-1) or after (1) it, in reading order."""

    def order(traits: Traits) -> tuple[int, int]:
        level = traits.bounds.top <= one.bounds.centre.y < traits.bounds.bottom
        return side * (one if level else traits).bounds.centre.y, side * traits.bounds.centre.x

    others = [
        (order(other), index)
        for index, other in enumerate(controls)
        if order(other) > order(one)
        and other.name
        and not other.shows_value
        and bool(other.row) == bool(one.row)
    ]
    return min(others)[1] if others else None
