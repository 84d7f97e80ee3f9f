"""The pages that show events: a month, a day, and a list that can be searched."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from magnet.emulator.sim.apps.calendar import events
from magnet.emulator.sim.apps.calendar.editor import DELETE_QUESTION, Editor
from magnet.emulator.sim.apps.calendar.events import Event
from magnet.emulator.sim.apps.calendar.pickers import month_after, weekday_letters, weeks
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import Choice, Page, Task
from magnet.emulator.sim.ui.view import (
    FILL,
    Direction,
    View,
    column,
    grid,
    image,
    row,
    scrolling,
    space,
)

_GRID, _LIST = "Monthly view", "Simple event list"
_LISTED_DAYS = 90


class _Browser(Page):
    """The search bar, and selection by long press, around a body that is about one day."""

    def __init__(self, task: Task, day: date | None = None) -> None:
        super().__init__(task)
        self.day = day or self.today
        self.query = Field()
        self.selected: set[int | None] = set()

    @property
    def today(self) -> date:
        return self.state.clock.now().date()

    @abstractmethod
    def body(self, known: Sequence[Event]) -> View: ...

    @abstractmethod
    def turn(self, step: int) -> None: ...

    def actions(self) -> list[Action]:
        return [
            Action(
                "Go to today", lambda: setattr(self, "day", self.today), "calendar", "go_to_today"
            )
        ]

    def view(self) -> View:
        known, wanted = events.load(self.state), self.query.text.strip().casefold()
        if wanted:
            found = [
                event
                for event in known
                if wanted in f"{event.title} {event.location} {event.description}".casefold()
            ]
            body = self.agenda(
                sorted({event.start.date() for event in found}),
                found,
                lambda event, day: event.start.date() == day,
            )
        else:
            body = self.body(known)
        if self.selected:
            delete = Action(
                "Delete",
                partial(self.confirm, "", DELETE_QUESTION, "Yes", self._delete, "No"),
                "delete",
                "cab_delete",
            )
            return self.scaffold(f"{len(self.selected)} selected", body, actions=[delete])
        return self.scaffold(
            self.ui.field(
                self.query,
                "Search",
                "top_toolbar_search",
                grow=1,
                border=None,
                fill="surface",
                radius=ROUND,
                pad=(48, 32),
            ),
            body,
            up=False
            if self is self.task.pages[0] and not wanted
            else Action("Back", self.back, "back", "top_toolbar_search_icon"),
            actions=self.actions(),
            fab=Action("New Event", self._create, "add", "calendar_fab"),
        )

    def back(self) -> None:
        if self.selected:
            self.selected = set()
        elif self.query.text:
            self.query.set("")
        else:
            self.close()

    def paged(self, title: str, *content: View) -> View:
        """Content under a title with arrows. As in the real app, the arrows have no label."""

        def arrow(side: str, step: int) -> View:
            return image(
                side,
                id=f"top_{side}_arrow",
                width=147,
                height=100 if self.task.system.wide else 142,
                on_click=partial(self.turn, step),
            )

        header = row(
            arrow("left", -1),
            self.ui.text(title, id="top_value", size=56, center=True, grow=1),
            arrow("right", 1),
        )
        return column(header, *content, grow=1, on_swipe=self._swipe)

    def agenda(
        self,
        days: Sequence[date],
        known: Sequence[Event],
        shows: Callable[[Event, date], bool] = Event.falls_on,
    ) -> View:
        rows: list[View] = []
        for day in days:
            if cards := [self.card(event) for event in known if shows(event, day)]:
                rows += [self.ui.heading(events.day_title(day)), *cards]
        return scrolling(
            self.scroll, *rows or [self.ui.notice("No items found")], id="calendar_events_list"
        )

    def card(self, event: Event) -> View:
        ui, chosen = self.ui, event.id in self.selected
        lines = column(
            ui.text(event.title, id="event_item_title"),
            ui.detail(f"{event.start:%H:%M} - {event.end:%H:%M}", id="event_item_time"),
            ui.detail(event.description, id="event_item_description")
            if event.description
            else None,
            grow=1,
        )
        toggle = partial(self.selected.symmetric_difference_update, {event.id})
        card = row(
            space(width=16, height=FILL, fill="accent", radius=8),
            lines,
            id="event_item_holder",
            grow=1,
            pad=(24, 12),
            gap=28,
            radius=ui.radius,
            fill="container" if chosen else "surface",
            selected=chosen,
            on_click=toggle if self.selected else lambda: self.open(Editor(self.task, event)),
            on_long_click=toggle,
        )
        return column(card, height=ui.row_height + 36, pad=(ui.margin // 2, 8))

    def _swipe(self, direction: Direction) -> None:
        if direction in ("left", "right"):
            self.turn(1 if direction == "left" else -1)

    def _create(self) -> None:
        start = datetime.combine(self.day, time((self.state.clock.now().hour + 1) % 24), UTC)
        self.open(Editor(self.task, Event(start, start)))

    def _delete(self) -> None:
        while self.selected:
            events.delete(self.state, self.selected.pop())


class Month(_Browser):
    """The days are painted on a canvas: the tree has their boxes and nothing else."""

    mode = _GRID

    def actions(self) -> list[Action]:
        choice = Choice(self.task, "", (_GRID, _LIST), self.mode, partial(setattr, self, "mode"))
        change = Action("Change view", partial(self.open, choice), "apps", "change_view")
        return [change] if self.day == self.today else [*super().actions(), change]

    def body(self, known: Sequence[Event]) -> View:
        if self.mode == _LIST:
            return self.agenda(
                [self.today + timedelta(days=offset) for offset in range(_LISTED_DAYS)], known
            )
        title = f"{self.day:%B}" if self.day.year == self.today.year else f"{self.day:%B %Y}"
        cells = [self._cell(day, known) for day in weeks(self.day)]
        return self.paged(
            title, weekday_letters(), grid(cells, 7, stretch=True, grow=1, id="month_view_wrapper")
        )

    def turn(self, step: int) -> None:
        self.day = month_after(self.day, step)

    def _cell(self, day: date, known: Sequence[Event]) -> View:
        number = space(
            text=str(day.day),
            size=38,
            center=True,
            width=64,
            height=64,
            at=(0.5, 0),
            radius=ROUND,
            color="text" if day.month == self.day.month else "outline",
        )
        if day == self.today:
            number.fill, number.color = "accent", "on_accent"
        strips = [
            space(text=event.title, size=28, pad=(6, 2), fill="container", radius=8)
            for event in known
            if event.falls_on(day)
        ]
        return column(
            number,
            *strips[:5],
            cls="android.view.View",
            id="month_view_background",
            height=FILL,
            pad=(3, 3),
            gap=4,
            on_click=lambda: self.open(Day(self.task, day)),
        )


class Day(_Browser):
    def body(self, known: Sequence[Event]) -> View:
        cards = (self.card(event) for event in known if event.falls_on(self.day))
        return self.paged(
            events.day_title(self.day), scrolling(self.scroll, *cards, id="day_events")
        )

    def turn(self, step: int) -> None:
        self.day += timedelta(days=step)
        self.selected.clear()
