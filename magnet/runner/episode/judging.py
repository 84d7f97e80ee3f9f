"""Have a goal judged, and add to an episode's ending all that else is known of it."""

from time import monotonic, sleep

from magnet.runner.episode import verdicts
from magnet.runner.episode.events import Finished
from magnet.runner.episode.repairs import repairs_in
from magnet.runner.episode.state import EpisodeState
from magnet.tasks.protocol import Explained, NamesApps, ReadsFields, Watched

GOOD = ("passed", "unverified")
_BETWEEN_JUDGEMENTS = 0.25  # seconds


def judge(state: EpisodeState) -> Finished:
    """The verdict on the latest brief: the task's, or else the user's.

    A crash is looked for first, so that nobody is asked whether it worked.
    """
    task, brief, goal, ask = state.task, state.brief, state.goal, state.user.ask
    if not brief.is_last or (ask and state.evidence.check()):
        ask = None
    if task is None or not brief.is_checked:
        return verdicts.unchecked(ask)
    deadline = monotonic() + brief.patience
    while (score := task.judge(state.device, goal.answer if goal else None)) != 1:
        if monotonic() >= deadline or state.evidence.crash:
            break
        sleep(_BETWEEN_JUDGEMENTS)
        state.observe()
    held = task.held if isinstance(task, ReadsFields) else ()
    if score == 1 and state.idle_score != 1 and verdicts.were_typed(held, state.history):
        return verdicts.unchecked(ask, verdicts.ONLY_TYPED)
    miss = task.miss if isinstance(task, Explained) else None
    why = verdicts.in_words(miss, state.secret_names()) if miss else None
    ending = verdicts.judged(score, state.idle_score, ask, why) if goal else verdicts.observed(why)
    return ending.model_copy(update={"place": miss.place}) if miss else ending


def with_changes(state: EpisodeState, ending: Finished) -> Finished:
    """Add what a failed or stuck episode changed on the phone, where the task can tell."""
    if ending.outcome not in ("failed", "stuck") or not isinstance(state.task, Watched):
        return ending
    changes = tuple(map(state.without_secrets, state.task.changes(state.device)))
    return ending.model_copy(update={"changes": changes})


def with_evidence(state: EpisodeState, ending: Finished) -> Finished:
    """Overturn the ending for a crash, or a repair that the rules refuse. Call before teardown."""
    evidence = state.evidence
    if ending.outcome != "error":
        evidence.doubt_apps()
    if crash := evidence.check(waits=ending.outcome != "error"):
        ending = verdicts.crashed(ending, crash)
    repairs = sum(1 for goal in state.goals for _ in repairs_in(goal.decisions))
    if repairs and not state.rules.accepts_repairs:
        ending = verdicts.held_back(ending, repairs)
    if ending.outcome in GOOD:
        return ending
    return ending.model_copy(update={"logcat": evidence.keep_log()})


def with_totals(state: EpisodeState, ending: Finished, teardown_problem: str | None) -> Finished:
    """Add the answer, the cost, the warnings and the videos of the whole episode."""
    answers = [goal.answer for goal in state.goals if goal.answer is not None]
    warnings = filter(None, (*state.evidence.warnings, *_new_dialogs(state), teardown_problem))
    totals = {
        "answer": answers[-1] if answers else None,
        "spend": state.spend(),
        "seconds": state.seconds(),
        "warning": " ".join(warnings) or None,
        "videos": tuple(state.evidence.videos),
    }
    return ending.model_copy(update=totals)


def _new_dialogs(state: EpisodeState) -> list[str]:
    """For a test, a new dialog may be a regression, though the task was done."""
    answers = dict.fromkeys(reason for goal in state.goals for reason in goal.dialogs)
    if not answers or not isinstance(state.task, NamesApps):
        return []
    return ["A dialog came up that the workflow does not have.", *(f"{one}." for one in answers)]
