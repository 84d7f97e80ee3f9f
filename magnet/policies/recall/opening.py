"""After opening an app, bring up the page that was shown, with its whole list."""

from dataclasses import replace

from magnet.device import Action
from magnet.policies.recall import start
from magnet.policies.recall.knowledge import target_of
from magnet.policies.recall.probe import BACK, Attempts, Probe
from magnet.policies.recall.progress import Halt, Move, Progress, Taken
from magnet.policies.recall.recovery import MOST_BACKS, Recovery
from magnet.policies.recall.scrolling import scroll_on
from magnet.policies.recall.similar import known_similar_controls


def go_to_start(recovery: Recovery, progress: Progress, opening: Taken) -> Move | Halt | None:
    """None once the next step may be taken."""
    screen, shown, tried = recovery.screen, opening.call.cue.heading, progress.attempts.tried

    def attempt(name: str, action: Action, reason: str) -> Move:
        return recovery.probe(progress, Probe(action, progress.attempts.then(name), reason))

    if not opening.call.is_remembered:
        if screen.page.is_home and "up a page" in tried:
            return _reopen(recovery, progress, opening)
        back = None if progress.helped or screen.page.dialog else recovery.way_back(progress)
        return recovery.probe(progress, back) if back else None
    if shown is None:
        return _to_top(recovery, progress)
    if screen.package != opening.call.cue.package:
        return _reopen(recovery, progress, opening) if "back" in tried else recovery.clear(progress)
    box = None if start.SEARCHING in shown else start.filled_search(screen)
    if box and not progress.helped and "search" not in tried and (at := screen.page.aim(box)):
        x, y = at
        erase = Action(action_type="input_text", x=x, y=y, text="", clear_text=True)
        return attempt("search", erase, "clear the search that was left")
    if screen.keyboard and tried[-1:] == ("search",):
        return attempt("keyboard", BACK, "close the keyboard")
    if not start.is_elsewhere(screen, shown) or _is_a_tab_away(recovery, progress):
        return _to_top(recovery, progress)
    if move := recovery.clear(progress):
        return move
    if progress.helped or start.holds_entry(screen) or tried.count("back") >= MOST_BACKS:
        return None if progress.is_reversible else Halt(start.ELSEWHERE)
    return attempt("back", BACK, "it opened on another page: go back")


def _reopen(recovery: Recovery, progress: Progress, opening: Taken) -> Move:
    """Back has left the app, so the page that looked strange was its first, redesigned."""
    cue = opening.call.cue.model_copy(update={"heading": None})
    any_page = replace(opening.call, cue=cue, is_remembered=True)
    again = replace(opening, call=any_page, screen=recovery.screen)
    probe = Probe(opening.action, Attempts(), "that was its first page: open it again")
    return recovery.probe(replace(progress, last=again, checked=False, opening=again), probe)


def _is_a_tab_away(recovery: Recovery, progress: Progress) -> bool:
    target = target_of(progress.todo[0], recovery.memory) if progress.is_reversible else None
    match = target.find(recovery.screen) if target else None
    element = match.element if match and match.certain else None
    return element is not None and start.is_tab(recovery.screen, element)


def _to_top(recovery: Recovery, progress: Progress) -> Move | None:
    """Places are counted from the top of the list."""
    call = progress.todo[0]
    if progress.helped or not (call.aim and call.aim.nth):
        return None
    rows = known_similar_controls(recovery.screen, target_of(call, recovery.memory))
    probe = scroll_on(recovery.screen, progress.attempts, ["up"], rows)
    return recovery.probe(progress, probe) if probe else None
