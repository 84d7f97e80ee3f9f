"""Read values off a text that fits a remembered one, and put them into others."""

import re
from collections.abc import Mapping
from functools import lru_cache

from magnet.memory.transitions.transition import PLACEHOLDER
from magnet.memory.transitions.values import WORD

Values = Mapping[str, str]
"""By the number in their placeholder."""


def fill(template: str, values: Values) -> str | None:
    """None where a value is missing."""
    values = {**_words(values), **values}
    if any(number not in values for number in PLACEHOLDER.findall(template)):
        return None
    return PLACEHOLDER.sub(lambda found: values[found[1]], template)


def unify(template: str, text: str, values: Values) -> Values | None:
    """`values` and whatever more makes the template read as `text`, or None if nothing does."""
    if not PLACEHOLDER.search(template):
        return values if template == text else None
    own = dict.fromkeys(PLACEHOLDER.findall(template))
    known = tuple((number, values[number]) for number in own if number in values)
    found = _pattern(template, known).fullmatch(text)
    opened = (number for number in own if number not in values)
    return found and {**values, **dict(zip(opened, found.groups(), strict=True))}


def _words(values: Values) -> Values:
    return {
        f"{number}.{place}": word
        for number, value in values.items()
        for place, word in enumerate(WORD.findall(value))
    }


@lru_cache(maxsize=4096)
def _pattern(template: str, known: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    """Each open placeholder but the last takes the shortest text and keeps it, so matching is
    quick."""
    given = {number: re.escape(value) for number, value in known}
    stretches = [""]
    for place, part in enumerate(PLACEHOLDER.split(template)):
        if place % 2 == 0 or part in given:
            stretches[-1] += given[part] if place % 2 else re.escape(part)
        else:
            if stretches[-1].endswith(".+?)"):  # two values in a row part at the edge of a word
                stretches[-1] += r"\b"
            stretches.append(f"(?P<v{place}>.+?)")
            given[part] = f"(?P=v{place})"
    *settled, last = stretches
    return re.compile("".join(f"(?>{one})" for one in settled) + last, re.DOTALL)
