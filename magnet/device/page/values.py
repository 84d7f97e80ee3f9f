"""Whether a field holds the value that was written, however the app has formatted it."""

import re
from decimal import Decimal

import regex

from magnet.device.page.text import fold

# A figure with at most a sign, a currency and a unit around it.
_AMOUNT = regex.compile(
    r"(-?) ?(?:\p{L}{0,3}\p{Sc}|\p{L}{1,3}\.?)? ?(-?)(\d[\d.,' ]*|[.,]\d+)"
    r" ?(?:\p{Sc}|%|\p{L}{1,4})?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")
_EMOJI = regex.compile(r"[\U00010000-\U0010ffff]")


def amount(text: str) -> Decimal | None:
    """The number that a text shows. A lone full stop, as in 1.200, is read as a decimal point."""
    found = _AMOUNT.fullmatch(fold(text))
    if found is None:
        return None
    figure = found[3].strip()
    whole, fraction = figure, ""
    if not _GROUPED.fullmatch(figure) or re.fullmatch(r"\d+\.\d+", figure):
        parts = re.fullmatch(r"(.*?)(?:[.,](\d*))?", figure)
        whole, fraction = (parts[1], parts[2] or "") if parts else (figure, "")
        if not (whole.isdecimal() or not whole or _GROUPED.fullmatch(whole)):
            return None
    sign = "-" if found[1] or found[2] else ""
    return Decimal(f"{sign}0{re.sub(r'[^0-9]', '', whole)}.{fraction}0")


def is_same_value(shown: str, written: str) -> bool:
    """Numbers must be equal as numbers: 250.00 is 250, and 2.50 is not.

    Other text may gain capitals and a mask's marks, and lose its emoji, which dumps show as dots.
    """
    if fold(shown) == fold(written):
        return True
    ours, theirs = amount(written), amount(shown)
    if ours is not None and theirs is not None:
        is_code = re.fullmatch(r"0\d+", written.strip())  # its leading zeros count
        return ours == theirs and not (is_code and _letters(shown) != _letters(written))
    return _letters(shown) == _letters(written)


def has_added(shown: str, written: str) -> bool:
    """Whether text that was typed after a field's own is in it."""
    return _letters(written) in _letters(shown)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _EMOJI.sub("", fold(text)))
