"""Work out a value for one episode: split, join and reformat what the goal gave."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from magnet.memory.workflows.values import AS_GIVEN, Ref, Value
from magnet.policies.goals import moments


def _given_names(name: str) -> str:
    return name.rpartition(" ")[0].rstrip() or name


def _amount(text: str) -> str | None:
    match = re.fullmatch(r"[$€£¥]?(\d{1,3}(?:,\d{3})+|\d+)(\.\d{1,2})?[€元]?", text)
    return match and match[1].replace(",", "") + (match[2] or "")


def _file_part(group: int) -> Callable[[str], str | None]:
    def part(text: str) -> str | None:
        match = re.fullmatch(r"(.+)(\.(\w{1,5}))", text)
        return match and match[group]

    return part


def _title(text: str) -> str:
    return re.sub(r"(?<![^\s-])\w", lambda letter: letter[0].upper(), text)


def _last_word(name: str) -> str:
    return name.removeprefix(_given_names(name)).strip()


TEXT_FORMS: Mapping[str, Callable[[str], str | None]] = {
    AS_GIVEN: lambda text: text,
    "upper case": str.upper,
    "lower case": str.lower,
    "all but the last word": _given_names,
    "last word": _last_word,
    "first word": lambda text: text.partition(" ")[0],
    "all but the first word": lambda text: text.partition(" ")[2].lstrip(),
    "first character": lambda text: text[0] if len(text) < 4 else None,
    "all but the first character": lambda text: text[1:] if len(text) < 4 else None,
    "without extension": _file_part(1),
    ".extension": _file_part(2),
    "extension": _file_part(3),
    "amount": _amount,
    "digits": lambda text: re.sub(r"\D", "", text),
    "two digits": lambda text: text.zfill(2) if re.fullmatch(r"\d\d?", text) else None,
    "capitalised": lambda text: text[:1].upper() + text[1:],
    "title case": _title,
    "all but the last word, in title case": lambda text: _title(_given_names(text)),
    "last word, in title case": lambda text: _title(_last_word(text)),
}
DATE_FORMS: Mapping[str, Callable[[date], str]] = {
    "YYYY-MM-DD": lambda day: day.isoformat(),
    "MM/DD/YYYY": lambda day: f"{day:%m/%d/%Y}",
    "DD/MM/YYYY": lambda day: f"{day:%d/%m/%Y}",
    "DD.MM.YYYY": lambda day: f"{day:%d.%m.%Y}",
    "Month D": lambda day: f"{moments.MONTHS[day.month - 1]} {day.day}",
    "Mon D": lambda day: f"{moments.MONTHS[day.month - 1][:3]} {day.day}",
    "D Month": lambda day: f"{day.day} {moments.MONTHS[day.month - 1]}",
    "M月D日": lambda day: f"{day.month}月{day.day}日",
    "day": lambda day: str(day.day),
    "month": lambda day: str(day.month),
    "month name": lambda day: moments.MONTHS[day.month - 1],
    "year": lambda day: str(day.year),
}
TIME_FORMS: Mapping[str, Callable[[time], str]] = {
    "HH:MM": lambda at: f"{at:%H:%M}",
    "H:MM AM": lambda at: f"{at.hour % 12 or 12}:{at:%M} {'AP'[at.hour // 12]}M",
    "hour": lambda at: str(at.hour),
    "minute": lambda at: f"{at:%M}",
    "hour of 12": lambda at: str(at.hour % 12 or 12),
    "AM or PM": lambda at: f"{'AP'[at.hour // 12]}M",
}
MINUTES = "minutes"
PLACE = "place"


@dataclass(frozen=True)
class Bindings:
    """The slots' values as the goal gave them, and the text read from screens since."""

    given: Mapping[str, str]
    today: date | None = None

    def adding(self, more: Mapping[str, str]) -> "Bindings":
        return replace(self, given={**self.given, **more})

    def day(self, slot: str) -> date | None:
        return moments.parse_date(self.given.get(slot, ""), self.today)

    def text(self, value: Value) -> str | None:
        """None where a slot is unknown, or does not have the form that is asked of it."""
        parts = [self._form(part) if isinstance(part, Ref) else str(part) for part in value]
        return None if None in parts else "".join(map(str, parts))

    def _form(self, ref: Ref) -> str | None:
        given = self.given.get(ref.slot)
        if given is None:
            return None
        if ref.form in TEXT_FORMS:
            return TEXT_FORMS[ref.form](given)
        if ref.form in DATE_FORMS:
            day = self.day(ref.slot)
            return DATE_FORMS[ref.form](day) if day else None
        if ref.form in TIME_FORMS:
            at = self._time(given, ref.plus)
            return None if at is None else TIME_FORMS[ref.form](at)
        if ref.form == MINUTES and (length := moments.parse_duration(given)):
            return str(int(length.total_seconds()) // 60)
        if ref.form == PLACE and (place := moments.parse_ordinal(given)):
            return str(place)
        return None

    def _time(self, given: str, plus: str | None) -> time | None:
        start = moments.parse_time(given)
        if start is None or plus is None:
            return start
        length = moments.parse_duration(self.given.get(plus, ""))
        if length is None:
            return None
        end = datetime.combine(date.min, start) + length
        return end.time() if end.date() == date.min else None  # past midnight the date moves too
