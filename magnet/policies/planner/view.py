"""A screen as one model sees it, and the way back from that model's points to the phone's."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import ImageDraw, ImageFont
from PIL.Image import Image, Resampling

from magnet.device import Action, Bounds, Direction, Point, Screen
from magnet.memory.targets.patches import locate
from magnet.policies.models import Profile
from magnet.policies.models.geometry import Frame, Size
from magnet.policies.models.readers import Malformed
from magnet.policies.models.replies import Intent, Position
from magnet.policies.planner.listing import MAX_VALUE, Item, list_items

HINTED_ELEMENTS = 5
_MARK, _HINT = (200, 0, 160), (255, 0, 0)


@dataclass(frozen=True)
class View:
    screen: Screen
    profile: Profile

    @cached_property
    def size(self) -> Size:
        return self.profile.sizing.fit((self.screen.width, self.screen.height))

    @cached_property
    def items(self) -> list[Item]:
        return list_items(self.screen)

    def lines(self) -> list[str]:
        """The element list, with places in the model's own frame."""
        frame, whole = self.profile.frame or Frame(), (self.screen.width, self.screen.height)
        places = (
            f"at {frame.write(item.point, self.size, whole)}" if item.point else "behind keyboard"
            for item in self.items
        )
        pairs = enumerate(zip(self.items, places, strict=True))
        return [f"[{number}] {item.words} {place}" for number, (item, place) in pairs]

    def picture(self, numbered: bool = False, hint: Bounds | None = None) -> Image | None:
        """The screenshot as it is sent. Only elements without text are marked, to hide nothing."""
        if (resized := _resized(self.screen, self.screen.screenshot, self.size)) is None:
            return None
        image = resized.copy()
        draw, stroke = ImageDraw.Draw(image), max(1, min(self.size) // 300)
        font = ImageFont.load_default(max(11, min(self.size) // 36))
        for number, item in enumerate(self.items if numbered else ()):
            if item.marked and item.point:
                box = self._scaled(item.bounds)
                draw.rectangle(box, outline=_MARK, width=stroke)
                draw.rectangle(draw.textbbox(box[:2], f" {number} ", font, "lt"), fill=_MARK)
                draw.text(box[:2], f" {number} ", "white", font, "lt")
        if hint:
            draw.rectangle(self._scaled(hint), outline=_HINT, width=2 * stroke)
        return image

    def hint_for(self, patch: bytes) -> Bounds | None:
        """One box around the elements nearest to where a remembered patch is found."""
        found = self.screen.image and locate(patch, self.screen.image)
        if not found:
            return None
        small = (i.bounds for i in self.items if i.bounds.area * 5 < self.screen.bounds.area)
        nearest = sorted(small, key=lambda box: math.dist(box.centre, found.bounds.centre))
        left, top, right, bottom = zip(found.bounds, *nearest[:HINTED_ELEMENTS], strict=True)
        return Bounds(min(left), min(top), max(right), max(bottom))

    def action_for(self, intent: Intent) -> Action:
        """A move in screen pixels. Raises `Malformed` where it names nothing on this screen."""
        match intent.kind:
            case "click" | "double_tap" | "long_press":
                if not (at := self._aim(intent)):
                    raise Malformed(f"{intent.kind} does not say where")
                return Action(action_type=intent.kind, x=at.x, y=at.y)
            case "input_text":
                return self._typing(intent)
            case "scroll" | "swipe":
                return self._stroke(intent)
            case "open_app" | "answer":
                if not (text := (intent.text or "").strip()):
                    raise Malformed(f"{intent.kind} lacks its text")
                if intent.kind == "answer":
                    return Action(action_type="answer", text=text)
                return Action(action_type="open_app", app_name=text)
            case "status":
                return Action(action_type="status", goal_status=intent.status)
            case "finish":
                return Action(action_type="status", goal_status="complete")
            case "hand_over":
                raise ValueError("handing over to the user is no action")
            case plain:
                return Action(action_type=plain)

    def _typing(self, intent: Intent) -> Action:
        if intent.text is None:
            raise Malformed("it does not say what to type")
        at = self._aim(intent)
        field = self.screen.at(at) if at else self.screen.focused_field
        if intent.clear and intent.text and field and len(field.value) > MAX_VALUE:
            raise Malformed("you have not seen all that this field holds, so do not replace it")
        x, y = at or (None, None)
        return Action(action_type="input_text", text=intent.text, clear_text=intent.clear, x=x, y=y)

    def _stroke(self, intent: Intent) -> Action:
        start = self._aim(intent)
        x, y = start or (None, None)
        if start and intent.end:
            end = self._point(intent.end)
            if end == start:
                raise Malformed("the swipe ends where it starts")
            way = _direction(start, end)
            return Action(action_type="swipe", direction=way, x=x, y=y, end_x=end.x, end_y=end.y)
        if intent.direction is None:
            raise Malformed(f"{intent.kind} needs a direction: up, down, left or right")
        if intent.kind == "scroll":
            return Action(action_type="scroll", direction=intent.direction, x=x, y=y)
        return Action(action_type="swipe", direction=intent.direction, x=x, y=y)

    def _aim(self, intent: Intent) -> Point | None:
        if intent.index is None:
            return self._point(intent.point) if intent.point else None
        if intent.index >= len(self.items):
            raise Malformed(f"there is no element {intent.index}")
        if not (point := self.items[intent.index].point):
            raise Malformed(f"element {intent.index} is {self.items[intent.index].covered}")
        return point

    def _point(self, position: Position) -> Point:
        frame = self.profile.frame
        if frame is None:
            raise Malformed('name an element by its "index", not by a point')
        point = frame.to_screen(*position, self.size, (self.screen.width, self.screen.height))
        if point is None:
            across, down = frame.extent(self.size)
            raise Malformed(
                f"the point is off the screen, where x ends at {across} and y at {down}"
            )
        return point

    def _scaled(self, box: Bounds) -> tuple[float, float, float, float]:
        across, down = self.size[0] / self.screen.width, self.size[1] / self.screen.height
        box = box.overlap(self.screen.bounds)
        return box.left * across, box.top * down, box.right * across, box.bottom * down


def _direction(start: Point, end: Point) -> Direction:
    if abs(end.x - start.x) > abs(end.y - start.y):
        return "right" if end.x > start.x else "left"
    return "down" if end.y > start.y else "up"


@lru_cache(maxsize=5)
def _resized(screen: Screen, screenshot: bytes | None, size: Size) -> Image | None:
    """Later steps show a screen again as history. Equal screens may differ in `screenshot`."""
    return screen.image and screen.image.resize(size, Resampling.BICUBIC)
