"""The nightly workflows' own steps, on a stand-in for GitHub and over the stand-in SDK."""

import json
import re
import shutil
import socket
import subprocess
import sys

import pytest
import yaml

from magnet.emulator.sim import apk
from magnet.memory import Memory
from magnet.policies.models.providers import PROVIDERS

if sys.platform == "win32":
    pytest.skip("the workflows run on Linux", allow_module_level=True)

from tests.runner.ci.actions import ROOT, Hub, load

WORKFLOWS = sorted((ROOT / ".github/workflows").iterdir())
SUITE = "it's $(touch spliced); a suite.yaml"
TASKS = """
tasks:
  wifi_off:
    goal: Turn wifi off.
    setup: settings put global wifi_on 1
    checks: [{shell: settings get global wifi_on, equals: 0}]
  unknown:
    goal: Water the plants.
    checks: [{screen: Watered}]
"""
SET_UP = "Set up the emulator"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = 30_000 + probe.getsockname()[1] % 200 * 10  # Away from anyone's real emulators.
    monkeypatch.setenv("MAGNET_EMULATOR_PORT", str(port))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    hub = Hub(tmp_path)
    (hub.repository / SUITE).write_text(TASKS)
    return hub


def carried(hub, night):
    return json.loads((hub.artifact(night, "-memory") / "summary.json").read_text())


def test_a_night_in_shards_starts_from_the_last_one_without_any_cache(hub, wifi_memory):
    (hub.repository / "built").write_bytes(apk.build("net.gsantner.markor"))
    inputs = {
        "suite": SUITE,
        "apk": "out/my app.apk",
        "build": "mkdir out\ncp built out/my\\ app.apk",
    }
    first = hub.run("sweep.yml", inputs, only=["prepare"])
    assert "starts without" in first.log

    name = hub.artifact(first, "-start").name.replace("-start", "-memory")
    shutil.copytree(wifi_memory(), hub.folder / "artifacts/1" / name / "memory")
    hub.publish(name, 1)
    hub.nights = 4  # Newer ones that must not be taken. They have no files, so that would fail.
    hub.publish(name, 2, fork=True)
    hub.publish(name, 3, branch="other")
    hub.publish(name, 4, expired=True)
    shutil.rmtree(hub.folder / "cache")

    secrets = {"SUITE_SECRETS": "PIN = 4 2%1\r\n"}
    (hub.repository / SUITE).write_text(f"setup: [install: out/my app.apk]{TASKS}")
    more = {"shards": 2, "options": "--seed '7' --repairs fail"}
    night = hub.run("sweep.yml", inputs | more, secrets=secrets)
    assert list(night.results.values()) == ["success", "success", "failure"], night.log
    assert "below the required 100" in night.summary
    outcomes = {episode["task"]: episode["outcome"] for episode in carried(hub, night)["episodes"]}
    assert outcomes == {"wifi_off": "passed", "unknown": "stuck"}
    assert "(seed 7)" in night.summary
    assert (hub.artifact(night, "-report") / "report.html").exists()
    with Memory(hub.artifact(night, "-memory") / "memory") as memory:
        assert memory.stats().workflows == 1
    assert [step for step in night.ran if step and step.startswith(SET_UP)] == [SET_UP]
    assert (night.log.count("Success\n"), night.log.count("::add-mask::4 2%251\n")) == (2, 2)
    assert ('KERNEL=="kvm"' in hub.calls(), "ffmpeg" in hub.calls()) == (True, False)
    assert "-type d -exec chown" in hub.calls()
    assert not list(hub.folder.rglob("spliced"))

    following = hub.run("sweep.yml", inputs, only=["prepare"])
    assert (hub.artifact(following, "-start") / "carried/summary.json").exists()
    assert SET_UP not in following.ran
    for other in {"model": "openai:weak"}, {"options": "--actor vllm:weak"}:
        assert "starts without" in hub.run("sweep.yml", inputs | other, only=["prepare"]).log
    (hub.folder / "down").touch()
    assert hub.run("sweep.yml", inputs).results == {"prepare": "failure"}


def test_a_shard_that_runs_out_of_time_is_stopped_and_the_night_fails(hub):
    night = hub.run("sweep.yml", {"suite": SUITE, "minutes": 0.001})
    assert list(night.results.values()) == ["success", "failure", "failure"]
    assert "Use more shards" in night.log
    assert hub.artifact(night, "-memory") is None


def test_androidworld_comes_from_the_user_and_an_unfinished_set_up_is_resumed(hub):
    """`magnet androidworld setup` is a stand-in here, since no real app can be installed."""

    def prepare(status, result):
        (hub.folder / "setup.status").write_text(str(status))
        (hub.folder / "setup.json").write_text(json.dumps(result))
        inputs = {"suite": "androidworld", "install": 'echo mine >> "$HUB/calls"'}
        night = hub.run("sweep.yml", inputs, only=["prepare"])
        return night, sorted(key.name.split("-")[5] for key in (hub.folder / "cache").iterdir())

    night, kept = prepare(3, {"error": "No KVM"})
    assert (night.results, kept) == ({"prepare": "failure"}, [])
    assert "mine\npython -m pip install ./.magnet[androidworld]" in hub.calls()
    night, kept = prepare(3, {"set_up": ["markor"], "failed": {"vlc": "No main screen"}})
    assert ("not set up: vlc" in night.log, kept) == (True, ["unfinished"])
    night, kept = prepare(0, {"set_up": ["vlc"], "failed": {}})
    assert ("exists already" in night.log, kept) == (True, ["ready", "unfinished"])


@pytest.mark.parametrize(
    ("inputs", "fix"),
    [
        ({"suite": "androidworld"}, "setuptools older than 81"),
        ({"suite": "missing.yaml"}, "no file in your repository"),
        ({"apk": "app.apk"}, "build or artifact"),
        ({"shards": 1.5}, "a whole number from 1 to 256"),
        ({"minutes": 400}, "from 0 to 330"),
        ({"min-success": "90%"}, "from 0 to 1"),
        ({"options": "--tasks 'a"}, "cannot be split"),
        ({"options": "--min-success=0.8"}, "Give the input min-success"),
        ({"options": "--video --out x"}, "holds --out"),
        ({"env": "A=1\nB: 2"}, "Line 2 of the input env"),
    ],
)
def test_a_bad_input_ends_the_night_before_any_emulator(hub, inputs, fix):
    night = hub.run("sweep.yml", {"suite": SUITE} | inputs)
    assert (night.results, fix in night.log, hub.calls()) == ({"prepare": "failure"}, True, "")


def test_a_runner_of_ones_own_goes_on_from_the_last_night_without_any_cache(hub):
    (hub.repository / ".ci").symlink_to(ROOT / ".ci")
    variables = {"ANDROIDWORLD_PYTHON": "python"}

    def run(suite=SUITE):
        return hub.run("nightly.yml", {"suite": suite}, hosted=False, vars=variables)

    night = run()
    assert night.results == {"sweep": "success"}, night.log
    assert ("wifi" in night.summary, "sudo" in hub.calls()) == (True, False)
    assert not any((hub.folder / "cache").iterdir())
    (kept,) = (hub.folder / "artifacts/1").glob("memory-*")
    faulty = run("missing.yaml")
    assert (faulty.results, "from run 1" in faulty.log) == ({"sweep": "failure"}, True)
    assert (hub.artifact(faulty, kept.name) / f"{SUITE}.json").exists()
    variables["MAGNET_MODEL"] = "vllm:other"
    assert "starts without" in run("missing.yaml").log
    (hub.folder / "down").touch()
    assert "Sweep" not in run().ran


def test_every_providers_key_reaches_the_steps_that_call_a_model_and_no_other():
    keys = {key for provider in PROVIDERS.values() for key in provider.key_variables}
    assert keys <= load("sweep.yml")[True]["workflow_call"]["secrets"].keys()
    passed = {
        (name, step["name"]): {k for k, v in step["env"].items() if v == f"${{{{ secrets.{k} }}}}"}
        for name in ("sweep.yml", "nightly.yml")
        for job in load(name)["jobs"].values()
        for step in job["steps"]
        if "secrets." in str(step)
    }
    assert [step for _, step in passed] == ["Sweep", "Merge, learn and judge", "Sweep"]
    assert all(keys <= each for each in passed.values())


def test_nothing_is_spliced_into_a_shell_step():
    jobs = [job for path in WORKFLOWS for job in load(path.name)["jobs"].values()]
    assert [step for job in jobs for step in job["steps"] if "${{" in step.get("run", "")] == []


def test_the_callers_in_the_docs_are_short_and_name_what_the_workflow_takes():
    takes = load("sweep.yml")[True]["workflow_call"]
    page = (ROOT / "docs/guides/nightly.md").read_text()
    callers = re.findall(r"```yaml\n(on:.*?)```", page, re.DOTALL)
    assert [caller.count("\n") for caller in callers] == [10, 10]
    for caller in callers:
        (job,) = yaml.safe_load(caller)["jobs"].values()
        assert job["with"].keys() <= takes["inputs"].keys()
        assert job.get("secrets", {}).keys() <= takes["secrets"].keys()
        assert job["permissions"] == load("sweep.yml")["permissions"]
    assert [name for name in takes["inputs"] if f"`{name}`" not in page] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_passes():
    subprocess.run(["actionlint", *WORKFLOWS], cwd=ROOT, check=True)
