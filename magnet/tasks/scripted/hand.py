"""Use a phone as a careful person would, and keep each screen and action."""

from collections.abc import Callable
from typing import Protocol

from magnet.device import Action, ActionType, Direction, Element, Fault, Point, Screen, Step
from magnet.device.screen import short_id

_LEAST_HEIGHT = 30  # Pixels. Less than this is a row that has mostly scrolled out of view.

Wanted = Callable[[Element], bool]


class Phone(Protocol):
    """All that a script may do with a device."""

    def observe(self) -> Screen: ...

    def act(self, action: Action) -> None: ...


def named(label: str, id: str | None = None) -> Wanted:
    """By text or description (a field by its hint), and by its id if one is given."""

    def wanted(element: Element) -> bool:
        names = (element.label, element.description)
        return label in names and (id is None or with_id(id)(element))

    return wanted


def with_id(id: str) -> Wanted:
    return lambda element: short_id(element.resource_id) == id


class Hand:
    """Where an element is wanted, a string stands for `named(string)`."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self._screen: Screen | None = None
        self.steps: list[Step] = []

    @property
    def screen(self) -> Screen:
        if self._screen is None:
            self._screen = self._phone.observe()
        return self._screen

    def all(self, wanted: str | Wanted) -> list[Element]:
        return list(
            filter(named(wanted) if isinstance(wanted, str) else wanted, self.screen.elements)
        )

    def find(self, wanted: str | Wanted, towards: Direction = "down") -> Element:
        """The first such element in plain view, scrolling until there is one."""
        while not (found := [each for each in self.all(wanted) if self._in_view(each)]):
            before = self.screen
            self.do(Action(action_type="scroll", direction=towards))
            if self.screen == before:
                what = repr(wanted) if isinstance(wanted, str) else "its next element"
                raise Fault(
                    f"The script cannot find {what} in {before.package}. Scripted demonstrations "
                    "know only the simulated phone's original design: run them without --drift."
                )
        return found[0]

    def beside(self, element: Element, wanted: Wanted) -> list[Element]:
        """Such elements in the same row of a list."""
        rows = (each for each in self.screen.ancestors(element) if each.clickable)
        return list(filter(wanted, self.screen.descendants(next(rows, element))))

    def open(self, app: str) -> None:
        self.do(Action(action_type="open_app", app_name=app))

    def tap(self, *route: str | Wanted | Element) -> None:
        for wanted in route:
            self._touch("click", wanted)

    def hold(self, wanted: str | Wanted | Element) -> None:
        self._touch("long_press", wanted)

    def type(self, field: str | Wanted, text: str, *, replacing: bool = False) -> None:
        wanted = named(field) if isinstance(field, str) else field
        x, y = self._point(lambda element: element.editable and wanted(element))
        self.do(Action(action_type="input_text", x=x, y=y, text=text, clear_text=replacing))

    def slide(self, wanted: str | Wanted, direction: Direction) -> None:
        x, y = self._point(wanted)
        self.do(Action(action_type="swipe", x=x, y=y, direction=direction))

    def close_keyboard(self) -> None:
        if self.screen.keyboard:
            self.do(Action(action_type="navigate_back"))

    def answer(self, text: str) -> None:
        self.do(Action(action_type="answer", text=text))

    def finish(self) -> None:
        self.do(Action(action_type="status", goal_status="complete"))

    def do(self, action: Action) -> None:
        self.steps.append(Step(self.screen, action))
        self._screen = None
        self._phone.act(action)

    def _touch(self, how: ActionType, wanted: str | Wanted | Element) -> None:
        x, y = self._point(wanted)
        self.do(Action(action_type=how, x=x, y=y))

    def _point(self, wanted: str | Wanted | Element) -> Point:
        element = wanted if isinstance(wanted, Element) else self.find(wanted)
        is_current = element in self.screen.elements  # A script may have found it some steps ago.
        return (self.screen.reach(element) if is_current else None) or element.bounds.centre

    def _in_view(self, element: Element) -> bool:
        return element.bounds.height >= _LEAST_HEIGHT and self.screen.reach(element) is not None
