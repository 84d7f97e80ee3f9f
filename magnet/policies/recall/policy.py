"""Recall as a policy: follow every workflow that fits the goal, and take the surest move."""

from collections.abc import Sequence
from difflib import get_close_matches

from loguru import logger

from magnet.device import Action, Screen, Step
from magnet.memory import Memory, Repair, Use, Workflow
from magnet.memory.store.written import is_written
from magnet.memory.workflows.source import SourceError
from magnet.policies.gate import consent
from magnet.policies.goals.composing import Compose, composed
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.fit import Fit, misfit
from magnet.policies.goals.tasks import Tasks, tasks_of, unknown_rest
from magnet.policies.goals.workflows import Fitting, resembling
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall.follower import Follower
from magnet.policies.recall.knowledge import callee, program_of
from magnet.policies.recall.progress import Blame, Certainty, Halt, Move

_MOST_FOLLOWERS = 6
_MOST_OFFERED = 10
_UNFIT = "No verified workflow fits this goal"
_ALIKE = 0.45  # The least share of spelling that makes a wording worth suggesting.


class Recall:
    """`has_model` says that a model takes the steps which recall leaves.

    After a stop, `fix` says how to edit the function, if it is a person's to edit.
    """

    def __init__(self, memory: Memory, compose: Compose | None = None, *, has_model: bool = False):
        self._memory, self._compose, self._has_model = memory, compose, has_model
        self._tasks: list[list[Follower]] | None = None  # The one under way, and those after it.
        self._held: Workflow | None = None  # One that fits, and waits for review.
        self._fitted: tuple[tuple[str, Context], Tasks] | None = None
        self._followed = 0
        self._used: set[str] = set()
        self._improvised = False
        self.fix: str | None = None

    def decide(self, situation: Situation) -> Decision:
        self.fix = None
        followers = self._caught_up(situation)
        if not followers:
            return Decision(None, "recall", self._why_not(situation))
        proposals = [(follower, self._proposal(follower, situation)) for follower in followers]
        if best := _surest(proposals):
            return self._take(*best, situation)
        halts = [(follower, halt) for follower, halt in proposals if isinstance(halt, Halt)]
        follower, halt = min(halts, key=lambda pair: pair[0].strays)
        call = halt.call
        blame = halt.blame or (Blame(call.workflow, call.line, halt.reason) if call else None)
        why = f" at {_where(blame, follower)}: {blame.problem}" if blame else f": {halt.reason}"
        workflow = _stored(follower, blame.workflow if blame else None)
        reason = f"Recall of “{workflow.title}” stopped{why}"
        line = blame.line if blame and blame.workflow is workflow else None
        self.fix = self._how_to_edit(blame.workflow if blame else follower.workflow)
        return Decision(
            None,
            "recall",
            reason,
            fault=halt.fault,
            failed=halt.failed,
            subgoal=halt.subgoal,
            workflow=workflow.id,
            line=line,
        )

    def awaits(self, situation: Situation) -> bool:
        """Whether it knows its next step on this screen, which may not have come to rest."""
        if situation.problem or (self._tasks is None and not self._fitting(situation)):
            return False
        self._follow(situation)
        before = situation.history[-1].screen if situation.history else None
        followers = self._tasks[0] if self._tasks else []
        ready = [one for one in followers if one.awaits(situation.screen, before)]
        best = ready and _surest([(one, self._proposal(one, situation)) for one in followers])
        return bool(best and best[0] in ready)

    def repair_by(self, action: Action, situation: Situation) -> Repair | None:
        """The new appearance that someone else's step bears out, being a route's own best guess."""
        step = Step(situation.screen, action)
        moves = (follower.as_own(step) for follower in self._caught_up(situation))
        repair = next((move.repair for move in moves if move and move.repair), None)
        self._improvised |= repair is not None
        return repair

    def fill_hole(self, situation: Situation) -> None:
        """The subgoal of the last decision has been reached."""
        for follower in self._caught_up(situation):
            follower.fill_hole(situation.screen)

    def _how_to_edit(self, workflow: Workflow) -> str | None:
        if is_written(workflow.id):
            file = workflow.place.path if workflow.place else "the --workflows pack"
            return f"Edit {workflow.name} in {file}"
        if workflow.author != "person":
            return None
        is_only = len(self._memory.workflows_named(workflow.name)) == 1
        name = workflow.name if is_only else workflow.id
        return f"Edit the function with `magnet memory edit {name}`"

    def _caught_up(self, situation: Situation) -> list[Follower]:
        self._follow(situation)
        return self._due(situation.screen)

    def _follow(self, situation: Situation) -> None:
        if self._tasks is None or len(situation.history) < self._followed:
            self._tasks, self._followed = self._followers_for(situation), 0
        for step in situation.history[self._followed :]:
            for follower in self._due(step.screen):
                is_at_hole = getattr(follower.propose(step.screen), "subgoal", None)
                follower.follow(step)
                if is_at_hole and not self._has_model and step.action.action_type != "scroll":
                    follower.fill_hole(step.screen)  # a person shows one step at a time
        if situation.problem and len(situation.history) > self._followed:
            for follower in self._tasks[0] if self._tasks else ():
                follower.rewind(situation)
        self._followed = len(situation.history)

    def _due(self, screen: Screen) -> list[Follower]:
        """The routes of the first task that is not through, or else of the last."""
        tasks = self._tasks or [[]]
        while tasks[1:] and any(_is_through(follower, screen) for follower in tasks[0]):
            del tasks[0]
        return tasks[0]

    def _proposal(self, follower: Follower, situation: Situation) -> Move | Halt:
        if not situation.history and (halt := self._unfillable(follower)):
            return halt
        move = follower.propose(situation.screen)
        if isinstance(move, Halt) or not (self._has_model and _is_untried(follower, situation)):
            return move
        is_final = move.certainty == Certainty.FINISHED or _irreversible_effect(move, situation)
        return (
            Halt("it is on trial, so the model confirms this", call=move.call) if is_final else move
        )

    def _unfillable(self, follower: Follower) -> Halt | None:
        """With nobody to fill a hole, the steps before it would leave the task half done."""
        workflow = follower.workflow
        if not workflow.holes or self._has_model or not follower.can_start:
            return None
        site = workflow.holes[0]
        step = next(iter(site.constants), None) or "a step"
        if workflow.author == "person":
            problem = f"it leaves “{step}” to a model, and none is configured"
            return Halt(problem, blame=Blame(workflow, site.line, problem))
        return Halt(f"the demonstrations do not explain line {site.line}, “{step}”")

    def _take(self, follower: Follower, move: Move, situation: Situation) -> Decision:
        workflow, uses = _stored(follower, move.call.workflow if move.call else None), move.uses
        if workflow.id not in self._used or move.reroutes:
            uses = (Use(bank="procedural", id=workflow.id, stale=move.reroutes), *uses)
        self._used.add(workflow.id)
        self._improvised |= bool(
            move.repair or move.reroutes or move.certainty == Certainty.REPAIRED
        )
        # What the user vouched for needs no consent, as long as the run has only repeated it.
        rehearsed = (
            all(one.standing == "vouched" for one in follower.program.workflows)
            and move.certainty in (Certainty.AS_SHOWN, Certainty.RECOVERING)
            and not (self._improvised or follower.strays)
            and (move.certainty == Certainty.AS_SHOWN or move.action.action_type != "click")
        )
        is_own = (
            move.call and move.call.workflow is workflow and move.certainty != Certainty.FINISHED
        )
        return Decision(
            move.action,
            "recall",
            move.reason,
            uses,
            move.repair,
            None if rehearsed else _needs_consent(move, situation),
            untried=bool(
                _is_untried(follower, situation) and _irreversible_effect(move, situation)
            ),
            workflow=workflow.id,
            line=move.call.line if move.call and is_own else None,
            aside=move.certainty == Certainty.RECOVERING,
        )

    def _followers_for(self, situation: Situation) -> list[list[Follower]]:
        """Nothing starts unless every task can. One that cannot is all the plan, and says why."""
        goal, tasks = situation.goal, self._fitting(situation)
        if not tasks and self._compose:
            tasks, self._improvised = self._composed(self._compose, goal), True
        tasks_ahead = []
        for fits in tasks:
            held = [one for one in fits if one.workflow.review]
            self._held = held[0].workflow if held else None
            ready = [one for one in fits if not (one.workflow.review or _swallows_words(one, held))]
            ready = [one for one in ready if one.workflow.is_complete] or ready
            programs = (
                program_of(one, self._memory, situation.now) for one in ready[:_MOST_FOLLOWERS]
            )
            followers = [Follower(program, self._memory, goal) for program in programs]
            if not any(
                follower.can_start and not self._unfillable(follower) for follower in followers
            ):
                return [followers]
            tasks_ahead.append(followers)
        return tasks_ahead

    def _fitting(self, situation: Situation) -> Tasks:
        goal, history = situation.goal, situation.history
        context = Context.of(goal, situation.now, (history[0] if history else situation).screen)
        if self._fitted is None or self._fitted[0] != (goal, context):
            self._fitted = (goal, context), tasks_of(self._memory, goal, context)
        return self._fitted[1]

    def _why_not(self, situation: Situation) -> str:
        """With no model to reword it, the user has to. Spelling is compared, so nothing loads."""
        context = Context.of(situation.goal, situation.now)
        goal = bare(situation.goal, context.grammar).goal
        if held := self._held:
            return (
                f"“{held.title}” waits for review: {held.review}. Fix it with "
                f"`magnet memory edit {held.id}`, or allow it as it is with "
                f"`magnet memory approve {held.id}`"
            )
        if self._compose:
            return _UNFIT
        rest = unknown_rest(self._memory, goal, context)
        if rest and not tasks_of(self._memory, rest, context):
            return f"No verified workflow fits “{rest}”, so the task before it was not started"
        for workflow in self._memory.workflows_fitting(goal):
            for pattern in workflow.patterns if workflow.standing != "unverified" else ():
                if why := misfit(pattern, goal, context):
                    return f"{_UNFIT}: in “{''.join(map(str, pattern)).rstrip('.')}”, {why}"
        wordings = {w.wording.rstrip(".") for w in resembling(self._memory, goal, context)}
        if nearest := get_close_matches(goal, wordings, n=1, cutoff=_ALIKE):
            return f"{_UNFIT}; the nearest wording is “{nearest[0]}”"
        stats = self._memory.stats()
        is_empty = not wordings and stats.workflows == stats.unverified
        return f"{_UNFIT}, as memory holds none" if is_empty else _UNFIT

    def _composed(self, compose: Compose, goal: str) -> Tasks:
        """A model may choose the workflows, but every value must stand in the user's own goal."""
        memory = self._memory
        near = memory.workflows_near(goal, _MOST_OFFERED, reworded=True)
        named = (callee(memory, name) for name in dict.fromkeys(one.name for one in near))
        offered = [workflow for workflow in named if workflow]
        if not offered or (code := compose(goal, offered)) is None:
            return ()
        try:
            program = composed(code, goal, offered, lambda name: callee(memory, name))
        except SourceError as error:
            logger.debug("The model's program was thrown out: {}", error)
            return ()
        return ([Fitting(program, (), Fit({}), {})],)


def _stored(follower: Follower, running: Workflow | None) -> Workflow:
    """A model's program for one goal is kept nowhere, so its steps go to the workflows it calls."""
    own, *callees = follower.program.workflows
    return own if own.id else running if running and running.id else callees[0]


def _is_through(follower: Follower, screen: Screen) -> bool:
    move = follower.propose(screen)
    return isinstance(move, Move) and move.certainty == Certainty.FINISHED


def _where(blame: Blame, follower: Follower) -> str:
    workflow, line = blame.workflow, blame.line
    if workflow.place:
        return workflow.place.of(line)
    return f"line {line}" if workflow is follower.workflow else f"line {line} of {workflow.name}"


def _swallows_words(one: Fitting, held: Sequence[Fitting]) -> bool:
    """Whether a learned wording takes into a value the very words that another waits for."""
    is_wider = any(other.fit.size < one.fit.size for other in held)
    return is_wider and one.workflow.author == "synthesiser"


def _irreversible_effect(move: Move, situation: Situation) -> str | None:
    return irreversible_effect(move.action, situation.screen) or move.irreversible


def _needs_consent(move: Move, situation: Situation) -> str | None:
    """Only a physical phone waits at a button that cannot be read, which is slow to find out."""
    if not situation.physical:
        return _irreversible_effect(move, situation)
    return consent(move.action, situation.screen, situation.locale) or move.irreversible


def _is_untried(follower: Follower, situation: Situation) -> bool:
    """Whether a model's function runs that no judge will check."""
    return not situation.judged and any(w.standing == "trial" for w in follower.program.workflows)


def _surest(proposals: Sequence[tuple[Follower, Move | Halt]]) -> tuple[Follower, Move] | None:
    moves = [(follower, move) for follower, move in proposals if isinstance(move, Move)]
    if any(
        move.certainty == Certainty.FINISHED and not follower.strays for follower, move in moves
    ):
        moves = [(follower, move) for follower, move in moves if not follower.strays]
    return min(moves, key=lambda pair: _rank(*pair), default=None)


def _rank(follower: Follower, move: Move) -> tuple[int, int, bool]:
    """Of equally sure moves, one to what the goal names beats one that may only lead there."""
    arrives = move.call is not None and move.call.cue.pick.by == "label"
    return move.certainty, follower.strays, not arrives
