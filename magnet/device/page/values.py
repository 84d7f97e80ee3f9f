"""Whether a field holds the value that was written, however the app has formatted it."""

import re
from decimal import Decimal
from itertools import accumulate

import regex

from magnet.device.page.text import fold

# A figure with at most a sign, a currency and a unit around it.
_AMOUNT = regex.compile(
    r"(-?) ?(?:\p{L}{0,3}\p{Sc}|\p{L}{1,3}\.?)? ?(-?)(\d[\d.,' ]*|[.,]\d+)"
    r" ?(?:\p{Sc}|%|\p{L}{1,4})?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")
_DATE = re.compile(r"(?:\d{1,2}\D{1,2}){2}\d{2,4}|\d{4}(?:\D{1,2}\d{1,2}){2}")
_LONG_NUMBER = re.compile(r"(?=(?:\D*\d){7})\+?[\w ()-]+")  # A phone's, a card's or an account's.
_COUNTRY_CODE = re.compile(r"\+\d{1,3}[ (-]+(.*)")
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
    Its own groups must survive: 1/12/2025 is not 11/22/025. Only a long number, such as a phone's,
    may be grouped anew or be given a country code.
    """
    if fold(shown) == fold(written):
        return True
    ours, theirs = amount(written), amount(shown)
    if ours is not None and theirs is not None:
        is_code = re.fullmatch(r"0\d+", written.strip())  # its leading zeros count
        return ours == theirs and not (is_code and _letters(shown) != _letters(written))
    shown, written = fold(shown), fold(written)
    if _DATE.fullmatch(written) and _DATE.fullmatch(shown):
        return list(map(int, _figures(shown))) == list(map(int, _figures(written)))
    if _is_long_number(written):
        local = None if written.startswith("+") else _COUNTRY_CODE.fullmatch(shown)
        dialled = (_letters(written), _letters(written).removeprefix("0"))
        return _letters(shown) == dialled[0] or bool(local and _letters(local[1]) in dialled)
    keeps_figures = len(_figures(written)) < 2 or _figures(shown) == _figures(written)
    keeps_marks = _breaks(written, r"[^\w\s]") <= _breaks(shown, r"[\W_]")
    return _letters(shown) == _letters(written) and keeps_figures and keeps_marks


def has_added(shown: str, written: str) -> bool:
    """Whether text that was typed after a field's own is in it."""
    return _letters(written) in _letters(shown)


def _is_long_number(text: str) -> bool:
    is_mostly_digits = 2 * len("".join(_figures(text))) > len(_letters(text))
    return bool(_LONG_NUMBER.fullmatch(text)) and is_mostly_digits and not _DATE.fullmatch(text)


def _figures(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _breaks(text: str, mark: str) -> set[int]:
    """After how many of its letters and digits such a mark stands, other than at either end."""
    lengths = [len(_letters(part)) for part in re.split(mark, _EMOJI.sub("", text))]
    return set(accumulate(lengths)) - {0, sum(lengths)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _EMOJI.sub("", fold(text)))
