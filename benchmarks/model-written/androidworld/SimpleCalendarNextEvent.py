# Model-written, from scripted demonstrations. Nobody has edited it.
def next_upcoming_event() -> None:
    """What is my next upcoming event in Simple Calendar Pro? Answer with the title only. If there are multiples titles, format your answer in a comma separated list.
    What is my next upcoming event in Simple Calendar Pro?
    What is the title of my next event in Simple Calendar Pro?
    In Simple Calendar Pro, which event is coming up next?
    """
    current = now()
    today = current.date()
    minute = current.hour * 60 + current.minute
    span = r"(\d{1,2}):(\d{2})(?: - (\d{1,2}):(\d{2}))?(?: \(.*\))?"

    open_app("Simple Calendar Pro")
    # The grid's cells have no labels. Try weeks that start on Sunday, then on Monday.
    first_weekday = (today - timedelta(days=today.day - 1)).weekday()
    tap("month_view_background", nth=(first_weekday + 1) % 7 + today.day)
    if not shows(f"{today:%B} {today.day}"):
        back()
        tap("month_view_background", nth=first_weekday + today.day)
    expect(f"{today:%B} {today.day}")
    later_today = []
    for row in rows():
        if len(row.texts) < 2 or row.texts[1].lower().startswith("all"):
            continue
        clock = re.fullmatch(span, row.texts[1])
        if not clock:
            raise ValueError("Cannot read the time of " + row.name)
        start = int(clock.group(1)) * 60 + int(clock.group(2))
        overnight = bool(clock.group(3)) and int(clock.group(3)) * 60 + int(clock.group(4)) < start
        if start >= minute:
            later_today.append((start, row.name, overnight))
    if later_today:
        soonest = min([event[0] for event in later_today])
        first = [event for event in later_today if event[0] == soonest]
        # An event that runs past midnight may have begun yesterday. The event list settles that.
        if not any([event[2] for event in first]):
            answer(", ".join([event[1] for event in first]))
            return

    open_app("Simple Calendar Pro")
    tap("Change view")
    tap("Simple event list")
    ahead = {}
    for offset in range(366):
        day = today + timedelta(days=offset)
        ahead[f"{day:%B} {day.day} {day:%a}"] = offset
    days = None
    upcoming = []
    for row in rows():
        if len(row.texts) < 2:
            heading = re.fullmatch(r"([A-Za-z]+) (\d{1,2}),?(?: \d{4})? \((\w{3})\)", row.name)
            if heading:
                days = ahead.get(f"{heading.group(1)} {int(heading.group(2))} {heading.group(3)}")
            continue
        if days is None:
            continue
        clock = re.fullmatch(span, row.texts[1])
        if clock:
            start = days * 1440 + int(clock.group(1)) * 60 + int(clock.group(2))
        elif row.texts[1].lower().startswith("all"):
            start = days * 1440
        else:
            raise ValueError("Cannot read the time of " + row.name)
        if start >= minute:
            upcoming.append((start, row.name))
    if not upcoming:
        raise ValueError("No upcoming event was found")
    soonest = min([event[0] for event in upcoming])
    answer(", ".join([event[1] for event in upcoming if event[0] == soonest]))
