"""Look for a missing target in ways that are harmless and can be undone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from magnet.device import Action, Direction, Element, Point, Screen
from magnet.memory import Memory
from magnet.memory.workflows.steps import Act, Read
from magnet.policies.recall.prompts import declining_button, is_permission_request
from magnet.policies.risk import harm_of

_MENUS = re.compile(
    r"more(?: options| actions)?|(?:overflow |options )?menu|options|overflow"
    r"|(?:open |show )?(?:navigation )?(?:drawer|menu)|更多(?:选项)?|菜单",
    re.IGNORECASE,
)
_OPPOSITE: dict[Direction, Direction] = {
    "down": "up",
    "up": "down",
    "left": "right",
    "right": "left",
}
_MOST_SCROLLS = 40
_MOST_REPEATS = 3
BACK = Action(action_type="navigate_back")
WAIT = Action(action_type="wait")


@dataclass(frozen=True)
class Search:
    """What has been tried since the last step. `opened` is what a menu or link was opened from."""

    tried: tuple[str, ...] = ()
    scrolled_from: tuple[object, ...] | None = None
    opened: tuple[object, ...] | None = None

    def then(self, attempt: str) -> "Search":
        return Search((*self.tried, attempt))

    @property
    def found_new_way(self) -> bool:
        return self.opened is not None


@dataclass(frozen=True)
class Probe:
    action: Action
    search: Search
    reason: str


def tap(point: Point) -> Action:
    return Action(action_type="click", x=point.x, y=point.y)


def clear_the_way(screen: Screen, search: Search, *, dialog_expected: bool) -> Probe | None:
    """Close a prompt that the demonstration did not meet."""
    button = declining_button(screen)
    if button and search.tried.count("prompt") < _MOST_REPEATS:
        after = replace(search, tried=(*search.tried, "prompt"))
        return Probe(tap(button.bounds.centre), after, f"dismiss the prompt with “{button.label}”")
    foreign = is_permission_request(screen)
    if foreign and not dialog_expected and "dialog" not in search.tried:
        return Probe(BACK, search.then("dialog"), "close the request without granting it")
    return None


def scroll_on(screen: Screen, search: Search, directions: Sequence[Direction]) -> Probe | None:
    """Scroll each way in turn until the screen stops moving."""
    lists = [element for element in screen.page.elements if element.scrollable]
    if not lists or len(search.tried) > _MOST_SCROLLS:
        return None
    if search.scrolled_from == screen.page.content:
        search = search.then(f"end of {search.tried[-1]}")
    for direction in directions:
        if f"end of {direction}" not in search.tried:
            main = max(reversed(lists), key=lambda element: element.bounds.area)
            x, y = screen.page.aim(main) or main.bounds.centre
            action = Action(action_type="scroll", direction=direction, x=x, y=y)
            after = replace(search.then(direction), scrolled_from=screen.page.content)
            return Probe(action, after, f"scroll {direction}")
    return None


def another_tab(screen: Screen, search: Search) -> Probe | None:
    """What is picked by its name may be under any tab, so look under each once."""
    bars = (e for e in screen.page.elements if e.class_name.endswith(("TabWidget", "TabLayout")))
    tabs = [e for bar in bars for e in screen.descendants(bar) if e.parent == bar.index]
    named = {f"tab {texts[0]}": tab for tab in tabs if (texts := screen.page.labels(tab))}
    seen = [name for name, tab in named.items() if tab.selected or name in search.tried]
    for name, tab in named.items():
        if name not in seen and tab.clickable and not harm_of(screen, tab):
            after = Search(("wait", *seen, name))
            return Probe(tap(tab.bounds.centre), after, f"look under the {name}")
    return None


def look_further(step: Act | Read, screen: Screen, search: Search, memory: Memory) -> Probe | None:
    if search.opened is not None and search.opened != screen.page.content:
        return Probe(BACK, Search(search.tried), "it is not in there, so go back")
    if screen.package == step.package or not step.package:
        if screen.keyboard and "keyboard" not in search.tried:
            return Probe(BACK, search.then("keyboard"), "close the keyboard")
        if probe := _scroll_or_open(step, screen, search, memory):
            return probe
    if "wait" not in search.tried:
        tried = (*search.tried, "wait", *(f"end of {direction}" for direction in _OPPOSITE))
        return Probe(WAIT, Search(tried), "wait for it")
    return None


def _scroll_or_open(
    step: Act | Read, screen: Screen, search: Search, memory: Memory
) -> Probe | None:
    """Try first what is likelier: rows move along their list, and buttons move into menus."""
    direction = step.scrolls or "down"
    scroll = scroll_on(screen, search, (direction, _OPPOSITE[direction]))
    if scroll and (step.scrolls or search.scrolled_from):
        return scroll
    if search.scrolled_from:
        search = search.then(f"end of {search.tried[-1]}")
    for door in () if screen.page.dialog else _doors(step, screen, memory):
        attempt = f"open {door.label}"
        if attempt not in search.tried and not harm_of(screen, door):
            after = replace(search.then(attempt), opened=screen.page.content)
            return Probe(tap(door.bounds.centre), after, f"look in “{door.label}”")
    return scroll


def _doors(step: Act | Read, screen: Screen, memory: Memory) -> Iterator[Element]:
    """Menus, and controls that are remembered to have brought the target up."""
    wanted = {v.look.label for v in memory.target(step.target).variants} if step.target else set()
    wanted.discard("")
    if not wanted:
        return
    yield from (e for e in screen.page.elements if any(map(_MENUS.fullmatch, e.labels)))
    for transition in memory.transitions(screen.package):
        if transition.leads and transition.target and wanted & set(transition.appeared):
            match = memory.target(transition.target).find(screen)
            if match and match.certain and match.element:
                yield match.element
