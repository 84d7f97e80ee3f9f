"""Decide which of the screens read around a gesture is the one that the user acted on.

A dump takes time and says nothing of when in that time it was true. Its middle is the first guess,
which is corrected by what the screens before and after it show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from magnet.device import Screen

REACTION = 0.15  # Seconds for a gesture's effect to reach the tree.
_SPAN = 1.5  # A dump that took this many times the pause between two gestures may show any screen.


@dataclass(frozen=True)
class Frame:
    """The tree at some moment between `asked` and `got`."""

    asked: float
    got: float
    screen: Screen
    locked: bool = False

    @cached_property
    def state(self) -> tuple[object, ...]:
        """What stays the same while a page slides into place."""
        shown = ((e.text, e.description, e.checked, e.focused) for e in self.screen.elements)
        return (self.screen.keyboard is None, *shown)


@dataclass(frozen=True)
class Shot:
    asked: float
    got: float
    picture: bytes


@dataclass(frozen=True)
class Pairing:
    """Where it is not `sure`, the user was quicker than the phone could be read."""

    before: Frame
    after: Frame
    lands: float
    sure: bool


def pair(frames: Sequence[Frame], lands: float, last: Pairing | None) -> Pairing:
    """For a gesture that takes effect at `lands`. `frames` are in the order they were asked for."""
    after = next((frame for frame in frames if frame.asked >= lands + REACTION), frames[-1])
    begun = [frame for frame in frames if frame.asked < lands] or [frames[0]]
    at = max(
        (n for n, frame in enumerate(begun) if frame.asked + frame.got <= 2 * lands), default=0
    )
    sure = True
    if last and last.before.state != after.state:
        guess, ends = begun[at], (last.before.state, after.state)
        early = guess.state == ends[0] and guess.asked < last.lands + REACTION
        late = guess.state == ends[1] and guess.got > lands
        late = late and begun[max(0, at - 1)].asked < last.lands + 2 * REACTION
        if early or late:
            between = (n for n, f in enumerate(begun) if f.got > last.lands and f.state not in ends)
            found = next(between, None)
            at, sure = (at, False) if found is None else (found, True)
        read = begun[at]
        spans_both = read.got - read.asked > _SPAN * (lands - last.lands)
        sure = sure and read.got > last.lands and not spans_both
    while at + 1 < len(begun) and begun[at + 1].state == begun[at].state:
        at += 1
    return Pairing(begun[at], after, lands, sure)


def picture_for(
    frame: Frame, frames: Sequence[Frame], shots: Sequence[Shot], until: float
) -> bytes | None:
    """The last picture taken while the tree stood as in this frame. None beats a wrong one."""
    since = frame.got
    for earlier in reversed([one for one in frames if one.asked < frame.asked]):
        if earlier.screen != frame.screen:
            break
        since = earlier.got
    fitting = [shot for shot in shots if shot.asked >= since and shot.asked + shot.got <= 2 * until]
    return fitting[-1].picture if fitting else None
