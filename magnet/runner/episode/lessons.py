"""The one writer: fold a finished episode into memory, from its folder alone."""

from dataclasses import replace

from loguru import logger

from magnet.device import Fault
from magnet.device.demo import load_demo
from magnet.memory import Memory, Workflow
from magnet.runner.episode.events import EpisodeLog, Learned, Spend, cause_of, conclude
from magnet.runner.episode.mind import Models


def learn_from(log: EpisodeLog, run_id: str, memory: Memory, models: Models | None) -> None:
    """Safe to repeat after a crash: memory takes each origin once."""
    if log.learned and not log.learned.warning:
        return
    origin = f"{log.folder.resolve()} (run {run_id})"
    before = models.spend() if models else Spend()
    workflow = warning = None
    if not memory.has(origin):
        try:
            workflow = _fold(log, origin, memory, models)
        except (Fault, OSError):
            raise
        except Exception as error:  # One odd trajectory must not cost a night's other lessons.
            logger.opt(exception=error).debug("Folding failed")
            warning = f"Nothing was learned: {cause_of(error)}"
    spend = models.spend() - before if models else Spend()
    title = workflow.title if workflow else None
    conclude(log, Learned(workflow=title, warning=warning, spend=spend))


def _fold(log: EpisodeLog, origin: str, memory: Memory, models: Models | None) -> Workflow | None:
    from magnet.policies.learning import fold

    lesson = log.finished.lesson
    if lesson is None or (lesson == "demote" and not log.uses):
        return None
    demo = load_demo(log.folder)
    taken = [step for step in log.steps if step.sent or step.problem]
    steps = tuple(step for step, logged in zip(demo.steps, taken, strict=True) if logged.sent)
    decisions = [step.decision for step in log.steps if step.sent or not step.problem]
    trajectory = replace(demo, steps=steps)
    author = models.author(log.finished.spend) if models else None
    standing = None if lesson == "demote" else lesson
    return fold(memory, origin, trajectory, decisions, standing, author)
