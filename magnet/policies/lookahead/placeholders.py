"""Read values off a text that fits a remembered one, and put them into others."""

import re
from collections.abc import Mapping
from functools import lru_cache

from magnet.memory.transitions.transition import MARK, WORD

Values = Mapping[str, str]
"""By the number in their mark."""


def fill(marked: str, values: Values) -> str | None:
    """None where a value is missing."""
    values = {**_words(values), **values}
    if any(number not in values for number in MARK.findall(marked)):
        return None
    return MARK.sub(lambda found: values[found[1]], marked)


def unify(marked: str, text: str, values: Values) -> Values | None:
    """`values` and whatever more makes the marked text read as `text`, or None if nothing does."""
    if not MARK.search(marked):
        return values if marked == text else None
    own = dict.fromkeys(MARK.findall(marked))
    known = tuple((number, values[number]) for number in own if number in values)
    found = _pattern(marked, known).fullmatch(text)
    opened = (number for number in own if number not in values)
    return found and {**values, **dict(zip(opened, found.groups(), strict=True))}


def _words(values: Values) -> Values:
    return {
        f"{number}.{place}": word
        for number, value in values.items()
        for place, word in enumerate(WORD.findall(value))
    }


@lru_cache(maxsize=4096)
def _pattern(marked: str, known: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    """Each open mark but the last takes the shortest text and keeps it, so matching is quick."""
    given = {number: re.escape(value) for number, value in known}
    stretches = [""]
    for place, part in enumerate(MARK.split(marked)):
        if place % 2 == 0 or part in given:
            stretches[-1] += given[part] if place % 2 else re.escape(part)
        else:
            if stretches[-1].endswith(".+?)"):  # two values in a row part at the edge of a word
                stretches[-1] += r"\b"
            stretches.append(f"(?P<v{place}>.+?)")
            given[part] = f"(?P=v{place})"
    *settled, last = stretches
    return re.compile("".join(f"(?>{one})" for one in settled) + last, re.DOTALL)
