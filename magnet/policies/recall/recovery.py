"""Get past what the demonstration did not meet. After someone else's step, leave it to them."""

from dataclasses import dataclass, replace

from magnet.device import Element, Screen
from magnet.memory import Memory
from magnet.memory.workflows.steps import Act, Beside, Labelled, Read
from magnet.policies.recall import search, start
from magnet.policies.recall.probe import WAIT, Probe
from magnet.policies.recall.progress import Footing, Halt, Move, Progress
from magnet.policies.recall.prompts import asks_about_more, confirming_button

_MOST_WAITS = 2
_RECENT_COMMANDS = 2


@dataclass(frozen=True)
class Recovery:
    memory: Memory
    goal: str
    screen: Screen

    def clear(self, progress: Progress) -> Move | None:
        """Answer a dialog that has come up since the demonstration."""
        last = progress.last
        expected = progress.expects_dialog
        if progress.helped or not self.screen.page.dialog:
            return None
        if last and last.element and not last.step.leads and "confirm" not in progress.search.tried:
            recent = progress.commands[-_RECENT_COMMANDS:]
            button = None if expected else confirming_button(self.screen, recent, last.step.harm)
            asked = " ".join((self.goal, *recent))
            if button and not asks_about_more(self.screen, asked, last.values.given.values()):
                after = progress.search.then("confirm")
                if yes := search.press(
                    self.screen, button, after, f"confirm with “{button.label}”"
                ):
                    return self.probe(progress, yes)
        due = progress.todo[0].step if progress.todo else None
        if isinstance(due, Act) and due.package and due.package != self.screen.package:
            expected = False  # it lies over the dialog that was shown
        probe = search.clear_the_way(self.screen, progress.search, dialog_expected=expected)
        return self.probe(progress, probe) if probe else None

    def seek(self, progress: Progress, step: Act | Read, problem: str) -> Move | Halt:
        """Look further for a step's element."""
        if progress.helped and (step.target, step.choices[0]) not in progress.censuses:
            return Halt(problem)
        if not progress.search.found_new_way and (move := self.clear(progress)):
            return move
        if _was_scrolled_past(progress, step):
            step = step.model_copy(update={"scrolls": "up"})
        probe = search.clear_the_way(self.screen, progress.search, dialog_expected=True)
        if progress.last:  # before the first step, the screen in front is none of our business
            probe = probe or search.look_further(step, self.screen, progress.search, self.memory)
        elif step.package == self.screen.package:
            probe = search.scroll_for(step, self.screen, progress.search, self.memory)
        else:
            probe = None
        named = isinstance(step.choices[0], Labelled) and step.package == self.screen.package
        if progress.is_harmless and named:
            probe = probe or search.another_tab(self.screen, progress.search)
        if probe:
            return self.probe(progress, probe, problem)
        shown = progress.last.step.heading if progress.last else None
        is_left = shown is not None and start.holds_entry(self.screen)
        return Halt(f"{problem}: {start.ELSEWHERE}" if is_left else problem)

    def uncover(self, progress: Progress, element: Element) -> Move | Halt:
        """Bring out a target that a touch would not reach."""
        page = self.screen.page
        cover = page.cover(element)
        name = cover and cover.element and page.name(cover.element)
        over = f"“{name}”" if name else cover.name if cover else "its own buttons"
        problem = f"“{page.name(element)}” is covered by {over}"
        if move := self.clear(progress):
            return move
        probe = None if progress.helped else search.uncover(self.screen, element, progress.search)
        return self.probe(progress, probe, problem) if probe else Halt(problem)

    def wait(self, progress: Progress, problem: str) -> Move | Halt:
        """Give the last step's effect time to show."""
        if progress.helped:
            return Halt(problem)
        if move := self.clear(progress):
            return move
        if progress.search.tried.count("effect") >= _MOST_WAITS:
            return Halt(problem)
        probe = Probe(WAIT, progress.search.then("effect"), "wait")
        return self.probe(progress, probe, problem)

    def probe(self, progress: Progress, probe: Probe, problem: str = "") -> Move:
        reason = f"{problem}: {probe.reason}" if problem else probe.reason
        after = replace(progress, search=probe.search)
        if probe.action.direction == "down":
            after = replace(after, above=progress.above | self.screen.page.texts)
        elif probe.action.direction == "up":
            after = replace(after, above=progress.above - self.screen.page.texts)
        return Move(probe.action, after, Footing.SEARCHING, reason[0].upper() + reason[1:])


def _was_scrolled_past(progress: Progress, step: Act | Read) -> bool:
    choice, values = step.choices[0], progress.values.adding(progress.todo[0].item)
    return isinstance(choice, Labelled | Beside) and values.text(choice.value) in progress.above
