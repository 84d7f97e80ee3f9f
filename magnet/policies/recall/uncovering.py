"""Look for a missing or covered target in ways that can be undone."""

from collections.abc import Iterator
from dataclasses import replace

from magnet.device import Direction, Element, Screen
from magnet.memory import lexicon
from magnet.memory.transitions.maps import AppMap
from magnet.policies.irreversible import irreversible_effect_of
from magnet.policies.recall.calls import Call
from magnet.policies.recall.dialogs import (
    declining_button,
    dismissing_button,
    is_permission_request,
)
from magnet.policies.recall.knowledge import Knowledge, target_of
from magnet.policies.recall.probe import BACK, WAIT, Attempts, Probe, tap
from magnet.policies.recall.scrolling import OPPOSITE, SIDEWAYS, noting_end, scroll, scroll_on
from magnet.policies.recall.similar import known_similar_controls

_MOST_REPEATS = 3
_MOST_NUDGES = 4


def press(screen: Screen, button: Element | None, after: Attempts, reason: str) -> Probe | None:
    """A tap on a button, if it is enabled and the touch would reach it."""
    is_ready = button and screen.page.control(button).enabled
    point = screen.page.aim(button) if button and is_ready else None
    return Probe(tap(point), after, reason) if point else None


def clear_the_way(screen: Screen, attempts: Attempts, *, dialog_expected: bool) -> Probe | None:
    """Close a dialog that the demonstration did not meet."""
    if probe := _dismiss(screen, declining_button(screen), attempts):
        return probe
    foreign = is_permission_request(screen)
    if foreign and not dialog_expected and "dialog" not in attempts.tried:
        return Probe(BACK, attempts.then("dialog"), "close the request without granting it")
    return None


def close_keyboard(screen: Screen, attempts: Attempts) -> Probe | None:
    is_due = screen.keyboard and "keyboard" not in attempts.tried
    return Probe(BACK, attempts.then("keyboard"), "close the keyboard") if is_due else None


def uncover(screen: Screen, element: Element, attempts: Attempts) -> Probe | None:
    """Close the keyboard, scroll the element clear, dismiss its cover, or wait for that to go."""
    page = screen.page
    cover, scroller = page.cover(element), page.lists.scroller(element)
    if cover is None:
        return None
    if cover.bounds == screen.keyboard and (probe := close_keyboard(screen, attempts)):
        return probe
    if scroller and attempts.tried.count("nudge") < _MOST_NUDGES:
        at, middle = element.bounds.centre, scroller.bounds.centre
        is_sideways = page.lists.is_sideways(scroller)
        way: Direction = "down" if (at.x > middle.x if is_sideways else at.y > middle.y) else "up"
        way = SIDEWAYS[way] if is_sideways else way
        stood = noting_end(screen, attempts)
        if probe := scroll(screen, replace(stood, tried=(*stood.tried, "nudge")), scroller, way):
            return probe
        attempts = stood
    bar = cover.element and page.tree.branch(cover.element, element)
    if bar and (probe := _dismiss(screen, dismissing_button(screen, bar), attempts)):
        return probe
    if (
        attempts.tried.count("cover") < _MOST_REPEATS
    ):  # A snackbar or a notification goes by itself.
        return Probe(WAIT, attempts.then("cover"), "wait for it to go")
    return None


def another_tab(screen: Screen, attempts: Attempts) -> Probe | None:
    """What is picked by its name may be under any tab, so look under each once."""
    page = screen.page
    bars = (e for e in page.elements if e.class_name.endswith(("TabWidget", "TabLayout")))
    tabs = [tab for bar in bars for tab in page.tree.children(bar)]
    named = {f"tab {texts[0]}": tab for tab in tabs if (texts := page.labels(tab))}
    seen = [name for name, tab in named.items() if tab.selected or name in attempts.tried]
    for name, tab in named.items():
        if name not in seen and tab.clickable and not irreversible_effect_of(screen, tab):
            return press(screen, tab, Attempts(("wait", *seen, name)), f"look under the {name}")
    return None


def look_further(
    call: Call, screen: Screen, attempts: Attempts, memory: Knowledge, app: AppMap
) -> Probe | None:
    if attempts.opened is not None and attempts.opened != screen.page.content:
        return Probe(BACK, attempts.then("back"), "it is not in there, so go back")
    attempts = noting_end(screen, attempts)
    if screen.package == call.cue.package or not call.cue.package:
        probe = close_keyboard(screen, attempts)
        if probe := probe or _scroll_or_open(call, screen, attempts, memory, app):
            return probe
    return None if "wait" in attempts.tried else Probe(WAIT, attempts.then("wait"), "wait for it")


def scroll_for(call: Call, screen: Screen, attempts: Attempts, memory: Knowledge) -> Probe | None:
    """Scroll each way, beginning as the demonstration did, in the list that has the step's rows."""
    direction = call.cue.scrolls or "down"
    rows = known_similar_controls(screen, target_of(call, memory))
    return scroll_on(screen, attempts, (direction, OPPOSITE[direction]), rows)


def _dismiss(screen: Screen, button: Element | None, attempts: Attempts) -> Probe | None:
    if button is None or attempts.tried.count("offer") >= _MOST_REPEATS:
        return None
    after = replace(attempts.then("offer"), opened=attempts.opened)
    return press(screen, button, after, f"dismiss the dialog with “{button.label}”")


def _scroll_or_open(
    call: Call, screen: Screen, attempts: Attempts, memory: Knowledge, app: AppMap
) -> Probe | None:
    """Try first what is likelier: rows move along their list, and buttons move into menus."""
    further = scroll_for(call, screen, attempts, memory)
    if further and (call.cue.scrolls or attempts.scrolling or not call.is_remembered):
        return further
    for door in () if screen.page.dialog else _doors(call, screen, memory, app):
        attempt = f"open {door.label}"
        if attempt not in attempts.tried and not irreversible_effect_of(screen, door):
            after = replace(attempts.then(attempt), opened=screen.page.content)
            if probe := press(screen, door, after, f"look in “{door.label}”"):
                return probe
    return further


def names_of(call: Call, memory: Knowledge) -> set[str]:
    """What a call's control has been called."""
    if target := target_of(call, memory):
        return {variant.look.label for variant in target.variants} - {""}
    return {call.aim.name} - {""} if call.aim and call.is_literal else set()


def _doors(call: Call, screen: Screen, memory: Knowledge, app: AppMap) -> Iterator[Element]:
    """Menus, and controls that are remembered to have brought the target up. What is held down
    is a row, and lies in neither."""
    if call.verb == "long_press" or not (wanted := names_of(call, memory)):
        return
    yield from (e for e in screen.page.elements if any(map(lexicon.opens_menu, e.labels)))
    for target in (target for target, texts in app.revealed.items() if wanted & texts):
        match = memory.target(target).find(screen)
        if match and match.certain and match.element:
            yield match.element
