import pytest

from magnet.device import Action
from magnet.policies.irreversible import irreversible_effect
from tests.policies.toy import App, Hand, button, icon, label, row


def irreversible_effect_of_tap(views, name, question=None):
    app = App()
    app.page = lambda: views
    hand = Hand(app)
    if question:
        app.ask(question, Cancel=None, OK=None)
    return irreversible_effect(Action(action_type="click", **hand.point(name)), app.screen())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pay now", "pays"),
        ("Move to trash", "deletes"),
        ("Empty bin", "deletes"),
        ("Delete my profile and all of its data", "deletes"),
        ("发送", "sends"),
        ("Allow", "grants access"),
        ("Don't allow", None),
        ("Save", None),
        ("Remember to call the bank about the loan", None),
    ],
)
def test_a_button_is_judged_by_its_words(text, expected):
    assert irreversible_effect_of_tap([button(text, print)], text) == expected


def test_an_unlabelled_icon_is_judged_by_its_id():
    assert (
        irreversible_effect_of_tap([icon("", print, "btnSendMessage")], "btnSendMessage") == "sends"
    )


def test_ok_does_what_its_dialog_asks():
    assert irreversible_effect_of_tap([], "OK", "Erase everything?") == "deletes"
    assert irreversible_effect_of_tap([], "Cancel", "Erase everything?") is None


def test_enter_may_stand_for_the_button_beside_the_field():
    app = App()
    app.page = lambda: [
        row(app.entry("Message", focused="true"), button("Send", print)),
        label("x"),
    ]
    app.opened = True
    assert irreversible_effect(Action(action_type="keyboard_enter"), app.screen()) == "sends"


@pytest.mark.parametrize(
    ("text", "reach", "expected"),
    [("Send", 3, "sends"), ("Send", 900, None), ("Slide to pay", 900, "pays")],
)
def test_a_swipe_may_press_or_slide_a_button(text, reach, expected):
    app = App()
    app.page = lambda: [button(text, print)]
    x, y = Hand(app).point(text).values()
    swipe = Action(action_type="swipe", direction="down", x=x, y=y, end_x=x, end_y=y + reach)
    assert irreversible_effect(swipe, app.screen()) == expected
