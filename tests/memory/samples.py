"""Small screens and workflows for the tests of the store."""

import io

import PIL.Image
import PIL.ImageDraw

from magnet.device import Bounds, Element, Screen
from magnet.memory import Appearance, Repair, Workflow
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.lines import Line, function_name, write
from magnet.memory.workflows.pattern import Slot
from magnet.memory.workflows.values import Ref


def buttons(*labels, package="app", colour="white"):
    """A screen with a column of buttons, which are `elements[1:]`."""
    image = PIL.Image.new("RGB", (300, 600), colour)
    elements = [Element(0, None, Bounds(0, 0, 300, 600), "android.view.View", package=package)]
    for row, label in enumerate(labels):
        bounds = Bounds(20, 20 + 100 * row, 280, 80 + 100 * row)
        PIL.ImageDraw.Draw(image).text((40, bounds.top + 15), label, "black", font_size=24)
        elements.append(
            Element(
                row + 1,
                0,
                bounds,
                "android.widget.Button",
                text=label,
                resource_id=f"{package}:id/button{row}",
                package=package,
                clickable=True,
            )
        )
    picture = io.BytesIO()
    image.save(picture, "PNG")
    return Screen(tuple(elements), 300, 600, package=package, screenshot=picture.getvalue())


def workflow(id, words="Call ", value="Hugo Pereira", targets=(), standing="vouched", label="Save"):
    pattern = (words, Slot(name="name", kind="name"))
    taps = (Line("tap", ((label,),), cue=Cue(verb="tap", target=target)) for target in targets)
    body = (Line("fill", (("",), (Ref("name"),))), *taps)
    source, cues = write(function_name(pattern), pattern, body)
    return Workflow(
        id=id,
        source=source,
        cues=cues,
        goal=f"{words}{value}",
        examples={"name": value},
        standing=standing,
    )


def teach(memory, id="call", label="Save", origin="demo", **details):
    """Store a workflow that taps one button, and return that button's target id."""
    screen = buttons(label)
    with memory.writing(origin) as writer:
        target = writer.add_target(screen, screen.elements[1], f"tap {label} to keep the entry")
        writer.put_workflow(workflow(id, targets=[target], label=label, **details))
    return target


def relabel(memory, target, label):
    screen = buttons(label)
    replaces = memory.target(target).variants[0].id
    with memory.writing(f"run that met {label}") as writer:
        look = Appearance.of(screen, screen.elements[1])
        writer.repair(Repair(target=target, replaces=replaces, look=look))


def looks(memory, target):
    return [variant.look.label for variant in memory.target(target).variants]
