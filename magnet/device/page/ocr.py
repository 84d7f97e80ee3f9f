"""Read words that are only drawn. Without the `ocr` extra, nothing is read."""

from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from PIL import Image, ImageFilter

from magnet.device.screen import Bounds

_SURE = 0.8
_INK = 48  # The step in grey, of 255, that the edge of a letter makes at least.
_WIDEST = 640  # Pixels. A phone's smallest print is still legible at this width.


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read(image: Image.Image, area: Bounds) -> tuple[str, ...]:
    """The lines of text in an area, from the top. The same pixels are read once."""
    part = image.crop(area).convert("L")
    if not area.area or not is_installed() or not _has_ink(part):
        return ()
    part.thumbnail((_WIDEST, 4 * _WIDEST))
    return _lines(part.size, part.tobytes())


def _has_ink(part: Image.Image) -> bool:
    """An empty box has edges only along its border, and is not worth loading the models for."""
    inset = min(part.size) // 8 + 1
    edges = part.filter(ImageFilter.FIND_EDGES)
    inner = Bounds(inset, inset, part.width - inset, part.height - inset)
    return inner.area > 0 and any(edges.crop(inner).histogram()[_INK:])


@lru_cache(maxsize=128)
def _lines(size: tuple[int, int], grey: bytes) -> tuple[str, ...]:
    found = _engine()(Image.frombytes("L", size, grey).convert("RGB"))
    scored = zip(found.txts or (), found.scores or (), strict=True)
    return tuple(text.strip() for text, score in scored if score >= _SURE and text.strip())


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,  # Screens are upright.
            "Det.limit_type": "max",  # By default, it enlarges a small crop many times over.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
