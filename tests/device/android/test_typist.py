import logging

import pytest
from loguru import logger

from magnet.device import Action, ActionRefused, DeviceError, InputError
from magnet.device.android import clipboard, loading, typist
from magnet.emulator.sim.ui import scene

AWKWARD = "你好 😀 'a' \"b\" %s 100% $(id) `x` \\ & <c>_"
ASCII = 'it\'s 100%s "so" $(id); a_b'
SECRET = "c0rrect <&> h0rse😀"


def held(phone):
    return phone.system.phone._focus.text


def test_any_text_is_typed_exactly_and_nothing_else_changes(form, do, device, phone):
    phone.system.state.clipboard = "mine"
    keyboard = device.shell("settings get secure default_input_method")
    do("input_text", on="First name", text=AWKWARD)
    assert held(phone) == AWKWARD
    do("input_text", text=AWKWARD)
    assert held(phone) == AWKWARD * 2
    do("input_text", text="new", clear_text=True)
    assert held(phone) == "new"
    assert phone.system.state.clipboard == "mine"
    assert device.shell("settings get secure default_input_method") == keyboard


def test_a_field_that_is_being_typed_in_is_not_tapped_again(form, do, phone):
    do("click", on="Last name")
    phone.actions.clear()
    do("input_text", on="Last name", text="Byron")
    assert phone.actions == ["set_text 'Byron'"]


def test_typing_whose_tap_leaves_the_app_is_a_fault_and_no_refusal(do, monkeypatch):
    monkeypatch.setattr(typist, "_FOCUSING", 0.2)
    with pytest.raises(DeviceError, match="was in front"):
        do("input_text", on="Phone", text="Ada")


def test_the_log_levels_that_hid_a_secret_are_put_back(form, do, device, phone, monkeypatch):
    monkeypatch.setenv("PIN", SECRET)
    properties = phone.system.properties
    properties["log.tag.UiObject"] = "D"
    do("input_text", on="First name", secret="PIN")
    assert properties["log.tag.UiObject"] == properties["log.tag.UiObject2"] == "S"
    device.close()
    assert (properties["log.tag.UiObject"], properties["log.tag.UiObject2"]) == ("D", "")


def test_newlines_are_text_and_never_enter(do, phone):
    do("open_app", app_name="Markor")
    screen = do("click", on="QuickNote")
    x, y = next(element for element in screen.elements if element.editable).bounds.centre
    do("input_text", text="a\nb\n", x=x, y=y)
    do("input_text", text="\nc")
    assert held(phone) == "a\nb\n\nc"
    assert "key 66" not in phone.actions


@pytest.mark.parametrize("text", [AWKWARD, ASCII])
def test_typing_works_where_the_clipboard_is_forbidden(form, do, phone, text):
    phone.fault("clipboard-denied", 100)
    do("input_text", on="First name", text="😀")
    do("input_text", text=text)
    assert held(phone) == "😀" + text


@pytest.mark.parametrize("text", [AWKWARD, ASCII])
def test_typing_works_where_a_field_cannot_be_set(form, do, phone, text):
    phone.fault("set-text-false", 100)
    do("input_text", on="First name", text="old")
    do("input_text", text=text, clear_text=True)
    assert held(phone) == text
    assert not phone.system.state.clipboard


def test_a_stream_that_drops_after_pasting_does_not_type_twice(form, do, phone):
    phone.system.state.clipboard = "mine"
    do("input_text", on="First name", text="x")
    phone.fault("drop-after-paste")
    with pytest.raises(DeviceError):
        do("input_text", text="äb")
    assert (held(phone), phone.system.state.clipboard) == ("xäb", "mine")


def test_a_tap_that_misses_does_not_type_into_the_previous_field(form, do, phone, monkeypatch):
    do("input_text", on="First name", text="Ada")
    monkeypatch.setattr(typist, "_FOCUSING", 0.1)
    with pytest.raises(ActionRefused, match="no text field in focus"):
        do("input_text", on="Create contact", text="Lovelace")
    assert held(phone) == "Ada"


def test_a_secret_reaches_the_field_and_no_screen_log_or_command(
    form, do, device, phone, monkeypatch, caplog
):
    monkeypatch.setenv("PASS", SECRET)
    said, run = [], device.adb.run
    monkeypatch.setattr(device.adb, "run", lambda *a: said.append(a[0]) or run(*a))
    caplog.set_level(logging.DEBUG)
    sink = logger.add(said.append, level="TRACE")
    typed = do("input_text", on="First name", secret="PASS")
    assert held(phone) == SECRET
    phone.fault("dead-object")
    with pytest.raises(DeviceError) as failure:
        do("input_text", secret="PASS", clear_text=True)
    logger.remove(sink)

    later = [typed, device.observe(), device.glance()]
    for screen in later:
        assert screen.focused_field.value == "{secret:PASS}"
        said += [screen.hierarchy, repr(screen)]
    assert "h0rse" not in " ".join([*said, caplog.text, str(failure.value)])
    left, top, right, bottom = typed.focused_field.bounds
    inside = typed.image.crop((left + 16, top + 16, right - 16, bottom - 16))
    assert all(high - low < 8 for low, high in inside.getextrema())
    assert later[-1].screenshot is None


def test_a_secret_never_goes_by_the_clipboard_or_a_command(form, do, phone, monkeypatch):
    monkeypatch.setenv("PASS", "hunter2")
    phone.fault("set-text-false", 100)
    with pytest.raises(ActionRefused, match="cannot be set directly"):
        do("input_text", on="First name", secret="PASS")
    assert held(phone) == ""


def test_an_unset_secret_is_named_before_anything_is_touched(device, phone):
    with pytest.raises(InputError, match="environment variable MAGNET_NO_SUCH"):
        device.act(Action(action_type="input_text", secret="MAGNET_NO_SUCH", x=5, y=900))
    assert phone.actions == []


@pytest.mark.parametrize("is_in_dump", [True, False])
def test_the_clip_that_is_put_back_is_in_no_dump_or_picture(
    form, do, device, phone, monkeypatch, is_in_dump
):
    do("input_text", on="First name", text="x")
    phone.system.state._clipboard = "my own words"
    glass, taken = phone.system.phone, []
    hierarchy, screenshot = glass.hierarchy, glass.screenshot
    monkeypatch.setattr(glass, "screenshot", lambda: taken.append(hierarchy()) or screenshot())
    monkeypatch.setattr(
        clipboard, "shows_preview", clipboard.shows_preview if is_in_dump else lambda _: False
    )
    monkeypatch.setattr(scene, "PREVIEW_SECONDS", 1.0)
    monkeypatch.setattr(clipboard, "PREVIEW", 1.1)
    device.act(Action(action_type="input_text", text="你好"))
    assert "my own words" in hierarchy()
    assert device.picture()
    taken += [device.glance().hierarchy, device.observe().hierarchy]
    assert "my own words" not in "".join(taken)
    assert (held(phone), phone.system.state.clipboard) == ("x你好", "my own words")


def test_a_preview_that_stays_is_blanked(device, phone, monkeypatch):
    monkeypatch.setattr(scene, "PREVIEW_SECONDS", 3600)
    monkeypatch.setattr(loading, "LAUNCHING", 0.2)
    pictures = set()
    for clip in ("my own words", "something else"):
        device.shell("sim clock stop 2023-10-15T15:34")
        phone.system.state.clipboard = clip
        assert clip in phone.system.phone.hierarchy()
        for screen in device.glance(), device.observe():
            assert clip not in screen.hierarchy
            pictures.add(screen.screenshot)
    assert len(pictures) == 1


def test_plain_text_leaves_the_clipboard_alone(form, do, phone):
    phone.system.state._clipboard = "mine"
    do("input_text", on="First name", text="x")
    do("input_text", text=ASCII)
    assert (held(phone), phone.system.state.copied_at) == ("x" + ASCII, None)


def test_a_clipboard_that_may_hold_a_picture_is_not_pasted_over(form, do, phone):
    do("input_text", on="First name", text="x")
    do("input_text", text="äb")
    assert held(phone) == "xäb"
    assert not any(action.startswith("paste") for action in phone.actions)
