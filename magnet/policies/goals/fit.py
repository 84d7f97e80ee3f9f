"""Match a goal against a pattern. It fits only where every word is accounted for, in one way."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from textwrap import shorten

from magnet.memory.workflows.pattern import FREE_KINDS, Items, Pattern, Slot, slots_of
from magnet.policies.goals import lists
from magnet.policies.goals.context import Context
from magnet.policies.goals.kinds import accepts
from magnet.policies.goals.remarks import has_remark, is_command, is_prose, sets_off
from magnet.policies.goals.tokens import QUOTATION

_ALIKE = ('"“”„「」', "'‘’", ".。", ",，、", ":：", ";；", "?？", "!！", "(（", ")）")
# In a passage, a line that follows no sentence and heads no table is as good as a comma.
_NEXT_LINE = re.compile(r"(?<=[^\s.!?;。！？；])\r?\n(?=[^\n:：|]+$)", re.MULTILINE)
_NOT_IN_A_NUMBER = re.compile(r"(?<!\d)|(?!\d)")
_LONGEST_QUOTED = 80
_LONGEST_LEAD = 24
_MOST_EFFORT = 3_600_000  # In characters read, over all the ways that are tried.
_EFFORT_OF_A_TRY = 150

Values = Mapping[str, str]


@dataclass(frozen=True)
class Fit:
    """A reading that `is_doubtful` is never acted on, but it still makes another ambiguous."""

    values: Values
    items: tuple[Values, ...] = ()
    is_doubtful: bool = False

    @property
    def texts(self) -> list[str]:
        return [text for values in (self.values, *self.items) for text in values.values()]

    @property
    def size(self) -> int:
        """How much of the goal went into slots: the smaller, the more specific the pattern."""
        return sum(map(len, self.texts))


def fit(pattern: Pattern, goal: str, context: Context) -> Fit | None:
    if not pattern:
        return None
    parser = _Parser(goal.strip(), context.under(pattern))
    fits = list(islice(parser.goal(pattern), 2))
    if len(fits) != 1 or fits[0].is_doubtful or parser.effort > _MOST_EFFORT:
        return None
    says_what_to_do = any(isinstance(p, str) and any(map(str.isalnum, p)) for p in pattern)
    is_as_shown = set(fits[0].texts) == {slot.example for slot in slots_of(pattern)}
    return fits[0] if says_what_to_do or is_as_shown else None


def value(part: Slot | Items, text: str, context: Context, before: str = "") -> Fit | None:
    """The text as the whole of one value, after the words `before`. It may be doubtful."""
    fits = list(islice(_Parser(text, context, before).whole((part,)), 2))
    return fits[0] if len(fits) == 1 else None


def misfit(pattern: Pattern, goal: str, context: Context) -> str | None:
    """Why a goal that has the pattern's fixed words does not fit, if one value is the cause."""
    for place, slot in enumerate(pattern):
        if not isinstance(slot, Slot) or slot.quoted:
            continue
        anything = Slot(name=slot.name, kind="text", quoted=True)
        if found := fit((*pattern[:place], anything, *pattern[place + 1 :]), goal, context):
            value = f"“{shorten(found.values[slot.name], _LONGEST_QUOTED, placeholder='…')}”"
            if slot.kind not in FREE_KINDS:
                return f"{value} is not one clear {slot.kind}"
            is_passage = slot.kind == "text" and sets_off("".join(map(str, pattern[:place])))
            where = " when you show the task, and from then on" if is_passage else ""
            return f"{value} may hold more than {slot}; if not, put double quotes around it{where}"
    return None


@lru_cache(maxsize=4096)
def _fixed(words: str) -> re.Pattern[str]:
    """Fixed words in any case and spacing, though never as part of a longer word."""
    if not words.strip():
        return re.compile(r"\s*\n\s*" if "\n" in words else r"\s+")
    marks = (
        f"[{next((alike for alike in _ALIKE if mark in alike), re.escape(mark))}]"
        for mark in "".join(words.split())
    )
    start = r"(?<![A-Za-z0-9])" if re.match(r"\s+[A-Za-z0-9]", words) else ""
    end = r"(?![A-Za-z0-9])" if re.search(r"[A-Za-z0-9]\s+$", words) else ""
    if re.match(r"[.,:]\s", words):  # the stop in "1.5" does not end a sentence
        start = r"(?!(?<=\d)[.,:]\d)"
    return re.compile(r"\s*" + start + r"\s*".join(marks) + end + r"\s*", re.IGNORECASE)


class _Parser:
    """Lists every way to read the goal, giving up on goals that could be read in very many.

    A text that is not the `whole` goal is an item of a list, after the separator `before`.
    """

    def __init__(
        self, text: str, context: Context, before: str = "", *, is_whole: bool = True
    ) -> None:
        self.is_whole = is_whole
        self.text = text
        self.before = before
        self.context = context
        self.effort = 0

    def goal(self, pattern: Pattern) -> Iterator[Fit]:
        if not pattern:
            return
        last, keeps_stop = pattern[-1], _ends_in_free_text(pattern)
        if isinstance(last, str):
            words = last.rstrip().removesuffix(".").removesuffix("。")
            pattern = (*pattern[:-1], words) if words.strip() else pattern[:-1]
        stop = len(self.text) - (self.text.endswith((".", "。")) and not keeps_stop)
        self.text = self.text[:stop].rstrip()
        yield from self.whole(pattern)

    def whole(self, pattern: Pattern) -> Iterator[Fit]:
        return (found for end, found in self.parts(pattern, 0, Fit({})) if end == len(self.text))

    def parts(self, parts: Pattern, at: int, so_far: Fit) -> Iterator[tuple[int, Fit]]:
        if not parts:
            yield at, so_far
            return
        part, rest = parts[0], parts[1:]
        until = _fixed(rest[0]) if rest and isinstance(rest[0], str) else None
        if rest and until is None and isinstance(part, Slot) and part.kind not in FREE_KINDS:
            until = _NOT_IN_A_NUMBER  # a date or the like shows by itself where it ends
        if isinstance(part, str):
            if match := _fixed(part).match(self.text, at):
                yield from self.parts(rest, match.end(), so_far)
        elif isinstance(part, Slot):
            for end, found in self.slot(part, at, until):
                if found.values[part.name] == so_far.values.get(part.name, found.values[part.name]):
                    yield from self.parts(rest, end, _joined(so_far, found))
        else:
            for end, found in self.items(part, at, until):
                yield from self.parts(rest, end, _joined(so_far, found))

    def slot(self, slot: Slot, at: int, until: re.Pattern[str] | None) -> Iterator[tuple[int, Fit]]:
        """Quotation marks around a value say where it ends, also where the example had none."""
        before = self.text[max(0, at - _LONGEST_LEAD) : at] or self.before
        is_passage = slot.kind == "text" and sets_off(before)
        is_verbatim = slot.quoted or is_passage or '"' in slot.example
        for end in self.ends(at, until):
            text, kind = self.text[at:end], slot
            if not is_verbatim and QUOTATION.fullmatch(text):
                text, kind = text[1:-1], slot.model_copy(update={"quoted": True})
            context = self.context.within(text)
            if accepts(kind, _NEXT_LINE.sub(", ", text) if is_passage else text, context):
                is_open = self.is_whole and (at == 0 or end == len(self.text))
                doubt = has_remark(kind, text, context, before, is_open=is_open)
                yield end, Fit({slot.name: text}, is_doubtful=doubt)

    def ends(self, at: int, until: re.Pattern[str] | None) -> Iterator[int]:
        for end in range(at + 1 if until else max(at + 1, len(self.text)), len(self.text) + 1):
            self.effort += 1
            if self.effort > _MOST_EFFORT:
                return
            if not self.text[end - 1].isspace() and (not until or until.match(self.text, end)):
                self.effort += _EFFORT_OF_A_TRY + end - at
                yield end

    def items(
        self, items: Items, at: int, until: re.Pattern[str] | None
    ) -> Iterator[tuple[int, Fit]]:
        """The text between separators is one item each, so that a list has only one reading."""
        first = next(slots_of(items.item))
        is_running_text = "\n" not in items.separator and not first.quoted
        for end in self.ends(at, until):
            if self.text[at:end] in self.context.grammar.listed("nothing"):
                yield end, Fit({})
                continue
            texts = _split(self.text[at:end], items)
            read = [found for text in texts if (found := self.item(items, text))]
            if len(read) == len(texts):
                goes_on = is_running_text and any(
                    is_command(t, first.example, self.context) for t in texts[1:]
                )
                doubt = goes_on or any(found.is_doubtful for found in read)
                yield end, Fit({}, tuple(found.values for found in read), doubt)

    def item(self, items: Items, text: str) -> Fit | None:
        inner = _Parser(text, self.context, items.separator, is_whole=False)
        fits = list(islice(inner.whole(items.item), 2))
        self.effort += inner.effort
        return fits[0] if len(fits) == 1 else None


def _joined(one: Fit, other: Fit) -> Fit:
    doubt = one.is_doubtful or other.is_doubtful
    return Fit({**one.values, **other.values}, one.items + other.items, doubt)


def _ends_in_free_text(pattern: Pattern) -> bool:
    """Such text keeps its own full stop. After a short value, the stop is the goal's."""
    last = pattern[-1]
    *before, final = (last.separator, *last.item) if isinstance(last, Items) else pattern
    if not isinstance(final, Slot) or final.kind != "text":
        return False
    return is_prose(final.example) or sets_off("".join(map(str, before)))


def _split(text: str, items: Items) -> list[str]:
    picked = any(slot.kind == "item" for slot in slots_of(items.item))
    if quotations := lists.quotations(text):
        return quotations
    return lists.split(text, items.separator, picked=picked) or _fixed(items.separator).split(text)
