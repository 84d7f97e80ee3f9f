"""Show a model a generated screen and see whether its tap lands."""

from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from magnet.device import Bounds, Element, Screen
from magnet.device.formats.pictures import to_png
from magnet.policies.models import Model
from magnet.policies.planner.policy import Planner
from magnet.policies.planner.settings import PlannerSettings
from magnet.policies.protocol import Situation

_SIZE = (1080, 2400)
# The wanted button lies far from the origin and the diagonal, where a wrong frame errs most.
_BUTTONS = {
    "Alarm": Bounds(80, 320, 400, 460),
    "Camera": Bounds(620, 760, 940, 900),
    "Music": Bounds(160, 1240, 480, 1380),
    "Weather": Bounds(100, 1940, 420, 2080),
    "Timer": Bounds(660, 1640, 980, 1780),
}
WANTED = "Weather"


@dataclass(frozen=True)
class TapCheck:
    landed: bool
    detail: str


def check_aim(model: Model) -> TapCheck:
    """One step with the real prompt. Raises `ModelError`.

    A model that names points gets no element list, from which it could copy them.
    """
    profile, wanted = model.profile, _BUTTONS[WANTED]
    situation = Situation(f"Tap the {WANTED} button.", _screen(listed=profile.frame is None))
    planner = Planner(model, model, None, PlannerSettings(retries=1, check_done=False))
    decision = planner.decide(situation)
    who, action = f"{model.name}, in the dialect {profile.name},", decision.action
    fix = f"If it belongs to another family, name that: {model.name}#DIALECT."
    if action is None:
        return TapCheck(False, f"{who} did not tap. {decision.reason} {fix}")
    if action.action_type != "click" or action.point is None:
        return TapCheck(False, f"{who} chose {action} instead of tapping the button. {fix}")
    if not wanted.contains(action.point):
        missed = f"tapped {tuple(action.point)}, but the button is at {tuple(wanted.centre)}"
        return TapCheck(False, f"{who} {missed}. {fix}")
    return TapCheck(True, f"{who} tapped the right button.")


def _screen(listed: bool) -> Screen:
    image = Image.new("RGB", _SIZE, "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(56)
    for label, bounds in _BUTTONS.items():
        draw.rounded_rectangle(bounds, 32, fill=(26, 95, 200))
        draw.text(bounds.centre, label, "white", font, "mm")
    elements = tuple(
        Element(index, None, bounds, "android.widget.Button", label, clickable=True)
        for index, (label, bounds) in enumerate(_BUTTONS.items())
    )
    if not listed:  # one small stray element keeps shapes from being proposed in their place
        elements = (Element(0, None, Bounds(40, 60, 400, 160), "android.widget.TextView", "Home"),)
    return Screen(elements, *_SIZE, screenshot=to_png(image))
