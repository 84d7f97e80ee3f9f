"""A touch is sent only while what it was aimed at is still there."""

import pytest

from magnet.device import Action, ActionRefused
from magnet.device.android.moved import what_changed
from tests.screens.rig import N, page, screen_of, text


def tap(element):
    return Action(action_type="click", x=element.bounds.centre.x, y=element.bounds.centre.y)


def test_a_tap_on_a_row_that_has_scrolled_away_is_refused(device, do, phone):
    screen = do("open_app", app_name="Settings")
    row = [e for e in screen.elements if e.text and screen.page.lists.is_listed(e)][4]
    device.adb.shell("input swipe 540 1800 540 1200 800")
    sent = list(phone.actions)
    with pytest.raises(ActionRefused, match="something else is at that point"):
        device.act(tap(row))
    assert phone.actions == sent


def test_a_running_stopwatch_can_be_tapped(device, do, phone):
    device.shell("sim clock run")
    do("open_app", app_name="Clock")
    do("click", on="Stopwatch")
    screen = do("click", on="Start")
    figure = next(e for e in screen.elements if e.text[:1].isdigit())
    device.adb.shell("sleep 1.1")
    device.act(tap(figure))
    assert figure.text not in device.observe().page.texts
    assert phone.actions[-1] == "tap {} {}".format(*figure.bounds.centre)


def rows(*names):
    views = (
        N(
            "View",
            (0, top, 1080, top + 200),
            text(name, top + 50, right=700),
            N("Button", (800, top + 20, 1040, top + 180), text="Remove", tap=print),
            tap=print,
        )
        for name, top in zip(names, range(400, 2000, 200), strict=False)
    )
    return screen_of(page("List", N("ListView", (0, 400, 1080, 2400), *views)), pictured=False)


@pytest.mark.parametrize("x", [300, 900])
@pytest.mark.parametrize(
    ("before", "now", "is_refused"),
    [
        (["Map 45%", "Song"], ["Map 46%", "Song"], False),
        (["9%", "30%"], ["10%", "31%"], False),
        (["04:59", "09:59"], ["04:58", "09:58"], False),
        (["12 MB of 80 MB", "Song"], ["14 MB of 80 MB", "Song"], False),
        (["Ann", "Bo"], ["Bo", "Cy"], True),
        (["7:00", "8:00"], ["8:00", "9:00"], True),
        (["7:00", "8:00"], ["6:00", "7:00"], True),
        (["Invoice 1", "Invoice 2"], ["Invoice 8", "Invoice 9"], True),
        (["Pay $5", "Song"], ["Pay $50", "Song"], True),
    ],
)
def test_a_figure_may_tick_but_another_row_may_not_take_the_place(before, now, is_refused, x):
    action = Action(action_type="click", x=x, y=500)
    assert bool(what_changed(action, rows(*before), rows(*now))) is is_refused
