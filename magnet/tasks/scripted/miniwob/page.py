"""What all of the pages share: a banner with the goal, and a cover once the episode is over."""

import re
from collections.abc import Callable, Mapping

from magnet.device import Action, Direction, Element, Fault
from magnet.tasks.scripted.hand import Hand, Wanted, with_id

Scripts = Mapping[str, Callable[[Hand, str], None]]


def parts(wording: str, goal: str) -> tuple[str, ...]:
    match = re.search(wording, goal)
    if match is None:
        raise Fault(f"The script does not know the wording “{goal}”.")
    return match.groups()


def quoted(goal: str) -> list[str]:
    return re.findall(r'"([^"]*)"', goal)


def place(goal: str) -> int:
    """The goal's ordinal, counted from 0."""
    return int(parts(r"(\d+)(?:st|nd|rd|th)", goal)[0]) - 1


def control(label: str) -> Wanted:
    return lambda element: element.clickable and element.label == label


def of_class(name: str) -> Wanted:
    return lambda element: element.class_name.endswith(name)


def within(hand: Hand, id: str, wanted: Wanted) -> list[Element]:
    outers = hand.all(with_id(id))
    return [each for outer in outers for each in hand.screen.descendants(outer) if wanted(each)]


def texts(hand: Hand) -> list[Element]:
    """The task's plain text, without the banner."""
    return within(hand, "area", of_class("TextView"))


def fields(hand: Hand) -> list[Element]:
    return hand.all(lambda element: element.editable)


def fill(hand: Hand, field: Element, text: str) -> None:
    hand.type(lambda element: element.index == field.index, text, replacing=bool(field.value))


def submit(hand: Hand) -> None:
    hand.tap(control("Submit"))


def answer(hand: Hand, text: object) -> None:
    """Type into the one empty field, and submit."""
    fill(hand, next(field for field in fields(hand) if not field.value), str(text))
    submit(hand)


def scroll(hand: Hand, area: Element, direction: Direction) -> None:
    x, y = area.bounds.centre
    hand.do(Action(action_type="scroll", direction=direction, x=x, y=y))


def is_over(hand: Hand) -> bool:
    return bool(hand.all(with_id("sync-task-cover")))
