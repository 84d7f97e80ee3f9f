"""Fields: which is which, what they really hold, and what a check may make of it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Action, Step
from magnet.device.page import ocr
from magnet.device.page.values import amount, is_same_value
from magnet.policies import gate
from magnet.tasks.yaml.checks import Check, PhoneState, Posed
from tests.screens.rig import FULL, App, N, page, screen_of, text


class Wallet(App):
    """Its field fills from the right, as a till does: 250 shows as 2.50."""

    paid, cents, keypad = False, 0, False

    def view(self):
        if self.paid:
            return page("Transfer complete")
        shown = f"{self.cents / 100:.2f}"
        send = N("Button", (40, 700, 1040, 840), text="Transfer", tap=self.to(shown, paid=True))
        if not self.keypad:
            field = N("EditText", (40, 400, 1040, 560), hint="Amount", text=shown, put=self.put)
            return page("Savings", field, send)
        keys = [
            N(
                "Button",
                (100 * n, 1000, 100 * n + 100, 1140),
                text=str(n),
                tap=self.to(cents=self.cents * 10 + n),
            )
            for n in range(10)
        ]
        return page("Savings", text(f"${shown}", 400, id="display"), send, *keys)

    def put(self, typed):
        self.cents = int(re.sub(r"\D", "", typed) or 0)


@pytest.mark.parametrize("typed", ["12.75", "1275"])
@pytest.mark.parametrize(("asked", "sent"), [("30.25", ["30.25"]), ("250", []), ("12.5", [])])
def test_an_amount_that_a_mask_has_changed_is_not_sent(bench, typed, asked, sent):
    bench.show(Wallet(), "Transfer 12.75 to savings.", ("Amount", typed), "Transfer")
    bench.run(app := Wallet(), f"Transfer {asked} to savings.")
    assert app.done == sent


@pytest.mark.parametrize(("asked", "sent"), [("30.25", ["30.25"]), ("250", [])])
def test_a_keypads_display_is_read_as_an_amount(bench, asked, sent):
    bench.show(Wallet(keypad=True), "Transfer 12.75 to savings.", *"1275", "Transfer")
    bench.run(app := Wallet(keypad=True), f"Transfer {asked} to savings.")
    assert app.done == sent


@pytest.mark.parametrize(("typed", "refusal"), [("250", "shows 2.50"), ("250.00", None)])
def test_the_gate_holds_back_anyones_transfer_of_another_amount(typed, refusal):
    app = Wallet(open=True)
    typing = Step(
        app.observe(), Action(action_type="input_text", x=540, y=480, text=typed, clear_text=True)
    )
    app.act(typing.action)
    said = gate.refusal(
        Action(action_type="click", x=540, y=770), app.observe(), [typing], "Send 250"
    )
    assert said is None if refusal is None else refusal in said


@pytest.mark.parametrize(
    ("shown", "is_refused"), [("11/22/025", True), ("01/12/2025", False), ("Jan 12, 2025", False)]
)
def test_the_gate_holds_back_a_date_that_a_mask_has_regrouped(shown, is_refused):
    def form(held):
        field = N("EditText", (40, 400, 1040, 560), hint="Due", text=held, put=print)
        return screen_of(page("Task", field, text("Save", 700, tap=print)))

    typing = Step(form(""), Action(action_type="input_text", x=540, y=480, text="1/12/2025"))
    save = Action(action_type="click", x=540, y=750)
    assert bool(gate.refusal(save, form(shown), [typing], "")) is is_refused


def test_the_gate_holds_back_a_tap_on_the_label_of_a_disabled_button():
    button = N("View", (40, 400, 1040, 600), text("Next", 450), tap=print, enabled=False)
    tap = Action(action_type="click", x=300, y=500)
    assert gate.refusal(tap, screen_of(page("Sign up", button)), [], "") == "“Next” is disabled."


@pytest.mark.parametrize(
    ("shown", "written", "same"),
    [
        ("250.00", "250", True),
        ("$1,200.50", "1200.5", True),
        ("1.200,50 €", "1200.50", True),
        ("1\u202f200", "1200", True),
        ("1,20,000", "120000", True),
        ("(555) 014-2000", "5550142000", True),
        ("01/02/2024", "01022024", True),
        ("Buy Milk ..", "buy milk 🥛", True),
        ("2.50", "250", False),
        ("2,50 €", "250", False),
        ("1.200", "1200", False),
        ("2500", "250", False),
        ("5", "-5", False),
        ("123", "0123", False),
        ("Bob", "Bo", False),
        ("11/22/2025", "11-22-2025", True),
        ("01/02/2025", "1/2/2025", True),
        ("11/22/025", "1/12/2025", False),
        ("11/22/025", "1-12-2025", False),
        ("12/20/25", "12/2025", False),
        ("19.216.81.10", "192.168.1.10", False),
        ("(415) 555-0123", "41 55 55 01 23", True),
        ("+1 (415) 555-0123", "4155550123", True),
        ("+44 20 7946 0958", "020 7946 0958", True),
        ("+1 (415) 555-012", "4155550123", False),
        ("+1 44 20 7946 0958", "+44 20 7946 0958", False),
        ("+1 234 5678", "345678", False),
        ("annexample.org", "ann@example.org", False),
    ],
)
def test_a_value_may_be_formatted_but_not_changed(shown, written, same):
    assert is_same_value(shown, written) is same


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.decimals(0, 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]), st.text(max_size=8)
)
def test_an_amount_is_read_in_any_countrys_style(number, marks, noise):
    assert amount(f"{number:,.2f}".translate(str.maketrans(",.", marks))) == number
    amount(noise)


class Address(App):
    """Flutter fields, whose captions are drawn but are not in the tree."""

    pictured, saved, shift, keys = True, False, 0, ("Street", "Town")

    def view(self):
        held = vars(self).setdefault("held", {})
        if self.saved:
            return page("Address book")
        fields = [
            N(
                "EditText",
                (40, top, 1040, top + 140),
                text=held.get(key, ""),
                drawn=key,
                put=lambda typed, key=key: held.update({key: typed}),
            )
            for key, top in zip(self.keys, range(400 + self.shift, 1400, 200), strict=False)
        ]
        save = N("Button", (40, 1500, 1040, 1640), desc="Save", tap=self.to(held, saved=True))
        heading = N("View", (40, 100, 900, 220), desc="New address")
        return N("FrameLayout", FULL, N("View", FULL, heading, *fields, save))


@pytest.mark.parametrize("reads", [True, False])
@pytest.mark.parametrize(
    "change", [{}, {"shift": 60}, {"shift": 200}, {"keys": ("Company", "Street", "Town")}]
)
def test_fields_are_told_apart_by_what_is_drawn_in_them(bench, monkeypatch, change, reads):
    if reads:
        pytest.importorskip("rapidocr", reason="the ocr extra is not installed")
    monkeypatch.setattr(ocr, "is_installed", lambda: reads)
    steps = (("Street", "Elm Row"), ("Town", "Ely"), "Save")
    bench.show(Address(), 'Add the street "Elm Row" in the town "Ely".', *steps)
    result = bench.run(app := Address(**change), 'Add the street "Oak Way" in the town "Hove".')
    may_stop = change and not reads and (result.outcome, app.done) == ("stuck", [])
    assert may_stop or app.done == [{"Street": "Oak Way", "Town": "Hove"}]


class Trip(App):
    """Its captions are drawn outside the fields."""

    pictured, saved, keys = True, False, ("Origin", "Destination")

    def view(self):
        held, views = vars(self).setdefault("held", {}), []
        if self.saved:
            return page("Trips")
        for key, top in zip(self.keys, (500, 760), strict=True):
            left, caption = {
                "above": (40, (30, top - 100, 600, top - 10)),
                "left": (420, (30, top + 20, 400, top + 120)),
            }[self.side]
            put = lambda typed, key=key: held.update({key: typed})  # noqa: E731
            field = N("EditText", (left, top, 1040, top + 140), text=held.get(key, ""), put=put)
            views += [N("View", caption, drawn=key), field]
        return page("New trip", *views, text("Save", 1500, tap=self.to(held, saved=True)))


@pytest.mark.parametrize("side", ["above", "left"])
def test_fields_are_told_apart_by_what_is_drawn_beside_them(bench, side):
    pytest.importorskip("rapidocr", reason="the ocr extra is not installed")
    points = ({"x": 700, "y": y, "text": typed} for y, typed in ((570, "Ely"), (830, "York")))
    steps = (Action(action_type="input_text", **point) for point in points)
    bench.show(Trip(side=side), 'Add a trip from "Ely" to "York".', *steps, "Save")
    app = Trip(side=side, keys=Trip.keys[::-1])
    bench.run(app, 'Add a trip from "Hove" to "Bath".')
    assert app.done == [{"Origin": "Hove", "Destination": "Bath"}]


def test_a_screen_without_a_tree_is_read_from_its_picture():
    pytest.importorskip("rapidocr", reason="the ocr extra is not installed")
    canvas = screen_of(
        N("FrameLayout", FULL, N("View", (0, 800, 1080, 2400), drawn="Level cleared"))
    )
    assert canvas.page.showing("level cleared") and not canvas.page.showing("game over")


class Expense(App):
    saved, name = False, ""

    def view(self):
        if self.saved:
            return page("Expenses", text(self.name, 400))
        put = lambda typed: self.to(name=typed)()  # noqa: E731
        field = N("EditText", (40, 300, 1040, 440), hint="Name", text=self.name, put=put)
        return page("New expense", field, text("Save", 600, tap=self.to(saved=True)))


@pytest.mark.parametrize(("last", "outcome"), [((), "unverified"), (("Save",), "passed")])
def test_text_that_was_only_typed_verifies_nothing(bench, last, outcome):
    bench.show(Expense(), "Log an expense called Taxi.", ("Name", "Taxi"), *last)
    assert bench.run(Expense(), "Log an expense called Ferry.", expect="Ferry").outcome == outcome


@pytest.mark.parametrize("echo", ["itself", "child", "wrapper", "overlay"])
def test_nor_does_a_fields_echo_of_it(bench, echo):
    class Echoing(Expense):
        def view(self):
            view = super().view()
            field, said = view.kids[1], f"Name, {self.name}"
            copy = N("TextView", field.box, text=self.name)
            if echo == "itself":
                field.desc = said
            elif echo == "child":
                field.kids = [copy]
            elif echo == "wrapper":
                view.kids[1] = N("View", (30, 290, 1050, 450), field, desc=said)
            else:
                view.kids.append(copy)
            return view

    bench.show(Expense(), "Log an expense called Taxi.", ("Name", "Taxi"))
    result = bench.run(app := Echoing(), "Log an expense called Ferry.", expect="Ferry")
    assert result.outcome == "unverified" and "just typed" in result.reason
    assert app.observe().page.showing("Name")


class Previewing(Expense):
    def view(self):
        view = super().view()
        view.kids.append(text(f"Your {self.name} ride" if self.name else "", 1200, id="preview"))
        return view


@pytest.mark.parametrize(("last", "outcome"), [((), "unverified"), (("Save",), "passed")])
def test_nor_does_a_live_preview_away_from_the_field(bench, last, outcome):
    bench.show(Previewing(), "Log an expense called Taxi.", ("Name", "Taxi"), *last)
    result = bench.run(Previewing(), "Log an expense called Ferry.", expect="Ferry")
    assert result.outcome == outcome


@pytest.mark.parametrize(
    ("check", "rests_on"),
    [
        ({"screen": "ferry"}, ["Ferry"]),
        ({"matches": r"Fer+y"}, ["Ferry", "Ferry"]),
        ({"control": "preview", "contains": "Ferry"}, ["Ferry"]),
        ({"screen": "New expense"}, None),
        ({"matches": "^New"}, None),
        ({"control": "preview", "enabled": True}, None),
    ],
)
def test_each_kind_of_check_knows_a_preview(check, rests_on):
    sight = PhoneState(Previewing(open=True, name="Ferry"), None, {})
    assert Posed(Check(**check), {}).resting_on(sight) == rests_on


def test_a_field_that_the_run_did_not_type_into_may_pass_a_check(bench):
    class Opening(Expense):
        def view(self):
            return (
                super().view()
                if self.name
                else page("Home", text("Last", 400, tap=self.to(name="Tram")))
            )

    bench.show(Opening(), "Open my last expense.", "Last")
    assert bench.run(Opening(), "Open my last expense.", expect="Tram").outcome == "passed"
