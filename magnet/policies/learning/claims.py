"""The stretches of a goal that a demonstration used, and the slots that they become."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from magnet.memory import lexicon
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.lines import identifier
from magnet.memory.workflows.pattern import QUOTES, Pattern, Slot, SlotKind
from magnet.memory.workflows.values import TEXT_FORMS, Ref, evaluate
from magnet.policies.goals import moments
from magnet.policies.goals.context import Context
from magnet.policies.goals.kinds import accepts, kind_of, value_of

_EDGE = "A-Za-z0-9_"
_APART = rf"(?:(?<![{_EDGE}])|(?![{_EDGE}]))(?!(?<=\d:)\d)"  # not inside a word or a time
_LOCALS = ("row", "turn")  # the variables of loops
_MOMENT_KINDS: tuple[SlotKind, ...] = ("date", "time", "duration", "ordinal")


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int

    def meets(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Claim:
    """`kind` is set for dates and the like; `name` is what the app called the field."""

    span: Span
    picked: bool = False
    kind: SlotKind | None = None
    name: str = ""


class Claims:
    """Without `reads_dates`, the parts of a date are words and numbers like any others."""

    def __init__(self, goal: str, today: date | None, *, reads_dates: bool = True) -> None:
        self._reads_dates = reads_dates
        self.goal = goal.strip()
        self.today = today
        self.context = Context(Grammar.of(self.goal), today)
        self.made: list[Claim] = []
        self._reserved: list[Span] = []
        self._fixed: list[Span] = []
        self._matches: dict[str, list[Span]] = {}

    def text(self, span: Span) -> str:
        return self.goal[span.start : span.end]

    def add(self, claim: Claim) -> Span:
        self.made.append(claim)
        return claim.span

    def reserve(self, words: str) -> None:
        """Keep these words fixed, as an app's name is."""
        self._reserved += self.places(words, any_case=True)[:1]

    def fix(self, words: str) -> None:
        """Keep these words out of every slot, wherever they stand, because the user said so."""
        self._fixed += self.places(words)

    def is_free(self, span: Span) -> bool:
        return not any(span.meets(claim.span) for claim in self.made)

    def filling(self, span: Span) -> list[Claim]:
        """The claims that make up just this span, as a first and a last name do."""
        inside = [c for c in self.made if span.start <= c.span.start and c.span.end <= span.end]
        edges = {edge for claim in inside for edge in (claim.span.start, claim.span.end)}
        return inside if {span.start, span.end} <= edges else []

    def joined(self, text: str) -> Claim | None:
        """The one slot that several claims make of this text, with its kind and its name."""
        new = (claim for claim in self._joined() if claim not in self.made)
        return next((claim for claim in new if self.text(claim.span) == text), None)

    def is_quoted(self, span: Span) -> bool:
        return self.goal[max(0, span.start - 1) : span.start] + self.goal[span.end :][:1] in QUOTES

    def is_set_off(self, span: Span) -> bool:
        """Whether punctuation marks the span out as a value, as in a list or a table."""
        before, after = self.goal[: span.start].rstrip(" "), self.goal[span.end :].lstrip(" ")
        opens = before.endswith((":", "：", "|", "\n", ",", "，", "、"))
        return self.is_quoted(span) or (opens and (not after or after[0] in "|\n,.，。、"))

    def is_common_word(self, span: Span) -> bool:
        """Whether the span is an article or follows one, as both words of "a note" do."""
        follows = re.search(r"\b(?:an?|the|new) $", self.goal[: span.start])
        return bool(follows or re.match(r"(?:an?|the) [a-z]", self.goal[span.start :]))

    def places(self, text: str, *, any_case: bool = False, field: str = "") -> list[Span]:
        """Where the text stands as whole words: unused and clearly marked places first.

        Of equal values, the one that the goal calls by the `field`'s name comes first.
        """
        is_worded = any(c.isalnum() or unicodedata.category(c) == "So" for c in text)
        if not is_worded and not self.is_quoted_text(text):
            return []
        is_plain = not any_case or (text + self.goal).isascii()
        if is_plain and text.casefold() not in self.goal.casefold():
            return []  # Most of a page's texts end here, with no pattern to compile.
        left = f"(?<![{_EDGE}])" if re.match(f"[{_EDGE}]", text) else ""
        right = f"(?![{_EDGE}])" if re.match(f"[{_EDGE}]", text[-1]) else ""
        found = re.finditer(left + re.escape(text) + right, self.goal, re.I if any_case else 0)
        spans = [Span(*match.span()) for match in found]
        spans = [span for span in spans if not any(map(span.meets, self._reserved))]
        spans = self._unfixed(spans)
        return sorted(
            spans,
            key=lambda span: (
                not self.is_free(span),
                not self.is_set_off(span),
                not self._is_called(span, field),
                self.is_common_word(span),
            ),
        )

    def is_quoted_text(self, text: str) -> bool:
        return bool(text) and any(text.join(marks) in self.goal for marks in QUOTES)

    def quotations(self) -> list[Span]:
        found = re.finditer(r"\"([^\"]+)\"|“([^”]+)”|(?<!\w)'(.+?)'(?!\w)", self.goal, re.DOTALL)
        return self._unfixed([Span(*match.span(match.lastindex or 0)) for match in found])

    def matches(self, wording: str) -> list[Span]:
        if wording not in self._matches:
            found = re.finditer(f"{_APART}(?:{wording}){_APART}", self.goal, re.I)
            self._matches[wording] = [Span(*match.span()) for match in found]
        return self._unfixed(self._matches[wording])

    def moments(self, kind: SlotKind) -> list[Span]:
        """The dates, times, durations or ordinals that are not part of some other value."""
        found = {span for wording in self._wordings(kind) for span in self.matches(wording)}
        others = [claim.span for claim in self.made if claim.kind != kind]
        kept: list[Span] = []
        for span in sorted(found, key=lambda span: (span.start - span.end, span.start)):
            understood = accepts(Slot(name="", kind=kind), self.text(span), self.context)
            if understood and not any(map(span.meets, kept + others)):
                kept.append(span)
        return sorted(kept)

    def is_part_of_moment(self, span: Span) -> bool:
        """Whether the span is a piece of a date or time, as 15 is of October 15."""
        wordings = self._wordings("date") + self._wordings("time")
        wholes = (whole for wording in wordings for whole in self.matches(wording))
        return any(w != span and w.start <= span.start and span.end <= w.end for w in wholes)

    def values(self) -> dict[str, object]:
        """Every stretch that could be a parameter, as its type and under its provisional name."""
        claims = [Claim(span, kind=kind) for kind in _MOMENT_KINDS for span in self.moments(kind)]
        return {
            key(c.span): value_of(
                Slot(name="", kind=c.kind or "text"), self.text(c.span), self.context
            )
            for c in (*claims, *self.made)
        }

    def slots(self) -> dict[Span, Slot]:
        """In the goal's order. Neighbouring claims, such as a first and a last name, are joined."""
        slots: dict[Span, Slot] = {}
        for claim in self._joined():
            text = self.text(claim.span)
            quoted = self.is_quoted(claim.span)
            kind = claim.kind or ("text" if quoted else kind_of(text, picked=claim.picked))
            named = claim.name if kind == "switch" else claim.kind or self._called(claim) or kind
            name = identifier(named, "value", {*_LOCALS, *(slot.name for slot in slots.values())})
            slots[claim.span] = Slot(name=name, kind=kind, quoted=quoted, example=text)
        return slots

    def pattern(self, slots: dict[Span, Slot]) -> Pattern:
        parts: list[str | Slot] = []
        at = 0
        for span, slot in slots.items():
            parts += [self.goal[at : span.start], slot]
            at = span.end
        return tuple(part for part in (*parts, self.goal[at:]) if part != "")

    def _wordings(self, kind: SlotKind) -> tuple[str, ...]:
        return moments.wordings(kind, self.context) if self._reads_dates or kind != "date" else ()

    def _is_called(self, span: Span, field: str) -> bool:
        before = re.findall(r"[^\W_]+", self.goal[: span.start].rpartition("\n")[2].casefold())
        last = [word for word in before if not lexicon.is_filler(word)][-1:]
        return "|" not in self.goal and bool({*last} & {*re.findall(r"\w+", field.casefold())})

    def _unfixed(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if not any(map(span.meets, self._fixed))]

    def _joined(self) -> Iterator[Claim]:
        claims = sorted(self.made, key=lambda claim: (claim.span.start, -claim.span.end))
        current: Claim | None = None
        for claim in claims:
            joined = current and self._join(current, claim)
            if current and not joined:
                yield current
            current = joined or claim
        if current:
            yield current

    def _join(self, first: Claim, second: Claim) -> Claim | None:
        span = Span(first.span.start, max(first.span.end, second.span.end))
        if first.span.meets(second.span):
            return replace(first, span=span, picked=first.picked and second.picked)
        gap = self.goal[first.span.end : second.span.start]
        forms = {in_form(self.text(span), form) for form in TEXT_FORMS}
        splits = {self.text(first.span), self.text(second.span)} <= forms
        if first.kind or second.kind or gap not in ("", " ", ".") or (gap and not splits):
            return None
        if kind_of(self.text(span), picked=False) != "text":
            return Claim(span, name=first.name)
        return None if first.picked or second.picked else Claim(span, kind="name")

    def _called(self, claim: Claim) -> str:
        """A field's short name, or the goal's own word: "the note X", "the X folder", a column."""
        field = re.sub(r"(?i)^(?:type|enter)(?: an?| your| the)? ", "", claim.name)
        if field and len(field.split()) <= 2 and not field.lower().startswith("search"):
            return field
        fixed = list(self.goal)
        for span in (other.span for other in self.made):  # a slot's name must give no value away
            fixed[span.start : span.end] = "\0" * (span.end - span.start)
        before, after = "".join(fixed[: claim.span.start]), "".join(fixed[claim.span.end :])
        row = before.rpartition("\n")[2]
        header = next((line for line in before.split("\n")[:-1] if "|" in line), "").split("|")
        words = header[row.count("|") :][:1] + re.findall(r"(?<=\s)([A-Za-z_]{2,})\W*$", before)
        words += re.findall(r"^\W{1,2}([a-z]{3,})", after)
        return next((word for word in words if word and not lexicon.is_filler(word)), "")


def key(span: Span) -> str:
    """A stretch's name until the slots are settled."""
    return f"{span.start}:{span.end}"


def span_of(name: str) -> Span | None:
    return Span(*map(int, name.split(":"))) if re.fullmatch(r"\d+:\d+", name) else None


def in_form(text: str, form: str) -> str | None:
    return evaluate((Ref("text", form),), {"text": text})
