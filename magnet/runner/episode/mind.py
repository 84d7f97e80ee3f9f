"""Memory and the models, put together into the policy that the settings ask for."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from magnet.device import InputError
from magnet.memory import Memory, Snapshot, UnknownEntry, Use
from magnet.policies.protocol import Decision, Policy
from magnet.runner.episode.events import Sources, Spend
from magnet.runner.episode.limits import Budget
from magnet.runner.settings import Settings

if TYPE_CHECKING:
    from magnet.policies.models import Model
    from magnet.policies.planner import Author, ThinkerSettings
    from magnet.runner.episode.foresight import Foresight


@dataclass(frozen=True)
class Models:
    """A planner and an actor, which are one object where one model is both."""

    planner: Model
    actor: Model
    foresight: Foresight | None = None
    budget: Budget = field(default_factory=Budget)

    @classmethod
    def open(cls, settings: Settings) -> Models | None:
        """Calls nothing. Where only one half is named, it is both."""
        planner = settings.planner or settings.model or settings.actor
        actor = settings.actor or settings.model or settings.planner
        if not planner or not actor:
            if not settings.recall:
                raise InputError("--no-recall leaves every step to a model. Name one with --model.")
            return None
        first = _open(planner, settings, "price")
        second = first if actor == planner else _open(actor, settings, "actor_price")

        from magnet.runner.episode.foresight import Foresight

        ahead = Foresight.open(settings, first, lambda spec: _open(spec, settings, "world_price"))
        return cls(first, second, ahead, settings.budget)

    @property
    def name(self) -> str:
        if self.planner is self.actor:
            return self.planner.name
        return f"{self.planner.name} planning for {self.actor.name}"

    def spend(self) -> Spend:
        from magnet.policies.models import total_usage

        world = self.foresight.model if self.foresight else None
        usage = total_usage(self.planner, self.actor, world)
        return Spend(
            calls=usage.calls,
            tokens=usage.tokens,
            cost=usage.cost,
            unpriced_calls=usage.unpriced_calls,
        )

    def author(self, spent: Spend | None = None) -> Author:
        """What it spends counts towards the caps of an episode that has `spent` so much."""
        from magnet.policies.planner import Author

        if spent is None:
            return Author(self.planner)
        earlier = self.spend() - spent

        def is_out_of_budget() -> bool:
            return bool(self.budget.exceeded(0, 0, self.spend() - earlier))

        return Author(self.planner, is_out_of_budget)


@dataclass(frozen=True)
class TieredMind:
    """Recall first, then the models. `old` stands for what memory held before the run."""

    settings: Settings
    models: Models | None
    memory: Memory
    old: Snapshot

    @property
    def model_name(self) -> str | None:
        return self.models.name if self.models else None

    def policy(self) -> Policy:
        from magnet.policies.recall import Recall
        from magnet.policies.tiers import Tiers

        if self.models is None:
            return Tiers(Recall(self.memory), None)

        from magnet.policies.planner import Thinker

        settings, models = self.settings, self.models
        thinking = thinker_settings(settings)
        thinker = Thinker(models.planner, models.actor, self.memory, thinking)
        recall = Recall(self.memory, models.author().reword, has_model=True)
        careful = models.foresight.around(thinker, self.memory) if models.foresight else thinker
        return Tiers(recall if settings.recall else None, careful)

    def spend(self) -> Spend:
        return self.models.spend() if self.models else Spend()

    def has_seen(self, goal: str) -> bool:
        return self.memory.has_seen(goal)

    def is_old(self, use: Use) -> bool | None:
        share = self.memory.old_share([use], self.old, use.bank)
        return None if share is None else share == 1

    def sources(self, decision: Decision) -> Sources:
        names, replaced = {}, None
        for use in decision.uses:
            with suppress(UnknownEntry):
                if use.bank == "procedural":
                    names[use.id] = self.memory.workflow(use.id).title
                else:
                    names[use.id] = self.memory.target(use.id).description
        if repair := decision.repair:
            with suppress(UnknownEntry):
                looks = {v.id: v.look for v in self.memory.target(repair.target).variants}
                replaced = looks.get(repair.replaces)
        code = source = ""
        with suppress(UnknownEntry):
            source = self.memory.workflow(decision.workflow).source if decision.workflow else ""
            code = source.split("\n")[decision.line - 1].strip() if decision.line and source else ""
        is_first = decision.workflow in names
        return Sources(names=names, replaced=replaced, code=code, source=source * is_first)


def thinker_settings(settings: Settings) -> ThinkerSettings:
    from magnet.policies.planner import ThinkerSettings

    return ThinkerSettings(
        history=settings.history,
        separate_calls=settings.separate_calls,
        programs=settings.recall,
        procedural=settings.advice in ("procedural", "both"),
        stationary=settings.advice in ("stationary", "both"),
    )


def _open(spec: str, settings: Settings, price_key: str) -> Model:
    from magnet.policies.models import ModelOptions, open_model

    price = getattr(settings, price_key)
    options = ModelOptions(
        settings.model_timeout,
        settings.reply_tokens,
        price,
        settings.temperature,
        settings.model_seed,
        settings.reasoning_effort,
    )
    model = open_model(spec, options)
    if (settings.max_cost or settings.max_sweep_cost) and not model.priced:
        raise InputError(
            f"A cap on cost needs the price of {spec}. Set MAGNET_{price_key.upper()}=IN,OUT "
            "in dollars for a million tokens, or cap tokens with --max-tokens."
        )
    return model
