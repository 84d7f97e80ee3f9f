"""Where a value may begin and end in a goal that is worded otherwise than it was shown.

No fixed words mark it off there, so a value without quotes must be plain.
"""

from magnet.device.page.text import is_unspaced
from magnet.memory.workflows.pattern import Items, Slot
from magnet.policies.goals.fit import Fit, value
from magnet.policies.goals.remarks import sets_off
from magnet.policies.goals.tokenised import Sides, Span, WordingPart
from magnet.policies.goals.tokens import SMALL, Token

MOST_IN_A_VALUE = 24  # tokens, where it has no quotes


def values_from(sides: Sides, part: WordingPart, start: int) -> dict[Span, Fit]:
    """Each value of the part that can begin at this token."""
    said, before = sides.said, sides.goal[: sides.said[start].start]
    if start and not _parts_at(sides, start, part):
        return {}
    if part.is_passage and sets_off(before):
        is_last = all(token.role == "mark" for token in sides.wording[part.at + 1 :])
        found = is_last and value(part.slot, sides.goal[len(before) :], sides.context, before)
        return {Span(start, len(said), part): found} if found else {}
    is_long = part.kind == "list" or said[start].quote
    last = len(said) if is_long else min(start + MOST_IN_A_VALUE, len(said))
    spans = (Span(start, end, part) for end in range(start + 1, last + 1))
    values = ((span, _read(sides, span, before)) for span in spans if _may_be(sides, span))
    return {span: found for span, found in values if found}


def _may_be(sides: Sides, span: Span) -> bool:
    """A value's first and last words are its own, and none of the sentence's."""
    inside, following = sides.said[span.start : span.end], sides.said[span.end : span.end + 1]
    first, last, slot = inside[0], inside[-1], span.part.slot
    if following and not _parts_at(sides, span.end, span.part):
        return False
    if isinstance(slot, Slot) and any(token.quote for token in inside):
        return sides.is_quoted(span)
    if span.part.kind == "switch":
        return first.is_state and first is last
    if isinstance(slot, Slot) and (not span.part.is_free or sides.text(span) == slot.example):
        return last.role != "mark" or last.word in ")."
    if span.part.kind == "text" and any(token.word == "!" for token in following):
        return False  # it may be the text's own
    ends_sentence = not any(token.word.isalpha() for token in following)
    is_unsplit = is_unspaced(last.word) and last.word.isalpha() and ends_sentence
    return _may_bound(first, "(") and (is_unsplit or _may_bound(last, ")"))


def _may_bound(token: Token, bracket: str) -> bool:
    """A small word with a capital begins a title."""
    return token.role not in SMALL or token.is_literal or token.word == bracket


def _read(sides: Sides, span: Span, before: str) -> Fit | None:
    """Whatever its example was like, a text without quotes is read as a word or a title is."""
    slot, text = span.part.slot, sides.text(span)
    if isinstance(slot, Items):
        return value(slot, text, sides.context, before)
    if sides.is_quoted(span):
        return value(slot.model_copy(update={"quoted": True}), text[1:-1], sides.context)
    example = slot.example
    if slot.kind == "text" and text != example:
        example = "字" if is_unspaced(text) else "Word"
    plain = slot.model_copy(update={"quoted": False, "example": example})
    return value(plain, text, sides.context, "" if sets_off(before) else before)


def _parts_at(sides: Sides, at: int, part: WordingPart) -> bool:
    """Whether a value can begin or end before this token: not inside "a.txt" or a quotation,
    unless the wording's own value is joined to the same word."""
    before, after = sides.said[at - 1 : at + 1]
    if before.start == after.start or before.quote == after.quote != 0:
        return False
    is_spaced = before.end < after.start or before.quote or after.quote
    if is_spaced or any(is_unspaced(t.word) or t.parts_phrases for t in (before, after)):
        return True
    if any(token.role == "owner" for token in sides.said[at + 1 : at + 2]):
        return True
    own, shown = sides.wording[part.at], sides.wording[max(0, part.at - 1) : part.at + 2]
    return any(
        (token.end, token.word) == (own.start, before.word)
        or (token.start, token.word) == (own.end, after.word)
        for token in shown
    )
