"""Whether a label is a given value. `note.txt` is not `my_note.txt`."""

import re

# What lists print after a name without naming something else: a date, a time, a size, a range.
_DETAILS = re.compile(
    r"(?:[\s,·•|–-]+(?:\d+[/.:-]\d[\d/.:-]*(?: ?[AP]M)?|[\d.,]+ ?[kKMG]?B))+", re.IGNORECASE
)
_PHONE = re.compile(r"\+?[\d\s().-]{7,}")
_BIDI_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def tidy(text: str) -> str:
    return " ".join(_BIDI_MARKS.sub("", text).split())


def is_details(text: str) -> bool:
    return bool(_DETAILS.fullmatch(text))


def names(label: str, value: str, before: str = "", after: str = "") -> bool:
    """The label is the value, alone or between the words that stood around it when shown."""
    label, value = tidy(label), tidy(value)
    if label.isdecimal() and value.isdecimal() and max(len(label), len(value)) <= 2:
        return int(label) == int(value)
    if _PHONE.fullmatch(label) and _PHONE.fullmatch(value):
        return re.sub(r"\D", "", label) == re.sub(r"\D", "", value)
    for start in {value, before + value}:
        rest = label.removeprefix(start)
        if label.startswith(start) and (rest in ("", after) or is_details(rest)):
            return True
    return False


def mentions(label: str, value: str) -> bool:
    return bool(re.search(rf"(?<![\w:]){re.escape(tidy(value))}(?![A-Za-z0-9_])", tidy(label)))


def echoes(field: str, typed: str) -> bool:
    """Whether a field took the text. Apps reformat numbers, and dumps turn emoji into dots."""
    shown, wanted = (re.sub(r"[\W_]", "", text).casefold() for text in (field, typed))
    return wanted in shown
