"""Work out when, during a slow dump, a phone looks at its screen.

No dump says so. But a screen changes just after a gesture and never before it, so of all the
moments that a dump could stand for, only some put every change in its place.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from magnet.device import Screen
from magnet.device.touch.touches import Gesture, Touch
from magnet.runner.recording.gestures import is_idle
from magnet.runner.recording.pairing import SPAN, Frame, Pairing, pair

# All in seconds.
_QUICK = 0.08  # A dump that takes no longer is as good as a moment.
_NARROW = 0.16  # So is one that is known to look within this time.
_PRESSING = 0.3  # A finger that rests on the glass has changed nothing yet.
_PROMPT = 0.06  # A change this soon after a gesture is as well explained as can be.

# How odd each thing is, on the scale of the seconds by which a change comes late.
_UNCAUSED = 0.2
_FRUITLESS = 0.1
_AS_GOOD = 0.08

_SHARES = [n / 20 for n in range(21)]


class Contact:
    """A gesture, from when it can take effect until the finger lifts."""

    def __init__(self, gesture: Gesture) -> None:
        is_press = isinstance(gesture, Touch) and gesture.kind != "swipe"
        self.lands = min(gesture.up, gesture.down + _PRESSING) if is_press else gesture.down
        self.lifts = gesture.up
        self._gesture = gesture
        self._idle: dict[int, bool] = {}

    def is_idle_on(self, screen: Screen) -> bool:
        if (key := hash(screen.hierarchy)) not in self._idle:
            self._idle[key] = is_idle(self._gesture, screen)
        return self._idle[key]


class Moment(NamedTuple):
    """A dump that takes `seconds` shows the screen after the `likeliest` share of that time."""

    likeliest: float
    earliest: float
    latest: float
    seconds: float

    @property
    def is_known(self) -> bool:
        return self.seconds <= _QUICK or (self.latest - self.earliest) * self.seconds <= _NARROW

    @property
    def guesses(self) -> tuple[float, ...]:
        return (self.likeliest, self.earliest, self.latest)[: 1 if self.seconds <= _QUICK else 3]

    def pinned(self, frame: Frame, share: float) -> Frame:
        """The frame as a quick phone would have given it. One that was held up stays vague."""
        if self.seconds <= _QUICK:
            return frame
        delay = max(0.0, frame.got - frame.asked - self.seconds)
        asked = frame.asked + share * (frame.got - frame.asked - delay)
        return replace(frame, asked=asked, got=asked + delay)


def moment_of(frames: Sequence[Frame], contacts: Sequence[Contact]) -> Moment:
    """`frames` are in the order they were asked for."""
    seconds = median(frame.got - frame.asked for frame in frames)
    if seconds <= _QUICK:
        return Moment(0.5, 0, 1, seconds)
    changes = [at for at, (old, new) in enumerate(pairwise(frames), 1) if old.state != new.state]
    # Only those that these frames cover, wherever in its time a dump looks.
    begun = sorted((c for c in contacts if c.lands > frames[0].got), key=lambda c: c.lands)
    costs = {share: _oddness(frames, changes, begun, share) for share in _SHARES}
    best = min(costs, key=costs.__getitem__)
    good = [share for share in _SHARES if costs[share] <= costs[best] + _AS_GOOD]
    at = _SHARES.index(best)
    sides = (takewhile(good.__contains__, side) for side in (_SHARES[at::-1], _SHARES[at:]))
    return Moment(sum(list(side)[-1] for side in sides) / 2, good[0], good[-1], seconds)


def _oddness(
    frames: Sequence[Frame], changes: list[int], contacts: list[Contact], share: float
) -> float:
    """Of changes that no gesture has just caused, and gestures that have changed nothing."""
    looks = [frame.asked + share * (frame.got - frame.asked) for frame in frames]

    def screen_under(contact: Contact) -> Screen:
        return frames[max(0, bisect_left(looks, contact.lands) - 1)].screen

    causes = [contact for contact in contacts if not contact.is_idle_on(screen_under(contact))]
    landings, fruitful, oddness = [cause.lands for cause in causes], set(), 0.0
    for at in changes:
        if (cause := bisect_right(landings, looks[at]) - 1) < 0:
            oddness += _UNCAUSED
            continue
        late = looks[at - 1] - causes[cause].lifts - _PROMPT
        # A page goes on changing while it slides in, and a keyboard comes up after it.
        oddness += min(max(late, 0), _UNCAUSED) / (2 if cause in fruitful else 1)
        fruitful.add(cause)
    due = sum(contact.lifts + _UNCAUSED < frames[-1].asked for contact in contacts)
    return oddness + _FRUITLESS * (
        due - sum(causes[n].lifts + _UNCAUSED < frames[-1].asked for n in fruitful)
    )


def pair_by(
    moment: Moment, frames: Sequence[Frame], lands: float, last: Pairing | None
) -> tuple[Pairing, Frame]:
    """The pairing, and its frame as it was read. It is sure only if every guess agrees.

    Nor is it where a dump outlasts the pause by far: its moment may then be a whole gesture out.
    """
    found = []
    for share in moment.guesses:
        pinned = [moment.pinned(frame, share) for frame in frames]
        pairing = pair(sorted(pinned, key=lambda frame: frame.asked), lands, last)
        found.append(
            (pairing, next(f for f, p in zip(frames, pinned, strict=True) if p is pairing.before))
        )
    (pairing, read), *others = found
    is_hasty = last is not None and moment.seconds > SPAN * (lands - last.lands)
    is_sure = (
        pairing.sure and not is_hasty and all(other.state == read.state for _, other in others)
    )
    return replace(pairing, sure=is_sure), read
