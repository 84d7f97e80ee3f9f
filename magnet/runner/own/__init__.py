"""The user's own policy, models and ranking rule, in whatever shape they were written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from magnet.runner.own.model import OwnModel
    from magnet.runner.own.policy import OwnPolicy
    from magnet.runner.own.ranking import OwnRanking

MODEL_KEYS = ("model", "planner", "actor", "world_model")


@dataclass(frozen=True)
class Own:
    """What cannot be a setting, because it is an object. `models` go by their name."""

    policy: OwnPolicy | None = None
    ranking: OwnRanking | None = None
    models: Mapping[str, OwnModel] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.policy or self.ranking or self.models)

    @classmethod
    def among(cls, keywords: Mapping[str, object]) -> tuple[Own, dict[str, object]]:
        """The objects, checked, and the settings, in which a name stands for each of them."""
        flags = {key: value for key, value in keywords.items() if value is not None}
        has_models = any(not isinstance(flags.get(key, ""), str) for key in MODEL_KEYS)
        if not (has_models or flags.keys() & {"policy", "ranking"}):
            return cls(), flags

        from magnet.runner.own.model import OwnModel
        from magnet.runner.own.policy import OwnPolicy
        from magnet.runner.own.ranking import OwnRanking

        policy = OwnPolicy(flags.pop("policy")) if "policy" in flags else None
        ranking = OwnRanking(flags.pop("ranking")) if "ranking" in flags else None
        models: dict[str, OwnModel] = {}
        for key in MODEL_KEYS:
            if not isinstance(given := flags.get(key, ""), str):
                model = next((one for one in models.values() if one.given is given), None)
                model = model or OwnModel(given, key, taken=models)
                models[model.name], flags[key] = model, model.name
        return cls(policy, ranking, models), flags

    @property
    def names(self) -> dict[str, str]:
        """For run.json, whose settings name the models."""
        parts = {"policy": self.policy, "ranking": self.ranking}
        return {key: part.name for key, part in parts.items() if part}

    @property
    def is_named(self) -> bool:
        """Whether all that decides has a `name`. Two objects of one class may hold any weights."""
        is_policy_named = self.policy is None or self.policy.is_named
        return is_policy_named and all(model.is_named for model in self.models.values())
