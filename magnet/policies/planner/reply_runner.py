"""Carry out the lines of one reply with recall's runtime, up to the first surprise."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from magnet.device import Action, Screen, Step
from magnet.device.action import SECRET
from magnet.device.page.text import fold, mentions, plain
from magnet.memory import Workflow, lexicon
from magnet.memory.store.maps import Maps
from magnet.memory.transitions.screen_text import touched_element
from magnet.memory.workflows.sandbox import Program
from magnet.policies.gate import consent, fields_like
from magnet.policies.irreversible import irreversible_effect, irreversible_effect_of, is_notice
from magnet.policies.planner.changes import action_in_words, changed
from magnet.policies.planner.ending import unproved
from magnet.policies.planner.listing import MAX_VALUE
from magnet.policies.planner.program import DONE, END, GO_TO, Steps
from magnet.policies.planner.stops import Stop, reads_of
from magnet.policies.protocol import Situation
from magnet.policies.recall.actions import same_action
from magnet.policies.recall.calls import Call
from magnet.policies.recall.knowledge import Knowledge, callee
from magnet.policies.recall.locate import matches
from magnet.policies.recall.next_move import MoveFinder
from magnet.policies.recall.probe import Attempts
from magnet.policies.recall.progress import Certainty, Halt, Move, Progress
from magnet.policies.recall.recovery import Reach, Recovery
from magnet.policies.recall.start import is_document, is_search
from magnet.policies.recall.wayfinding import towards_page

_COMPLETE = Action(action_type="status", goal_status="complete")
_LONGEST_TEXT = 50_000
_MOST_TRIES = 2
_OF_A_CONTROL = ("target", "pick", "widget", "start", "end", "irreversible")


class ReplyRunner:
    """Begun in the situation that the model saw. An irreversible step is taken only on that
    screen, or in a dialog that is word for word an earlier one. `seen` numbers the steps that the
    model has taken by sight."""

    def __init__(
        self,
        steps: Steps,
        situation: Situation,
        memory: Knowledge,
        maps: Maps,
        advice: Sequence[Workflow],
        seen: Collection[int],
    ) -> None:
        self._steps, self._memory, self._maps, self._advice = steps, memory, maps, advice
        self._seen_steps = seen
        self._began, self._seen = len(situation.history), situation.screen
        program = Program.of(steps.workflow, {}, situation.now, partial(callee, memory))
        self._start = Progress(program, pins=steps.pins)
        self._last: Move | None = None
        self._was_grave = False  # Whether a dialog now would be about an irreversible step.

    def first(self, situation: Situation) -> Move | Stop:
        progress = self._start.resumed()
        if isinstance(progress, Halt):
            return self._stopped(progress, self._start)
        return self._next(progress, situation)

    def next(self, situation: Situation) -> Move | Stop:
        """Its last move has been sent."""
        assert self._last is not None
        if situation.problem:
            return self.refuse("its step did not go through")
        progress = self._last.progress
        is_quiet = _saves_document(self._last, situation.screen)
        return self._next(replace(progress, checked=True) if is_quiet else progress, situation)

    def refuse(self, why: str) -> Stop:
        """Stop at the line of its last move."""
        assert self._last is not None
        return self._stopped(Halt(why, call=self._last.call), self._last.progress)

    def confirm(self, move: Move) -> str | None:
        """Why the model itself wants the user's consent to this move."""
        call = move.call
        is_own = move.certainty != Certainty.RECOVERING and call and self._is_own(call)
        return self._steps.confirms.get(self._line(move.call)) if is_own else None

    def _next(self, progress: Progress, situation: Situation) -> Move | Stop:
        reach = Reach(self._maps, partial(self._seeks, situation), watched=True)
        insists = partial(self._insists, situation)
        finder = MoveFinder(self._memory, situation.goal, situation.screen, False, reach, insists)
        result: Progress | Move | Halt = progress
        while isinstance(result, Progress):
            result = finder.next_move(progress := result)
            if isinstance(result, Halt) and result.at:
                progress = result.at
                copied = self._as_copied(finder, progress) if progress.checked else None
                result = copied or self._handed_back(result, progress, situation)
            elif isinstance(result, Move) and self._answers_the_lines(result):
                result = replace(result.progress, last=progress.last, checked=True)
        if isinstance(result, Halt):
            return self._stopped(result, progress)
        if why := self._objection(result, situation):
            return self._stopped(Halt(why, call=result.call), result.progress)
        is_grave = (
            irreversible_effect(result.action, situation.screen)
            or result.irreversible
            or self.confirm(result)
        )
        self._was_grave = bool(is_grave) or (self._was_grave and is_notice(situation.screen))
        self._last = result
        return result

    def _is_own(self, call: Call) -> bool:
        return call.workflow is self._steps.workflow

    def _answers_the_lines(self, move: Move) -> bool:
        """A workflow that they call gives its answer to them, and does not end the task."""
        return move.action.action_type == "answer" and not (move.call and self._is_own(move.call))

    def _insists(self, situation: Situation, call: Call) -> bool:
        """A value of the goal's is typed over the same default, or its field is never learned."""
        if call.verb != "fill" or not call.value or not mentions(situation.goal, call.value):
            return False
        screen = situation.screen
        typed = (s for s in situation.history if s.action.text == call.value)
        fields = (touched_element(step.screen, step.action) for step in typed)
        filled = {like for field in fields if field for like in fields_like(field, screen)}
        meant = matches(screen, None, call.aim) if call.aim else [screen.focused_field]
        return filled.isdisjoint(meant)

    def _as_copied(self, finder: MoveFinder, progress: Progress) -> Move | None:
        """A line from a route in memory may need what is remembered of its control."""
        own, call = self._steps.workflow, next(iter(progress.todo), None)
        if call is None or call.workflow is not own or call.aim is None or call.aim.pin:
            return None
        said = {(s.function, *s.constants[:1]) for s in own.function.sites if s.line == call.line}
        verified = (workflow for workflow in self._advice if workflow.standing != "unverified")
        for cue in (cue for workflow in verified for cue in workflow.cues.values()):
            is_it = (cue.verb, cue.name) in said or (call.aim.day and cue.widget == "calendar")
            if not (is_it and cue.target and cue.package == finder.screen.package):
                continue
            known = call.cue.model_copy(update={key: getattr(cue, key) for key in _OF_A_CONTROL})
            copy = replace(call, cue=known).aiming(pick=cue.pick)
            move = finder.next_move(replace(progress, todo=(copy, *progress.todo[1:])))
            if isinstance(move, Move) and move.certainty == Certainty.AS_SHOWN:
                return move
        return None

    def _handed_back(
        self, halt: Halt, progress: Progress, situation: Situation
    ) -> Progress | Move | Halt:
        asked = halt.subgoal if halt.call and self._is_own(halt.call) else None
        if asked == DONE:
            why = unproved(progress, situation, self._memory) if self._taken(situation) else None
            done = Move(_COMPLETE, progress, Certainty.AS_SHOWN, "The check holds", call=halt.call)
            return replace(halt, reason=why) if why else done
        if asked and asked.startswith(GO_TO):
            step = self._go_to(asked.removeprefix(GO_TO), progress, situation)
            return step if isinstance(step, Progress) else replace(step, call=halt.call)
        return replace(halt, reason="") if asked == END else halt

    def _go_to(
        self, title: str, progress: Progress, situation: Situation
    ) -> Progress | Move | Halt:
        screen = situation.screen
        app = self._maps.of(screen.package)
        titles = list(map(plain, app.titles()))
        if plain(title) not in titles:
            return Halt(f"the map of the app in front has no page “{title}”")
        page = titles.index(plain(title))
        if app.page_of(screen) == page:
            return replace(progress.past(), attempts=Attempts())
        recovery = Recovery(self._memory, situation.goal, screen)
        if probe := towards_page(app, screen, page, progress.attempts):
            return recovery.probe(progress, probe)
        return Halt(f"the map knows no reversible way from this page to “{title}”")

    def _seeks(self, situation: Situation, call: Call) -> bool:
        """A guessed name is not looked for, which would spend steps and leave the list moved."""
        if not self._is_own(call):
            return True
        if call.verb in ("expect", "expect_not") or call.aim is None or call.aim.day:
            return False
        aim, screen = call.aim, situation.screen
        if aim.row or not (self._last and self._last.progress.last):
            return True
        name, app = (*aim.beside, aim.name)[0], self._maps.of(screen.package)
        if not name or (call.irreversible and not aim.beside):
            return False
        is_verb = lexicon.is_common(name) and lexicon.is_command(name)  # as "Add" is the goal's
        earlier = (s.screen.page for s in situation.history if _is_same_page(s.screen, screen))
        return (
            (mentions(fold(situation.goal), fold(name)) and not is_verb)
            or any(page.count(name) for page in earlier)
            or app.page_of(screen) in app.having([name])
        )

    def _objection(self, move: Move, situation: Situation) -> str | None:
        """Why the model must see the screen before this move."""
        action, taken = move.action, self._taken(situation)
        irreversible = consent(action, situation.screen, situation.locale, situation.goal)
        if move.certainty == Certainty.RECOVERING:
            return self._surprise(move, bool(irreversible))
        if move.certainty == Certainty.FINISHED:
            return "it returned"
        irreversible = irreversible or move.irreversible or (self.confirm(move) and "needs consent")
        is_secret = action.secret or SECRET.search(action.text or "")
        if move.certainty == Certainty.REPAIRED and (irreversible or is_secret):
            return "no control has that very name, and this step allows no guess"
        irreversible = irreversible or (
            self._may_go_through_with(move, situation) if taken else None
        )
        if taken and irreversible and not self._is_asked_again(move, situation):
            return f"it {irreversible}, so check this screen, and then begin with it"
        if why := _objection_to_text(move, bool(taken)):
            return why
        if _goes_in_circles(action, situation.screen, taken):
            return "it keeps leading back to this same screen"
        if action.action_type == "answer":
            only_read = move.progress.answers and all(_scrolls(step) for step in taken)
            if taken and not only_read:
                return f"it would answer “{action.text}”. Check that against this screen first"
            return None if (action.text or "").strip() else "the answer is empty"
        return self._overwrites(move, situation)

    def _may_go_through_with(self, move: Move, situation: Situation) -> str | None:
        """A step whose own words name nothing irreversible, though it may be the one that cannot be
        undone."""
        screen, action = situation.screen, move.action
        if action.action_type == "keyboard_enter":
            field = screen.focused_field
            buttons = (c.element for c in screen.page.controls if c.holder)
            fixed = (button for button in buttons if not screen.page.lists.is_listed(button))
            is_grave = not (field and is_search(field)) and any(
                irreversible_effect_of(screen, b) for b in fixed
            )
            return "may stand for a button that cannot be undone" if is_grave else None
        is_asked = self._was_grave and is_notice(screen) and action.action_type == "click"
        return "answers a question about a step that cannot be undone" if is_asked else None

    def _is_asked_again(self, move: Move, situation: Situation) -> bool:
        """The step that the model has just taken by sight brought up a question that it has seen,
        after that same command, and this is the answer that it gave then."""
        (first, *later), screen = self._taken(situation), situation.screen
        if later or not screen.page.dialog:
            return False
        return any(
            command.screen.page.title == first.screen.page.title
            and action_in_words(command.screen, command.action)
            == action_in_words(first.screen, first.action)
            and answer.screen.page.content == screen.page.content
            and same_action(move.action, answer.action, screen)
            for step, (command, answer) in enumerate(pairwise(situation.history), 1)
            if step in self._seen_steps
        )

    def _surprise(self, probe: Move, is_irreversible: bool) -> str | None:
        """Recall answers an unforeseen question, and waits twice. Here the model is at hand."""
        attempt = probe.progress.attempts.tried[-1:]
        if attempt in (("confirm",), ("dialog",)) or is_irreversible:
            return "a dialog asks something that the lines did not foresee"
        is_recovering = self._last is not None and self._last.certainty == Certainty.RECOVERING
        is_idle = probe.action.action_type == "wait" and (is_recovering or self._last is None)
        return probe.reason.rpartition(": ")[0] or probe.reason if is_idle else None

    def _overwrites(self, move: Move, situation: Situation) -> str | None:
        field = touched_element(situation.screen, move.action)
        if not (move.action.clear_text and field and field.value):
            return None
        if field.value in (move.action.text, *move.progress.answers):
            return None
        if len(field.value) > MAX_VALUE:
            return "you have not seen all that this field holds, so do not replace it"
        screens = (*(step.screen for step in situation.history[: self._began]), self._seen)
        is_seen = any(e.value == field.value for screen in screens for e in screen.elements)
        is_own = any(step.action.text == field.value for step in self._taken(situation))
        is_long = is_document(situation.screen, field) or "\n" in field.value
        if is_seen or is_own or not is_long:
            return None
        return "it would replace a text that you have not seen"

    def _taken(self, situation: Situation) -> tuple[Step, ...]:
        return situation.history[self._began :]

    def _line(self, call: Call | None) -> int:
        """In the model's block. A call within another workflow goes by the line that called it."""
        own = self._steps.workflow
        if call is None or call.workflow is own:
            return self._steps.places.get(call.line, 0) if call else 0
        lines = (site.line for site in own.function.sites if site.function == call.workflow.name)
        return self._steps.places.get(next(lines, 0), 0)

    def _stopped(self, halt: Halt, progress: Progress) -> Stop:
        reads, blame = reads_of(progress), halt.blame
        if not halt.reason:
            return Stop(reads=reads)
        is_blamed = blame and blame.workflow is self._steps.workflow
        line = self._steps.places.get(blame.line, 0) if blame and is_blamed else 0
        line = line or self._line(halt.call)
        code, *unrun = self._steps.lines[line - 1 :] if line else ("",)
        why = blame.problem if blame else halt.reason
        return Stop(why, line, code.strip(), tuple(filter(str.strip, unrun)), reads)


def _objection_to_text(move: Move, is_unseen: bool) -> str | None:
    action, aim = move.action, move.call.aim if move.call else None
    if len(action.text or "") > _LONGEST_TEXT:
        return f"its text is longer than the limit of {_LONGEST_TEXT:,} characters"
    reference = SECRET.search(action.text or "")
    if reference and any(reference[0] in str(answer) for answer in move.progress.answers):
        return f"{reference[0]} was read from the screen, so begin with this line if you mean it"
    if (reference or action.secret) and is_unseen and not (aim and aim.name):
        return "a secret goes only into a field that you name or see"
    return None


def _goes_in_circles(action: Action, screen: Screen, taken: Sequence[Step]) -> bool:
    """The model is told before the episode is given up for it."""
    tries = (step for step in taken if step.action == action and not changed(step.screen, screen))
    return len(list(tries)) >= _MOST_TRIES


def _saves_document(move: Move, screen: Screen) -> bool:
    """An editor's Save shows nothing, so that is no surprise."""
    aim = move.call.aim if move.call and move.call.verb == "tap" else None
    is_editor = any(e.editable and is_document(screen, e) for e in screen.page.elements)
    return is_editor and aim is not None and lexicon.is_save(aim.name)


def _scrolls(step: Step) -> bool:
    return step.action.action_type == "scroll"


def _is_same_page(one: Screen, other: Screen) -> bool:
    return (one.package, one.page.title) == (other.package, other.page.title)
