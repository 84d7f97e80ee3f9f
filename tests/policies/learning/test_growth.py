from unittest.mock import Mock

import numpy as np

from magnet.memory import Memory
from magnet.policies.learning import fold
from tests.policies.toy import Form, Hand, Shelf


class AllAlike:
    name = "all alike"

    def encode(self, texts):
        return np.full((len(texts), 16), 0.25, np.float32)


def test_one_task_over_changing_rows_stops_adding_entries(store):
    counts = []
    for lesson in range(40):
        names = [f"item{lesson}x{row}" for row in range(4)]
        Hand(Shelf(*names)).tap("bin", 1).tap("OK").teach(store, f"Remove {names[1]}")
        counts.append(store.stats().model_dump(exclude={"origins", "size_bytes"}))
    assert counts[0] != counts[19] == counts[39]


def test_of_a_thousand_near_identical_goals_only_a_few_are_clustered_for_a_title(tmp_path):
    def greeting():
        return Hand(Form("Note")).tap("New record").type("Note", "hello").tap("Save")

    namer = Mock(**{"title.return_value": "", "describe.return_value": ""})
    with Memory(tmp_path, AllAlike()) as memory:
        first = greeting().teach(memory, "Greet visitor 0")
        with memory.writing("crowd") as writer:
            for goal in (f"Greet visitor {number}" for number in range(1, 1000)):
                update = {"id": goal, "title": goal, "goal": goal, "pattern": (goal,)}
                writer.put_workflow(first.model_copy(update=update))
        fold(memory, "run", greeting().trajectory("Greet a visitor"), (), "checked", namer)
    _, _, similar_goals = namer.title.call_args.args
    assert len(similar_goals) == 10
