"""Where a finger starts and ends for a scroll or a swipe."""

from magnet.device.action import Direction
from magnet.device.screen import Bounds, Element, Point, Screen

_SHARE = 0.55  # Of the area, so that what was at one edge is still in view afterwards.
_HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def scroll_stroke(screen: Screen, direction: Direction, at: Point | None) -> tuple[Point, Point]:
    """The stroke that reveals what lies in `direction`, inside the scrollable at a point."""
    dx, dy = _HEADINGS[direction]
    area = _scrollable_area(screen, at, vertical=bool(dy))
    x, y = area.centre
    if at and area.contains(at):
        x, y = (at.x, y) if dy else (x, at.y)
    reach_x, reach_y = round(dx * area.width * _SHARE / 2), round(dy * area.height * _SHARE / 2)
    return Point(x + reach_x, y + reach_y), Point(x - reach_x, y - reach_y)


def swipe_stroke(screen: Screen, direction: Direction, at: Point | None) -> tuple[Point, Point]:
    """A finger moving in `direction`, from a point or else across the middle of the screen."""
    dx, dy = _HEADINGS[direction]
    area = _above_keyboard(screen, screen.bounds)
    travel_x, travel_y = round(dx * area.width * _SHARE), round(dy * area.height * _SHARE)
    start = at or Point(area.centre.x - travel_x // 2, area.centre.y - travel_y // 2)
    return start, Point(
        min(max(start.x + travel_x, 0), screen.width - 1),
        min(max(start.y + travel_y, 0), screen.height - 1),
    )


def _scrollable_area(screen: Screen, at: Point | None, vertical: bool) -> Bounds:
    def suits(element: Element) -> bool:
        area = _above_keyboard(screen, element.bounds)
        # A stroke across something very thin would be a tap.
        roomy = (area.height if vertical else area.width) * 6 > min(screen.width, screen.height)
        return element.scrollable and roomy and not (vertical and lists.is_sideways(element))

    lists, window = screen.page.lists, screen.window_at(at or screen.bounds.centre)
    front = (e for e in screen.page.elements if window is None or e.index >= window.index)
    areas = [element.bounds for element in front if suits(element)]
    if at and (around := [area for area in areas if area.contains(at)]):
        chosen = min(around, key=lambda area: area.area)
    else:
        fallback = window.bounds if window else screen.bounds
        chosen = max(areas, key=lambda area: area.area, default=fallback)
    return _above_keyboard(screen, chosen)


def _above_keyboard(screen: Screen, area: Bounds) -> Bounds:
    area = area.overlap(screen.bounds)
    if screen.keyboard and screen.keyboard.overlap(area).area:
        return area._replace(bottom=max(area.top, screen.keyboard.top))
    return area
