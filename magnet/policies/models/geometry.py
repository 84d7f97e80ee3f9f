"""The size at which a screenshot is sent, and the frame in which a model names its points.

A screenshot is resized before it is sent, so that no server resizes it again, and the frame is
never guessed from the numbers in a reply.
"""

import math

from pydantic import PositiveInt

from magnet.device.screen import Point
from magnet.memory.record import Record

Size = tuple[int, int]


class Sizing(Record):
    """Limits that a server would otherwise enforce by resizing, which moves every point.

    With `multiple`, both sides become multiples of it and it is the side of a patch. Without,
    the image only shrinks, and `patch` is the side of the patches that `max_patches` counts.
    """

    multiple: PositiveInt | None = None
    patch: PositiveInt = 28
    min_patches: PositiveInt = 1
    max_patches: PositiveInt = 16384
    max_edge: PositiveInt = 4096
    max_short_edge: PositiveInt = 4096

    def fit(self, size: Size) -> Size:
        scale = min(1, self.max_edge / max(size), self.max_short_edge / min(size))
        width, height = size[0] * scale, size[1] * scale
        if self.multiple:
            return self._in_multiples(width, height, self.multiple)
        for edge in range(round(max(width, height)), 1, -1):
            shrunk = edge / max(width, height)
            fitted = max(1, round(width * shrunk)), max(1, round(height * shrunk))
            if math.prod(math.ceil(side / self.patch) for side in fitted) <= self.max_patches:
                return fitted
        return 1, 1

    def _in_multiples(self, width: float, height: float, side: int) -> Size:
        across, down = width / side, height / side
        columns, rows = round(across), round(down)
        if columns * rows > self.max_patches:
            scale = math.sqrt(self.max_patches / (across * down))
            columns, rows = math.floor(across * scale), math.floor(down * scale)
        elif columns * rows < self.min_patches:
            scale = math.sqrt(self.min_patches / (across * down))
            columns, rows = math.ceil(across * scale), math.ceil(down * scale)
        return max(1, columns) * side, max(1, rows) * side


class Frame(Record):
    """Both axes run from 0 to `scale`; without one, points are pixels of the image as sent."""

    scale: PositiveInt | None = None
    y_first: bool = False

    def extent(self, sent: Size) -> Size:
        return (self.scale, self.scale) if self.scale else sent

    def to_screen(self, x: float, y: float, sent: Size, screen: Size) -> Point | None:
        """None outside the frame. One unit over is let pass, as 999 and 1000 are often mixed."""
        across, down = self.extent(sent)
        if not (0 <= x <= across + 1 and 0 <= y <= down + 1):
            return None
        width, height = screen
        return Point(
            min(round(x * width / across), width - 1), min(round(y * height / down), height - 1)
        )

    def write(self, point: Point, sent: Size, screen: Size) -> str:
        """A screen point as the model would write it."""
        across, down = self.extent(sent)
        x, y = round(point.x * across / screen[0]), round(point.y * down / screen[1])
        return f"[{y}, {x}]" if self.y_first else f"[{x}, {y}]"
