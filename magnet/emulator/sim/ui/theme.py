"""Material-style colour schemes, each derived from one hue."""

import colorsys
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

Color = tuple[int, int, int]
Role = Literal[
    "background", "surface", "container", "outline", "text", "muted", "accent", "on_accent", "error"
]
Theme = Mapping[Role, Color]

# Saturation, then lightness in the light and the dark scheme.
_TONES: dict[Role, tuple[float, float, float]] = {
    "background": (0.20, 0.985, 0.08),
    "surface": (0.25, 0.93, 0.16),
    "container": (0.60, 0.86, 0.25),
    "outline": (0.06, 0.68, 0.42),
    "text": (0.08, 0.11, 0.91),
    "muted": (0.06, 0.38, 0.70),
    "accent": (0.70, 0.36, 0.74),
    "on_accent": (0.50, 1.0, 0.12),
    "error": (0.70, 0.42, 0.75),
}


@lru_cache(maxsize=256)
def scheme(hue: int, dark: bool) -> Theme:
    """The scheme for a hue in degrees."""
    colors: dict[Role, Color] = {}
    for role, (saturation, *lightness) in _TONES.items():
        turn = 0 if role == "error" else hue / 360
        red, green, blue = colorsys.hls_to_rgb(turn, lightness[dark], saturation)
        colors[role] = (round(red * 255), round(green * 255), round(blue * 255))
    return colors
