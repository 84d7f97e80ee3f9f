"""An app's map: the pages that its transitions have seen, and the steps between them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from magnet.device import Screen
from magnet.device.page.text import plain
from magnet.memory import lexicon
from magnet.memory.transitions.layout import ANY_TITLE, Layout


class Link(NamedTuple):
    """A step from one page to another, by their numbers. `door` names the control, unless that
    was a value. Only a link that `leads` did nothing else, and may be taken unasked."""

    start: int
    end: int
    action_type: str
    door: str
    leads: bool


@dataclass
class AppMap:
    """`pages` come in the order in which they were last seen, after the one that it opens on.

    `revealed` has, for each target that only led somewhere, the texts that it brought up.
    """

    pages: list[Layout] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    revealed: dict[str, set[str]] = field(default_factory=dict)

    def add(self, sight: Layout) -> int:
        """The number of the page that this is a sight of."""
        number = self._nearest(sight)
        if number is None:
            self.pages.append(sight)
            return len(self.pages) - 1
        if not sight.names <= self.pages[number].names:
            self.pages[number] = self.pages[number].joined(sight)
        return number

    def page_of(self, screen: Screen) -> int | None:
        return self._nearest(Layout.of(screen)) if self.pages else None

    def having(self, names: Iterable[str]) -> list[int]:
        """The pages on which a control with one of these names was seen."""
        wanted = set(map(plain, names))
        return [number for number, page in enumerate(self.pages) if wanted & page.names]

    def titles(self) -> list[str]:
        """A name of its own for each page: its title, or else the control that leads to it."""
        doors = {link.end: link.door for link in reversed(self.links) if link.door and link.leads}
        names: dict[str, str] = {}
        for number, page in enumerate(self.pages):
            name = page.title if page.title != ANY_TITLE and "0" not in page.title else ""
            name = name or doors.get(number, "")
            if not name or plain(name) in names:
                name = f"{name or 'untitled'} {number + 1}"
            names[plain(name)] = name
        return list(names.values())

    def way(self, start: int, end: int) -> list[Link] | None:
        """The fewest reversible steps. A page with a button that goes up can be left by Back."""
        onward: dict[int, list[Link]] = defaultdict(list)
        leading = [link for link in self.links if link.leads and link.door]
        for link in leading:
            onward[link.start].append(link)
        ups = set(filter(lexicon.goes_back, {name for page in self.pages for name in page.fixed}))
        for link in leading:
            if ups & self.pages[link.end].fixed:
                onward[link.end].append(Link(link.end, link.start, "navigate_back", "", True))
        ways: dict[int, list[Link]] = {start: []}
        waiting = deque([start])
        while waiting and end not in ways:
            for link in onward[page := waiting.popleft()]:
                if link.end not in ways:
                    ways[link.end] = [*ways[page], link]
                    waiting.append(link.end)
        return ways.get(end)

    def _nearest(self, sight: Layout) -> int | None:
        scores = [page.likeness(sight) for page in self.pages]
        return scores.index(max(scores)) if any(scores) else None
