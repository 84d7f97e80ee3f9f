"""The meaningful words of a goal in their phrases, and whether two such outlines say the same.

A phrase may move. A word may not leave its phrase or change its link, so "from Work to Home" is
neither "from Home to Work" nor "to Work from Home" by its order alone.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.tokens import Token

UNLINKED = ""
_OWNED = frozenset({"of", "with"})


@dataclass(frozen=True)
class Unit:
    """A term, a state or a value, and the `place` of its token.

    `links` are the groups of the link that governs it. A `group` is a phrase with the "of" phrases
    after it, and `depth` counts those. A unit that `is_optional` may be left out, and one that
    `is_app` names the workflow's app, and may stand anywhere.
    """

    token: Token
    place: int
    links: frozenset[str]
    group: int
    depth: int = 0
    clause: int = 0
    is_optional: bool = False
    is_app: bool = False

    @property
    def is_value(self) -> bool:
        return self.token.role == "value"


def outline(read: Sequence[Token], grammar: Grammar, app: Collection[str]) -> list[Unit]:
    """A state leads its clause, as a verb does. Where links follow their nouns, so do verbs, and
    the text is read from its end."""
    units: list[Unit] = []
    links, group, depth, clause = frozenset({UNLINKED}), 0, 0, 0
    has_state = any(_is_state(token) for token in read)
    places = list(range(len(read)))[:: -1 if grammar.language.verb == "last" else 1]
    for place in places:
        token, unlinked = read[place], frozenset({UNLINKED})
        following = next((t for t in read[place + 1 :] if t.role not in ("mark", "article")), None)
        names_value = (
            following is not None and following.role == "value" and not _is_state(following)
        )
        if token.role == "link":
            is_of = token.senses == {"of"}
            links, group, depth = token.senses, group + (not is_of), (depth + 1) * is_of
        elif token.role == "joiner" or (token.role == "mark" and not token.is_glued):
            links, group, depth = unlinked, group + 1, 0
            clause += token.role == "joiner"
        elif token.role == "owner" and units:
            units[-1] = replace(units[-1], links=_OWNED, depth=depth + 1)
        elif token.role in ("article", "mark") or (token.role == "copula" and names_value):
            continue
        elif not (has_state and token.word in grammar.listed("goals.switches")):
            if is_naming := token.role == "naming" and names_value:
                links, group, depth = links | {UNLINKED}, group + 1, 0
            is_first = not any(unit.group == group for unit in units)
            if is_first and UNLINKED in links and not token.is_command:
                has_verb = any(UNLINKED in unit.links for unit in units)
                links |= {"with"} if has_verb else set()  # ", number 5" is "with number 5"
            is_repeated = "=add" in token.senses and any("=add" in u.token.senses for u in units)
            is_repeated &= following is not None and following.role == "term"  # "add a new note"
            units.append(Unit(token, place, links, group, depth, clause, is_naming or is_repeated))
            if token.role == "value":
                links |= {UNLINKED}
    units = _with_app(units, grammar, app)
    return sorted(units, key=lambda unit: (unit.clause, not _is_state(unit.token)))


def moves(ours: Sequence[Unit], theirs: Sequence[Unit], pairs: Mapping[int, int]) -> int:
    """How many of the paired units follow another than they did."""
    said = [pairs[at] for at in sorted(pairs) if not (ours[at].is_app or theirs[pairs[at]].is_app)]
    ranks = [sorted(said).index(at) for at in said]
    return sum(rank != before + 1 for before, rank in zip((-1, *ranks), ranks, strict=False))


def says_the_same(
    goal: Sequence[Unit], wording: Sequence[Unit], pairs: Mapping[int, int], grammar: Grammar
) -> bool:
    """`pairs` give the wording's unit for each of the goal's that has one."""
    both = [(goal[at], wording[pairs[at]]) for at in sorted(pairs)]
    both = [(ours, theirs) for ours, theirs in both if not (ours.is_app or theirs.is_app)]
    verbs = [_verb([pair[side] for pair in both], side and wording) for side in (0, 1)]
    if grammar.language.verb == "first" and both and tuple(verbs) not in both:
        return False
    is_given = verbs[0] is not None and verbs[0].token.word in grammar.listed("givers")
    for ours, theirs in both:
        mates = [(a.group == ours.group, b.group == theirs.group) for a, b in both if a is not ours]
        is_torn = all(map(any, zip(*mates, strict=True))) and not any(map(all, mates))
        is_dative = is_given and ours.is_value and _is_dative(ours, theirs, both)
        if (mates and is_torn and ours is not verbs[0]) or not (
            is_dative or _are_linked_alike(ours, theirs)
        ):
            return False
    order = {id(unit): at for at, unit in enumerate(wording)}
    swapped = [(p, q) for p, q in combinations(both, 2) if order[id(p[1])] > order[id(q[1])]]
    return all(_may_swap(p, q, grammar) for p, q in swapped)


def _verb(units: Sequence[Unit], order: Sequence[Unit] | int) -> Unit | None:
    """The first that no link governs."""
    ordered = sorted(units, key=order.index) if not isinstance(order, int) else units
    return next((unit for unit in ordered if UNLINKED in unit.links), None)


def _are_linked_alike(ours: Unit, theirs: Unit) -> bool:
    """Only a weak link may come and go: "a contact for Bo" is "a contact named Bo"."""
    if ours.links & theirs.links or _is_state(ours.token):
        return True
    linked = (ours.links | theirs.links) - {UNLINKED}
    is_one_sided = UNLINKED in ours.links | theirs.links
    weak = {"of", "at"} if ours.is_value else {"of", "as"}
    return is_one_sided and not linked.isdisjoint(weak) and "in" not in linked


def _is_dative(ours: Unit, theirs: Unit, both: Sequence[tuple[Unit, Unit]]) -> bool:
    """As Bo is in "send Bo a message", with the verb before and the rest behind."""
    for side, (unit, other) in enumerate(((ours, theirs), (theirs, ours))):
        mates = sorted(
            (p[side] for p in both if p[side].group == unit.group), key=lambda u: u.place
        )
        if "to" in other.links and len(mates) > 2 and mates[1] is unit:
            return True
    return False


def _may_swap(first: tuple[Unit, Unit], second: tuple[Unit, Unit], grammar: Grammar) -> bool:
    """The goal has these two in this order, and the wording in the other."""
    (a, a_then), (b, b_then) = first, second
    commands = a.token.is_command + b.token.is_command
    narrowing = grammar.listed("denials", "asides", "whens", "timings", "goals.conditions")
    if commands == 2 or a.token.word in narrowing or b.token.word in narrowing:
        return False
    if a.group != b.group or a_then.group != b_then.group:
        return UNLINKED in a.links | b.links or a.links.isdisjoint(b.links) or a.is_value
    if a.is_value or b.is_value or (commands and grammar.language.verb != "first"):
        return True
    return (a.depth < b.depth) != (b_then.depth < a_then.depth)  # "name of the chat", "chat name"


def _is_state(token: Token) -> bool:
    return token.role in ("on", "off") or (token.role == "value" and token.word == "switch")


def _with_app(units: list[Unit], grammar: Grammar, app: Collection[str]) -> list[Unit]:
    """Mark the app's name where it only says where: "in Notes", "the Notes app", "open Notes and".

    The words after it are not governed by its link.
    """
    nouns, marked, at = grammar.listed("apps"), list(units), 0
    while at < len(units):
        end = at
        while end < len(units) and units[end].token.word in app and not units[end].is_value:
            end += 1
        has_noun = at < end < len(units) and units[end].token.word in nouns
        end += has_noun
        first, later = units[at], [u for u in units[end:] if u.group == units[at].group]
        is_opened = at == 1 and units[0].token.word in grammar.listed("opens") and not later
        is_placed = not first.links.isdisjoint(("in", "from", "of", "with")) and "to" not in (
            first.links - {"in"} if "in" in first.links else first.links
        )
        is_unspaced_name = grammar.language.verb != "first" and UNLINKED in first.links
        is_whole = not later or at == 0 or grammar.language.verb != "first"
        if end > at and (has_noun or is_opened or ((is_placed or is_unspaced_name) and is_whole)):
            for index in range(at - is_opened, end):
                marked[index] = replace(units[index], is_optional=True, is_app=True)
            for unit in later:
                marked[units.index(unit)] = replace(unit, links=frozenset({UNLINKED}))
        at = max(end, at + 1)
    return marked
