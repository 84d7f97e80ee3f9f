"""Small data sets in the three native formats, with drawn screens."""

import json
import random

from PIL import Image, ImageDraw

SIZE = (200, 400)
BUTTON = (40, 100, 120, 140)


def picture(path, seed=0):
    image = Image.new("RGB", SIZE, "white")
    draw, chance = ImageDraw.Draw(image), random.Random(seed)
    for _ in range(12):
        x, y = chance.randrange(44, 106), chance.randrange(104, 126)
        draw.rectangle((x, y, x + 10, y + 10), fill=(chance.randrange(200), 40, 90))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")
    return path


def aitz(root, id, part="test", goal="Search for red shoes", kinds=(4, 3, 10), look=0):
    name = f"GENERAL-{id}"
    folder = root / part / "general" / name
    words = {4: "click on the search bar", 3: "type in the query"}
    steps = []
    for number, kind in enumerate(kinds):
        picture(folder / f"{name}_{number}.png", look)
        touch = "[0.3, 0.4]" if kind == 4 else "[-1.0, -1.0]"
        steps.append(
            {
                "episode_id": str(id),
                "step_id": number,
                "instruction": goal,
                "image_path": f"general/{name}/{name}_{number}.png",
                "result_action_type": kind,
                "result_action_text": goal.partition(" for ")[2] if kind == 3 else "",
                "result_touch_yx": touch,
                "result_lift_yx": touch,
                "ui_positions": "[[0, 0, 400, 200], [100, 40, 40, 80]]",
                "coat_action_desc": words.get(kind, "stop"),
            }
        )
    return save(folder / f"{name}.json", steps)


ODYSSEY = (("CLICK", [[400, 300], [400, 300]]), ("TEXT", "red shoes"), ("COMPLETE", ""))


def odyssey(root, id, template="Search for {}", actions=ODYSSEY, pictures=True):
    steps = [
        {"step": n, "screenshot": f"{id}_{n}.png", "action": action, "info": info, "ps": ""}
        for n, (action, info) in enumerate(actions)
    ]
    for step in steps if pictures else ():
        picture(root / "screenshots" / step["screenshot"])
    task = {"meta_task": template, "instruction": template.format("red shoes"), "app": ["Shop"]}
    episode = {"episode_id": str(id), "task_info": task, "steps": steps}
    return save(root / "annotations" / f"{id}.json", episode)


def amex(root, id, app="com.shop", actions=("TAP", "TYPE", "TASK_COMPLETE"), pictures=True):
    steps = [
        {
            "step_id": number,
            "action": action,
            "touch_coord": [80, 120],
            "lift_coord": [90, 20] if action == "SWIPE" else [80, 120],
            "device_dim": SIZE,
            "type_text": "red shoes" if action == "TYPE" else "",
            "image_path": f"{id}-{number}.png",
            "package_name": app if number > 1 else "com.google.android.apps.nexuslauncher",
            "interest_region": [[0, 0], [0, 0]],
        }
        for number, action in enumerate(actions, 1)
    ]
    if pictures:
        for step in steps:
            picture(root / "screenshot" / step["image_path"])
        element = {"bbox": BUTTON, "xml_desc": ["Search"], "functionality": ""}
        save(root / "element_anno" / f"{id}-1.json", {"clickable_elements": [element]})
    episode = {"episode_id": id, "instruction": "Search for red shoes", "steps": steps}
    return save(root / "instruction_anno" / f"{id}.json", episode)
