"""Rows, questions and endings that look like the demonstrated ones, but are not."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from magnet.device import Action, Screen, Step, Trajectory
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Situation
from magnet.policies.recall import Recall
from magnet.policies.recall.labels import names
from tests.policies.toy import NOW, App, Form, Hand, Shelf, View, button, icon, label, recall, row


@pytest.mark.parametrize(
    ("named", "shown", "removes"),
    [
        ("Tea", "Tea 1.5", False),
        ("Report", "Report 2024-01-02", False),
        ("12 KB", "Tea", False),
        ("Café", "Cafe\u0301", True),
        ("Bo's", "Bo’s", True),
        ('"Tea"', "Tea", True),
    ],
)
def test_a_row_is_known_by_its_whole_name(store, named, shown, removes):
    Hand(Shelf("Call mum", "Jam")).tap("Remove").tap("OK").teach(store, "Remove Call mum")
    app = Shelf(shown, "Ham", details={"Ham": "1 KB"})
    assert recall(store, app, f"Remove {named}").done == removes
    assert app.names == (["Ham"] if removes else [shown, "Ham"])


class Index(Shelf):
    """A tap on a row opens its page, where it can be removed."""

    page_of = None

    def page(self):
        if self.page_of is None:
            return super().page()
        return [label(self.page_of, "title"), button("Remove", self.remove, "remove")]

    def row(self, name):
        return row(label(name, "name"), on_tap=lambda: setattr(self, "page_of", name))

    def remove(self):
        self.names.remove(self.page_of)
        self.page_of = None


def test_a_row_that_is_cut_short_is_opened_but_never_removed(store):
    Hand(Index("Tea", "Jam")).tap("Jam").teach(store, "Show Jam")
    Hand(Index("Tea", "Jam")).tap("Jam").tap("Remove").teach(store, "Remove Jam")
    rows = ["Tea", "Minutes of the bo…"]
    app = Index(*rows)
    assert not recall(store, app, "Remove Minutes of the board").done
    assert app.names == rows
    assert recall(store, app, "Show Minutes of the board").done
    assert app.page_of == rows[1]


@pytest.mark.parametrize(
    ("question", "agrees"),
    [
        ("Remove y.txt?", True),
        ("Remove x.txt?", False),
        ("Remove all 12 files?", False),
        ("Delete your account?", False),
    ],
)
def test_a_new_question_is_confirmed_only_if_it_is_about_the_same_thing(store, question, agrees):
    class Silent(Shelf):
        def row(self, name):
            return row(label(name, "name"), icon("Remove", lambda: self.remove(name), "bin"))

        def remove(self, name):
            self.names.remove(name)

    class Asking(Silent):
        def remove(self, name):
            self.ask(question, Cancel=None, OK=lambda: self.names.remove(name))

    Hand(Silent("a.txt", "b.txt")).tap("Remove").teach(store, "Remove a.txt")
    app = Asking("x.txt", "y.txt")
    assert recall(store, app, "Remove y.txt").done == agrees
    assert ("y.txt" not in app.names) == agrees


def noting():
    return Hand(Form("Note")).tap("New record").type("Note", "Tea").tap("Save")


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Are you sure you want to leave without saving?", "Yes"),
        ("Overwrite the other record. Are you sure?", "Yes"),
        ("Could not save", "Got_it"),
        ("Storage is full", "OK"),
    ],
)
def test_a_warning_is_left_open(store, message, answer):
    class Wary(Form):
        def keep(self):
            self.ask(message, **{answer: super().keep})

    noting().teach(store, "Add Tea")
    app = Wary("Note")
    assert not recall(store, app, "Add Jam").done
    assert app.dialog


def test_a_page_of_error_is_no_success(store):
    class Failing(Form):
        def page(self):
            return [label("Something went wrong")] if self.saved else super().page()

    noting().teach(store, "Add Tea")
    assert "Something went wrong" in recall(store, Failing("Note"), "Add Jam").reason


def test_an_error_that_was_demonstrated_is_expected(store):
    class Strict(Form):
        def page(self):
            return [label("Invalid name")] if self.saved else super().page()

    Hand(Strict("Note")).tap("New record").type("Note", "X").tap("Save").teach(store, "Try X")
    assert recall(store, Strict("Note"), "Try Y").done


def test_save_must_do_something_also_where_the_demonstration_ended_on_it(store):
    class Deaf(Form):
        def keep(self):
            pass

    learn_trajectory(
        store, "demo", Trajectory("Add Tea", tuple(noting().steps), "passed", NOW), (), "vouched"
    )
    assert recall(store, Form("Note"), "Add Jam").done
    assert not recall(store, Deaf("Note"), "Add Jam").done


def test_the_buttons_of_rows_are_not_taken_for_a_dialog_s(store):
    noting().teach(store, "Add Tea")
    app, dismissed = App(), []
    alarms = [row(label(at), button("Dismiss", lambda: dismissed.append(1))) for at in "78"]
    app.page = lambda: [app.listing(alarms)]
    assert not recall(store, app, "Add Jam").done
    assert dismissed == []


def test_a_step_that_the_goal_asks_for_is_not_optional(store):
    player = App()
    player.page = lambda: [label(f"Song {len(player.actions)}"), button("Skip", print)]
    Hand(player).tap("Skip").teach(store, "Skip this song")
    assert not recall(store, Form("Note"), "Skip this song").done


class Boxes(App):
    def __init__(self, **ticked):
        super().__init__()
        self.ticked = ticked

    def page(self):
        return [self.listing([self.row(name, on) for name, on in self.ticked.items()])]

    def row(self, name, on):
        box = View("CheckBox", "", "box", None, {"checkable": "true", "checked": str(on).lower()})
        return row(label(name, "name"), box, on_tap=lambda: self.ticked.update({name: not on}))


def test_ticking_all_leaves_a_ticked_box_ticked(store):
    Hand(Boxes(Figs=False, Kale=False)).tap("Figs").tap("Kale").teach(store, "Tick all boxes")
    app = Boxes(Oats=False, Peas=True, Rice=False)
    assert recall(store, app, "Tick all boxes").done
    assert all(app.ticked.values())


def test_a_time_that_the_app_adds_to_a_label_is_no_part_of_the_name():
    assert names("Folder Plans 10/15/2023, 15:34", "Plans", "Folder ")
    assert not names("Folder Plans 2023-10-15", "Plans", "Folder ")


def drawn(word):
    image, saved = Image.new("RGB", (540, 1200), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((270, 200), word, "black", ImageFont.load_default(40), "mm")
    image.save(saved, "PNG")
    return Screen((), 540, 1200, package="org.game", screenshot=saved.getvalue())


@pytest.mark.parametrize(("then", "action_type"), [("Level 1", "status"), ("Start", "wait")])
def test_with_no_tree_the_picture_must_change(store, then, action_type):
    tap = Step(drawn("Start"), Action(action_type="click", x=270, y=200))
    done = Step(drawn("Level 1"), Action(action_type="status", goal_status="complete"))
    learn_trajectory(store, "demo", Trajectory("Play", (tap, done), "passed"), (), "vouched")
    policy = Recall(store)
    first = Step(tap.screen, policy.decide(Situation("Play", tap.screen, ())).action)
    assert policy.decide(Situation("Play", drawn(then), (first,))).action.action_type == action_type


def test_a_row_that_is_still_listed_was_not_deleted(store):
    class Locked(Shelf):
        def ask(self, question, **answers):
            super().ask(question, **dict.fromkeys(answers))

    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").teach(store, "Remove a.txt")
    assert "still listed" in recall(store, Locked("x.txt", "y.txt"), "Remove x.txt").reason


class Finder(Index):
    def page(self):
        sought = self.fields.get("Search", "").casefold()
        rows = [self.row(name) for name in self.names if sought in name.casefold()]
        return super().page() if self.page_of else [self.entry("Search"), self.listing(rows)]


def test_the_letters_that_began_a_search_are_not_typed_for_another_name(store):
    hand = Hand(Finder("Oslo", "Rotterdam")).type("Search", "rott").tap("Rotterdam")
    hand.teach(store, "Show Rotterdam")
    app = Finder("New York", "York", "Rotterdam")
    assert recall(store, app, "Show York").done
    assert app.page_of == "York"
