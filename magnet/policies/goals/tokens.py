"""Cut a goal or a wording into words and marks."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from magnet.device.page.text import fold, is_unspaced
from magnet.memory.lexicon.grammar import LETTER, Grammar
from magnet.memory.lexicon.meanings import COMMANDS

Role = Literal[
    "term", "article", "link", "mark", "joiner", "naming", "copula", "owner", "state", "value"
]
SMALL: tuple[Role, ...] = ("article", "link", "mark", "joiner", "naming", "copula", "owner")

VALUE = "\ue000"
"""Stands for a value in a wording's text."""

_WORDED = rf"(?:{LETTER}|{VALUE})"
QUOTATION = re.compile(
    rf"\"[^\"]+\"|“[^“”]+”|„[^„“”]+[“”]|«[^«»]+»|`[^`]+`|「[^「」]+」|《[^《》]+》"
    rf"|(?<!{_WORDED})['‘](?:[^'’]|['’](?={LETTER}))+['’](?!{LETTER})"
)
_TOKEN = re.compile(rf"{VALUE}|\d+(?:[.,:/-]\d+)+|(?:{LETTER}[\u0300-\u036f]*)+|\S|\n")
_LONG_WORD = 9
_BREAKS = frozenset(",;:!?¡¿()、。\n")
_QUOTES = frozenset("\"'„«»`「」《》")


@dataclass(frozen=True)
class Token:
    """Two terms mean the same if they share one of their `senses`. A link's are its groups, and a
    value's is the number of its part.

    A `literal` one is a name or stands in quotes, and has no other spelling. A `glued` one has
    letters on both sides. `quote` counts the quotation that it is part of, from 1.
    """

    word: str
    role: Role
    start: int
    end: int
    senses: frozenset[str] = frozenset()
    is_literal: bool = False
    is_glued: bool = False
    quote: int = 0

    @property
    def is_command(self) -> bool:
        return not self.senses.isdisjoint(f"={concept}" for concept in COMMANDS)

    @property
    def is_state(self) -> bool:
        """Whether it says "on" or "off", or is a value that does."""
        return self.role == "state" or (self.role == "value" and self.word == "switch")

    @property
    def parts_phrases(self) -> bool:
        """Unlike a quotation mark, or the hyphen of "Wi-Fi"."""
        is_break = self.role == "mark" and not (self.is_glued or self.word in _QUOTES)
        return is_break or self.role == "joiner"


def cut(text: str, grammar: Grammar) -> Iterator[Token]:
    """Each word is a term so far."""
    quotes = [range(*found.span()) for found in QUOTATION.finditer(text)]
    has_case = any(word[:1].islower() for word in text.split()[1:])
    for found in _TOKEN.finditer(text):
        (start, end), word = found.span(), fold(found[0]) or found[0]
        if unicodedata.category(found[0][0]) == "Cf":
            continue
        before, after = text[max(0, start - 4) : start], text[end : end + 1]
        quote = next((number for number, span in enumerate(quotes, 1) if start in span), 0)
        is_name = has_case and found[0][0].isupper() and re.search(r"[^\s.!?:]\s+$", before)
        is_literal = bool(quote or is_name)
        yield Token(
            word,
            _role(word, before, after, grammar) if word != VALUE else "value",
            start,
            end,
            frozenset({word} if is_literal else {word, stem(word, grammar)}),
            is_literal,
            word not in _BREAKS and bool(re.fullmatch(f"{_WORDED}{{2}}", before[-1:] + after)),
            quote,
        )


@lru_cache(maxsize=16384)
def stem(word: str, grammar: Grammar) -> str:
    return _stemmer(grammar.code)(word) if word.isalpha() and not is_unspaced(word) else word


def is_adverb(word: str, grammar: Grammar) -> bool:
    """As "quickly" is, whose stem loses the ending, and "reply" is not. A long word is one."""
    endings = (one for one in grammar.listed("adverbs") if word.endswith(one))
    is_long = len(word) >= _LONG_WORD
    return any(is_long or len(stem(word, grammar)) <= len(word) - len(one) for one in endings)


def _role(word: str, before: str, after: str, grammar: Grammar) -> Role:
    is_sign = word == "-" and after.isdigit() and not before[-1:].strip()
    if word in _BREAKS or word in _QUOTES or (word in ".-" and not is_sign):
        return "mark"
    if word == "&":
        return "joiner"
    is_owner = re.search(f"{_WORDED}['’]$", before) and word in grammar.listed("owners")
    return "owner" if is_owner else "term"


@cache
def _stemmer(code: str) -> Callable[[str], str]:
    import snowballstemmer

    name = "english" if code == "en" else _english_name(code)
    return snowballstemmer.stemmer(name).stemWord if name in snowballstemmer.algorithms() else str


def _english_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, "")).lower()
