"""One demonstration, then other values."""

import calendar
from itertools import groupby

import pytest

from magnet.device.formats.hierarchy import parse_screen
from tests.policies.toy import App, Form, Hand, Shelf, View, button, grid, label, recall, row


def filled(app, **texts):
    hand = Hand(app).tap("New record")
    for hint, text in texts.items():
        hand.type(hint, text)
    return hand.tap(app.save)


@pytest.mark.parametrize(
    ("shown", "typed", "goal", "saved"),
    [
        ("Add Ada King.", ("Ada", "King"), "Add Mary Ann Lee.", ("Mary Ann", "Lee")),
        ("Add Ada King.", ("Ada", "King"), "Add Cher.", ("Cher", "")),
        ("Log $143.36 for Tea", ("143.36", "Tea"), "Log $1,020.50 for Rent", ("1020.50", "Rent")),
        ("Name it a_1.md", ("a_1", ".md"), "Name it b.2.txt", ("b.2", ".txt")),
        ("Due tomorrow: Tax", ("2024-03-07", "Tax"), "Due this Friday: Vet", ("2024-03-08", "Vet")),
        ("At 4pm for 30 mins", ("16:00", "16:30"), "At 9:45am for 1 hour", ("09:45", "10:45")),
        ('Shout "hey" twice', ("HEY", "HEY"), 'Shout "ho ho" twice', ("HO HO", "HO HO")),
        ("From Ada to Bo", ("Ada Bo", "x"), "From Cy to Di", ("Cy Di", "x")),
        ("Bill order 1234", ("1234", "Order 1234 paid"), "Bill order 77", ("77", "Order 77 paid")),
        (
            "新建联系人张伟，电话13800138000",
            ("张伟", "13800138000"),
            "新建联系人欧阳娜娜，电话 010-5555。",
            ("欧阳娜娜", "010-5555"),
        ),
        ("新建联系人张伟。", ("张", "伟"), "新建联系人李小龙", ("李", "小龙")),
    ],
)
def test_values_are_split_joined_and_reformatted(store, shown, typed, goal, saved):
    filled(Form("One", "Two"), One=typed[0], Two=typed[1]).teach(store, shown)
    app = Form("One", "Two")
    assert recall(store, app, goal).done
    assert app.saved == [saved]


def test_a_value_that_reads_like_a_button_is_still_only_typed(store):
    filled(Form("Note"), Note="Save").teach(store, 'Note down "Save"')
    app = Form("Note")
    assert recall(store, app, 'Note down "New record"').done
    assert app.saved == [("New record",)]


def test_a_second_demonstration_settles_where_a_name_is_split(store):
    filled(Form("One", "Two"), One="Ada", Two="King").teach(store, "Add Ada King.")
    filled(Form("One", "Two"), One="Jo", Two="van Dam").teach(store, "Add Jo van Dam.")
    app = Form("One", "Two")
    recall(store, app, "Add Li de Wit.")
    assert (app.saved, len(store.workflows())) == ([("Li", "de Wit")], 1)


def test_an_uncovered_goal_touches_nothing_and_says_what_to_do(store):
    filled(Form("Note"), Note="hi").teach(store, 'Note down "hi"')
    app = Form("Note")
    result = recall(store, app, 'Rub out "hi"')
    assert app.actions == []
    assert "magnet record" in result.reason
    assert "--model" in result.reason


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_table_in_the_goal_is_a_loop(store, rows):
    hand = Hand(Form("Item", "Cost"))
    for item, cost in (("Tea", "3"), ("Tea cosy", "3")):
        hand.tap("New record").type("Item", item).type("Cost", cost).tap("Save")
    hand.teach(store, "Add these:\nitem|cost\nTea|3\nTea cosy|3")
    table = [(f"Thing {n}", f"{n}.50") for n in range(rows)]
    app = Form("Item", "Cost")
    assert recall(store, app, "Add these:\nitem|cost\n" + "\n".join(map("|".join, table))).done
    assert app.saved == table


def removing(*names):
    hand = Hand(Shelf("a.txt", "b.txt", "c.txt"))
    for name in names:
        hand.tap("Remove", hand.app.names.index(name)).tap("OK")
    return hand


def test_the_icon_in_the_row_that_has_the_value_even_below_the_fold(store):
    removing("b.txt").teach(store, "Remove b.txt")
    others = ["my_note.txt", "note.txt.bak", *(f"{n}.txt" for n in range(12))]
    app = Shelf(*others, "note.txt")
    assert recall(store, app, "Remove note.txt").done
    assert app.names == others


@pytest.mark.parametrize("names", [("x.txt", "x.txt"), ("my_x.txt", "y.txt"), ()])
def test_two_equal_rows_or_none_are_a_reason_to_stop(store, names):
    removing("b.txt").teach(store, "Remove b.txt")
    app = Shelf(*names)
    assert not recall(store, app, "Remove x.txt").done
    assert tuple(app.names) == names


def test_a_list_in_the_goal_is_a_loop(store):
    removing("c.txt", "a.txt").teach(store, "Remove c.txt and a.txt from the shelf")
    app = Shelf(*(f"{n}.md" for n in range(12)))
    assert recall(store, app, "Remove 11.md, 0.md and 5.md from the shelf").done
    assert app.names == [f"{n}.md" for n in range(12) if n not in (0, 5, 11)]


@pytest.mark.parametrize("names", [["x"], ["x", "x", "x"], [f"{n}.md" for n in range(9)]])
def test_all_is_a_loop_until_nothing_is_left(store, names):
    removing("a.txt", "b.txt", "c.txt").teach(store, "Remove all the files")
    app = Shelf(*names)
    assert recall(store, app, "Remove all the files").done
    assert app.names == []


def test_all_is_no_loop_where_the_demonstration_left_a_row(store):
    removing("a.txt", "b.txt").teach(store, "Remove all the old files")
    app = Shelf("a.txt", "new.txt", "b.txt")
    assert not recall(store, app, "Remove all the old files").done
    assert len(app.names) == 3


def test_the_newest_needs_two_demonstrations_that_agree(store):
    goal = "Remove the newest file"
    removing("a.txt").teach(store, goal)
    app = Shelf("z.txt", "a.txt")
    assert not recall(store, app, goal).done
    assert app.actions == []
    Hand(Shelf("q.txt", "r.txt")).tap("Remove").tap("OK").teach(store, goal)
    assert recall(store, app, goal).done
    assert app.names == ["a.txt"]


def test_an_answer_is_read_from_the_row_that_has_the_value(store):
    shelf = Shelf("a.txt", "b.txt", details={"b.txt": "7 KB"})
    Hand(shelf).do("answer", text="7 KB").teach(store, "How large is b.txt?")
    app = Shelf(*(f"{n}.md" for n in range(10)), details={"9.md": "3 MB"})
    assert recall(store, app, "How large is 9.md?").done
    assert app.answer == "3 MB"


def test_a_list_is_read_to_its_end(store):
    Hand(Shelf("a.txt", "b.txt")).do("answer", text="a.txt, b.txt").teach(store, "List the files")
    names = [f"{n}.md" for n in range(15)]
    app = Shelf(*names)
    assert recall(store, app, "List the files").done
    assert app.answer == ", ".join(names)


def test_an_answer_that_stood_on_no_screen_is_never_repeated(store):
    Hand(Shelf("a.txt", "b.txt")).do("answer", text="two").teach(store, "Count the files")
    app = Shelf("a.txt")
    assert not recall(store, app, "Count the files").done
    assert app.answer is None


class Quiz(Form):
    def __init__(self, shown):
        super().__init__("Reply")
        self.shown = shown

    def commands(self):
        return [label(self.shown, "shown"), *super().commands()]


def test_text_is_read_and_then_typed_but_never_taken_for_a_secret(store):
    filled(Quiz("Kx81"), Reply="Kx81").teach(store, "Enter the code")
    app = Quiz("{secret:HOME}")
    assert recall(store, app, "Enter the code").done
    assert app.saved == [("{secret:HOME}",)]


def test_a_number_that_was_worked_out_is_not_repeated_for_another_sum(store):
    filled(Quiz("3 + 4"), Reply="7").teach(store, "Solve it")
    app = Quiz("5 + 1")
    assert not recall(store, app, "Solve it").done
    assert app.saved == []


def test_demonstrations_that_type_different_unexplained_text_refute_each_other(store):
    filled(Quiz("sky"), Reply="blue").teach(store, "Name its colour")
    filled(Quiz("grass"), Reply="green").teach(store, "Name its colour")
    app = Quiz("snow")
    assert "do not explain" in recall(store, app, "Name its colour").reason
    assert app.actions == []


def test_a_secret_in_the_goal_is_typed_as_a_reference(store):
    filled(Form("Pin"), Pin="x1y2").teach(store, "Unlock with x1y2")
    app = Form("Pin")
    recall(store, app, "Unlock with {secret:PIN}")
    assert app.saved == [("<PIN>",)]


class Month(App):
    """Weeks start on Monday, and the days have no labels."""

    def __init__(self):
        super().__init__()
        self.month, self.picked = 3, None

    def page(self):
        if self.picked:
            return [label(f"{self.picked:%B} {self.picked.day}", "day")]
        days = calendar.Calendar().itermonthdates(2024, self.month)
        cells = [View("View", "", "cell", lambda d=d: setattr(self, "picked", d)) for d in days]
        turn = button("Next month", lambda: setattr(self, "month", self.month + 1))
        return [row(label(calendar.month_name[self.month], "month"), turn), grid(cells, 7)]


@pytest.mark.parametrize(("said", "day"), [("tomorrow", "03-07"), ("May 1", "05-01")])
def test_a_date_is_picked_from_a_grid_without_labels(store, said, day):
    Hand(Month()).tap("cell", 4 + 11).teach(store, "Show 2024-03-12")
    app = Month()
    assert recall(store, app, f"Show {said}").done
    assert str(app.picked) == f"2024-{day}"


class Keypad(App):
    def page(self):
        def press(key):
            self.fields["keys"] = self.fields.get("keys", "") + key

        keys = [
            button(key, lambda k=key: press(k), f"key_{'abcdefghij'[int(key)]}")
            for key in "1234567890"
        ]
        return [label(self.fields.get("keys", "-") + " s", "display"), grid(keys, 3)]


def test_numbers_are_entered_key_by_key(store):
    Hand(Keypad()).tap("5").tap("0").tap("7").teach(store, "Time 5 minutes and 7 seconds")
    app = Keypad()
    assert recall(store, app, "Time 12 minutes and 30 seconds").done
    assert app.fields["keys"] == "1230"


def test_digits_that_were_left_on_a_keypads_display_are_no_success(store):
    Hand(Keypad()).tap("5").tap("0").tap("7").teach(store, "Time 5 minutes and 7 seconds")
    app = Keypad()
    app.fields["keys"] = "9"
    assert "display does not show" in recall(store, app, "Time 12 minutes and 30 seconds").reason


def test_leading_zeros_that_a_keypad_ignores_are_pressed_once(store):
    class Shifting(Keypad):
        def page(self):
            self.fields["keys"] = self.fields.get("keys", "").lstrip("0")
            return super().page()

    Hand(Shifting()).tap("5").tap("0").tap("7").teach(store, "Time 5 minutes and 7 seconds")
    app = Shifting()
    assert recall(store, app, "Time 0 minutes and 4 seconds").done
    assert (app.fields["keys"], len(app.actions)) == ("4", 3)


class Bins(Shelf):
    def row(self, name):
        def remove():
            self.ask("Remove it?", Cancel=None, OK=lambda: self.names.remove(name))

        return row(label(name, "name"), on_tap=remove)


@pytest.mark.parametrize(("goal", "left"), [("Remove all named {}", 0), ("Remove both {} rows", 3)])
def test_the_demonstrations_own_example_row_is_never_removed(store, goal, left):
    hand = Hand(Bins("Tea", "Jam", "Tea")).tap("Tea").tap("OK").tap("Tea").tap("OK")
    hand.teach(store, goal.format("Tea"))
    app = Bins("Tea", "Cab", "Cabin", *"uvwxyz", "Cab", "Cab")
    assert recall(store, app, goal.format("Cab")).done == (left == 0)
    assert {"Tea", "Cabin"} <= set(app.names) and app.names.count("Cab") == left


def test_a_place_in_a_list_is_read_only_while_the_list_is_as_long_as_those_shown(store):
    for names in ("my hello", "what?"), ("my thanks", "pardon?"):
        Hand(Bins(*names)).do("answer", text=names[0]).teach(store, "What did I say?")
    assert recall(store, app := Bins("my bye", "eh?"), "What did I say?").done
    assert app.answer == "my bye"
    assert "in doubt" in recall(store, Bins("a code", "my bye", "eh?"), "What did I say?").reason


@pytest.mark.parametrize(
    ("detail", "is_read"), [("Party .. at 8", False), ("See you ...", False), ("Wait… no.", True)]
)
def test_text_whose_emoji_the_phone_has_lost_is_not_passed_on(store, detail, is_read):
    shelf = Shelf("a.txt", "b.txt", details={"b.txt": "7 KB"})
    Hand(shelf).do("answer", text="7 KB").teach(store, "What is in b.txt?")
    app = Shelf("c.txt", "d.txt", details={"d.txt": detail})
    recall(store, app, "What is in d.txt?")
    assert app.answer == (detail if is_read else None)


class Lamp(App):
    def __init__(self, on, stiff=False):
        super().__init__()
        self.on, self.stiff = on, stiff

    def page(self):
        state = {"checkable": "true", "checked": str(self.on).lower()}
        flip = lambda: setattr(self, "on", self.on == self.stiff)  # noqa: E731
        return [row(label("Lamp", "name"), View("Switch", "", "switch", None, state), on_tap=flip)]


@pytest.mark.parametrize("on", [False, True])
def test_a_switch_is_set_not_toggled(store, on):
    Hand(Lamp(False)).tap("Lamp").teach(store, "Turn the lamp on")
    app = Lamp(on)
    assert recall(store, app, "turn the lamp on.").done
    assert app.on
    assert recall(store, app, "Turn the lamp off").done
    assert not app.on


def test_a_switch_that_does_not_move_is_no_success_and_is_tapped_once(store):
    Hand(Lamp(False)).tap("Lamp").teach(store, "Turn the lamp on")
    app = Lamp(False, stiff=True)
    assert "did not move" in recall(store, app, "Turn the lamp on").reason
    assert [action.action_type for action in app.actions].count("click") == 1


def test_an_item_that_was_scrolled_past_is_looked_for_above(store):
    removing("c.txt", "a.txt").teach(store, "Remove c.txt, a.txt")
    app = Shelf(*(f"{n}.md" for n in range(40)))
    assert recall(store, app, "Remove 8.md, 0.md").done
    ways = [way for way, _ in groupby(action.direction for action in app.actions) if way]
    assert ways == ["up", "down", "up", "up"]  # through the list once, then up to each row


def test_one_value_that_named_two_rows_in_turn_explains_neither(store):
    first, second = (Shelf("Ann", "Bo", details={"Ann": text}) for text in ("Morning", "Evening"))
    hand = Hand(first).tap("Remove")
    hand.app, second.opened = second, True
    hand.tap("Remove").teach(store, "Flag two posts by Ann")
    app = Shelf("Cy", "Di")
    assert not recall(store, app, "Flag two posts by Cy").done
    assert app.actions == []


class Chips(Form):
    def __init__(self):
        super().__init__("Note")
        self.colour = "Red"

    def commands(self):
        chips = [button(c, lambda c=c: setattr(self, "colour", c), "chip") for c in ("Red", "Blue")]
        for chip in chips:
            chip.attributes["selected"] = str(chip.text == self.colour).lower()
        return [*chips, *super().commands()]


def test_picking_what_is_already_selected_need_change_nothing(store):
    Hand(Chips()).tap("New record").tap("Blue").tap("Save").teach(store, "Add a Blue record")
    app = Chips()
    assert recall(store, app, "Add a Red record").done
    assert (app.colour, len(app.saved)) == ("Red", 1)


def test_a_row_under_a_floating_button_is_scrolled_clear(store):
    class Floating(Shelf):
        def screen(self):
            shown = super().screen()
            wide = (
                '<node class="android.widget.Button" clickable="true" bounds="[0,720][1080,840]"/>'
            )
            covered = shown.hierarchy.replace("</node></hierarchy>", f"{wide}</node></hierarchy>")
            return shown if self.dialog else parse_screen(covered, size=(1080, 2400))

    removing("b.txt").teach(store, "Remove b.txt")
    app = Floating(*(f"{n}.md" for n in range(12)))
    assert recall(store, app, "Remove 5.md").done
    assert "5.md" not in app.names and len(app.names) == 11
    bin_tap = next(action for action in app.actions if action.action_type == "click")
    assert not 720 <= bin_tap.y < 840
