"""Find listed phrases among a text's words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from magnet.device.page.text import words

Words = tuple[str, ...]
GAP = "*"


class Found(NamedTuple):
    start: int
    end: int
    meaning: str


class Phrases:
    """Phrases with their meanings. A `*` after a phrase's first word stands for any words."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """Of two entries for one phrase, the later holds."""
        self._by_first: dict[str, dict[tuple[Words, ...], str]] = {}
        for phrase, meaning in entries:
            parts = tuple(map(words, phrase.split(GAP)))
            self._by_first.setdefault(parts[0][0], {})[parts] = meaning

    def at(self, said: Words, start: int) -> Found | None:
        """The longest phrase that begins at this word."""
        best = None
        for parts, meaning in self._by_first.get("".join(said[start : start + 1]), {}).items():
            end = _end(parts, said, start)
            if end and (best is None or end > best.end):
                best = Found(start, end, meaning)
        return best

    def within(self, said: Words) -> Iterator[Found]:
        """The phrases from left to right, none inside another."""
        start = 0
        while start < len(said):
            found = self.at(said, start)
            if found:
                yield found
            start = found.end if found else start + 1

    def occur(self, said: Words) -> bool:
        return any(self.within(said))

    def whole(self, said: Words) -> bool:
        found = self.at(said, 0)
        return found is not None and found.end == len(said)

    def close(self, said: Words) -> bool:
        """Whether a phrase ends the words."""
        return any(self.whole(said[start:]) for start in range(len(said)))

    def skip(self, said: Words) -> Words:
        """The words after the phrases that they begin with."""
        while found := self.at(said, 0):
            said = said[found.end :]
        return said


def _end(parts: tuple[Words, ...], said: Words, start: int) -> int | None:
    end = start + len(parts[0])
    if said[start:end] != parts[0]:
        return None
    for part in parts[1:]:
        places = (at for at in range(end, len(said)) if said[at : at + len(part)] == part)
        place = next(places, None) if part else len(said)
        if place is None:
            return None
        end = place + len(part)
    return end
