"""The page that creates and changes an event."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from magnet.emulator.sim.apps.calendar import events
from magnet.emulator.sim.apps.calendar.events import Event
from magnet.emulator.sim.apps.calendar.pickers import DatePicker, TimePicker
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Choice, Page, Task
from magnet.emulator.sim.ui.view import View, column, image, row, scrolling, space

DELETE_QUESTION = "Are you sure you want to proceed with the deletion?"
_REPETITIONS = {
    "No repetition": 0,
    "Daily": events.DAY,
    "Weekly": events.WEEK,
    "Monthly": events.MONTH,
    "Yearly": events.YEAR,
}
_REMINDERS = {
    "No reminder": -1,
    "At start": 0,
    "10 minutes before": 10,
    "30 minutes before": 30,
    "1 hour before": 60,
}


class Editor(Page):
    activity = f"{events.PACKAGE}.activities.EventActivity"

    def __init__(self, task: Task, event: Event) -> None:
        super().__init__(task)
        self.original = self.event = event
        self.title, self.location = Field(event.title), Field(event.location)
        self.description = Field(event.description, multiline=True)
        self.error = ""
        if event.id is None:
            self.type_into(self.title)

    def view(self) -> View:
        ui, event = self.ui, self.event
        parts = (
            ui.field(self.title, "Title", "event_title"),
            ui.field(self.location, "Location", "event_location"),
            ui.field(self.description, "Description", "event_description"),
            column(
                self._moment("start", event.start, self._set_start),
                self._moment(
                    "end", event.end, lambda end: self._change(replace(self.event, end=end))
                ),
            ),
            self._option(
                "bell",
                "event_reminder_1",
                _REMINDERS,
                event.reminder,
                lambda minutes: replace(self.event, reminder=minutes),
            ),
            self._option(
                "repeat",
                "event_repetition",
                _REPETITIONS,
                event.interval,
                lambda interval: replace(self.event, interval=interval),
            ),
        )
        actions = [
            Action(
                "Save",
                partial(self.guarded, "Save this event?", "Save", self._save),
                "check",
                "save",
            )
        ]
        if event.id is not None:
            actions.insert(
                0,
                Action(
                    "Delete",
                    partial(self.confirm, "", DELETE_QUESTION, "Yes", self._delete, "No"),
                    "delete",
                    "delete",
                ),
            )
        return self.scaffold(
            ui.say("New Event" if event.id is None else "Edit Event"),
            scrolling(
                self.scroll,
                ui.error(self.error),
                *ui.form("event", parts),
                cls="android.widget.ScrollView",
                id="event_nested_scrollview",
                pad=(ui.margin, 21),
                gap=21,
            ),
            actions=actions,
        )

    def back(self) -> None:
        if self._entered() == self.original:
            self.close()
        else:
            self.confirm("", "You have unsaved changes.", "Discard", self.close)

    def _moment(self, name: str, moment: datetime, on_pick: Callable[[datetime], object]) -> View:
        return row(
            image("clock", color="muted") if name == "start" else space(width=63),
            self.ui.text(
                events.day_title(moment),
                id=f"event_{name}_date",
                grow=1,
                pad=(42, 38),
                on_click=lambda: self.open(DatePicker(self.task, moment, on_pick)),
            ),
            self.ui.text(
                f"{moment:%H:%M}",
                id=f"event_{name}_time",
                pad=(42, 38),
                on_click=lambda: self.open(TimePicker(self.task, moment, on_pick)),
            ),
        )

    def _option(
        self,
        icon: str,
        id: str,
        options: Mapping[str, int],
        value: int,
        changed: Callable[[int], Event],
    ) -> View:
        current = next((name for name, each in options.items() if each == value), "Custom")
        choice = Choice(
            self.task,
            "",
            tuple(options),
            current,
            lambda name: self._change(changed(options[name])),
        )
        return row(
            image(icon, color="muted"),
            self.ui.label(
                current, id=id, grow=1, pad=(42, 38), on_click=partial(self.open, choice)
            ),
        )

    def _change(self, event: Event) -> None:
        """A weekly event repeats on the weekday that it starts on."""
        self.event = replace(
            event, weekdays=1 << event.start.weekday() if event.interval == events.WEEK else 0
        )

    def _set_start(self, start: datetime) -> None:
        """The end moves along, so the event keeps its length."""
        self._change(
            replace(self.event, start=start, end=start + (self.event.end - self.event.start))
        )

    def _entered(self) -> Event:
        return replace(
            self.event,
            title=self.title.text.strip(),
            location=self.location.text.strip(),
            description=self.description.text.strip(),
        )

    def _save(self) -> None:
        event = self._entered()
        if not event.title:
            self.error = "Title cannot be empty"
        elif event.end < event.start:
            self.error = "The event cannot end earlier than it starts"
        else:
            events.save(self.state, event)
            self.close()

    def _delete(self) -> None:
        events.delete(self.state, self.event.id)
        self.close()
