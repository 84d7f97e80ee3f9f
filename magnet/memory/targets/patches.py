"""Cut small pictures out of screenshots, and find them again."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import sqrt
from operator import add
from typing import Any, NamedTuple

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

from magnet.device.formats.pictures import to_png
from magnet.device.screen import Bounds, Point

Grey = NDArray[Any]

# The ratios between common screen densities, likeliest first.
SCALES = (1.0, 0.75, 1.33, 0.67, 1.5, 0.875, 1.14, 0.5, 2.0)
FLOOR = 0.7
SAME = 0.9
# A correlation this high is the patch itself, so no finer search can better it.
SURE = 0.985
# Colours nearer than this differ by compression or by a bar's elevation, not by design.
COLOUR_TOLERANCE = 40

_CANDIDATES = 30
_WORTHWHILE = 0.3
_COARSE_PIXELS = 5
_LONG_PIXELS = 30
_COARSEST = 14
_KEY_SIDE = 32
_HALVED_FROM = 10
# How far below the best a rival may score: at full size, and in a thumbnail.
_RIVAL, _BLUR = 0.1, 0.2


class Sighting(NamedTuple):
    bounds: Bounds
    score: float


def cut(image: Image, bounds: Bounds) -> bytes:
    """A part of a screenshot as a PNG."""
    return to_png(image.crop(bounds))


def locate(patch: bytes, image: Image, scales: Sequence[float] = SCALES) -> Sighting | None:
    """Where a PNG patch is in the image, in either a light or a dark theme, and how surely.

    Later scales are tried only while the earlier ones leave doubt.
    """
    found: list[Sighting] = []
    for scale in scales:
        found += sightings(patch, image, scale)
        if any(sighting.score >= SURE for sighting in found):
            break
    return max(found, key=lambda sighting: sighting.score, default=None)


def sightings(patch: bytes, image: Image, scale: float = 1.0) -> list[Sighting]:
    """The place that shows the patch best, and those that rival it.

    A thumbnail of the screen suggests places, and only those are examined at full size.
    """
    template = _template(patch, scale)
    height, width = template.shape
    if (
        min(height, width) < 4
        or width > image.width
        or height > image.height
        or _is_blank(template)
    ):
        return []
    key = _busiest(template)
    found: dict[Bounds, float] = {}

    def best() -> float:
        return max(found.values(), default=0.0)

    def examine(corners: Bounds) -> None:
        bounds, aligned = _align(template, key, image, corners)
        if aligned >= max(FLOOR, best()) - _RIVAL and bounds not in found:
            shown = image.crop(bounds.overlap(Bounds(0, 0, *image.size)))
            found[bounds] = abs(_correlation(template, _grey(shown)))

    for step in _steps(width, height):
        suggestions = _suggestions(template, image, step)
        for promise, corners in suggestions:
            examine(corners)
            if best() >= SURE:
                rivals = _down_to(promise - _BLUR, suggestions)
                for rival in _plausible(template, key, image, list(rivals)):
                    examine(rival)
                break
        if best() >= SURE:
            break
    return [Sighting(bounds, score) for bounds, score in found.items() if score >= FLOOR]


def correlation(patch: bytes, image: Image, bounds: Bounds) -> float:
    """How alike the shapes are, from 1 down to -1 for a negative, whatever their sizes."""
    old, new = _thumbnails(patch, image, bounds)
    return _correlation(old.mean(axis=2), new.mean(axis=2))


def glyph_likeness(patch: bytes, image: Image, bounds: Bounds) -> float:
    """From 0 to 1: how alike two icons are, whatever their theme, size and padding."""
    return abs(_correlation(_glyph(_template(patch, 1.0)), _glyph(_grey(image.crop(bounds)))))


def is_alike(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether the shape is the same in either theme, or both are blank."""
    old, new = (colours.mean(axis=2) for colours in _thumbnails(patch, image, bounds))
    return bool(max(old.std(), new.std()) < 1 or abs(_correlation(old, new)) >= SAME)


def are_alike(patch: bytes, other: bytes) -> bool:
    image = _decoded(other)
    return is_alike(patch, image, Bounds(0, 0, *image.size))


def shows(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether a place shows the patch down to its details, such as a word in a wide field."""
    is_blank = _is_blank(_template(patch, 1.0))
    return is_alike(patch, image, bounds) and (is_blank or _agrees_throughout(patch, image, bounds))


def is_repainted(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether a shape or a colour differs by more than compression explains."""
    old, new = _thumbnails(patch, image, bounds)
    return bool((np.abs(old - new).max(axis=2) > COLOUR_TOLERANCE).mean() > 0.03)


def is_dimmed(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether this is the patch under the shade that a dialog casts: every colour darker alike."""
    old, new = _thumbnails(patch, image, bounds)
    shade = float(new.mean() / max(1.0, old.mean()))
    return (
        shade < 0.75 and old.std() > 4 and bool(np.abs(old * shade - new).mean() < 0.02 * new.max())
    )


def copies(patch: bytes, image: Image, scale: float = 1.0) -> list[Sighting]:
    """The separate places that show the patch and nothing else, best first."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings(patch, image, scale), key=lambda sighting: -sighting.score):
        is_new = not any(other.bounds.contains(sighting.bounds.centre) for other in kept)
        if is_new and sighting.score >= SAME and _agrees_throughout(patch, image, sighting.bounds):
            kept.append(sighting)
    return kept


def _agrees_throughout(patch: bytes, image: Image, bounds: Bounds) -> bool:
    """Whether no part differs. One wrong letter hardly lowers the correlation of a whole row."""
    now = _grey(image.crop(bounds))
    then = cv2.resize(_template(patch, 1.0), now.shape[::-1], interpolation=cv2.INTER_AREA)
    blur, side = max(1.5, min(image.size) / 700), max(3, min(image.size) // 100)
    if _HALVED_FROM <= side <= min(now.shape) // 2:  # a quarter of the work; it blurs by one pixel
        then, now = cv2.pyrDown(then), cv2.pyrDown(now)
        blur, side = sqrt(blur**2 - 1) / 2, side // 2
    old, new = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur) for grey in (then, now))
    old, new = old - cv2.mean(old)[0], new - cv2.mean(new)[0]
    gain = float(np.vdot(old, new)) / max(1.0, float(np.vdot(new, new)))
    worst = cv2.blur(np.abs(old - gain * new), (side, side)).max()
    return bool(worst < 0.15 * np.ptp(old))


def _steps(width: int, height: int) -> Iterable[Point]:
    """How many pixels a thumbnail's cell spans each way, coarse and then fine.

    A thin patch needs small cells only across its thin side.
    """
    least = max(1, min(height, width) // _COARSE_PIXELS)
    x, y = (min(_COARSEST, max(least, side // _LONG_PIXELS)) for side in (width, height))
    return dict.fromkeys([Point(x, y), Point(max(1, x // 2), max(1, y // 2))])


def _suggestions(template: Grey, image: Image, step: Point) -> Iterator[tuple[float, Bounds]]:
    """Where the patch fits a screen that is `step` times smaller, best first: how well, and the
    first and last places that its corner may have at full size."""
    columns, rows = image.width // step.x, image.height // step.y
    # Reading a few pixels of each cell is what makes this quick.
    samples = (columns * min(step.x, 2), rows * min(step.y, 2))
    box = (0, 0, columns * step.x, rows * step.y)
    sampled = _grey(image.resize(samples, Resampling.NEAREST, box))
    screen = cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)
    height, width = template.shape[0] // step.y, template.shape[1] // step.x
    whole = template[: height * step.y, : width * step.x]
    small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
    scores = np.abs(cv2.matchTemplate(screen, small, cv2.TM_CCOEFF_NORMED))
    for _ in range(_CANDIDATES):
        y, x = divmod(int(scores.argmax()), scores.shape[1])
        if (promise := float(scores[y, x])) < _WORTHWHILE:
            return
        right = min(image.width - template.shape[1], (x + 1) * step.x)
        bottom = min(image.height - template.shape[0], (y + 1) * step.y)
        yield promise, Bounds(max(0, x - 1) * step.x, max(0, y - 1) * step.y, right, bottom)
        scores[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] = 0


def _down_to(least: float, suggestions: Iterable[tuple[float, Bounds]]) -> Iterator[Bounds]:
    for promise, corners in suggestions:
        if promise < least:
            return
        yield corners


def _plausible(template: Grey, key: Bounds, image: Image, places: list[Bounds]) -> list[Bounds]:
    """Those that may show the key part, going by one search of them all at half size.

    Halving blurs a copy that lies a pixel off, so the bar is set by what that does to the key.
    """
    width, height = (key.width - 1) // 2, (key.height - 1) // 2
    if len(places) < 3 or min(width, height) < _HALVED_FROM:
        return places
    part = template[key.top : key.bottom, key.left : key.right]
    half, *shifted = (
        cv2.resize(
            part[y:, x:][: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
        )
        for x, y in ((0, 0), (0, 1), (1, 0), (1, 1))
    )
    bar = min(_correlation(half, other) for other in shifted) - _RIVAL
    regions = [image.reduce(2, _region(key, corners)) for corners in places]
    tops = [0, *accumulate(region.height for region in regions)]
    strip = PIL.Image.new(image.mode, (max(region.width for region in regions), tops[-1]))
    for region, top in zip(regions, tops, strict=False):
        strip.paste(region, (0, top))
    scores = np.abs(cv2.matchTemplate(_grey(strip), half, cv2.TM_CCOEFF_NORMED))
    best = scores.max(axis=1).tolist()
    spans = zip(places, tops, tops[1:], strict=False)
    return [corners for corners, top, end in spans if max(best[top : end - height + 1]) >= bar]


def _region(key: Bounds, corners: Bounds) -> Bounds:
    """All that the key part covers, while the patch's corner goes through these places."""
    return Bounds(*map(add, key, corners))


def _align(template: Grey, key: Bounds, image: Image, corners: Bounds) -> tuple[Bounds, float]:
    """At which of these places the patch has its corner, going by its key part alone."""
    height, width = template.shape
    region = image.crop(_region(key, corners))
    part = template[key.top : key.bottom, key.left : key.right]
    scores = np.abs(cv2.matchTemplate(_grey(region), part, cv2.TM_CCOEFF_NORMED))
    down, across = divmod(int(scores.argmax()), scores.shape[1])
    left, top = corners.left + across, corners.top + down
    return Bounds(left, top, left + width, top + height), float(scores[down, across])


def _busiest(template: Grey) -> Bounds:
    """The window with the most corners, which pin a position in both directions."""
    height, width = (min(_KEY_SIDE, side) for side in template.shape)
    if (height, width) == template.shape:
        return Bounds(0, 0, width, height)
    corners = np.abs(cv2.Sobel(template[::2, ::2], cv2.CV_32F, 1, 1))
    sums = cv2.blur(corners, (width // 2, height // 2), borderType=cv2.BORDER_CONSTANT)
    y, x = divmod(int(sums.argmax()), sums.shape[1])
    left = min(max(0, 2 * x - width // 2), template.shape[1] - width)
    top = min(max(0, 2 * y - height // 2), template.shape[0] - height)
    return Bounds(left, top, left + width, top + height)


def _correlation(one: Grey, other: Grey) -> float:
    (mean, spread), (other_mean, other_spread) = (
        [float(figure[0, 0]) for figure in cv2.meanStdDev(grey)] for grey in (one, other)
    )
    if min(spread, other_spread) < 1:
        return 0.0
    apart = cv2.norm(one, other, cv2.NORM_L2SQR) / one.size - (mean - other_mean) ** 2
    alike = (spread**2 + other_spread**2 - apart) / (2 * spread * other_spread)
    return max(-1.0, min(1.0, float(alike)))


def _glyph(grey: Grey) -> Grey:
    """A thumbnail of the square around what is drawn."""
    if not grey.size:
        return np.zeros((16, 16), np.float32)
    ink = np.abs(grey.astype(np.float32) - float(np.median(grey)))
    left, top, width, height = cv2.boundingRect((ink > ink.max() / 3).astype(np.uint8))
    side, centre = max(width, height) + 2, (left + (width - 1) / 2, top + (height - 1) / 2)
    square = cv2.getRectSubPix(grey.astype(np.float32), (side, side), centre)
    return cv2.resize(square, (16, 16), interpolation=cv2.INTER_AREA)


def _thumbnails(patch: bytes, image: Image, bounds: Bounds) -> tuple[Grey, Grey]:
    old, new = (
        np.asarray(picture.resize((24, 24), Resampling.BOX), np.float32)
        for picture in (_decoded(patch), image.crop(bounds))
    )
    return old, new


@lru_cache(maxsize=16)
def _template(patch: bytes, scale: float) -> Grey:
    picture = _decoded(patch)
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    return _grey(picture if size == picture.size else picture.resize(size, Resampling.LANCZOS))


@lru_cache(maxsize=4)
def _decoded(patch: bytes) -> Image:
    picture = PIL.Image.open(io.BytesIO(patch))
    picture.load()
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _is_blank(grey: Grey) -> bool:
    darkest, brightest, *_ = cv2.minMaxLoc(grey)
    return darkest == brightest


def _grey(image: Image) -> Grey:
    return np.asarray(image.convert("L"))
