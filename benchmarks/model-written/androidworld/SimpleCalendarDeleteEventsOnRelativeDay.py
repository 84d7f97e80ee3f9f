# Model-written, from scripted demonstrations. Nobody has edited it.
def delete_all_events(day: date) -> None:
    """In Simple Calendar Pro, delete all events scheduled for {day}.
    Delete every event scheduled for {day} in Simple Calendar Pro.
    In Simple Calendar Pro, remove all events on {day}.
    Clear all my events for {day} in Simple Calendar Pro.
    """
    open_app("Simple Calendar Pro")
    set_value("calendar", day)
    for row in rows("row"):
        expect(f"{day:%B} {day.day}")
        tap("event item title", beside=row)
        start = re.match(r"([A-Za-z]+) (\d{1,2})\b", read("event start date"))
        if not start:
            raise ValueError("Cannot read the day that the event is scheduled for")
        if start.group(1) != f"{day:%B}" or int(start.group(2)) != day.day:
            # It is scheduled for an earlier day, and only runs over into this one.
            tap("Navigate up")
            continue
        tap("Delete")
        tap("Yes")
