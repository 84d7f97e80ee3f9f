"""What holds across the parts: a phone left clean, text that stays text, and the limits."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import redirect_stdout
from xml.etree import ElementTree

import PIL.Image
import pytest

from magnet import Screen
from magnet.device import Action, DeviceError, InputError, Step
from magnet.device.adb import Adb
from magnet.device.android import AndroidDevice
from magnet.device.android.uiautomator import Uiautomator
from magnet.device.demo import load_demo, save_demo
from magnet.device.trajectory import MAX_TEXT
from magnet.memory import Memory
from magnet.memory.packs.pack import read_pack
from magnet.policies.learning import learn_trajectory
from magnet.policies.models import load_profile
from magnet.policies.models.readers import MAX_REPLY, Malformed
from magnet.policies.models.replies import read_intents
from magnet.runner.agent import checked_goal
from magnet.runner.cli import main
from magnet.tasks.yaml.suite_file import load_suite
from tests.memory.samples import workflow
from tests.policies.toy import Form, Hand
from tests.scripted_endpoint import DONE, ScriptedEndpoint, act, fill, tap

SUITE = """
tasks:
  dim:
    goal: Do nothing.
    setup: settings put system screen_brightness 7
    checks: {screen: Nowhere}
    teardown: settings put system screen_brightness 99
"""
AWKWARD = "<script>a</script> [/red] [bold]{x} {0} {{7*7}} {% raw %} $(id) `id` %s \\1 ]]> &lt; 你"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGTERM])
def test_a_sweep_has_its_phone_to_itself_and_leaves_it_clean_however_it_ends(phone, tmp_path, stop):
    asked, may_answer = threading.Event(), threading.Event()

    def model(_):
        asked.set()
        may_answer.wait(120)
        return DONE

    (tmp_path / "suite.yaml").write_text(SUITE)
    command = [sys.executable, "-m", "magnet", "sweep", "suite.yaml", f"--device={phone.address}"]
    command += ["--model=openai:scripted", "--look-ahead=off", "--no-learn", "--out=out"]
    server, settings = Uiautomator(Adb(phone.address)), phone.system.state.settings
    with ScriptedEndpoint(model) as endpoint:
        variables = os.environ | {"OPENAI_BASE_URL": endpoint.url, "MAGNET_ADVICE": "none"}
        # A process started in the background would inherit "ignore Ctrl-C".
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        with subprocess.Popen(command, cwd=tmp_path, env=variables) as sweep:
            signal.signal(signal.SIGINT, before)
            assert asked.wait(200)
            with pytest.raises(DeviceError, match="Another magnet run"):
                AndroidDevice.connect(phone.address)
            assert server._alive() and settings.get("system", "screen_brightness") == "7"
            if stop:
                sweep.send_signal(stop)
                sweep.wait(100)
            may_answer.set()
    assert sweep.returncode == (130 if stop else 1)
    assert not server._alive()
    assert settings.get("system", "screen_brightness") == "99"
    AndroidDevice.connect(phone.address).close()


def test_markup_in_a_goal_and_on_the_screen_stays_text(phone, tmp_path, monkeypatch, capsys):
    def magnet(*args):
        status = main([*args, "--memory=memory"])
        return status, "".join(capsys.readouterr())

    def run(value, *more):
        goal = f'Add "{value}" as a contact, for {AWKWARD.replace("script", "b")}'
        return magnet(
            "run", goal, f"--expect={value}", f"--device={phone.address}", "--out=o", *more
        )

    monkeypatch.chdir(tmp_path)
    steps = [act("open_app", app_name="Contacts"), tap("Create contact")]
    steps += [fill("First name", AWKWARD), tap("Save"), DONE]
    with ScriptedEndpoint(lambda _: steps.pop(0) if steps else AWKWARD) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        status, said = run(AWKWARD, "--model=openai:scripted", "--look-ahead=off")
    assert status == 0 and repr(AWKWARD) in said
    assert "{{7*7}} {% raw %} $(id)" in endpoint.requests[4].text

    other = f"{AWKWARD} {{y}}"
    phone.system.phone.force_stop(phone.system.phone.foreground[0])
    assert run(other)[0] == 0
    typed = [line for line in phone.actions if "text" in line]
    assert typed == [f"set_text {AWKWARD!r}", f"set_text {other!r}"]

    assert "[/red] [bold]{x}" in magnet("memory", "list")[1]
    assert magnet("memory", "show", "--page=memory.html")[0] == 0
    for name in ("memory.html", "o/report.html"):
        page = (tmp_path / name).read_text("utf-8")
        assert "<script>a<" not in page and "<b>a<" not in page and "{{7*7}}" in page
    assert "<script>" not in (tmp_path / "o/summary.md").read_text("utf-8").replace("\\<", "")
    cases = ElementTree.parse(tmp_path / "o/junit.xml").iter("testcase")
    assert [AWKWARD in "".join(case.attrib.values()) for case in cases] == [True, True]


def test_a_terminal_that_cannot_show_a_goal_does_not_end_the_command(tmp_path):
    with Memory(tmp_path) as memory, memory.writing("demo") as writer:
        writer.put_workflow(workflow("abcd", "你好"))
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    with redirect_stdout(pipe):
        assert main(["memory", "list", f"--memory={tmp_path}"]) == 0
    assert rb"\u4f60\u597d" in pipe.buffer.getvalue()


def saved(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def huge_picture(folder):
    PIL.Image.new("1", (8000, 5001)).save(folder / "a.png")
    return Screen.load(saved(folder, "a.xml", "<hierarchy/>"), folder / "a.png")


def huge_pack(folder):
    os.truncate(saved(folder, "pack.json", ""), 128_000_001)
    return read_pack(folder)


def long_demo(goal, steps):
    step = {"hierarchy": "a.xml", "action": {"action_type": "wait"}}
    return json.dumps({"format": 1, "goal": goal, "outcome": "passed", "steps": [step] * steps})


def test_a_demo_that_types_past_the_limit_is_not_loaded_imported_or_learned(tmp_path, capsys):
    def shown(length):
        hand = Hand(Form("Name")).tap("New record")
        typing = Action(action_type="input_text", text="a" * length, **hand.point("Name"))
        hand.steps.append(Step(hand.app.screen(), typing))
        return hand.trajectory("Write a lot.")

    save_demo(shown(MAX_TEXT), tmp_path / "full")
    assert len(load_demo(tmp_path / "full").steps[2].action.text) == 100_000
    save_demo(shown(MAX_TEXT + 1), tmp_path / "over")
    said = "types 100,001 characters in step 3, past the limit of 100,000. Shorten"
    with pytest.raises(InputError, match=said):
        load_demo(tmp_path / "over")
    assert main(["memory", "import", str(tmp_path / "over"), f"--memory={tmp_path}/m"]) == 2
    assert said in " ".join(capsys.readouterr().err.split())
    with Memory(tmp_path / "m") as memory:
        with pytest.raises(InputError, match=said):
            learn_trajectory(memory, "demo", shown(MAX_TEXT + 1), (), "vouched")
        assert not memory.has("demo")


@pytest.mark.parametrize(
    ("read", "limit"),
    [
        (lambda f: Screen.load(saved(f, "a.xml", " " * 20_000_001)), "20 MB"),
        (lambda f: Screen.load(saved(f, "a.xml", "<hierarchy>" + "<a/>" * 50_000)), "50,000 nodes"),
        (huge_picture, "40,000,000 pixels"),
        (huge_pack, "128 MB"),
        (lambda _: checked_goal("a" * 20_001), "20,000 characters"),
        (lambda f: load_demo(saved(f, "demo.json", long_demo("a" * 20_001, 1))), "20000 char"),
        (lambda f: load_demo(saved(f, "demo.json", long_demo(" ", 1))), "goal: is empty"),
        (lambda f: load_demo(saved(f, "demo.json", long_demo("a", 2001))), "2000 items"),
        (lambda f: load_suite(saved(f, "s", SUITE.replace("Do", "a" * 20_000))), "20,000 char"),
        (lambda f: load_suite(saved(f, "s", SUITE + " " * 5_000_000)), "5 MB"),
        (lambda f: load_suite(saved(f, "s", "tasks: " + "[" * 600)), "nests too deeply"),
        (lambda f: load_suite(saved(f, "s", r'name: "\UFFFFFFFF"')), "single quotes"),
        (lambda _: read_intents("a" * (MAX_REPLY + 1), load_profile("gpt")), "200,000 characters"),
    ],
)
def test_what_is_past_a_limit_is_refused_by_name(tmp_path, read, limit):
    with pytest.raises((InputError, Malformed), match=limit):
        read(tmp_path)
