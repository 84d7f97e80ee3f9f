# Model-written, from scripted demonstrations. Nobody has edited it.
def when_next_meeting(text: str) -> None:
    """When is my next meeting with {text} in Simple Calendar Pro? Express your answer in the format <month name> <day> <year> <hour in 24-hour format>:<minutes>.
    When is my next meeting with {text} in Simple Calendar Pro?
    In Simple Calendar Pro, when do I next meet {text}?
    Find the date and time of my next meeting with {text} in Simple Calendar Pro.
    """
    current = now()
    months = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"]
    weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    present = (current.year, current.month, current.day, current.hour, current.minute)
    person = r"(?<!\w)" + re.escape(text.lower()) + r"(?!\w)"

    open_app("Simple Calendar Pro")
    fill("Search", text)
    day = None
    names = []
    in_title = []
    in_details = []
    for row in rows():
        if len(row.texts) < 2:
            heading = re.fullmatch(r"([A-Za-z]+) (\d{1,2}),?(?: (\d{4}))? \((\w{3})\)", row.name)
            if heading and heading.group(1) in months:
                month = months.index(heading.group(1)) + 1
                # A heading without a year gives it away by its weekday.
                years = [int(heading.group(3))] if heading.group(3) else range(current.year - 2, current.year + 3)
                day = None
                for year in years:
                    candidate = date(year, month, 1) + timedelta(days=int(heading.group(2)) - 1)
                    if candidate.month == month and weekdays[candidate.weekday()] == heading.group(4):
                        day = candidate
            continue
        names.append(row.name)
        if not re.search(person, " ".join(row.texts).lower()):
            continue
        if day is None:
            raise ValueError("Cannot tell the date of " + row.name)
        clock = re.match(r"(\d{1,2}):(\d{2})(?!\s*[AaPp]\.?[Mm])", row.texts[1])
        if clock:
            start = (day.year, day.month, day.day, int(clock.group(1)), int(clock.group(2)))
        elif row.texts[1].lower().startswith("all"):
            start = (day.year, day.month, day.day, 0, 0)
        else:
            raise ValueError("Cannot read the time of " + row.name)
        if start >= present:
            found = (start, row.name, names.count(row.name))
            if re.search(person, row.name.lower()):
                in_title.append(found)
            else:
                in_details.append(found)
    meetings = in_title or in_details
    if not meetings:
        raise ValueError("There is no upcoming meeting with " + text)

    start, title, place = min(meetings)
    if names.count(title) > 1:
        tap(title, nth=place)
    else:
        tap(title)
    expect(f"{months[start[1] - 1]} {start[2]}")
    answer(f"{months[start[1] - 1]} {start[2]} {start[0]} {start[3]:02d}:{start[4]:02d}")
