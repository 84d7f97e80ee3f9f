"""Work out the next move along a workflow from the screen. Nothing here keeps state."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from magnet.device import Action, Element, Screen
from magnet.device.page.text import clean
from magnet.memory import Memory
from magnet.memory.targets.descriptions import describe_step
from magnet.memory.workflows.steps import CHARACTER, Act, Beside, Fixed, Labelled, Loop, Nth, Read
from magnet.memory.workflows.values import Ref
from magnet.policies.goals.forms import TIME_FORMS
from magnet.policies.irreversible import harm_of
from magnet.policies.recall import effects
from magnet.policies.recall.actions import action_for, is_done
from magnet.policies.recall.locate import (
    Found,
    Missing,
    by_name,
    found_as,
    known_peers,
    locate,
    matches,
    name_of,
    rows,
)
from magnet.policies.recall.namesakes import Census
from magnet.policies.recall.opening import go_to_start
from magnet.policies.recall.probe import Probe, Search, tap
from magnet.policies.recall.progress import (
    Due,
    Footing,
    Halt,
    Move,
    Progress,
    Taken,
    every,
    round_of,
)
from magnet.policies.recall.prompts import (
    declining_button,
    new_error,
)
from magnet.policies.recall.recovery import Recovery
from magnet.policies.recall.scrolling import OPPOSITE, scroll_on

_FAMILIAR = 0.5
_MOST_PAGE_TURNS = 24
_MOST_SCROLLS = 500  # For one step. A feed has no end.
_LOST_EMOJI = re.compile(r"(?<!\.)\.\.(?!\.)|\.{4}")

Next = Move | Halt | Progress
"""A `Progress` says that a step needed no action."""


@dataclass(frozen=True)
class Pilot:
    """One that is not `wary` takes a named row without looking through the rest of its list."""

    memory: Memory
    goal: str
    screen: Screen
    wary: bool = True

    @property
    def _recovery(self) -> Recovery:
        return Recovery(self.memory, self.goal, self.screen)

    def next_move(self, progress: Progress) -> Move | Halt:
        result: Next = progress
        while isinstance(result, Progress):
            result = self._advance(result)
        tried = result.progress.search.tried if isinstance(result, Move) else ()
        if sum(attempt in OPPOSITE for attempt in tried) > _MOST_SCROLLS:
            return Halt(f"the list goes on past the limit of {_MOST_SCROLLS} scrolls")
        return result

    def _advance(self, progress: Progress) -> Next:
        if progress.last and not progress.checked:
            if problem := effects.shortfall(progress.last, self.screen, self.memory, self.goal):
                return self._recovery.wait(progress, problem)
            progress = replace(progress, checked=True)
        if not progress.todo:
            return self._finish(progress)
        step = progress.todo[0].step
        if progress.opening and not (isinstance(step, Act) and step.optional):
            if way := go_to_start(self._recovery, progress, progress.opening):
                return way
            progress = replace(progress, opening=None, search=Search())
        if isinstance(step, Loop):
            return self._next_row(progress, step)
        return self._read(progress, step) if isinstance(step, Read) else self._act(progress, step)

    def _act(self, progress: Progress, step: Act) -> Next:
        if step.action_type == "open_app" and progress.helped and not self.screen.page.is_home:
            if self.screen.package == step.package:
                return progress.past()
            if later := self._skip_ahead(progress):
                return later
        if step.target is None:
            if progress.helped and step.action_type != "open_app":
                return Halt("a step without a target cannot be placed after someone else's")
            return self._recovery.clear(progress) or self._take(progress, step, None)
        found = self._locate(progress, progress.todo[0], step)
        is_final = isinstance(found, Missing) and found.final
        if not is_final and (further := self._look_for_namesakes(progress, step)):
            return further
        if isinstance(found, Missing):
            if found.final:
                return Halt(found.reason)
            if step.optional:
                return progress.past()
            if self.screen.page.dialog and not self._recovery.clear(progress):
                found = Missing(self._complaint(progress, step) or found.reason)
            return self._skip_ahead(progress) or self._recovery.seek(progress, step, found.reason)
        if step.optional and not found.certain:
            return progress.past()
        strange = found.familiar < _FAMILIAR and not step.optional and not progress.expects_dialog
        if strange and declining_button(self.screen) and (move := self._recovery.clear(progress)):
            return move
        return self._take(progress, step, found)

    def _look_for_namesakes(self, progress: Progress, step: Act) -> Next | None:
        """None once the row that is named is known to be the only one, or where it need not be."""
        choice, values = step.choices[0], progress.values.adding(progress.todo[0].item)
        if not (self.wary and step.target and isinstance(choice, Labelled | Beside)):
            return None
        if not progress.has_harm_ahead or CHARACTER in progress.todo[0].item:
            return None
        target, key = self.memory.target(step.target), (step.target, choice)
        census = progress.censuses.get(key, Census())
        if census.is_whole:
            count = census.count(lambda screen: matches(screen, target, choice, values))
            name = values.text(choice.value)
            return Halt(f"{count} rows of the list match “{name}” equally") if count > 1 else None
        rows = matches(self.screen, target, choice, values) or known_peers(self.screen, target)
        scroller = next(filter(None, map(self.screen.page.lists.scroller, rows)), None)
        if key in progress.censuses:  # a stretch of the list may have no such rows
            scroller = scroller or next(
                (e for e in self.screen.page.elements if e.scrollable), None
            )
        elif not any(map(self.screen.page.lists.is_listed, rows)):
            return None
        if scroller is None:
            return None
        if move := self._recovery.clear(progress):
            return move
        census, search, probe = census.further(self.screen, scroller, progress.search)
        progress = replace(progress, censuses={**progress.censuses, key: census}, search=search)
        why = "look through the list for a second such row"
        return self._recovery.probe(progress, probe, why) if probe else progress

    def _take(self, progress: Progress, step: Act, found: Found | None) -> Next:
        values = progress.values.adding(progress.todo[0].item)
        element, page = found.element if found else None, self.screen.page
        if page.dialog and not step.optional and (problem := self._complaint(progress, step)):
            return Halt(problem)
        if element and page.aim(element) is None and not is_done(step, self.screen, found, values):
            return self._recovery.uncover(progress, element)
        if found and found.turns_page:
            if len(progress.search.tried) > _MOST_PAGE_TURNS:
                return Halt(f"the month is not within the limit of {_MOST_PAGE_TURNS} page turns")
            probe = Probe(tap(found.point), progress.search.then("page"), "turn the month")
            return self._recovery.probe(progress, probe)
        if element and not page.control(element).enabled:
            return self._recovery.wait(progress, f"“{page.name(element)}” is disabled")
        if element and step.sets is not None and self.screen.page.switch(element) is None:
            return Halt("the switch's state cannot be read")
        if problem := effects.unmet_need(step, self.screen, values):
            return self._recovery.wait(progress, problem)
        if problem := self._takes_too_much(progress, step, element):
            return Halt(problem)
        if is_done(step, self.screen, found, values) or self._is_idle_zero(progress, step):
            return progress.past()
        action = action_for(step, self.screen, found, values, self.goal)
        taken = Taken(step, self.screen, action, element, values)
        after = replace(progress.past(), last=taken, checked=False, helped=False, search=Search())
        after = replace(after, commands=progress.commands + _commands(step, self.screen, element))
        if step.heading is not None:
            after = replace(after, opening=taken)
        if step.effect.row_goes:
            after = replace(after, doomed=(*after.doomed, taken))
        return Move(
            action,
            after,
            Footing.AS_SHOWN if found is None or found.certain else Footing.HEALED,
            describe_step(step, lambda id: f"“{name_of(self.memory.target(id), found)}”"),
            uses=(found.use,) if found else (),
            repair=found.repair if found else None,
            reroutes=progress.search.found_new_way,
        )

    def _complaint(self, progress: Progress, step: Act | None = None) -> str | None:
        """What the app has said against the last step, unless it said so beside this one before."""
        last = progress.last
        if progress.helped or last is None or not last.step.effect.raises_no_error:
            return None
        error = new_error(last.screen, self.screen, self.goal)
        variants = self.memory.target(step.target).variants if step and step.target else ()
        usual = (other.label for variant in variants for other in variant.look.neighbours)
        is_usual = error and any(label and error.startswith(label) for label in usual)
        return f"the app says “{error}”" if error and not is_usual else None

    def _is_idle_zero(self, progress: Progress, step: Act) -> bool:
        """A keypad's display has ignored one leading zero, and would ignore this one."""
        last = progress.last
        keys = (progress.todo[0].item.get(CHARACTER), last and last.values.given.get(CHARACTER))
        is_same = last is not None and last.screen.page.content == self.screen.page.content
        return step.effect.echoes_text and keys == ("0", "0") and is_same

    def _takes_too_much(self, progress: Progress, step: Act, element: Element | None) -> str | None:
        """Before what cannot be undone: a folder in place of a file, or a row that nobody named."""
        values = progress.values.adding(progress.todo[0].item)
        wants_file = step.effect.picks_file and not progress.is_harmless
        if element and wants_file and not effects.is_file(self.screen, element, step, values):
            return f"“{element.label}” is not a file, and the demonstration picked a file"
        for pick in progress.doomed if step.harm else ():
            if other := effects.bystander(pick, self.screen, self.goal, self.memory):
                return f"the app asks about “{other}” too"
        return None

    def _locate(self, progress: Progress, due: Due, step: Act | Read) -> Found | Missing:
        target = self.memory.target(step.target or "")
        found = locate(self.screen, target, step.choices[0], progress.values.adding(due.item))
        in_menu = progress.search.found_new_way and step.choices[0] == Fixed()
        if isinstance(found, Missing) and in_menu:
            found = by_name(self.screen, target) or found
        places = (choice for choice in step.choices[1:] if isinstance(choice, Nth))
        for same in (locate(self.screen, target, place, progress.values) for place in places):
            if isinstance(found, Found) and (
                isinstance(same, Missing) or same.point != found.point
            ):
                return Missing("the list is unlike those shown, so its row is in doubt", final=True)
        if isinstance(found, Missing) or found.element is None or isinstance(step, Read):
            return found
        if not found.certain and harm_of(self.screen, found.element) not in (None, step.harm):
            return Missing(f"“{name_of(target)}” is not on the screen")
        if found.is_cut_short and not progress.is_harmless:
            return Missing(f"“{found.element.text}” is cut short, and may be another row")
        if step.action_type == "input_text" and found.element.password and not found.certain:
            return Missing("a password field is never guessed")
        return found

    def _skip_ahead(self, progress: Progress) -> Progress | None:
        """Go on from a later step that is plainly here, where those between only lead to it."""
        if not progress.helped and any(element.value for element in self.screen.page.elements):
            return None  # a form that is filled in may be someone else's
        for count, (due, later) in enumerate(pairwise(progress.todo), 1):
            passed, step = due.step, later.step
            if not isinstance(passed, Act) or not isinstance(step, Act):
                return None
            plain = _is_plain(passed)
            opened = (
                progress.search.found_new_way and passed.effect.opens_dialog and not passed.harm
            )
            if not (passed.leads or passed.optional or (plain and (progress.helped or opened))):
                return None
            if step.target and (progress.helped or not step.harm):
                found = self._locate(progress, later, step)
                if isinstance(found, Found) and found.certain and found.familiar >= _FAMILIAR:
                    return progress.past(count)
        return None

    def _read(self, progress: Progress, step: Read) -> Next:
        if choice := every(step):
            listed = rows(self.screen, self.memory.target(step.target), choice, progress.values)
            if isinstance(listed, Missing) or not listed:
                return self._recovery.seek(progress, step, "there is nothing to read")
            gathered = _joined(
                progress.gathered, tuple(_text(step, row) for row in listed.values())
            )
            progress = replace(progress, gathered=gathered)
            more = scroll_on(self.screen, progress.search, ["down"], listed.values())
            if step.scrolls and more:
                return self._recovery.probe(progress, more)
            text = step.separator.join(gathered)
        else:
            found = self._locate(progress, progress.todo[0], step)
            if isinstance(found, Missing) and found.final:
                return Halt(found.reason)
            text = _text(step, found.element) if isinstance(found, Found) and found.element else ""
            if not text:
                return self._recovery.seek(progress, step, "the text to read is not on the screen")
        if _LOST_EMOJI.search(text):
            return Halt("the text may hold an emoji, which the phone reports as two dots")
        values = progress.values.adding({step.name: text})
        return replace(progress.past(), values=values, search=Search())

    def _next_row(self, progress: Progress, loop: Loop) -> Next:
        used, head = progress.todo[0].used, loop.steps[0]
        choice = every(head)
        if choice is None or head.target is None or not isinstance(head, Act):
            return Halt("the loop names no rows")
        if move := self._recovery.clear(progress):
            return move
        target = self.memory.target(head.target)
        listed = rows(self.screen, target, choice, progress.values)
        if isinstance(listed, Missing):
            return Halt(listed.reason)
        has_scrolled = not OPPOSITE.keys().isdisjoint(progress.search.tried)  # to rows alike
        if loop.consumes and used and used[-1] in listed and not has_scrolled:
            return self._recovery.wait(progress, "the row is still there")
        fresh = [(key, row) for key, row in listed.items() if loop.consumes or key not in used]
        if not fresh:
            if not used:
                return self._recovery.seek(progress, head, "there are no rows")
            if more := scroll_on(self.screen, progress.search, ["down"], listed.values()):
                return self._recovery.probe(progress, more)
            return replace(progress.past(), search=Search())
        key, row = fresh[0]
        if loop.consumes:  # of equal rows, the last is the one whose number goes away
            text = key.partition(" ")[2]
            key = next(other for other in reversed(listed) if other.partition(" ")[2] == text)
        if self.screen.page.aim(row) is None:
            return self._recovery.uncover(progress, row)
        first, *rest = round_of(loop, {}, first=not used)
        todo = (first, *rest, Due(loop, used=(*used, key)), *progress.todo[1:])
        step = first.step if isinstance(first.step, Act) else head
        return self._take(replace(progress, todo=todo), step, found_as(self.screen, target, row))

    def _finish(self, progress: Progress) -> Next:
        if progress.helped:
            return Halt("the workflow's steps are used up")
        if move := self._recovery.clear(progress):
            return move
        if problem := self._complaint(progress):
            return Halt(problem)
        if last := progress.last:
            if self.screen.page.dialog and not progress.expects_dialog:
                return self._recovery.wait(progress, "a dialog that was not shown is open")
            if effects.lingers(last, self.screen, self.memory):
                return self._recovery.wait(progress, "the app did not accept the last step")
            if any(effects.row_stays(pick, self.screen, self.memory) for pick in progress.doomed):
                return self._recovery.wait(progress, "what was deleted is still listed")
        done = Action(action_type="status", goal_status="complete")
        return Move(done, progress, Footing.FINISHED, "Every step had its effect")


def _is_plain(step: Act) -> bool:
    """Whether a step enters no value, but for a time, which a later step looks for anyway."""
    choice = step.choices[0]
    parts = choice.value if isinstance(choice, Labelled) else ()
    dials = any(isinstance(part, Ref) and part.form in TIME_FORMS for part in parts)
    return dials or (choice == Fixed() and not step.texts and step.sets is None)


def _commands(step: Act, screen: Screen, element: Element | None) -> tuple[str, ...]:
    if step.sets is not None:
        return ("Turn on" if step.sets else "Turn off",)
    pressed = element and step.action_type == "click" and Fixed() in step.choices
    return tuple(screen.page.labels(element)[:1]) if element and pressed else ()


def _text(step: Read, element: Element) -> str:
    text = element.value if element.editable else element.text or element.description
    if not (step.before or step.after):
        return text if element.editable else text.strip()
    text = clean(text)
    framed = text.startswith(step.before) and text.endswith(step.after)
    return text.removeprefix(step.before).removesuffix(step.after) if framed else ""


def _joined(earlier: tuple[str, ...], visible: tuple[str, ...]) -> tuple[str, ...]:
    """Add what a scroll has revealed to what was read before it."""
    shared = range(min(len(earlier), len(visible)), 0, -1)
    return earlier + visible[next((n for n in shared if earlier[-n:] == visible[:n]), 0) :]
