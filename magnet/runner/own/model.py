"""Make a `Model` of anything that can answer a prompt."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from threading import Lock
from typing import Any

from magnet.device import InputError, MagnetError
from magnet.policies.models import (
    Message,
    Model,
    ModelError,
    Profile,
    Reply,
    Usage,
    load_profile,
    profile_for,
)
from magnet.policies.models.metering import Tariff, prompt_tokens, text_tokens
from magnet.runner.own.shapes import (
    check_factory,
    given_name,
    is_factory,
    name_of,
    raised,
    working_part,
)

_METHODS = ("complete",)
_FORMS = (
    "A model is PROVIDER:NAME, a function of `messages` that returns the reply's text, "
    "or an object or class with such a method `complete`."
)


class OwnModel:
    """A class or factory is made once. Calls take turns, unless it is `thread_safe`."""

    def __init__(self, given: Any, key: str, taken: Collection[str] = ()) -> None:
        self.given = self._thing = given
        if is_factory(given, _METHODS):
            check_factory(given, key, _METHODS, (), _FORMS)
            self._thing = given()
        self._complete = working_part(self._thing, key, _METHODS, _FORMS)
        self.is_named = given_name(self._thing) is not None
        name = given_name(self._thing) or name_of(given)
        self.name = f"{name} ({key})" if name in taken else name
        counts = isinstance(getattr(self._thing, "usage", None), Usage)  # One tally for all calls.
        is_free = getattr(self._thing, "thread_safe", False) and not counts
        self._turn = nullcontext() if is_free else Lock()

    def open(self, price: tuple[float, float] | None) -> Model:
        """With a tally of its own, so that each phone's calls go to that phone's episode."""
        return _Adapted(self._thing, self._complete, self.name, price, self._turn)


class _Adapted:
    """Fills in what it lacks. Where it keeps no `usage`, tokens are estimated."""

    def __init__(
        self,
        thing: Any,
        complete: Callable[[Sequence[Message]], object],
        name: str,
        price: tuple[float, float] | None,
        turn: AbstractContextManager[object],
    ) -> None:
        self._thing, self._complete, self._turn = thing, complete, turn
        self._tariff = Tariff(name, None, price)
        self.name, self.profile, self.usage = name, _profile(thing, name), Usage()
        self.priced = price is not None or getattr(thing, "priced", False) is True

    def complete(self, messages: Sequence[Message]) -> Reply:
        with self._turn:
            before, reply = self._its_usage(), Reply("")
            try:
                reply = self._reply(messages)
                return reply
            finally:
                counted = self._its_usage() - before
                self.usage += counted if counted.calls else self._estimate(messages, reply)

    def _reply(self, messages: Sequence[Message]) -> Reply:
        try:
            reply = self._complete(messages)
        except MagnetError:
            raise
        except Exception as error:
            raise ModelError(raised(self.name, error)) from error
        if not isinstance(reply, str | Reply):
            raise InputError(
                f"The model {self.name} returned {type(reply).__name__}. "
                "Return the text of its reply, as a str."
            )
        return Reply(reply) if isinstance(reply, str) else reply

    def _its_usage(self) -> Usage:
        usage = getattr(self._thing, "usage", None)
        return usage if isinstance(usage, Usage) else Usage()

    def _estimate(self, messages: Sequence[Message], reply: Reply) -> Usage:
        read, written = prompt_tokens(messages), text_tokens(reply.text)
        counts = Usage(calls=1, prompt_tokens=read, completion_tokens=written, estimated_calls=1)
        cost = self._tariff.cost(counts)
        return counts + Usage(cost=cost or 0, unpriced_calls=int(cost is None))


def _profile(thing: object, name: str) -> Profile:
    """Its own, the dialect that it names, or else the one that its `name` suggests."""
    profile = getattr(thing, "profile", None)
    if isinstance(profile, Profile):
        return profile
    if isinstance(profile, str):
        return load_profile(profile)
    return profile_for(name) if given_name(thing) else load_profile("elements")
