"""Write a lesson down as a function, with a target for each control that it names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from magnet.device.action import SECRET
from magnet.device.page.text import words
from magnet.device.page.tree import is_list
from magnet.memory import Workflow, lexicon
from magnet.memory.targets.labels import id_words
from magnet.memory.targets.traits import label_of
from magnet.memory.workflows.accounting import why_review
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.lines import Block, Line, function_name, write
from magnet.memory.workflows.pattern import Items, Slot, slots_of
from magnet.memory.workflows.values import Code, Value, expression, has_fixed_text, quoted
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.draft import FIRST, Draft, Loop, PickRule
from magnet.policies.learning.study import Lesson
from magnet.policies.recall.locate import lines_of

TargetFor = Callable[[Draft], str | None]

_TRUE: Value = (Code("True"),)
_ROW: Value = (Code("row"),)
MISTAKABLE = "and nothing tells which goes into which field. Show it with different values"
_LONGEST_NAME = 80
_LONGEST_CELL = 3  # Words.
_LONGEST_CAPTION = 5  # Words. More than that above a field is the page's text, and no name for it.
_UNEXPLAINED = {"fill": "Type the right text into", "answer": "Give the answer", "read": "Find"}


def function_of(
    lesson: Lesson, standing: Standing, target_for: TargetFor, name: str = ""
) -> Workflow:
    """It has no id yet."""
    body: list[Line | Block] = []
    for draft in _without_unread(lesson):
        body += (
            _loop(draft, lesson, target_for)
            if isinstance(draft, Loop)
            else _lines(draft, target_for)
        )
    source, cues = write(name or function_name(lesson.pattern), lesson.pattern, body)
    typed = {draft.shown.action.secret for draft in lesson.calls} - {*SECRET.findall(lesson.goal)}
    return Workflow(
        id="",
        source=source,
        standing=standing,
        goal=lesson.goal,
        examples={slot.name: slot.example for slot in slots_of(lesson.pattern)},
        cues=cues,
        secrets=tuple(sorted(filter(None, typed))),
        review=_why_review(lesson) or _mistakable(lesson),
    )


def called(draft: Draft) -> str:
    """What the source calls a control. One that shows the user's data goes by its role."""
    element, page = draft.element, draft.screen.page
    if element is None:
        return "the drawn control" if draft.shown.action.point and draft.verb != "swipe" else ""
    is_own = not draft.holds_value and not (draft.verb == "read" and not element.editable)
    is_button = page.count(element.label) > 1 or lexicon.is_common(element.label)
    is_beside = draft.reading is not None and (bool(draft.reading.beside) or draft.reading.in_row)
    is_narrow = page.holder(element).bounds.width * 2 < draft.screen.width
    is_action = is_beside and draft.verb != "read" and (is_button or is_narrow)
    label = label_of(draft.screen, element) if is_own else element.label if is_action else ""
    kind = "row" if draft.holds_value else page.control(element).role
    id = id_words(element.resource_id)
    shows_value = id and len(label) > 2 and re.search(r"\d", label)  # as "16:00" does
    is_passage = element.editable and len(label.split()) > _LONGEST_CAPTION
    return ("" if shows_value or is_passage else label[:_LONGEST_NAME]) or id or kind


def _without_unread(lesson: Lesson) -> Iterator[Draft | Loop]:
    """A read that nobody can explain leaves the call that used its text to a model or the user."""
    unread = {draft.into for draft in lesson.calls if draft.into and draft.is_hole}
    used = {name for draft in lesson.calls if not draft.is_hole for name in draft.slots}
    for draft in lesson.drafts:
        if isinstance(draft, Loop) or not draft.into:
            if isinstance(draft, Draft) and unread & {*draft.slots}:
                draft = replace(draft, texts=())
            yield draft
        elif draft.into in used - unread:
            yield draft


def _loop(loop: Loop, lesson: Lesson, target_for: TargetFor) -> list[Line | Block]:
    first, *rest = loop.body
    body: list[Line | Block] = list(_lines(first, target_for))
    if loop.selects:
        later = tuple(_lines(replace(first, verb="tap"), target_for))
        body = [Block("if turn == 0:", tuple(body)), Block("else:", later)]
    body += [line for draft in rest for line in _lines(draft, target_for)]
    if loop.head is None:
        items = next(part for part in lesson.pattern if isinstance(part, Items))
        names = list(dict.fromkeys(part.name for part in items.item if isinstance(part, Slot)))
        each = f"({', '.join(names)})" if loop.selects and len(names) > 1 else ", ".join(names)
        return [Block(_for(each, items.name, loop), tuple(body))]
    showing = {"showing": loop.head.texts[0]} if loop.head.texts else {}
    listed = "[row for row in $ if not row.is_folder]" if loop.spares_folders else "$"
    cue = loop.head.cue.model_copy(update={"target": target_for(loop.head)})
    if loop.head.texts == ():
        return [Line("ask", (("Do it to the right rows",),))]
    head = Line("rows", ((called(loop.head),),), showing, cue, _for("row", listed, loop))
    return [Block(head, tuple(body))]


def _for(each: str, listed: str, loop: Loop) -> str:
    return (
        f"for turn, {each} in enumerate({listed}):" if loop.selects else f"for {each} in {listed}:"
    )


def _lines(draft: Draft, target_for: TargetFor) -> Iterator[Line]:
    name, reading = called(draft), draft.reading
    target = None if draft.is_hole else target_for(draft)
    is_aimed = draft.element or (draft.shown.action.point and draft.verb not in ("swipe", "expect"))
    if reading is None or draft.is_hole or (is_aimed and target is None):
        what = _UNEXPLAINED.get(draft.verb, "Pick the right")
        yield Line("ask", ((f"{what} {name}".strip(),),))
        return
    yield from (Line("expect", (guard,), cue=Cue(verb="expect")) for guard in draft.guards)
    update = {"target": target, "pick": reading.pick, "widget": reading.widget or draft.cue.widget}
    cue = None if draft.verb == "expect" else draft.cue.model_copy(update=update)
    if draft.verb == "read" and reading.row:
        joined = f"{draft.into} = {quoted(draft.separator or ', ')}.join([row.name for row in $])"
        yield Line("rows", ((name,),), cue=cue, around=joined)
        return
    around = f"{draft.into} = $" if draft.into else "$"
    yield Line(draft.verb, _arguments(draft, reading, name), _keywords(draft, reading), cue, around)


def _arguments(draft: Draft, reading: PickRule, name: str) -> tuple[Value, ...]:
    control = _ROW if reading.row else reading.name or (name,)
    text = (draft.texts or ())[:1]
    match draft.verb:
        case "set_value":
            is_named = reading.widget in ("wheel", "slider")
            return ((name if is_named else str(reading.widget),), reading.name)
        case "open_app" | "answer" | "expect":
            return text
        case "swipe":
            return (*text, control) if draft.element else text
        case "back" | "home" | "enter":
            return ()
    return (control, *text)


def _keywords(draft: Draft, reading: PickRule) -> dict[str, Value]:
    besides = [*reading.beside, *([_ROW] if reading.in_row else [])]
    several = (Code(f"({', '.join(map(expression, besides))})"),)
    nth = tuple(Code(part) if isinstance(part, str) else part for part in reading.nth)
    between = (Code(f"({', '.join(map(quoted, draft.between))})"),)
    keywords = {
        "beside": several if len(besides) > 1 else next(iter(besides), ()),
        "nth": nth,
        "between": between if any(draft.between) else (),
        "append": _TRUE if draft.appends else (),
        "optional": _TRUE if draft.optional else (),
        "times": (Code("2"),) if draft.shown.does("double_tap") and draft.verb == "tap" else (),
    }
    return {name: value for name, value in keywords.items() if value}


def _why_review(lesson: Lesson) -> str | None:
    calls = lesson.calls
    takes_rows = any(isinstance(draft, Loop) and draft.head for draft in lesson.drafts)
    return why_review(
        lesson.pattern,
        _borne_out(lesson),
        is_final=any(draft.cue.irreversible and not draft.optional for draft in calls),
        names_object=not takes_rows and any(draft.slots for draft in calls),
        answers=any(draft.verb == "answer" for draft in calls),
        untested=(cell for draft in calls if draft.holds_value for cell in _cells(draft)),
    )


def _mistakable(lesson: Lesson) -> str | None:
    """Equal values that were typed, where no field's name tells which is which."""
    unnamed: dict[str, str] = {}  # Each parameter's name, by its value.
    parts = ("", *lesson.pattern, "")
    for before, slot, after in zip(parts, parts[1:], parts[2:], strict=False):
        if not isinstance(slot, Slot):
            continue
        fields = [called(d) for d in lesson.calls if d.verb == "fill" and slot.name in d.slots]
        around = {*words(str(before))[-2:], *words(str(after))[:1]}
        is_unnamed = fields and around.isdisjoint(words(" ".join(fields)))
        if is_unnamed and unnamed.setdefault(slot.example, slot.name) != slot.name:
            return f"its goal says “{slot.example}” twice, {MISTAKABLE}"
    return None


def _cells(draft: Draft) -> Iterator[str]:
    """The short texts in the row that a call took, such as "Unpaid". A passage says anything."""
    screen, element = draft.screen, draft.element
    row = screen.page.lists.row_around(element) if element else None
    for part in screen.page.tree.inside(row) if row else ():
        texts = [part.text] if part.text else lines_of(part)
        yield from (text for text in texts if len(text.split()) <= _LONGEST_CELL)


def _borne_out(lesson: Lesson) -> Iterator[str]:
    """What was touched, typed or tested, and what the app said of itself around the user's rows.

    A tab or a filter counts only if it was touched or is selected.
    """
    for draft in lesson.calls:
        screen, page = draft.screen, draft.screen.page
        yield from (screen.package, page.title, draft.shown.action.app_name or "")
        own = (e for e in page.elements if page.dialog or not page.lists.is_listed(e))
        idle = (e for e in own if page.dialog or e.selected or not page.control(e).holder)
        said = (text for element in idle for text in element.labels)
        yield from (t for t in said if not (lexicon.narrows(t) or lexicon.conditions(t)))
        if draft.element:
            lists = filter(is_list, screen.ancestors(draft.element))
            yield from (id_words(outer.class_name.rpartition(".")[2]) for outer in lists)
            yield id_words(draft.element.resource_id)
            yield from page.labels(page.holder(draft.element)) if draft.is_fixed else ()
        yield from (expression(text) for text in draft.texts or () if has_fixed_text(text))
        if draft.reading and draft.reading.nth == FIRST.nth:
            yield from lexicon.goal_phrases("superlatives")
        if draft.verb == "expect":
            yield from lexicon.goal_phrases("checks")
