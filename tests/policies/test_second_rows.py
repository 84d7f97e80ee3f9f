"""A model's pick of a row, for something that cannot be undone, where the list goes out of view."""

import pytest

from magnet.device import Action
from magnet.memory import Memory
from magnet.memory.search.encoder import NgramEncoder
from magnet.policies.protocol import Decision
from tests.policies.toy import Shelf, recall

OTHERS = [f"file{number}.txt" for number in range(14)]


class Hasty:
    """Removes the first a.txt in view, and gives up when it is refused."""

    def __init__(self):
        self.situations = []

    def decide(self, situation):
        self.situations.append(situation)
        if situation.refused:
            return Decision(None, "model", situation.problem)
        return Decision(self.action(situation), "model", "So I think.")

    def action(self, situation):
        elements, done = situation.screen.elements, len(situation.history)
        if done == 0:
            return Action(action_type="open_app", app_name="Toy")
        if done == 3:
            return Action(action_type="status", goal_status="complete")
        at = [e.label for e in elements].index("a.txt" if done == 1 else "OK")
        x, y = elements[at + 2 * (done == 1)].bounds.centre
        return Action(action_type="click", x=x, y=y)


def remove(tmp_path, names):
    app, model = Shelf(*names), Hasty()
    with Memory(tmp_path, NgramEncoder()) as memory:
        return recall(memory, app, "Delete a.txt", model), app, model


def test_a_second_row_out_of_view_is_found_and_the_model_is_told(tmp_path):
    result, app, _ = remove(tmp_path, ["a.txt", *OTHERS, "a.txt"])
    assert not result.done and "2 rows of this list are called “a.txt”" in result.reason
    assert app.names.count("a.txt") == 2


@pytest.mark.parametrize("place", [0, 3, 5])
def test_the_only_such_row_is_touched_and_the_model_is_asked_no_more(tmp_path, place):
    result, app, model = remove(tmp_path, [*OTHERS[:place], "a.txt", *OTHERS[place:]])
    assert result.done and app.names == OTHERS
    assert [len(situation.history) for situation in model.situations] == [0, 1, 2, 3]
    assert "scroll" in [action.action_type for action in app.actions]


def test_a_list_that_is_all_in_view_costs_no_step(tmp_path):
    _, app, _ = remove(tmp_path, ["a.txt", "b.txt"])
    assert [action.action_type for action in app.actions] == ["open_app", "click", "click"]


def test_a_list_without_end_is_left_to_the_model(tmp_path):
    result, app, _ = remove(tmp_path, ["a.txt", *(f"post {number}" for number in range(200))])
    assert "could not be looked through" in result.reason and "a.txt" in app.names
