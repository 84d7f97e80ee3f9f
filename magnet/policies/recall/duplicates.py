"""Before an irreversible step on a named row, look through its whole list for a second one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from magnet.device import Direction, Element, Screen
from magnet.policies.recall.probe import Attempts, Probe
from magnet.policies.recall.scrolling import SIDEWAYS, noting_end, scroll

Finder = Callable[[Screen], list[Element]]


@dataclass(frozen=True)
class Census:
    """A list as it went by from its start. It `is_whole` once it has ended."""

    screens: tuple[Screen, ...] = ()
    is_whole: bool = False

    def further(
        self, screen: Screen, scroller: Element, attempts: Attempts
    ) -> tuple["Census", Attempts, Probe | None]:
        """Go back to the list's start, then through it to its end."""
        ways: Sequence[Direction] = ("up", "down")
        if screen.page.lists.is_sideways(scroller):
            ways = [SIDEWAYS[way] for way in ways]
        attempts = noting_end(screen, attempts)
        if not self.screens and (probe := scroll(screen, attempts, scroller, ways[0])):
            return self, attempts, probe
        if not self.screens:
            attempts = Attempts(attempts.tried)
        seen = replace(self, screens=(*self.screens, screen))
        if probe := scroll(screen, attempts, scroller, ways[1]):
            return seen, attempts, probe
        return replace(seen, is_whole=True), attempts, None

    def count(self, find: Finder) -> int:
        """How many separate rows are found, where one may be in view on several screens."""
        total, earlier = 0, None
        for screen in self.screens:
            rows = find(screen)
            if earlier and earlier[1] and rows:
                across, down = _shift(earlier[0], screen, [*earlier[1], *rows])
                centres = [row.bounds.centre for row in earlier[1]]
                moved = [at._replace(x=at.x + across, y=at.y + down) for at in centres]
                total += sum(not any(map(_reach(row), moved)) for row in rows)
            else:
                total += len(rows)
            earlier = screen, rows
        return total


def _reach(row: Element) -> Callable[[tuple[int, int]], bool]:
    """A row that the list's edge has cut short has its middle elsewhere, but never far."""
    (x, y), box = row.bounds.centre, row.bounds
    return lambda at: abs(at[0] - x) <= box.width and abs(at[1] - y) <= max(box.height, 40)


def _shift(before: Screen, after: Screen, named: list[Element]) -> tuple[int, int]:
    """How far a list has moved, by its other rows. If they share none, it moved a whole screen."""

    def landmarks(screen: Screen) -> dict[str, Element]:
        page = screen.page
        moving = (e for e in page.elements if e.label and page.lists.scroller(e))
        return {e.label: e for e in moving if page.count(e.label) == 1}

    if before.page.content == after.page.content:
        return 0, 0
    old, new = landmarks(before), landmarks(after)
    labels = {element.label for element in named}
    shifts = Counter(
        (new[label].bounds.left - was.bounds.left, new[label].bounds.top - was.bounds.top)
        for label, was in old.items()
        if label in new and label not in labels and was.bounds != new[label].bounds
    )
    return shifts.most_common(1)[0][0] if shifts else (after.width, after.height)
