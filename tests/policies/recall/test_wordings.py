"""Goals as people word them: what is done, and what is refused."""

from dataclasses import replace

import pytest

from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Decision
from tests.policies.toy import Form, Hand, Shelf, recall


def saved(store, shown, records, goal, hints=("One", "Two", "Three")):
    """What a form holds after `goal`, once `shown` was demonstrated by typing the records."""
    hints = hints[: len(records[0])]
    hand = Hand(Form(*hints))
    for record in records:
        hand.tap("New record")
        for hint, text in zip(hints, record, strict=True):
            hand.type(hint, text)
        hand.tap("Save")
    hand.teach(store, shown)
    app = Form(*hints)
    assert recall(store, app, goal).done == bool(app.actions)
    return app.saved


@pytest.mark.parametrize(
    ("shown", "typed", "goal"),
    [
        ("Add a note called Tea", ("Tea",), "Add a note called Work and pin it"),
        ("Add a note called Tea", ("Tea",), "Add a note called Work & delete Old"),
        ("Add a note called Tea", ("Tea",), "Add a note called Work in the Archive folder"),
        ("Add a note called Tea", ("Tea",), "Add a note called Work (don't save it)"),
        ("Add a note saying buy tea", ("buy tea",), "Add a note saying go out unless it exists"),
        ("Note: tea", ("tea",), "Note: jam and pin it"),
        ("Add Ada King.", ("Ada", "King"), "Add a new alarm."),
        ("Add Ada King.", ("Ada", "King"), "Add Bo Li as a favourite."),
        ("Ada is my friend", ("Ada",), "Do not say Bo is my friend"),
        ("Ada 555", ("Ada", "555"), "Call Bo 555"),
        ("新建笔记购物", ("购物",), "新建笔记工作，不要保存"),
        ("新建笔记购物", ("购物",), "新建笔记工作并置顶"),
        ("Log $5.20 for Tea", ("5.20", "Tea"), "Log -5 for Tea"),
        ("Log $5.20 for Tea", ("5.20", "Tea"), "Log €5 for Tea"),
        ("Wake me at 4pm", ("16:00",), "Wake me at 晚上12点"),
        ("明天提醒", ("2024-03-07",), "下周五提醒"),
        ("Add Bo. Bo's number is 5.", ("Bo", "5"), "Add Cy. Bo's number is 7."),
    ],
)
def test_a_goal_that_says_something_else_is_refused(store, shown, typed, goal):
    assert saved(store, shown, [typed], goal) == []


@pytest.mark.parametrize(
    ("shown", "typed", "goal", "expected"),
    [
        ("Add Tea", ("Tea",), "Add Trip to Rome.", ("Trip to Rome",)),
        ("Add Tea", ("Tea",), 'Add "wash it and dry it".', ("wash it and dry it",)),
        ("Add buy tea", ("buy tea",), "Add go to the shop", ("go to the shop",)),
        ("Add a.txt", ("a.txt",), "Add my plans.txt", ("my plans.txt",)),
        ("Say: hi", ("hi",), "Say: Come if you can.", ("Come if you can.",)),
        ("新建笔记购物", ("购物",), "新建笔记「工作」。", ("工作",)),
        ("把“牛奶”记下", ("牛奶",), "把「鸡蛋」记下", ("鸡蛋",)),
        ("明天提醒", ("2024-03-07",), "周五提醒", ("2024-03-08",)),
        ("Add a note named note", ("note",), "Add a note named b", ("b",)),
        ("Add a note named a", ("a",), "Add a note named b", ("b",)),
        ("Add Bo. Bo's number is 5.", ("Bo", "5"), "Add Cy. Cy's number is 7.", ("Cy", "7")),
        ("add ada king", ("Ada", "King"), "add jo-ann  li", ("Jo-Ann", "Li")),
        ("React 🎉 to Bo", ("🎉", "Bo"), "React 👍 to Cy", ("👍", "Cy")),
    ],
)
def test_a_value_is_read_as_it_was_meant(store, shown, typed, goal, expected):
    assert saved(store, shown, [typed], goal) == [expected]


def test_equal_values_are_told_apart_by_the_fields_names(store):
    shown, goal = "Set height 5 and width 5", "Set height 7 and width 9"
    assert saved(store, shown, [("5", "5")], goal, ("Width", "Height")) == [("9", "7")]


def test_equal_values_that_nothing_tells_apart_wait_for_different_ones(store):
    def show(count, price):
        hand = Hand(Form("Price", "Quantity")).tap("New record").type("Price", price)
        hand.type("Quantity", count).tap("Save").teach(store, f"List {count} tickets at {price}")
        return recall(store, app := Form("Price", "Quantity"), "List 2 tickets at 90"), app.saved

    result, kept = show("5", "5")
    assert "says “5” twice" in result.reason and not kept
    assert show("3", "40")[1] == [("90", "2")]


@pytest.mark.parametrize(
    ("shown", "goal", "items"),
    [
        ("Add:\n1. milk\n2. eggs", "Add:\r\n1. ham\r\n2. tea\r\n3. jam", "ham tea jam"),
        ("Add:\n- milk\n- eggs", "Add:\n- ham", "ham"),
        ('Add "milk" and "eggs"', "Add “ham”, “tea” and “jam”", "ham tea jam"),
        ("Add milk, eggs", "Add ham, tea and jam.", "ham tea jam"),
        ("添加milk、eggs", "添加茶、米和面", "茶 米 面"),
        ("Add milk and eggs", "Add tea and delete jam", ""),
        ("Add milk and eggs", "Add tea and pin it", ""),
        ("Add milk and eggs", "Add tea but not jam", ""),
    ],
)
def test_lists_in_each_style(store, shown, goal, items):
    assert saved(store, shown, [("milk",), ("eggs",)], goal) == [(item,) for item in items.split()]


def test_rows_may_be_shown_in_another_order_than_the_goal_s(store):
    hand = Hand(Shelf("a.txt", "b.txt", "c.txt")).tap("Remove").tap("OK").tap("Remove").tap("OK")
    hand.teach(store, "Remove b.txt and a.txt")
    app = Shelf("w.md", "x.md", "y.md", "z.md")
    assert recall(store, app, "Remove z.md, w.md and x.md").done
    assert app.names == ["y.md"]


@pytest.mark.parametrize("goal", ["Remove all the old files", "Remove all files larger than 5 KB"])
def test_all_of_some_kind_is_not_every_row(store, goal):
    Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK").tap("Remove").tap("OK").teach(store, goal)
    app = Shelf("a.txt", "new.txt")
    assert not recall(store, app, goal).done
    assert app.names == ["a.txt", "new.txt"]


def test_a_goal_in_other_words_is_told_the_wording_that_memory_knows(store):
    assert "memory holds none" in recall(store, Form("Name"), "Make a note named Jam").reason
    saved(store, "Add a note called Tea", [("Tea",)], "Add a note called Jam", hints=("Name",))
    reason = recall(store, Form("Name"), "Jot a note called Jam").reason
    assert "the nearest wording is “Add a note called [name]”" in reason
    assert "nearest" not in recall(store, Form("Name"), "Turn wifi off").reason


@pytest.mark.parametrize(
    ("said", "typed", "goal", "expected"),
    [
        ("$8.00", "8.00", "1,200.00", "1200.00"),
        ("$8.00", "8", "$12.50", "12.50"),
        ("1,200.00", "1200", "$9.00", "9"),
        ("5.20", "5.20", "$1,200.00", "1200.00"),
    ],
)
def test_an_amount_is_typed_as_a_plain_figure(store, said, typed, goal, expected):
    records = saved(store, f"Log {said} for Tea", [(typed, "Tea")], f"Log {goal} for Jam")
    assert records == [(expected, "Jam")]


def test_several_tasks_run_in_order_and_teach_nothing_new(store):
    saved(store, "Add a note called Tea", [("Tea",)], "Add a note called Jam", hints=("Name",))
    app = Form("Name")
    result = recall(store, app, "Create a note named Rye, then add_note(name='Oat'); add note Pea")
    assert result.done and app.saved == [("Rye",), ("Oat",), ("Pea",)]
    learn_trajectory(store, "run", result.trajectory, result.decisions, "checked")
    assert len(store.workflows()) == 1
    app = Form("Name")
    assert "fits “eat it”, so" in recall(store, app, "Add a note called Rye, then eat it").reason
    assert app.actions == []


def test_a_new_route_for_a_reworded_goal_is_kept_under_the_known_wording(store):
    saved(store, "Add a note called Tea", [("Tea",)], "Add a note called Jam", hints=("Name",))
    hand = Hand(Form("Name", "Tag")).tap("New record").type("Name", "Rye").type("Tag", "x")
    shown = hand.tap("Save").trajectory("Please create a note named Rye")
    known = store.workflows()[0]
    decisions = [Decision(step.action, "model", "") for step in shown.steps]
    decisions[0] = replace(decisions[0], by="recall", workflow=known.id)
    learn_trajectory(store, "run", shown, decisions, "vouched")
    assert {workflow.wording for workflow in store.workflows()} == {known.wording}
    assert any('"Tag"' in workflow.source for workflow in store.workflows())


def test_figures_are_read_in_the_order_that_was_shown(store):
    shown, goal = ("Note 09/30/2010", [("2010-09-30",)]), "Note 02/03/2019"
    assert saved(store, *shown, goal) == [("2019-02-03",)]


@pytest.mark.parametrize(("goal", "expected"), [("12/21/2016", [("21",)]), ("05/21/2016", [])])
def test_a_month_that_no_step_enters_stays_fixed(store, goal, expected):
    assert saved(store, "Note 12/16/2016", [("16",)], f"Note {goal}") == expected
