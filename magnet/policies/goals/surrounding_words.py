"""Whether the small words around a value without quotes show that it is a value, and all of it."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from magnet.device.page.text import is_unspaced
from magnet.policies.goals.outline import UNLINKED, Unit
from magnet.policies.goals.remarks import sets_off
from magnet.policies.goals.sameness import Pair
from magnet.policies.goals.tokenised import Sides, Span
from magnet.policies.goals.tokens import SMALL, Token

_MARKERS = {"link", "naming", "copula"}


def are_marked_off(sides: Sides, spans: Sequence[Span], pairs: Sequence[Pair]) -> bool:
    bare = _bare(sides, spans)
    for first, second in pairwise(bare):
        if all(token.role == "mark" for token in sides.said[first.end : second.start]):
            return False  # "Good Morning" is not a text and a name
    by_part = {pair.theirs.token.senses: pair for pair in pairs}
    own = ((span, by_part[sides.wording[span.part.at].senses]) for span in bare)
    return all(_is_marked_off(sides, span, pair) for span, pair in own)


def swallow_fixed_words(sides: Sides, spans: Sequence[Span], lacking: Sequence[Unit]) -> bool:
    """Whether a value of several words holds one of the wording's that the goal lacks otherwise."""
    long = (span for span in _bare(sides, spans) if " " in sides.text(span))
    held = {token.word for span in long for token in sides.said[span.start : span.end]}
    return any(unit.token.word in held for unit in lacking if not unit.is_value)


def oddness(sides: Sides, spans: Sequence[Span]) -> int:
    """How many words of the values look like those of a sentence, as its first does most."""
    places = (at for span in _bare(sides, spans) for at in range(span.start, span.end))
    return sum(2 * (at == 0) + sides.goal[sides.said[at].start].islower() for at in places)


def _bare(sides: Sides, spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.part.is_free and not sides.is_quoted(span)]


def _is_marked_off(sides: Sides, span: Span, pair: Pair) -> bool:
    text, kind, at = sides.text(span), span.part.kind, span.part.at
    left, shown_left = _margin(sides.said[: span.start][::-1]), _margin(sides.wording[:at][::-1])
    right, shown_right = _margin(sides.said[span.end :]), _margin(sides.wording[at + 1 :])
    leads, shown_leads = ({token.role for token in margin} for margin in (left, shown_left))
    stands_out = not text[0].islower() or not text.replace(" ", "").isalpha()
    if shown_leads & _MARKERS and not (stands_out or leads & {*_MARKERS, "mark"}):
        return False  # "add a note reminder" is not "add a note called reminder"
    is_linked_anew = UNLINKED not in pair.ours.links and not pair.ours.links & pair.theirs.links
    if kind == "text" and is_linked_anew:
        return False  # nor is "add a note for Bo"
    is_described = left and left[0].role == "article" and "article" not in shown_leads
    if is_unspaced(text[0]) or is_unspaced(text[-1]):
        left = [token for token in left if token.word not in sides.context.grammar.listed("fronts")]
        softens = left and left[0].word in sides.context.grammar.listed("closers")
        if kind == "text" and is_described and not softens:
            return False  # the article may be the text's own
        is_led = leads & _MARKERS or sets_off(sides.goal[: sides.said[span.start].start])
        if kind == "text" and "naming" in shown_leads and not is_led:
            return False  # and so may an unknown word that leads up to it
        return _is_as_narrow(left, shown_left) and _is_as_narrow(right, shown_right)
    if right and right[0].role == "article" and span.end + len(right) == len(sides.said):
        return False  # "pin" of "pin it" is no value
    has_noun = not right and span.end < len(sides.said)  # "the Budget note"
    return not is_described or (kind != "text" and stands_out and ("link" in leads or has_noun))


def _margin(side: Sequence[Token]) -> list[Token]:
    """The small words between a value and the nearest meaningful one."""
    return [token for token in takewhile(lambda t: t.role in SMALL, side) if not token.quote]


def _is_as_narrow(margin: Sequence[Token], shown: Sequence[Token]) -> bool:
    """Without spaces, a word of one character may as well be the value's. One link is needed."""
    single = [token.role for token in margin if len(token.word) == 1 and token.word.isalpha()]
    known = [token.role for token in shown if token.word[0].isalpha()]
    return all(single.count(role) <= max(known.count(role), role == "link") for role in single)
