"""The colours of a screen's design, apart from what it happens to show."""

from __future__ import annotations

from typing import NamedTuple

from PIL.Image import Image, Resampling

from magnet.device.screen import Bounds

Colour = tuple[int, int, int]

# Compression moves a flat colour by up to this much.
_NOISE = 3
_GRID = (60, 120)
_PAPER_SHARE = 0.05
_HUE_STEPS = 36


class Theme(NamedTuple):
    """`papers` are the flat colours that cover most, largest first. `hues` are those of accents."""

    papers: tuple[Colour, ...] = ()
    hues: tuple[int, ...] = ()

    @classmethod
    def of(cls, image: Image, area: Bounds) -> Theme:
        import cv2
        import numpy as np

        pixels = np.asarray(image.resize(_GRID, Resampling.NEAREST, area))
        codes, counts = np.unique(pixels @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
        common = [i for i in np.argsort(-counts)[:4] if counts[i] >= _PAPER_SHARE * counts.sum()]
        papers = tuple((c >> 16, c >> 8 & 255, c & 255) for c in codes[common].tolist())
        hue, saturation, value = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV))
        is_coloured = saturation.astype(int) * value > 255 * 30
        steps = np.bincount(hue[is_coloured].astype(int) * _HUE_STEPS // 180)
        return cls(papers, tuple(np.flatnonzero(steps >= 3).tolist()))

    def differs_from(self, other: Theme) -> bool:
        """Contents add colours and take some away, so only having none in common counts."""
        if self.papers and other.papers:
            shared = _among(self.papers[0], other.papers) or _among(other.papers[0], self.papers)
            if not shared:
                return True
        gaps = [(a - b) % _HUE_STEPS for a in self.hues for b in other.hues]
        return bool(gaps) and all(1 < gap < _HUE_STEPS - 1 for gap in gaps)


def _among(colour: Colour, colours: tuple[Colour, ...]) -> bool:
    return any(
        all(abs(a - b) <= _NOISE for a, b in zip(colour, other, strict=True)) for other in colours
    )
