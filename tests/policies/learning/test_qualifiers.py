"""What a goal says of its rows and switches is tested, or nothing is changed."""

import pytest

from tests.policies.toy import App, Form, Hand, View, icon, label, recall, row


class Inbox(App):
    """Each row is given as its cells, with bars between."""

    def __init__(self, *rows):
        super().__init__()
        self.rows = list(rows)

    def page(self):
        return [
            label("Messages", "heading"),
            label("Compose"),
            self.listing([*map(self.row, self.rows)]),
        ]

    def row(self, cells):
        def delete():
            self.ask("Delete it?", Cancel=None, OK=lambda: self.rows.remove(cells))

        texts = map(label, cells.split("|"), ("name", "detail", "state"))
        return row(*texts, icon("Delete", delete, "bin"))


def teach(store, goal, rows, *places):
    hand = Hand(Inbox(*rows))
    for place in places:
        hand.tap("Delete", place).tap("OK")
    hand.teach(store, goal)


@pytest.mark.parametrize(
    ("name", "rows", "left"),
    [
        ("Bob", ["Bob|Hi", "Cat|Gift for Bob", "Bob|Yo"], ["Cat|Gift for Bob"]),
        ("Mary", ["Mary|Hi", "Mary Jane|Rent"], ["Mary Jane|Rent"]),
        ("Will", ["Cat|I will call", "Dan|Yo"], None),
        ("Bob", ["Bob|Hi", "Cat|Bob"], None),
        ("Bob", ["Bob|Hi"] * 9 + ["Dan|Yo"], None),
    ],
)
def test_all_from_someone_takes_only_their_rows(store, name, rows, left):
    teach(store, "Delete all messages from Ann", ["Ann|Lunch", "Bob|Hello", "Ann|Tickets"], 0, 1)
    result = recall(store, app := Inbox(*rows), f"Delete all messages from {name}")
    assert (result.done, app.rows) == (left is not None, left or rows)


@pytest.mark.parametrize(
    ("goal", "state", "places"),
    [
        ("Delete all unpaid messages from Ann", "unpaid", (0, 1)),
        ("Delete all 2022 messages from Ann", "3 May 2022", (0, 1)),
        ("Delete all messages from Ann on Monday", "Monday", (0, 1)),
        ("Delete all completed messages", "Completed", (0, 0, 0)),
        ("Delete the draft to Bob", "draft", (1,)),
    ],
)
def test_a_word_that_the_rows_happened_to_show_waits_for_review(store, goal, state, places):
    teach(store, goal, [f"{start}|{state}" for start in ("Ann|A", "Bob|B", "Ann|C")], *places)
    result = recall(store, app := Inbox("Ann|D|other", "Bob|E|other"), goal)
    assert "waits for review" in result.reason and not app.actions


def test_a_row_inside_a_frame_is_tapped_as_the_row(store):
    class Framed(Inbox):
        def row(self, cells):
            def delete():
                self.ask("Delete it?", Cancel=None, OK=lambda: self.rows.remove(cells))

            return View("RelativeLayout", children=[row(label(cells, "name"), on_tap=delete)])

        def listing(self, rows):
            return View("RecyclerView", children=rows)

    hand = Hand(Framed("Ann", "Bob")).tap("Ann").tap("OK").tap("Bob").tap("OK")
    assert "tap(row)" in hand.teach(store, "Delete all messages").source
    assert recall(store, app := Framed("Cat", "Dan", "Eve"), "Delete all messages").done
    assert app.rows == []


def test_a_place_picks_the_row_and_not_the_answer_to_its_dialog(store):
    teach(store, "Delete the 2nd message", ["Ann|a", "Bob|b", "Cat|c"], 1)
    assert recall(store, app := Inbox("Di|a", "Ed|b", "Flo|c"), "Delete the 1st message").done
    assert app.rows == ["Ed|b", "Flo|c"]


class Switches(App):
    def __init__(self, on):
        super().__init__()
        self.on = set(on)

    def page(self):
        def switch(name):
            state = {"checkable": "true", "checked": str(name in self.on).lower()}
            return View("Switch", name, "switch", lambda: self.on.__ixor__({name}), state)

        return [label("Settings"), *map(switch, ("Wifi", "Bluetooth", "Data", "Data roaming"))]


@pytest.mark.parametrize(
    ("shown", "was_on", "taps", "goal", "before", "after"),
    [
        ("Turn on wifi and bluetooth", ["Wifi"], ["Bluetooth"], None, [], {"Wifi", "Bluetooth"}),
        ("Turn off wifi and turn on bluetooth", [], ["Bluetooth"], None, ["Wifi"], {"Bluetooth"}),
        ("Turn on data roaming", ["Data", "Data roaming"], [], None, [], {"Data roaming"}),
        ("Toggle wifi", [], ["Wifi"], None, ["Wifi"], set()),
        (
            "Turn on wifi and turn on bluetooth",
            [],
            ["Bluetooth", "Wifi"],
            "Turn off wifi and turn on bluetooth",
            ["Wifi"],
            {"Bluetooth"},
        ),
    ],
)
def test_each_switch_gets_its_own_state(store, shown, was_on, taps, goal, before, after):
    hand = Hand(Switches(was_on))
    for name in taps:
        hand.tap(name)
    hand.teach(store, shown)
    assert recall(store, app := Switches(before), goal or shown).done
    assert app.on == after


def test_an_amount_that_the_goal_does_not_give_is_not_sent_to_someone_else(store):
    hand = Hand(Form("To", "Amount", save="Send")).tap("New record")
    hand.type("To", "Ann").type("Amount", "20").tap("Send").teach(store, "Send Ann her share")
    app = Form("To", "Amount", save="Send")
    assert not recall(store, app, "Send Bea her share").done and not app.saved


def test_a_wider_wording_does_not_slip_past_one_that_waits_for_review(store):
    teach(store, "Delete Ann", ["Ann|A", "Bob|B"], 0)
    teach(store, "Delete Ann among the junk", ["Ann|A", "Bob|B"], 0)
    result = recall(store, app := Inbox("Cat|C", "Dan|D"), "Delete Cat among the junk")
    assert "waits for review" in result.reason and not app.actions


@pytest.mark.parametrize(
    ("goal", "waits"),
    [("Send the textbox below", False), ("Send the amounts below 10", True)],
)
def test_words_for_the_page_itself_ask_for_nothing(store, goal, waits):
    hand = Hand(Form("Amounts", save="Send")).tap("New record").tap("Send")
    assert bool(hand.teach(store, goal).review) == waits


def test_a_code_that_the_page_showed_in_pieces_is_not_typed_again(store):
    class Code(Form):
        def __init__(self, code):
            super().__init__("Code")
            self.code = code

        def commands(self):
            return [row(*map(label, self.code)), *super().commands()]

    Hand(Code("b62e")).tap("New record").type("Code", "b62e").tap("Save").teach(store, "Copy it")
    assert not recall(store, app := Code("z7Jq"), "Copy it").done and not app.saved
