"""Check that a step did what it did when it was shown."""

import re

from magnet.device import Element, Screen
from magnet.memory import Memory, Target
from magnet.memory.lexicon import is_common
from magnet.memory.workflows.steps import KEYS, Act, Beside, Every, Fixed, Labelled
from magnet.policies.goals.forms import Bindings
from magnet.policies.recall.labels import echoes, mentions
from magnet.policies.recall.locate import Found, locate, peers, row_of
from magnet.policies.recall.progress import Taken
from magnet.policies.recall.start import titles

_EXTENSION = re.compile(r"[^@]+\.[A-Za-z]\w{0,3}")
_SORT = re.compile(r"(?P<folder>(?:folder|directory)\b|文件夹)|file\b|文件", re.IGNORECASE)


def shortfall(taken: Taken, screen: Screen, memory: Memory) -> str | None:
    """What is amiss on the screen after a step, if anything."""
    step, text = taken.step, taken.action.text
    if step.action_type == "open_app":
        is_named = (taken.action.app_name or "").casefold() in screen.package.split(".")
        is_it = screen.package == step.package or is_named  # it may have been in front already
        opened = is_it or screen.page.content != taken.screen.page.content
        return None if opened and not screen.page.is_home else "the app did not open"
    if step.effect.echoes_text and text and not shows_typed(screen, step, text, taken.element):
        return "the field does not show the text that was typed"
    keys = taken.values.given.get(KEYS)
    if step.effect.echoes_text and keys and not shows_keys(screen, keys):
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
    sort = next(filter(None, map(_SORT.match, said)), None)
    return not sort["folder"] if sort else bool(_EXTENSION.fullmatch(name))


def bystander(pick: Taken, screen: Screen, goal: str, memory: Memory) -> str | None:
    """Another row of the list that was picked from, which the dialog on this screen names too."""
    if not screen.page.dialog or pick.step.target is None or pick.element is None:
        return None
    rows = (e.text for e in peers(pick.screen, memory.target(pick.step.target)) if len(e.text) > 2)
    others = (row for row in rows if not mentions(goal, row) and row != pick.element.text)
    named = (row for row in others if any(mentions(text, row) for text in screen.page.texts))
    return next((row for row in named if not is_common(row)), None)


def shows_typed(screen: Screen, step: Act, text: str, field: Element | None) -> bool:
    fields = [element for element in screen.page.elements if element.editable]
    same = [e for e in fields if field and e.label == field.label]
    return any(echoes(element.value, text, appended=step.appends) for element in same or fields)


def shows_keys(screen: Screen, keys: str) -> bool:
    """Displays pad a number with zeros, and put marks between its digits."""

    def figures(text: str) -> str:
        return re.sub(r"\D", "", text).strip("0")

    return any(figures(element.text) == figures(keys) for element in screen.page.elements)


def unmet_need(step: Act, screen: Screen, values: Bindings) -> str | None:
    shown = [text for e in screen.page.elements for text in (*e.labels, e.value)]
    if strangers := [name for name in step.subjects if name not in titles(screen)]:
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
