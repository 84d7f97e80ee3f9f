"""The date picker and the time dial."""

import math
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import partial

from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import Dialog, Task
from magnet.emulator.sim.ui.view import View, column, grid, row, space, stack, text


def weeks(month: date) -> list[date]:
    """The six weeks, from a Sunday, that a month's grid shows."""
    first = month.replace(day=1)
    return [first + timedelta(days=offset - first.isoweekday() % 7) for offset in range(42)]


def month_after(month: date, step: int) -> date:
    year, index = divmod(month.year * 12 + month.month - 1 + step, 12)
    return date(year, index + 1, 1)


def weekday_letters() -> View:
    return grid(
        [text(letter, size=34, color="muted", center=True, height=64) for letter in "SMTWTFS"],
        7,
        listed=False,
    )


class _Picker(Dialog):
    def __init__(self, task: Task, moment: datetime, on_pick: Callable[[datetime], object]) -> None:
        super().__init__(task)
        self.moment, self.on_pick = moment, on_pick

    def accept(self) -> None:
        self.close()
        self.on_pick(self.moment)


class DatePicker(_Picker):
    def __init__(self, task: Task, moment: datetime, on_pick: Callable[[datetime], object]) -> None:
        super().__init__(task, moment, on_pick)
        self.month = moment.date()

    def view(self) -> View:
        ui, moment = self.ui, self.moment

        def turn(words: str, icon: str, id: str, step: int) -> View:
            return ui.icon_button(
                Action(
                    words, partial(setattr, self, "month", month_after(self.month, step)), icon, id
                )
            )

        return self.frame(
            "",
            None
            if self.task.system.wide
            else text(
                f"{moment:%a, %b} {moment.day}", id="android:id/date_picker_header_date", size=80
            ),
            row(
                turn("Previous month", "left", "android:id/prev", -1),
                space(text=f"{self.month:%B %Y}", center=True, grow=1),
                turn("Next month", "right", "android:id/next", 1),
            ),
            weekday_letters(),
            grid([self._day(day) for day in weeks(self.month)], 7, id="android:id/month_view"),
            yes=Action("OK", self.accept),
        )

    def _day(self, day: date) -> View:
        height, chosen = 84 if self.task.system.wide else 116, day == self.moment.date()
        if day.month != self.month.month:
            return space(height=height)
        pick = partial(setattr, self, "moment", datetime.combine(day, self.moment.timetz()))
        return View(
            text=str(day.day),
            desc=f"{day:%d %B %Y}",
            checked=chosen,
            size=38,
            center=True,
            height=height,
            radius=ROUND,
            fill="accent" if chosen else None,
            color="on_accent" if chosen else "text",
            on_click=pick,
        )


class TimePicker(_Picker):
    """A 24-hour dial, which turns to minutes once an hour is picked."""

    minutes = False

    def view(self) -> View:
        def part(value: int, minutes: bool) -> View:
            unit = "minute" if minutes else "hour"
            return View(
                text=f"{value:02}",
                desc=f"{value} {unit}s",
                id=f"material_{unit}_tv",
                checked=minutes == self.minutes,
                size=130,
                center=True,
                width=250,
                height=210,
                radius=21,
                fill="container" if minutes == self.minutes else "background",
                on_click=partial(setattr, self, "minutes", minutes),
            )

        display = row(
            space(grow=1),
            part(self.moment.hour, False),
            text(":", size=130, pad=(14, 0)),
            part(self.moment.minute, True),
            space(grow=1),
        )
        marks = [self._mark(value) for value in (range(0, 60, 5) if self.minutes else range(24))]
        hub = space(width=20, height=20, at=(0.5, 0.5), fill="accent", radius=ROUND)
        dial = stack(
            hub,
            *marks,
            id="material_clock_face",
            width=660,
            height=660,
            at=(0.5, 0),
            pad=(10, 10),
            fill="background",
            radius=ROUND,
        )
        if self.task.system.wide:
            display.grow = 1
        body = row(display, dial) if self.task.system.wide else column(display, dial, gap=70)
        return self.frame(
            "Select time", body, yes=Action("OK", self.accept, id="material_timepicker_ok_button")
        )

    def _mark(self, value: int) -> View:
        angle = math.tau * (value / 60 if self.minutes else value / 12)
        reach = 0.5 if self.minutes or value < 12 else 0.315
        chosen = value == (self.moment.minute if self.minutes else self.moment.hour)
        return text(
            f"{value:02}" if self.minutes or not value else str(value),
            desc=f"{value} {'minutes' if self.minutes else 'hours'}",
            selected=chosen,
            width=84,
            height=84,
            at=(0.5 + reach * math.sin(angle), 0.5 - reach * math.cos(angle)),
            size=40,
            center=True,
            radius=ROUND,
            fill="accent" if chosen else None,
            color="on_accent" if chosen else "text",
            on_click=partial(self._set, value),
        )

    def _set(self, value: int) -> None:
        self.moment = (
            self.moment.replace(minute=value) if self.minutes else self.moment.replace(hour=value)
        )
        self.minutes = True
