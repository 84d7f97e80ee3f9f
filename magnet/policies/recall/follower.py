"""One workflow followed through an episode, whoever takes the steps."""

from dataclasses import replace

from magnet.device import Action, Screen, Step
from magnet.device.action import secret_reference
from magnet.memory import Memory, Workflow
from magnet.memory.store.maps import Maps
from magnet.memory.workflows.sandbox import Program
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.protocol import Situation
from magnet.policies.recall.actions import same_action
from magnet.policies.recall.banner import illustrates_goal, without_goal
from magnet.policies.recall.calls import Call
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.next_move import MoveFinder
from magnet.policies.recall.probe import Attempts
from magnet.policies.recall.progress import Certainty, Halt, Move, Progress, Taken
from magnet.policies.recall.readiness import Readiness
from magnet.policies.recall.recovery import Reach
from magnet.policies.recall.start import is_elsewhere

_MOST_REWINDS = 2
_IDLE = ("wait", "scroll")
_TAKEN_BY_REQUEST = Halt("a permission request took a step that is never sent twice", fault=True)


class Follower:
    """`strays` counts the steps that were not this route's. One that is not `wary` takes a named
    row without looking for others of its name."""

    def __init__(
        self, program: Program, memory: Knowledge, goal: str, *, wary: bool = True
    ) -> None:
        self.workflow: Workflow = program.workflows[0]
        self.program = program
        self.strays = 0
        self._state = self._before = Progress(program).resumed()
        self._rewinds = 0
        self._untaken = self._state  # as it was before the workflow's last own step
        self._memory, self._goal, self._wary = memory, goal, wary
        self._reach = Reach(Maps(memory.database if isinstance(memory, Memory) else None))
        self._proposed: tuple[Screen, Move | Halt] | None = None

    @property
    def can_start(self) -> bool:
        """False where the function goes wrong with these arguments before it reads anything."""
        return isinstance(self._untaken, Progress)

    def propose(self, screen: Screen) -> Move | Halt:
        """Its next move on a screen, which counts as taken only once it is `follow`ed."""
        if isinstance(self._state, Halt):
            return self._state
        if illustrates_goal(screen, self._goal):
            return Halt("part of the goal is a picture on the screen")
        if self._proposed is None or self._proposed[0] is not screen:
            finder = self._finder(screen, self._state)
            state: Progress | Halt = self._state
            if swallowed := self._swallowed(screen):
                state = _TAKEN_BY_REQUEST if swallowed.irreversible else self._untaken
            move = finder.next_move(state) if isinstance(state, Progress) else state
            self._proposed = screen, move
        return self._proposed[1]

    def awaits(self, screen: Screen, before: Screen | None) -> bool:
        """Whether its next step can be taken on a screen that has not been seen to rest."""
        if not isinstance(self._state, Progress):
            return False
        readiness = Readiness(self._state, screen, before, self._memory)
        move = self.propose(screen) if readiness.is_likely() else None
        return isinstance(move, Move) and readiness.allows(move)

    def follow(self, step: Step) -> None:
        """Take in a step that was sent, whether it was its own or someone else's."""
        move, own = self.propose(step.screen), self.as_own(step)
        self._before, self._proposed = self._state, None
        if isinstance(move, Halt) and move.subgoal and isinstance(move.at, Progress):
            self._state = replace(move.at, helped=True)  # someone is filling the hole
            return
        if own:
            if own.certainty != Certainty.RECOVERING and self._swallowed(step.screen):
                self._rewinds += 1
            elif own.certainty != Certainty.RECOVERING:
                self._untaken = self._state
            self._state = own.progress
        elif isinstance(self._state, Progress) and step.action.action_type not in _IDLE:
            self.strays += 1
            helped = replace(self._state, checked=True, helped=True, attempts=Attempts())
            helped = replace(helped, only_navigates=False)
            self._state = _after_help(helped, step)

    def as_own(self, step: Step) -> Move | None:
        """The move that a step is, if this route would have taken it too."""
        move: Move | Halt | None = self.propose(step.screen)
        move = move if _is_taken(move, step) else self.direct(step.screen)
        return move if isinstance(move, Move) and _is_taken(move, step) else None

    def direct(self, screen: Screen) -> Move | None:
        """Its own next step, for someone who knows its first page and which row is meant."""
        if not isinstance(self._state, Progress):
            return None
        finder = replace(self._finder(screen, self._state), wary=False)
        move = finder.next_move(replace(self._state, opening=None))
        return move if isinstance(move, Move) and move.certainty != Certainty.RECOVERING else None

    def fill_hole(self, screen: Screen) -> bool:
        """Go on after the `ask` that is due, if one is. Its subgoal has been reached."""
        halt = self.propose(screen)
        if not (isinstance(halt, Halt) and halt.subgoal and isinstance(halt.at, Progress)):
            return False
        self._state = replace(
            halt.at.past(), last=None, checked=True, helped=False, attempts=Attempts()
        )
        self._proposed = None
        return True

    def rewind(self, situation: Situation) -> None:
        """Take the last step back if it was never sent, or if the screen proves that it was lost.

        A step that cannot be undone, or that showed no effect when demonstrated, proves nothing.
        """
        taken = self._state.last if isinstance(self._state, Progress) else None
        step = situation.history[-1]
        visible = taken and not taken.call.irreversible and taken.call.has_visible_effect
        lost = visible and step.screen.page.content == situation.screen.page.content
        lost = lost or (taken and _only_focused(taken, situation.screen))
        if (situation.refused or lost) and self._rewinds < _MOST_REWINDS:
            self._state, self._rewinds = self._before, self._rewinds + 1
        elif situation.refused:
            self._state = Halt(situation.problem or "")

    def _finder(self, screen: Screen, progress: Progress) -> MoveFinder:
        """It sees neither a restated goal, nor another app that shares the screen."""
        due = [call.cue for call in progress.todo[:1] if call.aim]
        last = [progress.last.call.cue] if progress.last else []
        own = screen.page.of_app(cue.package for cue in (*due, *last, *self.workflow.cues.values()))
        seen = without_goal(own, self._goal)
        return MoveFinder(self._memory, self._goal, seen, self._wary, self._reach)

    def _swallowed(self, screen: Screen) -> Call | None:
        """The last call, if a permission request, now closed, came up just in time to take it."""
        state = self._state
        if not isinstance(state, Progress) or not state.last or self._rewinds >= _MOST_REWINDS:
            return None
        call, is_same = state.last.call, state.last.screen.page.content == screen.page.content
        shows = call.has_visible_effect or call.sets is not None
        return call if state.attempts.tried[-1:] == ("dialog",) and is_same and shows else None


def _is_taken(move: Move | Halt | None, step: Step) -> bool:
    return isinstance(move, Move) and same_action(move.action, step.action, step.screen)


def _only_focused(taken: Taken, screen: Screen) -> bool:
    """Whether typing got as far as its tap: the field has the focus, and its old text."""
    old, now = taken.element, screen.focused_field
    if old is None or now is None or not taken.call.cue.effect.echoes_text:
        return False
    return (old.resource_id, old.label, old.text) == (now.resource_id, now.label, now.text)


def _after_help(progress: Progress, step: Step) -> Progress | Halt:
    """Cross off what someone else has done. A change that this route would not make ends it."""
    action, page = step.action, step.screen.page
    irreversible = irreversible_effect(action, step.screen)
    shown = progress.opening.call.cue.heading if progress.opening else None
    if shown is None or not (page.is_home or is_elsewhere(step.screen, shown)):
        progress = replace(progress, opening=None)  # they set out from the right page
    if page.is_home or not (irreversible or action.action_type == "input_text"):
        return progress
    for place, call in enumerate(progress.todo):
        if call.verb == "fill" and not irreversible:
            if call.typed == _typed(action):
                return replace(progress, todo=progress.todo[:place] + progress.todo[place + 1 :])
        elif irreversible and call.irreversible == irreversible:
            return progress.past(place + 1)
        elif irreversible and not call.cue.leads:
            break
    return Halt("the episode has left this workflow")


def _typed(action: Action) -> str | None:
    return secret_reference(action.secret) if action.secret else action.text
