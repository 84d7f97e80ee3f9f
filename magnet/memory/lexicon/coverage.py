"""Whether the lexicon can read a phone or a screen.

A language is recognised by the phone's locale, or by the script and word frequencies of the
screen's texts. A screen that does not tell counts as foreign. Languages that share a script other
than Latin are told apart only by the locale.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import log10

import regex

from magnet.device.page.text import clean, words
from magnet.memory.lexicon.files import code_of, languages, written_like
from magnet.memory.lexicon.irreversibility import irreversible
from magnet.memory.lexicon.labels import has_common_word, is_common, is_literal
from magnet.memory.lexicon.phrases import Words

_COMPARED = (
    *("en", "de", "es", "fr", "pt", "it", "nl", "pl"),
    *("tr", "id", "vi", "sv", "cs", "ro", "ca", "fi"),
)
"""Latin-script languages whose word frequencies are compared. Others resemble one, or none."""
_RAREST = 10**-6.5
"""The frequency given to a word that is not in a list. The lists end at one in a million."""
_EVERYDAY = 1e-5
"""Words this frequent are read as English, even if another language uses them more."""
_CLEARLY = 0.5
"""By how many powers of ten a text must be likelier in one language than in another."""

_LATIN = regex.compile(r"\p{Latin}")
_NAME = regex.compile(r"\p{Lu}[\p{Ll}\p{M}.]+(?:[ '’-]\p{Lu}[\p{Ll}\p{M}.]*){1,3}")


def knows_locale(locale: str) -> bool:
    """Whether a locale tag, such as "pt-BR" or "zh_Hant_TW", has a lexicon. "" has none."""
    return code_of(locale) in languages()


def knows_language(texts: Iterable[str], pressed: str = "", *, in_doubt: bool = False) -> bool:
    """Whether the texts of a screen are in a language that has a lexicon.

    Names of people, figures, file names and words that all languages borrow count for neither
    side, so a screen with nothing else is `in_doubt`. Give the label of the control that is about
    to be `pressed`: if that is foreign, no amount of English around it helps. The first call in a
    process may take a third of a second, to load word frequencies.
    """
    worded = {clean(text) for text in (*texts, pressed) if _spelled(text)}
    worded = {text for text in worded if not (text.isascii() and is_literal(text))}
    if worded and all(is_common(text) or irreversible(text) for text in worded):
        return True
    if _leaning(pressed) < 0:
        return False
    voters = (text for text in worded if has_common_word(text) or not _NAME.fullmatch(text))
    votes = [_leaning(text) for text in voters]
    return votes.count(1) > 2 * votes.count(-1) if any(votes) else in_doubt


@lru_cache(maxsize=4096)
def _leaning(text: str) -> int:
    """1 for a language of the lexicon, -1 for another, 0 if the text does not tell."""
    said = _spelled(text)
    others = [word for word in said if not _LATIN.search(word)]
    if others:
        return 1 if all(map(written_like, others)) else -1
    if not said:
        return 0
    if _is_in_an_added_language(said):
        return 1
    known, foreign = (
        max((_likelihood(said, c) for c in _COMPARED if knows_locale(c) == side), default=-1e9)
        for side in (True, False)
    )
    is_shared = len(said) == 1 and foreign > log10(_RAREST) and _likelihood(said, "en") < known
    if is_shared and not has_common_word(text) and known > foreign:
        return 0  # German "Wissen" is knowledge, and Dutch "Wissen" erases.
    if known - foreign > _CLEARLY:
        return int(_is_mostly_listed(said))
    if foreign - known <= _CLEARLY or is_common(text):
        return 0
    return 1 if all(_frequencies("en").get(word, 0) >= _EVERYDAY for word in said) else -1


def _is_in_an_added_language(said: Words) -> bool:
    added = (one for one in written_like(said[0]) if one.code not in _COMPARED)
    return any(language.may_have_said(said) for language in added)


def _is_mostly_listed(said: Words) -> bool:
    """One borrowed word does not make English of a language that is not compared."""
    lists = (_frequencies(code) for code in _COMPARED if knows_locale(code))
    return any(2 * sum(word in listed for word in said) > len(said) for listed in lists)


def _likelihood(said: Words, code: str) -> float:
    return sum(log10(_frequencies(code).get(word, _RAREST)) for word in said)


def _frequencies(code: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    frequencies: dict[str, float] = get_frequency_dict(code, "small")
    return frequencies


def _spelled(text: str) -> Words:
    return tuple(word for word in words(text) if word[0].isalpha() and word != "ー")
