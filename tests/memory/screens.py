"""Small screens, described in a line or two and drawn, for the tests of finding a target."""

import io
from dataclasses import dataclass, field, replace

from PIL import Image, ImageDraw

from magnet.device.screen import Bounds, Element, Screen

WIDTH, HEIGHT = 540, 960
LIGHT, DARK = ((250, 250, 250), (30, 30, 30)), ((20, 20, 24), (230, 230, 230))


@dataclass
class Node:
    class_name: str
    bounds: tuple
    attributes: dict
    children: list = field(default_factory=list)


def node(class_name, bounds, *children, id="", **attributes):
    attributes["resource_id"] = id and f"app:id/{id}"
    return Node(f"android.widget.{class_name}", bounds, attributes, list(children))


def text(words, x, y, width=300, **attributes):
    return node("TextView", (x, y, x + width, y + 30), text=words, **attributes)


def button(words, x, y, **attributes):
    return node("Button", (x, y, x + 130, y + 50), text=words, clickable=True, **attributes)


def icon(description, x, y, **attributes):
    bounds = (x, y, x + 50, y + 50)
    return node("ImageButton", bounds, description=description, clickable=True, **attributes)


def edit(hint, y, value="", **attributes):
    flags = {"editable": True, "clickable": True}
    bounds = (20, y, 520, y + 60)
    return node("EditText", bounds, hint=hint, text=value or hint, **flags, **attributes)


def switch(y, checked=False):
    bounds = (450, y + 15, 520, y + 55)
    return node("Switch", bounds, id="toggle", checkable=True, checked=checked)


def rows(titles, extra=lambda title, y: [], top=120, id="title"):
    """A list with one clickable row for each title. `extra` gives what else a row holds."""
    items = []
    for place, title in enumerate(titles):
        y = top + 80 * place
        inside = [text(title, 20, y + 8, id=id), *extra(title, y)]
        items.append(node("LinearLayout", (0, y, WIDTH, y + 80), *inside, clickable=True))
    return node("ListView", (0, 100, WIDTH, HEIGHT), *items, id="list", scrollable=True)


def screen(*nodes, package="app", flat=False, colours=None, scale=1, keyboard=None):
    """`flat` keeps only the leaves, as some recordings do. `colours` draws a screenshot."""
    elements = []

    def add(one, parent):
        if not (flat and one.children and parent is not None):
            bounds = Bounds(*(round(edge * scale) for edge in one.bounds))
            index = len(elements)
            elements.append(
                Element(index, parent, bounds, one.class_name, package=package, **one.attributes)
            )
            parent = index
        for child in one.children:
            add(child, parent)

    add(node("FrameLayout", (0, 0, WIDTH, HEIGHT), *nodes), None)
    size = round(WIDTH * scale), round(HEIGHT * scale)
    made = Screen(tuple(elements), *size, package=package, keyboard=keyboard)
    return pictured(made, _draw(made, *colours, scale)) if colours else made


def pictured(screen, image, format="PNG"):
    buffer = io.BytesIO()
    image.save(buffer, format)
    return replace(screen, screenshot=buffer.getvalue())


def treeless(screen):
    """The same picture on a canvas that lists nothing."""
    canvas = Element(0, None, screen.bounds, "android.view.SurfaceView", package=screen.package)
    return replace(screen, elements=(canvas,))


def named(screen, label):
    (element,) = (element for element in screen.elements if element.label == label)
    return element


def _draw(screen, paper, ink, scale):
    """Drawn large and reduced, so that every scale shows the same shapes."""
    image = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), paper)
    pen = ImageDraw.Draw(image)
    for element in screen.elements:
        left, top, right, _ = (2 * edge / scale for edge in element.bounds)
        if element.checkable:
            x = right - 60 if element.checked else left
            pen.ellipse((x, top + 10, x + 60, top + 70), fill=ink)
        elif element.class_name.endswith("ImageButton"):
            sides = 3 + len(element.description or element.resource_id) % 3
            pen.regular_polygon((left + 50, top + 50, 36), sides, fill=ink)
        else:
            pen.text((left + 8, top + 4), element.text, fill=ink, font_size=40)
    return image.resize((screen.width, screen.height), Image.Resampling.BOX)
