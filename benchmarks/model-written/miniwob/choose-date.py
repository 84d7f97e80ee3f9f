# Model-written, from scripted demonstrations. Nobody has edited it.
def select_date(month: int, day: int, year: int) -> None:
    """Select {month}/{day}/{year} as the date and hit submit.
    Pick {month}/{day}/{year} as the date and press Submit.
    Choose the date {month}/{day}/{year} and submit.
    Set the date to {month}/{day}/{year} and click Submit.
    """
    date(year, month, day)  # raises ValueError where there is no such date
    months = [
        "January", "February", "March", "April", "May", "June",
        "July", "August", "September", "October", "November", "December",
    ]
    number = str(day)
    tap("Date:")
    shown_month = 0
    for m in range(12, 0, -1):
        if shows(months[m - 1]):
            shown_month = m
            break
    shown_year = 0
    for offset in sorted(range(-20, 21), key=lambda n: abs(n)):
        if shows(str(year + offset)):
            shown_year = year + offset
            break
    if not shown_month or not shown_year:
        raise ValueError("The calendar does not show its month and year.")
    distance = (year - shown_year) * 12 + month - shown_month
    for step in range(abs(distance)):
        if distance < 0:
            tap("Prev")
        else:
            tap("Next")
    expect(months[month - 1])
    tap(number)
    if digits(read("datepicker")) != f"{month:02d}{day:02d}{year}":
        raise ValueError("The field does not hold the wanted date.")
    tap("Submit")
