"""One workflow followed through an episode, whoever takes the steps."""

from dataclasses import replace

from magnet.device import Action, Screen, Step
from magnet.device.action import secret_reference
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.steps import Act, Loop
from magnet.policies.irreversible import harm
from magnet.policies.protocol import Situation
from magnet.policies.recall.actions import same_action
from magnet.policies.recall.banner import illustrates_goal, without_goal
from magnet.policies.recall.pilot import Pilot
from magnet.policies.recall.probe import Search
from magnet.policies.recall.progress import Footing, Halt, Move, Progress, Taken
from magnet.policies.recall.start import is_elsewhere

_MOST_REWINDS = 2
_TAKEN_BY_REQUEST = Halt("a permission request took a step that is never sent twice", fault=True)


class Route:
    """`strays` counts the steps that were not this route's."""

    def __init__(self, workflow: Workflow, start: Progress | Halt, memory: Memory, goal: str):
        self.workflow = workflow
        self.strays = 0
        self._state = self._before = start
        self._rewinds = 0
        self._untaken = start  # as it was before the workflow's last own step
        self._memory = memory
        self._goal = goal
        self._proposed: tuple[Screen, Move | Halt] | None = None

    def propose(self, screen: Screen) -> Move | Halt:
        if isinstance(self._state, Halt):
            return self._state
        if illustrates_goal(screen, self._goal):
            return Halt("part of the goal is a picture on the screen")
        if self._proposed is None or self._proposed[0] is not screen:
            pilot = self._pilot(screen, self._state)
            state: Progress | Halt = self._state
            if swallowed := self._swallowed(screen):
                state = _TAKEN_BY_REQUEST if swallowed.harm else self._untaken
            move = pilot.next_move(state) if isinstance(state, Progress) else state
            self._proposed = screen, move
        return self._proposed[1]

    def follow(self, step: Step) -> None:
        move = self.propose(step.screen)
        self._before = self._state
        self._proposed = None
        if not _is_taken(move, step) and isinstance(self._state, Progress):
            # Whoever took the workflow's own next step knew its first page, and which row is meant.
            pilot = replace(self._pilot(step.screen, self._state), wary=False)
            direct = pilot.next_move(replace(self._state, opening=None))
            if isinstance(direct, Move) and direct.footing != Footing.SEARCHING:
                move = direct
        if isinstance(move, Move) and _is_taken(move, step):
            if move.footing != Footing.SEARCHING and self._swallowed(step.screen):
                self._rewinds += 1
            elif move.footing != Footing.SEARCHING:
                self._untaken = self._state
            self._state = move.progress
        elif isinstance(self._state, Progress) and step.action.action_type not in (
            "wait",
            "scroll",
        ):
            self.strays += 1
            helped = replace(self._state, checked=True, helped=True, search=Search())
            self._state = _after_help(helped, step)

    def _pilot(self, screen: Screen, progress: Progress) -> Pilot:
        """It sees neither a restated goal, nor another app that shares the screen."""
        due = [d.step for d in progress.todo[:1] if not isinstance(d.step, Loop)]
        steps = [step for step in due if step.target] + (
            [progress.last.step] if progress.last else []
        )
        own = screen.page.of_app(step.package for step in (*steps, *self.workflow.leaves()))
        return Pilot(self._memory, self._goal, without_goal(own, self._goal))

    def _swallowed(self, screen: Screen) -> Act | None:
        """The last step, if a permission request, now closed, came up just in time to take it."""
        state = self._state
        if not isinstance(state, Progress) or not state.last or self._rewinds >= _MOST_REWINDS:
            return None
        step, is_same = state.last.step, state.last.screen.page.content == screen.page.content
        shows = step.has_visible_effect or step.sets is not None
        return step if state.search.tried[-1:] == ("dialog",) and is_same and shows else None

    def rewind(self, situation: Situation) -> None:
        """Take the last step back if it was never sent, or if the screen proves that it was lost.

        A step that cannot be undone, or that showed no effect when demonstrated, proves nothing.
        """
        taken = self._state.last if isinstance(self._state, Progress) else None
        step = situation.history[-1]
        visible = taken and not taken.step.harm and taken.step.has_visible_effect
        lost = visible and step.screen.page.content == situation.screen.page.content
        lost = lost or (taken and _only_focused(taken, situation.screen))
        if (situation.refused or lost) and self._rewinds < _MOST_REWINDS:
            self._state, self._rewinds = self._before, self._rewinds + 1
        elif situation.refused:
            self._state = Halt(situation.problem or "")


def _is_taken(move: Move | Halt, step: Step) -> bool:
    return isinstance(move, Move) and same_action(move.action, step.action, step.screen)


def _only_focused(taken: Taken, screen: Screen) -> bool:
    """Whether typing got as far as its tap: the field has the focus, and its old text."""
    old, now = taken.element, screen.focused_field
    if old is None or now is None or not taken.step.effect.echoes_text:
        return False
    return (old.resource_id, old.label, old.text) == (now.resource_id, now.label, now.text)


def _after_help(progress: Progress, step: Step) -> Progress | Halt:
    """Cross off what someone else has done. A change that this route would not make ends it."""
    action = step.action
    danger = harm(action, step.screen)
    shown = progress.opening.step.heading if progress.opening else None
    if shown is None or not (step.screen.page.is_home or is_elsewhere(step.screen, shown)):
        progress = replace(progress, opening=None)  # they set out from the right page
    if step.screen.page.is_home or not (danger or action.action_type == "input_text"):
        return progress
    for place, due in enumerate(progress.todo):
        if isinstance(due.step, Act) and due.step.texts and not danger:
            if progress.values.adding(due.item).text(due.step.texts[0]) == _typed(action):
                return replace(progress, todo=progress.todo[:place] + progress.todo[place + 1 :])
        elif isinstance(due.step, Act) and danger and due.step.harm == danger:
            return progress.past(place + 1)
        elif danger and not (isinstance(due.step, Act) and due.step.leads):
            break
    return Halt("the episode has left this workflow")


def _typed(action: Action) -> str | None:
    return secret_reference(action.secret) if action.secret else action.text
