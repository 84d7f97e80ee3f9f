"""The one episode loop: set a task up, pursue each of its goals, judge, and tear down."""

import os
from time import monotonic, sleep

from loguru import logger

from magnet.device import Device, InputError, Step
from magnet.device.action import SECRET
from magnet.device.protocol import ConcealsSecrets
from magnet.policies.irreversible import irreversible_effect
from magnet.runner.episode import verdicts
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Briefed, Finished, cause_of
from magnet.runner.episode.evidence import Evidence
from magnet.runner.episode.limits import DEFAULT_STEPS, Budget, Rules
from magnet.runner.episode.parties import Policies, Show, User
from magnet.runner.episode.pursuit import Pursuit, Setting
from magnet.runner.episode.repairs import repairs_in
from magnet.tasks.protocol import Brief, Explained, NamesApps, ReadsFields, Staged, Task, Watched

__all__ = ["Episode", "Policies", "Show", "User"]

_GOOD = ("passed", "unverified")
_BETWEEN_JUDGEMENTS = 0.25  # seconds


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
        self._task: Task | None = None if isinstance(task, str) else task
        self._brief = Brief(task if isinstance(task, str) else "", DEFAULT_STEPS, is_default=True)
        self._device, self._event_log, self._budget, self._user = device, event_log, budget, user
        self._rules = rules or Rules()
        apps = task.apps if isinstance(task, NamesApps) else ()
        self._evidence = Evidence(device, event_log.folder, apps, self._rules)
        self._setting = Setting(
            device, policies, event_log, self._evidence, user, policies.spend(), monotonic()
        )
        self._pursuits: list[Pursuit] = []
        self._pursuit: Pursuit | None = None  # None while there is only something to check.
        self._idle_score: float | None = None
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
        if self.finished is None:
            try:
                ending = self._try_step()
                ending = ending and self._documented(ending)
            except BaseException:
                self.close()
                raise
            if ending:
                teardown = self.close()
                answers = [one.answer for one in self._pursuits if one.answer is not None]
                warnings = filter(None, (*self._evidence.warnings, *self._prompts(), teardown))
                facts = {
                    "answer": answers[-1] if answers else None,
                    "spend": self._setting.spend(),
                    "seconds": self._setting.seconds(),
                    "warning": " ".join(warnings) or None,
                    "videos": tuple(self._evidence.videos),
                }
                self.finished = self._event_log.finish(ending.model_copy(update=facts))
        return self.finished

    def irreversible_effect(self) -> str | None:
        """What its steps may have done that cannot be taken back."""
        return next(
            filter(
                None, (irreversible_effect(step.action, step.screen) for step in self._history())
            ),
            None,
        )

    def close(self) -> str | None:
        """Tear the task down, once, and say what went wrong with that."""
        self._evidence.close(has_secrets=bool(self._secrets()))
        if self._task and self._needs_teardown:
            self._needs_teardown = False
            try:
                self._task.tear_down(self._device)
            except Exception as error:
                return f"Teardown failed: {self._hide(cause_of(error))}"
        return None

    def _try_step(self) -> Finished | None:
        try:
            if not self._has_begun:
                self._start()
            ending = self._step()
            missed = ending is not None and ending.outcome in ("failed", "stuck")
            if ending and missed and isinstance(self._task, Watched):
                changes = tuple(map(self._hide, self._task.changes(self._device)))
                return ending.model_copy(update={"changes": changes})
            return ending
        except Exception as error:
            logger.opt(exception=error).debug("The episode ended in an error")
            self.bad_input = error if isinstance(error, InputError) else None
            return Finished(outcome="error", reason=self._hide(cause_of(error)))

    def _start(self) -> None:
        self._has_begun = True
        self._conceal()
        self._evidence.open()
        self._needs_teardown = True
        self._begin(self._task.set_up(self._device) if self._task else self._brief)
        self._setting.began = monotonic()

    def _begin(self, brief: Brief) -> None:
        is_one_of_several = not (brief.is_last and self._brief.is_last)
        self._brief, self._pursuit, self._idle_score = brief, None, None
        self._conceal()
        if self._task and brief.goal and brief.is_checked:
            self._idle_score = self._task.judge(self._device, None)
        now = self._device.now()
        briefed = Briefed(
            goal=brief.goal,
            max_steps=self._budget.steps or brief.max_steps,
            idle_score=self._idle_score,
            seen=self._setting.policies.has_seen(brief.goal),
            demo=f"goal-{len(self._pursuits) + 1}" if is_one_of_several and brief.goal else "",
            place=brief.place,
        )
        self._event_log.begin(briefed, now)
        if brief.goal:
            is_judged = self._idle_score not in (None, 1)
            self._pursuit = Pursuit(self._setting, brief, self._budget, now, is_judged)
            self._pursuits.append(self._pursuit)

    def _step(self) -> Finished | None:
        if self._pursuit is None:
            self._setting.observe()
        elif given_up := self._pursuit.step():
            return given_up
        elif not (self._pursuit.is_done or (self._task and self._task.is_over(self._device))):
            return None
        ending = self._verdict()
        if self._brief.is_last or ending.outcome not in _GOOD or self._evidence.check():
            return ending
        assert isinstance(self._task, Staged)
        self._event_log.reach(ending)
        self._begin(self._task.go_on())
        return None

    def _verdict(self) -> Finished:
        """A crash is looked for first, so that nobody is asked whether it worked."""
        task, pursuit, ask = self._task, self._pursuit, self._user.ask
        if not self._brief.is_last or (ask and self._evidence.check()):
            ask = None
        if task is None or not self._brief.is_checked:
            return verdicts.unchecked(ask)
        deadline = monotonic() + self._brief.patience
        while (score := task.judge(self._device, pursuit.answer if pursuit else None)) != 1:
            if monotonic() >= deadline or self._evidence.crash:
                break
            sleep(_BETWEEN_JUDGEMENTS)
            self._setting.observe()
        held = task.held if isinstance(task, ReadsFields) else ()
        if score == 1 and self._idle_score != 1 and verdicts.were_typed(held, self._history()):
            return verdicts.unchecked(ask, verdicts.ONLY_TYPED)
        miss = task.miss if isinstance(task, Explained) else None
        why = verdicts.in_words(miss, self._secrets()) if miss else None
        ending = (
            verdicts.judged(score, self._idle_score, ask, why)
            if pursuit
            else verdicts.observed(why)
        )
        return ending.model_copy(update={"place": miss.place}) if miss else ending

    def _documented(self, ending: Finished) -> Finished:
        """With what the phone has to say of it, before teardown changes that."""
        if ending.outcome != "error":
            self._evidence.doubt_apps()
        if crash := self._evidence.check(waits=ending.outcome != "error"):
            ending = verdicts.crashed(ending, crash)
        repairs = sum(1 for one in self._pursuits for _ in repairs_in(one.decisions))
        if repairs and not self._rules.accepts_repairs:
            ending = verdicts.held_back(ending, repairs)
        if ending.outcome in _GOOD:
            return ending
        return ending.model_copy(update={"logcat": self._evidence.keep_log()})

    def _prompts(self) -> list[str]:
        """For a test, a new dialog may be a regression, though the task was done."""
        if not isinstance(self._task, NamesApps):
            return []
        answers = dict.fromkeys(reason for one in self._pursuits for reason in one.prompts)
        told = (f"{one}." for one in answers)
        return ["A dialog came up that the workflow does not have.", *told] if answers else []

    def _conceal(self) -> None:
        """An earlier run may have left a secret on the screen or in the log."""
        if isinstance(self._device, ConcealsSecrets):
            for name in self._secrets():
                self._device.conceal(name, os.environ.get(name, ""))

    def _history(self) -> list[Step]:
        return [step for pursuit in self._pursuits for step in pursuit.history]

    def _secrets(self) -> set[str]:
        typed = (step.action.secret for step in self._history() if step.action.secret)
        shared = self._task.secrets if isinstance(self._task, Explained) else ()
        return {*SECRET.findall(self._brief.goal), *typed, *shared}

    def _hide(self, text: str) -> str:
        return verdicts.without_secrets(text, self._secrets())
