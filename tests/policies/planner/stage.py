"""Small screens, and a planner whose model is a scripted endpoint."""

import io

import PIL.Image
import PIL.ImageDraw

from magnet.device import Action, Bounds, Element, Screen, Step
from magnet.policies.protocol import Situation

LAUNCHER = "com.example.launcher"


def page(*rows, package="com.example.notes", size=(360, 800), **details):
    """A column of elements. A row is a button's label, or the fields of an element."""
    image = PIL.Image.new("RGB", size, "white")
    elements = []
    for index, row in enumerate(rows):
        fields = {"text": row, "clickable": True} if isinstance(row, str) else row
        bounds = Bounds(20, 60 + 70 * index, 340, 110 + 70 * index)
        usual = {"bounds": bounds, "class_name": "android.widget.Button", "package": package}
        element = Element(index, None, **usual | fields)
        PIL.ImageDraw.Draw(image).text(element.bounds[:2], element.text[:30], "black", font_size=24)
        elements.append(element)
    return Screen(tuple(elements), *size, package=package, screenshot=png(image), **details)


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def field(hint, text="", **fields):
    return {"hint": hint, "text": text, "editable": True, **fields}


def touch(screen, index):
    x, y = screen.elements[index].bounds.centre
    return Step(screen, Action(action_type="click", x=x, y=y))


def launch(screen, app):
    return Step(screen, Action(action_type="open_app", app_name=app))


def walk(planner, goal, *screens, **details):
    """The decisions on each screen in turn, each of them taken."""
    history, decisions = (), []
    for screen in screens:
        decisions.append(planner.decide(Situation(goal, screen, history, **details)))
        history += (Step(screen, decisions[-1].action),)
    return decisions


def lines(code):
    """A reply that holds this Python."""
    return f'{{"thought": "Scripted."}}\n```python\n{code}\n```'


def kinds(app):
    return [action.action_type for action in app.actions]
