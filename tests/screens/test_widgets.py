"""Values that are set on a wheel, a slider, a keypad or a list of options, from one showing."""

import pytest

from magnet.device import Action
from tests.screens.rig import App, N, page, text


def saving(app, value):
    return N("Button", (700, 2000, 1040, 2140), text="Apply", tap=app.to(value, shut=True))


class Wheel(App):
    shut, minute = False, 10

    def view(self):
        if self.shut:
            return page("Timers", text("Set", 400))
        above, below = (self.minute - 1) % 60, (self.minute + 1) % 60
        marks = (
            N("Button", (400, 600, 680, 750), text=f"{above:02}", tap=self.to(minute=above)),
            N("EditText", (400, 750, 680, 900), text=f"{self.minute:02}", id="numberpicker_input"),
            N("Button", (400, 900, 680, 1050), text=f"{below:02}", tap=self.to(minute=below)),
        )
        wheel = N("NumberPicker", (400, 600, 680, 1050), *marks, id="minutes")
        return page("Length", wheel, saving(self, self.minute))


@pytest.mark.parametrize(("wanted", "turns"), [(7, 3), (10, 0), (58, 12)])
def test_a_wheel_is_turned_the_short_way_to_any_value(bench, wanted, turns):
    bench.show(Wheel(), "Set the length to 12 on the wheel", "11", "12", "Apply")
    result = bench.run(app := Wheel(), f"Set the length to {wanted} on the wheel")
    assert app.done == [wanted], result.reason
    assert sum(action.action_type == "click" for action in app.sent) == turns + 1


def test_a_wheel_without_the_value_stops_before_it_is_applied(bench):
    bench.show(Wheel(), "Set the length to 12 on the wheel", "11", "12", "Apply")
    result = bench.run(app := Wheel(), "Set the length to 75 on the wheel", max_steps=150)
    assert (result.outcome, app.done) == ("stuck", [])


class Volume(App):
    shut, level = False, 2

    def view(self):
        if self.shut:
            return page("Sound", text("Set", 400))
        bar = N("SeekBar", (40, 600, 1040, 700), text=f"{self.level}.0", id="level", tap=bool)
        return page("Volume", bar, saving(self, f"level {self.level}"))

    def act(self, action):
        if action.y and 600 <= action.y < 700:
            self.level = round(((action.end_x or action.x) - 40) / 100)
        super().act(action)


@pytest.mark.parametrize("wanted", [1, 4, 9])
def test_a_slider_is_set_by_the_number_that_it_shows(bench, wanted):
    bench.show(Volume(), "Volume to 7", Action(action_type="click", x=740, y=650), "Apply")
    result = bench.run(app := Volume(), f"Volume to {wanted}")
    assert app.done == [f"level {wanted}"], result.reason


@pytest.mark.parametrize(
    ("value", "done"), [('"max"', [10]), ('"min"', [0]), ("1", [1]), ("1.0", [])]
)
def test_an_end_of_a_slider_is_not_mistaken_for_a_number(bench, tmp_path, value, done):
    (folder := tmp_path / "workflows").mkdir()
    body = f'open_app("Sample")\n    set_value("", {value})\n    tap("Apply")'
    (folder / "loud.py").write_text(f'def loud() -> None:\n    """Set it."""\n    {body}\n')
    bench.run(app := Volume(), "Set it.", workflows=folder)
    assert app.done == [f"level {level}" for level in done]


def test_a_swipe_finds_its_control_by_what_was_remembered_of_it(bench):
    class Bare(Volume):
        def view(self):
            view = super().view()
            for node in view.walk():
                node.id = ""
            return view

    swipe = Action(action_type="swipe", direction="right", x=540, y=650)
    bench.show(Bare(), "Turn it up", swipe, "Apply")
    result = bench.run(app := Bare(level=3), "Turn it up")
    assert "swipe" in [action.action_type for action in app.sent], result.reason


class Keypad(App):
    shut, keyed, kind = False, "", "physical"

    def view(self):
        if self.shut:
            return page("Wallet", text("Done", 400))
        keys = (
            N("Button", box, text=str(n), id=f"key{n}", tap=self.to(keyed=self.keyed + str(n)))
            for n in range(10)
            for box in [(n % 3 * 360, 900 + n // 3 * 200, n % 3 * 360 + 360, 1100 + n // 3 * 200)]
        )
        send = N("Button", (40, 2000, 1040, 2140), text="Transfer", tap=self.to(self.keyed, shut=1))
        return page("Amount", text(self.keyed or "0", 500, id="display"), *keys, send)


def test_other_keys_than_those_shown_are_no_repair_and_need_no_consent(bench):
    bench.show(Keypad(), "Transfer 125", "key1", "key2", "key5", "Transfer")
    result = bench.run(app := Keypad(), "Transfer 3707")
    assert app.done == ["3707"], result.reason


class Columns(App):
    shut, count = False, 2

    def view(self):
        if self.shut:
            return page("Grid", text("Set", 400))
        options = (
            N(
                "RadioButton",
                (40, 400 + 150 * place, 1040, 550 + 150 * place),
                text=f"{count} columns",
                checkable=True,
                checked=count == self.count,
                tap=self.to(count=count),
            )
            for place, count in enumerate((2, 3, 4, 14))
        )
        group = N("RadioGroup", (40, 400, 1040, 1000), *options)
        return page("Column count", group, saving(self, self.count))


@pytest.mark.parametrize(("wanted", "done"), [(4, [4]), (14, [14]), (2, [2]), (1, [])])
def test_a_number_picks_the_option_that_words_it(bench, wanted, done):
    bench.show(Columns(), "Change the count to 3", "3 columns", "Apply")
    bench.run(app := Columns(), f"Change the count to {wanted}")
    assert app.done == done
