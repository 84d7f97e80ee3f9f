"""Put placeholders where a text shows an episode's values, of which there may be hundreds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from magnet.memory import lexicon

WORD = re.compile(r"[^\s.@]+")

_PHONE = re.compile(r"\+?\d{7,}")
_RUN = re.compile("[A-Za-z0-9]+")
_EDGE = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"


class Values:
    """A value can only be in a text that has its longest run of letters and digits, whole."""

    def __init__(self, values: tuple[str, ...]) -> None:
        self.all = values
        self.numbers: dict[str, int] = {}
        self._by_run: dict[str, list[str]] = defaultdict(list)
        self._phones: list[str] = []
        for number, value in enumerate(values):
            if self.numbers.setdefault(value, number) != number or not value.strip():
                continue
            if _PHONE.fullmatch(value):
                self._phones.append(value)
            else:
                self._by_run[max(_RUN.findall(value), key=len, default="")].append(value)

    def replaced_in(self, text: str) -> str:
        """Each value by its placeholder, except inside a longer word or number."""
        if text in self.numbers and text.strip():
            return f"⟦{self.numbers[text]}⟧"
        runs = ("", *_RUN.findall(text))
        present = {value for run in runs for value in self._by_run.get(run, ()) if value in text}
        if self._phones and (digits := re.sub(r"\D", "", text)):
            present.update(phone for phone in self._phones if phone.lstrip("+") in digits)
        if not present:
            return text
        known = sorted(present, key=lambda value: (-len(value), value))
        choices = "|".join(f"({_spellings(value)})" for value in known)
        return re.sub(
            f"{_EDGE}(?:{choices}){_EDGE}",
            lambda found: f"⟦{self.numbers[known[(found.lastindex or 0) - 1]]}⟧",
            text,
        )

    @cached_property
    def parts(self) -> dict[str, str]:
        """The placeholder of each word of a short value, such as a first name or a file's stem."""
        return {
            word: f"⟦{number}.{place}⟧"
            for number, words in enumerate(map(WORD.findall, self.all))
            for place, word in enumerate(words if 2 <= len(words) <= 3 else ())
            if word not in self.numbers
        }

    @cached_property
    def with_rare_parts(self) -> "Values":
        return Values((*self.all, *(word for word in self.parts if not lexicon.is_common(word))))

    @cached_property
    def folded(self) -> list[tuple[str, str, str]]:
        """Each value, that in any case, and that on one line too."""
        return [(one, one.casefold(), " ".join(one.split()).casefold()) for one in self.all]


def values_of(values: Iterable[str]) -> Values:
    return _indexed(tuple(values))


@lru_cache(maxsize=8)
def _indexed(values: tuple[str, ...]) -> Values:
    return Values(values)


def _spellings(value: str) -> str:
    """Apps put spaces, dashes and brackets into a phone number."""
    if _PHONE.fullmatch(value):
        return r"\(?" + r"[ ().-]{0,2}".join(map(re.escape, value))
    return re.escape(value)
