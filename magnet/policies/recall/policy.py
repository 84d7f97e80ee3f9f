"""Recall as a policy: follow every workflow that fits the goal, and take the surest move."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from magnet.memory import Memory, Use, Workflow
from magnet.memory.store.written import is_written
from magnet.memory.workflows.pattern import Pattern
from magnet.memory.workflows.sandbox import Program
from magnet.policies.gate import consent
from magnet.policies.goals.arguments import arguments_of
from magnet.policies.goals.fit import Fit, fit, misfit
from magnet.policies.irreversible import harm
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall.knowledge import Knowledge, callee
from magnet.policies.recall.progress import Blame, Footing, Halt, Move
from magnet.policies.recall.route import Route

Reword = Callable[[str, list[str]], str | None]
"""Restate a goal in one of the given wordings, or say that none means the same."""

_MOST_ROUTES = 6
_MOST_WORDINGS = 10
_UNFIT = "No verified workflow fits this goal"
_ALIKE = 0.45  # The least share of spelling that makes a wording worth suggesting.


class Fitting(NamedTuple):
    """A workflow, the wording of it that a goal fits, and the goal's values."""

    workflow: Workflow
    pattern: Pattern
    fit: Fit

    def program(self, memory: Knowledge, now: datetime | None) -> Program:
        arguments = arguments_of(self.pattern, self.fit, now and now.date())
        return Program.of(self.workflow, arguments, now, partial(callee, memory))


class Recall:
    """`has_model` says that a model takes the steps which recall leaves.

    After a stop, `mend` says how to edit the function, if it is a person's to edit.
    """

    def __init__(self, memory: Memory, reword: Reword | None = None, *, has_model: bool = False):
        self._memory, self._reword, self._has_model = memory, reword, has_model
        self._routes: list[Route] | None = None
        self._held: Workflow | None = None  # One that fits, and waits for review.
        self._followed = 0
        self._used: set[str] = set()
        self._improvised = False
        self.mend: str | None = None

    def decide(self, situation: Situation) -> Decision:
        self.mend = None
        routes = self._caught_up(situation)
        if not routes:
            return Decision(None, "recall", self._why_not(situation))
        proposals = [(route, self._proposal(route, situation)) for route in routes]
        moves = [(route, move) for route, move in proposals if isinstance(move, Move)]
        if any(move.footing == Footing.FINISHED and not route.strays for route, move in moves):
            moves = [(route, move) for route, move in moves if not route.strays]
        if moves:
            return self._take(*min(moves, key=lambda pair: _rank(*pair)), situation)
        halts = [(route, halt) for route, halt in proposals if isinstance(halt, Halt)]
        route, halt = min(halts, key=lambda pair: pair[0].strays)
        call = halt.call
        blame = halt.blame or (Blame(call.workflow, call.line, halt.reason) if call else None)
        why = f" at {_where(blame, route)}: {blame.problem}" if blame else f": {halt.reason}"
        reason = f"Recall of “{route.workflow.title}” stopped{why}"
        line = blame.line if blame and blame.workflow is route.workflow else None
        self.mend = self._how_to_edit(blame.workflow if blame else route.workflow)
        return Decision(
            None,
            "recall",
            reason,
            fault=halt.fault,
            failed=halt.failed,
            subgoal=halt.subgoal,
            workflow=route.workflow.id,
            line=line,
        )

    def fill_hole(self, situation: Situation) -> None:
        """The subgoal of the last decision has been reached."""
        for route in self._caught_up(situation):
            route.fill_hole(situation.screen)

    def _how_to_edit(self, workflow: Workflow) -> str | None:
        if is_written(workflow.id):
            file = workflow.place.path if workflow.place else "the --workflows pack"
            return f"Edit {workflow.name} in {file}"
        if workflow.author != "person":
            return None
        is_only = len(self._memory.workflows_named(workflow.name)) == 1
        name = workflow.name if is_only else workflow.id
        return f"Edit the function with `magnet memory edit {name}`"

    def _caught_up(self, situation: Situation) -> list[Route]:
        if self._routes is None or len(situation.history) < self._followed:
            self._routes, self._followed = self._plan(situation), 0
        for step in situation.history[self._followed :]:
            for route in self._routes:
                is_at_hole = getattr(route.propose(step.screen), "subgoal", None)
                route.follow(step)
                if is_at_hole and not self._has_model and step.action.action_type != "scroll":
                    route.fill_hole(step.screen)  # a person shows one step at a time
        if situation.problem and len(situation.history) > self._followed:
            for route in self._routes:
                route.rewind(situation)
        self._followed = len(situation.history)
        return self._routes

    def _proposal(self, route: Route, situation: Situation) -> Move | Halt:
        """With nobody to fill a hole, the steps before it would leave the task half done."""
        workflow = route.workflow
        if workflow.holes and not self._has_model and not situation.history and route.can_start:
            site = workflow.holes[0]
            step = next(iter(site.constants), None) or "a step"
            if workflow.author == "person":
                problem = f"it leaves “{step}” to a model, and none is configured"
                return Halt(problem, blame=Blame(workflow, site.line, problem))
            return Halt(f"the demonstrations do not explain line {site.line}, “{step}”")
        move = route.propose(situation.screen)
        if isinstance(move, Halt) or not (self._has_model and _is_untried(route, situation)):
            return move
        is_final = move.footing == Footing.FINISHED or harm(move.action, situation.screen)
        return (
            Halt("it is on trial, so the model confirms this", call=move.call) if is_final else move
        )

    def _take(self, route: Route, move: Move, situation: Situation) -> Decision:
        workflow, uses = route.workflow, move.uses
        if workflow.id not in self._used or move.reroutes:
            uses = (Use(bank="procedural", id=workflow.id, stale=move.reroutes), *uses)
        self._used.add(workflow.id)
        self._improvised |= bool(move.repair or move.reroutes or move.footing == Footing.HEALED)
        rehearsed = (
            all(one.standing == "vouched" for one in route.program.workflows)
            and move.footing in (Footing.AS_SHOWN, Footing.SEARCHING)
            and not (self._improvised or route.strays)
            and (move.footing == Footing.AS_SHOWN or move.action.action_type != "click")
        )
        confirm = None if rehearsed else consent(move.action, situation.screen, situation.locale)
        is_own = move.call and move.call.workflow is workflow and move.footing != Footing.FINISHED
        return Decision(
            move.action,
            "recall",
            move.reason,
            uses,
            move.repair,
            confirm,
            untried=bool(_is_untried(route, situation) and harm(move.action, situation.screen)),
            workflow=workflow.id,
            line=move.call.line if move.call and is_own else None,
        )

    def _plan(self, situation: Situation) -> list[Route]:
        goal, today = situation.goal, situation.now and situation.now.date()
        fits = fitting(self._memory.workflows_fitting(goal), goal, today)
        if not fits and self._reword:
            fits = self._fitting_reworded(self._reword, goal, today)
            self._improvised = True
        held = [one for one in fits if one.workflow.review]
        self._held = held[0].workflow if held else None
        ready = [one for one in fits if not (one.workflow.review or _swallows_words(one, held))]
        ready = [one for one in ready if one.workflow.is_complete] or ready
        programs = (one.program(self._memory, situation.now) for one in ready[:_MOST_ROUTES])
        return [Route(program, self._memory, goal) for program in programs]

    def _why_not(self, situation: Situation) -> str:
        """With no model to reword it, the user has to. Spelling is compared, so nothing loads."""
        goal, today = situation.goal, situation.now and situation.now.date()
        if held := self._held:
            return (
                f"“{held.title}” waits for review: {held.review}. Mend it with "
                f"`magnet memory edit {held.id}`, or allow it as it is with "
                f"`magnet memory approve {held.id}`"
            )
        if self._reword:
            return _UNFIT
        verified = [w for w in self._memory.workflows() if w.standing != "unverified"]
        if not verified:
            return f"{_UNFIT}, as memory holds none"
        for workflow in self._memory.workflows_fitting(goal):
            for pattern in workflow.patterns if workflow.standing != "unverified" else ():
                if why := misfit(pattern, goal, today):
                    return f"{_UNFIT}: in “{''.join(map(str, pattern)).rstrip('.')}”, {why}"
        wordings = {workflow.wording.rstrip(".") for workflow in verified}
        nearest = get_close_matches(goal, wordings, n=1, cutoff=_ALIKE)
        return f"{_UNFIT}; the nearest wording is “{nearest[0]}”" if nearest else _UNFIT

    def _fitting_reworded(self, reword: Reword, goal: str, today: date | None) -> list[Fitting]:
        """A model may choose the wording, but every value must stand in the user's own goal."""
        near = self._memory.workflows_near(goal, _MOST_WORDINGS, reworded=True)
        wordings = list(dict.fromkeys(w.wording for w in near if w.standing != "unverified"))
        restated = reword(goal, wordings) if wordings else None
        if not restated:
            return []
        fits = fitting(self._memory.workflows_fitting(restated), restated, today)
        return [one for one in fits if all(text in goal for text in one.fit.texts)]


def fitting(workflows: Iterable[Workflow], goal: str, today: date | None) -> list[Fitting]:
    """The verified workflows whose wordings account for the goal with the most fixed words.

    They keep their order, but for those on trial, which come last.
    """
    fits = [
        one for w in workflows if w.standing != "unverified" and (one := fit_of(w, goal, today))
    ]
    able = [one for one in fits if one.workflow.is_complete] or fits
    least = min((one.fit.size for one in able), default=0)
    chosen = [one for one in fits if one.fit.size <= least]
    return sorted(chosen, key=lambda one: one.workflow.standing == "trial")


def fit_of(workflow: Workflow, goal: str, today: date | None) -> Fitting | None:
    fits = (
        Fitting(workflow, p, found) for p in workflow.patterns if (found := fit(p, goal, today))
    )
    return min(fits, key=lambda one: one.fit.size, default=None)


def _where(blame: Blame, route: Route) -> str:
    workflow, line = blame.workflow, blame.line
    if workflow.place:
        return workflow.place.of(line)
    return f"line {line}" if workflow is route.workflow else f"line {line} of {workflow.name}"


def _swallows_words(one: Fitting, held: list[Fitting]) -> bool:
    """Whether a learned wording takes into a value the very words that another waits for."""
    is_wider = any(other.fit.size < one.fit.size for other in held)
    return is_wider and one.workflow.author == "synthesiser"


def _is_untried(route: Route, situation: Situation) -> bool:
    """Whether a model's function runs that no judge will check."""
    return not situation.judged and any(w.standing == "trial" for w in route.program.workflows)


def _rank(route: Route, move: Move) -> tuple[int, int, bool]:
    """Of equally sure moves, one to what the goal names beats one that may only lead there."""
    arrives = move.call is not None and move.call.cue.pick.by == "label"
    return move.footing, route.strays, not arrives
