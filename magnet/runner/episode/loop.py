"""The one episode loop.

Set the task up. For each of its goals: observe, decide, check, act and log, step after step, and
then judge. At the end, tear the task down.
"""

from dataclasses import replace
from time import monotonic

from loguru import logger

from magnet.device import ActionRefused, Device, DeviceError, InputError, Step
from magnet.policies import gate
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.protocol import Decision
from magnet.runner.episode import judging
from magnet.runner.episode.consent import lacking_consent
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Briefed, Finished, Stepped, cause_of
from magnet.runner.episode.goal import Goal
from magnet.runner.episode.limits import Budget, Rules
from magnet.runner.episode.participants import Policies, Show, User
from magnet.runner.episode.state import EpisodeState
from magnet.runner.episode.takeover import user_takes_over
from magnet.tasks.protocol import Brief, Staged, Task

__all__ = ["Episode", "Policies", "Show", "User"]


class Episode:
    """One attempt at a task, or at a bare goal that nothing checks.

    Call `run()`, or `step()` until it returns the ending. Whoever abandons it calls `close()`.
    """

    def __init__(
        self,
        task: Task | str,
        device: Device,
        policies: Policies,
        event_log: EventLog,
        budget: Budget,
        user: User,
        rules: Rules | None = None,
    ) -> None:
        self._state = EpisodeState(task, device, policies, event_log, user, rules or Rules())
        self._budget = budget
        self._has_begun = self._needs_teardown = False
        self.bad_input: InputError | None = None
        self.finished: Finished | None = None

    def run(self) -> Finished:
        while (finished := self.step()) is None:
            pass
        return finished

    def step(self) -> Finished | None:
        """Take one step. A fault ends the episode as an error, and is raised only if the disk
        cannot take even that."""
        if self.finished:
            return self.finished
        state = self._state
        try:
            try:
                ending = self._advance()
                ending = ending and judging.with_changes(state, ending)
            except Exception as error:
                logger.opt(exception=error).debug("The episode ended in an error")
                self.bad_input = error if isinstance(error, InputError) else None
                ending = Finished(outcome="error", reason=state.without_secrets(cause_of(error)))
            ending = ending and judging.with_evidence(state, ending)
        except BaseException:
            self.close()
            raise
        if ending:
            teardown_problem = self.close()
            ending = judging.with_totals(state, ending, teardown_problem)
            self.finished = state.event_log.finish(ending)
        return self.finished

    def _advance(self) -> Finished | None:
        """One step of the goal under way. A goal that is done is judged, and the next begun."""
        state, task = self._state, self._state.task
        if not self._has_begun:
            self._set_up()
        if (goal := state.goal) is None:
            state.observe()
        elif given_up := self._take_step(goal):
            return given_up
        elif not (goal.is_done or (task and task.is_over(state.device))):
            return None

        verdict = judging.judge(state)
        if state.brief.is_last or verdict.outcome not in judging.GOOD or state.evidence.check():
            return verdict
        assert isinstance(task, Staged)
        state.event_log.reach(verdict)
        self._begin(task.go_on())
        return None

    def _set_up(self) -> None:
        state = self._state
        self._has_begun = True
        state.conceal_secrets()
        state.evidence.open()
        self._needs_teardown = True
        self._begin(state.task.set_up(state.device) if state.task else state.brief)
        is_safe = state.brief.is_wiped or state.rules.video_after_password
        if state.secret_names() and not is_safe:
            state.evidence.forgo_filming()
        state.start_clock()

    def _begin(self, brief: Brief) -> None:
        """Start on a goal. The judge is asked first: a check that holds already proves nothing."""
        state, device = self._state, self._state.device
        is_one_of_several = not (brief.is_last and state.brief.is_last)
        state.brief, state.idle_score = brief, None
        state.conceal_secrets()
        if state.task and brief.goal and brief.is_checked:
            state.idle_score = state.task.judge(device, None)
        now, max_steps = device.now(), self._budget.steps or brief.max_steps
        briefed = Briefed(
            goal=brief.goal,
            max_steps=max_steps,
            idle_score=state.idle_score,
            seen=state.policies.has_seen(brief.goal),
            demo=f"goal-{len(state.goals) + 1}" if is_one_of_several and brief.goal else "",
            place=brief.place,
        )
        state.event_log.begin(briefed, now)
        if brief.goal:
            goal = Goal(
                brief.goal,
                apps=device.apps(),
                policy=state.policies.policy(),
                budget=replace(self._budget, steps=max_steps),
                spares_scrolls=brief.is_default and not self._budget.steps,
                now=now,
                locale=brief.locale or device.info.locale,
                is_judged=state.idle_score not in (None, 1),
                is_physical=device.info.kind == "physical",
            )
            state.goals.append(goal)

    def _take_step(self, goal: Goal) -> Finished | None:
        """Observe, decide, check, act and log. Gives an ending only if the goal is given up."""
        state = self._state
        began, spent = monotonic(), state.spend()

        # Observe
        screen = state.observe(goal.awaits)
        if state.evidence.crash:
            return Finished(outcome="failed", reason="The app crashed.")
        goal.saw(screen)
        if ending := goal.over_budget(state.seconds(), spent):
            return ending

        # Decide
        observed = monotonic()
        decision = goal.policy.decide(goal.situation(screen))
        decided = monotonic()

        # Check
        ending = goal.dead_end(decision, screen)
        if ending and user_takes_over(state, goal, ending):
            return goal.ending_after(goal.history[-1].action, "")
        ending = ending or lacking_consent(state, decision, screen)
        action = None if ending else decision.action

        # Act, once the step is on disk
        picture = state.event_log.keep(screen, action)
        sent = action is not None and self._send(goal, decision, Step(screen, action))

        # Log
        state.event_log.write(
            Stepped(
                decision=decision,
                old=tuple(map(state.policies.is_old, decision.uses)),
                sources=state.sources(decision),
                sent=sent,
                problem=goal.problem if action else None,
                screenshot=picture,
                size=(screen.width, screen.height),
                spend=state.spend() - spent,
                observe_seconds=observed - began,
                decide_seconds=decided - observed,
                act_seconds=monotonic() - decided,
            )
        )
        return goal.ending_after(action, decision.reason) if action else ending

    def _send(self, goal: Goal, decision: Decision, step: Step) -> bool:
        """Send the action once if the gate lets it through, and tell whether it may have landed."""
        refusal = gate.refusal(step.action, step.screen, goal.history, goal.text)
        goal.takes(decision, step)
        try:
            if refusal:
                raise ActionRefused(refusal)
            self._state.evidence.sending(step.action, step.screen)
            self._state.device.act(step.action)
        except (ActionRefused, DeviceError) as error:
            goal.after_sending(error)
            return not isinstance(error, ActionRefused)
        goal.after_sending(None)
        return True

    def close(self) -> str | None:
        """Tear the task down, once, and say what went wrong with that."""
        state = self._state
        state.evidence.close(has_secrets=bool(state.secret_names()))
        if state.task and self._needs_teardown:
            self._needs_teardown = False
            try:
                state.task.tear_down(state.device)
            except Exception as error:
                return f"Teardown failed: {state.without_secrets(cause_of(error))}"
        return None

    def irreversible_effect(self) -> str | None:
        """What its steps may have done that cannot be taken back."""
        effects = (irreversible_effect(step.action, step.screen) for step in self._state.history)
        return next(filter(None, effects), None)
