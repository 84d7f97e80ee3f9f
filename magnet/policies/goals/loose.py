"""Fit a goal that has a wording's meaning in other words: courtesies, synonyms, another order.

Every meaningful word on both sides must still be accounted for, and in one way only.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from magnet.memory.workflows.pattern import Pattern, Slot
from magnet.policies.goals import spelling
from magnet.policies.goals.bounds import Bounds, Part
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.fit import Fit
from magnet.policies.goals.outline import Unit, moves, outline, says_the_same
from magnet.policies.goals.tokens import Token, tokens, with_values

_MOST_STEPS = 20_000
_MOST_PAIRINGS = 24
_MOST_TOKENS = 400

Spans = tuple[tuple[int, int, int], ...]
"""For each value of the goal: its first token, the one after its last, and which part it is."""


class Scope(NamedTuple):
    """What is known of the workflow: the words of its `app`, and whether it cannot be undone."""

    app: Collection[str] = ()
    is_final: bool = False


class Reading(NamedTuple):
    """`places` are those of the values in the goal, by name. `extra` are the goal's terms that
    nothing accounts for, `lacking` the wording's, and `shared` counts those that both have."""

    fit: Fit
    places: Mapping[str, tuple[int, int]]
    rank: tuple[int, ...]
    extra: tuple[str, ...]
    lacking: tuple[str, ...]
    shared: int


def loose_fit(pattern: Pattern, goal: str, context: Context, scope: Scope) -> Reading | None:
    """The goal has had its courtesies taken off."""
    readings = _Search(pattern, goal, context, scope, 0).readings()
    best = [one for one in readings if one.rank == readings[0].rank]
    is_clear = all(one.fit == best[0].fit for one in best)
    return best[0] if best and is_clear and not best[0].fit.is_doubtful else None


def near_fit(
    pattern: Pattern, goal: str, context: Context, scope: Scope, slack: int
) -> Reading | None:
    """The likeliest reading with at most `slack` words amiss on each side. It is only a guess."""
    return next(iter(_Search(pattern, goal, context, scope, slack).readings()), None)


@dataclass
class _Search:
    pattern: Pattern
    goal: str
    context: Context
    scope: Scope
    slack: int

    def __post_init__(self) -> None:
        self.context = self.context.under(self.pattern)
        grammar = self.context.grammar
        self.parts: list[Part] = [part for part in self.pattern if not isinstance(part, str)]
        numbers = iter(range(len(self.parts)))
        self.wording = [
            self._value(token, next(numbers)) if token.role == "value" else token
            for token in tokens(bare(_as_text(self.pattern), grammar).goal, grammar)
        ]
        self.theirs = outline(self.wording, grammar, self.scope.app)
        self.said = tokens(self.goal, grammar)
        self.bounds = Bounds(self.goal, self.said, self.wording, self.pattern, self.context)
        self.steps = 0
        self.means = cache(self._means)

    def readings(self) -> list[Reading]:
        """The best first. There are none where the goal could be read in very many ways."""
        needed = [u.token for u in self.theirs if not (u.is_value or u.is_optional)]
        lacking = sum(not any(self.means(ours, term) for ours in self.said) for term in needed)
        has_words = needed or any(
            part.kind == "switch" for part in self.parts if isinstance(part, Slot)
        )
        if not has_words or lacking > self.slack or len(self.said) > _MOST_TOKENS:
            return []
        found = [one for spans in self._spans(0, (), 0) for one in self._read(spans)]
        return sorted(found, key=lambda one: one.rank) if self.steps <= _MOST_STEPS else []

    def _spans(self, at: int, spans: Spans, strange: int) -> Iterator[Spans]:
        """Each way to give every part a value, and leave only words that may be the wording's."""
        self.steps += 1
        left = set(range(len(self.parts))) - {part for _, _, part in spans}
        if at == len(self.said) or self.steps > _MOST_STEPS:
            yield from [] if left else [spans]
            return
        for part in sorted(left):
            for end in self.bounds.ends(part, at):
                if self.slack or not self.bounds.value(part, at, end).is_doubtful:
                    yield from self._spans(end, (*spans, (at, end, part)), strange)
        if (strange := strange + self._is_strange(self.said[at])) <= self.slack:
            yield from self._spans(at + 1, spans, strange)

    def _is_strange(self, token: Token) -> bool:
        harmless = self.context.grammar.listed("goals.switches", "apps", "opens")
        is_known = token.word in harmless or token.word in self.scope.app
        is_meant = any(self.means(token, unit.token) for unit in self.theirs)
        return token.role == "term" and not (is_known or is_meant)

    def _read(self, spans: Spans) -> Iterator[Reading]:
        grammar, read, at = self.context.grammar, [], 0
        for start, end, part in spans:
            read += [*map(self._as_meant, self.said[at:start]), self._value(self.said[start], part)]
            at = end
        read += map(self._as_meant, self.said[at:])
        ours = outline(read, grammar, self.scope.app)
        values = [self.bounds.value(part, start, end) for start, end, part in spans]
        texts = {name: text for value in values for name, text in value.values.items()}
        if any(value.values.items() - texts.items() for value in values):
            return  # a name that the wording says twice must be the same both times
        fit = Fit(texts, tuple(item for value in values for item in value.items))
        places = {
            self.parts[part].name: self.bounds.place(start, end) for start, end, part in spans
        }
        for pairs in self._pairings(ours):
            extra = [u for at, u in enumerate(ours) if at not in pairs]
            lacking = [u for at, u in enumerate(self.theirs) if at not in pairs.values()]
            amiss = [[u.token.word for u in side if not u.is_optional] for side in (extra, lacking)]
            if max(map(len, amiss)) > self.slack:
                continue
            is_same = says_the_same(ours, self.theirs, pairs, grammar) and self._is_safe(
                ours, pairs, extra, lacking
            )
            is_marked = self.bounds.are_marked(spans, ours, self.theirs, pairs)
            if self.slack or (is_same and is_marked):
                doubts = (
                    sum(value.is_doubtful for value in values) + (not is_same) + (not is_marked)
                )
                cost = (
                    len(amiss[0])
                    + len(amiss[1])
                    + 2 * doubts
                    + self.bounds.oddness(spans) * bool(self.slack)
                )
                known = len(pairs) + sum(unit.is_app for unit in extra)
                rank = (cost, -known, moves(ours, self.theirs, pairs))
                yield Reading(
                    fit, places, rank, tuple(amiss[0]), tuple(amiss[1]), len(pairs) - len(spans)
                )

    def _pairings(self, ours: Sequence[Unit]) -> Iterator[dict[int, int]]:
        choices = [
            [at for at, theirs in enumerate(self.theirs) if self.means(unit.token, theirs.token)]
            for unit in ours
        ]
        rivalled = [sum(not set(one).isdisjoint(other) for other in choices) > 1 for one in choices]
        options = [
            [*one, None] if is_rivalled or not one else one
            for one, is_rivalled in zip(choices, rivalled, strict=True)
        ]
        for choice in islice(_distinct(options, ()), _MOST_PAIRINGS):
            yield {at: theirs for at, theirs in enumerate(choice) if theirs is not None}

    def _is_safe(
        self, ours: Sequence[Unit], pairs: Mapping[int, int], extra: list[Unit], lacking: list[Unit]
    ) -> bool:
        """What the order and the links do not show."""
        both = [(ours[at], self.theirs[pairs[at]]) for at in sorted(pairs)]
        terms = [(a, b) for a, b in both if not (a.is_value or a.is_app)]
        named = [
            {self._named(u, side) for u in units if u.token.role == "naming"}
            for units, side in ((extra, ours), (lacking, self.theirs))
        ]
        is_vague = (
            len(terms) < 2 and any(u.is_app for u in lacking) and not any(u.is_app for u in ours)
        )
        is_vague &= not any(
            unit.token.role in ("on", "off") or unit.token.word == "switch" for unit in ours
        )
        past = tuple(self.context.grammar.listed("past"))
        is_told = any(
            a.token.word.endswith(past) and not b.token.word.endswith(past) for a, b in terms[:1]
        )
        counted = {
            a.group
            for a, _ in both
            if a.is_value or a.token.word in self.context.grammar.listed("goals.all")
        }
        is_recounted = self.scope.is_final and any(
            spelling.is_inflected(a.token, b.token) and a.group not in counted and len(counted) < 1
            for a, b in terms[1:]
        )
        return not (named[0] & named[1] or is_vague or is_told or is_recounted)

    def _named(self, unit: Unit, side: Sequence[Unit]) -> frozenset[str]:
        return next((u.token.senses for u in side[side.index(unit) :] if u.is_value), frozenset())

    def _means(self, ours: Token, theirs: Token) -> bool:
        if "value" in (ours.role, theirs.role):
            return ours.role == theirs.role and ours.senses == theirs.senses
        if ours.role in ("link", "mark", "article", "joiner"):
            return ours.word == theirs.word
        if ours.word == theirs.word or not ours.senses.isdisjoint(theirs.senses):
            return True
        return spelling.is_slip(ours, theirs, self.context.grammar, self.scope.app)

    def _as_meant(self, token: Token) -> Token:
        """A small word that the wording has in quotes is a term, and one in the goal's quotes that
        the wording has bare is small."""
        own = (
            t for t in self.wording if t.word == token.word and bool(t.quote) != bool(token.quote)
        )
        return replace(token, role=next(own, token).role)

    def _value(self, token: Token, part: int) -> Token:
        slot = self.parts[part]
        kind = slot.kind if isinstance(slot, Slot) else "list"
        return replace(token, word=kind, role="value", senses=frozenset({str(part)}))


def _distinct(
    options: Sequence[Sequence[int | None]], chosen: tuple[int | None, ...]
) -> Iterator[tuple[int | None, ...]]:
    if len(chosen) == len(options):
        yield chosen
        return
    for option in options[len(chosen)]:
        if option is None or option not in chosen:
            yield from _distinct(options, (*chosen, option))


def _as_text(pattern: Pattern) -> str:
    fixed = [""]
    for part in pattern:
        fixed = [*fixed[:-1], fixed[-1] + part] if isinstance(part, str) else [*fixed, ""]
    return with_values(fixed)
