"""Icons, drawn from strokes on a 24 by 24 grid.

A drawing is a list of shapes: `L` a line through points, `P` a filled polygon, `O` a ring and `D`
a disc (x, y, radius), `A` an arc (x, y, radius, from, to). A name's later drawings are redesigns.
"""

from functools import lru_cache

from PIL import Image, ImageDraw

_FRAME = "L 4 4 20 4 20 20 4 20 4 4"
_RING = "O 12 12 10"
DRAWINGS: dict[str, tuple[str, ...]] = {
    "add": (
        "L 5 12 19 12;L 12 5 12 19",
        f"{_RING};L 8 12 16 12;L 12 8 12 16",
        f"{_FRAME};L 8 12 16 12;L 12 8 12 16",
    ),
    "alarm": ("O 12 13 8;L 12 9 12 13 15 15;L 3 6 7 3;L 21 6 17 3",),
    "apps": (
        ";".join(f"D {x} {y} 2" for x in (6, 12, 18) for y in (6, 12, 18)),
        f"{_FRAME};L 12 4 12 20;L 4 12 20 12",
    ),
    "back": ("L 20 12 4 12;L 11 5 4 12 11 19", "L 15 4 7 12 15 20"),
    "backspace": ("L 8 5 22 5 22 19 8 19 2 12 8 5;L 11 9 17 15;L 17 9 11 15",),
    "battery": (
        "P 7 5 10 5 10 2 14 2 14 5 17 5 17 22 7 22",
        "L 2 7 19 7 19 17 2 17 2 7;L 22 10 22 14;P 4 9 13 9 13 15 4 15",
    ),
    "bell": ("A 12 10 7 180 360;L 6 10 6 17;L 18 10 18 17;L 4 17 20 17;D 12 21 1.7",),
    "bluetooth": ("L 6 7 17 17 12 22 12 2 17 7 6 17",),
    "box": (_FRAME,),
    "box_checked": (f"{_FRAME};L 8 12 11 15 16 9",),
    "brightness": (
        "O 12 12 5;L 12 1 12 4;L 12 20 12 23;L 1 12 4 12;L 20 12 23 12;"
        "L 4 4 6 6;L 18 18 20 20;L 4 20 6 18;L 18 6 20 4",
        f"{_RING};P 12 3 18 5 21 12 18 19 12 21",
    ),
    "calendar": (
        "L 4 5 20 5 20 21 4 21 4 5;L 4 10 20 10;L 8 2 8 5;L 16 2 16 5;D 15 16 2",
        f"{_FRAME};P 4 4 20 4 20 9 4 9;D 9 14 1.3;D 15 14 1.3",
    ),
    "call": ("P 3 3 8 3 10 8 7 10 10 14 14 17 16 14 21 16 21 21 15 20 8 16 4 9",),
    "camera": ("L 2 7 7 7 9 4 15 4 17 7 22 7 22 20 2 20 2 7;O 12 13 4.5",),
    "check": ("L 4 13 9 18 20 6", f"{_RING};L 7 12 11 16 17 9"),
    "clock": (f"{_RING};L 12 7 12 12 16 15",),
    "close": ("L 5 5 19 19;L 19 5 5 19", f"{_RING};L 9 9 15 15;L 15 9 9 15"),
    "delete": (
        "L 4 6 20 6;L 9 3 15 3;L 6 6 6 21 18 21 18 6;L 10 10 10 17;L 14 10 14 17",
        "P 4 4 9 4 10 2 14 2 15 4 20 4 20 6 4 6;P 5 8 19 8 17 22 7 22",
    ),
    "devices": (
        "L 20 5 4 5 4 18;L 1 18 12 18;L 16 9 22 9 22 20 16 20 16 9",
        "L 6 7 17 17 12 22 12 2 17 7 6 17",
    ),
    "down": ("P 7 10 17 10 12 15", "L 7 10 12 15 17 10"),
    "edit": (
        "L 4 20 4 16 16 4 20 8 8 20 4 20;L 13 7 17 11",
        "L 11 4 4 4 4 20 20 20 20 13;P 9 15 9 12 19 2 22 5 12 15",
    ),
    "enter": ("L 20 6 20 13 4 13;L 9 8 4 13 9 18",),
    "file": (
        "L 5 2 14 2 19 7 19 22 5 22 5 2;L 9 12 15 12;L 9 17 15 17",
        "P 5 2 13 2 13 9 20 9 20 22 5 22;P 15 2 20 7 15 7",
    ),
    "flag": ("L 5 22 5 3 19 3 16 8 19 13 5 13",),
    "folder": ("P 2 4 10 4 12 7 22 7 22 20 2 20", "L 3 5 10 5 12 8 21 8 21 19 3 19 3 5"),
    "info": (f"{_RING};L 12 11 12 17;D 12 7.5 1.3", f"{_FRAME};L 12 11 12 16;D 12 8 1.3"),
    "left": ("L 15 6 9 12 15 18", "P 16 5 7 12 16 19"),
    "list": (
        "L 4 6 20 6;L 4 12 20 12;L 4 18 20 18",
        "L 9 6 21 6;L 9 12 21 12;L 9 18 21 18;D 4 6 1.5;D 4 12 1.5;D 4 18 1.5",
    ),
    "lock": (
        "L 5 10 19 10 19 21 5 21 5 10;A 12 7 5 180 360;L 8 7 8 10;L 16 7 16 10;D 12 15.5 2",
        "L 12 2 20 5 19 15 12 22 5 15 4 5 12 2",
    ),
    "mail": ("L 2 5 22 5 22 19 2 19 2 5 12 13 22 5",),
    "message": (
        "L 3 21 3 4 21 4 21 17 7 17 3 21;L 7 9 17 9;L 7 13 13 13",
        "D 12 11 9;P 3 22 5 14 11 19",
    ),
    "more": ("D 12 5 2;D 12 12 2;D 12 19 2", "D 5 12 2;D 12 12 2;D 19 12 2"),
    "pause": ("P 6 5 10 5 10 19 6 19;P 14 5 18 5 18 19 14 19", "L 9 5 9 19;L 15 5 15 19"),
    "person": (
        "O 12 8 4.5;A 12 23 9 200 340;L 4 20.5 20 20.5",
        "D 12 7 4;P 4 21 5 16 12 13 19 16 20 21",
    ),
    "pin": ("A 12 10 8 150 30;L 6 13.5 12 22 18 13.5;D 12 10 2.5", "D 12 9 7;P 6 13 18 13 12 23"),
    "play": ("P 8 5 19 12 8 19", "L 8 5 19 12 8 19 8 5"),
    "radio": (_RING,),
    "radio_checked": (f"{_RING};D 12 12 5",),
    "repeat": (
        "A 12 12 9 20 320;P 21 3 21 10 14 10",
        "L 5 11 5 7 20 7 17 4;L 19 13 19 17 4 17 7 20",
    ),
    "right": ("L 9 6 15 12 9 18", "P 8 5 17 12 8 19"),
    "save": (
        "L 4 4 17 4 20 7 20 20 4 20 4 4;P 7 6 15 6 15 10 7 10;D 12 15 2.5",
        "L 4 13 9 18 20 6",
        "L 12 3 12 15;L 7 10 12 15 17 10;L 4 16 4 20 20 20 20 16",
    ),
    "search": ("O 10 10 7;L 15 15 21 21", "O 11 11 9;L 18 18 21 21"),
    "send": ("P 2 3 23 12 2 21 2 14 15 12 2 10", "L 12 20 12 4;L 5 11 12 4 19 11"),
    "settings": (
        "O 12 12 7.5;O 12 12 3;L 12 2 12 5;L 12 19 12 22;L 3.3 7 6 8.5;"
        "L 18 15.5 20.7 17;L 3.3 17 6 15.5;L 18 8.5 20.7 7",
        "L 3 7 21 7;L 3 17 21 17;D 8 7 3;D 16 17 3",
    ),
    "share": (
        "D 18 5 3;D 6 12 3;D 18 19 3;L 18 5 6 12 18 19",
        "L 12 15 12 2;L 8 6 12 2 16 6;L 7 10 5 10 5 21 19 21 19 10 17 10",
    ),
    "shift": ("L 12 3 21 13 16 13 16 20 8 20 8 13 3 13 12 3",),
    "signal": ("P 2 21 21 2 21 21",),
    "sort": ("L 3 6 21 6;L 3 12 15 12;L 3 18 9 18", "L 8 20 8 4 4 8;L 16 4 16 20 20 16"),
    "sound": (
        "P 3 9 7 9 12 4 12 20 7 15 3 15;A 12 12 5 310 50;A 12 12 10 305 55",
        "D 9 17 4;L 12 17 12 4 18 6",
    ),
    "star": (
        "L 12 3 14.7 9 21 9.6 16.3 14 17.6 20.5 12 17 6.4 20.5 7.7 14 3 9.6 9.3 9 12 3",
        "L 12 21 3 11 3 6 7 4 12 8 17 4 21 6 21 11 12 21",
    ),
    "stopwatch": ("O 12 13 9;L 12 8 12 13;L 9 1.5 15 1.5",),
    "timer": ("L 6 3 18 3 18 7 6 17 6 21 18 21 18 17 6 7 6 3",),
    "wallet": (
        "L 3 5 20 5 20 19 3 19 3 5;P 13 9 22 9 22 15 13 15",
        "L 2 6 22 6 22 18 2 18 2 6;O 12 12 3.5",
    ),
    "wifi": ("P 12 21 1 7 6 4 12 3 18 4 23 7", "A 12 20 16 228 312;A 12 20 10 228 312;D 12 19 2.3"),
}


@lru_cache(maxsize=512)
def icon_mask(drawing: str, size: int, stroke: float) -> Image.Image:
    """A drawing as a smooth mask, `size` pixels square."""
    unit = size * 3 / 24
    mask = Image.new("L", (size * 3, size * 3))
    draw, width = ImageDraw.Draw(mask), round(stroke * unit)
    for shape in drawing.split(";"):
        kind, *numbers = shape.split()
        values = [float(number) * unit for number in numbers]
        if kind == "L":
            draw.line(values, 255, width)
            for point in zip(values[::2], values[1::2], strict=True):
                draw.circle(point, width / 2 - 0.5, 255)
        elif kind == "P":
            draw.polygon(values, 255)
        else:
            x, y, radius = values[:3]
            start, end = map(float, numbers[3:] or (0, 360))
            square = (x - radius, y - radius, x + radius, y + radius)
            if kind == "D":
                draw.ellipse(square, 255)
            else:
                draw.arc(square, start, end, 255, width)
    return mask.reduce(3)
