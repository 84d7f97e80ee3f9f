import pytest

from magnet.device import InputError
from magnet.tasks.scripted import demonstrate, scripted_tasks, starter
from magnet.tasks.suites import open_suite

NOTES = "/sdcard/Documents/Markor"


@pytest.fixture(scope="module")
def suite(device):
    return open_suite("starter", device)


def test_every_task_has_a_script(suite):
    assert scripted_tasks(suite) == list(suite.tasks) == list(starter.SCRIPTS)


@pytest.mark.parametrize("name", starter.SCRIPTS)
def test_a_script_passes_a_task_that_was_false_at_the_start(suite, device, name):
    demo = demonstrate(suite, name, 1, device)
    assert demo.outcome == "passed"
    assert demo.steps[0].action.action_type == "open_app"
    assert demo.steps[-1].action.goal_status == "complete"
    assert demo.now is not None


def test_values_follow_the_seed(suite):
    first, again, other = (suite.tasks["add_contact"](seed).values for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "slip",
    [
        "rm {notes}/my_{note}.md",
        "echo more >> {notes}/{note}.txt",
        "mkdir {notes}/New",
        "settings put global airplane_mode_on 1",
        "content insert --uri content://com.android.contacts/raw_contacts",
    ],
)
def test_any_other_change_fails_a_task(suite, device, slip):
    task = suite.tasks["delete_note"](2)
    task.set_up(device)
    device.shell(f"rm {NOTES}/{task.values['note']}.md")
    assert task.judge(device, None) == 1
    device.shell(slip.format(notes=NOTES, note=task.values["note"]))
    assert task.judge(device, None) == 0
    assert task.side_effects(device)


def test_a_script_that_does_not_reach_the_goal_fails(suite, device, monkeypatch):
    monkeypatch.setitem(starter.SCRIPTS, "wifi_on", lambda hand, values: None)
    assert demonstrate(suite, "wifi_on", 1, device).outcome == "failed"


@pytest.mark.parametrize("kind", ["physical", "emulator"])
def test_only_the_simulated_phone_is_wiped(suite, device, posing_as, kind):
    device.shell(f"mkdir -p {NOTES} && echo mine > {NOTES}/precious.md")
    other = posing_as(kind)
    with pytest.raises(InputError, match="only on the simulated phone"):
        open_suite("starter", other)
    with pytest.raises(InputError, match="only on the simulated phone"):
        suite.tasks["wifi_on"](1).set_up(other)
    assert device.shell(f"cat {NOTES}/precious.md") == "mine\n"
