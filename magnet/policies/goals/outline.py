"""The meaningful words of a goal or a wording, each in its phrase."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from magnet.device.page.text import is_unspaced, words
from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.tokens import Token, is_adverb

UNLINKED = ""
_NO_LINK = frozenset({UNLINKED})
OWNED = frozenset({"of", "with"})


class Scope(NamedTuple):
    """What is known of a workflow: the words of its `app`, those of each of the `pages` that it
    goes through, whether it cannot be undone, and the words of the command that it ends with."""

    app: Collection[str] = ()
    pages: Collection[tuple[str, ...]] = ()
    is_final: bool = False
    ending: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unit:
    """A term, a state or a value.

    `links` are the groups of the link that governs it. A `group` is a phrase with the "of" phrases
    after it, and `depth` counts those. A unit that `is_optional` may be left out, and one that
    `floats` may stand anywhere. One that `is_app` names the workflow's app. One that `is_fronted`
    follows a word that puts the object before its verb. Its `possessor` is a word such as "my".
    """

    token: Token
    links: frozenset[str]
    group: int
    depth: int = 0
    clause: int = 0
    follows_article: bool = False
    is_optional: bool = False
    floats: bool = False
    is_app: bool = False
    is_fronted: bool = False
    possessor: str = ""

    @property
    def is_value(self) -> bool:
        return self.token.role == "value"


def outline(tokens: Sequence[Token], grammar: Grammar, scope: Scope) -> list[Unit]:
    """A state leads its clause, as a verb does."""
    units = list(_in_phrases(tokens, grammar))
    units = _with_pages(_with_app(units, grammar, scope.app), scope.pages)
    units = _with_ending(units, scope.ending)
    units = [_loosened(unit, units, grammar) for unit in units]
    return sorted(units, key=lambda unit: (unit.clause, not unit.token.is_state))


def _in_phrases(tokens: Sequence[Token], grammar: Grammar) -> Iterator[Unit]:
    """Where links follow their nouns, so do verbs, and the text is read from its end."""
    switches = grammar.listed("goals.switches") if any(t.is_state for t in tokens) else ()
    links, group, depth, clause, has_verb, after_article = _NO_LINK, 0, 0, 0, False, False
    fronted, possessor = False, ""
    for at in range(len(tokens))[:: -1 if grammar.language.verb == "last" else 1]:
        token = tokens[at]
        fronted |= token.word in grammar.listed("fronts")
        ahead = [t for t in tokens[at + 1 : at + 5] if t.role not in ("mark", "article")]
        leads_to_value = bool(ahead) and ahead[0].role == "value" and not ahead[0].is_state
        if token.role == "link" or token.parts_phrases:
            possessor = ""
        elif token.role == "article" and token.word in grammar.listed("mine", "others"):
            possessor = token.word
        if token.role == "link":
            is_of = token.senses == {"of"}
            links, group, depth = token.senses, group + (not is_of), (depth + 1) * is_of
            after_article = False
        elif token.parts_phrases:
            # ", number 5" is "with number 5", but ", share it" is an order of its own.
            describes = has_verb and not any(one.is_command for one in ahead[:1])
            links, group, depth = _NO_LINK | ({"with"} if describes else set()), group + 1, 0
            clause += token.role == "joiner"
        elif token.role in ("article", "mark", "owner"):
            after_article |= token.role == "article"
        elif token.role == "term" and token.word in switches:
            continue
        elif not (token.role == "copula" and leads_to_value):
            if is_naming := token.role == "naming" and leads_to_value:
                links, group, depth = links | {UNLINKED, "with"}, group + 1, 0
            is_owner = any(one.role == "owner" for one in tokens[at + 2 : at + 3])
            own = (OWNED, group, depth + 1) if is_owner else (links, group, depth)
            yield Unit(
                token,
                *own,
                clause,
                after_article,
                is_naming,
                is_fronted=fronted,
                possessor=possessor,
            )
            has_verb |= UNLINKED in links
            links |= _NO_LINK if token.role == "value" else set()  # "to Bo the report"


def _loosened(unit: Unit, units: Sequence[Unit], grammar: Grammar) -> Unit:
    """Mark a word that goes without saying, or an adverb at either end."""
    token, at = unit.token, units.index(unit)
    before, after = units[:at], units[at + 1 :]
    if token.role != "term" or token.quote:
        return unit
    is_new = "=add" in token.senses and any("=add" in one.token.senses for one in before[-1:])
    is_new &= any(one.token.role == "term" for one in after[:1])  # "add a new note"
    floats = is_adverb(token.word, grammar) and not ((before and after) or token.is_literal)
    is_spare = is_new or _is_generic(at, units, grammar) or _refers_back(unit, units)
    return replace(unit, is_optional=unit.is_optional or is_spare, floats=unit.floats or floats)


def _is_generic(at: int, units: Sequence[Unit], grammar: Grammar) -> bool:
    """As "option" is after a name. Straight after the verb, it would be the name."""
    said = [unit.token.word for unit in units]
    nouns = (list(words(noun)) for noun in grammar.listed("generic"))
    return any(
        said[start : start + len(noun)] == noun
        for noun in nouns
        for start in range(max(2, at - len(noun) + 1), at + 1)
    )


def _refers_back(unit: Unit, units: Sequence[Unit]) -> bool:
    """As "the folder" does in "add a folder, and move Tea to the folder"."""
    if not unit.follows_article or UNLINKED in unit.links:
        return False
    phrase = [one for one in units if one.group == unit.group]
    earlier = [one.token for one in units if one.clause < unit.clause]
    return all(
        not one.is_value and any(not one.token.senses.isdisjoint(t.senses) for t in earlier)
        for one in phrase
    )


def _with_app(units: list[Unit], grammar: Grammar, app: Collection[str]) -> list[Unit]:
    """Mark the app's name where it only says where: "in Notes", "the Notes app", "open Notes and".

    The words after it are not governed by its link.
    """
    marked, start = list(units), 0
    while start < len(units):
        end = start
        while end < len(units) and not units[end].is_value and units[end].token.word in app:
            end += 1
        if end > start and (span := _place(units, start, end, grammar)):
            for at in span:
                marked[at] = replace(units[at], is_optional=True, floats=True, is_app=True)
            for at in range(span.stop, len(units)):
                if units[at].group == units[start].group:
                    marked[at] = replace(units[at], links=units[at].links | _NO_LINK)
        start = end + 1
    return marked


def _place(units: Sequence[Unit], start: int, end: int, grammar: Grammar) -> range | None:
    """The units that say where, if the app's name between these does."""
    first, later = units[start], [u for u in units[end:] if u.group == units[start].group]
    if any(unit.token.word in grammar.listed("apps") for unit in later[:1]):
        end, later, first = end + 1, later[1:], replace(first, links=frozenset({"in"}))
    if start == 1 and units[0].token.word in grammar.listed("opens") and not later:
        return range(end)
    if is_unspaced(first.token.word):  # one character may begin any word
        return range(start, end) if end - start > 1 and "to" not in first.links else None
    is_linked = not first.links.isdisjoint(("in", "from", "of", "with"))
    return range(start, end) if is_linked and (start == 0 or not later or end > start + 1) else None


def _with_ending(units: list[Unit], ending: tuple[str, ...]) -> list[Unit]:
    """Mark a last clause that only names the workflow's own last step: "and save it"."""
    last = [unit for unit in units if unit.clause and unit.clause == units[-1].clause]
    if not last or words(" ".join(unit.token.word for unit in last)) != ending:
        return units
    return [*units[: -len(last)], *(replace(u, is_optional=True, floats=True) for u in last)]


def _with_pages(units: list[Unit], pages: Collection[tuple[str, ...]]) -> list[Unit]:
    """Mark a page that the workflow goes through anyway: "in Network & internet"."""
    said = [(at, word) for at, unit in enumerate(units) for word in words(unit.token.word)]
    marked = list(units)
    for page in filter(None, pages):
        for start in range(len(said)):
            places, found = zip(*said[start : start + len(page)], strict=True)
            if found == page and "in" in units[places[0]].links:
                for at in (at for at in places if not units[at].is_value):
                    marked[at] = replace(marked[at], is_optional=True, floats=True)
    return marked
