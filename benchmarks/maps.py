"""How long an app's map takes to draw and to find a way in, as the memory grows.

python benchmarks/maps.py

The transitions are generated: a tree of pages with 20 controls each, and a 15 kB picture.
"""

import json
import tempfile
from time import perf_counter

from magnet.device import Action
from magnet.memory import Memory, Transition
from magnet.memory.store.maps import Maps
from magnet.memory.transitions.layout import Layout, Spot

SIZES = ((1, 20), (20, 1000))  # apps, and transitions in each


def name(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def page(number: int) -> Layout:
    spots = (Spot(name(20 * number + place + 1), "button") for place in range(20))
    return Layout(title=name(number), controls=tuple(spots))


def measure(apps: int, each: int) -> dict:
    with tempfile.TemporaryDirectory() as folder, Memory(folder) as memory:
        with memory.writing("generated") as writer:
            for app in range(apps):
                for number in range(each, 0, -1):
                    step = Transition(
                        package=f"app{app}",
                        package_after=f"app{app}",
                        action=Action(action_type="click", x=1, y=1, app_name=name(number)),
                        page=page((number - 1) // 20),
                        page_after=page(number),
                        door=name(number),
                        leads=True,
                        picture=bytes(15_000),
                    )
                    writer.add_transition(step)
        began = perf_counter()
        drawn = Maps(memory.database).of("app0")
        between = perf_counter()
        way, _ = drawn.way(0, len(drawn.pages) - 1), drawn.titles()
        return {
            "transitions": apps * each,
            "pages": len(drawn.pages),
            "steps": len(way or ()),
            "draw_ms": round(1000 * (between - began)),
            "use_ms": round(1000 * (perf_counter() - between)),
        }


if __name__ == "__main__":
    for size in SIZES:
        print(json.dumps(measure(*size)))
