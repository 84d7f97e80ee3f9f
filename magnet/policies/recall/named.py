"""Find a control by its name alone, as a function that was written by hand names it."""

from collections.abc import Callable, Iterator

from magnet.device import Element, Screen
from magnet.device.page.lists import are_level, in_reading_order
from magnet.device.page.text import canonical, plain
from magnet.memory.targets.labels import id_words
from magnet.memory.targets.traits import label_of
from magnet.policies.recall.calls import Aim
from magnet.policies.recall.labels import names
from magnet.policies.recall.similar import one_for_each_control


def named(screen: Screen, aim: Aim) -> list[Element]:
    """Those that bear the name as it is spelled, or else in any case, or else as their id."""
    suited = [element for element in screen.page.elements if _suits(screen, element, aim)]
    if not aim.name:
        return in_reading_order(suited)
    for test in _tests(screen, aim.name):
        if found := [element for element in suited if test(element)]:
            return in_reading_order(_preferred(screen, found, aim))
    return []


def text_to_read(screen: Screen, element: Element, aim: Aim) -> str:
    """A caption that is named stands for the value beside or below it."""
    if element.editable:
        return element.value
    is_caption = aim.pick is None and any(plain(t) == plain(aim.name) for t in element.labels)
    if not is_caption:
        return (element.text or element.description).strip()
    page = screen.page
    later = [e for e in page.elements[page.elements.index(element) + 1 :] if e.label or e.value]
    mates = [e for e in later if are_level(e, element)]
    mates = mates or [e for e in later if page.caption(e) == element.label]
    return (mates[0].value or mates[0].label) if mates else ""


def _suits(screen: Screen, element: Element, aim: Aim) -> bool:
    if aim.wanted == "field":
        return element.editable
    if aim.wanted == "switch":
        return screen.page.switch(element) is not None and (bool(aim.name) or element.checkable)
    return bool(aim.name or element.label)


def _tests(screen: Screen, name: str) -> Iterator[Callable[[Element], bool]]:
    def called(element: Element) -> list[str]:
        is_nameless = not element.labels and (
            element.editable or element.checkable or element.clickable
        )
        return [*element.labels, *([label_of(screen, element)] if is_nameless else [])]

    yield lambda element: any(canonical(label) == canonical(name) for label in called(element))
    yield lambda element: any(names(plain(label), plain(name)) for label in called(element))
    yield lambda element: id_words(element.resource_id) == id_words(name) != ""


def _preferred(screen: Screen, found: list[Element], aim: Aim) -> list[Element]:
    """A page's title or a field's caption often repeats the name of the control that is meant."""
    page = screen.page
    if aim.wanted == "text":
        return [element for element in found if element.editable] or found
    if aim.wanted == "switch":
        return list({page.switch(element): element for element in reversed(found)}.values())
    touchable = [element for element in found if page.control(element).holder]
    worded = [element for element in touchable if element.labels]
    return one_for_each_control(screen, worded or touchable or found)
