"""Recognise what the user typed, among the texts of stored entries."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from magnet.device.page.text import words as words_in
from magnet.memory import lexicon
from magnet.memory.targets.traits import Traits
from magnet.memory.workflows.pattern import slots_of
from magnet.memory.workflows.workflow import Workflow

R = TypeVar("R", bound=BaseModel)


LOCAL_NUMBER_DIGITS = 7


SHORTEST_EXCERPT = 16


_NOT_TEXT = frozenset(
    {"id", "target", "origin", "package", "class_name", "picture", "passes", "found"}
    | {"kind", "by", "standing", "author", "verb", "widget", "scrolls", "irreversible"}
)


_IDS = ("resource_id", "container")


_PROGRAMMERS_ID = re.compile(r"[\w.]+:id/[\w.]+|[a-z]+(?:_+[a-z]+|[A-Z][a-z]+|_?\d)*")


_FILE_NAME = re.compile(r"(.+)\.[A-Za-z]\w{0,4}")


class Values:
    """Typed values, recognised however an app has cased, spaced, punctuated or shortened them."""

    def __init__(self, values: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._by_last_digits: dict[str, list[str]] = defaultdict(list)
        for value in sorted(set(values)):
            if words := value_words(value):
                self._by_first_word[words[0]].append((value, _joined(words)))
            if (number := "".join(words)).isdigit() and len(number) >= LOCAL_NUMBER_DIGITS:
                self._by_last_digits[number[-LOCAL_NUMBER_DIGITS:]].append(value)

    @classmethod
    def of(cls, workflows: Sequence[Workflow], typed: Iterable[str]) -> Self:
        """Without the names of apps, which people type only to find them in the launcher."""
        apps = {
            name.casefold()
            for workflow in workflows
            for site in workflow.function.sites
            if site.function == "open_app"
            for name in filter(None, site.constants)
        }
        values = [*typed, *(value for workflow in workflows for value in _values_of(workflow))]
        stems = (found[1] for value in values if (found := _FILE_NAME.fullmatch(value)))
        values += [stem for stem in stems if not lexicon.is_common(stem)]  # as a title shows it
        return cls(value for value in values if value.strip().casefold() not in apps)

    def shown_in(self, text: str) -> set[str]:
        words = value_words(text)
        whole = _joined(words)
        beginning = whole.rstrip() if len(whole.strip()) >= SHORTEST_EXCERPT else None
        shown = {
            value
            for word in set(words)
            for value, typed in self._by_first_word.get(word, ())
            if typed in whole or (beginning and typed.startswith(beginning))
        }
        digits = re.sub(r"\D", "", whole)  # apps regroup a phone number, or drop its country code
        for start in range(len(digits)):
            shown.update(self._by_last_digits.get(digits[start : start + LOCAL_NUMBER_DIGITS], ()))
        return shown

    def names_in(self, text: str) -> bool:
        """Whether it shows a value that is more than a plain word, which any text might hold."""
        return any(
            len(value) > 2
            and not (value.isalpha() and (value.islower() or lexicon.is_common(value)))
            for value in self.shown_in(text)
        )


def _values_of(workflow: Workflow) -> Iterator[str]:
    """Its example values, and the parts of names among them."""
    yield from workflow.examples.values()
    for slot in (slot for pattern in workflow.patterns for slot in slots_of(pattern)):
        if slot.kind == "name":
            yield from slot.example.split()


def texts_of(record: BaseModel) -> list[str]:
    """The texts in an entry that came from a goal or a screen."""
    found: dict[str, str] = {}
    with_texts(record, lambda text: found.setdefault(text, text))
    return [text for text in found if text.strip()]


def with_texts(record: R, change: Callable[[str], str]) -> R:
    def visit(key: str, value: Any) -> Any:
        if key in _NOT_TEXT or (key in _IDS and _PROGRAMMERS_ID.fullmatch(value)):
            return value
        if isinstance(value, BaseModel):
            return with_texts(value, change)
        if isinstance(value, Traits):
            return Traits(*map(visit, value._fields, value))
        if isinstance(value, dict):
            return {name: visit(key, part) for name, part in value.items()}
        if type(value) is tuple:
            return tuple(visit(key, part) for part in value)
        return change(value) if isinstance(value, str) else value

    return record.model_copy(update={key: visit(key, value) for key, value in record})


def value_words(text: str) -> list[str]:
    """Of a text with no letters or digits, its emoji."""
    return list(words_in(text)) or [char for char in text if unicodedata.category(char) == "So"]


def _joined(words: list[str]) -> str:
    """With a space on each side, so that only whole words match."""
    return f" {' '.join(words)} "
