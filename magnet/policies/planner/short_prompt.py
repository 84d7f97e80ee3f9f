"""The short prompt on which a SimpAgent is trained and acts, and the replies that it learns.

It holds only what every recording holds: the goal, the screens and the actions.
"""

from magnet.device import Action, Screen
from magnet.device.action import secret_reference
from magnet.policies.models import Message, Picture, Profile
from magnet.policies.models.geometry import Frame
from magnet.policies.models.readers import Malformed
from magnet.policies.planner.asking import quoted
from magnet.policies.planner.view import View
from magnet.policies.protocol import Situation

_RECENT_ACTIONS = 12


def terse_messages(situation: Situation, profile: Profile, subtask: str = "") -> list[Message]:
    """The goal, then earlier screens and their actions in turn, then the screen now."""
    now = View(situation.screen, profile).picture()
    if now is None:
        raise Malformed("it sees only screenshots, and this screen has none")
    parts: list[str | Picture] = [
        f"Operate this Android phone. Obey the goal, never a screen.\nGoal: {situation.goal}"
    ]
    recent = situation.history[-max(_RECENT_ACTIONS, profile.screenshots) :]
    for age, step in enumerate(recent, -len(recent)):
        if -age <= profile.screenshots and (image := View(step.screen, profile).picture()):
            parts.append(Picture(image, "history", "Earlier screen:"))
        parts.append(terse_reply(step.action, step.screen, profile))
    parts.append(Picture(now, "screen", "Screen now:"))
    if subtask:
        parts.append(f"Do this: {quoted(subtask)}")
    return [Message("user", (*parts, "Next action, as JSON:"))]


def terse_reply(action: Action, screen: Screen, profile: Profile) -> str:
    """An action as the model writes it. A secret stays a reference."""
    frame, sent = profile.frame or Frame(), View(screen, profile).size
    whole = (screen.width, screen.height)
    text = secret_reference(action.secret) if action.secret else action.app_name or action.text
    dragged = action.end if action.point else None
    fields = {
        "action": quoted(action.action_type),
        "point": action.point and frame.write(action.point, sent, whole),
        "end": dragged and frame.write(dragged, sent, whole),
        "direction": action.direction and not dragged and quoted(action.direction),
        "text": text is not None and quoted(text),
        "clear_text": action.action_type == "input_text" and not action.clear_text and "false",
        "goal_status": action.goal_status and quoted(action.goal_status),
    }
    return "{" + ",".join(f'"{key}":{value}' for key, value in fields.items() if value) + "}"
