"""Write an old workflow's steps as the lines of a function."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from magnet.memory import lexicon
from magnet.memory.store.migration.scope import Scope, Unexplained
from magnet.memory.store.migration.steps import Act, Loop, OldRef, Read
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.labels import id_words
from magnet.memory.workflows.cues import Cue, Pick
from magnet.memory.workflows.lines import Block, Line
from magnet.memory.workflows.pattern import Items, Slot
from magnet.memory.workflows.values import Code, Value, expression, quoted

Appearances = Callable[[str], list[Appearance]]
"""A target's appearances, best retained first."""
Body = tuple[Line | Block, ...]

_KEYS = {"keyboard_enter": "enter", "navigate_back": "back", "navigate_home": "home"}
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_WORDS = {"click": "tap", "input_text": "type into", "open_app": "open"}
_EXPECTED = ("start", "end", "effect", "irreversible", "leads", "heading", "subjects")
_TRUE = (Code("True"),)


class Calls:
    def __init__(self, scope: Scope, appearances: Appearances) -> None:
        self._scope, self._appearances = scope, appearances
        self._row: str | None = None

    def body(self, steps: Iterable[Act | Read | Loop]) -> Body:
        lines: list[Line | Block] = []
        for step in steps:
            try:
                if isinstance(step, Loop):
                    lines.append(self._loop(step))
                else:
                    lines += self._act(step) if isinstance(step, Act) else [self._read(step)]
            except Unexplained:
                lines.append(Line("ask", ((self._in_words(step),),)))
        return tuple(lines)

    def _act(self, step: Act) -> Body:
        if step.action_type in ("wait", "status"):
            return ()
        guard = Cue(verb="expect")
        guards = (Line("expect", (self._scope.value(need),), cue=guard) for need in step.needs)
        call = self._call(step)
        if not step.optional or step.target is None:
            return (*guards, call)
        if call.verb in ("tap", "set_switch"):
            return (*guards, replace(call, keywords=call.keywords | {"optional": _TRUE}))
        shown = Line("shows", ((self._name(step),),), around="if $:")
        return (Block(shown, (*guards, call)),)

    def _call(self, step: Act) -> Line:
        action, texts = step.action_type, step.texts or ()
        if action in _KEYS:
            return Line(_KEYS[action], cue=_cue(step))
        if action in ("open_app", "answer"):
            return Line(action, (self._scope.typed(texts),), cue=_cue(step))
        if step.choice.by == "day":
            day = (Code(self._scope.variable(step.choice.slot, "date")),)
            cue = _cue(step, Pick(by="role", week_start=step.choice.week_start))
            cue = cue.model_copy(update={"widget": "calendar"})
            return Line("set_value", (("calendar",), day), cue=cue)
        control, keywords, pick = self._pick(step)
        cue = _cue(step, pick)
        if action == "input_text" and step.choice.by != "every":
            keywords |= {"append": _TRUE} if step.appends else {}
            return Line("fill", (control, self._scope.typed(texts)), keywords, cue)
        if action in ("swipe", "scroll") and step.direction and not keywords:
            way = (step.direction if action == "swipe" else _OPPOSITE[step.direction],)
            return Line("swipe", (way, control) if step.target else (way,), cue=cue)
        if step.target is None or action not in ("click", "double_tap", "long_press"):
            raise Unexplained
        if action == "click" and step.sets is not None:
            return Line("set_switch", (control, (Code(str(step.sets)),)), keywords, cue)
        keywords |= {"times": (Code("2"),)} if action == "double_tap" else {}
        return Line("long_press" if action == "long_press" else "tap", (control,), keywords, cue)

    def _read(self, step: Read) -> Line:
        if step.choice.by == "every":
            row = self._scope.free("row")
            text = f"{row}.name"
            text += f".removeprefix({quoted(step.before)})" if step.before else ""
            text += f".removesuffix({quoted(step.after)})" if step.after else ""
            line = self._rows(step, f"{quoted(step.separator)}.join([{text} for {row} in $])")
        else:
            control, keywords, pick = self._pick(step)
            if step.before or step.after:
                keywords["between"] = (Code(f"({quoted(step.before)}, {quoted(step.after)})"),)
            line = Line("read", (control,), keywords, _cue(step, pick))
        return replace(line, around=f"{self._scope.define(Slot(name=step.name))} = {line.around}")

    def _pick(self, step: Act | Read) -> tuple[Value, dict[str, Value], Pick]:
        """A call's control, the keywords that narrow it, and how they are meant."""
        choice, name, value = step.choice, (self._name(step),), self._scope.value
        if choice.by in ("fixed", "only"):
            return name, {}, Pick(by="fixed" if choice.by == "fixed" else "role")
        if choice.by == "label":
            beside = [value(other) for other in choice.beside]
            if len(beside) > 1:
                beside = [(Code(f"({', '.join(map(expression, beside))})"),)]
            pick = Pick(by="label", **choice.model_dump(include={*Pick.model_fields} - {"by"}))
            return value(choice.value), {"beside": beside[0]} if beside else {}, pick
        if choice.by == "row":
            return name, {"beside": value(choice.value)}, Pick(by="role", column=choice.column)
        if choice.by == "place":
            later = (other.value for other in step.choices[1:] if other.by == "place")
            counts = (-place for other in later if (place := _number(other)) and place < 0)
            return name, {"nth": self._place(step)}, Pick(by="role", count=next(counts, None))
        if choice.by == "every" and self._row:
            return (Code(self._row),), {}, Pick(by="role")
        raise Unexplained

    def _place(self, step: Act | Read) -> Value:
        if place := _number(step.choice.value):
            return (Code(str(place)),)
        match step.choice.value:
            case (OldRef(slot=slot),):
                return (Code(self._scope.variable(slot, "ordinal")),)
        raise Unexplained

    def _loop(self, loop: Loop) -> Line | Block:
        head = loop.steps[0]
        if loop.over == "characters":
            cue = _cue(head, Pick(by="role")).model_copy(update={"widget": "keypad"})
            return Line("set_value", (("keypad",), self._scope.value(loop.value)), cue=cue)
        if loop.over == "rows":
            return self._over_rows(loop)
        items = next((part for part in self._scope.pattern if isinstance(part, Items)), None)
        if items is None:
            raise Unexplained
        each = ", ".join(dict.fromkeys(s.name for s in items.item if isinstance(s, Slot)))
        start, body = self._rounds(loop, each, items.name)
        return Block(start, body)

    def _over_rows(self, loop: Loop) -> Block:
        head = loop.steps[0]
        if head.choice.by != "every":
            raise Unexplained
        listing, row = self._rows(head, "$"), self._scope.free("row")
        tests = []
        if "file" in map(lexicon.file_or_folder, head.choice.marks):
            tests.append(f"not {row}.is_folder")
        if spared := head.choice.spared:
            tests.append(f"{row}.name not in [{', '.join(map(quoted, spared))}]")
        test = " and ".join(tests).replace("$", r"\x24")  # which would be the call's place
        wanted = f"[{row} for {row} in $ if {test}]" if test and loop.selects else "$"
        self._row = row
        start, body = self._rounds(loop, row, wanted)
        self._row = None
        if test and not loop.selects:
            body = (Block(f"if {test}:", body),)
        return Block(replace(listing, around=start), body)

    def _rounds(self, loop: Loop, each: str, among: str) -> tuple[str, Body]:
        """A loop's first line and its body."""
        head, *rest = loop.steps
        if not (loop.selects and isinstance(head, Act)):
            return f"for {each} in {among}:", self.body(loop.steps)
        number = self._scope.free("place")
        first, later = (
            self.body([head.model_copy(update={"action_type": action})])
            for action in ("long_press", "click")
        )
        body = Block(f"if {number} == 0:", first), Block("else:", later), *self.body(rest)
        return f"for {number}, {f'({each})' if ',' in each else each} in enumerate({among}):", body

    def _rows(self, step: Act | Read, around: str) -> Line:
        named = step.choice.named
        keywords = {"showing": self._scope.value(named)} if named else {}
        pick = Pick(by="role")
        cue = Cue(
            verb="", package=step.package, target=step.target, pick=pick, scrolls=step.scrolls
        )
        return Line("rows", ((self._name(step),),), keywords, cue, around)

    def _name(self, step: Act | Read) -> str:
        """The label of a control that is chosen for its role is only that of one example."""
        if step.target is None:
            return ""
        appearance = next(iter(self._appearances(step.target)), Appearance())
        is_own = step.choice.by == "row" and isinstance(step, Act) and not appearance.shows_value
        label = (
            appearance.label
            if step.choice.by == "fixed"
            else appearance.traits.label
            if is_own
            else ""
        )
        return label or id_words(appearance.resource_id) or appearance.kind

    def _in_words(self, step: Act | Read | Loop) -> str:
        if isinstance(step, Loop):
            return f"{self._in_words(step.steps[0])}, for each of the {step.over}"
        action = step.action_type if isinstance(step, Act) else "read"
        verb = _WORDS.get(action, action.replace("_", " "))
        if step.target is None:
            return "type the text" if action == "input_text" else f"{verb} as the goal asks"
        if step.choice.by == "fixed":
            return f"{verb} “{self._name(step)}”"
        return f"{verb} the “{self._name(step)}” that the goal means"


def _cue(step: Act | Read, pick: Pick | None = None) -> Cue:
    cue = Cue(
        verb="", package=step.package, target=step.target, pick=pick or Pick(), scrolls=step.scrolls
    )
    expected = {name: getattr(step, name) for name in _EXPECTED if isinstance(step, Act)}
    return cue.model_copy(update=expected)


def _number(value: tuple[object, ...]) -> int | None:
    text = "".join(map(str, value))
    return int(text) if re.fullmatch(r"-?[0-9]{1,6}", text) else None
