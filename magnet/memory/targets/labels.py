"""Whether two labels can name the same control."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from magnet.device.screen import short_id
from magnet.memory import vocabulary
from magnet.memory.search.encoder import Vectors, default_encoder

SYNONYMS = 0.9
RELATED = 0.5
DOUBTFUL = 0.25
CLEAR = 0.2

_UNSPACED = "\u2e80-\ud7ff"
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE_OR_ADDRESS = re.compile(r"\w[_@]\w|/\w+/|\w\.[a-z]\w{1,3}\b|[a-z]{2}[A-Z][a-z]{2}")


class _Lexicon(NamedTuple):
    phrases: dict[tuple[str, ...], str]
    family: dict[str, int]
    concepts: frozenset[str]


@lru_cache(maxsize=8192)
def plain(label: str) -> str:
    """A label without what typography changes: case, spacing, a closing colon or ellipsis."""
    folded = unicodedata.normalize("NFKC", label).casefold()
    folded = "".join(letter for letter in folded if unicodedata.category(letter) != "Cf")
    folded = " ".join(folded.replace("\u2010", "-").replace("\u2019", "'").split())
    return re.sub(r"(?<=[^.\s]) ?(\.\.\.|[.:])$", "", folded)


def id_words(resource_id: str) -> str:
    """The id `app:id/saveButton` as "save button"."""
    return " ".join(WORD.findall(_CAMEL.sub(" ", short_id(resource_id)).lower()))


@lru_cache(maxsize=8192)
def concepts(label: str) -> frozenset[str]:
    """The label's words, each common phrase replaced by the concept that it stands for."""
    words, phrases, found = _words(vocabulary.SYMBOLS.get(label, label)), _lexicon().phrases, set()
    while words:
        size = next((n for n in range(6, 1, -1) if words[:n] in phrases), 1)
        phrase, words = words[:size], words[size:]
        singular = phrase[0].removesuffix("s")
        if len(phrase) > 1 or phrase[0] not in vocabulary.FILLERS.split():
            found.add(phrases.get(phrase) or phrases.get((singular,)) or singular)
    return frozenset(found or _words(label))


def is_command(label: str) -> bool:
    return not concepts(label).isdisjoint(vocabulary.COMMANDS)


def is_answer(label: str) -> bool:
    return plain(label) in _listed(vocabulary.ANSWERS)


def is_furniture(label: str) -> bool:
    return bool(label) and concepts(label) <= set(vocabulary.FURNITURE.split())


def is_common(label: str) -> bool:
    """Whether every word is one that interfaces share, so that none is the user's."""
    return bool(concepts(label)) and concepts(label) <= _lexicon().concepts


def has_common_word(label: str) -> bool:
    return not concepts(label).isdisjoint(_lexicon().concepts)


def is_literal(label: str) -> bool:
    """A file name, an address or a figure: it means only what it spells."""
    digits = sum(letter.isdigit() for letter in label)
    return 2 * digits > sum(map(str.isalpha, label)) or bool(_FILE_OR_ADDRESS.search(label.strip()))


@lru_cache(maxsize=8192)
def personal(label: str) -> float:
    """Above 0 for what reads like the user's (a person, a title), below for an app's wording."""
    if is_common(label):
        return -CLEAR
    if is_literal(label):
        return 2 * CLEAR
    if re.search(f"[{_UNSPACED}]", label):  # the sentence model cannot read it
        return -CLEAR if has_common_word(label) else CLEAR
    wording, data = (
        np.sort([_vector(sample) @ _vector(label) for sample in _listed(samples)])[-3:].mean()
        for samples in (vocabulary.SAMPLE_WORDING, vocabulary.SAMPLE_DATA)
    )
    return float(data - wording)


@lru_cache(maxsize=65536)
def contradict(old: str, new: str) -> bool:
    """Whether the labels name different things however alike they read: on and off, 1 and 2."""
    if plain(old) == plain(new):
        return False
    before, after = concepts(old), concepts(new)
    if not before or not after or re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return True
    if is_literal(old) or is_literal(new):
        return True
    akin = _akin(before, after)
    lost, gained = before - after - akin, after - before - akin
    family = _lexicon().family
    if {family[c] for c in lost if c in family} & {family[c] for c in gained if c in family}:
        return True
    if not (lost | gained).isdisjoint(vocabulary.WEIGHTY.split()):
        return True
    doors = set(vocabulary.DOORS.split())
    return bool(lost and gained) and (before <= doors or after <= doors)


@lru_cache(maxsize=65536)
def likeness(old: str, new: str) -> float:
    """1 for the same label, about 0.9 for synonyms, 0 for strangers and contradictions."""
    if plain(old) == plain(new):
        return 1.0
    if not old or not new or contradict(old, new):
        return 0.0
    before, after = concepts(old), concepts(new)
    verbs = vocabulary.COMMANDS.keys() - {"edit", "save", "more"}  # "Edit profile" is "Profile"
    if (before < after or after < before) and (before ^ after) & verbs:
        return DOUBTFUL  # "Contacts" is seldom "Add contact"
    if before != after and vocabulary.SYMBOLS.keys() & {old, new}:
        return DOUBTFUL  # "+" does not say what it adds
    shared = 2 * len(before & after) + RELATED * len(_akin(before, after))
    meaning = float(_vector(old) @ _vector(new))
    return min(SYNONYMS, max(0.0, shared / (len(before) + len(after)), meaning))


def ask_different_things(old: frozenset[str], new: frozenset[str]) -> bool:
    """Whether two dialogs, given as their concepts, share no word or differ in what is at stake."""
    at_stake = set(vocabulary.WEIGHTY.split()) & vocabulary.COMMANDS.keys()
    return old.isdisjoint(new) or old & at_stake != new & at_stake


def _akin(before: frozenset[str], after: frozenset[str]) -> set[str]:
    """The two commands, if one was swapped for its kin."""
    for one, other in map(str.split, vocabulary.KIN):
        if {one, other} <= before ^ after and (one in before) != (other in before):
            return {one, other}
    return set()


def _vector(label: str) -> Vectors:
    return _encoded(default_encoder().name, plain(label))


@lru_cache(maxsize=4096)
def _encoded(encoder_name: str, text: str) -> Vectors:
    """`encoder_name` keys the cache, so that one encoder is never given another's vector."""
    vector: Vectors = default_encoder().encode([text])[0]
    return vector


def _words(label: str) -> tuple[str, ...]:
    return tuple(WORD.findall(plain(label)))


@cache
def _listed(phrases: str) -> tuple[str, ...]:
    return tuple(phrases.split(", "))


@cache
def _lexicon() -> _Lexicon:
    families = (vocabulary.COMMANDS, *vocabulary.ALTERNATIVES)
    phrases: dict[tuple[str, ...], str] = {}
    for group in (*families, vocabulary.TOPICS):
        for concept, ways in group.items():
            phrases |= {_words(way): concept for way in _listed(ways)}
    family = {concept: n for n, group in reversed(list(enumerate(families))) for concept in group}
    return _Lexicon(phrases, family, frozenset(phrases.values()))
