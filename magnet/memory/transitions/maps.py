"""An app's map: the pages that its transitions have seen, and the steps between them."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from magnet.device import Screen
from magnet.device.page.text import plain
from magnet.memory import lexicon
from magnet.memory.store.database import Database
from magnet.memory.transitions.layout import ANY_TITLE, Layout

MAX_TRANSITIONS = 400
"""A map is drawn from an app's newest, so its cost does not grow with the memory."""

_NEWEST = """
SELECT json_extract(
    body, '$.page', '$.page_after', '$.package_after', '$.door', '$.action.action_type', '$.leads',
    '$.target', '$.appeared')
FROM transitions WHERE created IN (
    SELECT created FROM transitions WHERE package = ? ORDER BY created DESC LIMIT ?)
ORDER BY created DESC"""
_OPENINGS = """
SELECT json_extract(body, '$.action.app_name', '$.package_after', '$.page_after')
FROM transitions WHERE created IN (
    SELECT max(created) FROM transitions WHERE cause GLOB 'open_app *' GROUP BY cause)
ORDER BY created DESC"""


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
        """The fewest harmless steps. A page with a button that goes up can be left by Back."""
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


class Opening(NamedTuple):
    """The name by which an app was opened, and the page that came up."""

    name: str
    package: str
    page: Layout | None


class Maps:
    """The maps of a memory's apps, each drawn once, on first use. With no memory they are empty."""

    def __init__(self, database: Database | None = None) -> None:
        self._database = database
        self._maps: dict[str, AppMap] = {}
        self._openings: list[Opening] | None = None

    def openings(self) -> list[Opening]:
        """Newest first."""
        if self._openings is None:
            self._openings = [
                Opening(name, package, page and Layout.model_validate(page))
                for name, package, page in self._rows(_OPENINGS, ())
            ]
        return self._openings

    def of(self, package: str) -> AppMap:
        if package not in self._maps:
            self._maps[package] = self._drawn(package)
        return self._maps[package]

    def _drawn(self, package: str) -> AppMap:
        drawn = AppMap()
        links: dict[object, Link] = {}
        if first := next((o.page for o in self.openings() if o.package == package), None):
            drawn.add(first)
        for row in self._rows(_NEWEST, (package, MAX_TRANSITIONS)):
            before, after, package_after, door, action_type, leads, target, appeared = row
            if leads and target:
                drawn.revealed.setdefault(target, set()).update(appeared)
            if before is None or action_type == "open_app":  # older releases kept no pages
                continue
            start = drawn.add(Layout.model_validate(before))
            end = drawn.add(Layout.model_validate(after)) if package_after == package else start
            key = start, action_type, door, None if door else end  # a door's latest result counts
            if start != end and (key not in links or (leads and links[key].end == end)):
                links[key] = Link(start, end, action_type, door, bool(leads))
        drawn.links = list(links.values())
        return drawn

    def _rows(self, query: str, values: Collection[object]) -> list[list[Any]]:
        if self._database is None:
            return []
        with self._database.reading() as db:
            return [json.loads(row[0]) for row in db.execute(query, tuple(values))]
