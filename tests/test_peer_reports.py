"""Failures that users of other phone agents report."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from magnet import Agent
from magnet.device import Action, adb
from magnet.device.android import AndroidDevice
from magnet.emulator.sim import SimulatedPhone
from magnet.runner.phones import open_phone
from magnet.runner.runs.folder import REPORT
from tests.runner.fakes import DONE, TAP, FakeDevice, ScriptedPolicies, episode, screen
from tests.scripted_endpoint import ScriptedEndpoint, act

NEW_CONTACT = "am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact"


def first_name(device):
    return next(e for e in device.observe().elements if e.label == "First name")


def type_first_name(device, text, clear=False):
    x, y = first_name(device).bounds.centre
    device.act(Action(action_type="input_text", x=x, y=y, text=text, clear_text=clear))


def run_with_model(script, folder, monkeypatch, **settings):
    with ScriptedEndpoint(script) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        settings |= {"advice": "none", "look_ahead": "off", "learn": False}
        with Agent(FakeDevice(), "openai:scripted", folder / "memory", **settings) as agent:
            return agent.run("Tap it.", out=folder / "out")


def test_a_reply_that_cannot_be_read_ends_the_run_as_an_error(tmp_path, monkeypatch):
    result = run_with_model(lambda _: "[{'Type': 'Type'}]", tmp_path, monkeypatch)
    assert (result.outcome, result.steps) == ("error", 0)
    assert "no usable reply" in result.reason


def test_two_actions_that_alternate_are_stopped_long_before_the_step_limit(tmp_path):
    typing = Action(action_type="input_text", text="Messi")
    device = FakeDevice(show=lambda sent: screen(("Search", "Messi")[sent % 2]))
    finished = episode(
        tmp_path, "Search.", ScriptedPolicies(*[typing, TAP] * 25, DONE), device
    ).run()
    assert (finished.outcome, len(device.sent)) == ("stuck", 6)


def test_a_word_typed_over_and_over_keeps_its_letters_in_order():
    with open_phone("sim") as device:
        device.shell(NEW_CONTACT)
        for word in ("France", "France", "Wünderbar", "France"):  # Set, keyed, pasted and keyed.
            type_first_name(device, word)
        assert first_name(device).value == "FranceFranceWünderbarFrance"


def test_three_phones_at_once_each_get_their_own_input():
    def fill(phone):
        with AndroidDevice.connect(phone.address) as device:
            device.shell(NEW_CONTACT)
            type_first_name(device, str(phone.port))

    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        phones = [stack.enter_context(SimulatedPhone(transition_ms=0)) for _ in range(3)]
        for phone in phones:
            stack.callback(adb.disconnect, phone.address)
        adb.list_devices()  # Starts the server.
        list(threads.map(fill, phones))
        for phone in phones:
            assert [line for line in phone.actions if "text" in line] == [
                f"set_text '{phone.port}'"
            ]


def test_the_report_of_a_long_run_holds_no_screenshots(tmp_path, monkeypatch):
    result = run_with_model(lambda _: act("click", index=0), tmp_path, monkeypatch, max_steps=171)
    page = (tmp_path / "out" / REPORT).read_text("utf-8")
    assert result.steps == 171 and "170.png" in page
    assert "data:image/png" not in page and len(page) < 500_000
