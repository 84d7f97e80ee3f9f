"""Whether two labels can name the same control."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from magnet.memory import vocabulary
from magnet.memory.encoder import Vectors, default_encoder

SYNONYMS = 0.9
RELATED = 0.5

_UNSPACED = "\u2e80-\ud7ff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE_OR_ADDRESS = re.compile(r"\w[_@]\w|\w\.[a-z]\w{1,3}\b|[a-z]{2}[A-Z][a-z]{2}")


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
    return folded.rstrip(".: ") or folded


def id_words(resource_id: str) -> str:
    """The id `app:id/saveButton` as "save button"."""
    return " ".join(_WORD.findall(_CAMEL.sub(" ", resource_id.rpartition("/")[2]).lower()))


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
    return frozenset(found)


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
def is_data(label: str) -> bool:
    """Whether a row's label reads like the user's (a person, a title) rather than the app's."""
    if is_common(label):
        return False
    if is_literal(label):
        return True
    if re.search(f"[{_UNSPACED}]", label):
        return not has_common_word(label)
    wording, data = (
        np.sort([_vector(sample) @ _vector(label) for sample in _listed(samples)])[-3:].mean()
        for samples in (vocabulary.SAMPLE_WORDING, vocabulary.SAMPLE_DATA)
    )
    return bool(data > wording)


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
    lost, gained = before - after, after - before
    if _kin(lost, gained):
        return False
    family = _lexicon().family
    if {family[c] for c in lost if c in family} & {family[c] for c in gained if c in family}:
        return True
    if not (lost | gained).isdisjoint(vocabulary.WEIGHTY.split()):
        return True
    if not (lost and gained):  # "Contacts" is not "Add contact", but "Edit profile" is "Profile"
        return not (lost | gained).isdisjoint(vocabulary.COMMANDS.keys() - {"edit", "save", "more"})
    doors = set(vocabulary.DOORS.split())
    return before <= doors or after <= doors


@lru_cache(maxsize=65536)
def likeness(old: str, new: str) -> float:
    """1 for the same label, about 0.9 for synonyms, 0 for strangers and contradictions."""
    if plain(old) == plain(new):
        return 1.0
    if not old or not new or contradict(old, new):
        return 0.0
    before, after = concepts(old), concepts(new)
    shared = 2 * len(before & after) / max(1, len(before) + len(after))
    kin = RELATED * _kin(before - after, after - before)
    return min(SYNONYMS, max(shared, kin, float(_vector(old) @ _vector(new))))


def ask_different_things(old: frozenset[str], new: frozenset[str]) -> bool:
    """Whether two dialogs, given as their concepts, share no word or differ in what is at stake."""
    at_stake = set(vocabulary.WEIGHTY.split()) & vocabulary.COMMANDS.keys()
    return old.isdisjoint(new) or bool(old & at_stake) != bool(new & at_stake)


def _kin(lost: frozenset[str], gained: frozenset[str]) -> bool:
    if len(lost) != 1 or len(gained) != 1:
        return False
    return any(lost | gained == set(pair.split()) for pair in vocabulary.KIN)


def _vector(label: str) -> Vectors:
    return _encoded(default_encoder().name, plain(label))


@lru_cache(maxsize=4096)
def _encoded(encoder_name: str, text: str) -> Vectors:
    vector: Vectors = default_encoder().encode([text])[0]
    return vector


def _words(label: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(plain(label)))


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
