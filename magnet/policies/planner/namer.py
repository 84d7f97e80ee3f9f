"""Let a model put memories into words."""

from collections.abc import Callable, Sequence

from loguru import logger
from PIL import ImageOps

from magnet.device import Action, Screen
from magnet.device.page.lists import in_reading_order
from magnet.memory.targets.descriptions import verb_of
from magnet.policies.models import Message, Model, ModelError, Picture
from magnet.policies.planner.asking import ask_for, render
from magnet.policies.planner.changes import action_in_words, change_in_words
from magnet.policies.planner.view import View

_LONGEST_NAME = 160
_MOST_TEXTS = 12
_PICTURE_ROOM = (768, 768)  # Nothing is aimed at in these, so they may be small and cheap.


class Namer:
    """`title` and `describe` give "" where the model has nothing usable to say.

    A success is worth more than its name, so a model that fails here never stops learning.
    A model tuned to emit only actions is not asked, nor any once it is `out_of_budget`.
    """

    def __init__(self, model: Model, out_of_budget: Callable[[], bool] = bool) -> None:
        self._model, self._out_of_budget = model, out_of_budget
        self._willing = not model.profile.tuned

    def title(self, goal: str, steps_in_words: Sequence[str], similar_goals: Sequence[str]) -> str:
        """A title with [placeholders] for a workflow."""
        prompt = render("title", goal=goal, steps=steps_in_words, similar=similar_goals)
        return self._name(Message("user", (prompt,)), "title")

    def describe(self, before: Screen, action: Action, after: Screen) -> str:
        """What the touched element is for, as "VERB ELEMENT to PURPOSE"."""
        touched = before.at(action.point) if action.point else None
        profile = self._model.profile
        images = {
            "Before:": View(before, profile).picture(hint=touched.bounds if touched else None),
            "After:": View(after, profile).picture(),
        }
        texts = (text for e in in_reading_order(list(before.elements)) for text in e.labels)
        prompt = render(
            "describe",
            package=before.package,
            texts=list(dict.fromkeys(texts))[:_MOST_TEXTS],
            verb=verb_of(action.action_type),
            action=action_in_words(before, action),
            result=change_in_words(before, action, after),
        )
        pictures = (
            Picture(ImageOps.contain(image, _PICTURE_ROOM), caption=caption)
            for caption, image in images.items()
            if image
        )
        return self._name(Message("user", (*pictures, prompt)), "description")

    def reword(self, goal: str, candidates: Sequence[str]) -> str | None:
        """The goal restated in one of the patterns, in one call, or None if none means the same."""
        if not self._willing or not candidates:
            return None
        prompt = render("reword", goal=goal, patterns=candidates)
        return ask_for(self._model, Message("user", (prompt,)), "goal", retries=0) or None

    def _name(self, message: Message, key: str) -> str:
        if not self._willing or self._out_of_budget():
            return ""
        try:
            name = " ".join((ask_for(self._model, message, key, retries=0) or "").split())
        except ModelError as error:
            logger.warning("Memories are named without the model: {}", error)
            self._willing = False
            return ""
        return name if len(name) <= _LONGEST_NAME else ""
