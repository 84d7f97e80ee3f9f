"""Before a model picks a row for something that cannot be undone, look for another of its name.

A model sees one screen of a list. So its tap is held back while the list is looked through, and is
then sent to the same row. To the model it is as if that tap had been sent at once.
"""

from dataclasses import dataclass, field, replace

from magnet.device import Action, Element, Point, Screen, Step
from magnet.device.page.text import fold, mentions, plain
from magnet.memory import lexicon
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.protocol import Continuing, Decision, Policy, Situation
from magnet.policies.recall.duplicates import Census
from magnet.policies.recall.probe import Attempts, Probe
from magnet.policies.recall.scrolling import scroll_on

_MOST_SCROLLS = 30  # They are steps of the model's, and count against its budget.
_SEVERAL = (
    "{count} rows of this list are called “{name}”. Go on only if the goal says which is meant, "
    "or means them all"
)
_UNSURE = (
    "the list could not be looked through for a second row called “{name}”. Go on only once you "
    "know that there is none, as by a search"
)


@dataclass
class _Detour:
    """From the step numbered `began`, at which a model chose to touch the row that shows `name`."""

    began: int
    screen: Screen
    decision: Decision
    action: Action
    name: Element
    census: Census = field(default_factory=Census)
    attempts: Attempts = field(default_factory=Attempts)

    def rows(self, screen: Screen) -> list[Element]:
        page, name = screen.page, self.name
        return [
            element
            for element in page.elements
            if (element.class_name, element.resource_id) == (name.class_name, name.resource_id)
            and plain(element.label) == plain(name.label)
            and page.lists.scroller(element)
        ]

    def touch(self, screen: Screen) -> Action | None:
        """The model's own, where its row is in view again and that reaches the same control."""
        (x, y), was = self.action.point or self.name.bounds.centre, self.name.bounds
        meant, lists = self.screen.page.at(Point(x, y)), screen.page.lists
        for row in self.rows(screen):
            point = Point(x + row.bounds.left - was.left, y + row.bounds.top - was.top)
            reached = screen.page.at(point)
            is_in_row = reached and lists.row_around(reached) == lists.row_around(row)
            if is_in_row and _sort(reached) == _sort(meant):
                return self.action.model_copy(update=point._asdict())
        return None


class LookingThrough:
    """Where a second row has the name, the tap is refused once, and the model is told why."""

    def __init__(self, planner: Policy) -> None:
        self._planner = planner
        self._detour: _Detour | None = None
        self._past: list[tuple[int, int, Step]] = []  # Each detour's steps, and what it stands for.
        self._lists: dict[tuple[str, str], Census] = {}
        self._told: set[str] = set()
        self._refusal: tuple[int, str] | None = None

    def decide(self, situation: Situation) -> Decision:
        return self._guarded(self._planner.decide(self._as_seen(situation)), situation)

    def carry_on(self, situation: Situation) -> Decision | None:
        if self._detour and (step := self._go_on(self._detour, situation)):
            return step
        planner = self._planner
        step = (
            planner.carry_on(self._as_seen(situation)) if isinstance(planner, Continuing) else None
        )
        return step and self._guarded(step, situation)

    def _as_seen(self, situation: Situation) -> Situation:
        history = list(situation.history)
        for began, ended, step in reversed(self._past):
            history[began:ended] = [step]
        seen = replace(situation, history=tuple(history))
        if self._refusal and self._refusal[0] == len(situation.history):
            problem = f"The last action was refused: {self._refusal[1]}."
            return replace(seen, problem=problem, refused=True)
        return seen

    def _guarded(self, decision: Decision, situation: Situation) -> Decision:
        action, screen = decision.action, situation.screen
        is_models = decision.by in ("model", "look-ahead")
        name = _name_picked(action, situation) if action and is_models else None
        if action is None or name is None or plain(name.label) in self._told:
            return decision
        detour = _Detour(len(situation.history), screen, decision, action, name)
        known = self._lists.get((screen.package, screen.page.title), Census())
        if known.count(detour.rows) == 1:
            return decision
        self._detour = detour
        return self._go_on(detour, replace(situation, problem=None)) or decision

    def _go_on(self, detour: _Detour, situation: Situation) -> Decision | None:
        """The next scroll, the tap itself, or None where the model is to be told."""
        screen, taken = situation.screen, len(situation.history) - detour.began
        scroller = _scroller_like(screen, detour)
        if situation.problem or scroller is None or taken >= _MOST_SCROLLS:
            return self._refuse(detour, situation, _UNSURE)
        if not detour.census.is_whole:
            census, attempts, probe = detour.census.further(screen, scroller, detour.attempts)
            detour.census, detour.attempts = census, attempts if probe else Attempts()
            if probe:
                return _scrolling(detour, probe)
            self._lists[screen.package, detour.screen.page.title] = census
        if detour.census.count(detour.rows) > 1:
            return self._refuse(detour, situation, _SEVERAL)
        if touch := detour.touch(screen):
            self._end(detour, len(situation.history) + 1)
            return replace(detour.decision, action=touch)
        probe = scroll_on(screen, detour.attempts, ("up",), [scroller, *detour.rows(screen)])
        return _scrolling(detour, probe) if probe else self._refuse(detour, situation, _UNSURE)

    def _refuse(self, detour: _Detour, situation: Situation, why: str) -> Decision | None:
        name, ended = detour.name.label, len(situation.history)
        self._told.add(plain(name))
        self._refusal = ended, why.format(name=name, count=detour.census.count(detour.rows))
        self._end(detour, ended)
        return None

    def _end(self, detour: _Detour, ended: int) -> None:
        self._detour = None
        if ended > detour.began:
            self._past.append((detour.began, ended, Step(detour.screen, detour.action)))


def _name_picked(action: Action, situation: Situation) -> Element | None:
    """The words of the goal in the row that is touched, where that row's list goes out of view.
    Of two such rows in view, the model sees the choice."""
    screen, goal = situation.screen, situation.goal
    page, is_touch = screen.page, action.action_type in ("click", "long_press")
    touched = page.at(action.point) if is_touch and action.point else None
    row = (
        touched
        and not page.is_home
        and page.lists.scroller(touched)
        and page.lists.row_around(touched)
    )
    if not row or not (lexicon.irreversible(goal) or irreversible_effect(action, screen)):
        return None
    parts = (e for e in page.tree.inside(row) if e.label and not e.editable)
    named = (e for e in parts if mentions(fold(goal), fold(e.label)))
    return next(
        (e for e in named if page.count(e.label) == 1 and not lexicon.is_common(e.label)), None
    )


def _scroller_like(screen: Screen, detour: _Detour) -> Element | None:
    own = detour.screen.page.lists.scroller(detour.name) or detour.name
    scrollers = filter(screen.page.tree.scrolls, screen.page.elements)
    alike = (one for one in scrollers if _sort(one)[:2] == _sort(own)[:2])
    return max(alike, key=lambda one: one.bounds.overlap(own.bounds).area, default=None)


def _sort(element: Element | None) -> tuple[str, ...]:
    return (element.class_name, element.resource_id, element.label) if element else ()


def _scrolling(detour: _Detour, probe: Probe) -> Decision:
    detour.attempts = probe.attempts
    reason = f"Look through the list for a second “{detour.name.label}”"
    return Decision(probe.action, detour.decision.by, reason, aside=True)
