"""Everyday jobs and slips on the recording page, in Chromium. They share one phone."""

import hashlib
import shlex
import tempfile
from contextlib import ExitStack

import pytest

from magnet import Agent
from magnet.device import adb
from magnet.device.android import AndroidDevice
from magnet.device.demo import load_demo
from magnet.emulator.sim import SimulatedPhone
from magnet.runner.cli import main
from tests.runner.browser import PHONE
from tests.runner.recording.leaks import parts_in
from tests.runner.recording.user import User

PASSWORD = "Zq7#vx9k!w"
SIGN_IN = ("Settings", "Passwords & accounts", "Add account")
NEW_CONTACT = ("Contacts", "Create contact")


@pytest.fixture(scope="module")
def shared():
    with SimulatedPhone(transition_ms=0) as phone:
        with AndroidDevice.connect(phone.address) as device:
            yield phone, device
        adb.disconnect(phone.address)


@pytest.fixture
def user(page, shared, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ExitStack() as stack:
        yield User(page, *shared, tmp_path, stack)


def test_tab_goes_to_the_next_field_and_corrections_can_be_undone(user):
    user.go(*NEW_CONTACT)
    user.record("Save Ada Byron as a contact.")
    user.tap("First name")
    user.type("Adx", "Tab", "Byron", "Enter")
    typed = ["Type “Adx” into “First name”", "Type “Byron” into “Last name”"]
    assert user.steps == typed
    user.tap("Save")
    user.press(f"Remove: {typed[0]}", click_count=2, delay=150)
    assert user.steps == [typed[1], "Tap “Save”"]
    user.press("Undo removing step 1")
    user.press("Finish", click_count=2, delay=300)
    user.sees("Step 1 typed “Adx”, but the goal says “Ada”.")
    learned = user.source
    user.page.get_by_role("button", name="Keep fixed").click()
    assert 'fill("Last name", "Byron")' in user.source
    user.press("Undo keeping [last_name] fixed")
    assert user.source == learned
    user.page.locator("#new-goal").fill("Save Adx Byron as a contact if it is new.")
    user.press("Reword")
    user.sees("magnet memory approve save_contact")
    user.press("Undo rewording the goal")
    user.press("Undo Finish")
    user.press("Back")
    assert user.steps == [*typed, "Tap “Save”", "Go back"]
    assert len(load_demo(user.folder / "demo").steps) == 4


def test_no_typed_text_is_lost(user):
    user.go(*NEW_CONTACT)
    user.record("Save Grace Hopper.")
    user.type("Gra")
    user.sees("Not typed yet")
    user.page.reload()
    user.sees("Not typed into any field: “Gra”")
    user.tap("First name")
    user.press("Type it now")
    user.type("c")
    user.page.reload()
    user.loaded()
    user.sees("Type “Grac” into")
    user.type("e")
    user.sees("Type “Grace” into")
    user.type(*["Tab"] * 5, "astray", "Enter")
    user.sees("Not typed into any field: “astray”")
    assert [step for step in user.steps if "Scroll" not in step] == [
        "Type “Grace” into “First name”"
    ]


def test_a_marked_check_is_learned_and_the_review_shows_the_real_memory(user):
    def show(first, demo, check):
        user.go("Contacts")
        user.record(f"Save {first} as a contact.", demo)
        user.tap("Create contact", "First name")
        user.type(first)
        user.tap("Save")
        if check:
            user.press("Add a check")
            user.type("Nowhere", "Enter")
            user.sees("“Nowhere” is not on the screen")
            user.tap(first)
        user.press("Finish")

    show("Ida", "first", check=False)
    user.sees("Keeping it adds save_contact")
    user.press("Keep")
    show("Una", "second", check=True)
    user.sees("replaces version 1 of save_contact with version 2")
    assert user.memory.workflows()[0].version == 1
    shown = user.source
    user.press("Keep")
    (workflow,) = user.memory.workflows()
    assert workflow.source == shown and shown.endswith('tap("Save")\n    expect(first_name)\n')

    user.go("Contacts")
    with Agent(user.device, memory=user.memory.folder) as agent:
        assert agent.run("Save Eve as a contact.", expect="Eve").outcome == "passed"


def test_at_phone_width_a_failed_write_says_where_the_demo_is(user):
    def in_view(*ids):
        boxes = [user.page.locator(f"#{id}").bounding_box() for id in ids]
        is_narrow = user.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        return is_narrow and all(0 <= b["y"] <= PHONE["height"] - b["height"] for b in boxes)

    user.page.set_viewport_size(PHONE)
    user.go("Settings")
    user.record("Open the network settings.")
    user.tap("Network & internet")
    assert user.steps == ["Tap “Network & internet”"] and in_view("screen", "text", "finish")
    user.press("Finish")
    user.memory.folder.write_text("in the way")
    user.press("Keep")
    user.sees(f"The demo is safe in {user.folder / 'demo'}")
    assert in_view("problem", "keep") and "Kept" not in user.page.locator("#stage").text_content()

    user.memory.folder.unlink()
    assert main(shlex.split(user.page.locator("#problem code").text_content())[1:]) == 0
    assert [workflow.standing for workflow in user.memory.workflows()] == ["vouched"]


def test_a_secret_file_name_in_two_pieces_leaves_no_stem_and_no_last_picture(user, monkeypatch):
    monkeypatch.setenv("FILE", "qzvxjkwq.md")
    user.go("Markor")
    user.record("Create the note {secret:FILE}.")
    user.tap("Create a new file or folder", "Name")
    user.idle()
    user.type("Control+a", "qzvx")
    user.press("Add a check")
    user.type("OK", "Enter")
    user.idle()
    user.type("jkwq.md")
    user.tap("OK")
    user.press("Finish")
    assert [step for step in user.steps if "Type" in step] == ["Type {secret:FILE} into “Name”"]
    user.press("Keep")
    assert user.element("qzvxjkwq") and not parts_in(user.folder, "qzvxjkwq")
    assert not any(step.screen.screenshot for step in load_demo(user.folder / "demo").steps[2:])


def test_a_password_is_scrubbed_before_it_is_sent_and_never_follows_the_focus(user):
    user.go(*SIGN_IN)
    user.record("Sign in.")
    user.tap("Email")
    user.type(PASSWORD, "Tab")
    user.idle()
    user.type(PASSWORD)
    user.sees("Type {secret:SETTINGS_PASSWORD} into “Email”")
    assert not user.element("Password").value and not parts_in(user.folder, PASSWORD)

    user.device.shell("input tap {} {}".format(*user.element("Email").bounds.centre))
    user.sees(f"Not typed into any field: “{'•' * len(PASSWORD)}”")
    assert user.element("Email").value == PASSWORD
    user.tap("Password")
    user.press("Type it now")
    user.press("Add a check")
    user.type("Add account")
    user.press("Finish")
    assert user.steps[-1] == "Check that the screen shows “Add account”"

    user.press("Finish")
    for _ in range(2):  # The second time, the goal that is kept stays the same.
        user.page.locator("#new-goal").fill(f"Sign in with {PASSWORD}.")
        user.press("Keep")
    user.press("Keep")
    user.sees("Kept.")
    assert not parts_in(user.folder, PASSWORD)


def test_a_login_with_every_slip_leaves_no_part_of_its_password(user, monkeypatch):
    user.go(*SIGN_IN)
    user.record("Sign in as al@x.org.")
    user.tap("Email")
    user.type(PASSWORD, "Tab")
    user.press(f"Remove: Type “{PASSWORD}” into “Email”")
    assert not parts_in(user.folder, PASSWORD)
    user.tap("Email")
    user.type("Backspace")
    user.idle()
    user.type("Control+a", "al@x.org" + PASSWORD[:5], "Tab", PASSWORD[:4] + "x")
    user.tap("Email")
    user.idle()
    user.type(*["Backspace"] * 5, "Tab")
    user.idle()
    user.type("Backspace", PASSWORD[4:7])
    user.page.reload()
    user.loaded()
    user.page.wait_for_function("() => document.getElementById('text').value.length == 7")
    user.type(PASSWORD[7:])
    user.tap("Sign in")
    user.press("Finish")
    assert not any(PASSWORD[:4] in step for step in user.steps)
    user.press("Keep")
    user.sees("Kept.")

    def signed_in():
        keys = ("signed_in_account", "signed_in_password_sha256")
        return [user.device.shell(f"settings get secure {key}").strip() for key in keys]

    assert signed_in() == ["al@x.org", hashlib.sha256(PASSWORD.encode()).hexdigest()]
    assert not parts_in(user.folder, PASSWORD)
    steps = load_demo(user.folder / "demo").steps
    assert not any(step.screen.screenshot for step in steps if step.screen.keyboard)
    assert steps[-1].screen.screenshot is None

    monkeypatch.setenv("SETTINGS_PASSWORD", PASSWORD)
    user.go(*SIGN_IN)
    with Agent(user.device, memory=user.memory.folder) as agent:
        assert (
            agent.run("Sign in as bo@y.org.", "bo@y.org", user.folder / "run").outcome == "passed"
        )
    assert signed_in()[1] == hashlib.sha256(PASSWORD.encode()).hexdigest()
    assert not parts_in(user.folder, PASSWORD)
