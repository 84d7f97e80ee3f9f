"""What a label means, as concepts.

A sentence model knows what a label is about, but not what it does: it puts "Save" as near to
"Cancel" as to "Done".
"""

import re
from functools import lru_cache
from typing import NamedTuple

from magnet.device.page.text import plain, words
from magnet.memory.lexicon import meanings
from magnet.memory.lexicon.files import languages, written_like
from magnet.memory.lexicon.irreversibility import irreversible
from magnet.memory.lexicon.language import Language
from magnet.memory.lexicon.phrases import Found, Words

_FILE_OR_ADDRESS = re.compile(r"\w[_@]\w|/\w+/|\w\.[a-z]\w{1,3}\b|[a-z]{2}[A-Z][a-z]{2}")


class _Reading(NamedTuple):
    concepts: frozenset[str]
    explained: int


@lru_cache(maxsize=8192)
def concepts(label: str) -> frozenset[str]:
    """The label's words without fillers, each listed phrase replaced by its concept.

    "Move to bin" and "Löschen" both give {"delete"}; "Delete recipes" gives {"delete", "recipe"}.
    The label is read as English unless another language explains more of it.
    """
    if label in meanings.SYMBOLS:
        return frozenset({meanings.SYMBOLS[label]})
    said = words(label)
    best = _read(said, languages()["en"])
    if not best.concepts <= meanings.CONCEPTS or not best.concepts:
        others = (_read(said, one) for one in written_like(label) if one.may_have_said(said))
        better = (reading for reading in others if reading.explained > best.explained)
        best = max(better, key=_merit, default=best)
    return best.concepts or frozenset(said)


def is_command(label: str) -> bool:
    """Whether the label has a word for what a control does, such as save, delete or search."""
    return not concepts(label).isdisjoint(meanings.COMMANDS)


def is_furniture(label: str) -> bool:
    """Whether it is a control that nearly every screen has: back, menu, search, save or cancel."""
    return bool(label) and concepts(label) <= meanings.FURNITURE


def is_common(label: str) -> bool:
    """Whether every word is one that interfaces share, so that none is the user's."""
    return bool(concepts(label)) and concepts(label) <= meanings.CONCEPTS


def has_common_word(label: str) -> bool:
    """Whether any word is one that interfaces share."""
    return not concepts(label).isdisjoint(meanings.CONCEPTS)


def is_literal(label: str) -> bool:
    """A file name, an address or a figure: it means only what it spells."""
    digits = sum(letter.isdigit() for letter in label)
    return 2 * digits > sum(map(str.isalpha, label)) or bool(_FILE_OR_ADDRESS.search(label.strip()))


@lru_cache(maxsize=4096)
def contradict(old: str, new: str) -> bool:
    """Whether the labels name different things however alike they read: on and off, 1 and 2."""
    if plain(old) == plain(new):
        return False
    before, after = concepts(old), concepts(new)
    if not before or not after or re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return True
    if is_literal(old) or is_literal(new):
        return True
    swapped = akin(before, after)
    lost, gained = before - after - swapped, after - before - swapped
    family = meanings.FAMILY
    if {family[c] for c in lost if c in family} & {family[c] for c in gained if c in family}:
        return True
    if not (lost | gained).isdisjoint(meanings.CONSEQUENTIAL):
        return True
    if lost and gained and irreversible(old) != irreversible(new):
        return True
    return bool(lost and gained) and (before <= meanings.DOORS or after <= meanings.DOORS)


def akin(before: frozenset[str], after: frozenset[str]) -> set[str]:
    """The two commands, if one was swapped for its kin, as "Save" may be for "Add"."""
    for one, other in meanings.KIN:
        if {one, other} <= before ^ after and (one in before) != (other in before):
            return {one, other}
    return set()


def ask_different_things(old: frozenset[str], new: frozenset[str]) -> bool:
    """Whether two dialogs, given as their concepts, share no word or differ in what is at stake."""
    at_stake = meanings.CONSEQUENTIAL & meanings.COMMANDS
    return old.isdisjoint(new) or old & at_stake != new & at_stake


def samples() -> tuple[list[str], list[str]]:
    """English labels of two sorts: an app's own wording, and what a user put in a list."""
    english = languages()["en"]
    return english.listed("samples.wording"), english.listed("samples.data")


def _merit(reading: _Reading) -> tuple[int, int]:
    """Of two equal readings the graver holds: "Apagar" turns off in Spain and deletes in Brazil."""
    return reading.explained, len(reading.concepts & meanings.CONSEQUENTIAL)


def _read(said: Words, language: Language) -> _Reading:
    """Every language borrows from English."""
    found, explained, at = set(), 0, 0
    tongues = (language, languages()["en"])
    while at < len(said):
        phrases = (phrase for one in tongues if (phrase := _phrase(said, at, one)))
        phrase = max(phrases, key=lambda phrase: phrase.end, default=None)
        if phrase is None:
            found.add(said[at].removesuffix("s"))
        elif phrase.meaning:
            found.add(phrase.meaning)
            explained += phrase.end - at
        at = phrase.end if phrase else at + 1
    return _Reading(frozenset(found), explained)


def _phrase(said: Words, at: int, language: Language) -> Found | None:
    """The concept that begins at a word, or a filler, which has no meaning."""
    concept = language["concepts"].at(said, at)
    filler = language["grammar.fillers"].at(said, at)
    if filler and (not concept or filler.end >= concept.end):
        return filler._replace(meaning="")
    singular = (*said[:at], said[at].removesuffix("s"))
    return concept or language["concepts"].at(singular, at)
