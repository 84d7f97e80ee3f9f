"""Events, and the database that holds them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from magnet.emulator.sim.state import State

PACKAGE = "com.simplemobiletools.calendar.pro"
DAY, WEEK, MONTH, YEAR = 86400, 604800, 2592001, 31536000  # the app's repeat intervals
_DATABASE = f"/data/data/{PACKAGE}/databases/events.db"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS events (
    start_ts INTEGER, end_ts INTEGER, title TEXT, location TEXT DEFAULT '',
    description TEXT DEFAULT '', repeat_interval INTEGER DEFAULT 0, repeat_rule INTEGER DEFAULT 0,
    reminder_1_minutes INTEGER DEFAULT -1, reminder_2_minutes INTEGER DEFAULT -1,
    reminder_3_minutes INTEGER DEFAULT -1, reminder_1_type INTEGER DEFAULT 0,
    reminder_2_type INTEGER DEFAULT 0, reminder_3_type INTEGER DEFAULT 0,
    repeat_limit INTEGER DEFAULT 0, repetition_exceptions TEXT DEFAULT '[]',
    attendees TEXT DEFAULT '', import_id TEXT DEFAULT '', time_zone TEXT DEFAULT 'UTC',
    flags INTEGER DEFAULT 0, event_type INTEGER DEFAULT 1, parent_id INTEGER DEFAULT 0,
    last_updated INTEGER DEFAULT 0, source TEXT DEFAULT 'simple-calendar',
    availability INTEGER DEFAULT 0, color INTEGER DEFAULT 0, type INTEGER DEFAULT 0,
    id INTEGER PRIMARY KEY AUTOINCREMENT);
"""
_COLUMNS = (
    "start_ts, end_ts, title, location, description,"
    " repeat_interval, repeat_rule, reminder_1_minutes"
)


@dataclass(frozen=True)
class Event:
    start: datetime
    end: datetime
    title: str = ""
    location: str = ""
    description: str = ""
    interval: int = 0
    weekdays: int = 0  # of a weekly event, as bits from Monday up
    reminder: int = 10  # minutes before; -1 for none
    id: int | None = None

    def falls_on(self, day: date) -> bool:
        first = self.start.date()
        if day <= first or not self.interval:
            return day == first
        if self.interval == WEEK and self.weekdays:
            return bool(self.weekdays >> day.weekday() & 1)
        if self.interval in (MONTH, YEAR):
            return day.day == first.day and (self.interval == MONTH or day.month == first.month)
        return (day - first).days * DAY % self.interval == 0


def day_title(day: date) -> str:
    return f"{day:%B} {day.day} ({day:%a})"


def load(state: State) -> list[Event]:
    """Every event, by time of day."""
    with state.storage.database(_DATABASE, _SCHEMA) as database:
        rows = database.execute(
            f"SELECT {_COLUMNS}, id FROM events ORDER BY start_ts % {DAY}, id"
        ).fetchall()
    return [
        Event(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC), *rest)
        for start, end, *rest in rows
    ]


def save(state: State, event: Event) -> None:
    values = (
        int(event.start.timestamp()),
        int(event.end.timestamp()),
        event.title,
        event.location,
        event.description,
        event.interval,
        event.weekdays,
        event.reminder,
        event.id,
    )
    with state.storage.database(_DATABASE, _SCHEMA) as database:
        database.execute(
            f"REPLACE INTO events ({_COLUMNS}, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values
        )


def delete(state: State, event_id: int | None) -> None:
    with state.storage.database(_DATABASE, _SCHEMA) as database:
        database.execute("DELETE FROM events WHERE id = ?", (event_id,))
