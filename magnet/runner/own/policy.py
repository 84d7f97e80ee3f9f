"""Make a `Policy` of anything that can choose an action."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from magnet.device import Action, Fault, InputError, MagnetError
from magnet.device.formats.files import explain
from magnet.memory import Memory
from magnet.policies.models import Model
from magnet.policies.protocol import Decision, Policy, Situation
from magnet.runner.own.shapes import (
    check_factory,
    given_name,
    is_factory,
    name_of,
    raised,
    required,
    working_part,
)

_METHODS, _OFFERED = ("decide",), ("memory", "model")
_FORMS = (
    "A policy is a function of one `situation` that returns the next action, "
    "or an object or class with such a method `decide`."
)


class OwnPolicy:
    """A class or factory is made afresh for each episode. An object is `reset()`, if it can be."""

    def __init__(self, given: Any) -> None:
        self._given = given
        self._is_factory = is_factory(given, _METHODS, _OFFERED)
        if self._is_factory:
            check_factory(given, "policy", _METHODS, _OFFERED, _FORMS)
        else:
            working_part(given, "policy", _METHODS, _FORMS)
        self._needs = required(given) if self._is_factory else []
        self.name, self.is_named = name_of(given), given_name(given) is not None

    @property
    def needs_model(self) -> bool:
        return "model" in self._needs

    @property
    def may_keep_state(self) -> bool:
        """Whether two episodes at once could disturb each other."""
        return not self._is_factory and (
            hasattr(self._given, "decide") or hasattr(self._given, "reset")
        )

    def begin(self, memory: Memory, model: Model | None) -> Policy:
        thing, offered = self._given, {"memory": memory, "model": model}
        if self._is_factory:
            thing = thing(**{name: offered[name] for name in self._needs})
        elif callable(reset := getattr(thing, "reset", None)):
            reset()
        return _Adapted(self.name, working_part(thing, "policy", _METHODS, _FORMS))


@dataclass(frozen=True)
class _Adapted:
    name: str
    choose: Callable[[Situation], object]

    def decide(self, situation: Situation) -> Decision:
        try:
            chosen = self.choose(situation)
        except MagnetError:
            raise
        except Exception as error:
            raise Fault(raised(self.name, error)) from error
        if isinstance(chosen, Decision):
            is_the_models = chosen.by in ("model", "look-ahead")  # It may wrap magnet's planner.
            return chosen if is_the_models else replace(chosen, by="policy")
        if chosen is None:
            return Decision(None, "policy", f"The policy {self.name} chose no action.")
        if isinstance(chosen, Mapping):
            try:
                chosen = Action.model_validate(dict(chosen))
            except ValidationError as error:
                raise explain(error, Action, f"The action of {self.name}") from None
        if not isinstance(chosen, Action):
            raise InputError(
                f"The policy {self.name} returned {type(chosen).__name__}. "
                "Return an Action, a dict of its fields, a Decision, or None to stop."
            )
        return Decision(chosen, "policy", f"{self.name} chose it.")
