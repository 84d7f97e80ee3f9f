"""Dates, times and durations as goals word them. Wording with two readings is not understood."""

import re
from datetime import date, time, timedelta
from functools import lru_cache

from magnet.memory.workflows.pattern import SlotKind
from magnet.policies.goals.context import Context
from magnet.policies.goals.local_moments import local

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY_NUMBERS = {name: n % 7 for n, name in enumerate((*_WEEKDAYS, *"一二三四五六日"))} | {
    "天": 6
}
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
_NEAR_DAYS |= {"昨天": -1, "今天": 0, "明天": 1, "后天": 2, "大后天": 3}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")

MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_WEEKDAY = "|".join(_WEEKDAYS)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
# Said in December, "January 5" may well be next year's.
_FARTHEST_WITHOUT_YEAR = timedelta(days=274)
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})",
    r"(?P<day>1[3-9]|[23]\d)[./](?P<month>\d{1,2})[./](?P<year>\d{4})",
    r"(?P<month>\d{1,2})/(?P<day>1[3-9]|[23]\d)/(?P<year>\d{4})",
    r"(?:(?P<year>\d{4})年)?(?P<month>\d{1,2})月(?P<day>\d{1,2})[日号]",
    rf"(?P<month>{MONTH}) {_DAY}{_YEAR}",
    rf"{_DAY} (?:of )?(?P<month>{MONTH}){_YEAR}",
    rf"(?P<named>{_WEEKDAY}),? (?P<month>{MONTH}) {_DAY}{_YEAR}",
    rf"(?P<named>{_WEEKDAY}),? (?:the )?{_DAY} (?:of )?(?P<month>{MONTH}){_YEAR}",
    rf"in (?P<count>\d{{1,3}}|a|{'|'.join(_COUNTS)}) (?P<unit>day|week)s?(?: from (?:today|now))?",
    rf"the (?P<weekday>{_WEEKDAY}) (?P<later>after next)",
    rf"(?:this )?(?P<weekday>{_WEEKDAY})",
    r"(?<![上下每本这个])(?:周|星期)(?P<weekday>[一二三四五六日天])",
    rf"(?P<near>{'|'.join(sorted(_NEAR_DAYS, key=len, reverse=True))})",
)
_IN_FIGURES = (
    r"(?P<day>\d{1,2})[./](?P<month>\d{1,2})[./](?P<year>\d{4})",
    r"(?P<month>\d{1,2})/(?P<day>\d{1,2})/(?P<year>\d{4})",
)
_TIMES = (
    r"(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])(?:m|\.m\.?)",
    r"(?P<noon>noon|midday)",
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::00)?",
    r"(?P<hour>\d{1,2})h(?P<minute>\d\d)?",
    r"(?P<half>[上下]午|[早晚]上)?(?P<hour>\d{1,2})点(?:(?P<minute>\d{1,2})分|(?P<thirty>半))?",
)
_DURATIONS = (
    r"(?P<hours>\d{1,4}) ?(?:hours?|hrs?|小时)(?: (?:and )?(?P<minutes>\d\d?) ?min(?:ute)?s?)?",
    r"(?P<minutes>\d{1,4}) ?(?:min(?:ute)?s?|分钟)",
    r"(?P<seconds>\d{1,4}) ?(?:sec(?:ond)?s?|秒钟?)",
)
_ORDINALS = (r"(?P<number>\d{1,3})(?:st|nd|rd|th)", r"第(?P<number>\d{1,3})", "|".join(_PLACES))

_WORDINGS = {"date": _DATES, "time": _TIMES, "duration": _DURATIONS, "ordinal": _ORDINALS}


def wordings(kind: SlotKind, context: Context) -> tuple[str, ...]:
    """Regular expressions for all that may be of this kind, in the goal's language or English."""
    return (*_WORDINGS[kind], *local(context.grammar).wordings.get(kind, ()))


@lru_cache(maxsize=4096)
def is_moment(text: str, context: Context) -> bool:
    """Whether it is a date, a time or a length of time, however unclear."""
    kinds: tuple[SlotKind, ...] = ("date", "time", "duration")
    return any(_parts(text, wordings(kind, context)) for kind in kinds)


def _parts(text: str, expressions: tuple[str, ...]) -> dict[str, str] | None:
    plain = _plain(text)
    for expression in expressions:
        if match := re.fullmatch(expression, plain, re.IGNORECASE):
            return match.groupdict("")
    return None


def _plain(text: str) -> str:
    """By way of capitals, since a pattern that ignores case takes the dotless ı for an i."""
    return " ".join(text.upper().casefold().split())


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3].title()) + 1


def parse_date(text: str, context: Context, example: str = "") -> date | None:
    """Figures such as 03/04/2024 are read in the order that the example can only have had."""
    order = tuple(form for form in _IN_FIGURES if _is_only_read_as(form, example))
    parts, today = _parts(text, order) or _parts(text, wordings("date", context)), context.today
    if parts is None:
        return None
    own = local(context.grammar)
    if month := parts.get("month"):
        year = int(parts["year"]) if parts.get("year") else today and today.year
        number = int(month) if month.isdigit() else own.months.get(month) or month_number(month)
        try:
            day = date(year, number, int(parts["day"])) if year else None
        except ValueError:
            return None
        is_open = not (parts.get("year") or parts.get("named"))
        if day and today and is_open and abs(day - today) > _FARTHEST_WITHOUT_YEAR:
            return None
        return day if day and parts.get("named") in (None, _WEEKDAYS[day.weekday()]) else None
    if today is None:
        return None
    if "near" in parts:
        days = (_NEAR_DAYS | own.near_days)[parts["near"]]
    elif "weekday" in parts:
        days = ((_WEEKDAY_NUMBERS | own.weekdays)[parts["weekday"]] - today.weekday() - 1) % 7 + 1
        if days == 7 and "later" not in parts:
            return None  # said on a Sunday, "this Sunday" is today or a week away
        days += 7 * ("later" in parts)
    else:
        count = parts["count"].replace("a", "1")
        days = int(count) if count.isdigit() else _COUNTS.index(count) + 1
        days *= 7 if "weeks" in parts or parts.get("unit") == "week" else 1
    return today + timedelta(days=days)


def _is_only_read_as(form: str, example: str) -> bool:
    parts = _parts(example, (form,))
    return parts is not None and int(parts["month"]) <= 12 < int(parts["day"])


def parse_time(text: str, context: Context) -> time | None:
    parts = _parts(text, wordings("time", context))
    if parts is None:
        return None
    if "noon" in parts:
        return time(12)
    hour, minute = int(parts["hour"]), int(parts["minute"] or 30 * bool(parts.get("thirty")))
    if half := parts.get("half"):
        if not 1 <= hour <= 12 or (half, hour) == ("晚上", 12):  # that midnight ends the day
            return None
        hour = hour % 12 + (
            0 if half in ("a", "上午", "早上", local(context.grammar).morning) else 12
        )
    return time(hour, minute) if hour < 24 and minute < 60 else None


def parse_duration(text: str, context: Context) -> timedelta | None:
    parts = _parts(text, wordings("duration", context))
    if parts is None:
        return None
    return timedelta(**{unit: int(count or 0) for unit, count in parts.items()})


def parse_ordinal(text: str) -> int | None:
    parts = _parts(text, _ORDINALS)
    if parts is None:
        return None
    return int(parts["number"]) if parts else _PLACES.index(_plain(text)) + 1
