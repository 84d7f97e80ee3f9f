"""Tell elements apart by their pixels, where the tree lists none."""

import cv2
import numpy as np
from PIL.Image import Image

from magnet.device.screen import Bounds

_WORKING_SIDE = 540
_EDGE = 24
_MARGIN = 5


def propose(image: Image) -> list[Bounds]:
    """A box around each icon and line of text, in reading order, with a little margin."""
    step = max(1, round(min(image.size) / _WORKING_SIDE))
    grey = np.asarray(image.convert("L").reduce(step))
    gradient = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient > _EDGE).astype(np.uint8)
    for rule in ((1, 71), (71, 1)):  # dividers and frames would join everything that they touch
        lines = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(rule, np.uint8))
        edges[lines > 0] = 0
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 13), np.uint8))
    shapes = cv2.connectedComponentsWithStats(joined)[2][1:, :4].tolist()
    whole = Bounds(0, 0, *image.size)
    boxes = [
        Bounds(
            (x - _MARGIN) * step,
            (y - _MARGIN) * step,
            (x + width + _MARGIN) * step,
            (y + height + _MARGIN) * step,
        ).overlap(whole)
        for x, y, width, height in shapes
        if min(width, height) >= 4 and max(width, height) >= 10
    ]
    return sorted(
        (box for box in boxes if box.area * 5 <= whole.area), key=lambda box: (box.top, box.left)
    )
