"""How a language words dates, times and durations, by Unicode's locale data in Babel."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache

from magnet.memory.lexicon.grammar import Grammar

_FIELDS = {"d": r"(?P<day>\d{1,2})(?:er|º)?", "y": r"(?P<year>\d{4})"}
_NEAR = {"yesterday": -1, "today": 0, "tomorrow": 1}
_LENGTHS = ("long", "short")


@dataclass(frozen=True)
class Local:
    """`wordings` are regular expressions by kind, and the rest tell what their groups hold."""

    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    months: dict[str, int] = field(default_factory=dict)
    weekdays: dict[str, int] = field(default_factory=dict)
    near_days: dict[str, int] = field(default_factory=dict)
    morning: str = ""


@cache
def local(grammar: Grammar) -> Local:
    """Empty for English, whose wordings always hold, and for a language that Babel lacks."""
    if grammar.code == "en":
        return Local()

    from babel import Locale, dates, localedata, units

    if not localedata.exists(grammar.code):
        return Local()
    locale = Locale(grammar.code)
    months = {
        name.casefold().rstrip("."): number
        for width in ("abbreviated", "wide")
        for number, name in dates.get_month_names(width, locale=locale).items()
    }
    weekdays = {name.casefold(): n for n, name in dates.get_day_names(locale=locale).items()}
    near = {
        word.casefold(): days
        for concept, days in _NEAR.items()
        for word in grammar.language.listed(f"concepts.{concept}")
    }
    forms = [locale.datetime_skeletons[key] for key in ("MMMMd", "yMMMd")]
    forms += [locale.date_formats["long"]]
    forms += [form for form in [locale.date_formats["medium"]] if "/" not in form.pattern]

    def ahead(unit: str, days: int) -> Iterable[str]:
        for n in (1, 2):
            length = timedelta(days=n * days)
            said = dates.format_timedelta(length, unit, 99, add_direction=True, locale=locale)  # type: ignore[arg-type]
            yield _counted(said, "count") + f"(?P<{unit}s>)"

    def lasting(unit: str) -> Iterable[str]:
        for length in _LENGTHS:
            for n in (1, 2):
                said = units.format_unit(n, f"duration-{unit}", length, locale=locale)  # type: ignore[arg-type]
                yield _counted(said, f"{unit}s")

    halves = dates.get_period_names("abbreviated", "format", locale)
    hour, minute = (*grammar.language.listed("sentences.clock"), "", "")[:2]
    half = f"(?P<half>{_either([halves['am'], halves['pm']])})? ?"
    spoken = rf"{half}(?P<hour>\d\d?) ?{hour}(?: ?(?P<minute>\d\d?) ?{minute})?"
    written = rf"(?P<hour>\d\d?)[:.](?P<minute>\d\d) ?{hour}"
    wordings = {
        "date": (
            *(_date(dates.tokenize_pattern(form.pattern), months) for form in forms),
            f"(?P<weekday>{_either(weekdays)})",
            f"(?P<near>{_either(near)})",
            *ahead("day", 1),
            *ahead("week", 7),
        ),
        "time": (spoken, written) if hour else (),
        "duration": (*lasting("hour"), *lasting("minute")),
    }
    return Local(wordings, months, weekdays, near, halves["am"].casefold())


def _date(tokens: Iterable[tuple[str, str | tuple[str, int]]], months: Iterable[str]) -> str:
    def spelled(token: str | tuple[str, int]) -> str:
        if isinstance(token, str):
            return _spaced(token)
        letter, width = token
        named = rf"(?P<month>{_either(months)})\.?" if width > 2 else r"(?P<month>\d{1,2})"
        return _FIELDS.get(letter, named)

    return "".join(spelled(token) for _, token in tokens)


def _counted(example: str, group: str) -> str:
    return re.sub(r"\d", lambda _: rf"(?P<{group}>\d{{1,4}}) ?", _spaced(example.rstrip(".")))


def _spaced(text: str) -> str:
    return " ?".join(map(re.escape, re.split(r"\s", text.casefold())))


def _either(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
