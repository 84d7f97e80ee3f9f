"""Runs that passed, but began on the goal's own page or went wrong on the way."""

import pytest

from magnet.memory.packs import sharing
from magnet.policies.learning import learn_trajectory
from tests.policies.toy import App, Hand, View, button, label, recall, row


class People(App):
    """A list of people, and for each a page with a number."""

    def __init__(self, shown=None, remove="Remove"):
        super().__init__()
        self.numbers = dict.fromkeys(("Maria Lopez", "Maria Lopes", "Ada King"), "555")
        self.shown, self.remove = shown, remove

    def page(self):
        if self.shown is None:
            rows = [row(label(n, "name"), on_tap=lambda n=n: self.visit(n)) for n in self.numbers]
            return [label("People"), label(""), self.listing(rows)]
        commands = button("Save", self.keep, "save"), button(self.remove, self.drop, "remove")
        return [
            label("Person"),
            label(""),
            label(self.shown, "who"),
            self.entry("Phone"),
            *commands,
        ]

    def visit(self, name):
        self.shown, self.fields = name, {"Phone": self.numbers[name]}

    def keep(self):
        self.numbers[self.shown], self.shown = self.fields["Phone"], None

    def drop(self):
        del self.numbers[self.shown]
        self.shown = None


def setting(hand, name, number):
    hand.tap(name).do("input_text", text=number, clear_text=True, **hand.point("Phone"))
    return hand.tap("Save")


@pytest.mark.parametrize("shown", ["Maria Lopez", "Ada King"])
def test_a_run_that_began_on_someones_page_is_repeated_only_there(store, shown):
    goal = "Remove the person Maria Lopez."
    Hand(People("Maria Lopez")).tap("Remove").teach(store, goal)
    app = People(shown)
    assert recall(store, app, goal).done == (shown == "Maria Lopez")
    assert "Ada King" in app.numbers


def test_an_entry_for_the_wrong_row_is_not_repeated_and_a_clean_run_repairs_that(store):
    goal = "Set the number of {} to {}."
    hand = setting(setting(Hand(People()), "Maria Lopes", "777"), "Maria Lopes", "555")
    setting(hand, "Maria Lopez", "777").teach(store, goal.format("Maria Lopez", "777"))
    assert not recall(store, app := People(), goal.format("Ada King", "888")).done
    assert app.actions == []
    assert "Lopes" not in " ".join(sharing.export(store).texts)

    setting(Hand(People()), "Ada King", "999").teach(store, goal.format("Ada King", "999"))
    assert recall(store, app, goal.format("Maria Lopez", "888")).done
    assert list(app.numbers.values()) == ["888", "555", "555"]


def test_a_field_is_cleared(store):
    setting(Hand(People()), "Ada King", "").teach(store, "Wipe the number of Ada King.")
    assert recall(store, app := People(), "Wipe the number of Maria Lopez.").done
    assert list(app.numbers.values()) == ["", "555", "555"]


class Radios(App):
    def __init__(self, **on):
        super().__init__()
        self.on = on

    def page(self):
        def switch(name):
            state = {"checkable": "true", "checked": str(self.on[name]).lower()}
            flip = lambda: self.on.update({name: not self.on[name]})  # noqa: E731
            return row(label(name, "name"), View("Switch", "", "switch", None, state), on_tap=flip)

        return [label("Radios"), label(""), *map(switch, self.on)]


@pytest.mark.parametrize(
    ("goal", "beacon"), [("Turn the lamp off", False), ("Restart the beacon, lamp off", True)]
)
def test_a_switch_flipped_there_and_back_counts_only_if_the_goal_names_it(store, goal, beacon):
    Hand(Radios(Beacon=True, Lamp=True)).tap("Beacon").tap("Beacon").tap("Lamp").teach(store, goal)
    assert recall(store, app := Radios(Beacon=False, Lamp=True), goal).done
    assert app.on == {"Beacon": beacon, "Lamp": False}


def test_a_repair_that_only_a_check_has_seen_is_confirmed_until_the_user_approves(store):
    def run(origin, standing):
        result = recall(store, People(remove="Delete"), "Remove the person Ada King.")
        learn_trajectory(store, origin, result.trajectory, result.decisions, standing)
        return [decision.confirm for decision in result.decisions].count("deletes")

    Hand(People()).tap("Maria Lopez").tap("Remove").teach(store, "Remove the person Maria Lopez.")
    asked = [run("a", "checked"), run("b", "vouched"), run("c", "checked")]
    assert asked == [1, 1, 0]
