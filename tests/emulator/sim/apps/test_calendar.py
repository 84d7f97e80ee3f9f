import json
from datetime import UTC, date, datetime

import pytest

from magnet.emulator.sim.apps.calendar import events
from magnet.emulator.sim.apps.calendar.events import Event
from magnet.emulator.sim.phone import Phone
from magnet.emulator.sim.state import State
from tests.emulator.sim.user import centre


def october(day, hour, minute=0):
    return datetime(2023, 10, day, hour, minute, tzinfo=UTC)


def open_day(user, day):
    user.open("Calendar")
    cells = user.nodes("month_view_background")
    assert len(cells) == 42
    assert not any(cell.get("text") or cell.get("content-desc") or len(cell) for cell in cells)
    user.phone.tap(*centre(cells[day - 1]))


def test_a_weekly_event_through_the_grid_the_date_picker_and_the_dial(user):
    open_day(user, 24)
    user.tap("New Event")
    user.type("Title", "Review")
    user.type("Description", "Bring notes.")
    user.tap("event_start_date", "26 October 2023", "OK", "event_start_time", "23 hours", "OK")
    user.tap("event_end_time", "23 hours", "45 minutes", "OK", "No repetition", "Weekly", "Save")
    assert events.load(user.state) == [
        Event(october(26, 23), october(26, 23, 45), "Review", "", "Bring notes.", 604800, 8, id=1)
    ]


def test_selected_events_are_deleted_and_the_rest_can_be_found(user):
    for title, day in (("One", 18), ("Two", 18), ("Three", 19)):
        events.save(user.state, Event(october(day, 9), october(day, 10), title))
    open_day(user, 18)
    user.hold("One")
    user.tap("Two", "Delete", "Yes")
    user.type("Search", "t")
    assert user.texts("event_item_title") == ["Three"]
    assert user.texts("header") == ["October 19 (Thu)"]


@pytest.mark.parametrize(
    ("interval", "hit", "miss"),
    [
        (0, date(2023, 10, 17), date(2023, 10, 18)),
        (events.DAY, date(2023, 10, 18), date(2023, 10, 16)),
        (events.WEEK, date(2023, 10, 24), date(2023, 10, 25)),
        (events.MONTH, date(2023, 11, 17), date(2023, 11, 16)),
        (events.YEAR, date(2024, 10, 17), date(2023, 11, 17)),
    ],
)
def test_repetition(interval, hit, miss):
    event = Event(october(17, 9), october(17, 10), interval=interval)
    assert event.falls_on(hit)
    assert not event.falls_on(miss)


@pytest.mark.parametrize("package", [events.PACKAGE, "com.arduia.expense"])
def test_databases_have_exactly_the_columns_that_the_judges_read(tmp_path, data, package):
    storage = Phone(State(tmp_path)).state.storage
    schemas = json.loads((data / "androidworld/schemas.json").read_text())
    (path,) = (path for path in schemas if package in path)
    with storage.database(path) as database:
        for table, columns in schemas[path].items():
            assert [
                row["name"] for row in database.execute(f"PRAGMA table_info({table})")
            ] == columns
