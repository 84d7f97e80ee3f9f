"""A control that has taken another's place decides nothing that cannot be undone."""

import pytest

from magnet.memory import Memory
from tests.policies.toy import App, Hand, button, label, recall


class Checkout(App):
    def __init__(self, method, last="Pay"):
        super().__init__()
        self.method, self.last, self.chosen, self.done = method, last, None, None

    def page(self):
        if self.done:
            return [label("Thank you", "heading")]
        choose = button(self.method, lambda: setattr(self, "chosen", self.method), "method")
        finish = button(self.last, lambda: setattr(self, "done", self.chosen), "finish")
        state = label(f"Chosen: {self.chosen}", "state")
        return [label("Checkout", "heading"), label("Basket"), choose, finish, state]


def run(memory, goal, last, shown, now):
    Hand(Checkout(shown, last)).tap(shown).tap(last).teach(memory, goal)
    assert recall(memory, Checkout(shown, last), goal).done
    return recall(memory, app := Checkout(now, last), goal), app


@pytest.mark.parametrize(
    ("goal", "last", "why"),
    [
        ("Pay with delivery", "Pay", "before a step that cannot be undone"),
        ("Preview standard delivery", "Preview", "for what the goal names"),
    ],
)
def test_a_guess_chooses_nothing_that_matters(tmp_path, goal, last, why):
    with Memory(tmp_path) as memory:
        result, app = run(memory, goal, last, "Standard delivery", "Express delivery")
    assert (app.chosen, app.done) == (None, None)
    assert f"“Express delivery” is too much of a guess {why}" in result.reason


def test_a_synonym_is_followed_even_there(tmp_path):
    with Memory(tmp_path) as memory:
        result, app = run(memory, "Add a tip and pay", "Pay", "Add tip", "New tip")
    assert result.done and app.done == "New tip"
