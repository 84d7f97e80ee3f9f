"""Finding a patch, against one full-size `matchTemplate`.

Controls are cut from the simulated phone's screens, or with `--demos` from those of real apps,
which then give the figure. Demos count only if they have screenshots of 1080x2400.
magnet's time includes looking for further copies of a patch, since it acts only where there is one.
"""

import io
import random
from time import perf_counter

import cv2
import numpy as np
from PIL import Image, ImageChops
from speed_rig import Measured, Rig, timed

from magnet.device import Bounds, Screen
from magnet.device.demo import MANIFEST, load_demo
from magnet.memory.targets import patches
from magnet.memory.targets.traits import label_of

SIZE = (1080, 2400)
SCREENS, PATCHES_OF_A_SCREEN = 30, 3
SLACK = 2  # Pixels.


def find_speedup(rig: Rig) -> Measured:
    """Named controls are cut out, and sought in the screen once it is moved and compressed anew.

    Both sides start from what recall has: the patch as a PNG, and the screen in RGB.
    """
    rng, screens = random.Random(0), _screens(rig)
    if not screens:
        raise SystemExit(f"No demo under {rig.demos} has a screenshot of {SIZE[0]}x{SIZE[1]}.")
    ours = full = absent = 0.0
    our_hits = full_hits = count = 0
    for screen in rng.sample(screens, min(SCREENS, len(screens))):
        named = [c.element.bounds for c in screen.page.controls if label_of(screen, c.element)]
        named = list(filter(screen.bounds.encloses, named))  # A recording may list more than shows.
        for bounds in rng.sample(named, min(PATCHES_OF_A_SCREEN, len(named))):
            down = rng.randint(-bounds.top, screen.height - bounds.bottom)
            moved = bounds._replace(top=bounds.top + down, bottom=bounds.bottom + down)
            image = _compressed(ImageChops.offset(screen.image, 0, down))
            patch = patches.cut(screen.image, bounds)

            began = perf_counter()
            found = patches.copies(patch, image)
            between = perf_counter()
            corner = _match_template(patch, image)
            ours, full = ours + between - began, full + perf_counter() - between

            our_hits += bool(found) and _is_at(found[0].bounds[:2], moved)
            full_hits += _is_at(corner, moved)
            count += 1
            image.paste(image.getpixel(moved[:2]), moved)
            absent += timed(patches.copies, patch, image)
    return full / ours, {
        "screens": f"the demos' in {rig.demos}" if rig.demos else "the simulated phone's",
        "patches": count,
        "find_ms": 1000 * ours / count,
        "match_template_ms": 1000 * full / count,
        "found": our_hits,
        "found_by_match_template": full_hits,
        "find_accuracy_lost": (full_hits - our_hits) / count,
        "absent_ms": 1000 * absent / count,
    }


def _match_template(patch: bytes, image: Image.Image) -> tuple[int, int]:
    """In grey, which takes a third of the time of colour."""
    greys = (np.asarray(each.convert("L")) for each in (image, Image.open(io.BytesIO(patch))))
    return cv2.minMaxLoc(cv2.matchTemplate(*greys, cv2.TM_CCOEFF_NORMED))[3]


def _screens(rig: Rig) -> list[Screen]:
    if rig.demos:
        demos = (load_demo(path.parent) for path in sorted(rig.demos.rglob(MANIFEST)))
    else:
        demos = (rig.shown(rig.starter, name) for name in rig.starter.tasks)
    screens = dict.fromkeys(step.screen for demo in demos for step in demo.steps)
    return [one for one in screens if one.screenshot and (one.width, one.height) == SIZE]


def _compressed(image: Image.Image) -> Image.Image:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=80)
    return Image.open(encoded).convert("RGB")


def _is_at(corner: tuple[int, int], bounds: Bounds) -> bool:
    return max(abs(corner[0] - bounds.left), abs(corner[1] - bounds.top)) <= SLACK
