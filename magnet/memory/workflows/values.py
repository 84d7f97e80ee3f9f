"""Expressions over a workflow's parameters, on their way into its source."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from magnet.memory.workflows import prelude
from magnet.memory.workflows.names import split_name

AS_GIVEN = "as given"
MINUTES = "minutes"

# Each form is the Python that gives it, where `$` is the value. The simplest come first.
TEXT_FORMS = {
    AS_GIVEN: "$",
    "upper case": "$.upper()",
    "lower case": "$.lower()",
    "all but the last word": "split_name($)[0]",
    "last word": "split_name($)[1]",
    "first word": '$.partition(" ")[0]',
    "all but the first word": '$.partition(" ")[2].lstrip()',
    "without extension": "split_extension($)[0]",
    ".extension": "split_extension($)[1]",
    "extension": "split_extension($)[1][1:]",
    "amount": "figure($)",
    "round amount": 'figure($).removesuffix(".00")',
    "digits": "digits($)",
    "two digits": "$.zfill(2)",
    "capitalised": "$[:1].upper() + $[1:]",
    "title case": "titled($)",
    "all but the last word, in title case": "titled(split_name($)[0])",
    "last word, in title case": "titled(split_name($)[1])",
}
DATE_FORMS = {
    "YYYY-MM-DD": "$.isoformat()",
    "MM/DD/YYYY": 'f"{$:%m/%d/%Y}"',
    "DD/MM/YYYY": 'f"{$:%d/%m/%Y}"',
    "DD.MM.YYYY": 'f"{$:%d.%m.%Y}"',
    "Month D": 'f"{$:%B} {$.day}"',
    "Mon D": 'f"{$:%b} {$.day}"',
    "D Month": 'f"{$.day} {$:%B}"',
    "M月D日": 'f"{$.month}月{$.day}日"',
    "day": "str($.day)",
    "month": "str($.month)",
    "month name": 'f"{$:%B}"',
    "year": "str($.year)",
}
TIME_FORMS = {
    "HH:MM": 'f"{$:%H:%M}"',
    "H:MM AM": 'f"{$:%I:%M %p}".lstrip("0")',
    "hour": "str($.hour)",
    "minute": 'f"{$:%M}"',
    "hour of 12": "str($.hour % 12 or 12)",
    "AM or PM": 'f"{$:%p}"',
}
FORMS = TEXT_FORMS | DATE_FORMS | TIME_FORMS | {MINUTES: "str(int($.total_seconds()) // 60)"}


class Ref(NamedTuple):
    """A parameter, or text read earlier, in one of its forms. `plus` is a duration to add."""

    slot: str
    form: str = AS_GIVEN
    plus: str | None = None


class Code(NamedTuple):
    """Python that goes into the source as it is, such as `True` or `row`."""

    source: str


Value = tuple[str | Ref | Code, ...]
"""Parts that are joined without a separator."""


def secret_value(name: str) -> Value:
    return (Code(f"secret({quoted(name)})"),)


def quoted(text: str) -> str:
    """Any text as a Python string on one line, with all that cannot be seen spelled out."""
    spelled = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in spelled)


def expression(value: Value) -> str:
    parts = [quoted(part) if isinstance(part, str) else _source(part) for part in value]
    return " + ".join(parts) or '""'


def evaluate(value: Value, arguments: Mapping[str, object]) -> str | None:
    """As text. None where a parameter is unknown, or does not have the form that is asked for."""
    try:
        return "".join(_text(part, arguments) for part in value)
    except (KeyError, TypeError, ValueError, AttributeError):
        return None


def refs_in(value: Value) -> list[Ref]:
    return [part for part in value if isinstance(part, Ref)]


def has_fixed_text(value: Value) -> bool:
    return any(isinstance(part, str) and any(map(str.isalnum, part)) for part in value)


def _source(part: Ref | Code) -> str:
    if isinstance(part, Code):
        return part.source
    subject = f"later({part.slot}, {part.plus})" if part.plus else part.slot
    return re.sub(r"\$", lambda _: subject, FORMS[part.form])


def _text(part: str | Ref | Code, arguments: Mapping[str, object]) -> str:
    if not isinstance(part, Ref):
        return part if isinstance(part, str) else part.source
    subject = arguments[part.slot]
    if part.plus:
        subject = prelude.later(subject, arguments[part.plus])  # type: ignore[arg-type]
    return str(_form(part.form)(subject))


@cache
def _form(name: str) -> Callable[[object], object]:
    """Only this module's own table is evaluated, so what is written is what was tried."""
    code = f"lambda value: {FORMS[name].replace('$', 'value')}"
    form: Callable[[object], object] = eval(code, {**vars(prelude), "split_name": split_name})
    return form
