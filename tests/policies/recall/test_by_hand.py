"""Functions written by hand run with an empty memory: each call of the language, on toy apps."""

import textwrap

import pytest

from magnet.memory.store.function_files import by_hand
from magnet.policies.learning import check
from tests.policies.toy import App, Form, Shelf, View, button, grid, icon, label, recall, row

BOOKS = [f"Book {letter}" for letter in "ABCDEFGHIJKLMN"]


@pytest.fixture
def run(store):
    """The body begins on line 4."""

    def run(app, body):
        head = 'def task() -> None:\n    """Do it"""\n    open_app("Toy")\n'
        workflow = by_hand("task", f"{head}{textwrap.indent(body, '    ')}\n")
        assert check(workflow, store, []) is None
        with store.writing("a file") as writer:
            writer.add_version(workflow)
        return recall(store, app, "Do it")

    return run


@pytest.mark.parametrize(
    ("how", "gone"),
    [
        ('beside="Book B"', "Book B"),
        ('beside="Book M"', "Book M"),
        ("nth=2", "Book B"),
        ("nth=-1", "Book N"),
    ],
)
def test_tap_picks_by_row_or_by_place(run, how, gone):
    result = run(app := Shelf(*BOOKS), f'tap("Remove", {how})\ntap("OK")')
    assert result.done, result.reason
    assert set(BOOKS) - set(app.names) == {gone}


@pytest.mark.parametrize(
    "call",
    [
        'tap("Remove")',
        'tap("Remove", beside="Book")',
        'tap("Burn")',
        'tap("Remove", nth=9)',
    ],
)
def test_a_control_that_is_ambiguous_or_missing_stops_at_its_line(run, call):
    result = run(app := Shelf(*BOOKS), call)
    assert not result.done and "line 4" in result.reason
    assert "click" not in {action.action_type for action in app.actions}


def test_fill_replaces_appends_and_types_a_secret(run):
    body = """tap("Skip", optional=True)
tap("New record")
fill("Name", "Bo")
fill("Name", "Ada")
fill("Name", " King", append=True)
fill("City", read("Name").upper())
fill("PIN", secret("PIN"))
tap("Save")"""
    result = run(app := Form("Name", "City", "PIN"), body)
    assert result.done and app.saved == [("Ada King", "ADA KING", "<PIN>")], result.reason


class Panel(App):
    def __init__(self, stuck=False):
        super().__init__()
        self.on, self.stuck, self.size = {"Lamp": True, "Fan": False}, stuck, None

    def page(self):
        sizes = [button(size, lambda size=size: setattr(self, "size", size)) for size in "SML"]
        return [label("Panel", "heading"), *map(self.switch, self.on), grid(sizes, 3)]

    def switch(self, name):
        def flip():
            self.on[name] ^= not self.stuck

        state = {"checkable": "true", "checked": str(self.on[name]).lower()}
        return row(label(name, "name"), View("Switch", "", "switch", None, state), on_tap=flip)


@pytest.mark.parametrize("stuck", [False, True])
def test_set_switch_touches_only_what_differs_and_reads_it_back(run, stuck):
    result = run(app := Panel(stuck), 'set_switch("Lamp", True)\nset_switch("Fan", True)')
    assert (result.done, app.on) == (not stuck, {"Lamp": True, "Fan": not stuck})


def test_set_value_picks_an_option(run):
    assert run(app := Panel(), 'set_value("", "M")').done and app.size == "M"


def test_rows_reads_a_scrolling_list_to_its_end(run):
    assert run(app := Shelf(*BOOKS), 'answer(", ".join([row.name for row in rows()]))').done
    assert app.answer == ", ".join(BOOKS)


def test_rows_can_be_acted_on_while_the_list_shrinks(run):
    app = Shelf(*BOOKS, details=dict.fromkeys(("Book A", "Book H", "Book N"), "0 KB"))
    result = run(
        app, 'for row in rows(showing="0 KB"):\n    tap("Remove", beside=row)\n    tap("OK")'
    )
    assert result.done, result.reason
    assert set(BOOKS) - set(app.names) == set(app.details)


def test_no_list_is_not_an_empty_one(run):
    assert not run(app := Form("Note"), "answer(str(len(rows())))").done and app.answer is None


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ('read("Book B")', "7 MB"),
        ('read("detail", beside="Book B", between=("", " MB"))', "7"),
        ('str([shows("Book B"), shows("Boo"), shows("Book Z")])', "[True, False, False]"),
        ('now().strftime("%A")', "Wednesday"),
    ],
)
def test_it_answers_with_what_it_reads(run, asked, answer):
    result = run(app := Shelf(*BOOKS[:3], details={"Book B": "7 MB"}), f"answer({asked})")
    assert result.done and app.answer == answer, result.reason


@pytest.mark.parametrize(
    ("call", "holds"),
    [
        ('expect("Book N")', True),
        ('expect("Book Z")', False),
        ('expect("7 MB", beside="Book B")', True),
        ('expect("7 MB", beside="Book A")', False),
        ('expect_not("Book Z")', True),
        ('expect_not("Book N")', False),
    ],
)
def test_a_check_that_does_not_hold_fails_the_run_and_cannot_be_caught(run, call, holds):
    app = Shelf(*BOOKS, details={"Book B": "7 MB"})
    result = run(app, f'try:\n    {call}\nexcept Exception:\n    pass\nanswer("Done")')
    assert (result.done, result.decisions[-1].failed, bool(app.answer)) == (holds, not holds, holds)


def test_keys_and_gestures_reach_the_phone(run):
    body = 'long_press("Book B")\nswipe("left", "Book C")\nenter()\nback()\nhome()'
    assert run(app := Shelf(*BOOKS[:3]), body).done
    assert [action.action_type for action in app.actions[1:]] == [
        *("long_press", "swipe"),
        *("keyboard_enter", "navigate_back", "navigate_home"),
    ]


def test_an_app_is_opened_on_its_first_page(run):
    class Deep(Shelf):
        is_deep = True

        def page(self):
            detail = [icon("Navigate up", self.back, "up"), self.listing([self.row("Mobile")])]
            return detail if self.is_deep else super().page()

        def back(self):
            self.is_deep = False

    assert run(app := Deep("Ada", "Bob"), 'answer(" ".join([r.name for r in rows()]))').done
    assert app.answer == "Ada Bob"


def test_the_notice_in_an_empty_list_is_no_row(run):
    class Empty(Shelf):
        def page(self):
            return [self.listing([label("Nothing here yet")])]

    assert run(app := Empty(), "answer(str(len(rows())))").done
    assert app.answer == "0"


@pytest.mark.parametrize(("place", "answer"), [(0, "Book A"), (1, None)])
def test_a_row_whose_emoji_the_phone_has_lost_is_not_passed_on(run, place, answer):
    run(app := Shelf("Book A", "Party .. list"), f"answer(rows()[{place}].name)")
    assert app.answer == answer
