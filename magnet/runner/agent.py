"""The Python way in: one phone, one memory, and goals to run on them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Self

from loguru import logger

from magnet.device import Device, InputError
from magnet.device.action import SECRET
from magnet.device.secrets import Secrets
from magnet.device.trajectory import MAX_GOAL, call_goal
from magnet.memory import Memory
from magnet.memory.store.written import Written
from magnet.runner import phones
from magnet.runner.episode.event_log import EventLog, Watch
from magnet.runner.episode.events import Finished, Job, label
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.limits import DEFAULT_STEPS, Budget, Rules
from magnet.runner.episode.loop import Episode, Show, User
from magnet.runner.episode.policies import Models, TieredPolicies, calls_kept
from magnet.runner.episode.retries import with_retries
from magnet.runner.own import Own
from magnet.runner.reports import write_reports
from magnet.runner.reports.commands import nearby, repeating
from magnet.runner.reports.summary import EpisodeResult, result_in
from magnet.runner.runs import DEFAULT_SEED
from magnet.runner.runs.folder import RunFolder, default_path, exclusively
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest
from magnet.runner.settings import load_settings
from magnet.tasks.protocol import Task

_REQUEST = RunRequest(command="run")


@dataclass(frozen=True)
class SuiteTask:
    """A task of a YAML suite, and the seed that its values are drawn from."""

    suite: str | Path
    name: str
    seed: int = DEFAULT_SEED


class Agent:
    """Runs goals and learns from them. The phone is opened on first use and kept until `close()`.

    `device`, `model`, `memory` and any further keyword are settings, as the command line's flags
    are; `device` may also be an open `Device`. `ask` puts a yes-or-no question to a person, `yes`
    consents to irreversible steps on a physical phone, and `watch` is given each event as it
    happens. `show` lets a person take the step at which a run is stuck.

    `model` may also be the user's own, as may `planner`, `actor` and `world_model`. A `policy`
    takes every step, or with `recall=True` those that recall leaves. A `ranking` orders memory.
    """

    def __init__(
        self,
        device: str | Device | None = None,
        model: object = None,
        memory: str | Path | None = None,
        *,
        policy: object = None,
        ranking: object = None,
        yes: bool = False,
        ask: Callable[[str], bool | None] | None = None,
        show: Show | None = None,
        watch: Watch | None = None,
        **settings: object,
    ) -> None:
        named = device if isinstance(device, str) else None
        self._given = None if isinstance(device, str) else device
        if policy is not None and settings.get("recall") is None:
            settings["recall"] = False
        self._own, flags = Own.among(
            settings | {"model": model, "policy": policy, "ranking": ranking}
        )
        self.settings = load_settings(device=named, memory=memory, **flags)
        self._models = Models.open(self.settings, self._own)
        self._user, self._watch = User(ask, yes, show), watch
        self._opened = ExitStack()
        weakref.finalize(self, self._opened.close)
        self.written()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        vars(self).pop("device", None)
        vars(self).pop("memory", None)
        self._opened.close()

    @cached_property
    def device(self) -> Device:
        if self._given:
            return self._given
        spec = phones.choose_one(self.settings)
        phone = phones.open_phone(spec, self.settings.drift, meanwhile=_prepare_recall)
        return self._opened.enter_context(phone)

    @cached_property
    def memory(self) -> Memory:
        folder = self.settings.memory_folder(self.device.info.is_practice)
        return self._opened.enter_context(Memory(folder, ranking=self._own.ranking))

    def written(self) -> Written:
        """The functions of the `workflows` folder as it is now, checked."""
        settings = self.settings
        if settings.workflows is None:
            return Written()

        from magnet.runner.authoring.folder import read_written

        return read_written(settings.workflows, lambda: settings.memory or self.memory.folder)

    def run(
        self, goal: str, expect: str | None = None, out: str | Path | None = None, retries: int = 0
    ) -> EpisodeResult:
        """Do the goal, and pass only if the last screen shows `expect`, where that is given.

        The episode is added to the run in `out`, or makes a new run in the user's data folder.
        Each of its `retries` starts from the phone as it is, so none follows an irreversible step.
        """
        goal = checked_goal(goal)
        for name in SECRET.findall(goal):  # Fail now, and not with a form half filled.
            Secrets().resolve(name)
        task = goal if expect is None else _expecting(goal, expect)
        words = ["run", *(["--expect", expect] if expect else []), goal]
        return self._carry_out(lambda: task, Job(name="", task=goal), words, out, retries)

    def call(self, name: str, /, **arguments: object) -> EpisodeResult:
        """Run a workflow by its name."""
        return self.run(call_goal(name, arguments))

    def run_task(self, task: SuiteTask, out: str | Path | None = None) -> EpisodeResult:
        """Set up, do and judge one task of a YAML suite, trying again as `retries` allows."""
        from magnet.tasks.suites import read_suite

        suite = read_suite(task.suite)
        (name,) = suite.select([task.name])
        words = ["sweep", nearby(task.suite), "--tasks", name, "--seed", str(task.seed)]
        job = Job(name="", task=name, seed=task.seed)
        make = partial(suite.tasks[name], task.seed)
        return self._carry_out(make, job, words, out, self.settings.retries)

    def plan(self) -> RunPlan:
        """The plan for a new run folder: this agent's phone, memory and drift."""
        offer = Offer(device=label(self.device.info), memory=str(self.memory.folder))
        return RunPlan.new(_REQUEST, offer, self.memory.snapshot(), self.settings.drift)

    @contextmanager
    def filed(self, job: Job, out: Path | None) -> Iterator[tuple[RunFolder, Job]]:
        """Lock the run folder and add the job to it. On leaving, write the run's reports."""
        path = out or default_path(_REQUEST)
        plan = self.plan()
        with exclusively(path):
            run = RunFolder.find(path, _REQUEST) or RunFolder.create(path, plan)
            try:
                yield run, run.add_job(job)
            finally:
                write_reports(run)

    def handed(self, result: EpisodeResult) -> EpisodeResult:
        """A hook on each result, by which the pytest plugin notices a failure left unread."""
        return result

    def _carry_out(
        self,
        make: Callable[[], Task | str],
        job: Job,
        words: list[str],
        out: str | Path | None,
        retries: int = 0,
    ) -> EpisodeResult:
        """Run the episode and its retries, learn from the last, and write the reports.

        `words` are the arguments of the `magnet` command that would do the same.
        """
        path = Path(out).expanduser().absolute() if out else None
        if path:
            RunFolder.find(path, _REQUEST)  # Refuse a wrong folder before the phone is opened.
        written, device, memory, settings = self.written(), self.device, self.memory, self.settings
        policies = TieredPolicies(settings, self._models, memory, memory.snapshot(), self._own)
        again = None if self._own else repeating(words, settings, device.info)
        episodes: list[Episode] = []

        def attempt(job: Job, folder: Path) -> Finished:
            facts = {"drift": settings.drift, "again": again}
            event_log = EventLog(
                folder, job, device.info, policies.model_name, self._watch, **facts
            )
            episodes.append(
                Episode(
                    make(),
                    device,
                    policies,
                    event_log,
                    Budget.of(settings),
                    self._user,
                    Rules.of(settings),
                )
            )
            with calls_kept(self._models, folder):
                return episodes[-1].run()

        def may_repeat() -> bool:
            is_set_up = job.seed is not None
            if not is_set_up and (irreversible := episodes[-1].irreversible_effect()):
                logger.warning("It is not tried again, since it took a step that {}.", irreversible)
                return False
            return episodes[-1].bad_input is None

        with self.filed(job, path) as (run, job), memory.beside(written):
            with_retries(partial(attempt, job), run.episode(job), retries, device, may_repeat)
            bad_input = episodes[-1].bad_input
            episodes.clear()  # Learning reads their screens from the folder.
            if settings.learn:
                with calls_kept(self._models, run.episode(job)):
                    learn_from(run.log(job), run.plan.id, memory, self._models)
        if bad_input:
            raise bad_input
        return self.handed(result_in(run, run.log(job)).inside(run.path))


def _expecting(goal: str, text: str) -> Task:
    from magnet.tasks.yaml.suite import expect_task

    return expect_task(goal, text, DEFAULT_STEPS)


def _prepare_recall() -> None:
    """Load what the first decision needs, while the phone is starting its server."""
    from magnet.memory.lexicon.files import languages
    from magnet.memory.workflows import sandbox

    sandbox.start()
    import_module("magnet.policies.recall")
    languages()


def checked_goal(goal: str) -> str:
    if not goal.strip():
        raise InputError('The goal is empty. Say what to do, such as "Turn wifi off."')
    if len(goal) > MAX_GOAL:
        raise InputError(f"The goal is longer than the limit of {MAX_GOAL:,} characters.")
    if any("\ud800" <= char <= "\udfff" for char in goal):
        raise InputError("The goal is not UTF-8 text. Set your terminal to UTF-8.")
    return goal.strip()
