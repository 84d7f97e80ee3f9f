"""Cut small pictures out of screenshots, and find them again."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

from magnet.device.screen import Bounds

Colour = tuple[int, int, int]
Grey = NDArray[Any]

# The ratios between common screen densities, likeliest first.
SCALES = (1.0, 0.75, 1.33, 0.67, 1.5, 0.875, 1.14, 0.5, 2.0)
FLOOR = 0.7
# A correlation this high is the patch itself, so no finer search can better it.
SURE = 0.97
# Colours nearer than this differ by compression or by a bar's elevation, not by design.
COLOUR_TOLERANCE = 20

_CANDIDATES = 12
_COARSE_PIXELS = 5
_KEY_SIDE = 64


class Sighting(NamedTuple):
    bounds: Bounds
    score: float


def cut(image: Image, bounds: Bounds) -> bytes:
    """A part of a screenshot as a PNG."""
    buffer = io.BytesIO()
    image.crop(bounds).save(buffer, "PNG")
    return buffer.getvalue()


def paper(image: Image, bounds: Bounds) -> Colour:
    """The colour that an element is drawn on: the median just outside its edges."""
    around = Bounds(bounds.left - 4, bounds.top - 4, bounds.right + 4, bounds.bottom + 4)
    box = around.overlap(Bounds(0, 0, *image.size))
    grid = np.asarray(image.resize((64, 64), Resampling.NEAREST, box))
    ring = np.sort(np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]]), axis=0)
    red, green, blue = ring[len(ring) // 2].tolist()
    return red, green, blue


def locate(patch: bytes, image: Image, scales: Sequence[float] = SCALES) -> Sighting | None:
    """Where a PNG patch is in the image, in either a light or a dark theme, and how surely.

    Later scales are tried only while the earlier ones leave doubt.
    """
    best = None
    for scale in scales:
        for sighting in sightings(patch, image, scale):
            if best is None or sighting.score > best.score:
                best = sighting
            if best.score > 0.999:
                break
        if best and best.score >= SURE:
            break
    return best


def sightings(patch: bytes, image: Image, scale: float = 1.0) -> Iterator[Sighting]:
    """Each place that may show the patch, roughly the likeliest first.

    A thumbnail of the screen suggests places, and only those are examined at full size.
    """
    template = _template(patch, scale)
    height, width = template.shape
    if min(height, width) < 4 or width > image.width or height > image.height or template.std() < 1:
        return
    found: dict[Bounds, float] = {}
    coarse = max(1, min(12, min(height, width) // _COARSE_PIXELS))
    for step in dict.fromkeys([coarse, max(1, coarse // 2)]):
        for x, y in _suggestions(template, image, step):
            sighting = _examine(template, image, x, y, step)
            if sighting.score >= FLOOR and sighting.bounds not in found:
                found[sighting.bounds] = sighting.score
                yield sighting
        if max(found.values(), default=0) >= SURE:
            return


def correlation(patch: bytes, image: Image, bounds: Bounds) -> float:
    """How alike the shapes are, from 1 down to -1 for a negative, whatever their sizes."""
    old, new = _thumbnails(patch, image, bounds)
    return _correlation(old.mean(axis=2), new.mean(axis=2))


def is_repainted(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether a shape or a colour differs by more than compression explains."""
    old, new = _thumbnails(patch, image, bounds)
    return bool((np.abs(old - new).max(axis=2) > 2 * COLOUR_TOLERANCE).mean() > 0.03)


def is_dimmed(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether this is the patch under the shade that a dialog casts: every colour darker alike."""
    old, new = _thumbnails(patch, image, bounds)
    shade = float(new.mean() / max(1.0, old.mean()))
    return (
        shade < 0.75 and old.std() > 4 and bool(np.abs(old * shade - new).mean() < 0.02 * new.max())
    )


def agrees_throughout(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether no part differs. One wrong letter hardly lowers the correlation of a whole row."""
    new = _grey(image.crop(bounds)).astype(np.float32)
    old = cv2.resize(_template(patch, 1.0), new.shape[::-1], interpolation=cv2.INTER_AREA)
    blur = max(1.0, image.width / 700)
    old, new = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur) for grey in (old, new))
    old, new = old - old.mean(), new - new.mean()
    gain = float((old * new).sum() / max(1.0, float((new * new).sum())))
    side = max(3, image.width // 100)
    worst = cv2.blur(np.abs(old - gain * new), (side, side)).max()
    return bool(worst < 0.15 * np.ptp(old))


def _suggestions(template: Grey, image: Image, step: int) -> Iterator[tuple[int, int]]:
    """Corners where the patch fits a screen that is `step` times smaller."""
    columns, rows = image.width // step, image.height // step
    samples = min(step, 2)  # reading a few pixels of each cell is what makes this quick
    box = (0, 0, columns * step, rows * step)
    sampled = _grey(image.resize((columns * samples, rows * samples), Resampling.NEAREST, box))
    screen = cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)
    height, width = template.shape[0] // step, template.shape[1] // step
    whole = template[: height * step, : width * step]
    small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
    scores = np.abs(cv2.matchTemplate(screen, small, cv2.TM_CCOEFF_NORMED))
    for _ in range(_CANDIDATES):
        y, x = divmod(int(scores.argmax()), scores.shape[1])
        if scores[y, x] < 0.3:
            return
        yield x * step, y * step
        scores[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] = 0


def _examine(template: Grey, image: Image, x: int, y: int, step: int) -> Sighting:
    """Align the patch's busiest part within a step of a corner, then compare all of it."""
    height, width = template.shape
    near = Bounds(x - step, y - step, x + width + step, y + height + step)
    near = near.overlap(Bounds(0, 0, *image.size))
    if near.width < width or near.height < height:
        return Sighting(near, 0.0)
    region, key = _grey(image.crop(near)), _busiest(template)
    spare_x, spare_y = near.width - width, near.height - height
    scores = cv2.matchTemplate(
        region[key.top : key.bottom + spare_y, key.left : key.right + spare_x],
        template[key.top : key.bottom, key.left : key.right],
        cv2.TM_CCOEFF_NORMED,
    )
    down, across = divmod(int(np.abs(scores).argmax()), scores.shape[1])
    score = _correlation(template, region[down : down + height, across : across + width])
    left, top = near.left + across, near.top + down
    return Sighting(Bounds(left, top, left + width, top + height), abs(score))


def _busiest(template: Grey) -> Bounds:
    """The window with the most corners, which pin a position in both directions."""
    height, width = (min(_KEY_SIDE, side) for side in template.shape)
    corners = np.abs(np.diff(np.diff(template[::2, ::2].astype(np.int16), axis=0), axis=1))
    left = 2 * int(np.convolve(corners.sum(axis=0), np.ones(width // 2 - 1), "valid").argmax())
    columns = corners[:, left // 2 : (left + width) // 2]
    top = 2 * int(np.convolve(columns.sum(axis=1), np.ones(height // 2 - 1), "valid").argmax())
    left, top = min(left, template.shape[1] - width), min(top, template.shape[0] - height)
    return Bounds(left, top, left + width, top + height)


def _correlation(one: Grey, other: Grey) -> float:
    a, b = one.astype(np.float32), other.astype(np.float32)
    a -= a.mean()
    b -= b.mean()
    spread = cv2.norm(a) * cv2.norm(b)
    return min(1.0, float((a * b).sum()) / spread) if spread > 1 else 0.0


def _thumbnails(patch: bytes, image: Image, bounds: Bounds) -> tuple[Grey, Grey]:
    old, new = (
        np.asarray(picture.resize((24, 24), Resampling.BOX), np.float32)
        for picture in (_decoded(patch), image.crop(bounds))
    )
    return old, new


@lru_cache(maxsize=64)
def _template(patch: bytes, scale: float) -> Grey:
    picture = _decoded(patch)
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    return _grey(picture.resize(size, Resampling.LANCZOS))


@lru_cache(maxsize=32)
def _decoded(patch: bytes) -> Image:
    return PIL.Image.open(io.BytesIO(patch)).convert("RGB")


def _grey(image: Image) -> Grey:
    return np.asarray(image.convert("L"))
