"""What an action did on a screen before."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence

from magnet.device import Action, Screen
from magnet.memory.record import Record

MAX_LABELS = 80
MAX_LABEL_LENGTH = 200
PICTURE_SIDE = 480
SAME_SHARE = 0.6


class Transition(Record):
    """Labels are in screen order, and include what fields hold, except passwords.

    In labels and in the action's text, the episode's values are replaced by marks: ⟦0⟧ is the
    first. `picture` is a small JPEG of the screen afterwards. An action that `leads` only
    brought up another page.
    """

    package: str
    action: Action
    target: str | None = None
    before: tuple[str, ...] = ()
    appeared: tuple[str, ...] = ()
    vanished: tuple[str, ...] = ()
    package_after: str = ""
    picture: bytes | None = None
    leads: bool = False

    @classmethod
    def of(
        cls,
        before: Screen,
        action: Action,
        after: Screen,
        target_id: str | None = None,
        values: Sequence[str] = (),
    ) -> Transition:
        old, new = labels(before, values), labels(after, values)
        return cls(
            package=before.package,
            action=action.model_copy(update={"text": action.text and mark(action.text, values)}),
            target=target_id,
            before=old[:MAX_LABELS],
            appeared=tuple(label for label in new if label not in old)[:MAX_LABELS],
            vanished=tuple(label for label in old if label not in new)[:MAX_LABELS],
            package_after=after.package,
            picture=_picture(after),
        )

    def filled(self, values: Sequence[str]) -> Transition:
        """As it would read with other values. Marks past the end of `values` stay."""
        marks = {f"⟦{number}⟧": value for number, value in enumerate(values)}

        def fill(text: str) -> str:
            return re.sub(r"⟦\d+⟧", lambda found: marks.get(found[0], found[0]), text)

        text = self.action.text and fill(self.action.text)
        return self.model_copy(
            update={
                "action": self.action.model_copy(update={"text": text}),
                "before": tuple(map(fill, self.before)),
                "appeared": tuple(map(fill, self.appeared)),
                "vanished": tuple(map(fill, self.vanished)),
            }
        )

    @property
    def cause(self) -> str:
        """What was done to what, wherever on the screen that lay and whatever was typed."""
        action = self.action
        return f"{action.action_type} {self.target} {action.direction} {action.app_name}"

    def repeats(self, other: Transition) -> bool:
        """The same cause and effect, allowing for a clock that ticked or a list that grew."""
        return (
            (self.package, self.cause, self.package_after)
            == (other.package, other.cause, other.package_after)
            and _overlap(self.before, other.before) >= SAME_SHARE
            and _overlap(self.appeared, other.appeared) >= SAME_SHARE
        )


def labels(screen: Screen, values: Sequence[str] = ()) -> tuple[str, ...]:
    """A screen's distinct texts, as a transition holds them."""
    texts = (text for e in screen.elements if not e.password for text in (e.label, e.value) if text)
    return tuple(dict.fromkeys(mark(text, values)[:MAX_LABEL_LENGTH] for text in texts))


def mark(text: str, values: Sequence[str]) -> str:
    """Replace each value by its mark, except inside a longer word or number."""
    marks = {value: f"⟦{values.index(value)}⟧" for value in values if value.strip()}
    if not marks:
        return text
    choices = "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))
    edge = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return re.sub(f"{edge}(?:{choices}){edge}", lambda found: marks[found[0]], text)


def _overlap(first: Iterable[str], second: Iterable[str]) -> float:
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 1.0


def _picture(screen: Screen) -> bytes | None:
    if screen.image is None:
        return None
    small = screen.image.reduce(-(-max(screen.image.size) // PICTURE_SIDE))
    buffer = io.BytesIO()
    small.save(buffer, "JPEG", quality=70)
    return buffer.getvalue()
