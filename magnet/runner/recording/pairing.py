"""Decide which of the screens read around a gesture is the one that the user acted on.

A dump takes time and says nothing of when in that time it was true. Its middle is the first guess,
which is corrected by what the screens before and after it show.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from magnet.device import Screen
from magnet.runner.recording.fields import FieldId, held

REACTION = 0.15  # Seconds for a gesture's effect to reach the tree.
_SLIDING = 0.18  # Seconds for a new page to come to rest.
SPAN = 1.5  # A dump that took this many times the pause between two gestures may show any screen.


@dataclass(frozen=True)
class Frame:
    """The tree at some moment between `asked` and `got`."""

    asked: float
    got: float
    screen: Screen
    locked: bool = False

    @property
    def middle(self) -> float:
        return (self.asked + self.got) / 2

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
    """Where it is not `sure`, the user was quicker than the phone could be read.

    A gesture that `typed` may have had no effect, as Shift has none, and led to no other page.
    """

    before: Frame
    after: Frame
    lands: float
    sure: bool
    typed: bool = False


def pair(frames: Sequence[Frame], lands: float, last: Pairing | None) -> Pairing:
    """For a gesture that takes effect at `lands`. `frames` are in the order they were asked for.

    `last` is the gesture before it, unless that one is known to have changed nothing.
    """
    after = next((frame for frame in frames if frame.asked >= lands + REACTION), frames[-1])
    begun = [frame for frame in frames if frame.asked < lands] or [frames[0]]
    at = max((n for n, frame in enumerate(begun) if frame.middle <= lands), default=0)
    typed, since = (last.typed, last.lands) if last else (False, -math.inf)
    old = last.before.state if last and not typed else None
    first = at
    while first and begun[first - 1].state == begun[at].state:
        first -= 1

    sure = True
    if begun[at].state == old != after.state and begun[at].asked < since + REACTION:
        # The last gesture's effect is missing from it, unless that gesture had none.
        at = next((n for n in range(at, len(begun)) if begun[n].state != old), at)
        sure = begun[at].state not in (old, after.state)
    elif first and begun[at].state == after.state and begun[first].got > lands - REACTION:
        # Too new to have been aimed at: it may be this gesture's effect, of which we heard late.
        earlier = begun[first - 1]
        is_recent = earlier.got > max(since, lands - 2 * REACTION)
        if is_recent and (earlier.state != old or earlier.asked > since + 2 * REACTION):
            at = first - 1
        else:
            sure = False
    if typed and begun[at].asked < since + REACTION:
        at = next((n for n in range(at, len(begun)) if _is_key_ahead(begun[n], begun[at])), at)
    if old != after.state:
        spans_both = begun[at].got - begun[at].asked > SPAN * (lands - since)
        sure = sure and begun[at].got > since and not spans_both

    while at + 1 < len(begun) and _goes_on(begun[at], begun[at + 1], after):
        at += 1
    if not typed and begun[at].state != old and not _is_seen_twice(frames, at):
        # The page may have been sliding in, and may still have stood after the finger lifted.
        while at + 1 < len(frames) and frames[at + 1].state == frames[at].state:
            at += 1
            if frames[at].asked >= lands:
                break
        sure = sure and _is_at_rest(frames, at, since)
    return Pairing(frames[at], after, lands, sure)


def _goes_on(frame: Frame, later: Frame, after: Frame) -> bool:
    """Whether it is the same page. One that is sliding in lacks what is still off the screen."""
    has_arrived = set(frame.state) < set(later.state) and later.state != after.state
    return has_arrived or later.state == frame.state


def _is_key_ahead(frame: Frame, earlier: Frame) -> bool:
    """Whether the same field has the focus, with a character more or less, grouping aside."""
    was, now = earlier.screen.focused_field, frame.screen.focused_field
    if not was or not now or FieldId.of(earlier.screen, was) != FieldId.of(frame.screen, now):
        return False
    old, new = (len(re.sub(r"[\s()-]", "", held(field))) for field in (was, now))
    return held(now) not in ("", held(was)) and abs(new - old) <= 1


def _is_seen_twice(frames: Sequence[Frame], at: int) -> bool:
    return at > 0 and frames[at - 1].screen == frames[at].screen


def _is_at_rest(frames: Sequence[Frame], at: int, since: float) -> bool:
    """Seen twice, or late enough. A busy computer stretches a dump, so the quickest one counts."""
    quickest = min(frame.got - frame.asked for frame in frames)
    return _is_seen_twice(frames, at) or frames[at].asked + quickest / 2 >= since + _SLIDING


def picture_for(
    frame: Frame, frames: Sequence[Frame], shots: Sequence[Shot], until: float
) -> bytes | None:
    """The last picture taken while the tree stood as in this frame. None beats a wrong one."""
    since = frame.got
    for earlier in reversed([one for one in frames if one.asked < frame.asked]):
        if earlier.screen != frame.screen:
            break
        since = min(since, earlier.got)
    fitting = [shot for shot in shots if shot.asked >= since and shot.asked + shot.got <= 2 * until]
    return fitting[-1].picture if fitting else None
