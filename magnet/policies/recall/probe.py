"""Steps that recall takes on its own account, to find a control or to clear the way to it."""

from dataclasses import dataclass

from magnet.device import Action, Direction, Point

BACK = Action(action_type="navigate_back")
WAIT = Action(action_type="wait")

Way = tuple[str, Direction]
"""A list's name, and a direction to scroll it in."""


@dataclass(frozen=True)
class Attempts:
    """What has been tried since the last step. `opened` is what a menu or link was opened from.

    `scrolling` is set while the last try was a scroll, and `passed` stands for what that list has
    shown on the way. `ends` are the ways that lead no further. `left` are the pages of the
    app's map that it has gone through.
    """

    tried: tuple[str, ...] = ()
    opened: tuple[object, ...] | None = None
    scrolling: Way | None = None
    passed: frozenset[int] = frozenset()
    ends: frozenset[Way] = frozenset()
    left: tuple[int, ...] = ()

    def then(self, attempt: str) -> "Attempts":
        return Attempts((*self.tried, attempt), ends=self.ends, left=self.left)

    @property
    def found_new_way(self) -> bool:
        return self.opened is not None


@dataclass(frozen=True)
class Probe:
    action: Action
    attempts: Attempts
    reason: str


def tap(point: Point) -> Action:
    return Action(action_type="click", x=point.x, y=point.y)
