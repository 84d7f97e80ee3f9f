# Model-written, from scripted demonstrations. Nobody has edited it.
def events_next_week() -> None:
    """What events do I have in the next week in Simple Calendar Pro? Assume the week starts from Monday. Answer with the titles only. If there are multiples titles, format your answer in a comma separated list.
    What events do I have next week in Simple Calendar Pro?
    List the titles of next week's events in Simple Calendar Pro, separated by commas.
    In Simple Calendar Pro, which events are scheduled for next week, Monday to Sunday?
    """
    today = now().date()
    monday = today + timedelta(days=7 - today.weekday())
    week = [monday + timedelta(days=offset) for offset in range(7)]
    wanted = [(f"{day:%B}", day.day, f"{day:%a}") for day in week]
    months = "January|February|March|April|May|June|July|August|September|October|November|December"

    open_app("Simple Calendar Pro")
    tap("Change view")
    tap("Simple event list")
    titles = []
    dated = False
    in_week = False
    for row in rows():
        if len(row.texts) == 1:
            heading = re.fullmatch("(" + months + r") (\d{1,2}),?(?: \d{4})? \((\w{3})\)", row.name)
            if heading:
                dated = True
                in_week = (heading.group(1), int(heading.group(2)), heading.group(3)) in wanted
            elif in_week and not re.fullmatch("(?i)(?:" + months + r")(?: \d{4})?", row.name):
                raise ValueError("Cannot tell whether this row is an event: " + row.name)
        elif in_week:
            titles.append(row.name)
    if not dated:
        raise ValueError("The list shows no dates")
    answer(", ".join(titles) if titles else "No events")
