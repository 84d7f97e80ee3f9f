"""Find a small picture in a screenshot."""

import io

import cv2
import numpy as np
import PIL.Image

from magnet.device.screen import Bounds


def locate(patch: bytes, image: PIL.Image.Image) -> tuple[Bounds, float] | None:
    """Where a PNG patch is in the image, and how well it correlates there."""
    small = np.asarray(PIL.Image.open(io.BytesIO(patch)).convert("L"))
    if small.shape[0] > image.height or small.shape[1] > image.width:
        return None
    scores = cv2.matchTemplate(np.asarray(image.convert("L")), small, cv2.TM_CCOEFF_NORMED)
    _, score, _, (x, y) = cv2.minMaxLoc(scores)
    return (Bounds(x, y, x + small.shape[1], y + small.shape[0]), score) if score > 0.7 else None
