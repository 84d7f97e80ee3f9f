"""Tell that a screen is ready for a workflow's next step, although nobody has seen it rest.

A control that slides is at its final place only once it has arrived. So where it stands on the very
pixels on which it was remembered, waiting would show no more. The screens before and after an
irreversible step, and the last one, are always seen at rest.
"""

from dataclasses import dataclass

from magnet.device import Element, Screen
from magnet.memory.targets.recognition import FAMILIAR, familiarity
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.recall.knowledge import Knowledge, target_of
from magnet.policies.recall.progress import Certainty, Move, Progress


@dataclass(frozen=True)
class Readiness:
    """`before` is the screen on which the last action was sent, unless there was none."""

    progress: Progress
    screen: Screen
    before: Screen | None
    memory: Knowledge

    def is_likely(self) -> bool:
        """Asked before a move is worked out, as seeking a control that is yet to come is slow."""
        todo, last = self.progress.todo, self.progress.last
        if not todo or self.progress.helped or (last and last.call.irreversible):
            return False
        return todo[0].verb == "open_app" if self.before is None else bool(self._arrived())

    def allows(self, move: Move) -> bool:
        """Whether the move is the call that is due, just as it was shown, and can be undone."""
        call, taken = self.progress.todo[0], move.progress.last
        if move.certainty != Certainty.AS_SHOWN or taken is None or taken.call is not call:
            return False
        if move.repair or move.irreversible or irreversible_effect(move.action, self.screen):
            return False
        if self.before is None or taken.element is None:
            return call.verb == "open_app"
        is_new = all(_place(one) != _place(taken.element) for one in self.before.elements)
        return taken.element in self._arrived() and (is_new or self._was_read_back())

    def _arrived(self) -> list[Element]:
        """What stands where the control was remembered. The user's rows have no such place."""
        call = self.progress.todo[0]
        target = target_of(call, self.memory) if call.aim and call.aim.is_fixed else None
        return [
            element
            for variant in (target.variants if target else ())
            for element in self.screen.elements
            if element.bounds == variant.look.bounds
            and familiarity(variant.look, self.screen) >= FAMILIAR
        ]

    def _was_read_back(self) -> bool:
        """Otherwise a control that was there before may be of a page that is about to go."""
        last = self.progress.last
        if last is None or last.screen.elements != (self.before and self.before.elements):
            return False
        is_typed = last.call.verb == "fill" and last.call.cue.effect.echoes_text
        return is_typed or last.call.sets is not None


def _place(element: Element) -> tuple[object, ...]:
    return element.bounds, element.resource_id, element.label
