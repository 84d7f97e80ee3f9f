"""Reduce a trajectory to the steps that mattered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, takewhile, zip_longest

from magnet.device import Action, Direction, Element, Screen, Step, Trajectory
from magnet.device.page.tree import is_slider
from magnet.memory import lexicon
from magnet.memory.lexicon import concepts
from magnet.memory.targets.traits import label_of
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.recall.banner import without_goal
from magnet.policies.recall.scrolling import OPPOSITE, SIDEWAYS
from magnet.policies.recall.start import heading, is_elsewhere
from magnet.policies.recall.widgets import is_wheel


@dataclass(frozen=True)
class Shown:
    """An action between two screens. `scrolled` is the way that led to its element.

    `checks` are the texts that the user marked on the screen after it.
    """

    before: Screen
    action: Action
    after: Screen | None
    scrolled: Direction | None = None
    passed: tuple[Screen, ...] = ()
    checks: tuple[str, ...] = ()

    @cached_property
    def element(self) -> Element | None:
        point = self.action.point
        if point is None or self.action.action_type == "scroll":
            return None
        fields = [e for e in self.before.page.elements if e.editable and e.bounds.contains(point)]
        if fields and self.action.action_type == "input_text":
            return fields[-1]
        smallest = self.before.at(point)
        aimed = [e for e in self.before.page.elements if e.bounds.centre == point]
        is_overlapped = smallest and not any(e.bounds.encloses(smallest.bounds) for e in aimed)
        if aimed and is_overlapped and self.before.page.aim(aimed[-1]) == point:
            return aimed[-1]  # its very centre was hit, through something that overlaps it
        return smallest

    @property
    def changed(self) -> bool:
        return self.after is not None and self.before.page.content != self.after.page.content

    @property
    def only_closes_keyboard(self) -> bool:
        before, after = self.before, self.after
        is_closed = after and before.keyboard and not after.keyboard
        return bool(after and is_closed and before.page.texts <= after.page.texts)

    def does(self, *action_types: str) -> bool:
        return self.action.action_type in action_types


def tidy(trajectory: Trajectory) -> list[Shown]:
    """The way to each check is tidied apart, so that a page opened for one is no detour."""
    kept: list[Shown] = []
    start = 0
    for at, step in enumerate(trajectory.steps):
        if step.check:
            end = Step(step.screen, Action(action_type="status", goal_status="complete"))
            kept += _tidy(replace(trajectory, steps=(*trajectory.steps[start:at], end)))
            kept[-1:] = [replace(last, checks=(*last.checks, step.check)) for last in kept[-1:]]
            start = at + 1
    return kept + _tidy(replace(trajectory, steps=trajectory.steps[start:]))


def _tidy(trajectory: Trajectory) -> list[Shown]:
    steps = [
        replace(step, screen=without_goal(step.screen, trajectory.goal))
        for step in _in_their_apps(trajectory.steps)
        if step.action.action_type != "wait"
    ]
    afters = [step.screen for step in steps[1:]]
    shown = [Shown(s.screen, s.action, after) for s, after in zip_longest(steps, afters)]
    kept = [step for step in shown if not step.does("status") and not _is_idle(step)]
    opened = with_apps_opened(_from_first_pages(with_apps_opened(kept)))
    direct = _without_detours(_without_slips(opened, trajectory.goal))
    return list(_without_scrolls(_without_typos(_with_whole_entries(_with_whole_turns(direct)))))


def _in_their_apps(steps: Sequence[Step]) -> Iterator[Step]:
    """Where two apps share the screen, a step is about the one touched next, or else last."""
    points = [step.action.point for step in steps]
    touched = [
        point and step.screen.window_at(point) for step, point in zip(steps, points, strict=True)
    ]
    packages = [window.package if window else "" for window in touched]
    for at, step in enumerate(steps):
        nearest = chain(islice(packages, at, None), reversed(packages))
        yield replace(step, screen=step.screen.page.of_app(nearest))


def _is_idle(step: Shown) -> bool:
    """A tap on nothing, or a Back that at most closed the keyboard, as recall does by itself."""
    before, after = step.before, step.after
    if after is None:
        return False
    if step.does("navigate_back"):
        return step.only_closes_keyboard or (not step.changed and before.image == after.image)
    if not step.does("click") or step.changed or step.element is None:
        return False
    around = (step.element, *before.ancestors(step.element))
    inert = not any(element.clickable or element.checkable for element in around)
    return inert and any(e.clickable for e in before.page.elements) and before.image == after.image


def with_apps_opened(steps: list[Shown]) -> list[Shown]:
    """However an app was found on the launcher, it is opened by its name."""
    kept: list[Shown] = []
    for step in steps:
        label = step.element.label if step.element else ""
        leaves = step.after is not None and not step.after.page.is_home
        if step.before.page.is_home and step.does("click") and leaves and label:
            step = replace(step, action=Action(action_type="open_app", app_name=label))
        while kept and step.does("open_app") and _leads_nowhere(kept[-1]):
            kept.pop()
        kept.append(step)
    return kept


def _from_first_pages(steps: list[Shown]) -> list[Shown]:
    """Drop the way back from the page where an app had been left, which recall goes by itself."""
    kept: list[Shown] = []
    for step in steps:
        erases = step.does("input_text") and step.action.text == ""
        is_back = kept and kept[-1].does("open_app") and (_returns(step) or erases)
        if is_back and step.after and is_elsewhere(step.before, heading(step.after)):
            kept[-1] = replace(kept[-1], after=step.after)
        else:
            kept.append(step)
    return kept


def _leads_nowhere(step: Shown) -> bool:
    on_launcher = step.before.page.is_home and not irreversible_effect(step.action, step.before)
    leaves_app = step.does("navigate_back") and step.after is not None and step.after.page.is_home
    return on_launcher or leaves_app or step.does("navigate_home", "open_app")


def _without_slips(steps: list[Shown], goal: str) -> list[Shown]:
    """Drop a switch that was flipped and flipped back, unless the goal speaks of it."""
    kept: list[Shown] = []
    for step in steps:
        switch = step.before.page.switch(step.element) if step.element else None
        is_undone = kept and step.after and kept[-1].before.page.content == step.after.page.content
        named = switch and concepts(label_of(step.before, switch)) & concepts(goal)
        if switch and is_undone and step.changed and not named:
            kept.pop()
        else:
            kept.append(step)
    return kept


def _without_detours(steps: list[Shown]) -> list[Shown]:
    """Drop each look at another page that went straight back."""
    kept: list[Shown] = []
    for step in steps:
        start = len(kept) - 1
        while start >= 0 and kept[start].does("scroll"):
            start -= 1
        if start >= 0 and _returns(step) and _only_looked(kept[start], step):
            del kept[start:]
        else:
            kept.append(step)
    return kept


def _returns(step: Shown) -> bool:
    up = step.element is not None and lexicon.goes_back(step.element.description)
    return step.does("navigate_back") or (step.does("click") and up)


def _only_looked(out: Shown, back: Shown) -> bool:
    if not out.does("click") or out.element is None or back.after is None or out.after is None:
        return False
    left = len(out.before.page.texts & out.after.page.texts) * 2 <= len(out.before.page.texts)
    safe = not irreversible_effect(out.action, out.before) and not out.before.page.switch(
        out.element
    )
    return left and safe and out.before.page.content[1:] == back.after.page.content[1:]


def _with_whole_entries(steps: list[Shown]) -> list[Shown]:
    """Tapping a field, typing, and typing it over again are one entry."""
    kept: list[Shown] = []
    for step in steps:
        if step.does("input_text") and step.action.point is None:
            step = _aimed_at_focus(step)
        while kept and step.does("input_text") and _same_field(kept[-1], step):
            last = kept[-1]
            if last.does("input_text") and not step.action.clear_text:
                if last.action.text is None or step.action.text is None:
                    break
                text = last.action.text + step.action.text
                step = replace(step, action=last.action.model_copy(update={"text": text}))
            point = {"x": last.action.x, "y": last.action.y}
            step = replace(
                kept.pop(), action=step.action.model_copy(update=point), after=step.after
            )
        kept.append(step)
    return kept


def _without_typos(steps: list[Shown]) -> list[Shown]:
    """An entry that was typed over later, with nothing but other entries between, never counted."""
    kept: list[Shown] = []
    for step in steps:
        if step.does("input_text") and step.action.clear_text:
            entries = takewhile(lambda other: other.does("input_text", "scroll"), reversed(kept))
            slips = [other for other in entries if _same_field(other, step)]
            if slips:
                kept = [other for other in kept if not any(other is slip for slip in slips)]
        kept.append(step)
    return kept


def _with_whole_turns(steps: list[Shown]) -> list[Shown]:
    """However many strokes and taps turned a wheel, they are one step."""
    kept: list[Shown] = []
    for step in steps:
        wheel, last = wheel_of(step), kept and wheel_of(kept[-1])
        if wheel and last and wheel.bounds == last.bounds:
            step = replace(kept.pop(), after=step.after)
        kept.append(step)
    return kept


def wheel_of(step: Shown) -> Element | None:
    point = step.action.point
    wheels = (e for e in step.before.page.elements if point and is_wheel(e))
    return next((wheel for wheel in wheels if point and wheel.bounds.contains(point)), None)


def _aimed_at_focus(step: Shown) -> Shown:
    field = step.before.focused_field
    if field is None:
        return step
    x, y = field.bounds.centre
    return replace(step, action=step.action.model_copy(update={"x": x, "y": y}))


def _same_field(first: Shown, second: Shown) -> bool:
    one, other = first.element, second.element
    if not first.does("click", "input_text") or one is None or other is None:
        return False
    if not (one.editable and other.editable) or first.before.package != second.before.package:
        return False
    if (one.label, one.resource_id) != (other.label, other.resource_id):
        return False
    is_taken = first.action.text and not other.value and other.text != first.action.text
    if is_taken and (first.before.page.texts != second.before.page.texts or not other.password):
        return False  # the app took it and asks anew, as for an old PIN and a new one
    return one.bounds == other.bounds or bool(one.label and other.focused)


def _without_scrolls(steps: list[Shown]) -> Iterator[Shown]:
    """Recall scrolls until a target appears, so only the direction is kept."""
    scrolls: list[Shown] = []
    for step in steps:
        if _reveals(step):
            scrolls.append(step)
        elif scrolls and (step.element or step.does("answer")):
            passed = tuple(scroll.before for scroll in scrolls)
            yield replace(step, scrolled=_reveals(scrolls[0]), passed=passed)
            scrolls = []
        else:
            yield from (*scrolls, step)
            scrolls = []
    yield from scrolls


def _reveals(step: Shown) -> Direction | None:
    if wheel_of(step):
        return None
    if step.does("scroll"):
        return step.action.direction
    direction, element, page = step.action.direction, step.element, step.before.page
    if not step.does("swipe") or not direction or (element and is_slider(page.holder(element))):
        return None
    scroller = element and (element if element.scrollable else page.lists.scroller(element))
    is_strip = scroller and scroller.bounds.height * 2 < step.before.height
    moves_list = direction in SIDEWAYS or (
        scroller and is_strip and page.lists.is_sideways(scroller)
    )
    return OPPOSITE[direction] if moves_list else None
