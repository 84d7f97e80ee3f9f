"""Write `stored/` with the code of commit 43701e1. Today's code must never write it.

Copy this folder into a checkout of that commit, and there run `python -m tests.released.make`.
"""

import io
import json
import os
import shutil
import tempfile
from pathlib import Path

from magnet.device.hierarchy import parse_screen
from magnet.memory.pack import write_pack
from PIL import Image, ImageDraw

from magnet import Agent
from magnet.device import DeviceInfo
from magnet.device.demo import save_demo
from magnet.memory import Memory, sharing, steering
from magnet.policies.learning import fold
from tests.policies import toy
from tests.released.tasks import TASKS

STORED = Path(__file__).with_name("stored")
PICTURED = ("name", "marks", "chinese", "row", "day", "select")  # Pictures take most of the room.
PLAIN = toy.App.screen


def pictured(app):
    screen = PLAIN(app)
    image = Image.new("1", (screen.width, screen.height), 1)
    draw = ImageDraw.Draw(image)
    for element in screen.elements:
        draw.rectangle(element.bounds, outline=0)
        draw.text(element.bounds.centre, element.text or element.label, font_size=36, anchor="mm")
    picture = io.BytesIO()
    image.save(picture, "PNG", optimize=True)
    return parse_screen(screen.hierarchy, picture.getvalue())


class Phone:
    info = DeviceInfo("toy", "Toy", "simulated")

    def __init__(self, app):
        self.observe, self.act = app.screen, app.act

    def now(self):
        return toy.NOW

    def apps(self):
        return ("Toy",)


class Receipt(toy.Form):
    def page(self):
        return [*super().page(), *(toy.label(f"Kept {texts[0]}") for texts in self.saved)]


def make(folder):
    with Memory(folder / "memory") as memory:
        for name, task in TASKS.items():
            toy.App.screen = pictured if name in PICTURED else PLAIN
            fold(memory, name, task.show().trajectory(task.shown), (), task.standing)
    toy.App.screen = pictured
    for name in "chinese", "named secret", "select", "gestures", "read lines":
        shown = TASKS[name].show().trajectory(TASKS[name].shown)
        save_demo(shown, folder / "demos" / name.replace(" ", "-"))

    def run(app, goal, expect=None):
        with Agent(Phone(app), memory=folder / "memory") as agent:
            print(goal, agent.run(goal, expect, folder / "run").outcome)

    run(Receipt("Note", save="Done"), TASKS["marks"].goal, "Kept jam")  # A repair that stays.
    run(Receipt("Note", save="Apply"), TASKS["marks"].goal, "Kept jam")
    with Memory(folder / "memory") as memory:
        steering.roll_back(memory)
    for name in "secret", "read row", "unproved":
        run(TASKS[name].app(), TASKS[name].goal)
    run(TASKS["chinese"].app(), TASKS["chinese"].goal, "Nothing shows this")
    with Memory(folder / "memory") as memory:
        write_pack(sharing.export(memory).pack, folder / "pack")
        (folder / "stats.json").write_text(json.dumps(memory.stats().model_dump()) + "\n")


if __name__ == "__main__":
    os.environ["TOY_PIN"] = "made-up-4711"
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        shutil.rmtree(STORED, ignore_errors=True)
        derived = shutil.ignore_patterns(".locks", "index-*", "report*", "*.md", "junit.xml")
        shutil.copytree(scratch, STORED, ignore=derived)
    neutral = "/home/user/".ljust(len(scratch), "x")  # As long, so that the database stays whole.
    for path in *STORED.glob("run/*.json"), STORED / "memory/memory.sqlite":
        path.write_bytes(path.read_bytes().replace(scratch.encode(), neutral.encode()))
