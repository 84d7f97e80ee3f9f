"""Scroll through a page's lists, whichever way each of them runs, until each has ended."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from magnet.device import Action, Direction, Element, Screen
from magnet.policies.recall.probe import Attempts, Probe

OPPOSITE: dict[Direction, Direction] = {
    "down": "up",
    "up": "down",
    "left": "right",
    "right": "left",
}
SIDEWAYS: dict[Direction, Direction] = {"down": "right", "up": "left"}


def scroll_on(
    screen: Screen,
    attempts: Attempts,
    directions: Sequence[Direction],
    rows: Collection[Element] = (),
) -> Probe | None:
    """The next scroll, or None once every list has ended in each of the directions.

    The lists that hold the `rows` come first. One of them that runs sideways is scrolled right for
    down, and left for up.
    """
    attempts = noting_end(screen, attempts)
    for scroller, direction in _ways(screen, directions, rows):
        if probe := scroll(screen, attempts, scroller, direction):
            return probe
    return None


def scroll(
    screen: Screen, attempts: Attempts, scroller: Element, direction: Direction
) -> Probe | None:
    """One scroll of one list, unless it is known to have ended that way."""
    way = (_name(screen, scroller), direction)
    point = screen.page.aim(scroller)
    if way in attempts.ends or point is None:
        return None
    seen = attempts.passed if attempts.scrolling == way else frozenset()
    after = replace(
        attempts.then(direction), scrolling=way, passed=seen | {_contents(screen, scroller)}
    )
    action = Action(action_type="scroll", direction=direction, x=point.x, y=point.y)
    return Probe(action, after, f"scroll {direction}")


def noting_end(screen: Screen, attempts: Attempts) -> Attempts:
    """A list has ended where a scroll showed nothing new: it stood still, or came full circle."""
    if attempts.scrolling is None:
        return attempts
    named = (e for e in _scrollers(screen) if _name(screen, e) == attempts.scrolling[0])
    if all(_contents(screen, scroller) in attempts.passed for scroller in named):
        return replace(attempts, ends=attempts.ends | {attempts.scrolling})
    return attempts


def _ways(
    screen: Screen, directions: Sequence[Direction], rows: Collection[Element]
) -> Iterator[tuple[Element, Direction]]:
    lists = screen.page.lists
    holding = set(map(lists.scroller, rows))
    scrollers = sorted(
        _scrollers(screen), key=lambda e: (e not in holding, -e.bounds.area, -e.index)
    )
    across = [way for way in directions if way not in SIDEWAYS]
    if across and not any(map(lists.is_sideways, scrollers)):  # it was shown to run that way
        yield from ((scroller, way) for scroller in scrollers[:1] for way in across)
    for scroller in scrollers:
        is_strip = scroller in holding and scroller.bounds.height * 2 < screen.height
        if not lists.is_sideways(scroller):
            yield from ((scroller, way) for way in (SIDEWAYS if across else directions))
        elif across or is_strip:  # a pager would leave the page, so only a demonstration turns it
            yield from ((scroller, SIDEWAYS.get(way, way)) for way in directions)


def _scrollers(screen: Screen) -> list[Element]:
    return list(filter(screen.page.tree.scrolls, screen.page.elements))


def _name(screen: Screen, scroller: Element) -> str:
    """What stays the same about a list as it scrolls, and tells it from the page's others."""
    bounds = scroller.bounds
    place = bounds.top if screen.page.lists.is_sideways(scroller) else bounds.left
    depth = sum(outer.scrollable for outer in screen.ancestors(scroller))
    return f"{scroller.class_name} {scroller.resource_id} {place} {depth}"


def _contents(screen: Screen, scroller: Element) -> int:
    inside = (e for e in screen.page.elements if scroller.bounds.overlap(e.bounds).area)
    return hash(tuple((element.bounds, element.label) for element in inside))
