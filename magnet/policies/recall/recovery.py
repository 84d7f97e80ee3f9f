"""Get past what the demonstration did not meet. After someone else's step, leave it to them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from magnet.device import Element, Screen
from magnet.memory import lexicon
from magnet.memory.store.maps import Maps
from magnet.memory.transitions.maps import AppMap
from magnet.policies.recall import start, uncovering
from magnet.policies.recall.calls import Call
from magnet.policies.recall.dialogs import asks_about_more, confirming_button
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.probe import BACK, WAIT, Attempts, Probe
from magnet.policies.recall.progress import Certainty, Halt, Move, Progress
from magnet.policies.recall.wayfinding import towards_control

MOST_BACKS = 6
_MOST_WAITS = 2
_RECENT_COMMANDS = 2


@dataclass(frozen=True)
class Reach:
    """How far to look for a control that is not in view: by the `maps`, and only where it `seeks`.

    Where it is `watched`, someone sees each irreversible step before it is taken.
    """

    maps: Maps = field(default_factory=Maps)
    seeks: Callable[[Call], bool] = lambda _: True
    watched: bool = False


@dataclass(frozen=True)
class Recovery:
    memory: Knowledge
    goal: str
    screen: Screen
    reach: Reach = field(default_factory=Reach)

    def clear(self, progress: Progress) -> Move | None:
        """Answer a dialog that has come up since the demonstration."""
        last = progress.last
        expected = progress.expects_dialog
        if progress.helped or not self.screen.page.dialog:
            return None
        if (
            last
            and last.element
            and not last.call.cue.leads
            and "confirm" not in progress.attempts.tried
        ):
            recent = progress.commands[-_RECENT_COMMANDS:]
            button = (
                None if expected else confirming_button(self.screen, recent, last.call.irreversible)
            )
            asked = " ".join((self.goal, *recent))
            if button and not asks_about_more(self.screen, asked, progress.values):
                after = progress.attempts.then("confirm")
                if yes := uncovering.press(
                    self.screen, button, after, f"confirm with “{button.label}”"
                ):
                    return self.probe(progress, yes)
        due = progress.todo[0].cue if progress.todo else None
        if due and due.package and due.package != self.screen.package:
            expected = False  # it lies over the dialog that was shown
        probe = uncovering.clear_the_way(self.screen, progress.attempts, dialog_expected=expected)
        return self.probe(progress, probe) if probe else None

    def seek(self, progress: Progress, call: Call, problem: str) -> Move | Halt:
        """Look further for a call's element."""
        cue, last = call.cue, progress.last
        if progress.helped and cue.target not in progress.censuses:
            return Halt(problem)
        if not progress.attempts.found_new_way and (move := self.clear(progress)):
            return move
        is_known_elsewhere = self.reach.watched and not self._is_mapped_here(call)
        is_on_the_way = bool(progress.attempts.left)
        way = self._by_map(progress, call) if is_on_the_way or is_known_elsewhere else None
        may_lie_below = any(element.scrollable for element in self.screen.page.elements)
        if way and (is_on_the_way or way.action != BACK or not may_lie_below):
            return self.probe(progress, way, problem)
        if not self.reach.seeks(call):
            return Halt(problem)
        is_going_up = progress.attempts.scrolling and progress.attempts.scrolling[1] == "up"
        if is_going_up or _was_scrolled_past(progress, call):
            call = replace(call, cue=cue.model_copy(update={"scrolls": "up"}))
        probe = uncovering.clear_the_way(self.screen, progress.attempts, dialog_expected=True)
        is_in_app = cue.package in (self.screen.package, "")
        if last:  # before the first step, the screen in front is none of our business
            is_astray = self.reach.watched and not progress.only_navigates
            app = AppMap() if is_astray else self.reach.maps.of(self.screen.package)
            probe = probe or uncovering.look_further(
                call, self.screen, progress.attempts, self.memory, app
            )
        elif is_in_app:
            probe = uncovering.scroll_for(call, self.screen, progress.attempts, self.memory)
        else:
            probe = None
        if progress.is_reversible and cue.pick.by == "label" and is_in_app:
            probe = probe or uncovering.another_tab(self.screen, progress.attempts)
        if probe := probe or self._by_map(progress, call) or self.way_back(progress):
            return self.probe(progress, probe, problem)
        is_left = last and last.call.cue.heading is not None and start.holds_entry(self.screen)
        return Halt(f"{problem}: {start.ELSEWHERE}" if is_left else problem)

    def _by_map(self, progress: Progress, call: Call) -> Probe | None:
        """Elsewhere, a step would no longer be about what was picked or entered on the way here."""
        is_safe = progress.only_navigates and (progress.is_reversible or self.reach.watched)
        is_in_app = call.cue.package in (self.screen.package, "")
        has_begun = progress.last or self.reach.watched
        if not (is_safe and is_in_app and has_begun):
            return None
        app = self.reach.maps.of(self.screen.package)
        return towards_control(app, self.screen, self._names(call), progress.attempts)

    def _is_mapped_here(self, call: Call) -> bool:
        app = self.reach.maps.of(self.screen.package)
        return app.page_of(self.screen) in app.having(self._names(call))

    def _names(self, call: Call) -> set[str]:
        return uncovering.names_of(call, self.memory) if _is_one_control(call) else set()

    def way_back(self, progress: Progress) -> Probe | None:
        """An app whose first page is not known may have opened on another, which has a way up."""
        last, page, tried = progress.last, self.screen.page, progress.attempts.tried
        if last is None or last.call.verb != "open_app" or last.call.is_remembered:
            return None
        has_way_up = page.dialog or any(map(lexicon.goes_back, page.texts))
        is_spent = tried.count("up a page") >= MOST_BACKS
        if not has_way_up or is_spent or start.holds_entry(self.screen):
            return None
        return Probe(BACK, Attempts((*tried, "up a page")), "it opened on another page: go back")

    def uncover(self, progress: Progress, element: Element) -> Move | Halt:
        """Bring out a target that a touch would not reach."""
        page = self.screen.page
        cover = page.cover(element)
        name = cover and cover.element and page.name(cover.element)
        over = f"“{name}”" if name else cover.name if cover else "its own buttons"
        problem = f"“{page.name(element)}” is covered by {over}"
        if move := self.clear(progress):
            return move
        probe = (
            None if progress.helped else uncovering.uncover(self.screen, element, progress.attempts)
        )
        return self.probe(progress, probe, problem) if probe else Halt(problem)

    def wait(self, progress: Progress, problem: str) -> Move | Halt:
        """Give the last step's effect time to show."""
        if progress.helped:
            return Halt(problem)
        if move := self.clear(progress):
            return move
        if progress.attempts.tried.count("effect") >= _MOST_WAITS:
            return Halt(problem)
        probe = Probe(WAIT, progress.attempts.then("effect"), "wait")
        return self.probe(progress, probe, problem)

    def probe(self, progress: Progress, probe: Probe, problem: str = "") -> Move:
        reason = f"{problem}: {probe.reason}" if problem else probe.reason
        after = replace(progress, attempts=probe.attempts)
        if probe.action.direction == "down":
            after = replace(after, above=progress.above | self.screen.page.texts)
        elif probe.action.direction == "up":
            after = replace(after, above=progress.above - self.screen.page.texts)
        return Move(probe.action, after, Certainty.RECOVERING, reason[0].upper() + reason[1:])


def _is_one_control(call: Call) -> bool:
    """Whether it names a control of the app's own, and no row of the user's."""
    aim = call.aim
    if aim is None or aim.beside or aim.nth or aim.row:
        return False
    return aim.is_fixed or (aim.pick is None and call.is_literal)


def _was_scrolled_past(progress: Progress, call: Call) -> bool:
    aim = call.aim
    if aim is None or aim.is_fixed:
        return False
    names = (aim.row.name,) if aim.row else aim.beside or (aim.name,)
    return not progress.above.isdisjoint(names)
