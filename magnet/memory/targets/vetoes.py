"""What is never a match, however well it scores."""

from __future__ import annotations

import re
from collections.abc import Sequence
from statistics import mean

from magnet.device.page.text import plain
from magnet.device.screen import Element, Screen
from magnet.memory import lexicon
from magnet.memory.targets import labels
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.names import compared, have_one_name, is_telling, widget
from magnet.memory.targets.traits import Traits, traits_of

# A row is taken for the user's unless it reads like the app's by this much.
_CAUTION = 0.04
_FIGURES = re.compile(r"\d+")


def rules_out(appearance: Appearance, new: Traits, screen: Screen) -> bool:
    """Whether a candidate is another thing by its kind or its words."""
    old = appearance.traits
    is_inert = old.tappable and not new.tappable and screen.page.has_flags
    return (
        is_inert
        or _is_another_kind(old, new)
        or _contradicts(old, new)
        or _is_data(appearance, new)
    )


def place_may_tell(old: Traits, new: Traits) -> bool:
    """Not where only one of the two has a name, unless it is the one Android gives the way back."""
    are_values = old.shows_value and new.shows_value
    return are_values or bool(old.name) == bool(new.name) or lexicon.goes_back(new.name)


def is_out_of_context(appearance: Appearance, screen: Screen, element: Element) -> bool:
    """Whether even the very same control must be left alone."""
    return _answers_another_question(appearance, screen) or _is_in_shade(
        appearance, screen, element
    )


def is_out_of_turn(appearance: Appearance, new: Traits, controls: Sequence[Traits]) -> bool:
    """A value is no name: a start and an end may show the same time, or each other's. Without
    its id or a caption, only its turn among the values of its form tells which it is."""
    old = appearance.traits
    has_id = is_telling(old.id) and old.id == new.id
    if not (old.shows_value and _FIGURES.search(old.label)) or old.row or old.listed or has_id:
        return False

    def turn(one: Traits, among: Sequence[Traits]) -> tuple[int, int]:
        form = _FIGURES.sub("0", one.label)
        alike = (other for other in among if _FIGURES.sub("0", other.label) == form)
        places = sorted(other.bounds.centre[::-1] for other in alike)
        return places.index(one.bounds.centre[::-1]), len(places)

    return turn(old, (old, *appearance.neighbours)) != turn(new, controls)


def _is_another_kind(old: Traits, new: Traits) -> bool:
    kinds = {old.kind, new.kind}
    if len(kinds) > 1 and "field" in kinds:
        return True
    if len(kinds) > 1 and "picker" in kinds:
        return not (old.shows_value and new.shows_value)
    if len(kinds) > 1 and "toggle" in kinds:  # a choice in a dialog may become one in a menu
        return bool(old.row or new.row) or not have_one_name(old, new)
    if old.row:  # a row's title is not the icon or the summary beside it
        return not new.row and new.kind == "text"
    return bool(old.label and new.row and not new.label and new.kind == "box")


def _contradicts(old: Traits, new: Traits) -> bool:
    pairs = [compared(old, new)]
    if old.row and new.row and not old.shows_value:
        pairs.append((old.label, new.label))
    return any(before and after and lexicon.contradict(before, after) for before, after in pairs)


def _is_data(appearance: Appearance, new: Traits) -> bool:
    """An app rewords its own labels, but a user's row with other words is another row."""
    old = appearance.traits
    names = compared(old, new)
    is_listed = old.listed or new.listed
    is_button = old.kind == "field" or widget(old) == "Button"
    is_row = (is_listed or old.kind != "icon") and not is_button
    if not all(names) or have_one_name(old, new) or not is_row:
        return False
    rows = [
        o.name
        for o in appearance.neighbours
        if is_listed and o.listed and o.name and o.id == old.id
    ]
    before, after = map(lexicon.concepts, names)
    shared = before & after
    is_prefix = shared and shared < before and shared < after  # "Folder Music", "Folder Films"
    if is_prefix and sum(shared <= lexicon.concepts(row) for row in rows) >= max(2, len(rows) / 2):
        return True
    own = mean(map(labels.personal, names))
    company = mean(map(labels.personal, rows)) if rows else own
    return (own + company) / 2 > -_CAUTION * is_listed


def _answers_another_question(appearance: Appearance, screen: Screen) -> bool:
    """Every dialog has the same OK, so it takes some of the dialog's own words to know one."""
    if not lexicon.is_answer(appearance.label):
        return False
    asked = [
        other
        for other in appearance.neighbours
        if other.label
        and not lexicon.is_furniture(other.label)
        and not lexicon.is_answer(other.label)
    ]
    seen = traits_of(screen.page)
    if not asked or any(
        o.id in screen.page.short_ids and (o.shows_value or o.listed) for o in asked
    ):
        return False
    before = frozenset().union(*(lexicon.concepts(other.label) for other in asked))
    typed = {plain(field.value) for field in screen.page.elements if field.editable}
    names = [n for n in seen.names if not lexicon.is_furniture(n) and plain(n) not in typed]
    now = frozenset().union(*map(lexicon.concepts, names))
    return lexicon.ask_different_things(before, now)


def _is_in_shade(appearance: Appearance, screen: Screen, element: Element) -> bool:
    """Some dumps list what a dialog has put out of reach, and only the picture shows its shade."""
    from magnet.memory.targets import patches

    image = screen.image
    return bool(
        appearance.patch and image and patches.is_dimmed(appearance.patch, image, element.bounds)
    )
