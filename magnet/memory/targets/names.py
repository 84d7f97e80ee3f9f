"""What to compare when two controls are compared by their words and ids."""

from __future__ import annotations

from functools import lru_cache

from magnet.device.page.text import plain
from magnet.memory import lexicon
from magnet.memory.targets import labels
from magnet.memory.targets.traits import Traits

_STOCK_IDS = {"title", "text", "label", "icon", "summary", "name", "button"}
_ID_NOISE = {"action", "menu", "btn", "button", "iv", "tv", "ic", "img", "image", "icon", "view"}


def compared(old: Traits, new: Traits) -> tuple[str, str]:
    """The words that say what each is. Two values say nothing, unless they are the same."""
    if old.row:
        return old.row, new.name
    are_values = old.shows_value and new.shows_value and old.kind != "field"
    if are_values and plain(old.label) != plain(new.label):
        return "", ""
    return old.label, new.label or new.row


def have_one_name(old: Traits, new: Traits) -> bool:
    before, after = map(plain, compared(old, new))
    return bool(before) and before == after


def shared_words(one: str, other: str) -> float:
    """The share of the shorter label's words that the longer has too, synonyms included."""
    first, second = lexicon.concepts(one), lexicon.concepts(other)
    return len(first & second) / max(1, min(len(first), len(second)))


@lru_cache(maxsize=4096)
def is_telling(id: str) -> bool:
    """Not one of Android's stock ids, nor what an obfuscator hands out anew in each release."""
    is_stock = id.rstrip("0123456789") in _STOCK_IDS
    return bool(id) and not is_stock and (len(id) > 3 or id == "fab" or lexicon.is_common(id))


@lru_cache(maxsize=4096)
def id_name(id: str) -> str:
    """The words of an id that say what its control is for."""
    words = labels.id_words(id).split() if is_telling(id) else []
    return " ".join(word for word in words if word not in _ID_NOISE and word.isalpha())


def widget(traits: Traits) -> str:
    """The class without its package, as an appearance keeps it for its neighbours."""
    return traits.class_name.rpartition(".")[2]


def called_alike(old: Traits, new: Traits) -> bool:
    """Whether no word tells apart two elements of one class and id."""
    if old.kind != new.kind and "picker" in (old.kind, new.kind):
        return False
    same_row = plain(old.row) == plain(new.row)
    same_label = plain(old.label) == plain(new.label)
    if old.kind == "field":
        # A field with no hint shows whatever it holds, so a label that differs proves nothing.
        if old.resource_id and not old.listed and (old.shows_value or new.shows_value):
            return True
        return same_row and (same_label or (old.shows_value and not new.label))
    if old.shows_value and new.shows_value:
        return same_row
    return same_label and (same_row or bool(old.label and not old.row and old.kind != "icon"))
