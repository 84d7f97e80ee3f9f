import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageEnhance

from benchmarks import app_updates
from magnet.device.errors import InputError
from magnet.device.screen import Bounds, Screen
from magnet.memory.targets import labels
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.target import Target, Variant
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
    switch,
    text,
    treeless,
)

RADIOS = ["Wi-Fi", "Bluetooth", "Airplane mode", "Mobile data"]
SETTINGS = "Network, Apps, Notifications, Battery, Storage, Sound, Display, Security, Location"
PEOPLE = ["Anna Lee", "Ben Okafor", "Carla Rossi", "Dev Sharma"]


def target(old, label):
    return Target.of(old, named(old, label))


def found(old, label, new):
    match = target(old, label).find(new)
    return match and match.element.label


def form(first="First name", last="Last name", phone="Phone", save="Save", cancel="Cancel", **how):
    ids = how.pop("ids", ["first", "last", "phone", "save", "cancel"])
    places = how.pop("places", [200, 300, 400])
    fields = [
        edit(h, y, id=id) for h, y, id in zip([first, last, phone], places, ids, strict=False) if h
    ]
    buttons = [
        button(w, x, 40, id=id) for w, x, id in [(save, 380, ids[3]), (cancel, 20, ids[4])] if w
    ]
    return screen(*buttons, *fields, **how)


def dialog(question, yes="OK", no="Cancel"):
    buttons = button(no, 200, 500, id="button2"), button(yes, 350, 500, id="button1")
    return screen(text(question, 60, 400, id="message"), *buttons)


def switches(titles, on=(), **how):
    return screen(rows(titles, lambda title, y: [switch(y, title in on)]), **how)


def switch_of(page, title):
    return page.elements[named(page, title).index + 1]


class TestAnUnchangedApp:
    @pytest.fixture(autouse=True)
    def no_encoder(self, monkeypatch):
        monkeypatch.setattr(labels, "_vector", lambda _: pytest.fail("needed the encoder"))

    def test_is_recognised_through_compression(self):
        old = form(colours=LIGHT)
        match = target(old, "Save").find(pictured(old, old.image, "JPEG"))
        assert (match.point, match.certain, match.changed) == ((445, 65), True, False)

    @pytest.mark.parametrize("id", ["", "name"])
    def test_a_field_is_the_same_whatever_it_holds(self, id):
        old = screen(edit("Name", 200, id=id), edit("City", 300), colours=LIGHT)
        new = screen(
            edit("Name", 200, "City", id=id, focused=True), edit("City", 300), colours=LIGHT
        )
        match = target(old, "Name").find(new)
        assert (match.element.value, match.changed) == ("City", False)

    @pytest.mark.parametrize("flat", [False, True])
    def test_a_switch_is_known_by_its_row_in_any_state_and_place(self, flat):
        old = switches(RADIOS, flat=flat, colours=LIGHT)
        new = switches(RADIOS[1:], on=["Bluetooth"], flat=flat, colours=LIGHT)
        match = Target.of(old, switch_of(old, "Bluetooth")).find(new)
        assert (match.element, match.changed) == (switch_of(new, "Bluetooth"), False)

    def test_a_changing_value_is_known_by_its_id(self):
        def times(start, end):
            return screen(text(start, 20, 200, id="start"), text(end, 20, 300, id="end"))

        match = target(times("16:00", "17:00"), "16:00").find(times("15:00", "16:00"))
        assert (match.element.text, match.changed) == ("15:00", False)

    @pytest.mark.parametrize("flat", [False, True])
    def test_a_summary_is_known_by_its_row(self, flat):
        def page(**states):
            summary = lambda title, y: [text(states[title], 20, y + 40, id="summary")]  # noqa: E731
            return screen(rows(list(states), summary), flat=flat)

        assert found(page(Sync="Off", Backup="On"), "Off", page(Sync="On", Backup="Off")) == "On"

    def test_the_point_avoids_the_keyboard_where_it_can(self):
        def page(keyboard=None):
            return screen(edit("Note", 500), edit("City", 700), keyboard=keyboard)

        typing = page(Bounds(0, 528, 540, 960))
        assert target(page(), "Note").find(typing).point == (270, 514)
        assert target(page(), "City").find(typing).point == (270, 730)


class TestARedesign:
    @pytest.mark.parametrize("flat", [False, True])
    def test_of_ids_wording_places_and_resolution_at_once(self, flat):
        words = {"First name": "Given name", "Last name": "Surname", "Phone": "Mobile number"}
        words |= {"Save": "Done", "Cancel": "Close"}
        new = form(*words.values(), ids="abcde", places=[500, 200, 350], scale=2, flat=flat)
        for before, after in words.items():
            match = target(form(), before).find(new)
            assert (match.element.label, match.changed, match.certain) == (after, True, False)

    def test_in_chinese(self):
        old = form("名字", "姓氏", "电话", "保存", "取消")
        new = form("名字", "姓氏", "手机号", "完成", "取消", ids="abcde", places=[400, 300, 200])
        assert [found(old, label, new) for label in ("保存", "电话")] == ["完成", "手机号"]

    def test_labels_outrank_ids_and_places_that_were_swapped(self):
        old, new = dialog("Keep the draft?"), dialog("Keep the draft?", yes="Cancel", no="OK")
        match = target(old, "OK").find(new)
        assert (match.element.label, match.changed, match.certain) == ("OK", True, True)

    def test_a_reworded_row_is_found_by_elimination(self):
        old = screen(rows(["Sort", "Share", "Manage labels", "Help"]))
        new = screen(rows(["Sort", "Share", "Organise tags", "Help"]))
        assert found(old, "Manage labels", new) == "Organise tags"

    def test_a_switch_follows_its_reworded_row(self):
        old, new = switches(RADIOS), switches(["Flight mode", "Bluetooth", "WLAN", "Mobile data"])
        assert Target.of(old, switch_of(old, "Wi-Fi")).find(new).element == switch_of(new, "WLAN")

    def test_an_unlabelled_icon_is_known_by_its_picture(self):
        title = text("Inbox", 20, 40)
        old = screen(title, icon("", 400, 30, id="ab"), icon("", 470, 30, id="abc"), colours=LIGHT)
        new = screen(title, icon("", 470, 30, id="xy"), icon("", 400, 30, id="xyz"), colours=DARK)
        assert Target.at(old, 425, 55).find(new).point == (495, 55)

    @pytest.mark.parametrize("colours", [DARK, ((250, 240, 250), LIGHT[1])])
    def test_of_the_theme_alone_is_a_change_until_it_is_a_variant(self, colours):
        old, new = form(colours=LIGHT), form(colours=colours)
        save = target(old, "Save")
        match = save.find(new)
        assert match.changed and match.certain
        repaired = Variant(id="new", look=Appearance.of(new, match.element))
        both = save.model_copy(update={"variants": (*save.variants, repaired)})
        assert (both.find(new).variant.id, both.find(new).changed) == ("new", False)
        assert (both.find(old).variant, both.find(old).changed) == (save.variants[0], False)


class TestAnAbsentTarget:
    @pytest.mark.parametrize(
        ("label", "new"),
        [
            ("Save", form(save="")),
            ("Save", form(save="Cancel", cancel="")),
            ("Save", form(save="Delete")),
            ("Save", form(package="another.app", first="To", last="Subject", phone="Body")),
            ("Save", dialog("Turn on backup?")),
            ("First name", form(first="Last name", last="")),
            ("First name", form(first="Middle name")),
            ("Phone", form(phone="Email")),
        ],
    )
    def test_is_not_replaced_by_what_is_left_or_stands_in_its_place(self, label, new):
        assert found(form(), label, new) is None

    def test_is_found_on_its_redesigned_bar_whatever_the_users_rows(self):
        def files(names, prefix):
            bar = ("Close", "Rename", "Delete")
            buttons = [button(w, 20 + 170 * n, 40, id=f"{prefix}{n}x") for n, w in enumerate(bar)]
            return screen(*buttons, rows(names))

        old = files(
            [f"{word}.md" for word in ["agenda", "books", "chores", "errands", "meals", "trips"]],
            "top",
        )
        match = target(old, "Delete").find(files([f"{n}.txt" for n in "abcdef"], "menu"))
        assert match.element.label == "Delete" and match.familiar > 0.5

    @pytest.mark.parametrize(("new", "is_it"), [("Save changes", True), ("Discard changes", False)])
    def test_is_saving_whether_or_not_it_speaks_of_changes(self, new, is_it):
        assert (labels.likeness("Save", new) >= labels.SYNONYMS) == is_it

    @pytest.mark.parametrize("other", ["Company name", "Last name", "Username"])
    def test_is_not_the_field_for_another_kind_of_name(self, other):
        old = form(first="Name", last="")
        assert found(old, "Name", form(first="Full name", last="")) == "Full name"
        assert found(old, "Name", form(first=other, last="")) is None

    @pytest.mark.parametrize(
        ("before", "after"),
        [("Turn on", "Turn off"), ("Delete", "Delete all"), ("Move", "Move to trash"), ("7", "8")],
    )
    def test_is_not_its_opposite(self, before, after):
        assert found(form(save=before), before, form(save=after)) is None

    @pytest.mark.parametrize(
        ("others", "gone", "newcomer"),
        [
            (PEOPLE, "John Smith", "John Smyth"),
            (PEOPLE, "Hugo Pereira", "Hugo Martin"),
            (["todo.md", "ideas.txt"], "note.txt", "my_note.txt"),
            (["Lunch with Sam", "Yoga class"], "Budget review", "Budget meeting"),
            (["Folder Music", "Folder Films"], "Folder Work", "Folder Projects"),
            (["李娜", "王伟"], "张三", "张三丰"),
        ],
    )
    @pytest.mark.parametrize("flat", [False, True])
    def test_is_not_another_of_the_users_rows(self, others, gone, newcomer, flat):
        old, new = (
            screen(rows([others[0], row, *others[1:]]), flat=flat) for row in (gone, newcomer)
        )
        assert found(old, gone, new) is None

    @pytest.mark.parametrize("flat", [False, True])
    def test_has_scrolled_away(self, flat):
        titles = SETTINGS.split(", ")
        pages = [screen(rows(titles[top : top + 5]), flat=flat) for top in range(5)]
        for old in pages:
            for new in pages:
                for title in {e.label for e in old.elements} - {e.label for e in new.elements}:
                    assert found(old, title, new) is None

    def test_is_not_the_switch_of_another_row(self):
        old = switches(["Wi-Fi"])
        assert Target.of(old, switch_of(old, "Wi-Fi")).find(switches(["Bluetooth"])) is None

    def test_is_not_the_icon_of_another_row(self):
        def page(names):
            return screen(rows(names, lambda _, y: [icon("Delete", 470, y + 15, id="bin")]))

        bin = Target.at(page(PEOPLE), 490, 240)
        assert bin.find(page(PEOPLE[1:])).point == (495, 160)
        assert bin.find(page(PEOPLE[:1])) is None
        assert bin.find(page([PEOPLE[0], "Ben Okoro", *PEOPLE[2:]])) is None

    def test_has_moved_into_a_menu(self):
        def page(last, id):
            return screen(text("Rates", 20, 40), icon("Add", 400, 30), icon(last, 470, 30, id=id))

        assert found(page("Settings", "settings"), "Settings", page("More options", "")) is None

    def test_is_not_the_same_answer_to_another_question(self):
        asked = dialog("Delete a.txt?")
        assert found(asked, "OK", dialog("Delete b.txt?")) == "OK"
        assert found(asked, "OK", dialog("Send a.txt?")) is None

    def test_is_not_the_command_that_leads_to_it(self):
        toolbar = screen(icon("Delete", 470, 30, id="action_delete"), rows(PEOPLE))
        confirm = dialog("This cannot be undone.", yes="Delete")
        assert found(confirm, "Delete", toolbar) is None
        assert found(toolbar, "Delete", confirm) is None

    def test_lies_in_the_shade_of_a_dialog(self):
        old = form(colours=LIGHT)
        shaded = pictured(old, ImageEnhance.Brightness(old.image).enhance(0.4))
        assert found(old, "Save", shaded) is None

    def test_is_one_of_two_equal_candidates(self):
        assert found(screen(rows(PEOPLE)), "Anna Lee", screen(rows([*PEOPLE, "Anna Lee"]))) is None


class TestAScreenWithNoTree:
    FILES = ("note 1", "note 2", "my_note 3", "holiday")

    @pytest.mark.parametrize(("colours", "scale"), [(LIGHT, 1), (DARK, 1), (LIGHT, 2)])
    def test_is_searched_by_patch(self, colours, scale):
        old = screen(rows(self.FILES), colours=LIGHT)
        new = screen(rows(self.FILES[::-1], top=150), colours=colours, scale=scale)
        for learned in (Target.at(treeless(old), 50, 222), target(old, "note 2")):
            match = learned.find(treeless(new))
            assert named(new, "note 2").bounds.contains(match.point)
            assert (match.element, match.changed) == (None, colours == DARK)

    @pytest.mark.parametrize("files", [("note 1", "note 3"), ("my_note 2",), ("note 2", "note 2")])
    def test_gives_nothing_for_a_near_miss_or_a_tie(self, files):
        note = Target.at(treeless(screen(rows(self.FILES), colours=LIGHT)), 50, 222)
        assert note.find(treeless(screen(rows(files), colours=LIGHT))) is None

    def test_tells_equal_icons_apart_by_their_rows(self):
        bluetooth = Target.at(treeless(switches(RADIOS, colours=LIGHT)), 465, 235)
        new = switches(RADIOS[::-1], colours=LIGHT)
        assert switch_of(new, "Bluetooth").bounds.contains(bluetooth.find(treeless(new)).point)

    def test_and_no_picture_is_refused(self):
        with pytest.raises(InputError, match=r"Nothing is at \(5, 6\).*screenshot"):
            Target.at(Screen((), 540, 960), 5, 6)


class TestRowsPickedByValue:
    def test_come_out_alike_and_keep_nothing_of_the_user(self):
        page = screen(rows(PEOPLE), colours=LIGHT)
        (look,) = {Appearance.of(page, named(page, name)).without_values() for name in PEOPLE}
        assert not any(name in look.model_dump_json() for name in PEOPLE) and look.patch is None
        row = Target(id="row", description="", variants=(Variant(id="v", look=look),))
        assert row.find(page) is None

    def test_resemble_each_other_more_than_anything_else_after_a_redesign(self):
        row = target(screen(rows(PEOPLE)), "Anna Lee")
        new = screen(button("Add", 20, 20), edit("Search", 900), rows(["Zoe Wu"], id="x1"))
        best = max(new.elements, key=lambda element: row.resembles(new, element))
        assert best.label == "Zoe Wu" and row.resembles(new, best) > 0.5
        assert row.match(new, best).changed


def test_what_a_field_holds_is_never_kept():
    page = screen(edit("PIN", 200, "swordfish"), button("Next", 20, 400), colours=LIGHT)
    looks = [Appearance.of(page, element) for element in page.elements]
    assert not any("swordfish" in look.model_dump_json() for look in looks)
    assert looks[1].patch is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=12), min_size=1, max_size=6), st.booleans())
def test_a_stored_target_finds_its_own_row_whatever_the_labels(titles, flat):
    page = screen(rows(titles), node("View", (500, -40, 900, 20)), flat=flat, colours=None)
    for element in page.elements:
        if element.resource_id == "app:id/title":
            stored = Target.model_validate_json(Target.of(page, element).model_dump_json())
            match = stored.find(page)
            assert (match.element, match.changed) == (element, False)


def test_real_app_updates(data):
    result = app_updates.measure(data)
    assert result["right"] >= 39 and result["wrong"] <= 1


def test_real_targets_are_not_taken_for_others_on_the_screens_of_their_app(data):
    """Each tapped element, offered to every screen of the same task, is itself or absent."""
    offers = 0
    for task in ("contacts", "markor", "files", "system"):
        screens, tapped = set(), {}
        for demo in sorted(data.glob(f"demos/judged/{task}-*/demo.json")):
            for step in json.loads(demo.read_text("utf-8"))["steps"]:
                page, action = Screen.load(demo.parent / step["hierarchy"]), step["action"]
                screens.add(replace(page, hierarchy=""))
                if "x" in action:
                    one = Target.at(page, action["x"], action["y"])
                    assert one.find(page) is not None
                    tapped[one.description] = one
        for page in screens:
            for label, one in tapped.items():
                offers += 1
                if (match := one.find(page)) and not one.variants[0].look.shows_value:
                    assert Appearance.of(page, match.element).label == label
    assert offers > 1000


def editor(title, id, save, menu):
    body = node("EditText", (0, 100, 540, 960), id="body", editable=True, clickable=True)
    bar = icon("Navigate up", 0, 40), text(title, 60, 50), icon(menu, 480, 40)
    return screen(*bar, icon(save, 420, 40, id=id), body)


@pytest.mark.parametrize("save", ["Save", "Done"])
def test_keeping_its_name_does_not_make_a_button_harder_to_find(save):
    old = editor("meals", "action_save", "Save", "More options")
    assert found(old, "Save", editor("agenda", "main_save_action", save, "More")) == save
