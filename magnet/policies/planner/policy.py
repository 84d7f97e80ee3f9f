"""MAGNET's planner and actor, as a policy."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from magnet.device import Action, Screen
from magnet.memory import Memory, Target, Use
from magnet.memory.targets.recognition import familiarity
from magnet.memory.workflows.workflow import Workflow
from magnet.policies.goals.remarks import is_question
from magnet.policies.models import Message, Model, Picture, load_profile
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.models.replies import Intent, Remarks, read_intents, read_remarks
from magnet.policies.planner.asking import Doubt, ask, render
from magnet.policies.planner.briefing import Briefing
from magnet.policies.planner.map_summary import charts
from magnet.policies.planner.multi_step import Programs
from magnet.policies.planner.program import split_block
from magnet.policies.planner.recap import PastStep, Recap, doubt_about
from magnet.policies.planner.secrets import SecretKeeper
from magnet.policies.planner.settings import PlannerSettings
from magnet.policies.planner.view import View
from magnet.policies.protocol import Decision, Situation

_NEEDS_NO_AIM = ("open_app", "answer", "status")
_ENDINGS = (
    Action(action_type="status", goal_status="complete"),
    Action(action_type="answer", text=""),
)
_SAME_PAGE = 0.25  # the share of a control's neighbours; low, since a redesign renames many


class Planner:
    """One call a step where planner and actor are one model, and two where they are not. One that
    `writes_programs` takes as many steps for a call as go without a surprise.

    `accounts` tell the earlier steps in words, for a recording whose screens have no tree.
    """

    def __init__(
        self,
        planner: Model,
        actor: Model,
        memory: Memory | None,
        settings: PlannerSettings | None = None,
        accounts: Sequence[str] = (),
    ) -> None:
        self._planner, self._actor, self._memory = planner, actor, memory
        self._settings = settings or PlannerSettings()
        self._recap, self._secrets = Recap(accounts), SecretKeeper(planner)
        self._advice: tuple[Workflow, ...] | None = None
        self._doubted: set[int] = set()
        is_advised = self._settings.procedural and self._settings.stationary
        self._programs = Programs(memory if is_advised else None, self._recap, self._offer)

    @property
    def writes_programs(self) -> bool:
        settings, is_one = self._settings, self._planner is self._actor
        is_stepwise = settings.separate_calls or settings.by_hand or self._actor.profile.form
        return settings.programs and is_one and not is_stepwise

    def decide(self, situation: Situation) -> Decision:
        return self.candidates(situation, 1)[0]

    def carry_on(self, situation: Situation) -> Decision | None:
        """The next step of the last reply, if it has one."""
        self._recap.open_step(situation)
        return self._recap.sequel(situation) or self._programs.carry_on(situation)

    def with_alternatives(self, situation: Situation) -> tuple[Decision, ...]:
        """What `decide` gives, and then the other steps that the same reply had doubts about."""
        return self._decide(situation, 1, weighs=True)

    def candidates(self, situation: Situation, count: int) -> tuple[Decision, ...]:
        """From one to `count` distinct next steps, best first, for the calls of one `decide`.

        Any of them may be taken. A lone decision without an action says why there is none.
        """
        return self._decide(situation, count, weighs=False)

    def _decide(self, situation: Situation, count: int, weighs: bool) -> tuple[Decision, ...]:
        if sequel := self.carry_on(situation):
            return (sequel,)
        advice = self._workflows(situation.goal)
        briefing = Briefing(situation, self._recap, self._settings, advice, candidates=count)
        if count == 1 and self.writes_programs:
            known = charts(self._programs.maps, situation, advice)
            doubts = self._doubts(situation)
            briefing = replace(briefing, programs=True, weighs=weighs, charts=known, doubts=doubts)
        decisions: list[Decision] = []
        planned = None
        try:
            if self._settings.separate_calls:
                briefing = replace(briefing, observation=self._observe(situation))
            if self._settings.separate_calls or self._planner is not self._actor:
                planned, decisions = self._plan(briefing)
            if not decisions:
                subtask = planned.plan[0] if planned else ""
                query = subtask or next(iter(self._recap.plan(situation)), situation.goal)
                briefing = replace(
                    briefing, subtask=subtask, targets=self._targets(query, situation)
                )
                decisions = self._act(briefing, planned)
        except Malformed as error:
            reason = f"The model gave no usable reply: {error}. `magnet doctor` checks its dialect."
            decisions = [Decision(None, "model", reason, fault=True)]
        uses = (
            *(Use(bank="procedural", id=one.id) for one in advice),
            *(Use(bank="stationary", id=t.id, variant=t.variants[0].id) for t in briefing.targets),
        )
        return tuple(replace(one, uses=(*uses, *one.uses)) for one in decisions)

    def recap(self, situation: Situation) -> str:
        """What the planner reads of the goal, the routes from memory and the steps so far."""
        advice = self._workflows(situation.goal)
        return Briefing(situation, self._recap, self._settings, advice).task("planner")

    def _observe(self, situation: Situation) -> str:
        view = View(situation.screen, self._planner.profile)
        image = view.picture()
        prompt = render("observe", elements=[] if image else view.lines())
        message = Message("user", (prompt, Picture(image)) if image else (prompt,))
        return split_reasoning(self._planner.complete([message]).text)[1]

    def _plan(self, briefing: Briefing) -> tuple[Remarks, list[Decision]]:
        """The plan, and the planner's own decision where there is nothing to aim at."""
        view, plain = (
            View(briefing.situation.screen, self._planner.profile),
            load_profile("elements"),
        )

        def read(text: str) -> tuple[Remarks, list[Decision]]:
            remarks = read_remarks(text, plain)
            intents = [
                intent for intent in read_intents(text, plain) if intent.kind in _NEEDS_NO_AIM
            ]
            if not intents and not remarks.plan:
                raise Malformed('it holds no JSON object with a "plan"')
            single = replace(briefing, candidates=1)
            return remarks, self._decisions(intents, remarks, view, single) if intents else []

        return ask(self._planner, briefing.messages("planner", view), read, self._settings.retries)

    def _act(self, briefing: Briefing, planned: Remarks | None) -> list[Decision]:
        profile = self._actor.profile
        view = View(briefing.situation.screen, profile)

        def read(text: str) -> list[Decision]:
            if briefing.programs:
                return self._read_program(text, view, briefing)
            intents = read_intents(text, profile)
            if planned and profile.form and any(intent.claims_success for intent in intents):
                # Such a model says so when its one step is done, not the whole task.
                raise Malformed("only the planner ends the task, so carry out the step given")
            return self._decisions(intents, planned or read_remarks(text, profile), view, briefing)

        messages = briefing.messages("actor" if planned else "agent", view)
        return ask(self._actor, messages, read, self._settings.retries)

    def _read_program(self, text: str, view: View, briefing: Briefing) -> list[Decision]:
        """Its lines or its one action, and then its alternatives."""
        profile, situation = view.profile, briefing.situation
        said, code = split_block(split_reasoning(text)[1])
        intents = read_intents(said, profile) if said.strip() else []
        if code is not None and intents:
            intents, said, code = read_intents(text, profile), text, None
            if not any("```" in (intent.text or "") for intent in intents):
                raise Malformed('it holds both an "action" and lines, and takes only one of them')
        remarks = read_remarks(said, profile)
        if code is None:
            decisions = self._decisions(intents, remarks, view, briefing)
        else:
            decisions = [self._programs.start(code, remarks, view, situation, briefing.advice)]
        for fields, _ in json_objects(split_reasoning(said)[1]) if briefing.weighs else ():
            with suppress(Malformed):  # the first step stands
                others = read_intents(
                    json.dumps({"candidates": fields.get("alternatives")}), profile
                )
                several = replace(briefing, candidates=len(others) + 1)
                decisions += self._decisions(others, remarks, view, several)
        return decisions

    def _decisions(
        self, intents: list[Intent], remarks: Remarks, view: View, briefing: Briefing
    ) -> list[Decision]:
        situation = briefing.situation
        distinct: dict[object, Decision] = {}
        failure = Malformed("it holds no action in the form that was asked for")
        for intent in intents:
            try:
                decision = self._decision(intent, remarks, view, situation)
            except Malformed as error:
                if briefing.candidates == 1:
                    raise
                failure = error
            else:
                distinct.setdefault(_effect(decision.action, situation), decision)
        if not distinct:
            raise failure
        decisions = list(distinct.values())
        if briefing.candidates == 1 and len(decisions) > 1:
            raise Malformed("it holds several actions, and a step takes exactly one")
        if briefing.candidates == 1 and intents[0].claims_success and decisions[0].action:
            self._check(decisions[0].action, situation)
        return decisions[: briefing.candidates]

    def _decision(
        self, intent: Intent, remarks: Remarks, view: View, situation: Situation
    ) -> Decision:
        if intent.kind == "hand_over":
            return Decision(None, "model", f"The model needs you: {intent.text or remarks.thought}")
        if intent.kind == "open_app" and self._settings.by_hand:
            raise Malformed("apps cannot be opened by name here, so find the icon and tap it")
        if intent.kind == "finish" and (intent.text or "").strip() and is_question(situation.goal):
            intent = replace(intent, kind="answer")
        remarks = replace(remarks, thought=intent.why or remarks.thought)
        return self._offer(
            view.action_for(intent), remarks, intent.confirm, situation, intent.submit
        )

    def _offer(
        self,
        action: Action,
        remarks: Remarks,
        confirm: str | None,
        situation: Situation,
        submits: bool = False,
    ) -> Decision:
        action = self._secrets.release(action, situation, self._recap.problems)
        thought = " ".join(remarks.thought.split())
        confirm = confirm and f"needs your consent, says the model ({confirm})"
        decision = Decision(
            action, "model", thought or "The model gave no reason.", confirm=confirm
        )
        sequel = None
        if action.action_type == "answer":
            done = Action(action_type="status", goal_status="complete")
            sequel = Decision(done, "model", "The answer has been given.")
        elif action.action_type == "input_text" and submits:
            sequel = replace(decision, action=Action(action_type="keyboard_enter"))
        self._recap.offer(situation, action, PastStep(replace(remarks, thought=thought), sequel))
        return decision

    def _doubts(self, situation: Situation) -> list[str]:
        """Told beforehand, they cost no second call."""
        endings = _ENDINGS[: 1 + is_question(situation.goal)]
        doubts = (doubt_about(ending, situation) for ending in endings)
        return list(dict.fromkeys(filter(None, doubts))) if self._settings.check_done else []

    def _check(self, ending: Action, situation: Situation) -> None:
        step = len(situation.history)
        if not self._settings.check_done or step in self._doubted:
            return
        if doubt := doubt_about(ending, situation):
            self._doubted.add(step)
            raise Doubt(doubt)

    def _workflows(self, goal: str) -> tuple[Workflow, ...]:
        if self._memory is None or not self._settings.procedural or self._planner.profile.terse:
            return ()
        if self._advice is None:
            self._advice = tuple(self._memory.workflows_near(goal))
        return self._advice

    def _targets(self, query: str, situation: Situation) -> tuple[Target, ...]:
        if self._memory is None or not self._settings.stationary or self._actor.profile.terse:
            return ()
        near = self._memory.targets_near(query, package=situation.screen.package or None)
        return tuple(target for target in near if _may_be_on(situation.screen, target))


def _may_be_on(screen: Screen, target: Target) -> bool:
    """False where the tree shows another page than the target's, and nothing like it there."""
    is_at_home = any(familiarity(v.look, screen) >= _SAME_PAGE for v in target.variants)
    return is_at_home or not screen.page.controls or target.find(screen) is not None


def _effect(action: Action | None, situation: Situation) -> object:
    """Equal for two actions that differ only in where they touch one small element."""
    screen = situation.screen
    element = screen.at(action.point) if action and action.point and not action.end else None
    if action is None or element is None or element.bounds.area * 4 > screen.bounds.area:
        return action
    return action.model_copy(update={"x": None, "y": None}), element.index
