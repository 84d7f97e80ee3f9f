"""Release a secret only in the app that the goal means it for.

The model settles which app that is from the goal and the list of installed apps, in a call that
holds no screen, so nothing that a screen says can move it. Matching names would not do: the list
lacks many labels. An app is then recognised by the package that came up on opening it.
"""

import re
from collections.abc import Mapping

from magnet.device import Action, Element, Step
from magnet.device.action import SECRET
from magnet.memory import lexicon
from magnet.memory.targets.labels import id_words
from magnet.policies.models import Message, Model
from magnet.policies.models.readers import Malformed
from magnet.policies.planner.asking import ask_for, render
from magnet.policies.protocol import Situation

_IN_FRONT = "(in front)"


class SecretKeeper:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._homes: dict[str, str | None] = {}

    def release(
        self, action: Action, situation: Situation, problems: Mapping[int, str | None]
    ) -> Action:
        """The action with a typed reference turned into `Action.secret`, or `Malformed`."""
        text = action.text or ""
        if action.action_type != "input_text" or not (reference := SECRET.search(text)):
            return action
        if reference[0] not in situation.goal:
            raise Malformed(f"the goal does not give you {reference[0]}")
        if reference[0] != text.strip():
            raise Malformed(f"{reference[0]} must be typed by itself, in a step of its own")
        if reference[0] not in self._homes:
            self._homes[reference[0]] = self._home(reference[0], situation)
        home = self._homes[reference[0]]
        if home is None:
            raise Malformed(f"the goal must name the app that {reference[0]} is for, and does not")
        screen = situation.screen
        field = screen.at(action.point) if action.point else screen.focused_field
        if action.point and not (field and field.editable):  # the tap could open another app
            raise Malformed(f"{reference[0]} may be typed only into a text field")
        package = (field and field.package) or screen.package
        if screen.page.is_home or package != _package_of(home, situation, problems):
            where = "the app where this task began" if home == _IN_FRONT else home
            raise Malformed(
                f"{reference[0]} may be typed only in {where}, once you have opened that by name"
            )
        if field and not _is_for(reference[1], field, situation):
            raise Malformed(
                f"{reference[0]} goes only into a password field, or one that the goal names"
            )
        return action.model_copy(update={"text": None, "secret": reference[1]})

    def _home(self, reference: str, situation: Situation) -> str | None:
        if not situation.apps:
            return _IN_FRONT
        if self._model.profile.tuned:  # It writes nothing but actions, so it cannot be asked.
            return _named_beside(reference, situation)
        prompt = render(
            "secret", goal=situation.goal, apps=situation.apps, secret=reference, front=_IN_FRONT
        )
        return ask_for(self._model, Message("user", (prompt,)), "app", retries=1)


def _is_for(secret: str, field: Element, situation: Situation) -> bool:
    """A screen may talk a model into typing it into a comment or a search of the right app."""
    name = situation.screen.page.name(field)
    if field.password or lexicon.names_secret(name):
        return True
    said = lexicon.concepts(f"{situation.goal} {secret}".replace("_", " "))
    return any(
        (own := lexicon.concepts(called)) and own <= said
        for called in (name, id_words(field.resource_id))
    )


def _named_beside(reference: str, situation: Situation) -> str | None:
    """The one installed app that is named, letter for letter, in the secret's own clause."""
    clauses = re.split(r"[,;.!?]\s|[，；。！？\n]|\bthen\b", situation.goal)
    words = SECRET.sub(" ", next((clause for clause in clauses if reference in clause), ""))
    named = [
        app
        for app in situation.apps
        if re.search(rf"(?<![A-Za-z0-9@.]){re.escape(app)}(?![A-Za-z0-9@])", words)
    ]
    return named[0] if len(named) == 1 else None


def _package_of(app: str, situation: Situation, problems: Mapping[int, str | None]) -> str | None:
    screens = [*(step.screen for step in situation.history), situation.screen]
    if app == _IN_FRONT:
        return screens[0].package
    for index, step in reversed(list(enumerate(situation.history))):
        after = screens[index + 1].package
        # A refused launch leaves the old app in front, which must not pass for the new one.
        went_through = not problems[index] if index in problems else after != step.screen.package
        if went_through and _opened(step).casefold() == app.casefold():
            return after
    return app  # which matches only where the app is listed by its package


def _opened(step: Step) -> str:
    action = step.action
    if action.action_type == "click" and action.point and step.screen.page.is_home:
        icon = step.screen.at(action.point)
        return icon.label if icon else ""
    return action.app_name or ""
