"""Recall as a policy: follow every route that fits the goal, and take the surest move."""

from collections.abc import Callable, Iterable
from datetime import date
from difflib import get_close_matches

from magnet.device import Trajectory
from magnet.memory import Memory, Use, Workflow
from magnet.memory.workflows.steps import Labelled
from magnet.policies.gate import consent
from magnet.policies.goals.fit import Fit, fit, misfit
from magnet.policies.goals.forms import Bindings
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall.progress import Footing, Halt, Move, begin
from magnet.policies.recall.route import Route

Reword = Callable[[str, list[str]], str | None]
"""Restate a goal in one of the given wordings, or say that none means the same."""

_MOST_ROUTES = 6
_MOST_WORDINGS = 10
_UNFIT = "No verified workflow fits this goal"
_ALIKE = 0.45  # The least share of spelling that makes a wording worth suggesting.


class Recall:
    def __init__(self, memory: Memory, reword: Reword | None = None) -> None:
        self._memory = memory
        self._reword = reword
        self._routes: list[Route] | None = None
        self._followed = 0
        self._used: set[str] = set()
        self._improvised = False

    def decide(self, situation: Situation) -> Decision:
        if self._routes is None or len(situation.history) < self._followed:
            self._routes, self._followed = self._plan(situation), 0
        for step in situation.history[self._followed :]:
            for route in self._routes:
                route.follow(step)
        if situation.problem and len(situation.history) > self._followed:
            for route in self._routes:
                route.rewind(situation)
        self._followed = len(situation.history)
        if not self._routes:
            today = situation.now and situation.now.date()
            why = _UNFIT if self._reword else self._why_unfit(situation.goal, today)
            return Decision(None, "recall", why)
        proposals = [(route, route.propose(situation.screen)) for route in self._routes]
        moves = [(route, move) for route, move in proposals if isinstance(move, Move)]
        if any(move.footing == Footing.FINISHED and not route.strays for route, move in moves):
            moves = [(route, move) for route, move in moves if not route.strays]
        if moves:
            route, move = min(moves, key=lambda pair: _rank(*pair))
            return self._take(route, move, situation)
        route, halt = min(proposals, key=lambda pair: pair[0].strays)
        reason = f"Recall of “{route.workflow.title}” stopped: {halt.reason}"
        return Decision(None, "recall", reason, fault=isinstance(halt, Halt) and halt.fault)

    def _take(self, route: Route, move: Move, situation: Situation) -> Decision:
        workflow = route.workflow
        uses = move.uses
        if workflow.id not in self._used or move.reroutes:
            uses = (Use(bank="procedural", id=workflow.id, stale=move.reroutes), *uses)
        self._used.add(workflow.id)
        self._improvised |= bool(move.repair or move.reroutes or move.footing == Footing.HEALED)
        rehearsed = (
            workflow.standing == "vouched"
            and move.footing == Footing.AS_SHOWN
            and not (self._improvised or route.strays)
        )
        confirm = None if rehearsed else consent(move.action, situation.screen, situation.locale)
        return Decision(move.action, "recall", move.reason, uses, move.repair, confirm)

    def _plan(self, situation: Situation) -> list[Route]:
        goal, today = situation.goal, situation.now and situation.now.date()
        fits = fitting(self._memory.workflows_fitting(goal), goal, today)
        if not fits and self._reword:
            fits = self._fitting_reworded(self._reword, goal, today)
            self._improvised = True
        return [
            Route(w, begin(w, found, Bindings(found.values, today)), self._memory, goal)
            for w, found in fits[:_MOST_ROUTES]
        ]

    def _why_unfit(self, goal: str, today: date | None) -> str:
        """With no model to reword it, the user has to. Spelling is compared, so nothing loads."""
        verified = [w for w in self._memory.workflows() if w.standing != "unverified"]
        if not verified:
            return f"{_UNFIT}, as memory holds none"
        for workflow in self._memory.workflows_fitting(goal):
            if workflow.standing != "unverified" and (why := misfit(workflow.pattern, goal, today)):
                return f"{_UNFIT}: in “{workflow.wording.rstrip('.')}”, {why}"
        wordings = {workflow.wording.rstrip(".") for workflow in verified}
        nearest = get_close_matches(goal, wordings, n=1, cutoff=_ALIKE)
        return f"{_UNFIT}; the nearest wording is “{nearest[0]}”" if nearest else _UNFIT

    def _fitting_reworded(
        self, reword: Reword, goal: str, today: date | None
    ) -> list[tuple[Workflow, Fit]]:
        """A model may choose the wording, but every value must stand in the user's own goal."""
        near = (
            w
            for w in self._memory.workflows_near(goal, _MOST_WORDINGS, reworded=True)
            if w.standing != "unverified"
        )
        wordings = list(dict.fromkeys(workflow.wording for workflow in near))
        restated = reword(goal, wordings) if wordings else None
        if not restated:
            return []
        fits = fitting(self._memory.workflows_fitting(restated), restated, today)
        return [(w, found) for w, found in fits if all(text in goal for text in found.texts)]


def _rank(route: Route, move: Move) -> tuple[int, int, bool]:
    """Of equally sure moves, one to what the goal names beats one that may only lead there."""
    last = move.progress.last
    arrives = last is not None and isinstance(last.step.choices[0], Labelled)
    return move.footing, route.strays, not arrives


def replaying(
    fits: Iterable[tuple[Workflow, Fit]], trajectory: Trajectory, memory: Memory
) -> Workflow | None:
    """A workflow that takes all of the trajectory's steps and no others, without healing."""
    today = trajectory.now and trajectory.now.date()

    def takes_them(route: Route) -> bool:
        for step in trajectory.steps:
            move = route.propose(step.screen)
            if not isinstance(move, Move) or move.footing == Footing.HEALED or move.reroutes:
                return False
            route.follow(step)
            if route.strays or move.footing == Footing.FINISHED:
                return not route.strays
        return False

    for workflow, found in fits:
        start = begin(workflow, found, Bindings(found.values, today))
        if takes_them(Route(workflow, start, memory, trajectory.goal)):
            return workflow
    return None


def fitting(
    workflows: Iterable[Workflow], goal: str, today: date | None
) -> list[tuple[Workflow, Fit]]:
    """The verified workflows whose patterns account for the goal with the most fixed words."""
    verified = (w for w in workflows if w.standing != "unverified")
    fits = [(w, found) for w in verified if (found := fit(w.pattern, goal, today))]
    least = min((found.size for _, found in fits), default=0)
    return [(workflow, found) for workflow, found in fits if found.size == least]
