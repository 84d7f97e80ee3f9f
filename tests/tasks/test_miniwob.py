"""MiniWoB++'s own pages and judges, in a real Chromium."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from magnet.device import DeviceInfo, InputError
from magnet.device.browser import BrowserDevice
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.tasks import miniwob
from magnet.tasks.scripted import demonstrate, scripted_tasks
from magnet.tasks.scripted.hand import Hand
from magnet.tasks.scripted.miniwob import SCRIPTS
from magnet.tasks.suites import check_suite, open_suite


@pytest.fixture(scope="module")
def browser():
    try:
        check_suite("miniwob")
        device = BrowserDevice.launch()
    except InputError as missing:
        pytest.skip(str(missing))
    with device:
        yield device


@pytest.fixture(scope="module")
def suite(browser):
    return open_suite("miniwob", browser)


def test_every_task_of_androidworlds_list_is_offered(suite, data):
    listed = (data / "androidworld/miniwob_tasks.txt").read_text("utf-8").split()
    assert len(listed) == 91
    assert set(listed) <= set(suite.tasks)


def test_every_script_has_its_task(suite):
    assert set(scripted_tasks(suite)) == set(SCRIPTS)


@pytest.mark.parametrize("name", ["click-menu-2", "click-collapsible", "enter-text"])
def test_a_small_page_on_a_grey_ground_is_no_dialog(suite, browser, name):
    suite.tasks[name](0).set_up(browser)
    assert browser.observe().page.dialog is None


@pytest.mark.parametrize("name", ["unicode-test", "email-inbox-nl-turk"])
def test_a_seed_gives_one_goal_and_page(suite, browser, name):
    seen = [(suite.tasks[name](seed).set_up(browser), browser.observe()) for seed in (0, 1, 0)]
    assert seen[0] == seen[2] != seen[1]
    brief, screen = seen[0]
    assert brief.max_steps == 30
    assert brief.goal.split()[0] in "".join(element.text for element in screen.elements)
    assert "reward" not in screen.hierarchy


def test_part_of_the_reward_is_no_pass(suite, browser):
    task = suite.tasks["click-checkboxes"](0)
    assert task.set_up(browser).goal == "Select ZrLIee, RKPgD, 3mJ5 and click Submit."
    assert (task.is_over(browser), task.judge(browser, None)) == (False, 0)
    Hand(browser).tap("ZrLIee", "RKPgD", "Submit")
    assert 0 < browser.evaluate("WOB_RAW_REWARD_GLOBAL") < 1
    assert (task.is_over(browser), task.judge(browser, None)) == (True, 0)


@pytest.mark.parametrize(
    "name",
    [
        *("choose-date-easy", "click-collapsible-2", "click-scroll-list", "email-inbox-reply"),
        *("login-user-popup", "read-table-2", "social-media", "guess-number"),
    ],
)
def test_scripts_pass_the_pages_judges(suite, browser, name):
    assert demonstrate(suite, name, 0, browser).outcome == "passed"


def test_a_sweep_recalls_procedures_and_stops_at_reasoning(suite, browser, tmp_path):
    expected = {"click-checkboxes-large": "passed", "find-word": "stuck", "login-user": "passed"}
    with Memory(tmp_path / "memory") as memory:
        for name in expected:
            learn_trajectory(memory, name, demonstrate(suite, name, 0, browser), (), "checked")
    command = [sys.executable, "-m", "magnet", "sweep", "miniwob", "--tasks", ",".join(expected)]
    command += ["--seed", "7", "--memory", "memory", "--out", "run", "--json"]
    printed = subprocess.run(command, capture_output=True, cwd=tmp_path, check=False)
    episodes = json.loads(printed.stdout)["episodes"]
    assert {episode["task"]: episode["outcome"] for episode in episodes} == expected


def test_a_phone_is_refused(browser):
    phone = SimpleNamespace(info=DeviceInfo("emulator-5554", "Pixel", "emulator"))
    with pytest.raises(InputError, match="--device browser"):
        open_suite("miniwob", phone)


def test_a_missing_package_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setattr(miniwob, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'magnet-android\[browser\]'"):
        check_suite("miniwob")
