"""Work out the next move through a workflow from the screen. Nothing here keeps state."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from magnet.device import Action, Element, Screen
from magnet.device.page.lists import in_reading_order
from magnet.device.page.text import clean, fold, mentions
from magnet.device.page.tree import is_slider
from magnet.memory import Target, lexicon
from magnet.memory.workflows.cues import Pick
from magnet.policies.irreversible import irreversible_effect_of
from magnet.policies.recall import effects, start, widgets
from magnet.policies.recall.actions import action_for, is_done
from magnet.policies.recall.calls import Aim, Call
from magnet.policies.recall.dialogs import declining_button
from magnet.policies.recall.duplicates import Census
from magnet.policies.recall.knowledge import Knowledge, target_of
from magnet.policies.recall.locate import Found, Missing, by_name, is_borne_out, locate, matches
from magnet.policies.recall.opening import go_to_start
from magnet.policies.recall.probe import Attempts, Probe, tap
from magnet.policies.recall.progress import Certainty, Halt, Move, Progress, Taken
from magnet.policies.recall.reading import Next, Reader, passes_on_garbled_row
from magnet.policies.recall.recovery import Reach, Recovery
from magnet.policies.recall.scrolling import OPPOSITE, noting_end, scroll
from magnet.policies.recall.similar import known_similar_controls
from magnet.policies.recall.uncovering import close_keyboard

_FAMILIAR = 0.5
_MOST_PAGE_TURNS = 24
_MOST_SCROLLS = 500  # For one call. A feed has no end.
_MOST_READS = 200  # Of one screen. Each runs the function afresh.


@dataclass(frozen=True)
class MoveFinder:
    """One that is not `wary` takes a named row without looking through the rest of its list.

    Where it `insists`, it carries out a call although that is done already.
    """

    memory: Knowledge
    goal: str
    screen: Screen
    wary: bool = True
    reach: Reach = field(default_factory=Reach)
    insists: Callable[[Call], bool] = lambda _: False

    @property
    def _recovery(self) -> Recovery:
        return Recovery(self.memory, self.goal, self.screen, self.reach)

    def next_move(self, progress: Progress) -> Move | Halt:
        limit = len(progress.answers) + _MOST_READS
        while isinstance(result := self._advance(progress), Progress):
            progress = result
            if len(progress.answers) > limit:
                result = Halt(f"it reads one screen past the limit of {_MOST_READS} times")
                break
        tried = result.progress.attempts.tried if isinstance(result, Move) else ()
        if sum(attempt in OPPOSITE for attempt in tried) > _MOST_SCROLLS:
            result = Halt(f"the list goes on past the limit of {_MOST_SCROLLS} scrolls")
        if isinstance(result, Halt):
            result = replace(result, at=progress)
        last = progress.last.call if progress.last else None
        due = progress.todo[0] if progress.todo and progress.checked else last
        return replace(result, call=result.call or due)

    def _advance(self, progress: Progress) -> Next:
        if progress.last and not progress.checked:
            if problem := effects.shortfall(progress.last, self.screen, self.memory, self.goal):
                return self._recovery.wait(progress, self._complaint(progress) or problem)
            return replace(progress, checked=True)
        if not progress.todo:
            return self._finish(progress)
        call, reader = progress.todo[0], Reader(self.screen, self._recovery)
        if progress.opening and not call.optional:
            way = go_to_start(self._recovery, progress, progress.opening)
            return way or replace(progress, opening=None, attempts=Attempts())
        match call.verb:
            case "ask":
                reason = f"it leaves this to a model or to you: {call.value}"
                return Halt(reason, subgoal=call.value)
            case "read":
                return reader.read(progress, call, self._locate(progress, call))
            case "rows":
                return reader.rows(progress, call, target_of(call, self.memory))
            case "shows":
                return reader.shows(progress, call)
            case "expect" | "expect_not":
                return reader.expect(progress, call)
            case "set_value":
                return self._set_value(progress, call)
        return self._act(progress, call)

    def _act(self, progress: Progress, call: Call) -> Next:
        if call.verb == "open_app" and progress.helped and not self.screen.page.is_home:
            if self.screen.package == call.cue.package:
                return progress.past()
            if later := self._skip_ahead(progress):
                return later
        if call.aim is None:
            if progress.helped and call.verb != "open_app":
                return Halt("a step without a target cannot be placed after someone else's")
            way = self._recovery.clear(progress) or self._keyboard_first(progress, call)
            return way or self._take(progress, call, None)
        found = self._locate(progress, call)
        if isinstance(found, Missing) and found.final:
            return Halt(found.reason)
        if call.optional and (isinstance(found, Missing) or not found.certain):
            return progress.past()
        if to_end := self._to_end_of_list(progress, call, found):
            return to_end
        if further := self._seek_duplicates(progress, call, call.aim):
            return further
        if isinstance(found, Missing):
            said = self._complaint(progress) if self.screen.page.dialog else None
            return self._skip_ahead(progress) or self._recovery.seek(
                progress, call, said or found.reason
            )
        strange = found.familiar < _FAMILIAR and not call.optional and not progress.expects_dialog
        if strange and declining_button(self.screen) and (move := self._recovery.clear(progress)):
            return move
        return self._take(progress, call, found)

    def _keyboard_first(self, progress: Progress, call: Call) -> Move | None:
        """With the keyboard open, the Back that is to leave a page would only close that."""
        leaves = call.verb == "back" and (call.cue.effect.changes_screen or not call.is_remembered)
        probe = close_keyboard(self.screen, progress.attempts) if leaves else None
        return self._recovery.probe(progress, probe) if probe else None

    def _set_value(self, progress: Progress, call: Call) -> Next:
        widget, aim = widgets.widget_for(call, self.screen), call.aim or Aim()
        if widget not in ("wheel", "slider"):
            calls = widgets.expanded(call, widget, self.screen)
            return replace(progress, todo=(*calls, *progress.todo[1:]))
        is_one = widgets.is_wheel if widget == "wheel" else is_slider
        found = self._locate(progress, call) if aim.name else Missing("")
        near = [found.element] if isinstance(found, Found) and found.element else []
        ones = [e for e in near if is_one(e)] or in_reading_order(
            [element for element in self.screen.page.elements if is_one(element)]
        )
        ones = ones[aim.nth - 1 :][:1] if aim.nth and aim.nth > 0 and len(ones) > 1 else ones
        if len(ones) != 1:
            problem = f"the page has {len(ones)} {widget}s that could be “{aim.name}”"
            return Halt(problem) if ones else self._recovery.seek(progress, call, problem)
        if self.screen.page.aim(ones[0]) is None:
            return self._recovery.uncover(progress, ones[0])
        if widget == "wheel":
            step = widgets.turn(self.screen, ones[0], str(call.value), progress.attempts)
        else:
            step = widgets.slide(self.screen, ones[0], call, progress.attempts)
        if not isinstance(step, Probe):
            return Halt(step) if step else replace(progress.past(), attempts=Attempts())
        after = replace(progress, attempts=step.attempts, helped=False)
        uses = (found.use,) if isinstance(found, Found) and found.use else ()
        return Move(
            step.action, after, Certainty.AS_SHOWN, call.in_words(aim.name), uses, call=call
        )

    def _to_end_of_list(
        self, progress: Progress, call: Call, found: Found | Missing
    ) -> Move | None:
        """Places are counted from an end of the list, which a cue knows to be in view."""
        nth = call.aim.nth if call.aim and not call.is_remembered else None
        row = found.element if nth and isinstance(found, Found) else None
        scroller = row and self.screen.page.lists.scroller(row)
        if not (nth and scroller) or (nth > 0 and "down" in progress.attempts.tried):
            return None
        attempts = noting_end(self.screen, progress.attempts)
        probe = scroll(self.screen, attempts, scroller, "up" if nth > 0 else "down")
        return self._recovery.probe(progress, probe, "go to the end of the list") if probe else None

    def _seek_duplicates(self, progress: Progress, call: Call, aim: Aim) -> Next | None:
        """None once the row that is named is known to be the only one, or where it need not be."""
        is_command = call.is_literal and not aim.beside and bool(call.irreversible)
        if not (self.wary and aim.is_by_value) or is_command or progress.is_reversible:
            return None
        target, lists = target_of(call, self.memory), self.screen.page.lists
        key = call.cue.target or (call.workflow.id, call.line)
        census = progress.censuses.get(key, Census())
        count = census.count(lambda screen: matches(screen, target, aim)) if census.is_whole else 0
        if count > 1:
            return Halt(f"{count} rows of the list match “{(*aim.beside, aim.name)[0]}” equally")
        rows = matches(self.screen, target, aim)
        if census.is_whole and (count or not rows):
            return None
        census = Census() if census.is_whole else census  # the row is in another list
        rows = rows or known_similar_controls(self.screen, target)
        scroller = next(filter(None, map(lists.scroller, rows)), None)
        if key in progress.censuses:  # a stretch of the list may have no such rows
            scroller = scroller or next(
                (e for e in self.screen.page.elements if e.scrollable), None
            )
        elif not any(map(lists.is_listed, rows)):
            return None
        if scroller is None:
            return None
        if move := self._recovery.clear(progress):
            return move
        census, attempts, probe = census.further(self.screen, scroller, progress.attempts)
        progress = replace(progress, censuses={**progress.censuses, key: census}, attempts=attempts)
        why = "look through the list for a second such row"
        return self._recovery.probe(progress, probe, why) if probe else progress

    def _take(self, progress: Progress, call: Call, found: Found | None) -> Next:
        element, page = found.element if found else None, self.screen.page
        is_needless = is_done(call, self.screen, element) and not self.insists(call)
        if page.dialog and not call.optional and (problem := self._complaint(progress)):
            return Halt(problem)
        if element and page.aim(element) is None and not is_needless:
            return self._recovery.uncover(progress, element)
        if found and found.turns_page:
            if len(progress.attempts.tried) > _MOST_PAGE_TURNS:
                return Halt(f"the month is not within the limit of {_MOST_PAGE_TURNS} page turns")
            probe = Probe(tap(found.point), progress.attempts.then("page"), "turn the month")
            return self._recovery.probe(progress, probe)
        if element and not page.control(element).enabled:
            return self._recovery.wait(progress, f"“{page.name(element)}” is disabled")
        if element and call.sets is not None and page.switch(element) is None:
            return Halt("the switch's state cannot be read")
        if strangers := [s for s in call.cue.subjects if clean(s) not in start.titles(self.screen)]:
            return self._recovery.wait(progress, f"this is not the page of “{strangers[0]}”")
        if problem := self._takes_too_much(progress, call, element):
            return Halt(problem)
        if halt := passes_on_garbled_row(progress, call):
            return halt
        if is_needless or self._is_idle_zero(progress, call):
            return progress.past()
        taken = Taken(call, self.screen, action_for(call, self.screen, found), element)
        after = replace(
            progress.past(), last=taken, checked=False, helped=False, attempts=Attempts()
        )
        after = replace(after, commands=progress.commands + _commands(call, self.screen, element))
        navigates = call.verb == "open_app" or (progress.only_navigates and call.cue.leads)
        after = replace(after, only_navigates=navigates)
        if call.cue.heading is not None or (call.verb == "open_app" and not call.is_remembered):
            after = replace(after, opening=taken)
        if call.cue.effect.row_goes and not (call.aim and call.aim.row and call.aim.row.alike > 1):
            after = replace(after, to_delete=(*after.to_delete, taken))
        return Move(
            taken.action,
            after,
            Certainty.AS_SHOWN if found is None or found.certain else Certainty.REPAIRED,
            call.in_words(self._name(call, found)),
            uses=(found.use,) if found and found.use else (),
            repair=found.repair if found else None,
            reroutes=progress.attempts.found_new_way or bool(progress.attempts.left),
            call=call,
            irreversible=call.irreversible if found and found.use else None,
        )

    def _name(self, call: Call, found: Found | None) -> str:
        """What the screen calls it, where that may differ from the source."""
        aim, element = call.aim or Aim(), found and found.element
        if found and element and ((aim.is_fixed and element.label) or not found.certain):
            return self.screen.page.name(element) or aim.name
        return aim.name or (aim.row.name if aim.row else "")

    def _complaint(self, progress: Progress) -> str | None:
        return effects.complaint(progress, self.screen, self.memory, self.goal)

    def _is_idle_zero(self, progress: Progress, call: Call) -> bool:
        """A keypad's display has ignored one leading zero, and would ignore this one."""
        last = progress.last
        if last is None or last.screen.page.content != self.screen.page.content:
            return False
        aims = (call.aim, last.call.aim)
        are_zeros = all(aim and (aim.wanted, aim.name) == ("key", "0") for aim in aims)
        return are_zeros and call.cue.effect.echoes_text

    def _takes_too_much(
        self, progress: Progress, call: Call, element: Element | None
    ) -> str | None:
        """Before what cannot be undone: a folder in place of a file, or a row that nobody named."""
        if element and call.aim and call.cue.effect.picks_file and not progress.is_reversible:
            name = (*call.aim.beside, call.aim.name)[0 if call.cue.pick.by == "role" else -1]
            if not effects.is_file(self.screen, element, name):
                return f"“{element.label}” is not a file, and the demonstration picked a file"
        for pick in progress.to_delete if call.irreversible else ():
            if other := effects.bystander(pick, self.screen, self.goal, self.memory):
                return f"the app asks about “{other}” too"
        return None

    def _locate(self, progress: Progress, call: Call) -> Found | Missing:
        target, now = target_of(call, self.memory), progress.program.now
        aim = replace(call.aim or Aim(), today=now and now.date())
        found = locate(self.screen, target, aim)
        attempts = progress.attempts
        if (
            isinstance(found, Missing)
            and target
            and aim.is_fixed
            and (attempts.opened or attempts.left)
        ):
            named = by_name(self.screen, target)  # a synonym will do in a menu, but not elsewhere
            found = named if named and (named.certain or attempts.found_new_way) else found
        if isinstance(found, Missing) and target is None and not found.final and call.is_literal:
            found = self._remembered(aim) or found
        if isinstance(found, Missing) or found.element is None or call.verb == "read":
            return found
        if not found.certain and irreversible_effect_of(self.screen, found.element) not in (
            None,
            call.irreversible,
        ):
            return Missing(f"“{aim.name}” is not on the screen")
        if target and (why := self._too_bold(progress, call, target, found)):
            return Missing(f"“{aim.name}” is not on the screen, and {why}")
        if found.is_cut_short and not progress.is_reversible:
            return Missing(f"“{found.element.text}” is cut short, and may be another row")
        if call.verb == "fill" and found.element.password and not found.certain:
            return Missing("a password field is never guessed")
        return found

    def _too_bold(self, progress: Progress, call: Call, target: Target, found: Found) -> str | None:
        """Another control may have taken a removed one's place. It is not to decide what is paid
        or deleted, nor to stand for a thing that the goal names."""
        aim, guess = call.aim or Aim(), found.element
        if found.certain or guess is None or not aim.is_fixed:
            return None
        is_thing = call.verb != "fill" and not lexicon.is_command(aim.name)
        is_named = is_thing and mentions(fold(self.goal), fold(aim.name))
        is_free = progress.is_reversible and not is_named
        if is_free or is_borne_out(self.screen, target, guess, call.cue):
            return None
        why = "for what the goal names" if is_named else "before a step that cannot be undone"
        return f"“{self.screen.page.name(guess)}” is too much of a guess {why}"

    def _remembered(self, aim: Aim) -> Found | None:
        """A name that is not on the page may be what one of the app's targets was called."""
        fixed = replace(aim, pick=Pick())
        targets = self.memory.targets_named(self.screen.package, aim.name) if fixed.is_fixed else []
        places = [f for t in targets if isinstance(f := locate(self.screen, t, fixed), Found)]
        return places[0] if len({found.element for found in places}) == 1 else None

    def _skip_ahead(self, progress: Progress) -> Progress | None:
        """Go on from a later call whose very page this is, where those between only lead to it."""
        if not progress.helped and any(element.value for element in self.screen.page.elements):
            return None  # a form that is filled in may be someone else's
        for count, (passed, call) in enumerate(pairwise(progress.todo), 1):
            cue, plain = passed.cue, _is_plain(passed)
            opened = (
                progress.attempts.found_new_way
                and cue.effect.opens_dialog
                and not passed.irreversible
            )
            if not (cue.leads or passed.optional or (plain and (progress.helped or opened))):
                return None
            if not (call.cue.target and (progress.helped or not call.irreversible)):
                continue
            is_calendar = call.verb == "set_value" and call.cue.widget == "calendar"
            found = self._locate(progress, call.aiming(day=call.value) if is_calendar else call)
            is_sure = isinstance(found, Found) and found.certain and found.familiar >= _FAMILIAR
            if is_sure and start.is_page(self.screen, call.cue.page):
                return progress.past(count)
        return None

    def _finish(self, progress: Progress) -> Next:
        if progress.helped:
            return Halt("the workflow's steps are used up")
        if move := self._recovery.clear(progress):
            return move
        if problem := self._complaint(progress):
            return Halt(problem)
        if last := progress.last:
            was_open = last.screen.page.dialog and not last.call.is_remembered
            if self.screen.page.dialog and not (progress.expects_dialog or was_open):
                return self._recovery.wait(progress, "a dialog that was not shown is open")
            if effects.lingers(last, self.screen, self.memory):
                return self._recovery.wait(progress, "the app did not accept the last step")
            if any(
                effects.row_stays(pick, self.screen, self.memory) for pick in progress.to_delete
            ):
                return self._recovery.wait(progress, "what was deleted is still listed")
        done = Action(action_type="status", goal_status="complete")
        return Move(done, progress, Certainty.FINISHED, "Every step had its effect")


def _is_plain(call: Call) -> bool:
    """Whether a call enters no value, but for a time, which a later call looks for anyway."""
    aim = call.aim
    if call.verb not in ("tap", "long_press") or aim is None:
        return call.verb in ("back", "enter", "swipe") and call.is_remembered
    return aim.is_fixed or call.cue.widget == "dial"


def _commands(call: Call, screen: Screen, element: Element | None) -> tuple[str, ...]:
    if call.sets is not None:
        return ("Turn on" if call.sets else "Turn off",)
    is_pressed = call.verb == "tap" and call.aim and (call.aim.is_fixed or call.is_literal)
    return tuple(screen.page.labels(element)[:1]) if element and is_pressed else ()
