"""Draw each app's map from the transitions that a memory holds."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from magnet.memory.store.database import Database
from magnet.memory.transitions.layout import Layout
from magnet.memory.transitions.maps import AppMap, Link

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
