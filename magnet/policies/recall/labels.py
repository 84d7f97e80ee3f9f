"""Whether a label is a given value. `note.txt` is not `my_note.txt`."""

import re
import unicodedata

# What lists print after a name without naming something else: a date, a time, a size, a range.
_DETAILS = re.compile(
    r"(?:[\s,·•|–-]+(?:\d+[/.:-]\d[\d/.:-]*(?: ?[AP]M)?|[\d.,]+ ?[kKMG]?B))+", re.IGNORECASE
)
ANY_DETAILS = " …"
"""Stands for the details that followed a name when it was shown."""
_ENDS_ITSELF = re.compile(r"\d:\d\d(?: ?[AP]M)?$|\.[A-Za-z]\w{1,3}$", re.IGNORECASE)
_SHORTEST_STUB = 12
_PHONE = re.compile(r"\+?[\d\s().-]{7,}")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_BIDI_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def tidy(text: str) -> str:
    return " ".join(_BIDI_MARKS.sub("", text).split())


def _same(text: str) -> str:
    """One spelling for what looks alike: composed accents, and straight quotes."""
    return unicodedata.normalize("NFC", text).translate(_STRAIGHT)


def _plain(text: str) -> str:
    return _same(tidy(text))


def is_details(text: str) -> bool:
    return bool(_DETAILS.fullmatch(text))


def names(label: str, value: str, before: str = "", after: str = "") -> bool:
    """The label is the value, alone or between the words that stood around it when shown.

    "Report 2024-01-02" is another name than "Report", unless names were shown with such details,
    the value has a plain end, as a file name has, or the app words the label and adds a time.
    """
    label, value, before, after = _plain(label), _plain(value), _same(before), _same(after)
    may_have_details = after == ANY_DETAILS or _ENDS_ITSELF.search(value)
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


def is_cut_short(label: str, value: str) -> bool:
    """Whether the label is a good part of the value and an ellipsis."""
    stub = re.fullmatch(r"(.+?) ?(?:…|\.\.\.)", _plain(label))
    return stub is not None and len(stub[1]) >= _SHORTEST_STUB and _plain(value).startswith(stub[1])


def mentions(label: str, value: str) -> bool:
    return bool(re.search(rf"(?<![\w:]){re.escape(_plain(value))}(?![A-Za-z0-9_])", _plain(label)))


def echoes(field: str, typed: str, *, appended: bool) -> bool:
    """Whether a field took the text. Apps reformat numbers, and dumps turn emoji into dots."""
    shown, wanted = (re.sub(r"[\W_]", "", text).casefold() for text in (field, typed))
    return wanted in shown if appended else shown.startswith(wanted)
