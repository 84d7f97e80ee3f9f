"""Whether two labels can name the same control."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from magnet.device.page.text import plain
from magnet.device.screen import short_id
from magnet.memory import lexicon

if TYPE_CHECKING:
    from magnet.memory.search.encoder import Vectors

SYNONYMS = 0.9
RELATED = 0.5
DOUBTFUL = 0.25
CLEAR = 0.2

_UNSPACED = "\u2e80-\ud7ff"
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def id_words(resource_id: str) -> str:
    """The id `app:id/saveButton` as "save button"."""
    return " ".join(WORD.findall(_CAMEL.sub(" ", short_id(resource_id)).lower()))


@lru_cache(maxsize=8192)
def personal(label: str) -> float:
    """Above 0 for what reads like the user's (a person, a title), below for an app's wording."""
    if lexicon.is_common(label):
        return -CLEAR
    if lexicon.is_literal(label):
        return 2 * CLEAR
    if re.search(f"[{_UNSPACED}]", label):  # the sentence model cannot read it
        return -CLEAR if lexicon.has_common_word(label) else CLEAR
    wording, data = (
        sum(sorted(_vector(sample) @ _vector(label) for sample in samples)[-3:]) / 3
        for samples in lexicon.samples()
    )
    return float(data - wording)


@lru_cache(maxsize=16384)
def likeness(old: str, new: str) -> float:
    """1 for the same label, about 0.9 for synonyms, 0 for strangers and contradictions."""
    if plain(old) == plain(new):
        return 1.0
    if not old or not new or lexicon.contradict(old, new):
        return 0.0
    before, after = lexicon.concepts(old), lexicon.concepts(new)
    verbs = lexicon.COMMANDS - {"edit", "save", "more"}  # "Edit profile" is "Profile"
    if (before < after or after < before) and (before ^ after) & verbs:
        return DOUBTFUL  # "Contacts" is seldom "Add contact"
    if before != after and lexicon.SYMBOLS.keys() & {old, new}:
        return DOUBTFUL  # "+" does not say what it adds
    shared = 2 * len(before & after) + RELATED * len(lexicon.akin(before, after))
    meaning = float(_vector(old) @ _vector(new))
    return min(SYNONYMS, max(0.0, shared / (len(before) + len(after)), meaning))


def _vector(label: str) -> Vectors:
    from magnet.memory.search.encoder import default_encoder

    return _encoded(default_encoder().name, plain(label))


@lru_cache(maxsize=4096)
def _encoded(encoder_name: str, text: str) -> Vectors:
    """`encoder_name` keys the cache, so that one encoder is never given another's vector."""
    from magnet.memory.search.encoder import default_encoder

    vector: Vectors = default_encoder().encode([text])[0]
    return vector
