"""Where a value may begin and end in a goal that is worded otherwise than it was shown.

No fixed words mark it off there, so a value without quotes must be plain, and stand out.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from magnet.device.page.text import is_unspaced
from magnet.memory.workflows.pattern import FREE_KINDS, Items, Pattern, Slot
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import Fit, sets_off, value
from magnet.policies.goals.outline import UNLINKED, Unit
from magnet.policies.goals.tokens import Token

Part = Slot | Items

_MOST_TOKENS = 24  # in a value without quotes
_SMALL = ("article", "link", "joiner", "naming", "copula", "mark", "owner")
_PLAIN = "Example"


class Bounds:
    """A part is given by its number among those of the pattern, and a place by its token."""

    def __init__(
        self,
        goal: str,
        said: Sequence[Token],
        wording: Sequence[Token],
        pattern: Pattern,
        context: Context,
    ) -> None:
        self._goal, self._said, self._wording, self._context = goal, said, wording, context
        self._parts = [part for part in pattern if not isinstance(part, str)]
        self._shown_at = [at for at, token in enumerate(wording) if token.role == "value"]
        self._before = [
            "".join(map(str, pattern[:at]))
            for at, p in enumerate(pattern)
            if not isinstance(p, str)
        ]
        self._values: dict[tuple[int, int, int], Fit] = {}
        self.ends = cache(self._ends)

    def value(self, part: int, start: int, end: int) -> Fit:
        return self._values[part, start, end]

    def place(self, start: int, end: int) -> tuple[int, int]:
        """In characters, and inside any quotes."""
        inset = int(self._is_quotation(start, end))
        return self._said[start].start + inset, self._said[end - 1].end - inset

    def are_marked(
        self,
        spans: Sequence[tuple[int, int, int]],
        ours: Sequence[Unit],
        theirs: Sequence[Unit],
        pairs: Mapping[int, int],
    ) -> bool:
        """Whether each free value without quotes is told from the words around it."""
        bare = [
            span for span in spans if self._is_free(span[2]) and not self._is_quotation(*span[:2])
        ]
        for (_, end, _), (start, _, _) in pairwise(bare):
            if all(token.role == "mark" for token in self._said[end:start]):
                return False
        links = {
            int(min(unit.token.senses)): (unit.links, theirs[pairs[at]].links)
            for at, unit in enumerate(ours)
            if unit.is_value
        }
        return all(self._is_marked(start, end, part, *links[part]) for start, end, part in bare)

    def oddness(self, spans: Sequence[tuple[int, int, int]]) -> int:
        """How many words of the values look like those of a sentence."""
        bare = (
            span for span in spans if self._is_free(span[2]) and not self._is_quotation(*span[:2])
        )
        inside = ((at, self._said[at]) for start, end, _ in bare for at in range(start, end))
        return sum(2 * (at == 0) + self._goal[token.start].islower() for at, token in inside)

    def _is_marked(
        self, start: int, end: int, part: int, ours: frozenset[str], theirs: frozenset[str]
    ) -> bool:
        kind, text = getattr(self._parts[part], "kind", "item"), self._text(start, end)
        at = self._shown_at[part]
        sides = (
            (_margin(self._said[:start][::-1]), _margin(self._wording[:at][::-1])),
            (_margin(self._said[end:]), _margin(self._wording[at + 1 :])),
        )
        (left, shown_left), _ = sides
        leads, shown_leads = (
            {t.role for t in side if not t.is_glued} for side in (left, shown_left)
        )
        markers = {"link", "naming", "copula"}
        stands_out = not text[0].islower() or not text.replace(" ", "").isalpha()
        if shown_leads & markers and not leads & {*markers, "mark"} and not stands_out:
            return False  # "add a note reminder" is not "add a note called reminder"
        if kind == "text" and ours.isdisjoint(theirs) and UNLINKED not in ours:
            return False  # nor is "add a note for Bo"
        if is_unspaced(text[0]) or is_unspaced(text[-1]):
            # Without spaces, a word of one character may as well be part of the value.
            return all(
                sum(len(t.word) == 1 and t.word.isalpha() and t.role == role for t in said)
                <= max(sum(t.role == role and t.word.isalpha() for t in shown), role == "link")
                for said, shown in sides
                for role in _SMALL
            )
        right = sides[1][0]
        if right and right[0].role == "article" and end + len(right) == len(self._said):
            return False  # "pin" of "pin it" is no value
        is_described = left[:1] and left[0].role == "article" and "article" not in shown_leads
        return not is_described or (kind != "text" and stands_out and "link" in leads)

    def _ends(self, part: int, start: int) -> list[int]:
        """Each place before which a value of the part that begins here can end."""
        slot, said = self._parts[part], self._said
        if start and not self._parts_at(start, part):
            return []
        if self._is_passage(part) and sets_off(self._goal[: said[start].start]):
            is_last = all(
                token.role == "mark" for token in self._wording[self._shown_at[part] + 1 :]
            )
            ends = [len(said)] if is_last else []
        else:
            most = (
                len(said) if isinstance(slot, Items) or said[start].quote else start + _MOST_TOKENS
            )
            ends = [
                end
                for end in range(start + 1, min(most, len(said)) + 1)
                if self._may_be(part, start, end)
            ]
        for end in ends:
            if found := self._read(part, start, end):
                self._values[part, start, end] = found
        return [end for end in ends if (part, start, end) in self._values]

    def _may_be(self, part: int, start: int, end: int) -> bool:
        said, slot = self._said, self._parts[part]
        first, last = said[start], said[end - 1]
        if end < len(said) and not self._parts_at(end, part):
            return False
        if isinstance(slot, Slot) and any(token.quote for token in said[start:end]):
            return self._is_quotation(start, end)
        if not self._is_free(part) or self._text(start, end) == getattr(slot, "example", None):
            return last.role != "mark" or last.word in (")", ".")
        rest = said[end : end + 1]
        if getattr(slot, "kind", "") == "text" and any(token.word == "!" for token in rest):
            return False  # it may be the text's own
        ends_text = is_unspaced(last.word) and all(not token.word.isalpha() for token in rest)
        is_bracket = first.word == "(" or last.word == ")"
        edges = [t for t in ((first,) if ends_text else (first, last)) if not t.quote]
        return all(
            t.role not in _SMALL or self._is_name(t) or (is_bracket and t.word in "()")
            for t in edges
        )

    def _read(self, part: int, start: int, end: int) -> Fit | None:
        slot, text = self._parts[part], self._text(start, end)
        before = self._goal[: self._said[start].start]
        if isinstance(slot, Items):
            return value(slot, text, self._context, before)
        if self._is_passage(part) and sets_off(before):
            return value(slot, self._goal[self._said[start].start :], self._context, before)
        if self._is_quotation(start, end):
            return value(slot.model_copy(update={"quoted": True}), text[1:-1], self._context)
        if slot.kind == "switch" and (
            end - start > 1 or self._said[start].role not in ("on", "off")
        ):
            return None
        is_plain = slot.kind == "text" and text != slot.example
        example = (
            _PLAIN
            if is_plain and not is_unspaced(text)
            else slot.example[: 4 if is_plain else None]
        )
        return value(
            slot.model_copy(update={"quoted": False, "example": example}), text, self._context
        )

    def _parts_at(self, at: int, part: int) -> bool:
        """Whether a value can begin or end before this token: not inside "a.txt" or a quotation,
        unless the wording's own value does so."""
        before, after = self._said[at - 1], self._said[at]
        if before.start == after.start or before.quote == after.quote != 0:
            return False
        between = self._goal[before.start : after.end + 1]
        if (
            before.end < after.start
            or any(map(is_unspaced, between))
            or before.quote
            or after.quote
        ):
            return True
        if not any(token.is_glued and token.role == "mark" for token in (before, after)):
            return (
                before.role == "mark"
                or after.role == "mark"
                or self._is_shown_glued(part, before, after)
            )
        is_owned = any(token.role == "owner" for token in self._said[at + 1 : at + 2])
        return is_owned or self._is_shown_glued(part, before, after)

    def _is_shown_glued(self, part: int, before: Token, after: Token) -> bool:
        at = self._shown_at[part]
        own = self._wording[at]
        left = any(t.end == own.start and t.word == before.word for t in self._wording[:at][-1:])
        return left or any(
            t.start == own.end and t.word == after.word for t in self._wording[at + 1 : at + 2]
        )

    def _is_quotation(self, start: int, end: int) -> bool:
        quote = self._said[start].quote
        places = [at for at, token in enumerate(self._said) if quote and token.quote == quote]
        return places == list(range(start, end))

    def _is_passage(self, part: int) -> bool:
        slot = self._parts[part]
        return isinstance(slot, Slot) and slot.kind == "text" and sets_off(self._before[part])

    def _is_free(self, part: int) -> bool:
        slot = self._parts[part]
        return isinstance(slot, Items) or slot.kind in FREE_KINDS

    def _is_name(self, token: Token) -> bool:
        """As "The" of a title is."""
        return token.is_literal and not token.quote

    def _text(self, start: int, end: int) -> str:
        return self._goal[self._said[start].start : self._said[end - 1].end]


def _margin(side: Sequence[Token]) -> list[Token]:
    """The small words between a value and the nearest meaningful one."""
    size = next((at for at, token in enumerate(side) if token.role not in _SMALL), len(side))
    return list(side[:size])
