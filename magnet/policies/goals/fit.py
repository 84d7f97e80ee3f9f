"""Match a goal against a pattern. It fits only where every word is accounted for, in one way."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import islice

from magnet.memory.pattern import Items, Pattern, Slot
from magnet.policies.goals.kinds import accepts

_ALIKE = ('"“”„', "'‘’", ".。", ",，、", ":：", ";；", "?？", "!！", "(（", ")）")
_LAST_SEPARATOR = r"\s*(?:[,，、]\s*(?:and\b)?|\band\b|和)\s*"
_NO_ITEMS = ("nothing", "none")
_MOST_TRIES = 20_000

Values = Mapping[str, str]


@dataclass(frozen=True)
class Fit:
    values: Values
    items: tuple[Values, ...] = ()

    @property
    def texts(self) -> list[str]:
        return [text for values in (self.values, *self.items) for text in values.values()]

    @property
    def size(self) -> int:
        """How much of the goal went into slots: the smaller, the more specific the pattern."""
        return sum(map(len, self.texts))


def fit(pattern: Pattern, goal: str, today: date | None = None) -> Fit | None:
    parser = _Parser(goal.strip(), today)
    fits = list(islice(parser.goal(pattern), 2))
    return fits[0] if len(fits) == 1 and parser.tries <= _MOST_TRIES else None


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
    """Lists every way to read the goal, giving up on goals that could be read in very many."""

    def __init__(self, text: str, today: date | None) -> None:
        self.text = text
        self.today = today
        self.tries = 0

    def goal(self, pattern: Pattern) -> Iterator[Fit]:
        last = pattern[-1]
        if isinstance(last, str):
            words = last.rstrip().removesuffix(".").removesuffix("。")
            pattern = (*pattern[:-1], words) if words.strip() else pattern[:-1]
        final = last.item[-1] if isinstance(last, Items) else last
        # Free text that ran to the very end of the demonstrated goal keeps its own full stop.
        keeps_stop = isinstance(final, Slot) and final.kind == "text"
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
        if isinstance(part, str):
            if match := _fixed(part).match(self.text, at):
                yield from self.parts(rest, match.end(), so_far)
        elif isinstance(part, Slot):
            for end, text in self.slot(part, at, until):
                yield from self.parts(
                    rest, end, Fit({**so_far.values, part.name: text}, so_far.items)
                )
        else:
            for end, items in self.items(part, at, until):
                yield from self.parts(rest, end, Fit(so_far.values, items))

    def slot(self, slot: Slot, at: int, until: re.Pattern[str] | None) -> Iterator[tuple[int, str]]:
        for end in self.ends(at, until):
            self.tries += 1
            if self.tries > _MOST_TRIES:
                return
            if accepts(slot, self.text[at:end], self.today):
                yield end, self.text[at:end]

    def ends(self, at: int, until: re.Pattern[str] | None) -> Iterator[int]:
        for end in range(at + 1, len(self.text) + 1):
            if not self.text[end - 1].isspace() and (
                until.match(self.text, end) if until else end == len(self.text)
            ):
                yield end

    def items(
        self, items: Items, at: int, until: re.Pattern[str] | None
    ) -> Iterator[tuple[int, tuple[Values, ...]]]:
        """The text between separators is one item each, so that a list has only one reading."""
        for end in self.ends(at, until):
            if self.text[at:end] in _NO_ITEMS:
                yield end, ()
                continue
            read = [self.item(items, text) for text in _split(self.text[at:end], items.separator)]
            if None not in read:
                yield end, tuple(values for values in read if values is not None)

    def item(self, items: Items, text: str) -> Values | None:
        inner = _Parser(text, self.today)
        fits = list(islice(inner.whole(items.item), 2))
        self.tries += inner.tries
        return fits[0].values if len(fits) == 1 else None


def is_list_separator(text: str) -> bool:
    return bool(re.fullmatch(_LAST_SEPARATOR, text))


def _split(text: str, separator: str) -> list[str]:
    """In a list with commas, "and" parts items only where the demonstration's did, or after one."""
    if not is_list_separator(separator):
        return _fixed(separator).split(text)
    plain = bool(re.fullmatch(r"\s*[,，、]\s*", separator))
    return re.split(r"\s*[,，、]\s*(?:and\s+)?" if plain else _LAST_SEPARATOR, text)
