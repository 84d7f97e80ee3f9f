"""Cut a goal or a wording into words and marks, and say what each of them does in it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal

from magnet.device.page.text import fold, is_unspaced, words
from magnet.memory.lexicon.grammar import LETTER, Grammar
from magnet.memory.lexicon.meanings import COMMANDS, INTERCHANGEABLE
from magnet.memory.lexicon.phrases import GAP, Phrases

Role = Literal[
    "term", "article", "link", "mark", "joiner", "naming", "copula", "owner", "on", "off", "value"
]

QUOTATION = re.compile(
    rf"\"[^\"]+\"|“[^“”]+”|「[^「」]+」|《[^《》]+》|(?<!{LETTER})['‘].+?['’](?!{LETTER})",
    re.DOTALL,
)
_TOKEN = re.compile(rf"\d+(?:[.,:/-]\d+)+|(?:{LETTER}[\u0300-\u036f]*)+|\S|\n")
_PUNCTUATION = frozenset(",.;:!?¡¿()\"'-、。「」《》\n")
_QUOTES = frozenset("\"'「」《》")
_VALUE = "\ue000"

# In a phrase that two lists have, the later one holds.
_SMALL: tuple[tuple[str, Role], ...] = (
    *(("objects", "article"), ("articles", "article"), ("breaks", "mark"), ("copulas", "copula")),
    *(("joiners", "joiner"), ("sequels", "joiner"), ("naming", "naming"), ("saying", "naming")),
)


@dataclass(frozen=True)
class Token:
    """Two terms mean the same if they share one of their `senses`. A link's are its groups.

    A `literal` one is a name or stands in quotes, and has no other spelling. `quote` counts the
    quotation that it is part of, from 1.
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


def with_values(fixed: list[str]) -> str:
    """The fixed parts of a wording as one text, in which each value is one `value` token."""
    return _VALUE.join(part.replace(_VALUE, " ") for part in fixed)


@lru_cache(maxsize=4096)
def tokens(text: str, grammar: Grammar) -> tuple[Token, ...]:
    raw = list(_raw(text, grammar))
    places = [at for at, token in enumerate(raw) if not (token.role == "mark" and token.is_glued)]
    said, read, at = tuple(raw[place].word for place in places), [], 0
    while at < len(places):
        first = raw[places[at]]
        count, meant = (1, [first]) if first.role != "term" else _phrase(said, at, first, grammar)
        last = raw[places[at + count - 1]]
        if first.quote or last.quote:
            count, meant, last = 1, [first], first
        read += [replace(token, end=last.end) for token in meant]
        at += count
        read += raw[places[at - 1] + 1 : places[at] if at < len(places) else None]
    return tuple(_with_states(read, grammar))


def forms(text: str, grammar: Grammar) -> list[frozenset[str]]:
    """For each term, the beginnings of the words that could stand for it."""
    spellings = _spellings(grammar)
    terms = (token for token in tokens(text, grammar) if token.role in ("term", "on", "off"))
    found = ({term.word[:4]}.union(*(spellings.get(s, ()) for s in term.senses)) for term in terms)
    return list(dict.fromkeys(map(frozenset, found)))


def _raw(text: str, grammar: Grammar) -> Iterator[Token]:
    quotes = [found.span() for found in QUOTATION.finditer(text)]
    is_cased = any(word[:1].islower() for word in text.split()[1:])
    for found in _TOKEN.finditer(text):
        (start, end), word = found.span(), fold(found[0]) or found[0]
        before, after = text[start - 1 : start], text[end : end + 1]
        quote = next((n for n, (a, b) in enumerate(quotes, 1) if a <= start < b), 0)
        role: Role = "value" if word == _VALUE else "term"
        if unicodedata.category(found[0][0]) == "Cf":
            continue
        if word in _PUNCTUATION and not (word == "-" and after.isdigit() and not before.strip()):
            role = "mark"
        elif before in ("'", "’") and not quote and word in grammar.listed("owners"):
            role = "owner"
        is_glued = bool(re.match(LETTER, after)) and bool(re.match(f"{LETTER}|{_VALUE}", before))
        is_inner = bool(re.search(r"[^\s.!?:]\s+$", text[max(0, start - 4) : start]))
        is_name = is_cased and is_inner and found[0][0].isupper()
        senses = frozenset({word} if quote or is_name else {word, _stem(word, grammar)})
        yield Token(word, role, start, end, senses, bool(quote or is_name), is_glued, quote)


def _phrase(
    said: tuple[str, ...], at: int, first: Token, grammar: Grammar
) -> tuple[int, list[Token]]:
    """How many words from here on make one listed phrase, and the tokens that stand for it."""
    small, alike = _small_words(grammar).at(said, at), _synonyms(grammar)
    stems = tuple(_stem(word, grammar) for word in said)
    found = max(filter(None, (alike.at(said, at), alike.at(stems, at))), default=None)
    has_gap = found is not None and found.meaning.startswith(GAP)
    size = 0 if found is None else 1 if has_gap else found.end - at
    if small and small.end - at >= size and not first.is_glued:
        role, *groups = small.meaning.split()
        word = " ".join(said[at : small.end])
        senses = frozenset(groups) if role == "link" else _named(groups, grammar) | {word}
        return small.end - at, [replace(first, word=word, role=role, senses=senses)]  # type: ignore[arg-type]
    if found is None:
        return 1, [first]
    meaning = found.meaning.removeprefix(GAP)
    parts = (meaning,) if meaning.startswith("=") else words(meaning)
    own = first.senses if size == len(parts) == 1 else frozenset()
    word = " ".join(said[at : at + size])
    return size, [
        replace(first, word=word, senses=own | _named([part], grammar), is_literal=False)
        for part in parts
    ]


def _named(meanings: list[str], grammar: Grammar) -> frozenset[str]:
    """The senses of concepts, or of the words that head a group of synonyms."""
    found = (_synonyms(grammar).at((word,), 0) for word in meanings)
    concepts = (one.meaning for one in found if one and one.meaning.startswith("="))
    return frozenset((*meanings, *(_stem(word, grammar) for word in meanings), *concepts))


def _with_states(read: list[Token], grammar: Grammar) -> Iterator[Token]:
    """The "on" of "on my phone" is no state: that one follows "turn", or ends its phrase."""
    switches = grammar.listed("goals.switches")
    for at, token in enumerate(read):
        before, after = read[at - 1 : at], read[at + 1 : at + 2]
        is_placed = all(one.role in ("mark", "joiner", "link") and not one.quote for one in after)
        is_placed |= any(one.word in switches for one in before)
        for state, verbs in (("on", "goals.enables"), ("off", "goals.disables")):
            is_bare = token.word in grammar.listed(f"goals.{state}") - grammar.listed("copulas")
            is_state = token.word in grammar.listed(verbs) or (is_bare and is_placed)
            if not token.quote and (is_state or (token.word == state == "off")):
                token = replace(token, role=state, senses=frozenset({f"={state}"}))  # type: ignore[arg-type]
        is_quote_mark = token.role == "mark" and token.word in _QUOTES
        yield replace(token, is_glued=True) if is_quote_mark else token


@cache
def _small_words(grammar: Grammar) -> Phrases:
    """Each with its role, and then its groups or what it calls the value after it."""
    language, calls = grammar.language, {"naming": "name", "saying": "text"}
    entries = [
        (phrase, f"{role} {calls.get(name, '')}")
        for name, role in _SMALL
        for phrase in language.listed(f"sentences.{name}")
    ]
    links = language.entries("links")
    entries += [(p, " ".join(("link", *(g for q, g in links if q == p)))) for p, _ in links]
    return Phrases(entries)


@cache
def _synonyms(grammar: Grammar) -> Phrases:
    """Only the first word of a phrase with a gap takes its meaning: "set" of "set * to"."""
    return Phrases(_alike(grammar))


def _alike(grammar: Grammar) -> list[tuple[str, str]]:
    language = grammar.language
    states = ("enables", "disables", "on", "off")
    entries = [(p, p) for name in states for p in language.listed(f"goals.{name}")]
    entries = [(phrase, f"={phrase}") for phrase, _ in entries]
    entries += [(p, f"={c}") for p, c in language.entries("concepts") if c in INTERCHANGEABLE]
    entries += [(p, GAP * (GAP in p) + key) for p, key in language.entries("synonyms")]
    stemmed = [(_stem(p, grammar), meaning) for p, meaning in entries if len(words(p)) == 1]
    return stemmed + entries


@cache
def _spellings(grammar: Grammar) -> dict[str, set[str]]:
    spellings: dict[str, set[str]] = {}
    for phrase, meaning in _alike(grammar):
        parts = [meaning] if meaning.startswith("=") else list(words(meaning))
        for sense in _named(parts, grammar):
            spellings.setdefault(sense, set()).add(words(phrase)[0][:4])
    return spellings


@lru_cache(maxsize=16384)
def _stem(word: str, grammar: Grammar) -> str:
    return _stemmer(grammar.code)(word) if word.isalpha() and not is_unspaced(word) else word


@cache
def _stemmer(code: str) -> Callable[[str], str]:
    import snowballstemmer
    from babel import Locale

    name = "english" if code == "en" else Locale("en").languages.get(code, "").lower()
    return snowballstemmer.stemmer(name).stemWord if name in snowballstemmer.algorithms() else str
