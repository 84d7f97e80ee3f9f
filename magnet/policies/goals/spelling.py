"""Tell a slip of the finger from another word."""

from collections.abc import Collection

from rapidfuzz.distance import OSA

from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.tokens import Token

_SHORTEST = 4


def is_slip(ours: Token, theirs: Token, grammar: Grammar, app: Collection[str]) -> bool:
    """One letter amiss, where that makes no word: "night" is not "light", nor is "Alica" Alice."""
    is_fixed = theirs.is_literal and theirs.word not in app
    if ours.role != "term" or ours.quote or is_fixed or len(theirs.word) < _SHORTEST:
        return False
    if not (ours.word + theirs.word).isalpha() or OSA.distance(ours.word, theirs.word) != 1:
        return False

    import wordfreq

    if grammar.code not in wordfreq.available_languages("small"):
        return False
    return ours.word not in wordfreq.get_frequency_dict(grammar.code, "small")


def is_inflected(ours: Token, theirs: Token) -> bool:
    """Whether one is the other with an ending, as "notes" is."""
    short, long = sorted((ours.word, theirs.word), key=len)
    return short != long and long.startswith(short)
