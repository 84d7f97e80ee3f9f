"""Memory and the models, put together into the policy that the settings ask for."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from magnet.device import InputError
from magnet.memory import Memory, Snapshot, UnknownEntry, Use
from magnet.policies.protocol import Decision, Policy
from magnet.runner.episode.attribution import earned_by
from magnet.runner.episode.events import Sources, Spend
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.model_calls import CallLog, Followed, Purpose, Transcribed
from magnet.runner.own import Own
from magnet.runner.settings import Settings

if TYPE_CHECKING:
    from magnet.policies.models import Model
    from magnet.policies.planner import Author, PlannerSettings
    from magnet.runner.episode.look_ahead import LookAheadModels


@dataclass(frozen=True)
class Models:
    """A planner and an actor, which are one object where one model is both."""

    planner: Model
    actor: Model
    look_ahead: LookAheadModels | None = None
    budget: Budget = field(default_factory=Budget)
    transcript: CallLog = field(default_factory=CallLog)

    @classmethod
    def open(cls, settings: Settings, own: Own | None = None) -> Models | None:
        """Calls nothing. Where only one half is named, it is both."""
        planner = settings.planner or settings.model or settings.actor
        actor = settings.actor or settings.model or settings.planner
        if not planner or not actor:
            if own and own.policy and own.policy.needs_model:
                raise InputError(f"policy={own.policy.name} takes a model. Pass one as model=.")
            if not settings.recall and not (own and own.policy):
                raise InputError("--no-recall leaves every step to a model. Name one with --model.")
            return None
        first = _open(planner, settings, "price", own)
        second = first if actor == planner else _open(actor, settings, "actor_price", own)

        from magnet.runner.episode.look_ahead import LookAheadModels

        transcript = CallLog(settings.keep_calls)

        def open_world(spec: str) -> Model:
            return Transcribed(_open(spec, settings, "world_price", own), transcript, "look-ahead")

        ahead = LookAheadModels.open(
            settings, Transcribed(first, transcript, "look-ahead"), open_world
        )
        return cls(first, second, ahead, Budget.of(settings), transcript)

    @property
    def name(self) -> str:
        if self.planner is self.actor:
            return self.planner.name
        return f"{self.planner.name} planning for {self.actor.name}"

    def spend(self) -> Spend:
        from magnet.policies.models import total_usage

        world = self.look_ahead.model if self.look_ahead else None
        world = world.model if isinstance(world, Transcribed) else world
        usage = total_usage(self.planner, self.actor, world)
        return Spend(
            calls=usage.calls,
            tokens=usage.tokens,
            cost=usage.cost,
            unpriced_calls=usage.unpriced_calls,
        )

    def for_steps(self) -> tuple[Model, Model]:
        """The planner and the actor, with their calls kept."""
        planner = Transcribed(self.planner, self.transcript, "step")
        actor = Transcribed(self.actor, self.transcript, "step")
        return planner, planner if self.planner is self.actor else actor

    def author(self, spent: Spend | None = None, purpose: Purpose = "learning") -> Author:
        """What it spends counts towards the caps of an episode that has `spent` so much."""
        from magnet.policies.planner import Author

        model = Transcribed(self.planner, self.transcript, purpose)
        if spent is None:
            return Author(model)
        earlier = self.spend() - spent

        def is_out_of_budget() -> bool:
            return bool(self.budget.exceeded(0, 0, self.spend() - earlier))

        return Author(model, is_out_of_budget)


@dataclass(frozen=True)
class TieredPolicies:
    """Recall, then the models or the user's policy. `old` is what memory held before the run."""

    settings: Settings
    models: Models | None
    memory: Memory
    old: Snapshot
    own: Own = field(default_factory=Own)

    @property
    def model_name(self) -> str | None:
        return scored_name(self.models, self.own)

    def policy(self) -> Policy:
        from magnet.policies.recall import Recall
        from magnet.policies.tiers import Tiers

        models, fallback = self.models, self._fallback()
        compose = models.author(purpose="rewording").compose if models else None
        recall = Recall(self.memory, compose, has_model=fallback is not None)
        tiers = Tiers(recall if self.settings.recall or fallback is None else None, fallback)
        return Followed(tiers, models.transcript) if models else tiers

    def _fallback(self) -> Policy | None:
        """What takes the steps that recall leaves."""
        models = self.models
        if self.own.policy:
            return self.own.policy.begin(self.memory, models.for_steps()[0] if models else None)
        if models is None:
            return None

        from magnet.policies.planner import Planner

        planner = Planner(*models.for_steps(), self.memory, planner_settings(self.settings))
        return models.look_ahead.around(planner, self.memory) if models.look_ahead else planner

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
                appearances = {v.id: v.look for v in self.memory.target(repair.target).variants}
                replaced = appearances.get(repair.replaces)
        code = source = ""
        with suppress(UnknownEntry):
            source = self.memory.workflow(decision.workflow).source if decision.workflow else ""
            code = source.split("\n")[decision.line - 1].strip() if decision.line and source else ""
        is_first = decision.workflow in names
        return Sources(
            names=names,
            replaced=replaced,
            code=code,
            source=source * is_first,
            earned_by=self._earner(decision.workflow) if is_first else "",
        )

    def _earner(self, id: str | None) -> str:
        with suppress(UnknownEntry):
            return earned_by(self.memory, self.memory.workflow(id or ""), self.model_name)
        return ""


def scored_name(models: Models | None, own: Own) -> str | None:
    """Whom a run's figures belong to."""
    if own.policy is None:
        return models.name if models else None
    return f"policy {own.policy.name}" + (f" with {models.name}" if models else "")


def calls_kept(models: Models | None, folder: Path) -> AbstractContextManager[None]:
    return models.transcript.kept_in(folder) if models else nullcontext()


def planner_settings(settings: Settings) -> PlannerSettings:
    from magnet.policies.planner import PlannerSettings

    return PlannerSettings(
        history=settings.history,
        separate_calls=settings.separate_calls,
        programs=settings.recall,
        procedural=settings.advice in ("procedural", "both"),
        stationary=settings.advice in ("stationary", "both"),
    )


def _open(spec: str, settings: Settings, price_key: str, own: Own | None) -> Model:
    from magnet.policies.models import ModelOptions
    from magnet.policies.open_model import open_model

    price = getattr(settings, price_key)
    options = ModelOptions(
        settings.model_timeout,
        settings.reply_tokens,
        price,
        settings.temperature,
        settings.model_seed,
        settings.reasoning_effort,
    )
    model = (
        own.models[spec].open(price) if own and spec in own.models else open_model(spec, options)
    )
    if (settings.max_cost or settings.max_sweep_cost) and not model.priced:
        raise InputError(
            f"A cap on cost needs the price of {spec}. Set MAGNET_{price_key.upper()}=IN,OUT "
            "in dollars for a million tokens, or cap tokens with --max-tokens."
        )
    return model
