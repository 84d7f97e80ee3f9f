"""What the matcher may be certain of, and what a place alone may decide."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageDraw

from magnet.device.demo import load_demo
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory.targets import labels
from magnet.memory.targets.features import Features
from magnet.memory.targets.target import Target
from magnet.memory.targets.weights import shipped
from tests.memory.screens import (
    DARK,
    LIGHT,
    button,
    edit,
    icon,
    named,
    node,
    pictured,
    rows,
    screen,
    text,
)


def page(*controls, **how):
    around = text("Inbox", 20, 40), button("Archive", 20, 800), button("Labels", 200, 800)
    return screen(*around, *controls, **how)


def bare_form(captions, top=200, filled=(), colours=LIGHT):
    """Fields whose captions are only drawn, and vanish once they hold something."""
    places = [top + 100 * n for n in range(len(captions))]
    fields = [edit("", y, "x1" * (c in filled)) for c, y in zip(captions, places, strict=True)]
    made = page(*fields, colours=colours)
    if not colours:
        return made
    image = made.image.copy()
    for caption, y in zip(captions, places, strict=True):
        ImageDraw.Draw(image).rectangle((20, y, 519, y + 59), outline=colours[1])
        if caption not in filled:
            ImageDraw.Draw(image).text((30, y + 15), caption, fill=(128, 128, 128), font_size=22)
    return pictured(made, image)


def field_found(old, place, new):
    before, after = ([e for e in one.elements if e.editable] for one in (old, new))
    match = Target.of(old, before[place]).find(new)
    return match and after.index(match.element)


class TestFieldsWithNoWordsInTheTree:
    @pytest.fixture(autouse=True)
    def no_ocr(self, monkeypatch):
        monkeypatch.setattr("magnet.device.page.ocr.is_installed", lambda: False)

    @settings(derandomize=True, max_examples=30, deadline=None)
    @given(
        captions=st.lists(st.sampled_from(["Street", "Town", "Firm", "Floor"]), unique=True),
        top=st.sampled_from([150, 200, 230, 300]),
        colours=st.sampled_from([LIGHT, DARK]),
    )
    def test_are_followed_by_what_is_drawn_in_them(self, captions, top, colours):
        old, new = bare_form(["Street", "Town"]), bare_form(captions, top, colours=colours)
        found = field_found(old, 1, new)
        assert found is None or captions[found] == "Town"
        assert found is not None or "Town" not in captions or len(captions) == 1

    @pytest.mark.parametrize("colours", [LIGHT, None])
    @pytest.mark.parametrize(("count", "top"), [(3, 300), (3, 100), (4, 200), (2, 200)])
    def test_are_taken_by_place_only_while_nothing_has_moved(self, colours, count, top):
        old = bare_form([""] * 3, colours=colours)
        assert field_found(old, 1, old) == 1
        assert field_found(old, 1, bare_form([""] * count, top, colours=colours)) is None

    def test_the_last_empty_one_is_not_taken_for_one_that_was_filled(self):
        old = bare_form([" ", ""])
        assert field_found(old, 0, bare_form([" ", ""], top=300, filled=[" "])) is None


class TestAControlReplacedInPlace:
    @pytest.mark.parametrize("make", [button, icon, lambda *a, **k: text(*a, clickable=True, **k)])
    @pytest.mark.parametrize("id", ["", "promo_slot"])
    def test_by_other_words_is_never_certain(self, make, id):
        old, new = (page(make(label, 200, 400, id=id)) for label in ("Weather", "Horoscope"))
        match = Target.of(old, named(old, "Weather")).find(new)
        assert match is None or not match.certain

    @pytest.mark.parametrize("id", ["", "floating"])
    def test_by_another_icon_is_never_certain(self, id):
        old = page(icon("", 400, 400, id=id), colours=LIGHT)
        image = old.image.copy()
        ImageDraw.Draw(image).rectangle((400, 400, 450, 450), fill=LIGHT[0])
        ImageDraw.Draw(image).ellipse((408, 408, 442, 442), outline=LIGHT[1], width=4)
        target = Target.at(old, 425, 425)
        assert target.find(old).certain
        match = target.find(pictured(old, image))
        assert match is None or not match.certain

    def test_by_a_menu_is_not_found(self):
        old, new = page(icon("", 470, 30)), page(icon("More options", 470, 30))
        assert Target.at(old, 495, 55).find(new) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Sort order", "Sorting"),
        ("Widgets", "Widget settings"),
        ("Report a bug", "Report a problem"),
        ("Rate this app", "Rate us"),
    ],
)
def test_a_mildly_reworded_row_is_found_on_its_own_page_and_on_no_other(before, after):
    old, new = (screen(rows(["Language", row, "Privacy", "About"])) for row in (before, after))
    target = Target.of(old, named(old, before))
    match = target.find(new)
    assert (match.element.label, match.certain) == (after, False)
    assert target.find(screen(rows(["Zoom", "Grid", "Flash", after]))) is None


def test_of_two_rewordings_that_fit_alike_neither_is_taken():
    old = page(button("Export", 200, 400))
    new = page(button("Export table", 40, 500), button("Export chart", 360, 500))
    assert Target.of(old, named(old, "Export")).find(new) is None


def test_a_renamed_app_is_followed_only_with_its_whole_screen():
    old = page(button("Weather", 200, 400))
    target = Target.of(old, named(old, "Weather"))
    assert target.find(page(button("Weather", 200, 400), package="fork")).changed
    assert target.find(screen(button("Weather", 200, 400), package="fork")) is None


def test_the_shipped_weights_were_fitted_on_these_features():
    assert tuple(shipped().features) == Features._fields


def test_comparisons_grow_in_step_with_the_screen(monkeypatch):
    old, likeness, counts = page(button("Weather", 200, 400)), labels.likeness, []

    def counted(before, after):
        counts[-1] += 1
        return likeness(before, after)

    monkeypatch.setattr(labels, "likeness", counted)
    for size in (20, 80):
        counts.append(0)
        crowd = [button(f"Key {n}", 20, 100 + 8 * n) for n in range(size)]
        Target.of(old, named(old, "Weather")).find(page(*crowd))
    assert 0 < counts[1] <= 4 * counts[0]


def test_an_editor_with_no_name_is_followed_through_a_redesign_of_its_bar():
    def editor(id, top, *buttons):
        body = node("EditText", (0, top, 540, 960), id=id, editable=True, clickable=True)
        return screen(*(icon(word, 60 * n, 30) for n, word in enumerate(buttons)), body)

    old = editor("body", 100, "Undo", "Preview", "Print")
    new = editor("x9", 200, "Zoom", "Preview", "Wrap", "Undo")
    assert Target.at(old, 270, 500).find(new).element.editable


def test_what_was_typed_into_a_dialog_is_not_its_question(data):
    step = load_demo(data / "droidtask/notes/notes-02").steps[3]
    target = Target.of(step.screen, step.screen.at(step.action.point))
    typed = parse_screen(step.screen.hierarchy.replace("NewCheckList", "Things to buy"))
    assert target.find(typed).element.label == "OK"


@pytest.mark.parametrize("shown", [("16:00", "16:00"), ("15:00", "16:00"), ("16:00", "17:00")])
@pytest.mark.parametrize("shift", [0, 60, 130, -130])
@pytest.mark.parametrize("which", [0, 1])
def test_a_start_is_never_taken_for_an_end_by_the_time_that_it_shows(shown, shift, which):
    def event(times, top, ids):
        pairs = enumerate(zip(times, ids, strict=True))
        return page(
            *(text(t, 400, top + 60 * n, 100, id=id, clickable=True) for n, (t, id) in pairs)
        )

    old = event(("16:00", "16:00"), 400, ("start_time", "end_time"))
    new = event(shown, 400 + shift, ("r045", "m3_time"))
    before, after = ([e for e in one.elements if ":" in e.text] for one in (old, new))
    match = Target.of(old, before[which]).find(new)
    assert match is None or match.element == after[which]
