"""The small words of the language that a goal is in, as patterns to search it with."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from magnet.device.page.text import is_unspaced, words
from magnet.memory.lexicon.files import languages, written_like
from magnet.memory.lexicon.language import Language

LETTER = r"(?-i:(?=[\x00-\u0dff\u0f00-\u2e7f\uf900-\U0010ffff])[^\W_])"
"""A letter or digit of a script that has spaces: not Thai, Lao, Chinese, Japanese or Korean.

`re` compiles a range one character at a time, so this names the fewer that are let in, and
spares it their case.
"""

_TELLING = ("sentences", "links", "concepts", "synonyms")
_LONGEST_READ = 60  # words


@dataclass(frozen=True)
class Grammar:
    """Every language borrows from English, so its lists hold too."""

    code: str = "en"

    @classmethod
    @lru_cache(maxsize=4096)
    def of(cls, text: str) -> Grammar:
        """That of the language which knows most of the words, and else English."""
        said = words(text)[:_LONGEST_READ]

        def known(language: Language) -> tuple[int, int]:
            found = (one for section in _TELLING for one in language[section].within(said))
            places = {place for one in found for place in range(one.start, one.end)}
            return len(places), -len(language.scripts)  # Japanese would have had some kana

        return cls(max(written_like(text), key=known, default=languages()["en"]).code)

    @property
    def language(self) -> Language:
        return languages()[self.code]

    def listed(self, *names: str) -> frozenset[str]:
        """The phrases of lists such as `goals.checks`, or of a section. A bare name is a list under
        `sentences`."""
        return _listed(self.code, names)

    def any(self, *names: str) -> str:
        """A regular expression for any of those phrases, as whole words."""
        return _any(self.code, names)


@cache
def _listed(code: str, names: tuple[str, ...]) -> frozenset[str]:
    def phrases(language: Language, name: str) -> list[str]:
        if name == "links":
            return [phrase for phrase, _ in language.entries(name)]
        return language.listed(name if "." in name else f"sentences.{name}")

    own = (languages()[one] for one in {code, "en"})
    return frozenset(p.lower() for language in own for n in names for p in phrases(language, n))


@cache
def _any(code: str, names: tuple[str, ...]) -> str:
    longest_first = sorted(_listed(code, names), key=lambda phrase: (-len(phrase), phrase))
    spelled = {
        is_loose: "|".join(_spelled(p) for p in longest_first if is_unspaced(p[0]) == is_loose)
        for is_loose in (True, False)
    }
    whole = spelled[False] and rf"(?<!{LETTER})(?:{spelled[False]})(?!['’-]?{LETTER})"
    return f"(?:{'|'.join(filter(None, (spelled[True], whole))) or '(?!)'})"


def _spelled(phrase: str) -> str:
    return r"\s+".join(re.escape(word).replace("'", "['’]") for word in phrase.split())
