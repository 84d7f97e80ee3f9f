"""The official tasks and judges, on the simulated phone."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

pytest.importorskip("android_world.registry", reason="AndroidWorld is not installed")

from android_env.components.errors import AdbControllerError
from android_world import suite_utils
from android_world.task_evals.single import sms
from android_world.utils import file_utils

from magnet.device import Action, ActionRefused, DeviceError, Fault
from magnet.device.adb import Patience
from magnet.device.formats.hierarchy import parse_screen
from magnet.policies.protocol import Decision
from magnet.runner.androidworld_agent import MagnetAgent
from magnet.runner.episode.events import Spend, read_log
from magnet.tasks.androidworld.commands import run_adb
from magnet.tasks.androidworld.env_device import EnvDevice
from magnet.tasks.androidworld.environment import answered, official_env
from magnet.tasks.androidworld.forest import to_forest, to_hierarchy
from magnet.tasks.androidworld.isolation import isolated
from magnet.tasks.androidworld.suite import OfficialTask, instantiate, task_names
from magnet.tasks.scripted import demonstrate, scripted_tasks
from magnet.tasks.scripted.hand import Hand
from magnet.tasks.suites import open_suite

SNAPSHOTS = "/data/data/android_world/snapshots"
DONE = Action(action_type="status", goal_status="complete")


@pytest.fixture(scope="module")
def suite(device):
    return open_suite("androidworld", device)


@pytest.fixture
def emulator(phone, posing_as, monkeypatch):
    monkeypatch.setattr(phone.system, "name", "magnet-androidworld")
    return posing_as("emulator")


@pytest.fixture
def without(device):
    """Hide a path on the phone for one test."""
    hidden = []

    def hide(path):
        device.shell(f"mv {path} {path}.hidden")
        hidden.append(path)

    yield hide
    for path in hidden:
        device.shell(f"rm -rf {path}; mv {path}.hidden {path}")


def test_every_task_is_offered_or_explained(suite):
    assert sorted([*suite.tasks, *suite.unsupported]) == task_names()
    assert (len(task_names()), len(task_names(easy_only=True))) == (116, 61)
    assert len(scripted_tasks(suite)) >= 48
    assert len(suite.unsupported) == 50
    assert "no AndroidWorld score" in suite.caveat


def test_goals_are_those_of_the_official_seeds(suite, device, data):
    lines = (data / "androidworld" / "goals.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["task"] == "SimpleCalendarEventsOnDate"]
    row = next(row for row in rows if "goal_before_init" in row)
    task = suite.tasks[row["task"]](row["seed"])
    brief = task.set_up(device)
    task.tear_down(device)
    assert (brief.goal, brief.max_steps) == (row["goal"], 10)


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("ContactsNewContactDraft", "passed"),
        ("ExpenseDeleteSingle", "passed"),
        ("MarkorEditNote", "passed"),
        ("SimpleCalendarAnyEventsOnDate", "passed"),
        ("SimpleSmsReply", "passed"),
        ("SystemWifiTurnOnVerify", "unverified"),
    ],
)
def test_scripts_satisfy_the_official_judges(suite, device, name, outcome):
    demo = demonstrate(suite, name, 7, device)
    assert (demo.outcome, demo.now.date().isoformat()) == (outcome, "2023-10-15")


def test_half_a_task_scores_half_and_its_changes_are_told(suite, device):
    task = suite.tasks["TurnOffWifiAndTurnOnBluetooth"](30)
    task.set_up(device)
    device.shell("svc wifi disable")
    assert task.judge(device, None) == 0.5
    assert task.changes(device) == ("- wifi_on=1", "+ wifi_on=0")
    task.tear_down(device)


def test_an_app_without_its_snapshot_is_not_run(emulator, without):
    without(f"{SNAPSHOTS}/net.gsantner.markor")
    suite = open_suite("androidworld-easy", emulator)
    assert suite.unsupported["MarkorDeleteNote"] == "the app markor has no snapshot to start from"
    assert "cannot run here" in suite.caveat


def test_a_fresh_emulator_is_sent_to_set_up(emulator, without):
    without(SNAPSHOTS)
    with pytest.raises(Fault, match="setup --device avd:magnet-androidworld"):
        open_suite("androidworld", emulator)


def test_another_api_level_is_refused(phone, emulator, monkeypatch):
    monkeypatch.setitem(phone.system.properties, "ro.build.version.sdk", "34")
    with pytest.raises(Fault, match="API level 34"):
        open_suite("androidworld", emulator)


@pytest.mark.parametrize(
    "name",
    [
        "AudioRecorderRecordAudio",
        "BrowserMaze",
        "NotesIsTodo",
        "OsmAndMarker",
        "OsmAndTrack",
        "RecipeDeleteSingleRecipe",
        "SportsTrackerActivitiesOnDate",
        "TasksDueOnDate",
    ],
)
def test_a_task_without_screens_is_set_up_judged_and_torn_down(suite, device, name):
    assert "has no screens" in suite.unsupported[name]
    task = OfficialTask(name, 30)
    task.set_up(device)
    assert task.judge(device, None) == task.judge(device, None) == 0
    task.tear_down(device)


def test_a_judge_reads_the_storage_of_an_app_without_screens(device):
    task = OfficialTask("RecipeDeleteSingleRecipe", 30)
    task.set_up(device)
    database = "/data/data/com.flauschcode.broccoli/databases/broccoli"
    (recipe,) = task.official.rows_to_delete
    device.shell(f"sqlite3 {database} 'DELETE FROM recipes WHERE recipeId = {recipe.recipeId}'")
    assert task.judge(device, None) == 1
    task.tear_down(device)


def test_a_judge_may_lack_its_file_only_before_the_first_step(device, without):
    task = OfficialTask("OsmAndTrack", 30)
    task.set_up(device)
    without("/sdcard/Android/data/net.osmand/files/tracks")
    assert task.judge(device, None) == 0
    with pytest.raises(Fault, match="FileNotFoundError"):
        task.judge(device, None)


@pytest.fixture
def impatient(device, monkeypatch):
    monkeypatch.setattr(device.adb, "patience", Patience(call=0.6))
    return device


def test_a_silent_launch_is_tried_twice_and_a_silent_tap_once(phone, impatient):
    launch = ["shell", "am", "start", "", "-W", "-n", "com.android.settings/.Settings"]
    phone.fault("shell-hang", 1, "am start")
    assert b"Status: ok" in run_adb(impatient, launch, 0.1)
    phone.fault("shell-hang", 2, "am start")
    with pytest.raises(AdbControllerError, match="no answer"):
        run_adb(impatient, launch, 0.1)
    phone.fault("shell-hang", 1, "input tap")
    with pytest.raises(AdbControllerError, match="no answer"):
        run_adb(impatient, ["shell", "input", "tap", "1", "1"], 0.1)


def test_a_question_is_asked_again_after_a_disconnection(phone, device):
    phone.fault("vanish-shell", 1, "Exists")
    assert file_utils.check_directory_exists("/sdcard", official_env(device).controller)


def test_silence_that_a_judge_swallows_is_still_a_fault(phone, impatient):
    env = official_env(impatient)
    phone.fault("shell-hang", 2, "cat")
    with pytest.raises(DeviceError, match="no answer"), answered(env):
        assert not file_utils.check_file_content("/sdcard/x", "", env.controller, timeout_sec=0.1)


def test_a_failing_command_runs_once(device):
    with pytest.raises(AdbControllerError, match="status 1"):
        run_adb(device, ["shell", "echo ran >> /sdcard/count; false"])
    assert device.shell("cat /sdcard/count; rm /sdcard/count") == "ran\n"


def test_androidworld_is_left_as_it_was_found():
    with pytest.raises(Fault, match="while judging: KeyError"), isolated("judging", hurry=True):
        folder = Path(file_utils.get_local_tmp_directory())
        assert folder.name.startswith("magnet-androidworld-")
        raise KeyError
    assert not folder.exists() and sms.time is time


def test_a_screen_survives_the_forest(device):
    device.shell("am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact")
    hand = Hand(device)
    hand.type("First name", "A & <B>")
    screen = hand.screen
    assert screen.keyboard
    assert parse_screen(to_hierarchy(to_forest(screen.hierarchy)), screen.screenshot) == screen


def test_typing_through_the_environment_is_exact_or_refused(device):
    env = official_env(device)
    hand = Hand(EnvDevice(env, env.get_state))
    device.shell("am force-stop com.google.android.contacts")
    hand.open("contacts")
    hand.type("Search contacts", "old")
    hand.type("Search contacts", "it's 5%s * $HOME", replacing=True)
    assert hand.find("Search contacts").value == "it's 5%s * $HOME"
    with pytest.raises(ActionRefused, match="only ASCII"):
        hand.type("Search contacts", "Café")
    with pytest.raises(ActionRefused, match="No app is called"):
        hand.open("x; reboot")


def test_the_environment_opens_the_package_that_is_meant_and_waits_for_it(device):
    env = official_env(device)
    through = EnvDevice(env, env.get_state)
    calendar = "com.simplemobiletools.calendar.pro"
    device.shell(f"am force-stop {calendar}; sim delays splash:1500")
    through.act(Action(action_type="open_app", app_name="Google Calendar", package=calendar))
    device.shell("sim delays none")
    assert through.observe().package == calendar
    with pytest.raises(ActionRefused, match="not installed"):
        through.act(Action(action_type="open_app", app_name="Clock", package="org.gone.clock"))


@dataclass
class Replay:
    actions: list

    def policy(self):
        return self

    def decide(self, situation):
        return Decision(self.actions[len(situation.history)], "script", "Replayed.")

    def spend(self):
        return Spend()

    def has_seen(self, goal):
        return False

    def is_old(self, use):
        return None


def official_score(device, name, out, **agent):
    agent = MagnetAgent(official_env(device), transition_pause=0, out=out, **agent)
    (episode,) = suite_utils.run(suite_utils.Suite({name: [instantiate(name, 7)]}), agent)
    agent.close()
    return episode["is_successful"], read_log(out / "0001").finished.outcome


def test_the_official_runner_agrees(suite, device, tmp_path):
    name = "SimpleCalendarEventsOnDate"
    actions = [step.action for step in demonstrate(suite, name, 7, device).steps]
    assert official_score(device, name, tmp_path, policies=Replay(actions)) == (1, "unverified")


@pytest.mark.parametrize(
    ("actions", "outcome"),
    [
        ([Action(action_type="status", goal_status="infeasible")], "failed"),
        ([Action(action_type="answer", text=str(n)) for n in range(10)] + [DONE], "failed"),
        ([], "error"),
    ],
)
def test_only_declaring_done_scores_and_errors_still_count(device, tmp_path, actions, outcome):
    score = official_score(device, "SystemWifiTurnOnVerify", tmp_path, policies=Replay(actions))
    assert score == (0, outcome)


def test_an_agent_with_an_empty_memory_earns_nothing(device, tmp_path):
    score = official_score(device, "SystemWifiTurnOnVerify", tmp_path, memory=tmp_path / "memory")
    assert score == (0, "stuck")
