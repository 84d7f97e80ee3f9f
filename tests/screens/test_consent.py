"""What waits for a yes on a physical phone."""

import pytest

from magnet.device import Action
from magnet.device.page import ocr
from magnet.policies import gate
from tests.screens.rig import FULL, App, N, page, screen_of, text
from tests.scripted_endpoint import ScriptedEndpoint

TAP = Action(action_type="click", x=540, y=1920)
UNREAD = "presses a button in a language that magnet has no lexicon for"


def album(label, title="3", **said):
    return page(title, N("Button", (390, 1820, 690, 2020), desc=label, tap=print, **said))


@pytest.mark.parametrize(
    ("label", "locale", "reason"),
    [
        ("削除する", "", "deletes"),
        ("Löschen", "de-DE", "deletes"),
        ("Place your order", "en-GB", "pays"),
        ("Удалить", "", UNREAD),
        ("Usuń", "en-US", UNREAD),
        ("OK", "ru-RU", UNREAD),
        ("Date format", "", None),
        ("Einstellungen", "de-DE", None),
        ("Bo Lee", "en-US", None),
    ],
)
def test_a_button_is_judged_in_its_own_language(label, locale, reason):
    assert gate.consent(TAP, screen_of(album(label)), locale) == reason


def test_consent_goes_by_what_the_touch_would_reach():
    row = N("View", (0, 1820, 1080, 2020), text("Jam", 1870), tap=print)
    bar = N("Button", (0, 1800, 1080, 2100), text="Pay now", tap=print)
    assert gate.consent(TAP, screen_of(page("Groceries", row, bar)), "en") == "pays"
    assert gate.consent(TAP, screen_of(page("Groceries", bar, row)), "en") is None


@pytest.mark.parametrize("ordered", [True, False])
def test_a_touch_passes_through_a_caption_to_the_button_under_it(ordered):
    delete = N("Button", (240, 1820, 840, 2020), text="Delete", tap=print)
    veil = N("FrameLayout", (0, 1700, 1080, 2100), text("3 photos", 1870, 400, 800))
    screen = screen_of(page("Album", delete, veil), ordered=ordered)
    swipe = Action(action_type="swipe", direction="left", x=540, y=1920, end_x=300, end_y=1920)
    assert gate.consent(TAP, screen, "en") == gate.consent(swipe, screen, "en") == "deletes"


def test_where_either_of_two_may_be_on_top_both_are_judged():
    row = N("View", (0, 1820, 1080, 2020), text("Jam", 1870), tap=print)
    bar = N("Button", (0, 1800, 1080, 2100), text="Pay now", tap=print)
    screen = screen_of(page("Groceries", bar, row), ordered=False, pictured=False)
    assert gate.consent(TAP, screen, "en") == "pays"


@pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
def test_a_button_that_is_only_drawn_is_judged_by_its_picture():
    button = N("View", (200, 1850, 880, 1990), drawn="Delete account", tap=print)
    assert gate.consent(TAP, screen_of(page("Profile", button)), "en") == "deletes"


@pytest.mark.parametrize("has_tree", [True, False])
def test_a_button_whose_words_cannot_be_read_may_be_irreversible(has_tree):
    button = N("View", (200, 1850, 880, 1990), drawn="Delete account", tap=print)
    view = page("Profile", button) if has_tree else N("View", FULL)
    assert "no words" in gate.consent(TAP, screen_of(view, pictured=False), "en")
    button.id = "open_profile"
    assert gate.consent(TAP, screen_of(page("Profile", button), pictured=False), "en") is None


class Album(App):
    kind, locale, pictured = "physical", "ru-RU", True

    def view(self):
        remove = N("Button", (390, 1820, 690, 2020), desc="Удалить", tap=self.to("deleted"))
        return page(f"Фото: {3 - len(self.done)}", remove)


def test_in_an_unknown_language_only_what_was_demonstrated_goes_unasked(bench, monkeypatch):
    with ScriptedEndpoint(['do(action="Tap", element=[500,800])']) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        model = {"model": "openai:autoglm-phone", "advice": "none", "look_ahead": "off"}
        result = bench.run(app := Album(open=True), "Tidy the album.", **model)
    assert (result.outcome, app.done) == ("stuck", []) and UNREAD in result.reason
    bench.show(Album(), "Tidy the album.", "Удалить")
    bench.run(app := Album(), "Tidy the album.")
    assert app.done == ["deleted"]
