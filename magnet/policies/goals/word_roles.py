"""Say what each word of a goal or a wording does in it, by the lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import cast

from magnet.device.page.text import is_unspaced, words
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.lexicon.meanings import INTERCHANGEABLE
from magnet.memory.lexicon.phrases import GAP, Phrases
from magnet.policies.goals.spelling import meant_by
from magnet.policies.goals.tokens import Role, Token, cut, stem

CONCEPT = "="
"""Begins a sense that is a concept of the lexicon, and no word."""

_BEGINNING = 4  # letters that an ending leaves alone
_MOST_REWRITES = 2
_STATES = {"on": ("goals.on", "goals.enables"), "off": ("goals.off", "goals.disables")}

# Each list with its role, and the word for what it calls a value. Of two, the later holds.
_SMALL = {
    "objects": "article",
    "articles": "article",
    "breaks": "mark",
    "fronts": "mark",
    "copulas": "copula",
    "joiners": "joiner",
    "sequels": "joiner",
    "naming": "naming name",
    "saying": "naming text",
}


@lru_cache(maxsize=4096)
def read(text: str, grammar: Grammar) -> tuple[Token, ...]:
    """A listed phrase is one token, and a synonym becomes the tokens of its key."""
    return tuple(_with_states(_read(text, grammar, _MOST_REWRITES), grammar))


def spellings(text: str, grammar: Grammar) -> list[frozenset[str]]:
    """For each term, the beginnings of the words that could stand for it."""
    known = _spellings(grammar)
    terms = (token for token in read(text, grammar) if token.role in ("term", "state"))

    def beginnings(term: Token) -> frozenset[str]:
        slips = () if term.quote else meant_by(term.word, grammar)
        keys = (sense for sense in term.senses if sense in known and sense[0] != CONCEPT)
        own = frozenset(word[:_BEGINNING] for word in (term.word, *slips, *keys))
        return own.union(*(known.get(sense, ()) for sense in term.senses))

    return list(dict.fromkeys(map(beginnings, terms)))


def _read(text: str, grammar: Grammar, rewrites: int) -> list[Token]:
    """A phrase reads on over a mark inside a word, as in "Wi-Fi", but not into a quotation."""
    raw = list(cut(text, grammar))
    places = [at for at, token in enumerate(raw) if not (token.role == "mark" and token.is_glued)]
    said = tuple('"' if raw[at].quote else raw[at].word for at in places)
    stems = tuple(stem(word, grammar) for word in said)
    tokens, at = [], 0
    while at < len(places):
        first = raw[places[at]]
        size, meant = 1, [first]
        if first.role == "term" and not first.quote:
            size, meant = _phrase(first, said[at:], stems[at:], grammar, rewrites)
        at += size
        last, following = places[at - 1], (*places, len(raw))[at]
        tokens += [replace(token, start=first.start, end=raw[last].end) for token in meant]
        tokens += raw[last + 1 : following]
    return tokens


def _phrase(
    first: Token, said: tuple[str, ...], stems: tuple[str, ...], grammar: Grammar, rewrites: int
) -> tuple[int, list[Token]]:
    """How many words make the longest listed phrase, and the tokens that stand for it."""
    synonyms, small = _synonyms(grammar), _small_words(grammar).at(said, 0)
    found = max(filter(None, (synonyms.at(said, 0), synonyms.at(stems, 0))), default=None)
    size = 0 if found is None else 1 if found.meaning.startswith(GAP) else found.end
    if small and small.end >= size:
        role, *senses = small.meaning.split()
        word = _spelled(said[: small.end])
        own = frozenset(senses) if role == "link" else frozenset({word, *senses})
        return small.end, [replace(first, word=word, role=cast(Role, role), senses=own)]
    if found is None or not (rewrites or found.meaning.startswith(CONCEPT)):
        return 1, [first]
    meaning = found.meaning.removeprefix(GAP)
    if meaning.startswith(CONCEPT):
        meant = [replace(first, word=_spelled(said[:size]), senses=frozenset({meaning}))]
    else:
        meant = _read(meaning, grammar, rewrites - 1)
    if size == len(meant) == 1:
        meant = [replace(meant[0], word=first.word, senses=meant[0].senses | first.senses)]
    return size, [replace(token, is_literal=False) for token in meant]


def _spelled(said: Sequence[str]) -> str:
    return ("" if is_unspaced(said[0]) else " ").join(said)


def _with_states(tokens: Sequence[Token], grammar: Grammar) -> Iterator[Token]:
    """The "on" of "on my phone" is no state: that one follows "turn", or ends its phrase."""
    switches = grammar.listed("goals.switches")
    for at, token in enumerate(tokens):
        before, after = tokens[max(0, at - 1) : at], tokens[at + 1 : at + 2]
        ends_phrase = all(one.parts_phrases or one.role == "link" for one in after)
        is_placed = ends_phrase or any(one.word in switches for one in before)
        for state, (bare, verbs) in _STATES.items():
            is_bare = token.word in grammar.listed(bare) and token.role != "copula"
            is_verb = f"{CONCEPT}{state}" in token.senses or token.word in grammar.listed(verbs)
            if not token.quote and (is_verb or (is_bare and (is_placed or state == "off"))):
                token = replace(token, role="state", senses=frozenset({f"{CONCEPT}{state}"}))
        yield token


@cache
def _small_words(grammar: Grammar) -> Phrases:
    """Each with its role, and then its senses."""
    language = grammar.language
    entries = [(p, role) for n, role in _SMALL.items() for p in language.listed(f"sentences.{n}")]
    links = language.entries("links")
    entries += [(p, " ".join(("link", *(g for q, g in links if q == p)))) for p, _ in links]
    return Phrases(entries)


@cache
def _synonyms(grammar: Grammar) -> Phrases:
    return Phrases(_alike(grammar))


def _alike(grammar: Grammar) -> list[tuple[str, str]]:
    """Each phrase with its concept or its key. That of a phrase with a gap begins with one.
    A phrase holds without its articles too."""
    language = grammar.language
    concepts = [entry for entry in language.entries("concepts") if entry[1] in INTERCHANGEABLE]
    concepts += [
        (p, state) for state, (_, verbs) in _STATES.items() for p in language.listed(verbs)
    ]
    entries = [(phrase, CONCEPT + concept) for phrase, concept in concepts]
    entries += [
        (phrase, GAP * (GAP in phrase) + key) for phrase, key in language.entries("synonyms")
    ]
    articles = grammar.listed("articles")
    terse = ((" ".join(w for w in p.split() if w not in articles), key) for p, key in entries)
    stems = [(stem(p, grammar), meaning) for p, meaning in entries if p.isalpha()]
    return stems + [(p, meaning) for p, meaning in terse if " " in p] + entries


@cache
def _spellings(grammar: Grammar) -> dict[str, set[str]]:
    known: dict[str, set[str]] = {}
    for phrase, meaning in _alike(grammar):
        key = meaning.removeprefix(GAP)
        for sense in [key] if key.startswith(CONCEPT) else words(key):
            known.setdefault(sense, set()).add(words(phrase)[0][:_BEGINNING])
    return known
