"""Learning never harms what worked."""

from dataclasses import replace

import pytest

from magnet.memory.store import catalog, corrections
from magnet.memory.store.function_files import by_hand
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Decision
from tests.policies.toy import Form, Hand, View, button, label, recall, row


def noting(text, app=None):
    app = app or Form("Note")
    return Hand(app).tap("New record").type("Note", text).tap(app.save)


def by_a_model(store, hand, goal, standing="checked"):
    run = hand.trajectory(goal)
    decisions = [Decision(step.action, "model", "Scripted.") for step in run.steps]
    return learn_trajectory(store, f"run {store.digest()}", run, decisions, standing)


def saved(store, goal, app=None):
    app = app or Form("Note")
    result = recall(store, app, goal)
    assert result.done, result.reason
    return app.saved


@pytest.mark.parametrize("typed", ["Buy milk", "Buy Milk", "buy milk.", "Milk"])
def test_a_run_that_reworded_a_note_leaves_a_vouched_workflow(store, typed):
    shown = noting("call mum").teach(store, "Note call mum")
    by_a_model(store, noting(typed), "Note buy milk")
    assert store.workflows() == [shown]
    assert saved(store, "Note pay rent") == [("pay rent",)]


def test_nor_does_it_displace_a_function_written_by_hand(store):
    source = '''def note(text: str) -> None:
    """Note {text}"""
    open_app("Toy")
    tap("New record")
    fill("Note", text)
    tap("Save")
'''
    with store.writing("a file") as writer:
        writer.add_version(by_hand("mine", source))
    by_a_model(store, noting("Buy milk"), "Note buy milk")
    assert [workflow.id for workflow in store.workflows()] == ["mine"]


def test_a_recording_in_which_a_typo_was_corrected_leaves_a_working_workflow(store):
    noting("call mum").teach(store, "Note call mum")
    hand = Hand(Form("Note")).tap("New record").type("Note", "buy mlik")
    hand.do("input_text", text="buy milk", clear_text=True, **hand.point("Note"))
    hand.tap("Save").teach(store, "Note buy milk")
    assert len(store.workflows()) == 1
    assert saved(store, "Note pay rent") == [("pay rent",)]


@pytest.mark.parametrize("goals", [("Greet", "Greet"), ("Note good morning",) * 2])
def test_a_second_recording_corrects_the_typo_of_the_first(store, goals):
    noting("good mornign").teach(store, goals[0])
    noting("good morning").teach(store, goals[1])
    assert saved(store, goals[1]) == [("good morning",)]


@pytest.mark.parametrize("again", ["call mum", "buy milk"])
def test_a_recording_that_forgot_save_is_displaced(store, again):
    Hand(Form("Note")).tap("New record").type("Note", "call mum").teach(store, "Note call mum")
    for number in range(3):  # it has been used, and so ranks high
        run = recall(store, Form("Note"), f"Note item {number}")
        learn_trajectory(store, f"run {number}", run.trajectory, run.decisions, "checked")
    noting(again).teach(store, f"Note {again}")
    assert saved(store, "Note pay rent") == [("pay rent",)]
    assert [workflow.version for workflow in store.workflows()] == [2]


def test_history_holds_every_version_and_any_comes_back(store):
    first = noting("hello").teach(store, "Greet")
    noting("good day").teach(store, "Greet")
    history = catalog.versions(store, first.id)
    assert [(one.workflow.version, one.is_current) for one in history] == [(2, True), (1, False)]
    assert history[1].workflow == first

    corrections.restore(store, first.id)
    assert saved(store, "Greet") == [("hello",)]
    assert noting("hi there").teach(store, "Greet").version == 3
    corrections.restore(store, first.id, 2)
    assert saved(store, "Greet") == [("good day",)]


def trusted(store, workflow):
    targets = [store.target(id) for id in workflow.target_ids()]
    return catalog.workflows(store, workflow.id), targets, len(store.recordings(workflow.id))


@pytest.mark.parametrize("save", ["Save", "Done"])
def test_an_unverified_run_changes_no_trusted_workflow_or_target(store, save):
    workflow = noting("one").teach(store, "Note one")
    before = trusted(store, workflow)
    run = recall(store, Form("Note", save=save), "Note two")
    assert run.done and any(decision.repair for decision in run.decisions) == (save == "Done")
    learn_trajectory(
        store, "run", replace(run.trajectory, outcome="unverified"), run.decisions, "unverified"
    )
    by_a_model(store, noting("three", Form("Note", save=save)), "Note three", "unverified")
    by_a_model(store, noting("four", Form("Note", save=save)), "Jot four down", "unverified")
    assert trusted(store, workflow) == before


class Starred(Form):
    def __init__(self, on):
        super().__init__("Note")
        self.on = on

    def commands(self):
        state = {"checkable": "true", "checked": str(self.on).lower()}
        switch = View("Switch", "", "switch", None, state)
        star = row(label("Reminder", "name"), switch, on_tap=self.flip)
        return [star, button("Save", self.keep, "save")]

    def flip(self):
        self.on = not self.on


@pytest.mark.parametrize("earlier", [None, "checked", "vouched"])
def test_a_run_that_found_the_switch_right_teaches_no_workflow_without_that_step(store, earlier):
    goal = "Note {} and turn the reminder on"
    if earlier:
        hand = Hand(Starred(on=False)).tap("New record").type("Note", "call mum")
        hand.tap("Reminder").tap("Save").teach(store, goal.format("call mum"), earlier)
    by_a_model(store, noting("buy milk", Starred(on=True)), goal.format("buy milk"))
    assert saved(store, goal.format("pay rent"), app := Starred(on=False)) == [("pay rent",)]
    assert app.on
