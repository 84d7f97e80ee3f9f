import random
from xml.etree import ElementTree

import pytest

from magnet.emulator.sim import Delays
from magnet.emulator.sim import phone as phone_module
from tests.emulator.sim.user import BACK, ENTER, HOME, KEYBOARD, User, bounds, centre

LAUNCHER = "com.google.android.apps.nexuslauncher"


def new_contact(user):
    user.open("Contacts")
    user.tap("Create contact", "First name")


def test_the_drawer_holds_apps_that_the_home_screen_lacks(user):
    assert not user.nodes("Markor")
    user.phone.swipe(540, 2400, 540, 0)
    user.tap("Markor")
    assert user.phone.foreground[0] == "net.gsantner.markor"
    user.phone.key(BACK)
    assert user.phone.foreground[0] == LAUNCHER
    assert user.phone.running == ()


def test_an_app_resumes_where_it_was_until_it_is_stopped(user):
    new_contact(user)
    user.phone.key(HOME)
    assert not user.phone.keyboard_shown
    user.open("Contacts")
    assert user.nodes("Last name")
    user.phone.force_stop("com.google.android.contacts")
    user.open("Contacts")
    assert not user.nodes("Last name")


def test_nothing_starts_for_an_unknown_package_or_action(user):
    assert not user.phone.start("com.example.absent")
    assert not user.phone.start(action="com.example.NOTHING")
    assert not user.phone.insert_text("nowhere to go")


def test_a_list_reports_only_what_is_on_screen(user):
    user.open("Settings")
    assert not user.nodes("About phone")
    user.phone.swipe(540, 1200, 540, 0)
    assert user.nodes("About phone")
    assert not user.nodes("Network & internet")
    assert user.nodes("recycler_view")[0].get("scrollable") == "true"


def test_keys_type_with_shift_symbols_and_backspace(user):
    new_contact(user)
    user.tap(
        "Shift", "A", "b", "c", "Delete", "Space", "Symbol keyboard", "7", "Letter keyboard", "z"
    )
    assert user.texts("First name") == ["Ab 7z"]


def test_a_covered_element_stays_listed_but_takes_no_tap(user):
    new_contact(user)
    email = user.nodes("Email")[0]
    assert bounds(email)[1] > bounds(user.nodes("keyboard_holder")[0])[1]
    user.phone.tap(*centre(email))
    assert user.nodes("Email")[0].get("focused") == "false"
    user.phone.key(BACK)
    assert KEYBOARD not in user.phone.hierarchy()
    user.phone.tap(*centre(email))
    assert bounds(user.nodes("Email")[0])[3] <= bounds(user.nodes("keyboard_holder")[0])[1]


def test_an_empty_field_reports_its_hint_and_enter_moves_on(user):
    new_contact(user)
    user.phone.key(ENTER)
    last = user.nodes("Last name")[0]
    assert (last.get("text"), last.get("hint"), last.get("focused")) == (
        "Last name",
        "Last name",
        "true",
    )


@pytest.mark.parametrize(
    ("typed", "read"), [('<a & "b">\n中', '<a & "b">\n中'), ("😀\x00\ud83d", "....")]
)
def test_any_text_leaves_the_dump_well_formed(user, typed, read):
    new_contact(user)
    user.phone.insert_text(typed)
    assert user.texts("First name") == [read]
    assert ("😀" in user.phone.hierarchy(emoji=True)) == ("😀" in typed)
    assert user.phone.screenshot().size == (1080, 2400)


def test_long_press_copies_and_pastes(user):
    new_contact(user)
    user.phone.insert_text("Floor 3")
    user.hold("First name")
    user.tap("Select all", "Copy")
    assert user.state.clipboard == "Floor 3"
    user.hold("Company")
    user.tap("Paste")
    assert user.texts("Company") == ["Floor 3"]


def test_a_menu_hides_the_page_from_the_dump_until_a_tap_outside(user):
    user.open("Markor")
    user.tap("More options")
    assert not user.nodes("Markor")
    user.phone.tap(100, 1500)
    assert user.nodes("Markor")


def test_a_transition_lags_then_moves_then_settles(user, monkeypatch):
    class Time:
        now = 0.0

        @classmethod
        def monotonic(cls):
            return cls.now

    monkeypatch.setattr(phone_module, "time", Time)
    user.phone.transition_ms = 1000
    user.open("Settings")
    assert not user.nodes("Battery")
    lefts = []
    for Time.now in (0.4, 0.7, 1.0, 5.0):
        lefts.append(bounds(user.nodes("Battery")[0])[0])
    assert lefts[0] > lefts[1] > lefts[2] == lefts[3]


def test_a_screen_is_drawn_again_only_when_it_changes(user):
    user.open("Settings")
    user.tap("Display")
    light = user.phone.screenshot()
    assert user.phone.screenshot() is light
    user.tap("Dark theme")
    assert (
        min(light.getpixel((540, 2000)))
        > 200
        > 60
        > max(user.phone.screenshot().getpixel((540, 2000)))
    )


def test_rotation_follows_the_setting(user):
    user.state.settings.put("system", "user_rotation", "3")
    assert user.phone.screenshot().size == user.phone.size == (2400, 1080)
    assert ElementTree.fromstring(user.phone.hierarchy()).get("rotation") == "3"


def test_the_lock_screen_hides_apps_until_a_swipe(user):
    user.open("Settings")
    user.phone.locked = True
    user.phone.key(HOME)
    assert not user.nodes("Battery")
    user.phone.swipe(540, 2000, 540, 500)
    assert user.nodes("Battery")


def test_system_dialogs_interrupt_the_app(user):
    user.open("Settings")
    user.phone.ask_permission()
    user.phone.tap(10, 300)
    assert user.phone.foreground[0] == "com.google.android.permissioncontroller"
    user.tap("permission_allow_button")
    assert user.nodes("Battery")
    user.phone.stop_responding()
    user.tap("aerr_close")
    assert user.phone.foreground[0] == LAUNCHER


@pytest.mark.parametrize("seed", range(10))
def test_random_use_breaks_no_app(tmp_path, seed):
    user = User(tmp_path, ("none", f"appearance:{seed},workflow:{seed}")[seed % 3 > 0], seed % 2)
    chance, phone = random.Random(seed), user.phone
    app, (width, height) = phone.apps[seed % 7], phone.size
    for step in range(200):
        if phone.foreground[0] != app.package:
            phone.start(app.package)
        nodes = user.nodes()
        assert all(
            0 <= left < right <= width and 0 <= top < bottom <= height
            for left, top, right, bottom in map(bounds, nodes)
        )
        targets = [
            node
            for node in nodes
            if node.get("clickable") == "true" and node.get("package") != KEYBOARD
        ]
        move = chance.random()
        if move < 0.7 and targets:
            phone.tap(*centre(chance.choice(targets)), chance.choice((0, 0, 0, 900)))
            phone.insert_text(chance.choice(("", "12", "a b", "../x", "中\n'", "long " * 60)))
        elif move < 0.85:
            phone.key(chance.choice((BACK, BACK, ENTER, 61, 67, 112, 122, 123, 277, 279)))
        else:
            phone.swipe(*(chance.randrange(-9, side + 9) for side in phone.size * 2))
        if step % 20 == 0:
            assert phone.screenshot().size == phone.size


def test_a_splash_hides_a_starting_app_and_takes_its_touches(user):
    user.phone.delays = Delays.parse("splash:600000")
    user.open("Camera")
    assert {node.get("package") for node in user.nodes()} == {"com.android.systemui"}
    user.phone.tap(540, 2200)
    assert not list(user.state.storage.path("/sdcard").rglob("*.jpg"))
    user.phone.force_stop("com.android.camera2")
    user.phone.delays = Delays()
    user.open("Camera")
    user.phone.tap(540, 2200)
    assert list(user.state.storage.path("/sdcard").rglob("*.jpg"))


def test_a_touch_dismisses_the_clipboards_preview(user):
    user.state.clipboard = "Floor 3"
    assert user.texts("text_preview") == ["Floor 3"]
    user.phone.tap(540, 900)
    assert not user.nodes("text_preview")


@pytest.mark.parametrize("text", ["none", "dump:300", "splash:5000,dump:1,screenshot:20"])
def test_delays_round_trip(text):
    assert str(Delays.parse(text)) == text
