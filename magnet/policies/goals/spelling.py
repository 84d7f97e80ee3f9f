"""Tell a slip of the finger from another word."""

from collections.abc import Collection
from functools import cache
from itertools import groupby

from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.tokens import Token

_SHORTEST = 4


def is_slip(ours: Token, theirs: Token, grammar: Grammar, app: Collection[str]) -> bool:
    """One letter amiss, where that makes no word: "night" is not "light", nor is "Alica" Alice."""
    is_fixed = theirs.is_literal and theirs.word not in app
    if ours.role != "term" or ours.quote or is_fixed or len(theirs.word) < _SHORTEST:
        return False
    if not (ours.word + theirs.word).isalpha() or not _is_one_off(ours.word, theirs.word):
        return False
    return ours.word[0] == theirs.word[0] and not is_word(ours.word, grammar)


def is_word(word: str, grammar: Grammar) -> bool:
    """Where the language's words are not known, any may be one."""
    known = _common_words(grammar.code)
    return not known or word in known


def meant_by(word: str, grammar: Grammar) -> list[str]:
    """The words of which this may be a slip."""
    if len(word) < _SHORTEST - 1 or not word.isalpha() or is_word(word, grammar):
        return []
    known = _by_initial(grammar.code).get(word[0], ())
    return [other for other in known if _is_one_off(word, other)]


@cache
def _common_words(code: str) -> Collection[str]:
    import wordfreq

    is_known = code in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(code, "small") if is_known else ()


@cache
def _by_initial(code: str) -> dict[str, list[str]]:
    return {
        initial: list(group)
        for initial, group in groupby(sorted(_common_words(code)), lambda word: word[0])
    }


def is_inflected(ours: Token, theirs: Token) -> bool:
    """Whether one is the other with an ending, as "notes" is."""
    short, long = sorted((ours.word, theirs.word), key=len)
    return short != long and long.startswith(short)


def _is_one_off(one: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=1) == 1
