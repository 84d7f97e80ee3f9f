"""Let a command take a group of options as one parameter. A group is a dataclass of options."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer should see it, with each group's options in the group's place."""
    own = _parameters(command)
    groups: dict[str, Any] = {
        one.name: one.annotation for one in own if is_dataclass(one.annotation)
    }
    members = {name: _parameters(group) for name, group in groups.items()}
    spread = [
        member.replace(kind=member.KEYWORD_ONLY)
        for one in own
        for member in members.get(one.name, [one])
    ]

    @wraps(command)
    def gather(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{one.name: given.pop(one.name) for one in members[name]})
        command(**given)

    gather.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gather.__annotations__ = {one.name: one.annotation for one in spread}
    return gather


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())
