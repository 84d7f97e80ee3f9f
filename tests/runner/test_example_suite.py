"""The suite in examples/, from the command line and from pytest."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from magnet.device import adb
from magnet.runner.cli import main

ROOT = Path(__file__).parents[2]
WORKFLOWS = ("--workflows", "examples/workflows")
PLUGINS = ("-p", "magnet.runner.testing.plugin", "-p", "xdist.plugin", "-p", "no:cacheprovider")
CRASH = "com.google.android.contacts crashed: java.lang."


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.chdir(ROOT)


def cases(path):
    return {case.get("name"): case for case in ElementTree.parse(path).iter("testcase")}


def marks(case):
    return [part.tag for part in case if part.tag not in ("properties", "system-out")]


def properties(case):
    return {one.get("name"): one.get("value") for one in case.iter("property")}


def run_pytest(folder, *args):
    """With no other plugin, and this one whether or not it is installed."""
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "pytest", *PLUGINS, *map(str, args)]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_from_the_command_line(tmp_path):
    out = tmp_path / "out"
    assert (
        main(["sweep", "examples/suite.yaml", *WORKFLOWS, "--retries", "1", "--out", str(out)]) == 1
    )
    junit = cases(out / "junit.xml")
    assert {name: marks(case) for name, case in junit.items()} == {
        "wifi_off_and_on": [],
        "text_a_new_contact": [],
        "link_fills_the_draft": [],
        "flaky_settings": ["flakyFailure"],
        "crashing_contacts": ["failure", "rerunFailure"],
        "call_a_contact": ["skipped"],
    }
    failure = junit["crashing_contacts"].find("failure")
    assert failure.get("type") == "crash" and CRASH in failure.get("message")
    assert "after step 2, line 5 of add_contact" in failure.text and "    at " in failure.text
    assert "at try 2" in properties(junit["flaky_settings"])["flaky"]

    episodes = json.loads((out / "summary.json").read_text("utf-8"))["episodes"]
    flaky, crashed = episodes[-2:]
    for logcat in crashed["logcat"], flaky["attempts"][0]["logcat"]:
        assert (out / logcat).read_text().count("FATAL EXCEPTION") == 1
    for page in (out / name for name in ("report.html", "summary.md")):
        for words in CRASH, "FATAL EXCEPTION", "flaky", "places no calls", crashed["again"]:
            assert words in page.read_text("utf-8")
    assert main(shlex.split(crashed["again"])[1:]) == 1


def test_a_check_half_way_stops_the_task_at_its_line(tmp_path, capsys, phone):
    suite = tmp_path / "suite.yaml"
    text = (ROOT / "examples/suite.yaml").read_text("utf-8").partition("  text_a_new_contact")[0]
    suite.write_text(text.replace("checked: false", "checked: true"))
    asked = ["sweep", str(suite), *WORKFLOWS, "--device", phone.address]
    assert main([*asked, "--tags", "smoke", "--json"]) == 1
    (episode,) = json.loads(capsys.readouterr().out)["episodes"]
    assert "check 1 failed: expected `Wi-Fi` to be checked, and it is not" in episode["reason"]
    assert episode["where"].startswith(f"the check at {suite.as_posix()}:21, after goal 1")
    assert episode["goal"] == "Turn Wi-Fi off."


def test_a_workflow_runs_by_its_name_and_again_after_a_crash(capsys, phone, brisk):
    adb.connect(phone.address)
    adb.Adb(phone.address).run("sim fault crash com.google.android.contacts start")
    asked = ["run", "add_contact", "name=Bo Lee", *WORKFLOWS, "--device", phone.address, "--json"]
    assert main([*asked, "number=555 0177", "--expect", "Bo Lee", "--retries", "1"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["outcome"], result["flaky"]) == ("passed", True)
    assert main([*asked, "name=Al"]) == main([*asked, "0177"]) == 2


def test_from_pytest_on_two_phones(tmp_path):
    out, junit = tmp_path / "out", tmp_path / "junit.xml"
    flags = ["--magnet-workflows", "examples/workflows", "--magnet-retries", 1, "--magnet-out", out]
    phones = ["--magnet-device", "sim"] * 2
    done = run_pytest(ROOT, "examples", *flags, *phones, "-n", "auto", "--junitxml", junit)
    assert done.returncode == 1 and "1 failed, 5 passed, 1 skipped" in done.stdout, done.stdout
    assert "2 workers" in done.stdout and "flaky: examples/test_phone.py" in done.stdout
    found = cases(junit)
    crashed = found["test_suite[crashing_contacts]"]
    assert CRASH in crashed.find("failure").get("message")
    assert "FATAL EXCEPTION" in crashed.find("failure").text
    assert "flaky" in properties(found["test_suite[flaky_settings]"])
    report, _, episode = properties(crashed)["magnet_report"].partition("#")
    assert report == (out / "report.html").as_uri()
    page = (out / "report.html").read_text("utf-8")
    assert f'id="{episode}"' in page and page.count('<details class="episode"') == 6


STUCK = """
def test_it(agent):
    assert agent.run("Sing.")
def test_forgotten(agent):
    agent.run("Sing.")
def test_expected(agent):
    assert agent.run("Sing.").outcome == "stuck"
"""


def test_a_stuck_run_fails_its_test_and_a_report_is_replaced(tmp_path, phone):
    (tmp_path / "test_it.py").write_text(STUCK)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "junit.xml").write_text("from a session that used no phone")
    flags = ("--magnet-device", phone.address, "--magnet-out", "out", "--junitxml", "out/junit.xml")
    done = run_pytest(tmp_path, *flags)
    assert done.returncode == 1 and "2 failed, 1 passed" in done.stdout
    assert "never looked at this result: <stuck" in done.stdout
    done = run_pytest(tmp_path, *flags, "test_it.py::test_it")
    assert done.returncode == 1 and "assert <stuck: No verified workflow" in done.stdout
    assert len(list((tmp_path / "out" / "episodes").iterdir())) == 1
    assert marks(cases(tmp_path / "out" / "junit.xml")["test_it"]) == ["failure"]


def test_a_tag_needs_to_be_in_only_one_of_the_suites(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.chdir(pytester.path)
    for tag in "ab":
        task = f"{{tags: {tag}, steps: {{check: {{screen: x}}}}}}"
        pytester.makefile(".yaml", **{tag: f"tasks: {{task_{tag}: {task}}}"})
        test = f"import pytest\n@pytest.mark.magnet_suite('{tag}.yaml')\ndef test_it(task): pass"
        pytester.makepyfile(**{f"test_{tag}": test})
    pytester.runpytest(*PLUGINS[:2], "--magnet-tags=a").assert_outcomes(passed=1, skipped=1)
    assert "has the tag 'c'" in pytester.runpytest(*PLUGINS[:2], "--magnet-tags=a,c").stderr.str()


def test_the_plugin_leaves_other_projects_alone(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys, pytest\n"
        "@pytest.fixture\ndef agent(): return 7\n"
        "def test_it(agent):\n"
        "    assert agent == 7 and not {'pydantic', 'magnet.device'} & sys.modules.keys()\n"
    )
    done = run_pytest(tmp_path, "-q")
    assert done.returncode == 0 and "magnet" not in done.stdout
    assert not list(Path(os.environ["XDG_DATA_HOME"]).iterdir())
