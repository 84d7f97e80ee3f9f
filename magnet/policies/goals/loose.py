"""Fit a goal that has a wording's meaning in other words: synonyms, another order, no quotes.

Every meaningful word on both sides must still be accounted for, and in one way only.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from magnet.device.page.text import mentions, words
from magnet.memory.workflows.pattern import Items, Pattern, Slot, slots_of
from magnet.policies.goals.bounds import MOST_IN_A_VALUE, values_from
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import Fit
from magnet.policies.goals.outline import Scope, Unit, outline
from magnet.policies.goals.sameness import WordingComparison
from magnet.policies.goals.spelling import is_slip
from magnet.policies.goals.surrounding_words import are_marked_off, oddness, swallow_fixed_words
from magnet.policies.goals.tokenised import Sides, Span
from magnet.policies.goals.tokens import QUOTATION, Token

_MOST_STEPS = 20_000
_MOST_PAIRINGS = 24
_MOST_TOKENS = 400
_DOUBT = 2  # weighs as much as two words amiss

Values = Mapping[Span, Fit]


class LooseFit(NamedTuple):
    """`places` are those of the values in the goal, by name. `extra` are the goal's terms that
    nothing accounts for, `lacking` the wording's, and `shared` counts those that both have.
    It `is_sound` if those say the same, and no value is doubtful."""

    fit: Fit
    places: Mapping[str, tuple[int, int]]
    rank: tuple[int, ...]
    extra: tuple[str, ...]
    lacking: tuple[str, ...]
    shared: int
    is_sound: bool


def loose_fit(pattern: Pattern, goal: str, context: Context, scope: Scope) -> LooseFit | None:
    """The goal has had its courtesies taken off.

    A label that was picked and that the goal says again may be read as fixed words.
    """
    unquoted = QUOTATION.sub(" ", goal)
    if _is_too_long(pattern, goal, unquoted):
        return None
    picked = (part for part in pattern if isinstance(part, Slot) and part.kind == "item")
    again = {slot.name: slot.example for slot in picked if mentions(unquoted, slot.example)}
    for fixed in (again, {}) if again else ({},):
        worded = tuple(fixed.get(p.name, p) if isinstance(p, Slot) else p for p in pattern)
        sides = Sides.of(worded, goal, context)
        readings = _Search(sides, scope, 0).readings()
        if best := [one for one in readings if one.rank == readings[0].rank]:
            best += _other_splits(sides, scope, best[0])
            found = replace(best[0].fit, values={**best[0].fit.values, **fixed})
            return best[0]._replace(fit=found) if all(b.fit == best[0].fit for b in best) else None
    return None


def near_fit(
    pattern: Pattern, goal: str, context: Context, scope: Scope, slack: int
) -> LooseFit | None:
    """The likeliest reading with at most `slack` words amiss on each side. It is only a guess."""
    if _is_too_long(pattern, goal, QUOTATION.sub(" ", goal)):
        return None
    return next(iter(_Search(Sides.of(pattern, goal, context), scope, slack).readings()), None)


def _other_splits(sides: Sides, scope: Scope, best: LooseFit) -> list[LooseFit]:
    """Readings as good that share the same stretch out among the values, doubtful ones included.

    "Move road to Rome to Work" is ambiguous, although only "Rome to Work" reads like a title.
    """

    def stretch(reading: LooseFit) -> tuple[int, int]:
        return min(reading.places.values())[0], max(reading.places.values())[1]

    if len(best.places) < 2:
        return []
    readings = _Search(sides, scope, 0, takes_doubtful=True).readings()
    return [one for one in readings if one.rank == best.rank and stretch(one) == stretch(best)]


def _is_too_long(pattern: Pattern, goal: str, unquoted: str) -> bool:
    """Only a list or a passage could take up a goal that is far longer than the wording."""
    if len(words(goal)) > _MOST_TOKENS:
        return True
    fixed = "".join(part for part in pattern if isinstance(part, str))
    if re.search("[:：|\n]", fixed) or any(isinstance(part, Items) for part in pattern):
        return False
    room = 2 * len(words(fixed)) + MOST_IN_A_VALUE * max(1, sum(1 for _ in slots_of(pattern)))
    return len(words(unquoted)) > room


class _Search:
    def __init__(
        self, sides: Sides, scope: Scope, slack: int, *, takes_doubtful: bool = False
    ) -> None:
        self._sides, self._scope, self._slack = sides, scope, slack
        self._takes_doubtful = takes_doubtful
        self._grammar = sides.context.grammar
        self._wording = outline(sides.wording, self._grammar, scope._replace(pages=(), ending=()))
        self._values_from = cache(lambda at, start: values_from(sides, sides.parts[at], start))
        self._is_strange = cache(self._is_unknown)
        self._steps = 0

    def readings(self) -> list[LooseFit]:
        """The best first. There are none where the goal could be read in very many ways."""
        said = self._sides.said
        needed = [unit.token for unit in self._wording if not (unit.is_value or unit.is_optional)]
        lacking = sum(not any(self._means(ours, term) for ours in said) for term in needed)
        has_words = needed or any(token.is_state for token in self._sides.wording)
        if not has_words or lacking > self._slack:
            return []
        found = [one for values in self._values(0, {}, 0) for one in self._read(values)]
        return sorted(found, key=lambda one: one.rank) if self._steps <= _MOST_STEPS else []

    def _values(self, at: int, so_far: Values, strange: int) -> Iterator[Values]:
        """Each way to give every part a value, and leave only words that may be the wording's."""
        self._steps += 1
        given = [span.part.at for span in so_far]
        left = [number for number, part in enumerate(self._sides.parts) if part.at not in given]
        if at == len(self._sides.said) or self._steps > _MOST_STEPS:
            yield from [] if left else [so_far]
            return
        for number in left:
            for span, found in self._values_from(number, at).items():
                if self._slack or self._takes_doubtful or not found.is_doubtful:
                    yield from self._values(span.end, {**so_far, span: found}, strange)
        if (strange := strange + self._is_strange(self._sides.said[at])) <= self._slack:
            yield from self._values(at + 1, so_far, strange)

    def _read(self, values: Values) -> Iterator[LooseFit]:
        sides, spans = self._sides, list(values)
        texts = {name: text for found in values.values() for name, text in found.values.items()}
        if any(found.values.items() - texts.items() for found in values.values()):
            return  # a name that the wording says twice must be the same both times
        fit = Fit(texts, tuple(item for found in values.values() for item in found.items))
        places = {span.part.slot.name: sides.place(span) for span in spans}
        goal = outline(sides.with_values(spans), self._grammar, self._scope)
        for chosen in self._pairings(goal):
            both = WordingComparison(goal, self._wording, chosen, self._grammar)
            extra, lacking = _needed(both.extra), _needed(both.lacking)
            if max(len(extra), len(lacking)) > self._slack:
                continue
            doubts = [
                *(found.is_doubtful and not self._takes_doubtful for found in values.values()),
                not both.says_the_same(self._scope),
                not are_marked_off(sides, spans, both.pairs),
                swallow_fixed_words(sides, spans, both.lacking),
            ]
            if self._slack or not any(doubts):
                amiss = len(extra) + len(lacking) + _DOUBT * sum(doubts)
                shared = len(both.pairs) - len(spans)
                known = shared + sum(unit.floats for unit in both.extra)
                rank = (self._slack and amiss + oddness(sides, spans), -known, both.moves)
                yield LooseFit(fit, places, rank, extra, lacking, shared, not any(doubts))

    def _pairings(self, goal: Sequence[Unit]) -> Iterator[dict[int, int]]:
        """A unit stays without a partner only where it has none, or another could take that."""
        theirs = [unit.token for unit in self._wording]
        partners = [{at for at, t in enumerate(theirs) if self._means(u.token, t)} for u in goal]

        def chosen(at: int, so_far: dict[int, int]) -> Iterator[dict[int, int]]:
            if at == len(goal):
                yield so_far
                return
            free = sorted(partners[at] - {*so_far.values()})
            for place in free:
                yield from chosen(at + 1, {**so_far, at: place})
            if not free or any(other & partners[at] for other in partners[at + 1 :]):
                yield from chosen(at + 1, so_far)

        return islice(chosen(0, {}), _MOST_PAIRINGS)

    def _means(self, ours: Token, theirs: Token) -> bool:
        if "value" in (ours.role, theirs.role):
            return ours.role == theirs.role and ours.senses == theirs.senses
        if ours.word == theirs.word or ours.role == "link":
            return ours.word == theirs.word and (ours.role, theirs.role) != ("link", "state")
        is_alike = not ours.senses.isdisjoint(theirs.senses)
        return is_alike or is_slip(ours, theirs, self._grammar, self._scope.app)

    def _is_unknown(self, token: Token) -> bool:
        """Whether it is a term that nothing could account for, and so must be in a value."""
        spare = self._grammar.listed("goals.switches", "apps", "opens", "generic")
        places = (word for page in (*self._scope.pages, self._scope.ending) for word in page)
        return not (
            token.role != "term"
            or not {*self._scope.app, *places}.isdisjoint(words(token.word)[:1])
            or any(token.word in phrase for phrase in spare)
            or any(self._means(token, unit.token) for unit in self._wording)
        )


def _needed(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(unit.token.word for unit in units if not unit.is_optional)
