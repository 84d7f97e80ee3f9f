"""Whether a label is a given value. `note.txt` is not `my_note.txt`."""

import re

from magnet.device.page.text import canonical, plain, words

# What lists print after a name without naming something else: a date, a time, a size, a range.
_DETAILS = re.compile(
    r"(?:[\s,·•|–-]+(?:\d+[/.:-]\d[\d/.:-]*(?: ?[AP]M)?|[\d.,]+ ?[kKMG]?B))+", re.IGNORECASE
)
ANY_DETAILS = " …"
"""Stands for the details that followed a name when it was shown."""
_ENDS_ITSELF = re.compile(r"\d:\d\d(?: ?[AP]M)?$|\.[A-Za-z]\w{1,3}$", re.IGNORECASE)
_SHORTEST_STUB = 12
_PHONE = re.compile(r"\+?[\d\s().-]{7,}")


def is_details(text: str) -> bool:
    return bool(_DETAILS.fullmatch(text))


def names(label: str, value: str, before: str = "", after: str = "") -> bool:
    """The label is the value, alone or between the words that stood around it when shown.

    "Report 2024-01-02" is another name than "Report", unless names were shown with such details,
    the value has a plain end, as a file name has, or the app words the label and adds a time.
    """
    label, value = canonical(label), canonical(value)
    may_have_details = after == ANY_DETAILS or _ENDS_ITSELF.search(value)
    before, after = (canonical(f"|{frame}|")[1:-1] for frame in (before, after))  # with spaces
    if label.isdecimal() and value.isdecimal() and max(len(label), len(value)) <= 2:
        return int(label) == int(value)
    if _PHONE.fullmatch(label) and _PHONE.fullmatch(value):
        return re.sub(r"\D", "", label) == re.sub(r"\D", "", value)
    for start in {value, before + value}:
        rest = label.removeprefix(start)
        is_stamped = before and re.search(r"\d:\d\d|\dB$|[kKMG ]B$", rest)
        ends = rest in ("", after) or ((may_have_details or is_stamped) and is_details(rest))
        if label.startswith(start) and ends:
            return True
    return False


def is_option_for(label: str, value: str) -> bool:
    """Whether an option words a value more fully: "3 columns" for 3, "5 minutes" for "5 min", or
    "Knots (kn)" for either part. Words alone prove nothing, as "Dark red" is not "Dark"."""
    parts = re.fullmatch(r"(.+?) ?\((.+)\)", plain(label))
    if parts and plain(value) in parts.groups():
        return True
    figures = [re.findall(r"\d+(?:[.,:]\d+)*", canonical(text)) for text in (label, value)]
    shown, wanted = (re.findall(r"[^\W\d]+", " ".join(words(text))) for text in (label, value))
    is_begun = all(
        any(word.startswith(stub.removesuffix("s")) for word in shown) for stub in wanted
    )
    return bool(figures[1]) and figures[0] == figures[1] and is_begun


def is_cut_short(label: str, value: str) -> bool:
    """Whether the label is a good part of the value and an ellipsis."""
    stub = re.fullmatch(r"(.+?) ?\.\.\.", canonical(label))
    return (
        stub is not None and len(stub[1]) >= _SHORTEST_STUB and canonical(value).startswith(stub[1])
    )
