"""Check that a step did what it did when it was shown."""

import re

from magnet.device import Element, Screen
from magnet.device.page.text import clean, mentions
from magnet.device.page.values import amount, has_added
from magnet.memory import Memory, Target, lexicon
from magnet.memory.lexicon import is_common
from magnet.memory.workflows.steps import KEYS, Act, Beside, Every, Fixed, Labelled
from magnet.policies.gate import fields_like, is_spread, reads_back
from magnet.policies.goals.forms import Bindings
from magnet.policies.recall.locate import Found, locate, peers, row_of
from magnet.policies.recall.progress import Taken
from magnet.policies.recall.start import titles

_EXTENSION = re.compile(r"[^@]+\.[A-Za-z]\w{0,3}")


def shortfall(taken: Taken, screen: Screen, memory: Memory, goal: str) -> str | None:
    """What is amiss on the screen after a step, if anything."""
    step, text = taken.step, taken.action.text
    if step.action_type == "open_app":
        is_named = (taken.action.app_name or "").casefold() in screen.package.split(".")
        is_it = screen.package == step.package or is_named  # it may have been in front already
        opened = is_it or screen.page.content != taken.screen.page.content
        return None if opened and not screen.page.is_home else "the app did not open"
    echoes = step.effect.echoes_text
    if echoes and text and not shows_typed(screen, step, text, taken.element, goal):
        same = fields_like(taken.element, screen) if taken.element else []
        held = f", but “{same[0].value}”" if len(same) == 1 and same[0].value else ""
        return f"the field does not show the text that was typed{held}"
    keys = taken.values.given.get(KEYS)
    if echoes and keys and not shows_keys(screen, keys, goal):
        return "the display does not show just the keys that were pressed"
    if step.sets is not None:
        again = _again(taken, screen, memory)
        element = again.element if again else None
        if isinstance(step.choices[0], Every) and taken.action.point:  # a row has only its place
            element = screen.at(taken.action.point)
        switch = screen.page.switch(element) if element else None
        if switch is None:
            return None if step.effect.removes_target else "the switch is out of sight"
        return None if switch.checked == step.sets else "the switch did not move"
    if (
        step.effect.changes_screen
        and not step.leads
        and screen.page.content == taken.screen.page.content
    ):
        return None if _was_chosen(taken) else "the last step changed nothing"
    return None


def _was_chosen(taken: Taken) -> bool:
    """Whether the option that was picked had been the default."""
    if taken.element is None or not isinstance(taken.step.choices[0], Labelled):
        return False
    return taken.element.selected or taken.screen.page.holder(taken.element).selected


def lingers(taken: Taken, screen: Screen, memory: Memory) -> bool:
    """Whether the last button is still there although it went away in the demonstration."""
    if not taken.step.effect.removes_target or not isinstance(taken.step.choices[0], Fixed):
        return False
    again = _again(taken, screen, memory)
    return again is not None and (again.certain or again.element == taken.element)


def row_stays(taken: Taken, screen: Screen, memory: Memory) -> bool:
    return _again(taken, screen, memory) is not None


def is_file(screen: Screen, element: Element, step: Act, values: Bindings) -> bool:
    """Whether a row that is picked by its name is a file's, by what it says or else by the name."""
    choice = step.choices[0] if step.choices else None
    if not isinstance(choice, Labelled | Beside) or not (name := values.text(choice.value)):
        return False
    row = row_of(screen, element, peers(screen, Target.of(screen, element)))
    said = (cell.description.replace(name, "").strip() for cell in row)
    sort = next(filter(None, map(lexicon.file_or_folder, said)), None)
    return sort == "file" if sort else bool(_EXTENSION.fullmatch(name))


def bystander(pick: Taken, screen: Screen, goal: str, memory: Memory) -> str | None:
    """Another row of the list that was picked from, which the dialog on this screen names too."""
    if not screen.page.dialog or pick.step.target is None or pick.element is None:
        return None
    rows = (e.text for e in peers(pick.screen, memory.target(pick.step.target)) if len(e.text) > 2)
    others = (row for row in rows if not mentions(goal, row) and row != pick.element.text)
    named = (row for row in others if any(mentions(text, row) for text in screen.page.texts))
    return next((row for row in named if not is_common(row)), None)


def shows_typed(screen: Screen, step: Act, text: str, field: Element | None, goal: str) -> bool:
    """A field's name may change once it holds something, and then any field may be it."""
    fields = fields_like(field, screen) if field else []
    fields = fields or [element for element in screen.page.elements if element.editable]
    if step.appends:
        return any(has_added(element.value, text) for element in fields)
    return any(reads_back(e.value, text, goal) for e in fields) or is_spread(text, screen)


def shows_keys(screen: Screen, keys: str, goal: str) -> bool:
    """A display of an amount must show that number. Others pad it, and mark its digits off."""

    def shows(text: str) -> bool:
        if amount(text) is not None and amount(keys) is not None:
            return reads_back(re.sub(r"^0+(?=\d)", "", text), re.sub(r"^0+(?=\d)", "", keys), goal)
        return re.sub(r"\D", "", text).lstrip("0") == re.sub(r"\D", "", keys).lstrip("0")

    return any(shows(e.text or e.description) for e in screen.page.elements)


def unmet_need(step: Act, screen: Screen, values: Bindings) -> str | None:
    shown = [text for e in screen.page.elements for text in (*e.labels, e.value)]
    if strangers := [name for name in step.subjects if clean(name) not in titles(screen)]:
        return f"this is not the page of “{strangers[0]}”"
    for need in step.needs:
        text = values.text(need) or ""
        if not any(mentions(label, text) for label in shown):
            return f"the screen does not show “{text}”"
    return None


def _again(taken: Taken, screen: Screen, memory: Memory) -> Found | None:
    if taken.step.target is None:
        return None
    found = locate(screen, memory.target(taken.step.target), taken.step.choices[0], taken.values)
    return found if isinstance(found, Found) else None
