"""Time the reading of goals, in a small and a large memory of generated workflows.

Each figure is a median over goals of one kind: word for word, polite, in other words, three tasks
in a row, refused, and refused at 5,000 words. Prints JSON last.
"""

import json
import random
import statistics
import tempfile
from datetime import datetime
from time import perf_counter

import wordfreq

from magnet.memory import Memory, Workflow
from magnet.policies.goals.context import Context
from magnet.policies.goals.tasks import tasks_of

SIZES, TRIES = (20, 10_000), 15
VERBS = ("Create", "Delete", "Change", "Send", "Open", "Move", "Rename", "Share")
NOUNS = [w for w in wordfreq.top_n_list("en", 6000)[800:] if w.isalpha() and len(w) > 4]
SOURCE = '''def task_{number}(name: str, to: Item) -> None:
    """{wording}"""
    fill("Name", name)
    tap(to)
'''


def fill(memory: Memory, size: int, chance: random.Random) -> list[str]:
    """Returns a goal for each workflow."""
    goals = []
    with memory.writing("generated") as writer:
        for number in range(size):
            thing = " ".join(chance.sample(NOUNS, 2))
            wording = f"{chance.choice(VERBS)} the {thing} called {{name}} to {{to}}"
            source = SOURCE.format(number=number, wording=wording)
            examples = {"name": "Tea", "to": "Home"}
            writer.add_version(
                Workflow(id=f"w{number}", source=source, standing="vouched", examples=examples)
            )
            goals.append(wording.format(name="Jam", to="Work"))
    return goals


def timed(memory: Memory, goals: list[str]) -> dict:
    seconds, fitted = [], 0
    for goal in goals:
        began = perf_counter()
        fitted += bool(tasks_of(memory, goal, Context.of(goal, datetime(2024, 3, 6))))
        seconds.append(perf_counter() - began)
    return {"fitted": fitted, "median_ms": round(1000 * statistics.median(seconds), 1)}


def measure(size: int) -> dict:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch, Memory(scratch) as memory:
        goals = fill(memory, size, chance)
        kinds = {
            "exact": lambda goal: goal,
            "polite": lambda goal: f"Could you please {goal}?",
            "other_words": lambda goal: goal.replace("called", "named").replace("the ", "my "),
            "three": lambda goal: f"{goal}, then {goals[1]} and {goals[2]}",
            "refused": lambda goal: f"Secretly {goal}",
            "long": lambda goal: " ".join((goal, *chance.choices(NOUNS, k=5000))),
        }
        return {
            kind: timed(memory, list(map(reword, chance.sample(goals, TRIES))))
            for kind, reword in kinds.items()
        }


if __name__ == "__main__":
    print(json.dumps({size: measure(size) for size in SIZES}))
