"""Check that a call did what it did when it was shown, or what such a call must."""

import re

from magnet.device import Element, Screen
from magnet.device.page.text import mentions
from magnet.device.page.values import amount, has_added
from magnet.memory import lexicon
from magnet.policies.gate import fields_like, is_spread, reads_back
from magnet.policies.recall.calls import Call
from magnet.policies.recall.dialogs import new_error
from magnet.policies.recall.knowledge import Knowledge, target_of
from magnet.policies.recall.locate import Found, locate
from magnet.policies.recall.progress import Progress, Taken
from magnet.policies.recall.similar import own_row, similar_controls

_EXTENSION = re.compile(r"[^@]+\.[A-Za-z]\w{0,3}")


def shortfall(taken: Taken, screen: Screen, memory: Knowledge, goal: str) -> str | None:
    """What is amiss on the screen after a call, if anything."""
    call, text, effect = taken.call, taken.action.text, taken.call.cue.effect
    is_same = screen.page.content == taken.screen.page.content
    if call.verb == "open_app":
        is_named = (taken.action.app_name or "").casefold() in screen.package.split(".")
        is_it = screen.package == call.cue.package or is_named  # it may have been in front already
        is_open = (is_it or not is_same or not call.is_remembered) and not screen.page.is_home
        return None if is_open else "the app did not open"
    if effect.echoes_text and text and not _is_hidden(taken, screen):
        if shows_typed(screen, text, taken.element, goal, appends=call.appends):
            return None
        same = fields_like(taken.element, screen) if taken.element else []
        held = f", but “{same[0].value}”" if len(same) == 1 and same[0].value else ""
        return f"the field does not show the text that was typed{held}"
    if effect.echoes_text and call.keys and not shows_keys(screen, call.keys, goal):
        return "the display does not show just the keys that were pressed"
    if call.sets is not None:
        return _unset(taken, screen, memory)
    is_new = _is_a_new_command(call) and not _is_redrawn(taken, screen)
    must_change = is_new or (effect.changes_screen and not call.cue.leads)
    is_idle = must_change and is_same and not _was_chosen(taken)
    return "the last step changed nothing" if is_idle else None


def complaint(progress: Progress, screen: Screen, memory: Knowledge, goal: str) -> str | None:
    """What the app has said against the last call, unless it said so beside the next one before."""
    last, due = progress.last, progress.todo[0] if progress.todo else None
    if progress.helped or last is None or not last.call.cue.effect.raises_no_error:
        return None
    if due and not due.is_remembered and due.verb in ("expect", "expect_not", "shows", "read"):
        return None  # the function is about to look for itself
    error = new_error(last.screen, screen, goal)
    target = target_of(due, memory) if due else None
    usual = (
        o.label for variant in (target.variants if target else ()) for o in variant.look.neighbours
    )
    is_usual = error and any(label and error.startswith(label) for label in usual)
    return f"the app says “{error}”" if error and not is_usual else None


def lingers(taken: Taken, screen: Screen, memory: Knowledge) -> bool:
    """Whether the last button is still there although it went away in the demonstration."""
    call = taken.call
    if not (call.cue.effect.removes_target and call.aim and call.aim.is_fixed):
        return False
    again = _again(taken, screen, memory)
    return again is not None and (again.certain or again.element == taken.element)


def row_stays(taken: Taken, screen: Screen, memory: Knowledge) -> bool:
    return _again(taken, screen, memory) is not None


def is_file(screen: Screen, element: Element, name: str) -> bool:
    """Whether a row that is picked by its name is a file's, by what it says or else by the name."""
    row = own_row(screen, element)
    said = (cell.description.replace(name, "").strip() for cell in row)
    sort = next(filter(None, map(lexicon.file_or_folder, said)), None)
    return sort == "file" if sort else bool(_EXTENSION.fullmatch(name))


def bystander(pick: Taken, screen: Screen, goal: str, memory: Knowledge) -> str | None:
    """Another row of the list that was picked from, which the dialog on this screen names too."""
    target, aim = target_of(pick.call, memory), pick.call.aim
    if not screen.page.dialog or target is None or pick.element is None or (aim and aim.row):
        return None
    rows = (e.text for e in similar_controls(pick.screen, target) if len(e.text) > 2)
    others = (row for row in rows if not mentions(goal, row) and row != pick.element.text)
    named = (row for row in others if any(mentions(text, row) for text in screen.page.texts))
    return next((row for row in named if not lexicon.is_common(row)), None)


def shows_typed(
    screen: Screen, text: str, field: Element | None, goal: str, *, appends: bool
) -> bool:
    """A field's name may change once it holds something, and then any field may be it."""
    fields = fields_like(field, screen) if field else []
    fields = fields or [element for element in screen.page.elements if element.editable]
    if appends:
        return any(has_added(element.value, text) for element in fields)
    return any(reads_back(e.value or e.text, text, goal) for e in fields) or is_spread(text, screen)


def shows_keys(screen: Screen, keys: str, goal: str) -> bool:
    """A display of an amount must show that number. Others pad it, and mark its digits off."""

    def unpadded(text: str) -> str:
        return re.sub(r"^0+(?=\d)", "", text)

    def shows(text: str) -> bool:
        if amount(text) is not None and amount(keys) is not None:
            return reads_back(unpadded(text), unpadded(keys), goal)
        return re.sub(r"\D", "", text).lstrip("0") == re.sub(r"\D", "", keys).lstrip("0")

    return any(shows(e.text or e.description) for e in screen.page.elements)


def _is_hidden(taken: Taken, screen: Screen) -> bool:
    """A password cannot be read back, nor can a field that moves on by itself once it is full."""
    field = taken.element or taken.screen.focused_field
    is_gone = not any(element.editable for element in screen.page.elements)
    return (field is not None and field.password) or (is_gone and not taken.call.is_remembered)


def _is_a_new_command(call: Call) -> bool:
    is_named = call.verb == "tap" and call.aim is not None and not call.is_remembered
    return is_named and bool(call.irreversible or (call.aim and lexicon.commits(call.aim.name)))


def _is_redrawn(taken: Taken, screen: Screen) -> bool:
    """An icon such as Like may show its new state in the picture alone."""
    before, after, element = taken.screen.image, screen.image, taken.element
    if before is None or after is None or element is None or element.text:
        return False
    return before.crop(element.bounds).tobytes() != after.crop(element.bounds).tobytes()


def _unset(taken: Taken, screen: Screen, memory: Knowledge) -> str | None:
    call, again = taken.call, _again(taken, screen, memory)
    element = again.element if again else None
    if call.aim and call.aim.row and taken.action.point:  # a row that is alike has only its place
        element = screen.at(taken.action.point)
    switch = screen.page.switch(element) if element else None
    if switch is None:
        may_go = call.cue.effect.removes_target or (screen.page.dialog and not call.is_remembered)
        return None if may_go else "the switch is out of sight"
    return None if switch.checked == call.sets else "the switch did not move"


def _was_chosen(taken: Taken) -> bool:
    """Whether the option that was picked had been the default."""
    aim, element = taken.call.aim, taken.element
    if element is None or aim is None or aim.is_fixed:
        return False
    switch = taken.screen.page.switch(element)
    is_on = switch is not None and switch.checked and aim.wanted == "option"
    return is_on or element.selected or taken.screen.page.holder(element).selected


def _again(taken: Taken, screen: Screen, memory: Knowledge) -> Found | None:
    call = taken.call
    found = locate(screen, target_of(call, memory), call.aim) if call.aim else None
    return found if isinstance(found, Found) else None
