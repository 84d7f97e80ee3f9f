"""What a reader needs to know of an episode first: where it went wrong, and what was repaired."""

from collections.abc import Iterator

from magnet.device import Outcome
from magnet.device.protocol import Crash
from magnet.device.screen import short_id
from magnet.memory import Appearance
from magnet.memory.record import Record
from magnet.runner.episode.events import EpisodeLog, GoalLog, Stepped
from magnet.runner.episode.repairs import Kind, repairs_of
from magnet.runner.reports.functions import function_names

_CHANGES: dict[Kind, str] = {"route": "reached another way", "model": "left to the model"}


class Repaired(Record):
    """`step` counts from 1, and `line` is the workflow's. `fate` says why it is `kept` or not."""

    step: int
    kind: Kind
    control: str
    change: str
    line: str
    kept: bool
    fate: str

    def __str__(self) -> str:
        at = ", ".join(filter(None, (f"step {self.step}", self.line)))
        return f"{self.control}: {self.change} ({at}). {self.fate}"


class Attempt(Record):
    """A try that did not pass, before an episode's last."""

    outcome: Outcome
    reason: str
    where: str | None
    crash: Crash | None
    logcat: str | None
    folder: str


def failing_step(log: EpisodeLog) -> int | None:
    """The step, from 1, at which it stopped, or after which the app crashed."""
    finished, part = log.finished, _last_part(log)
    if finished.outcome in ("passed", "unverified") or not part or not part.steps:
        return None
    if finished.held == "waiting":
        return next((number for number, _ in repairs_of(log)), None)
    numbered = list(enumerate(part.steps, part.first))
    if finished.crash:
        return next((n for n, step in reversed(numbered) if _has_touched(step)), None)
    return None if finished.score is not None else numbered[-1][0]


def where(log: EpisodeLog) -> str | None:
    """The suite's line, the step and the workflow's line, as far as each is known."""
    finished, part, number = log.finished, _last_part(log), failing_step(log)
    if finished.outcome in ("passed", "unverified") or finished.held == "waiting":
        return None
    said = [f"the check at {finished.place}"] if finished.place else []
    if part and part.briefed.goal and (part.briefed.demo or not said):
        goal = part.briefed.demo.replace("-", " ") or "the goal"
        said += [f"{'after ' * bool(said)}{goal} at {part.briefed.place}"] * bool(
            part.briefed.place
        )
    if number:
        said += [f"{'after ' * bool(finished.crash)}step {number}", _line(log, number)]
    return ", ".join(filter(None, said)) or None


def repaired(log: EpisodeLog) -> Iterator[Repaired]:
    for number, kind in repairs_of(log):
        step = log.steps[number - 1]
        repair, decision = step.decision.repair, step.decision
        if repair:
            control = step.sources.names.get(repair.target) or _name(repair.look)
            change = _change(step.sources.replaced, repair.look)
        else:
            control, change = decision.reason, _CHANGES[kind]
        part = next(part for part in reversed(log.parts) if part.first <= number)
        kept, fate = _fate(log, part, number)
        line = _line(log, number)
        yield Repaired(
            step=number, kind=kind, control=control, change=change, line=line, kept=kept, fate=fate
        )


def _fate(log: EpisodeLog, part: GoalLog, number: int) -> tuple[bool, str]:
    learned, is_verified = log.learned, part.ending.lesson in ("checked", "vouched")
    if learned and learned.kept is None:  # The log is from before that was noted.
        if is_verified and not learned.warning:
            return True, "Kept."
    elif learned and number in (learned.kept or ()):
        return True, "Kept, as you approved it." if learned.approved else "Kept."
    is_approved = learned is not None and learned.approved
    if log.waits:
        return False, "Waits for approval."
    if log.finished.held == "refused" or part.ending.outcome not in ("passed", "unverified"):
        why = None if is_approved else "the episode did not pass"
    elif not (is_verified or is_approved):
        why = "no check verified it"
    else:
        why = None if learned else "memory did not learn from this episode"
    return False, f"Not kept: {why or 'it was rolled back before, or memory has no place for it'}."


def _change(before: Appearance | None, after: Appearance) -> str:
    if before is None:
        return f"now {_name(after)}"
    if _name(before) != _name(after):
        return f"{_name(before)} is now {_name(after)}"
    if before.resource_id != after.resource_id:
        old, new = (short_id(appearance.resource_id) or "none" for appearance in (before, after))
        return f"its id {old} is now {new}"
    return "it has moved" if before.bounds != after.bounds else "it looks different"


def _name(appearance: Appearance) -> str:
    return (
        f"“{appearance.label}”"
        if appearance.label
        else short_id(appearance.resource_id) or "an unnamed control"
    )


def _line(log: EpisodeLog, number: int) -> str:
    step, name = log.steps[number - 1], function_names(log)[number - 1]
    if not (step.decision.line and name):
        return ""
    code = f": `{step.sources.code}`" if step.sources.code else ""
    return f"line {step.decision.line} of {name}{code}"


def _last_part(log: EpisodeLog) -> GoalLog | None:
    """None where set-up failed, before the first goal or a later one."""
    return next((part for part in log.parts if part.ending is log.finished), None)


def _has_touched(step: Stepped) -> bool:
    action = step.decision.action
    return (
        step.sent and action is not None and action.action_type not in ("wait", "status", "answer")
    )
