"""Small screens in a real dump's shape, with what the simulated phone does not have."""

import io
from functools import cache
from xml.sax.saxutils import quoteattr

import PIL.Image

from magnet.device import Point
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.touch.touches import Touch

IME = "com.google.android.inputmethod.latin"
FIELD, BUTTON, KEY, ENTER = (500, 300), (500, 900), (150, 1500), (950, 1850)


def node(bounds, *children, kind="TextView", package="com.example.shop", id="", **attributes):
    box = "[{},{}][{},{}]".format(*bounds)
    named = {"class": f"android.widget.{kind}", "package": package, "bounds": box, **attributes}
    named["resource-id"] = id and f"{package}:id/{id}"
    written = " ".join(
        f"{name.replace('_', '-')}={quoteattr('true' if value is True else value or '')}"
        for name, value in named.items()
    )
    return f"<node {written}>{''.join(children)}</node>"


def field(text="", hint="Message", top=200, focused=True, **more):
    box = (0, top, 1000, top + 200)
    return node(box, kind="EditText", text=text or hint, hint=hint, focused=focused, **more)


def button(label, box=(300, 800, 700, 1000), **more):
    return node(box, kind="Button", text=label, clickable=True, **more)


def keyboard(*more):
    keys = (
        node((100, 1400, 200, 1550), package=IME, content_desc="q", clickable=True),
        node((850, 1750, 1000, 1900), package=IME, id="key_pos_ime_action", clickable=True),
    )
    return node((0, 1380, 1000, 2000), *keys, *more, package=IME)


@cache
def white():
    shot = io.BytesIO()
    PIL.Image.new("RGB", (1000, 2000), "white").save(shot, "PNG")
    return shot.getvalue()


def screen(*elements, windows=(), picture=False, package="com.example.shop"):
    app = node((0, 0, 1000, 2000), *elements, package=package)
    dump = f'<hierarchy rotation="0">{app}{"".join(windows)}</hierarchy>'
    return parse_screen(dump, white() if picture else None)


def typing(text, picture=False, **more):
    return screen(field(text, **more), button("Send"), windows=[keyboard()], picture=picture)


def tap(point, at=0, kind="tap"):
    return Touch(kind, Point(*point), Point(*point), at, at + 0.05)


def swipe(start, end, fingers=1):
    return Touch("swipe", Point(*start), Point(*end), 0, 0.2, fingers)
