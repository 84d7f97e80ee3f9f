"""Learn one real recording, and predict the other runs of its task.

The recordings are AndroidWorld episodes from a real emulator. At each step recall gets the goal,
the recorded screen and the recorded earlier steps, as in `magnet eval recall`. A step is right if
it has the same action and text, inside the smallest element at the recorded point.
"""

import tempfile
from itertools import permutations
from pathlib import Path

from magnet.device import Screen, Trajectory
from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.datasets.recall_eval import predict

TASKS = ("contacts-add-contact", "markor-move-note")


def measure(data: Path) -> dict:
    """Steps count from the first screen in an app that both runs share."""
    verdicts: list[str] = []
    for task in TASKS:
        runs = [load_demo(run) for run in sorted((data / "demos/judged").glob(f"{task}-[0-9]"))]
        for taught, other in permutations(runs, 2):
            with tempfile.TemporaryDirectory() as folder, Memory(folder) as memory:
                learn_trajectory(memory, "demo", taught, (), "vouched")
                predictions = predict(other, memory)
            verdicts += [p.verdict for p in predictions[_first_shared(taught, other) :]]
    return {
        "steps": len(verdicts),
        "right": verdicts.count("right") / len(verdicts),
        "wrong_steps": verdicts.count("wrong"),
    }


def _first_shared(taught: Trajectory, other: Trajectory) -> int:
    known = [_ids(step.screen) for step in taught.steps if not step.screen.page.is_home]
    for number, step in enumerate(other.steps):
        ids = _ids(step.screen)
        if any(len(ids & seen) * 2 > len(ids | seen) for seen in known):
            return number
    raise ValueError("the runs share no screen")


def _ids(screen: Screen) -> set[str]:
    return {element.resource_id for element in screen.elements if element.resource_id}
