import cProfile
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from magnet.runner.datasets.importing import origin_of
from tests.policies.toy import App, Hand, Shelf, button, label


def test_one_task_over_changing_rows_stops_adding_entries(store):
    counts = []
    for lesson in range(40):
        names = [f"item{lesson}x{row}" for row in range(4)]
        Hand(Shelf(*names)).tap("bin", 1).tap("OK").teach(store, f"Remove {names[1]}")
        counts.append(store.stats().model_dump(exclude={"origins", "size_bytes"}))
    assert counts[0] != counts[19] == counts[39]


def calls_to_learn(store, hand, goal):
    profile = cProfile.Profile()
    workflow = profile.runcall(hand.teach, store, goal)
    assert workflow.is_complete
    return sum(entry.callcount for entry in profile.getstats())


class Reader(App):
    """Each page has a field of its own."""

    def page(self):
        self.number = sum(action.action_type == "click" for action in self.actions)
        entry = self.entry(f"Answer {self.number}")
        return [label(f"Page {self.number}"), entry, button("Next", lambda: None)]


@pytest.mark.parametrize("types", [False, True])
def test_the_work_of_learning_grows_as_the_steps_do(store, types):
    def work(steps, goal):
        hand = Hand(Reader())
        for number in range(steps // (1 + types)):
            if types:
                hand.type(f"Answer {number}", f"word{number}x")
            hand.tap("Next")
        return calls_to_learn(store, hand, goal)

    work(2, "Begin the survey")
    assert work(100, "Finish the course") < 5 * work(34, "Page through the book")


def test_a_demo_keeps_the_origin_under_which_it_was_stored():
    demo = replace(Hand(Shelf("é")).tap("bin").trajectory("Remove é"), fixed=("é",))
    steps = [(step.action.model_dump_json(), step.screen.hierarchy) for step in demo.steps]
    whole = ascii((demo.goal, demo.now, "vouched", steps, *demo.fixed))
    assert origin_of(Path("d"), demo, "vouched") == f"d#{sha256(whole.encode()).hexdigest()[:8]}"
