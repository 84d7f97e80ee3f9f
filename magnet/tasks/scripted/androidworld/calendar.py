"""Simple Calendar Pro."""

from datetime import UTC, date, datetime
from typing import Any

from magnet.tasks.scripted.hand import Hand, named, with_id

_APP = "Simple Calendar Pro"
_TITLE = "event_item_title"


def _moment(timestamp: int) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


def _open_day(hand: Hand, task: Any, day: date) -> None:
    """The grid's days have no labels. It shows six weeks of this month, from a Sunday."""
    hand.open(_APP)
    first = task.device_time.date().replace(day=1)
    cells = hand.all(with_id("month_view_background"))
    hand.tap(cells[(day - first).days + first.isoweekday() % 7])


def _pick_date(hand: Hand, field: str, day: date) -> None:
    hand.tap(with_id(field))
    label = f"{day:%d %B %Y}"
    if not hand.all(label):
        hand.tap("Next month")
    hand.tap(label, "OK")


def _pick_time(hand: Hand, field: str, moment: datetime) -> None:
    on_dial = (named(f"{moment.hour} hours", ""), named(f"{moment.minute} minutes", ""))
    hand.tap(with_id(field), *on_dial, "OK")


def _add(hand: Hand, task: Any) -> None:
    (event,) = task.params["row_objects"]
    start, end = _moment(event.start_ts), _moment(event.end_ts)
    hand.open(_APP)
    hand.tap("New Event")
    hand.type("Title", event.title)
    hand.type("Description", event.description)
    hand.close_keyboard()
    _pick_date(hand, "event_start_date", start)
    _pick_time(hand, "event_start_time", start)
    if end.date() != start.date():
        _pick_date(hand, "event_end_date", end)
    _pick_time(hand, "event_end_time", end)
    if event.repeat_interval:
        hand.tap("No repetition", task.params["repeat_rule"].capitalize())
    hand.tap("Save")


def _delete_one(hand: Hand, task: Any) -> None:
    (event,) = task.params["row_objects"]
    _open_day(hand, task, _moment(event.start_ts).date())
    hand.tap(named(event.title, _TITLE), "Delete", "Yes")


def _delete_day(hand: Hand, task: Any) -> None:
    _open_day(hand, task, _moment(task.params["row_objects"][0].start_ts).date())
    while hand.all(with_id(_TITLE)):
        hand.tap(with_id(_TITLE), "Delete", "Yes")


def _asked_about(task: Any) -> list[Any]:
    return list(task.task.relevant_state.state.calendar.events)


def _day_of(event: Any) -> date:
    return datetime.strptime(event.start_date, "%B %d %Y").date()


def _titles_on_day(hand: Hand, task: Any) -> None:
    events = _asked_about(task)
    _open_day(hand, task, _day_of(events[0]))
    titles = {event.title for event in events}
    hand.find(named(events[0].title, _TITLE))
    shown = [each.text for each in hand.all(with_id(_TITLE)) if each.text in titles]
    hand.answer(", ".join(shown if len(events) > 1 else shown[:1]))


def _titles_this_week(hand: Hand, task: Any) -> None:
    hand.open(_APP)
    hand.tap("Change view", "Simple event list")
    events = sorted(_asked_about(task), key=_day_of)
    hand.answer(", ".join(hand.find(named(event.title, _TITLE)).text for event in events))


def _location(hand: Hand, task: Any) -> None:
    (event,) = _asked_about(task)
    hand.open(_APP)
    hand.type("Search", event.title)
    hand.tap(named(event.title, _TITLE))
    hand.answer(hand.find("Location").value)


def _next_meeting(hand: Hand, task: Any) -> None:
    (event,) = _asked_about(task)
    hand.open(_APP)
    hand.type("Search", task.params["person"])
    hand.tap(named(event.title, _TITLE))
    day = hand.find(with_id("event_start_date")).text.partition(" (")[0]
    hand.answer(f"{day} {task.device_time.year} {hand.find(with_id('event_start_time')).text}")


SCRIPTS = {
    "SimpleCalendarAddOneEvent": _add,
    "SimpleCalendarAddOneEventInTwoWeeks": _add,
    "SimpleCalendarAddOneEventRelativeDay": _add,
    "SimpleCalendarAddOneEventTomorrow": _add,
    "SimpleCalendarAddRepeatingEvent": _add,
    "SimpleCalendarAnyEventsOnDate": _titles_on_day,
    "SimpleCalendarDeleteEvents": _delete_day,
    "SimpleCalendarDeleteEventsOnRelativeDay": _delete_day,
    "SimpleCalendarDeleteOneEvent": _delete_one,
    "SimpleCalendarEventOnDateAtTime": _titles_on_day,
    "SimpleCalendarEventsInNextWeek": _titles_this_week,
    "SimpleCalendarEventsInTimeRange": _titles_on_day,
    "SimpleCalendarEventsOnDate": _titles_on_day,
    "SimpleCalendarFirstEventAfterStartTime": _titles_on_day,
    "SimpleCalendarLocationOfEvent": _location,
    "SimpleCalendarNextEvent": _titles_on_day,
    "SimpleCalendarNextMeetingWithPerson": _next_meeting,
}
