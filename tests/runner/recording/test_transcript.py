from dataclasses import replace

import pytest

from magnet.device import Action
from magnet.device.demo import load_demo
from magnet.device.touch.touches import KeyPress
from magnet.runner.recording import review
from magnet.runner.recording.fields import as_meant
from magnet.runner.recording.recording import Recording, in_words
from magnet.runner.recording.transcript import Transcript
from tests.runner.recording.screens import (
    BUTTON,
    ENTER,
    FIELD,
    IME,
    KEY,
    button,
    field,
    keyboard,
    node,
    screen,
    swipe,
    tap,
    typing,
)

SYSTEM = "com.android.systemui"
EMPTY = screen(field(focused=False), button("Send"))
LIST = screen(node((0, 0, 1000, 2000), button("Row"), kind="ListView", scrollable=True))
BAR = node(
    (0, 1900, 1000, 2000),
    node((100, 1900, 300, 2000), package=SYSTEM, id="back"),
    node((400, 1900, 600, 2000), package=SYSTEM, id="home"),
    package=SYSTEM,
)
WITH_BUTTONS = screen(button("Row"), windows=[BAR])


def key(name):
    return KeyPress(name, 0, 0)


def transcribe(*story, goal="Do it.", into=None):
    """A screen, and then gestures, each followed by the screen that it led to."""
    transcript = into or Transcript(goal)
    for before, gesture, after in zip(story[::2], story[1::2], story[2::2], strict=False):
        transcript.did(gesture, before, after)
    transcript.saw(story[-1])
    return transcript.steps


def words(*story, **options):
    return [in_words(step) for step in transcribe(*story, **options)]


@pytest.mark.parametrize(
    ("shown", "gesture", "expected"),
    [
        (LIST, tap(BUTTON, kind="long_press"), ["Long-press “Row”"]),
        (LIST, swipe((500, 1500), (520, 600)), ["Scroll down"]),
        (LIST, swipe((800, 900), (200, 900)), ["Swipe left"]),
        (LIST, swipe((10, 900), (400, 900)), ["Go back"]),
        (LIST, swipe((990, 900), (600, 900)), ["Go back"]),
        (LIST, swipe((500, 1990), (500, 1200)), ["Go home"]),
        (LIST, swipe((500, 10), (500, 900)), ["Swipe down"]),
        (LIST, swipe((500, 900), (500, 500), fingers=2), []),
        (LIST, key("BACK"), ["Go back"]),
        (LIST, key("HOMEPAGE"), ["Go home"]),
        (LIST, key("VOLUMEUP"), []),
        (WITH_BUTTONS, tap((200, 1950)), ["Go back"]),
        (WITH_BUTTONS, tap((500, 1950)), ["Go home"]),
        (WITH_BUTTONS, swipe((10, 900), (400, 900)), ["Swipe right"]),
    ],
)
def test_gestures(shown, gesture, expected):
    assert words(shown, gesture, shown) == expected


@pytest.mark.parametrize("press", [tap(KEY), key("A"), swipe(KEY, (700, 1600))])
def test_keys_and_corrections_are_one_entry_although_send_clears_it(press):
    story = [EMPTY, tap(FIELD), typing("")]
    for text in ("h", "hx", "h", "hi"):
        story += [press, typing(text)]
    steps = transcribe(*story, tap(BUTTON), typing(""))
    assert list(map(in_words, steps)) == ["Type “hi” into “Message”", "Tap “Send”"]
    assert steps[0].screen == EMPTY


@pytest.mark.parametrize("enter", [tap(ENTER), key("ENTER")])
@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (typing(""), ["Type “hi” into “Message”", "Press Enter"]),
        (typing("hi\n"), ["Type “hi\n” into “Message”"]),
        (
            screen(field("hi", focused=False), field(hint="To", top=500), button("Send")),
            ["Type “hi” into “Message”"],
        ),
    ],
    ids=["sends", "breaks the line", "goes to the next field"],
)
def test_enter(enter, after, expected):
    assert words(typing(""), tap(KEY), typing("hi"), enter, after) == expected


def test_a_text_is_added_to_unless_the_goal_holds_all_of_it():
    story = typing("notes"), tap(KEY), typing("notes2")
    (added,), (replaced,) = transcribe(*story), transcribe(*story, goal="Rename it to notes2.")
    assert (added.action.text, added.action.clear_text) == ("2", False)
    assert (replaced.action.text, replaced.action.clear_text) == ("notes2", True)


def test_pasting_is_typing():
    menu = screen(button("Paste"))
    story = EMPTY, tap(FIELD, kind="long_press"), menu, tap(BUTTON), typing("copied")
    assert words(*story) == ["Type “copied” into “Message”"]


def test_typing_without_key_events_is_noticed_but_a_keypad_is_not_typing():
    transcript = Transcript("Do it.")
    transcript.saw(typing(""))
    transcript.saw(typing("你好"), by_itself=True)
    assert transcript.steps[0].action.text == "你好"
    pad = [screen(field(text), button("5")) for text in ("", "5", "55")]
    assert words(pad[0], tap(BUTTON), pad[1], tap(BUTTON, 0.1), pad[2]) == ["Tap “5”"] * 2


def test_two_taps_are_a_double_tap_only_in_quick_succession():
    assert words(LIST, tap(BUTTON), LIST, tap(BUTTON, 0.15), LIST) == ["Double-tap “Row”"]
    assert words(LIST, tap(BUTTON), LIST, tap(BUTTON, 0.3), LIST) == ["Tap “Row”"] * 2


def test_the_way_through_the_launcher_is_opening_the_app():
    home, drawer = (
        screen(button(label, package="a.launcher"), package="a.launcher") for label in ("X", "Shop")
    )
    story = LIST, key("HOMEPAGE"), home, swipe((500, 1500), (500, 500)), drawer, tap(BUTTON), LIST
    assert words(*story) == ["Open Shop"]


@pytest.mark.parametrize(
    ("shown", "goal", "meant"),
    [
        ("Buy milk ", "Note down buy milk.", "buy milk"),
        ("(555) 123-4567", "Call 5551234567.", "5551234567"),
        ("Hi ..", "Send Hi 😀 to Al.", "Hi 😀"),
        ("Ann", "Call Joanne.", "Ann"),
        ("12.50", "Pay 1250.", "12.50"),
        ("a+b(", "Do it.", "a+b("),
    ],
)
def test_what_the_phone_changed_is_spelled_as_in_the_goal(shown, goal, meant):
    assert as_meant(shown, goal) == meant


def saved(tmp_path, *story, goal="Sign in."):
    """The demo of a story, and every text that its folder held at any time."""
    recording, written = Recording(goal, None, tmp_path), ""
    for start in range(0, len(story) - 1, 2):
        transcribe(*story[start : start + 3], into=recording.transcript)
        recording.save() if start + 3 < len(story) else recording.end(story[-1])
        written += "".join(file.read_text("latin-1") for file in tmp_path.iterdir())
    return load_demo(tmp_path), written


def test_a_password_leaves_no_character_length_key_or_picture(tmp_path):
    def password(text, *preview):
        form = field(text, hint="Password", password=True), button("Sign in")
        return screen(*form, windows=[keyboard(*preview)], picture=True)

    preview = node((100, 1400, 220, 1500), package=IME, text="Ω")
    story = password(""), tap(KEY), password("Ψ"), tap(KEY), password("•Ω", preview)
    demo, written = saved(tmp_path, *story, tap(BUTTON), password("••"))
    assert list(map(in_words, demo.steps[:2])) == [
        "Type {secret:SHOP_PASSWORD} into “Password”",
        "Tap “Sign in”",
    ]
    assert not any(step.screen.screenshot for step in demo.steps)
    assert all(step.screen.keyboard == story[0].keyboard for step in demo.steps)
    assert {len(step.screen.focused_field.value) for step in demo.steps[1:]} == {8}
    assert not any(trace.encode().decode("latin-1") in written for trace in ("Ψ", "Ω", IME))


def test_a_password_that_its_eye_icon_shows_stays_hidden(tmp_path):
    eye = button("Show", (900, 250, 1000, 350))

    def form(text, hidden):
        return screen(field(text, hint="Password", password=hidden), eye, windows=[keyboard()])

    story = form("", True), tap((950, 300)), form("", False), tap(KEY), form("hunter2", False)
    demo, written = saved(
        tmp_path, *story, tap(ENTER), screen(button("Wrong: hunter2")), goal="Use {secret:KEY}."
    )
    assert [step.action.secret for step in demo.steps] == [None, "KEY", None, None]
    assert "hunter2" not in written


@pytest.mark.parametrize(
    ("shown", "gesture", "said"),
    [
        (LIST, replace(swipe((800, 900), (200, 900)), drags=True), "A drag that began"),
        (screen(button("Row"), windows=[keyboard()]), tap(KEY), "Typing into a field that"),
    ],
)
def test_what_no_run_could_repeat_is_left_out_and_named(tmp_path, shown, gesture, said):
    recording = Recording("Do it.", None, tmp_path)
    story = LIST, tap(BUTTON), shown, gesture, shown
    assert words(*story, into=recording.transcript) == ["Tap “Row”"]
    assert review.is_unsure(recording)
    assert any(note.startswith(said) for note in review.preview(recording).notes)


def test_the_keys_of_an_apps_own_pin_pad_are_not_steps(tmp_path):
    pad = [screen(field(dots, "PIN", password=True), button("7")) for dots in ("", "•", "••")]
    story = pad[0], tap(BUTTON), pad[1], tap(BUTTON, 1), pad[2], tap(BUTTON, 2), LIST
    demo, _ = saved(tmp_path, *story)
    assert [step.action.action_type for step in demo.steps] == ["input_text", "status"]


def keypad(title, seven="7"):
    keys = (button(n, (100 * i, 1200, 100 * i + 90, 1300)) for i, n in enumerate("012345689"))
    return screen(
        node((0, 0, 1000, 100), text=title),
        *keys,
        button(seven),
        button("OK", (0, 200, 1000, 400)),
        picture=True,
    )


@pytest.mark.parametrize(
    "pad", [keypad("Enter your PIN"), keypad("请输入支付密码"), keypad("Passcode", "7 PQRS")]
)
def test_a_pin_pad_with_no_field_leaves_neither_keys_nor_picture(pad):
    recording = Recording("Open the vault 2024.", None, None)
    story = pad, tap(BUTTON), pad, tap(BUTTON, 0.1), pad, tap(FIELD, 2), LIST
    (step,) = transcribe(*story, into=recording.transcript)
    assert (in_words(step), step.screen.screenshot) == ("Tap “OK”", None)
    recording.transcript.acted(pad, Action(action_type="click", x=BUTTON[0], y=BUTTON[1]))
    recording.end(LIST)
    assert recording.steps == [step]
    assert "PIN were left out" in " ".join(review.preview(recording).notes)


@pytest.mark.parametrize(
    ("title", "goal"), [("Shopping total", "Do it."), ("Enter your PIN", "Unlock with PIN 7777.")]
)
def test_other_keypads_and_a_pin_that_the_goal_spells_are_recorded(title, goal):
    pad = keypad(title)
    steps = transcribe(pad, tap(BUTTON), pad, into=Transcript(goal))
    assert list(map(in_words, steps)) == ["Tap “7”"]


def test_a_key_is_no_step_although_its_keyboard_was_not_seen_yet():
    bare = screen(field(hint="Password", password=True))
    steps = transcribe(bare, tap(KEY), typing("", hint="Password", password=True))
    assert [step.action.secret for step in steps] == ["SHOP_PASSWORD"]


def test_a_secret_of_the_goal_is_known_in_an_ordinary_field(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", "zq81-kk")
    story = typing(""), tap(KEY), typing("zq81"), tap(KEY), typing("zq81-kk"), tap(BUTTON), LIST
    demo, written = saved(tmp_path, *story, goal="Enter {secret:TOKEN}.")
    assert demo.steps[0].action.secret == "TOKEN"
    assert "zq81" not in written


def test_the_folder_holds_an_entry_that_is_still_being_typed(tmp_path):
    recording = Recording("Say hi.", None, tmp_path)
    for text in ("h", "hi"):
        transcribe(typing(text[:-1]), tap(KEY), typing(text), into=recording.transcript)
        recording.save()
        demo = load_demo(tmp_path)
        assert (demo.outcome, [step.action.text for step in demo.steps]) == ("unverified", [text])
    assert len(list(tmp_path.iterdir())) == 2
