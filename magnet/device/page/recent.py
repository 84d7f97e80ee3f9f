"""Remember what was worked out for the latest pages only, as a run may see hundreds."""

import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")

MOST_PAGES = 32


class recent_property(Generic[_T]):
    """A `cached_property` that the older owners forget, and work out again if they are asked."""

    def __init__(self, work_out: Callable[[Any], _T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__
        self._owners: deque[weakref.ref[object]] = deque()
        self.__doc__ = work_out.__doc__

    def __get__(self, owner: object, _: type | None = None) -> _T:
        if owner is None:
            return self  # type: ignore[return-value]
        value = vars(owner)[self._name] = self._work_out(owner)
        self._owners.append(weakref.ref(owner))
        if len(self._owners) > MOST_PAGES and (oldest := self._owners.popleft()()) is not None:
            vars(oldest).pop(self._name, None)
        return value
