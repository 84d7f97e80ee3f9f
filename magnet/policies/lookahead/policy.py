"""Look-ahead as a policy: several candidates, each simulated, then one choice by the unchanged
agent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from PIL import ImageOps

from magnet.device import Action, Screen
from magnet.memory.transitions.screen_text import touched_element
from magnet.memory.transitions.transition import thumbnail
from magnet.policies.irreversible import irreversible_effect, irreversible_effect_of
from magnet.policies.lookahead.prediction import (
    MEMORY,
    Painter,
    Prediction,
    Predictor,
    placed_in_words,
    render,
)
from magnet.policies.models import Message, Model, Picture
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.planner import Planner, asking
from magnet.policies.planner.changes import action_in_words, changed
from magnet.policies.planner.recap import doubt_about
from magnet.policies.planner.view import View
from magnet.policies.protocol import Candidate, Decision, Situation

if TYPE_CHECKING:
    from PIL.Image import Image

Mode = Literal["none", "text", "image", "both"]
"""What the agent is shown of each candidate's result."""

CANDIDATES = 5
_ENDINGS = ("status", "answer")
_PICTURE_ROOM = (768, 768)


@dataclass(frozen=True)
class WorldModel:
    """Each predictor is asked only about the actions that those before it did not know."""

    predictors: tuple[Predictor, ...] = ()
    painter: Painter | None = None

    def simulate(
        self, situation: Situation, actions: Sequence[Action], mode: Mode
    ) -> list[Prediction | None]:
        pictured = mode in ("image", "both")
        known: dict[Action, Prediction] = {}
        for predictor in self.predictors if mode != "none" else ():
            if unknown := [a for a in actions if a not in known and a.action_type not in _ENDINGS]:
                pairs = zip(unknown, predictor.predict(situation, unknown), strict=True)
                known |= {action: prediction for action, prediction in pairs if prediction}
        for action, prediction in known.items():
            picture = self._picture(situation.screen, prediction) if pictured else None
            known[action] = replace(prediction, picture=picture)
        return [known.get(action) for action in actions]

    def _picture(self, screen: Screen, prediction: Prediction) -> Image | None:
        if prediction.picture is None and self.painter and screen.image:
            return self.painter.paint(screen.image, prediction.text)
        return prediction.picture


class LookAhead:
    """A planner that weighs its options where a mistake is dear, or at every step if `always`."""

    def __init__(
        self,
        planner: Planner,
        chooser: Model,
        world: WorldModel,
        mode: Mode = "text",
        always: bool = False,
    ) -> None:
        self._planner, self._chooser, self._world = planner, chooser, world
        self._mode, self._always = mode, always
        self._stalled_on: Screen | None = None
        self._weighed: tuple[int, Action | None] | None = None

    def carry_on(self, situation: Situation) -> Decision | None:
        """A reply's later steps are never irreversible, so they are not weighed."""
        return None if self._always else self._planner.carry_on(situation)

    def decide(self, situation: Situation) -> Decision:
        if self._planner.writes_programs and not self._always:
            return self._where_in_doubt(situation)
        if self._always or self._has_newly_stalled(situation):
            return self.choose(situation, self._planner.candidates(situation, CANDIDATES))
        first = self._planner.decide(situation)
        if first.action is None or not _is_irreversible(first, situation):
            return first
        if self._only_confirms(first.action, situation):
            return first
        chosen = self.choose(situation, (first, *self._planner.candidates(situation, CANDIDATES)))
        self._weighed = (len(situation.history), chosen.action)
        return chosen

    def _where_in_doubt(self, situation: Situation) -> Decision:
        """The one reply names the candidates, so a step that the model is sure of costs nothing."""
        proposed = self._planner.with_alternatives(situation)
        is_dear = _is_irreversible(proposed[0], situation) or _had_no_effect(situation)
        is_open = len(_distinct(proposed, situation.screen)) > 1
        return self.choose(situation, proposed) if is_dear and is_open else proposed[0]

    def _has_newly_stalled(self, situation: Situation) -> bool:
        """Looking ahead again on an unchanged screen would only find the same candidates."""
        has_looked_ahead = self._stalled_on and not changed(self._stalled_on, situation.screen)
        if has_looked_ahead or not _had_no_effect(situation):
            return False
        self._stalled_on = situation.screen
        return True

    def _only_confirms(self, action: Action, situation: Situation) -> bool:
        """The step just weighed opened a dialog, and this is its one way to go ahead."""
        history, screen = situation.history, situation.screen
        if not history or self._weighed != (len(history) - 1, history[-1].action):
            return False
        last, irreversible = history[-1], irreversible_effect(action, screen)
        asks = screen.page.dialog and screen.page.texts - last.screen.page.texts
        ways = sum(
            bool(irreversible_effect_of(screen, e))
            for e in screen.page.elements
            if e.clickable or e.checkable
        )
        return (
            bool(asks)
            and ways == 1
            and irreversible == irreversible_effect(last.action, last.screen)
        )

    def choose(self, situation: Situation, proposed: Sequence[Decision]) -> Decision:
        """One of the proposed decisions, of which the first is the planner's own favourite."""
        screen, favourite = situation.screen, proposed[0]
        options = _distinct(proposed, screen)
        actions = list(options)
        if favourite.action is None:
            return favourite
        if len(actions) == 1:
            unchecked = favourite.action.action_type in _ENDINGS and _doubt(actions[0], situation)
            return self._planner.decide(situation) if unchecked else favourite
        predictions = self._world.simulate(situation, actions, self._mode)
        try:
            number, thought = self._ask(situation, options, predictions)
        except Malformed as error:
            if favourite.action.action_type in _ENDINGS:
                reason = f"The model chose no candidate: {error}."
                return Decision(None, "look-ahead", reason, fault=True)
            number, thought = 0, f"The model chose no candidate, so its first stands: {error}."
        weighed = tuple(
            Candidate(
                action=action,
                words=action_in_words(screen, action),
                reason=options[action].reason,
                prediction=ahead.text if ahead else None,
                source=ahead.source if ahead else None,
                picture=thumbnail(ahead.picture) if ahead and ahead.picture else None,
                chosen=action == actions[number],
            )
            for action, ahead in zip(actions, predictions, strict=True)
        )
        chosen = options[actions[number]]
        return replace(chosen, by="look-ahead", reason=thought or chosen.reason, candidates=weighed)

    def _ask(
        self,
        situation: Situation,
        options: dict[Action, Decision],
        predictions: Sequence[Prediction | None],
    ) -> tuple[int, str]:
        screen, view = situation.screen, View(situation.screen, self._chooser.profile)
        parts: list[str | Picture] = [self._planner.recap(situation)]
        if image := view.picture():
            parts.append(Picture(image, "screen", "The screen now:"))
        parts.append(render("options", screen=screen, elements=view.lines()))
        pairs = zip(options.items(), predictions, strict=True)
        for number, ((action, decision), ahead) in enumerate(pairs, 1):
            ends = action.action_type in _ENDINGS
            picture = ahead.picture if ahead else None
            parts.append(
                render(
                    "option",
                    number=number,
                    words=placed_in_words(screen, action),
                    reason=decision.reason,
                    ends=ends,
                    doubt=_doubt(action, situation),
                    text=ahead.text if ahead and self._mode != "image" else None,
                    remembered=ahead and ahead.source == MEMORY,
                    unknown=self._mode != "none"
                    and not (picture if self._mode == "image" else ahead),
                )
            )
            if ahead and picture:
                caption = (
                    "as remembered, with that day's data" if ahead.source == MEMORY else "drawn"
                )
                small = (
                    ImageOps.contain(picture, _PICTURE_ROOM) if max(picture.size) > 768 else picture
                )
                parts.append(Picture(small, "patch", f"The screen after {number}, {caption}:"))
        safety = asking.render("safety", has_secret=False)
        system = render("choose", safety=safety, predicts=self._mode != "none")
        messages = [
            Message("system", (system,)),
            Message("user", (*parts, f"Choose one of the {len(options)} candidates.")),
        ]
        return asking.ask(self._chooser, messages, lambda text: _choice(text, len(options)), 1)


def _is_irreversible(decision: Decision, situation: Situation) -> bool:
    return bool(
        decision.confirm
        or (decision.action and irreversible_effect(decision.action, situation.screen))
    )


def _had_no_effect(situation: Situation) -> bool:
    """A list that has reached its end, or a wait, did all that could be expected of it."""
    if not situation.history:
        return False
    last = situation.history[-1]
    idle = last.action.action_type in ("scroll", "wait", *_ENDINGS) or last.action.direction
    return not idle and not changed(last.screen, situation.screen)


def _distinct(proposed: Sequence[Decision], screen: Screen) -> dict[Action, Decision]:
    """The first decision for each act. Wherever a control is touched, it is one act."""
    acts: dict[object, tuple[Action, Decision]] = {}
    for decision in proposed:
        if action := decision.action:
            element = None if action.end else touched_element(screen, action)
            small = element and element.bounds.area * 4 <= screen.bounds.area
            act = (action.model_copy(update={"x": None, "y": None}), element) if small else action
            acts.setdefault(act, (action, decision))
    return dict(list(acts.values())[:CANDIDATES])


def _doubt(action: Action, situation: Situation) -> str | None:
    succeeds = action.action_type == "answer" or action.goal_status == "complete"
    answered = situation.history and situation.history[-1].action.action_type == "answer"
    return doubt_about(action, situation) if succeeds and not answered else None


def _choice(text: str, count: int) -> tuple[int, str]:
    for fields, _ in json_objects(split_reasoning(text)[1]):
        number = str(fields.get("choice")).strip()
        if number in map(str, range(1, count + 1)):
            return int(number) - 1, " ".join(str(fields.get("thought") or "").split())
    raise Malformed(f'it holds no JSON object with a "choice" from 1 to {count}')
