"""Encode pictures, and check encoded ones as cheaply as each format allows."""

import io

from PIL import Image

from magnet.device.screen import Bounds

MAX_PICTURE_BYTES = 50_000_000
MAX_PIXELS = 40_000_000
_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}
_BLACK = 6  # The brightest grey, of 255, that JPEG noise makes of black.
_BARS = 0.065  # The share of the height that a system bar may take.


def picture_size(picture: bytes) -> tuple[int, int]:
    return _open(picture).size


def picture_suffix(picture: bytes) -> str:
    return _SUFFIXES.get(_open(picture).format or "", ".jpg")


def check_picture(picture: bytes) -> None:
    """Raise ValueError unless this is a whole PNG, JPEG or WebP picture."""
    image = _open(picture)
    try:
        if image.format == "JPEG":
            image.draft("L", (1, 1))
            image.load()
        else:
            image.verify()
    except (OSError, SyntaxError) as error:
        raise ValueError("the picture is cut short or damaged") from error


def is_black(picture: bytes, keyboard: Bounds | None) -> bool:
    """Whether the app's part is black, as on a secure screen, where bars and keys still show."""
    image = _open(picture)
    above_keys = keyboard.top / image.height if keyboard else 1
    image.draft("L", (1, 1))
    top = round(image.height * _BARS)
    bottom = max(top + 1, int(image.height * (above_keys - _BARS)))
    return not any(image.convert("L").crop((0, top, image.width, bottom)).histogram()[_BLACK + 1 :])


def blank(picture: bytes, areas: list[Bounds]) -> bytes:
    image = _open(picture).convert("RGB")
    for area in areas:
        image.paste("grey", area)
    return to_jpeg(image)


def to_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def to_png(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "PNG")
    return encoded.getvalue()


def _open(picture: bytes) -> Image.Image:
    too_large = f"the picture has more than the limit of {MAX_PIXELS:,} pixels"
    try:
        image = Image.open(io.BytesIO(picture), formats=list(_SUFFIXES))
    except Image.DecompressionBombError as error:
        raise ValueError(too_large) from error
    except OSError as error:
        raise ValueError("the picture is not a whole PNG, JPEG or WebP file") from error
    if image.width * image.height > MAX_PIXELS:
        raise ValueError(too_large)
    return image
