"""Commands as a user types them. The scripted model tests plumbing only."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from magnet import Agent
from magnet.device import DeviceInfo, adb
from magnet.memory import Memory
from magnet.runner import phones
from magnet.runner.cli import main, showcase
from magnet.runner.settings import Settings
from tests.scripted_endpoint import DONE, ScriptedEndpoint, act


@pytest.fixture
def magnet(capsys, tmp_path, monkeypatch):
    """Runs a command with --json, and gives its status, its one JSON object and all else."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        status = main([*map(str, args), "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out), err

    return run


def test_help_imports_nothing_heavy():
    code = "import sys; from magnet.runner.cli import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    heavy = {"numpy", "cv2", "PIL", "faiss", "openai", "adbutils", "uiautomator2", "torch"}
    assert "evolve" in loaded
    assert not heavy & set(loaded.split())


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["run", "  "], "goal is empty"),
        (["run", "Go.", "--no-recall"], "--model"),
        (["run", "Type {secret:NEVER_SET}.", "--device=absent"], "NEVER_SET has no value"),
        (["sweep", "starter", f"--out={__file__}"], "Name a folder"),
        (["run", "Go.", "--expect="], "--expect"),
        (["run", "Go.", "--max-steps=0"], "max_steps"),
        (["run", "Go.", "--max-steps=many"], "--max-steps"),
        (["run", "Go.", "--modle=a:b"], "--model"),
        (["swep", "starter"], "swep"),
        (["run", "Go.", "--device="], "--device is empty"),
        (["run", "Go.", "--drift=sideways"], "appearance:SEED"),
        (["run", "Go.", "--device=emulator-1", "--drift=appearance:1"], "only --device sim"),
        (["sweep", "startr"], "no suite"),
        (["sweep", "starter", "--shard=0/2"], "I/N"),
        (["sweep", "starter", "--min-success=90"], "0.9"),
        (["sweep", "starter", "--baseline=nowhere"], "--baseline"),
        (["sweep", "starter", "--device=a", "--device=a"], "twice"),
        (["sweep", "starter", "--tasks=wifi_of"], "Did you mean wifi_off"),
        (["sweep", "starter", "--model=a:b", "--model", "c:d"], "--model is given 2 times"),
        (["run", "Go.", "--learn", "--no-learn"], "--learn or --no-learn is given 2 times"),
        (["memory", "list", "--memory=a", "--memory=b"], "--memory is given 2 times"),
        (["report", "nowhere"], "not a run"),
        (["eval", "recall", "nowhere"], "not a demo"),
        (["emulator", "sim", "--drift=x"], "appearance:SEED"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(magnet, args, message):
    status, result, err = magnet(*args)
    assert status == 2
    assert message in err and message in result["error"]
    assert "Traceback" not in err


def test_a_goal_without_quotes_is_told_to_have_them(magnet):
    status, _, err = magnet("run", "Turn", "wifi", "off")
    assert status == 2 and "Put quotes around" in err


@pytest.mark.parametrize("group", ["", "memory", "emulator", "androidworld", "eval", "train"])
def test_help_cuts_no_command_short(capsys, group):
    assert main([*group.split(), "--help"]) == 0
    assert "..." not in capsys.readouterr().out.split("Commands:")[1]


def test_the_default_phone_is_never_a_physical_one(monkeypatch, capsys):
    mine, emulator = DeviceInfo("R5", "Galaxy", "physical"), DeviceInfo("e", "Pixel", "emulator")
    monkeypatch.setattr(phones, "attached", lambda: [mine])
    assert phones.choose(Settings()) == ("sim",)
    assert "simulated phone" in capsys.readouterr().err
    monkeypatch.setattr(phones, "attached", lambda: [mine, emulator])
    assert phones.choose(Settings()) == ("e",)


def test_an_unknown_goal_is_stuck_and_says_what_to_do(magnet):
    status, result, err = magnet("run", "Order a pizza.", "--out=out", "--memory=misspelt")
    assert "misspelt yet" in err and "memory holds none" in result["reason"]
    assert (status, result["outcome"], result["steps"], result["model_calls"]) == (1, "stuck", 0, 0)
    assert "simulated phone" in err and "magnet record" in err and "--model" in err
    assert all(Path("out", name).is_file() for name in ("summary.json", "summary.md", "junit.xml"))
    assert not [device for device in adb.list_devices() if device.state == "device"]


def test_what_a_model_worked_out_is_recalled_only_once_it_was_checked(magnet, monkeypatch):
    def model(request):
        opened = 'In front: "com.android.settings"' in request.text
        return DONE if opened else act("open_app", app_name="Settings")

    goal = "Open the settings."
    with ScriptedEndpoint(model) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        run = ["run", goal, "--device=sim", "--memory=m", "--model=openai:scripted"]
        status, unchecked, _ = magnet(*run)
        assert (status, unchecked["outcome"]) == (0, "unverified")
        status, checked, _ = magnet(*run, "--expect=Network")
        assert (status, checked["outcome"], checked["decided_by"]) == (0, "passed", {"model": 2})
        assert unchecked["model_calls"] + checked["model_calls"] == len(endpoint.requests)

        with Agent(device="sim", model="openai:scripted", memory="m") as agent:
            again = agent.run(goal, expect="Network")
    assert (again.outcome, again.model_calls, again.seen) == ("passed", 0, True)

    status, result, _ = magnet("eval", "recall", checked["folder"], "--memory=m")
    assert result["predictions"][1] == {"action_type": "status", "goal_status": "complete"}
    assert result["verdicts"] == ["right", "right"]
    assert (
        magnet("eval", "recall", checked["folder"], "--memory=no")[1]["predictions"] == [None] * 2
    )


def test_doctor_names_each_fix(magnet, monkeypatch):
    Path("file").write_text("not a folder")
    monkeypatch.setenv("MAGNET_ENCODER", ".")
    monkeypatch.setenv("ANDROID_HOME", ".")
    status, result, _ = magnet("doctor", "--device=sim", "--memory=file", "--model=nonsense")
    checks = {check["name"]: check for check in result["checks"]}
    assert status == 3
    statuses = [check["status"] for check in checks.values()]
    assert statuses == ["ok", "ok", *["problem"] * 3, "note"]
    assert "ANDROID_HOME" in checks["sdk"]["detail"]
    assert "PROVIDER:NAME" in checks["model"]["detail"]
    assert "MAGNET_ENCODER" in checks["encoder"]["detail"]


def test_demo_sets_an_earlier_one_aside_and_leaves_other_files_alone(magnet, monkeypatch):
    def one_task(name, device):
        suite = real(name, device)
        return replace(suite, tasks={"wifi_off": suite.tasks["wifi_off"]})

    real = showcase.open_suite
    monkeypatch.setattr(showcase, "open_suite", one_task)
    monkeypatch.setattr(showcase, "ITERATIONS", 1)
    Path("out/memory").mkdir(parents=True)
    Path("out/memory/mine.txt").write_text("mine")
    assert magnet("demo", "--out=out")[0] == 2

    Path("out/.magnet-demo").touch()
    status, result, err = magnet("demo", "--out=out")
    assert (status, [i["success_rate"] for i in result["iterations"]]) == (0, [1, 1])
    assert "simulated" in err and "No model" in err
    assert Path("out/earlier/1/memory/mine.txt").read_text() == "mine"
    with Memory("out/memory") as memory:
        assert memory.stats().workflows == 1
