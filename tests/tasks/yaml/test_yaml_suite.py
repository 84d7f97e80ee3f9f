import re
from pathlib import Path

import pytest

from magnet.device import Action, Bounds, Element, Fault, InputError, Screen
from magnet.tasks.suites import open_suite
from magnet.tasks.yaml.checks import showing
from magnet.tasks.yaml.suite import expect_task

SUITE = """
setup: rm -rf /sdcard/t && mkdir /sdcard/t
teardown: rm -r /sdcard/t
tasks:
  write:
    goal: Write {text} with {secret:PIN}.
    max_steps: 7
    params:
      text: ["it's $(rm -r /sdcard/t); \\"x\\" *"]
      kept: {choices: [a, b], count: 2}
    setup: printf %s "{text}" > /sdcard/t/{kept}
    checks:
      - {shell: cat /sdcard/t/new, equals: "{text}"}
      - {unchanged: ls /sdcard/t, apart_from: new}
"""


def one_task(suite_file, device, body):
    path = suite_file(f"tasks:\n  t:\n    goal: Go.\n    {body}\n")
    return open_suite(path, device).tasks["t"](0)


def test_a_task_is_posed_judged_and_cleared_away(suite_file, device):
    task = open_suite(suite_file(SUITE), device).tasks["write"](1)
    brief = task.set_up(device)
    assert brief.goal == 'Write it\'s $(rm -r /sdcard/t); "x" * with {secret:PIN}.'
    assert (brief.max_steps, task.judge(device, None), task.changes(device)) == (7, 0, ())

    device.shell("cp /sdcard/t/a /sdcard/t/new")
    assert (task.judge(device, None), task.side_effects(device)) == (1, ())

    device.shell("rm /sdcard/t/b")
    assert (task.judge(device, None), task.side_effects(device)) == (0, ("- b",))
    assert task.changes(device) == ("- b", "+ new")

    task.tear_down(device)
    assert "No such file" in device.shell("ls /sdcard/t")


@pytest.mark.parametrize(
    ("check", "score"),
    [
        ("{shell: echo abc, contains: b, lacks: d}", 1),
        ("{shell: echo abc, contains: d}", 0),
        ("{shell: echo abc, lacks: b}", 0),
        ("{shell: echo abc, equals: ''}", 0),
        ("{shell: cat /sdcard/missing, lacks: secret}", 0),
        ('{shell: "false\\necho abc", equals: abc}', 0),
        ('{shell: "false || true\\necho abc", equals: abc}', 1),
        ("{answer: forty  TWO}", 1),
        ("{answer: forty}", 0),
        ("{screen: settings}", 1),
        ("{not_on_screen: Settings}", 0),
    ],
)
def test_checks(suite_file, device, check, score):
    task = one_task(suite_file, device, f"checks: {check}")
    device.shell("am start -a android.settings.SETTINGS")
    assert task.judge(device, "Forty two") == score


def test_a_broken_command_is_a_fault_and_no_verdict(suite_file, device):
    task = one_task(suite_file, device, "setup: cat /sdcard/no\n    checks: {shell: setings get}")
    with pytest.raises(Fault, match=r"`cat /sdcard/no` failed.*No such file"):
        task.set_up(device)
    with pytest.raises(Fault, match="cannot run `setings get`"):
        task.judge(device, None)


@pytest.mark.parametrize(("key", "stage"), [("setup", "set_up"), ("teardown", "tear_down")])
@pytest.mark.parametrize(
    ("line", "said"), [("setings put global wifi_on 1", "not found"), ("ls /no", "No such file")]
)
def test_a_failing_line_ends_its_block(suite_file, device, key, stage, line, said):
    block = f"{key}: |\n      {line}\n      touch /sdcard/reached"
    task = one_task(suite_file, device, f"checks: {{screen: x}}\n    {block}")
    if stage == "tear_down":
        task.set_up(device)
    with pytest.raises(Fault, match=said):
        getattr(task, stage)(device)
    assert "No such file" in device.shell("ls /sdcard/reached")


def test_a_block_may_branch_and_loop(suite_file, device):
    body = """checks: {shell: cat /sdcard/loop, equals: "a\\nb"}
    setup: |
      rm /sdcard/loop || true
      for x in a b; do
        if [ -f /no ]; then
          false
        fi
        echo $x >> /sdcard/loop
      done"""
    task = one_task(suite_file, device, body)
    task.set_up(device)
    assert task.judge(device, None) == 1


def test_an_episode_starts_at_home_with_apps_stopped(suite_file, phone, device):
    for app in ("Contacts", "Settings"):
        device.act(Action(action_type="open_app", app_name=app))
    one_task(suite_file, device, "checks: {screen: x}").set_up(device)
    assert "launcher" in device.observe().package
    assert not [app for app in phone.system.phone.running if "launcher" not in app]


def test_expect_starts_from_the_phone_as_it_is(device):
    device.act(Action(action_type="open_app", app_name="Settings"))
    task = expect_task("Look.", "network & Internet")
    assert (task.set_up(device).goal, task.judge(device, None)) == ("Look.", 1)
    assert expect_task("Look.", "Saved").judge(device, None) == 0
    with pytest.raises(InputError, match="needs some text"):
        expect_task("Look.", " ")


@pytest.mark.parametrize(
    ("shown", "wanted", "found"),
    [
        ("Unsaved changes", "saved", False),
        ("110 items", "10 items", False),
        ("Réécrit", "crit", False),
        ("Несохранено", "сохранено", False),
        ("SAVED\u00a0at 9", "Saved at", True),
        ("文件已保存到相册", "已保存", True),
        ("已连接WiFi网络", "wifi", True),
        ("Total: $5.00", "$5", True),
    ],
)
def test_text_is_looked_for_in_whole_words(shown, wanted, found):
    screen = Screen((Element(0, None, Bounds(0, 0, 9, 9), text=shown),), 9, 9)
    assert showing(screen, wanted) == [shown] * found


def test_the_manuals_example_is_set_up_and_false_at_the_start(suite_file, device):
    manual = (Path(__file__).parents[3] / "docs/reference/suites.md").read_text("utf-8")
    suite = open_suite(suite_file(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]), device)
    assert len(suite.tasks) == 2
    for make in suite.tasks.values():
        task = make(30)
        task.set_up(device)
        assert task.judge(device, None) == 0
        task.tear_down(device)
