"""Find a date in a month's grid, whether or not its cells have labels."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from magnet.device import Element, Screen
from magnet.device.page.lists import in_reading_order
from magnet.memory import lexicon
from magnet.policies.goals.moments import MONTH, month_number

WEEK = 7
_HEADINGS = (
    rf"(?P<month>{MONTH})(?:,? (?P<year>\d{{4}}))?",
    r"(?:(?P<year>\d{4})年\s?)?(?P<month>\d{1,2})月",
)
_FULL_DATE = rf"\d\d? (?P<month>{MONTH}) (?P<year>\d{{4}})"


def month_shown(screen: Screen, cells: Sequence[Element], today: date | None) -> date | None:
    """The first day of the grid's month. A heading without a year means that of `today`."""
    top = min(cell.bounds.top for cell in cells)
    above = [e for e in screen.page.elements if e.bounds.top <= top and e not in cells]
    for elements, wordings in ((cells[len(cells) // 2 :][:1], (_FULL_DATE,)), (above, _HEADINGS)):
        labels = (label for element in elements for label in element.labels)
        found = (re.fullmatch(w, label, re.IGNORECASE) for label in labels for w in wordings)
        months = {_first_day(match, today) for match in found if match}
        if len(months) == 1:
            return months.pop()
    return None


def _first_day(match: re.Match[str], today: date | None) -> date | None:
    year = int(match["year"]) if match["year"] else today and today.year
    month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
    return date(year, month, 1) if year and month in range(1, 13) else None


def cells_among(alike: Sequence[Element]) -> list[Element]:
    """The days, without the weekdays' initials and the frames that may share their role."""
    numbered = [element for element in alike if element.text.strip().isdecimal()]
    return numbered if len(numbered) >= 28 else list(alike)


def grid_on(screen: Screen) -> list[Element]:
    """The numbered days of a month that nothing is remembered of."""
    days = [element for element in screen.page.elements if element.text.strip().isdecimal()]
    kinds = Counter(element.class_name for element in days)
    return [element for element in days if kinds[element.class_name] >= 28]


def is_grid(cells: Sequence[Element]) -> bool:
    return len(cells) >= 28 and len({cell.bounds.left for cell in cells}) == WEEK


def cell_of(day: date, cells: Sequence[Element], week_start: int | None) -> Element | None:
    """The cell for a day of the month that is shown."""
    ordered = in_reading_order(list(cells))
    if week_start is None:
        numbers = [cell.text.strip() for cell in ordered]
        own = numbers.index("1") if "1" in numbers else len(numbers)  # last month's days come first
        place = own + day.day - 1
        return ordered[place] if numbers[place : place + 1] == [str(day.day)] else None
    place = (day.replace(day=1).weekday() - week_start) % WEEK + day.day - 1
    whole = is_grid(ordered) and len(ordered) % WEEK == 0
    return ordered[place] if whole and place < len(ordered) else None


def page_turner(screen: Screen, *, forwards: bool) -> Element | None:
    buttons = [
        element
        for element in screen.page.elements
        if any(lexicon.turns_month(label, forwards=forwards) for label in element.labels)
    ]
    return buttons[-1] if buttons else None
