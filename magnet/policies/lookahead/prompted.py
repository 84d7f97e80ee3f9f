"""Stage 1 from any model that follows a prompt. It is told the screen, and never the goal."""

from collections.abc import Sequence

from magnet.device import Action
from magnet.policies.lookahead.change_by_region import REGIONS
from magnet.policies.lookahead.prediction import Prediction, placed_in_words, render
from magnet.policies.models import Message, Model, Picture
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.planner.asking import ask
from magnet.policies.planner.view import View
from magnet.policies.protocol import Situation


class Prompted:
    """All the actions go into one call, so that the screenshot is paid for once."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def predict(self, situation: Situation, actions: Sequence[Action]) -> list[Prediction | None]:
        screen = situation.screen
        view = View(screen, self._model.profile)
        prompt = render(
            "predict",
            screen=screen,
            elements=view.lines(),
            actions=[placed_in_words(screen, action) for action in actions],
            regions=REGIONS,
        )
        image = view.picture()
        message = Message("user", (Picture(image), prompt) if image else (prompt,))

        def read(text: str) -> list[object]:
            for fields, _ in json_objects(split_reasoning(text)[1]):
                listed = fields.get("predictions")
                if isinstance(listed, list) and len(listed) == len(actions):
                    return listed
            raise Malformed(f'it holds no JSON object with {len(actions)} "predictions"')

        try:
            texts = ask(self._model, [message], read, retries=1)
        except Malformed:
            return [None] * len(actions)
        return [predicted(text, self._model.name) for text in texts]


def predicted(text: object, source: str) -> Prediction | None:
    words = " ".join(text.split()) if isinstance(text, str) else ""
    return Prediction(words, source) if words else None
