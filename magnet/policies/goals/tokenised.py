"""A goal and a wording, as the tokens by which they are compared."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from magnet.device.page.text import is_unspaced, mentions, words
from magnet.memory.workflows.pattern import FREE_KINDS, Items, Pattern, Slot
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.remarks import sets_off
from magnet.policies.goals.tokens import QUOTATION, VALUE, Token
from magnet.policies.goals.word_roles import read


class WordingPart(NamedTuple):
    """A slot or a list of the wording, and the place of its token. It `is_passage` where a colon
    leads up to it."""

    slot: Slot | Items
    at: int
    is_passage: bool

    @property
    def kind(self) -> str:
        return self.slot.kind if isinstance(self.slot, Slot) else "list"

    @property
    def is_free(self) -> bool:
        return self.kind in (*FREE_KINDS, "list")

    def token(self, first: Token) -> Token:
        """The one token for a value that begins with this one."""
        return replace(first, word=self.kind, role="value", senses=frozenset({str(self.at)}))


class Span(NamedTuple):
    """A value of the goal: its first token, and the one after its last."""

    start: int
    end: int
    part: WordingPart


@dataclass(frozen=True)
class Sides:
    goal: str
    context: Context
    said: tuple[Token, ...]
    wording: tuple[Token, ...]
    parts: tuple[WordingPart, ...]

    @classmethod
    def of(cls, pattern: Pattern, goal: str, context: Context) -> Self:
        context = context.under(pattern)
        pieces = (p.replace(VALUE, " ") if isinstance(p, str) else VALUE for p in pattern)
        text = _quoted_as(bare("".join(pieces), context.grammar).goal, goal)
        said = read(goal.replace(VALUE, "\ufffd"), context.grammar)
        wording = read(text, context.grammar)
        said, wording = _joined(said, wording), _joined(wording, said)
        places = (at for at, token in enumerate(wording) if token.role == "value")
        slots = (part for part in pattern if not isinstance(part, str))
        parts = []
        for slot, at in zip(slots, places, strict=True):
            is_text = isinstance(slot, Slot) and slot.kind == "text"
            parts.append(WordingPart(slot, at, is_text and sets_off(text[: wording[at].start])))
        own = {part.at: part.token(wording[part.at]) for part in parts}
        marked = tuple(own.get(at, token) for at, token in enumerate(wording))
        return cls(goal, context, said, marked, tuple(parts))

    def text(self, span: Span) -> str:
        return self.goal[self.said[span.start].start : self.said[span.end - 1].end]

    def is_quoted(self, span: Span) -> bool:
        """Whether it is one whole quotation."""
        quote = self.said[span.start].quote
        places = [at for at, token in enumerate(self.said) if quote and token.quote == quote]
        return places == list(range(span.start, span.end))

    def place(self, span: Span) -> tuple[int, int]:
        """In characters, and inside any quotes."""
        inset = int(self.is_quoted(span))
        return self.said[span.start].start + inset, self.said[span.end - 1].end - inset

    def with_values(self, spans: Sequence[Span]) -> list[Token]:
        """The goal's tokens, with one for each value.

        A small word that only one side has in quotes is read as the wording has it.
        """
        roles = {(t.word, not t.quote): t.role for t in self.wording if t.role != "value"}
        tokens = [replace(t, role=roles.get((t.word, bool(t.quote)), t.role)) for t in self.said]
        for span in reversed(spans):
            tokens[span.start : span.end] = [span.part.token(self.said[span.start])]
        return tokens


def _quoted_as(wording: str, goal: str) -> str:
    """With quotes around the same fixed words as the goal, since only others get synonyms."""
    plain = QUOTATION.sub(" ", goal)
    wording = QUOTATION.sub(lambda q: q[0][1:-1] if mentions(plain, q[0][1:-1]) else q[0], wording)
    for label in (quotation[1:-1] for quotation in QUOTATION.findall(goal)):
        if words(label)[1:] and mentions(QUOTATION.sub(" ", wording), label):
            wording = re.sub(re.escape(label), r'"\g<0>"', wording, count=1, flags=re.IGNORECASE)
    return wording


def _joined(tokens: Sequence[Token], others: Collection[Token]) -> tuple[Token, ...]:
    """With "font size" as one word, where the other side has "fontsize"."""
    whole = {token.word: token for token in others if not is_unspaced(token.word)}

    def joined() -> Iterator[Token]:
        at = 0
        while at < len(tokens):
            pair = tokens[at : at + 2]
            is_worded = len(pair) == 2 and all(t.role == "term" and t.word.isalpha() for t in pair)
            if is_worded and (one := whole.get(pair[0].word + pair[1].word)):
                yield replace(pair[0], word=one.word, senses=one.senses, end=pair[1].end)
                at += 2
            else:
                yield tokens[at]
                at += 1

    return tuple(joined())
