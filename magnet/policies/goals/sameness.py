"""Whether a goal says the same as a wording whose words it has.

A phrase may move. A word may not leave its phrase or change its link, so "from Work to Home" is
"to Home from Work", and not "from Home to Work".
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.outline import OWNED, UNLINKED, Scope, Unit
from magnet.policies.goals.spelling import is_inflected

_NAMED = "someone whom a value names"
_NARROWING = ("denials", "asides", "whens", "timings", "goals.conditions")


class Pair(NamedTuple):
    """A unit of the goal's, the wording's unit for it, and the `place` of that one."""

    ours: Unit
    theirs: Unit
    place: int


class WordingComparison:
    """`chosen` gives the place in the wording for each unit of the goal that has one.

    `extra` are the goal's other units, and `lacking` the wording's.
    """

    def __init__(
        self,
        goal: Sequence[Unit],
        wording: Sequence[Unit],
        chosen: Mapping[int, int],
        grammar: Grammar,
    ) -> None:
        self._goal, self._wording, self._grammar = goal, wording, grammar
        self.pairs = [Pair(goal[at], wording[place], place) for at, place in sorted(chosen.items())]
        self.extra = [unit for at, unit in enumerate(goal) if at not in chosen]
        self.lacking = [unit for at, unit in enumerate(wording) if at not in chosen.values()]
        self._placed = [pair for pair in self.pairs if not (pair.ours.floats or pair.theirs.floats)]
        self._terms = [pair for pair in self._placed if not pair.ours.is_value]

    @property
    def moves(self) -> int:
        """How many units follow another than they did."""
        places = [pair.place for pair in self._placed]
        ranks = [sorted(places).index(place) for place in places]
        return sum(rank != before + 1 for before, rank in zip((-1, *ranks), ranks, strict=False))

    def says_the_same(self, scope: Scope) -> bool:
        swapped = ((a, b) for a, b in combinations(self._placed, 2) if a.place > b.place)
        return (
            self._has_same_verb()
            and all(self._keeps_phrase(pair) and self._keeps_link(pair) for pair in self._placed)
            and (self._is_turned() or all(self._may_swap(*pairs) for pairs in swapped))
            and not (self._renames_value() or self._is_vague() or self._changes_owner())
            and not (scope.is_final and self._changes_number())
        )

    def _verb(self) -> Pair | None:
        return next((pair for pair in self._placed if UNLINKED in pair.ours.links), None)

    def _has_same_verb(self) -> bool:
        """It is the first word that no link governs. In the past tense it gives no order."""
        verb = self._verb()
        if self._grammar.language.verb != "first" or not self._placed:
            return True
        unlinked = (pair.place for pair in self._placed if UNLINKED in pair.theirs.links)
        first = min(unlinked, default=None)
        if verb is None or first is None:
            return False
        are_states = verb.ours.token.is_state and self._wording[first].token.is_state
        if verb.place != first and not are_states:
            return False
        past = tuple(self._grammar.listed("past"))
        return verb.theirs.token.word.endswith(past) or not verb.ours.token.word.endswith(past)

    def _keeps_phrase(self, pair: Pair) -> bool:
        """If it has neighbours on both sides, one of them is the same. A verb may serve several."""
        others = [other for other in self._placed if other is not pair]
        ours = {other.place for other in others if other.ours.group == pair.ours.group}
        theirs = {other.place for other in others if other.theirs.group == pair.theirs.group}
        is_verb = pair is self._verb() and not pair.ours.token.is_state
        return is_verb or not (ours and theirs) or bool(ours & theirs)

    def _keeps_link(self, pair: Pair) -> bool:
        """Only a weak link may come and go: "a contact for Bo" is "a contact named Bo"."""
        ours, theirs = pair.ours.links, pair.theirs.links
        if pair.ours.is_value and OWNED in (ours, theirs):
            return bool(ours & theirs)  # "Bo's message" is no message for Bo
        if ours & theirs or pair.ours.token.is_state or self._is_given_to(pair):
            return True
        weak = {"of", "at"} if pair.ours.is_value else {"of", "as"}
        either = ours | theirs
        if pair.ours.is_value and pair.ours.token.word == "date":
            either -= {"in"}  # "on Friday" is "Friday"
        return UNLINKED in either and "in" not in either and not either.isdisjoint(weak)

    def _is_given_to(self, pair: Pair) -> bool:
        """As Bo is in "send Bo a message", with the verb before and the rest behind."""
        verb = self._verb()
        if not (
            verb and pair.ours.is_value and verb.ours.token.word in self._grammar.listed("givers")
        ):
            return False
        sides = ((self._goal, pair.ours, pair.theirs), (self._wording, pair.theirs, pair.ours))
        for units, unit, other in sides:
            phrase = [one for one in units if one.group == unit.group and not one.floats]
            if "to" in other.links and phrase[2:] and phrase[1] is unit:
                return True
        return False

    def _is_turned(self) -> bool:
        """Whether one side has its verb first, and the other has fronted all the rest."""
        places = [pair.place for pair in self._placed]
        cut = places.index(min(places)) if places else 0
        if places[cut:] + places[:cut] != sorted(places):
            return False
        ours = all(pair.ours.is_fronted for pair in self._placed)
        theirs = all(pair.theirs.is_fronted for pair in self._placed)
        verb = self._placed[cut:] if ours else self._placed[:cut]
        return ours != theirs and not any(pair.ours.is_value for pair in verb)

    def _may_swap(self, first: Pair, second: Pair) -> bool:
        """The goal has these two in this order, and the wording in the other."""
        a, b = first.ours, second.ours
        commands = a.token.is_command + b.token.is_command
        if commands == 2 or {a.token.word, b.token.word} & self._grammar.listed(*_NARROWING):
            return False
        if a.group != b.group or first.theirs.group != second.theirs.group:
            return UNLINKED in a.links | b.links or a.links.isdisjoint(b.links) or a.is_value
        is_name = a.is_value or b.is_value or first.theirs.token.quote != second.theirs.token.quote
        if is_name or (commands and self._grammar.language.verb != "first"):
            return True
        # "The name of the chat" is "the chat name".
        return (a.depth < b.depth) != (second.theirs.depth < first.theirs.depth)

    def _renames_value(self) -> bool:
        """As "a note saying Tea" does for "a note called Tea"."""

        def named(left_over: Sequence[Unit], units: Sequence[Unit]) -> set[frozenset[str]]:
            naming = (units.index(unit) for unit in left_over if unit.token.role == "naming")
            return {unit.token.senses for at in naming for unit in units[at + 1 : at + 2]}

        return bool(named(self.extra, self._goal) & named(self.lacking, self._wording))

    def _changes_owner(self) -> bool:
        """As "her card" is not "my card". Nor is it "the card", unless a value names her."""
        others = self._grammar.listed("others")

        def owner(unit: Unit, units: Sequence[Unit]) -> str:
            is_named = any(one.is_value for one in units[: units.index(unit)])
            return _NAMED if unit.possessor in others and is_named else unit.possessor

        both = [{owner(p.ours, self._goal), owner(p.theirs, self._wording)} for p in self.pairs]
        both += [{owner(unit, self._goal), ""} for unit in self.extra]
        return any(len(two) > 1 and ("" not in two or two & others) for two in both)

    def _is_vague(self) -> bool:
        """Without the app's name, a lone verb does not say what it is about."""
        had_app = any(unit.is_app for unit in self.lacking)
        has_state = any(unit.token.is_state for unit in self._goal)
        has_app = any(unit.is_app for unit in self._goal)
        return had_app and not (has_app or self._terms[1:] or (has_state and self._terms))

    def _changes_number(self) -> bool:
        """Only a value or an "all" tells how many "the draft" or "the drafts" are."""
        every = self._grammar.listed("goals.all")
        is_counted = any(unit.is_value or unit.token.word in every for unit in self._goal)
        nouns = self._terms[1:]
        return not is_counted and any(is_inflected(n.ours.token, n.theirs.token) for n in nouns)
