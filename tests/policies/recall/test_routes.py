"""Recall when the app's route has changed, or someone else takes a step."""

from dataclasses import replace

import pytest

from magnet.device import Action, Bounds, Step
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall import Recall
from tests.policies.toy import Form, Hand, Shelf, button, icon, label, recall

GOAL = 'Note down "{}"'


@pytest.fixture
def taught(store):
    Hand(Form("Note")).tap("New record").type("Note", "hi").tap("Save").teach(
        store, GOAL.format("hi")
    )
    return store


class Tucked(Form):
    """Save has moved into a menu, beside something worse."""

    def commands(self):
        return [
            icon("More options", lambda: self.ask("", Delete=self.saved.clear, Save=self.keep), "")
        ]


def test_a_button_is_found_in_a_menu_and_the_new_route_is_kept(taught):
    app = Tucked("Note")
    first = recall(taught, app, GOAL.format("a"))
    learn_trajectory(taught, "run", first.trajectory, first.decisions, "checked")
    second = recall(taught, app, GOAL.format("b"))
    assert app.saved == [("a",), ("b",)]
    assert any("not on the screen" in decision.reason for decision in first.decisions)
    assert not any("not on the screen" in decision.reason for decision in second.decisions)


def test_a_reworded_button_is_repaired_for_every_workflow_that_uses_it(taught):
    Hand(Form("Note")).tap("New record").type("Note", "7").tap("Save").teach(taught, "Count to 7")
    first = recall(taught, Form("Note", save="Done"), GOAL.format("a"))
    assert [d.repair.look.label for d in first.decisions if d.repair] == ["Done"]
    learn_trajectory(taught, "run", first.trajectory, first.decisions, "checked")
    other = recall(taught, Form("Note", save="Done"), "Count to 9")
    assert other.done
    assert not any(decision.repair for decision in other.decisions)


def test_a_step_is_told_by_the_label_that_is_on_the_screen(taught):
    for number, word in enumerate(("Done", "Done", "Save")):
        run = recall(taught, Form("Note", save=word), GOAL.format("a"))
        assert run.decisions[-2].reason == f"Tap “{word}”"
        learn_trajectory(taught, f"run {number}", run.trajectory, run.decisions, "checked")


def test_a_failed_run_keeps_no_repair(taught):
    first = recall(taught, Form("Note", save="Done"), GOAL.format("a"))
    learn_trajectory(
        taught, "run", replace(first.trajectory, outcome="failed"), first.decisions, None
    )
    assert any(
        d.repair for d in recall(taught, Form("Note", save="Done"), GOAL.format("b")).decisions
    )


@pytest.mark.parametrize("other", ["Delete", "Discard", "Cancel", "Send"])
def test_what_stands_in_a_button_s_place_is_not_taken_for_it(taught, other):
    app = Form("Note", save=other)
    assert not recall(taught, app, GOAL.format("a")).done
    assert app.saved == []


def interrupted(question, **answers):
    """A form that asks something on Save. An answer given as True saves."""

    class Asking(Form):
        def commands(self):
            chosen = {text: self.keep if saves else None for text, saves in answers.items()}
            return [button("Save", lambda: self.ask(question, **chosen), "save")]

    return Asking("Note")


@pytest.mark.parametrize(
    ("question", "answers", "saves"),
    [
        ("Save this record?", {"No": False, "Yes": True}, True),
        ("Enjoying the app?", {"Rate": False, "Not_now": True}, True),
        ("Save and delete all older records?", {"No": False, "Yes": True}, False),
        ("That name already exists.", {"OK": True}, False),
        ("Enjoying the app?", {"Rate": False, "Not_now": False}, False),
    ],
)
def test_a_new_dialog_is_answered_only_where_that_is_safe(taught, question, answers, saves):
    app = interrupted(question, **answers)
    assert recall(taught, app, GOAL.format("a")).done == saves
    assert bool(app.saved) == saves


def test_a_dialog_in_the_demonstration_is_optional(store):
    shown = Form("Note")
    shown.ask("Take the tour?", Start=None, Skip=None)
    Hand(shown).tap("Skip").tap("New record").type("Note", "hi").tap("Save").teach(
        store, GOAL.format("hi")
    )
    app = Form("Note")
    assert recall(store, app, GOAL.format("a")).done
    assert app.saved == [("a",)]


def test_a_detour_and_a_retyped_field_are_not_learned(store):
    class Helpful(Form):
        def page(self):
            about = button("About", lambda: setattr(self, "dialog", [label("Version one")]))
            return [*super().page(), about]

    hand = Hand(Helpful("Note")).tap("About").do("navigate_back").tap("Records").tap("New record")
    hand.tap("Note").type("Note", "ho").do(
        "input_text", text="hi", clear_text=True, **hand.point("Note")
    )
    workflow = hand.tap("Save").teach(store, GOAL.format("hi"))
    assert [cue.verb for cue in workflow.cues.values()] == ["open_app", "tap", "fill", "tap"]


def test_a_step_already_done_is_skipped_but_a_filled_form_is_left_alone(taught):
    app = Form("Note")
    app.editing = True
    assert recall(taught, app, GOAL.format("a")).done
    app.editing, app.fields = True, {"Note": "somebody's draft"}
    assert not recall(taught, app, GOAL.format("b")).done
    assert (app.saved, app.fields) == ([("a",)], {"Note": "somebody's draft"})


class Wizard(Form):
    """A page that no reversible step gets past comes before the form."""

    def begin(self):
        self.ask("Which kind?", Plain=super().begin, Fancy=None)


class Plain:
    """Stands in for the planner."""

    def decide(self, situation):
        x, y = next(e for e in situation.screen.elements if e.text == "Plain").bounds.centre
        return Decision(Action(action_type="click", x=x, y=y), "model", "Plain will do")


def test_the_planner_repairs_one_stretch_and_recall_resumes(taught):
    app = Wizard("Note")
    fixed = recall(taught, app, GOAL.format("a"), planner=Plain())
    assert [decision.by for decision in fixed.decisions].count("model") == 1
    learn_trajectory(taught, "run", fixed.trajectory, fixed.decisions, "checked")
    assert recall(taught, app, GOAL.format("b")).done
    assert app.saved == [("a",), ("b",)]


def test_a_reworded_goal_costs_one_call_and_is_then_remembered(taught):
    app, asked = Form("Note"), []

    def reword(goal, workflows):
        asked.append([workflow.wording for workflow in workflows])
        return f'{workflows[0].name}("milk")'

    first = recall(taught, app, 'Make a note of "milk"', reword=reword)
    learn_trajectory(taught, "run", first.trajectory, first.decisions, "checked")
    assert recall(taught, app, 'Make a note of "eggs"', reword=reword).done
    assert (app.saved, asked) == ([("milk",), ("eggs",)], [['Note down "[note]"']])


def test_a_model_cannot_slip_in_a_value_of_its_own(taught):
    app = Form("Note")
    assert not recall(
        taught, app, 'Make a note of "milk"', reword=lambda _, known: f'{known[0].name}("gin")'
    ).done
    assert app.actions == []


@pytest.mark.parametrize(("standing", "confirm"), [("vouched", None), ("checked", "deletes")])
def test_only_what_the_user_showed_deletes_without_asking(store, standing, confirm):
    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").teach(store, "Remove a.txt", standing)
    decisions = recall(store, Shelf("c.txt", "d.txt"), "Remove d.txt").decisions
    assert [decision.confirm for decision in decisions] == [None, confirm, confirm, None]


@pytest.mark.parametrize(("tapped", "again"), [("New record", True), ("Remove", False)])
def test_a_lost_tap_is_taken_again_unless_it_cannot_be_undone(taught, tapped, again):
    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").teach(taught, "Remove a.txt")
    app, goal = (
        (Form("Note"), GOAL.format("a")) if again else (Shelf("a.txt", "b.txt"), "Remove a.txt")
    )
    hand, policy = Hand(app), Recall(taught)
    screen = app.screen()
    tap = policy.decide(Situation(goal, screen, tuple(hand.steps))).action
    history = (*hand.steps, Step(screen, tap))
    after = policy.decide(Situation(goal, app.screen(), history, problem="It may have landed."))
    assert screen.at(tap.point).label == tapped
    assert (after.action == tap) == again


def test_a_permission_request_over_an_expected_dialog_is_closed(taught):
    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").teach(taught, "Remove a.txt")
    hand = Hand(Shelf("a.txt", "b.txt")).tap("Remove")
    hand.app.ask("Let Toy see your photos?", Allow=None, Deny=None)
    request = replace(hand.app.screen(), package="com.android.permissioncontroller")
    decision = Recall(taught).decide(Situation("Remove a.txt", request, tuple(hand.steps)))
    assert decision.action == Action(action_type="navigate_back")


@pytest.mark.parametrize("reversible", [True, False])
def test_a_step_that_a_permission_request_took_is_repeated_only_if_reversible(taught, reversible):
    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").teach(taught, "Remove a.txt")
    app, goal = (Form("Note"), GOAL.format("a")) if reversible else (Shelf("a.txt"), "Remove a.txt")
    hand, policy = Hand(app), Recall(taught)
    page = app.screen()
    app.ask("Let Toy see your photos?", Allow=None, Deny=None)
    request, history = replace(app.screen(), package="com.android.permissioncontroller"), hand.steps
    for screen in page, request:
        history.append(Step(screen, policy.decide(Situation(goal, screen, tuple(history))).action))
    decision = policy.decide(Situation(goal, page, tuple(history)))
    assert decision.action == (history[1].action if reversible else None)
    assert decision.fault != reversible


def test_typing_that_a_fault_cut_off_after_its_tap_is_finished(taught):
    hand, policy, goal = Hand(Form("Note")).tap("New record"), Recall(taught), GOAL.format("a")
    screen = hand.app.screen()
    typing = policy.decide(Situation(goal, screen, tuple(hand.steps))).action
    focused = tuple(replace(element, focused=element.editable) for element in screen.elements)
    now = replace(screen, elements=focused, keyboard=Bounds(0, 1600, 1080, 2400))
    history = (*hand.steps, Step(screen, typing))
    assert typing.text == "a"
    assert (
        policy.decide(Situation(goal, now, history, problem="It may have landed.")).action == typing
    )


def test_skip_on_an_ordinary_page_is_not_a_dialog(taught):
    class Player(Form):
        def page(self):
            return [button(name, self.begin) for name in ("Play", "Skip", "Shuffle", "Repeat")]

    app = Player("Note")
    assert not recall(taught, app, GOAL.format("a")).done
    assert not app.editing


def test_a_field_that_keeps_its_old_text_is_no_success(taught):
    class Sticky(Form):
        def act(self, action):
            super().act(action)
            if action.text:
                self.fields["Note"] = "old " + action.text

    app = Sticky("Note")
    assert "does not show the text" in recall(taught, app, GOAL.format("a")).reason
    assert app.saved == []


def test_approving_a_replay_vouches_for_its_workflow_and_teaches_no_poorer_one(store):
    def form():
        return Form("First name", "Last name")

    shown = Hand(form()).tap("New record").type("First name", "Ada").type("Last name", "King")
    taught = shown.tap("Save").teach(store, "Add a record for Ada King.", "checked")
    replay = recall(store, form(), "Add a record for Cher.")
    approved = learn_trajectory(store, "approved", replay.trajectory, (), "vouched")
    assert (approved.id, approved.standing) == (taught.id, "vouched")
    assert recall(store, app := form(), "Add a record for Di Po.").done
    assert app.saved == [("Di", "Po")]


def test_an_app_that_the_goal_names_may_be_in_front_already(store):
    class Other(Form):
        name = "Atlas"

    Hand(Other()).teach(store, "Open the Atlas app")
    app = Form()
    app.opened = True
    assert recall(store, app, "Open the Toy app").done
    assert not recall(store, app, "Open the Atlas app").done


class Typing(Form):
    """Back closes the keyboard, and else leaves the page, which keeps what it holds."""

    is_typing = False

    def screen(self):
        return replace(
            super().screen(), keyboard=Bounds(0, 1800, 1080, 2400) if self.is_typing else None
        )

    def act(self, action):
        super().act(action)
        self.is_typing |= action.action_type == "input_text"

    def back(self):
        if not self.is_typing:
            self.keep()
        self.is_typing = False


def test_back_leaves_the_page_although_the_keyboard_is_open(store):
    hand = Hand(Typing("Note")).tap("New record").type("Note", "hi")
    hand.do("navigate_back").do("navigate_back").teach(store, GOAL.format("hi"))
    app = Typing("Note")
    assert recall(store, app, GOAL.format("ho")).done and app.saved == [("ho",)]


def test_a_back_that_did_nothing_is_not_learned(store):
    hand = Hand(Form("Note")).do("navigate_back").tap("New record").type("Note", "hi")
    assert "back()" not in hand.tap("Save").teach(store, GOAL.format("hi")).source


def test_a_new_route_keeps_the_parameters_that_callers_know(store):
    def teach(*hints, standing):
        hand = Hand(Form(*hints)).tap("New record").type(hints[0], "Ada").type(hints[1], "Oslo")
        return hand.tap("Save").teach(store, 'Add "Ada" from "Oslo"', standing)

    old = teach("Name", "City", standing="checked")
    new = teach("Alias", "Comment", standing="checked")
    assert '"Alias"' in new.source and new.function.signature == old.function.signature
    app, (first, second) = Form("Alias", "Comment"), old.function.types
    assert recall(store, app, f'{old.name}({first}="Bo", {second}="Rome")').done
    assert app.saved == [("Bo", "Rome")]
