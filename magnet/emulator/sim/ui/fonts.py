"""Measuring, wrapping and rasterising text in the font that Pillow carries."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont


@lru_cache(maxsize=128)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=8192)
def advance(character: str, size: int) -> int:
    return round(_font(size).getlength(character))


@lru_cache(maxsize=8192)
def text_width(text: str, size: int) -> int:
    return sum(advance(character, size) for character in text)


def line_height(size: int) -> int:
    return size * 4 // 3


@lru_cache(maxsize=2048)
def wrap(text: str, size: int, width: int) -> tuple[tuple[int, int], ...]:
    """The start and end of each line, broken at spaces where there are any."""
    lines = []
    start = used = 0
    for index, character in enumerate(text):
        if character == "\n":
            lines.append((start, index))
            start, used = index + 1, 0
            continue
        used += advance(character, size)
        if used > width and index > start and character != " ":
            end = text.rfind(" ", start, index) + 1 or index
            lines.append((start, end))
            start, used = end, text_width(text[end : index + 1], size)
    return (*lines, (start, len(text)))


def fitting(text: str, size: int, width: int) -> int:
    """How many characters fit in a width."""
    for index, character in enumerate(text):
        width -= advance(character, size)
        if width < 0:
            return index
    return len(text)


@lru_cache(maxsize=4096)
def _glyph(character: str, size: int, bold: bool) -> Image.Image:
    mask = Image.new("L", (advance(character, size) + size // 2, line_height(size)))
    if character == "•":  # the font has no bullet
        ImageDraw.Draw(mask).circle((size * 0.25, size * 0.7), size * 0.14, 255)
    else:
        ImageDraw.Draw(mask).text(
            (2, size // 14), character, 255, _font(size), stroke_width=size / 70 if bold else 0
        )
    return mask


@lru_cache(maxsize=1024)
def glyph_run(text: str, size: int, bold: bool) -> Image.Image:
    """One line as a mask, put together from cached glyphs: FreeType is many times slower."""
    mask = Image.new("L", (text_width(text, size) + size // 4, line_height(size)))
    left = -2
    for character in text:
        if not character.isspace():
            mask.paste(255, (left, 0), _glyph(character, size, bold))
        left += advance(character, size)
    return mask
