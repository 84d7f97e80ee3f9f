"""Tell what kind of thing the user passed: an object, a function, or something that makes one."""

import inspect
import traceback
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from magnet.device import InputError

_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def given_name(thing: object) -> str | None:
    name = getattr(thing, "name", None)
    return name.strip() or None if isinstance(name, str) else None


def name_of(thing: object) -> str:
    """Its `name`, or else that of its function or class."""
    if isinstance(thing, partial) and not given_name(thing):
        return name_of(thing.func)
    return given_name(thing) or str(getattr(thing, "__name__", type(thing).__name__)).strip("<>")


def raised(name: str, error: Exception) -> str:
    """With the line of the user's code, since an episode ends without a traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = next((f for f in frames if Path(f.filename).parent != Path(__file__).parent), None)
    where = f" ({theirs.filename}, line {theirs.lineno})" if theirs else ""
    return f"{name} raised {type(error).__name__}: {error}{where}."


def required(function: Callable[..., object]) -> list[str]:
    """The parameters that have no default. A function of *args is taken to have one."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ["args"]
    named = [p.name for p in parameters if p.default is p.empty and p.kind not in _VARIADIC]
    is_hidden = not isinstance(function, type) and any(
        p.kind is p.VAR_POSITIONAL for p in parameters
    )
    return named or ["args"] * is_hidden


def is_factory(thing: object, methods: Sequence[str], offered: Collection[str] = ()) -> bool:
    """A class, or a function that needs nothing but what is `offered` by name."""
    if isinstance(thing, type):
        return True
    has_method = any(hasattr(thing, method) for method in methods)
    return callable(thing) and not has_method and set(required(thing)) <= set(offered)


def check_factory(
    factory: Any, key: str, methods: Sequence[str], offered: Collection[str], forms: str
) -> None:
    """What can be known to be wrong without calling it."""
    if lacking := [name for name in required(factory) if name not in offered]:
        name = name_of(factory)
        raise InputError(
            f"{key}={name} cannot be made without {', '.join(lacking)}. "
            f"Pass {name}(...) or functools.partial({name}, ...)."
        )
    if isinstance(factory, type) and not {*methods, "__call__"} & set(dir(factory)):
        raise InputError(f"{key}={name_of(factory)} has no method {methods[0]}. {forms}")


def working_part(
    thing: object, key: str, methods: Sequence[str], forms: str, named: Collection[str] = ()
) -> Callable[..., Any]:
    """The method that does its work, or itself. That takes one argument, or some of `named`."""
    work = next(filter(callable, (getattr(thing, name, None) for name in methods)), thing)
    if not callable(work):
        shown = repr(thing) if isinstance(thing, str | int | float) else name_of(thing)
        raise InputError(f"{key}={shown} is no function and has no method {methods[0]}. {forms}")
    if inspect.iscoroutinefunction(work):
        raise InputError(f"{key}={name_of(thing)} is async. Wrap it in a call of asyncio.run.")
    needs = required(work)
    if len(needs) != 1 and not (needs and set(needs) <= set(named)):
        raise InputError(f"{key}={name_of(thing)} takes ({', '.join(needs)}). {forms}")
    return work
