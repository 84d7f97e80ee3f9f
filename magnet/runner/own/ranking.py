"""Make a `Ranking` of anything that can score an entry of memory."""

from math import isnan
from typing import Any

from magnet.device import InputError
from magnet.memory.store.retention import Entry
from magnet.runner.own.shapes import (
    check_factory,
    is_factory,
    name_of,
    raised,
    required,
    working_part,
)

_METHODS = ("score", "rank")
_FIELDS = (*Entry.model_fields, "score")
_FORMS = (
    "A ranking is a function of one `entry`, or an object or class with such a method `score`, "
    f"that returns a number: the greatest comes first. An entry has {', '.join(_FIELDS)}."
)
_SAMPLE = Entry(
    bank="procedural", id="sample", origin="", created=1, gap=1, count=1, failures=0, stale=False
)


class OwnRanking:
    """It is tried at once on a made-up entry, so that a wrong rule costs no episode."""

    def __init__(self, given: Any) -> None:
        self.name = name_of(given)
        if is_factory(given, _METHODS):
            check_factory(given, "ranking", _METHODS, (), _FORMS)
            given = given()
        self._score = working_part(given, "ranking", _METHODS, _FORMS, _FIELDS)
        needs = required(self._score)
        self._fields = needs if set(needs) <= set(_FIELDS) else None
        try:
            self(_SAMPLE)
        except InputError as error:
            if not isinstance(error.__cause__, LookupError):  # It may know real entries by id.
                raise

    def __call__(self, entry: Entry) -> object:
        try:
            if self._fields is None:
                score = self._score(entry)
            else:
                score = self._score(**{name: getattr(entry, name) for name in self._fields})
        except Exception as error:
            raise InputError(f"ranking={raised(self.name, error)} {_FORMS}") from error
        parts = score if isinstance(score, tuple) else (score,)
        if not all(hasattr(part, "__float__") and not isnan(part) for part in parts):
            raise InputError(f"ranking={self.name} returned {score!r:.60}. {_FORMS}")
        return score
