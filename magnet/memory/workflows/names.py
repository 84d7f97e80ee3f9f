"""Tell a person's given names from their family name."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nameparser import Parser


def split_name(name: str) -> tuple[str, str]:
    """Nothing is dropped: a title stays with the given names, and "Jr." with the family name."""
    if name.isascii() and len(name.split()) <= 2 and "," not in name:  # the parser is slow to load
        given, _, family = name.strip().partition(" ")
        return given, family.strip()
    tokens = _parser().parse(name).tokens
    starts = [token.span[0] for token in tokens if token.span and token.role.value == "family"]
    others = [token.span[0] for token in tokens if token.span and token.role.value == "given"]
    if not starts or not others:
        is_short = len(name) <= 3 and all("\u2e80" <= letter <= "\ud7ff" for letter in name)
        return (name[1:], name[0]) if is_short and name[1:] else (name, "")
    if others[0] < starts[0]:
        return name[: starts[0]].strip(), name[starts[0] :].strip()
    return name[others[0] :].strip(), name[: others[0]].strip(", ")


def is_particle(word: str) -> bool:
    """Whether names hold it beside their own words, as they do "da", "bin" and "III"."""
    kinds = {reading.kind for reading in _parser().lexicon.readings_of(word)}
    return not kinds <= {"given", "familiar"}


@cache
def _parser() -> "Parser":
    from nameparser import locales, parser_for

    return parser_for(locales.ZH)  # which reads other scripts as the default one does
