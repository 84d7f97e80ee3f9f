"""Numbers as a goal's language writes them. One that could be two numbers is not understood."""

import re
from contextlib import suppress
from decimal import Decimal

from magnet.policies.goals.context import Context

_PLAIN = re.compile(r"-?\d{1,18}(?:\.\d+)?")
_CURRENCY = re.compile(r"^[$€£¥]\s?|\s?[$€£¥元円원]$")
_FIGURE = re.compile(r"-?\d(?:[\d.,\s]{0,30}\d)?")


def parse_amount(text: str, context: Context) -> Decimal | None:
    """Of "$1,200.00" or, in German, "1.200,00 €", 1200.00."""
    figure = _CURRENCY.sub("", text, count=1)
    is_plain, code = _PLAIN.fullmatch(figure), context.grammar.code
    if not _FIGURE.fullmatch(figure) or (is_plain and code == "en"):
        return Decimal(figure) if is_plain else None

    from babel import UnknownLocaleError, numbers

    readings = {Decimal(figure)} if is_plain else set()
    with suppress(numbers.NumberFormatError, UnknownLocaleError):
        group = numbers.get_group_symbol(code)
        spaced = re.sub(r"\s", group, figure) if group.isspace() else figure
        readings.add(numbers.parse_decimal(spaced, code, strict=True))
    return readings.pop() if len(readings) == 1 else None
