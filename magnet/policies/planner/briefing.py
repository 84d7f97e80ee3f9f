"""Put together what a model is shown at one step.

Whatever stays the same through an episode comes first, so that providers can cache it.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import PIL.Image
from PIL import ImageOps

from magnet.device.action import SECRET
from magnet.memory import Target, Workflow
from magnet.policies.models import Message, Picture
from magnet.policies.planner.asking import quoted, render
from magnet.policies.planner.map_summary import Chart
from magnet.policies.planner.recap import Recap
from magnet.policies.planner.settings import PlannerSettings
from magnet.policies.planner.short_prompt import terse_messages
from magnet.policies.planner.view import View
from magnet.policies.protocol import Situation

Role = Literal["agent", "planner", "actor"]

_STEPS = "\n# Steps so far\n"  # What task.jinja puts above this lasts through an episode.
_MAP = re.compile(r"(?=\n# Map of )")  # Maps are added on the way, and a cache goes by whole parts.
_LARGEST_PATCH, _SMALLEST_PATCH = 448, 56


@dataclass(frozen=True)
class Briefing:
    """`observation` is the observer's account of the screen, and `subtask` the planner's order.

    With `programs` the reply may hold several steps, and if it `weighs`, alternatives to the first.
    `doubts` speak against ending the task now.
    """

    situation: Situation
    recap: Recap
    settings: PlannerSettings
    advice: tuple[Workflow, ...] = ()
    targets: tuple[Target, ...] = ()
    observation: str = ""
    subtask: str = ""
    candidates: int = 1
    programs: bool = False
    weighs: bool = False
    charts: Sequence[Chart] = ()
    doubts: Sequence[str] = ()

    def messages(self, role: Role, view: View) -> list[Message]:
        profile, summarised = view.profile, self.settings.history == "summary"
        native = bool(profile.form) and role != "planner"
        if native and profile.terse:
            return terse_messages(self.situation, profile, self.subtask)
        system = render(
            "native" if native else "program" if self.programs else "system",
            programs=self.programs,
            weighs=self.weighs,
            role=role,
            profile=profile,
            size=view.size,
            summarised=summarised,
            by_hand=self.settings.by_hand,
            has_secret=bool(SECRET.search(self.situation.goal)),
        )
        lasting, heading, steps = self.task(role).partition(_STEPS)
        now = (*self._earlier_screens(view), *self._present(role, view, native))
        stable = _MAP.split(lasting)
        user = Message("user", (*stable, heading + steps, *now), stable=len(stable))
        return [Message("system", (system,)), user]

    def task(self, role: Role) -> str:
        summarised = self.settings.history == "summary"
        summary, covered = self.recap.summary(self.situation) if summarised else ("", 0)
        return render(
            "task",
            situation=self.situation,
            advice=() if role == "actor" else self.advice,
            programs=self.programs,
            charts=self.charts,
            summary=summary,
            lines=self.recap.lines(self.situation, since=covered),
            notes=self.recap.notes(self.situation),
        )

    def _earlier_screens(self, view: View) -> list[Picture]:
        wanted = self.settings.screenshots if self.settings.history == "screenshots" else 0
        shown = view.profile.screenshots or wanted
        steps = list(enumerate(self.situation.history, 1))
        return [
            Picture(image, "history", f"The screen before step {number}:")
            for number, step in steps[max(0, len(steps) - shown) :]
            if (image := View(step.screen, view.profile).picture())
        ]

    def _present(self, role: Role, view: View, native: bool) -> list[str | Picture]:
        tuned = view.profile.tuned and native
        remembered = () if role == "planner" else self.targets
        patches = [(t, patch) for t in remembered if (patch := t.variants[0].look.patch)]
        parts: list[str | Picture] = []
        hint = None
        if tuned:
            hint = next(filter(None, (view.hint_for(patch) for _, patch in patches)), None)
        else:
            parts += [_patch_picture(target, patch) for target, patch in patches]
        image = view.picture(numbered=not native, hint=hint)
        if image:
            parts.append(Picture(image, "screen", "The screen now:"))
        now = render(
            "screen",
            role=role,
            native=native,
            screen=view.screen,
            elements=None if tuned and image else view.lines(),
            unpictured=[t for t in remembered if not t.variants[0].look.patch],
            hinted=hint is not None,
            observation=self.observation,
            subtask=self.subtask,
            programs=self.programs,
            doubts=self.doubts,
            stopped=self.situation.stopped if self.programs else "",
            plan=() if role == "actor" else self.recap.plan(self.situation),
            candidates=1 if role == "planner" else self.candidates,
        )
        return [*parts, now]


def _patch_picture(target: Target, patch: bytes) -> Picture:
    """Padded, because servers refuse an image that is only a few pixels high."""
    image = PIL.Image.open(io.BytesIO(patch)).convert("RGB")
    image.thumbnail((_LARGEST_PATCH, _LARGEST_PATCH))
    across, down = (max(0, _SMALLEST_PATCH - side + 1) // 2 for side in image.size)
    caption = f"From memory, how the control for {quoted(target.description, 200)} last looked:"
    return Picture(ImageOps.expand(image, (across, down), "grey"), "patch", caption)
