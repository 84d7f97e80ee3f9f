"""Tell from successive dumps when a screen has come to rest. Nothing here touches a phone."""

from dataclasses import dataclass

from magnet.device.android import clipboard, loading
from magnet.device.screen import Screen

# All in seconds.
REACTION = 0.8  # For an action's effect to begin.
KEYBOARD = 0.6  # For the keyboard to come up after a field has taken the focus.
_STEADY = 0.1  # With no change at all.
_TICKING = 0.6  # With only words changing, as on a stopwatch.
_RESTLESS = 3.0  # The longest wait for a screen that keeps moving or loading.


@dataclass(frozen=True)
class Sent:
    """An action whose effect has not been seen yet.

    It was sent on the screen `before`, and its effect may take `reaction` seconds to begin. One
    that `navigates` may bring up another page, which takes a moment to slide in, and one that
    `focuses` a field may bring up the keyboard.
    """

    before: Screen
    reaction: float = REACTION
    navigates: bool = False
    focuses: bool = False


class Settling:
    """Follows the dumps after an action. `front` is the package that was last observed."""

    def __init__(self, sent: Sent | None, front: str | None, now: float) -> None:
        self._before = sent.before if sent else None
        self._focuses = sent is not None and sent.focuses
        self._front = front
        self._reaction_ends = now + sent.reaction if sent else now
        self._launch_ends = now + loading.LAUNCHING
        self._tree: Screen | None = None
        self._started = self._changed = self._moved = now
        self._has_reacted = False
        self.repeats = False  # The last two dumps were equal.
        self.is_busy = True  # The effect has not begun, or the screen says that more will come.
        self.is_over = False  # The screen is at rest, or will not come to rest.

    def see(self, tree: Screen, asked: float, now: float) -> None:
        """A dump shows some moment between when it was `asked` for and `now`."""
        previous, self._tree = self._tree, tree
        self.repeats = tree == previous
        if not self.repeats:
            self._changed = now
            if previous is None or layout(tree) != layout(previous):
                self._moved = now
        before, will_pass = self._before, now < self._launch_ends and self._will_pass(tree)
        if will_pass or not self._has_reacted:
            self._started = now  # What follows gets the usual time to come to rest.
        self._has_reacted |= asked >= self._reaction_ends or not (before and _alike(tree, before))
        self.is_busy = (
            will_pass
            or not self._has_reacted
            or _is_loading(tree, before)
            or (self._is_keyboard_due(tree) and now - self._started < KEYBOARD)
        )
        is_at_rest = now - self._changed >= _STEADY or asked - self._moved >= _TICKING
        self.is_over = (is_at_rest and not self.is_busy) or now - self._started >= _RESTLESS

    def _is_keyboard_due(self, tree: Screen) -> bool:
        is_new = self._focuses or (self._before is not None and not self._before.focused_field)
        return is_new and tree.focused_field is not None and not tree.keyboard

    def _will_pass(self, tree: Screen) -> bool:
        """The splash of an app that has just come to the front, or the clipboard's preview."""
        if clipboard.shows_preview(tree):
            return True
        if self._before is None:
            return tree.package != self._front and not tree.elements
        return tree.package != self._before.package and loading.is_splash(tree)


def layout(screen: Screen) -> list[tuple[str, str, int, int]]:
    """What stays the same while words tick, and changes while things slide."""
    return [
        (one.class_name, one.resource_id, one.bounds.top, 0 if one.label else one.bounds.left)
        for one in screen.elements
    ]


def _alike(one: Screen, other: Screen) -> bool:
    """Sizes are left out, because only a screen with a picture knows the display's."""
    return one.elements == other.elements and bool(one.keyboard) == bool(other.keyboard)


def _is_loading(screen: Screen, before: Screen | None) -> bool:
    """A blank page or a spinner that the last action brought up."""
    if before is None or not loading.is_busy(screen):
        return False
    return screen.package != before.package or not loading.is_busy(before)
