"""Store what a finished episode taught, from its folder alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from loguru import logger

from magnet.device import Fault
from magnet.device.demo import load_demo
from magnet.memory import Memory, UnknownEntry, Workflow
from magnet.memory.store.writer import fingerprint
from magnet.runner.episode.attribution import origins_of
from magnet.runner.episode.events import EpisodeLog, Learned, Spend, cause_of, conclude
from magnet.runner.episode.policies import Models
from magnet.runner.episode.repairs import repairs_of


def learn_from(
    log: EpisodeLog, run_id: str, memory: Memory, models: Models | None, approved: bool = False
) -> None:
    """Safe to repeat after a crash: memory takes each origin once.

    An episode that is held for its repairs teaches nothing until the user has `approved` it.
    """
    if log.learned and not log.learned.warning and not approved:
        return
    before = models.spend() if models else Spend()
    titles, warning = [], None
    kept: list[int] = []
    for goal in log.goals() if approved or not log.finished.held else ():
        goal = _vouched_for(goal) if approved else goal
        origin, earlier = origins_of(goal, run_id)
        is_known = memory.has(origin) or memory.has(earlier)
        try:
            workflow = None if is_known else _learn(goal, origin, memory, models)
        except (Fault, OSError):
            raise
        except Exception as error:  # One odd trajectory must not cost a night's other lessons.
            logger.opt(exception=error).debug("Learning failed")
            warning = f"Nothing was learned: {cause_of(error)}"
        else:
            titles += [workflow.title] if workflow else []
            kept += _kept_repairs(goal, memory, has_new_route=workflow is not None)
    spend = models.spend() - before if models else Spend()
    title = "; ".join(titles) or None
    conclude(
        log,
        Learned(workflow=title, warning=warning, spend=spend, kept=tuple(kept), approved=approved),
    )


def _vouched_for(goal: EpisodeLog) -> EpisodeLog:
    facts = {"outcome": "passed", "lesson": "vouched"}
    return replace(goal, finished=goal.finished.model_copy(update=facts))


def _kept_repairs(goal: EpisodeLog, memory: Memory, has_new_route: bool) -> Iterator[int]:
    """Memory itself is asked, as it passes over an appearance that was rolled back."""
    (part,) = goal.parts
    for number, _ in repairs_of(goal) if goal.finished.lesson in ("checked", "vouched") else ():
        if repair := part.steps[number - part.first].decision.repair:
            forms = {fingerprint(repair.look), fingerprint(repair.look.without_values())}
            with suppress(UnknownEntry):
                if any(fingerprint(v.look) in forms for v in memory.target(repair.target).variants):
                    yield number
        elif has_new_route:
            yield number


def _learn(log: EpisodeLog, origin: str, memory: Memory, models: Models | None) -> Workflow | None:
    from magnet.policies.learning import learn_trajectory

    lesson = log.finished.lesson
    if lesson is None or (lesson == "demote" and not log.uses):
        return None
    demo = load_demo(log.folder)
    taken = [step for step in log.steps if step.sent or step.problem]
    steps = tuple(step for step, logged in zip(demo.steps, taken, strict=True) if logged.sent)
    decisions = [step.decision for step in log.steps if step.sent or not step.problem]
    outcome = "passed" if log.finished.held and lesson == "vouched" else demo.outcome
    trajectory = replace(demo, steps=steps, outcome=outcome)
    if models:
        models.transcript.follow(demo.goal, demo.steps)
    author = models.author(log.finished.spend) if models else None
    standing = None if lesson == "demote" else lesson
    return learn_trajectory(memory, origin, trajectory, decisions, standing, author)
