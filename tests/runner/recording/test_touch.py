"""Raw touches on the simulated phone, through real adb, and what is learned from them."""

import hashlib
import io
import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

from magnet import Agent
from magnet.device import Action, DeviceError, InputError, adb
from magnet.device.demo import load_demo, save_demo
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory import Memory
from magnet.memory.packs import sharing
from magnet.policies.learning import learn_trajectory
from magnet.runner.datasets.importing import import_paths
from magnet.runner.recording import dialogue, review
from magnet.runner.recording.recording import Recording, in_words
from magnet.runner.recording.scripted import record_scripted
from magnet.runner.recording.touch import TouchRecorder
from magnet.tasks.scripted.fingers import Fingers
from magnet.tasks.scripted.hand import Hand
from magnet.tasks.suites import open_suite
from tests.scripted_endpoint import DONE, ScriptedEndpoint

PASSWORD = "Zq7#vx9k"


@contextmanager
def recorded(device, recording):
    with TouchRecorder(device, recording) as recorder:
        yield Hand(Fingers(device, ready=recorder.screens.catch_up))


def sign_in(hand):
    hand.open("Settings")
    hand.tap("Passwords & accounts", "Add account")
    hand.type("Email", "al@x.org")
    hand.type("Password", PASSWORD)
    hand.tap("Sign in")


def signed_in(device):
    keys = ("signed_in_account", "signed_in_password_sha256")
    return [device.shell(f"settings get secure {key}").strip() for key in keys]


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_a_task_recorded_in_landscape_is_replayed_with_new_values(device, tmp_path):
    device.shell("settings put system user_rotation 1")
    suite = open_suite("starter", device)
    recording = record_scripted(suite, "rename_note", 0, device, tmp_path / "demo")
    with Agent(device, memory=tmp_path / "memory") as agent:
        assert review.keep(recording, agent.memory).standing == "vouched"
        assert import_paths(agent.memory, [tmp_path / "demo"])[0].result == "known"
        task = suite.tasks["rename_note"](1)
        goal = task.set_up(device).goal
        assert goal != recording.goal and agent.run(goal).model_calls == 0
        assert task.judge(device, None) == 1
    steps = load_demo(tmp_path / "demo").steps
    assert all(step.screen.rotation == 1 for step in steps)
    assert {step.screen.image.size for step in steps[:-1] if step.screen.image} == {(2400, 1080)}
    assert [s.action.action_type for s in steps if s.action.action_type != "scroll"] == [
        *("open_app", "long_press", "click", "input_text", "click", "status")
    ]


def test_a_login_is_replayed_and_leaves_no_trace_of_its_password(device, tmp_path, monkeypatch):
    recording = Recording("Sign in as al@x.org.", device.now(), tmp_path / "demo")
    with recorded(device, recording) as hand:
        sign_in(hand)
    assert signed_in(device) == ["al@x.org", sha(PASSWORD)]
    assert [in_words(step) for step in recording.steps[-3:]] == [
        "Type “al@x.org” into “Email”",
        "Type {secret:SETTINGS_PASSWORD} into “Password”",
        "Tap “Sign in”",
    ]
    assert recording.steps[-1].screen.screenshot is None

    monkeypatch.setenv("SETTINGS_PASSWORD", PASSWORD)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    device.shell("am force-stop com.android.settings")
    with ScriptedEndpoint(lambda _: DONE) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        with Agent(device, "openai:scripted") as agent:
            review.keep(recording, agent.memory)
            assert agent.run("Sign in as bo@y.org.", expect="bo@y.org").outcome == "passed"
            pack = sharing.export(agent.memory).pack
        with Agent(device, "openai:scripted", recall=False, learn=False) as agent:
            agent.run("Sign in as bo@y.org.")
    assert signed_in(device) == ["bo@y.org", sha(PASSWORD)]
    assert device.shell("getprop log.tag.UIAutomatorStub").strip() == "S"
    assert "SETTINGS_PASSWORD" in "".join(request.text for request in endpoint.requests)
    written = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    written += [json.dumps(request.body).encode() for request in endpoint.requests]
    for encoding in ("utf-8", "utf-16-le"):
        assert not any(PASSWORD[:6].encode(encoding) in content for content in written)

    # Shared as a demo or as a pack, it types only a secret that the goal names.
    for name, share in {
        "from demo": lambda memory: import_paths(memory, [tmp_path / "demo"]),
        "from pack": lambda memory: sharing.merge(memory, pack, "pack"),
    }.items():
        monkeypatch.setenv("MINE", name)
        device.shell("am force-stop com.android.settings")
        with Agent(device, memory=tmp_path / name) as agent:
            share(agent.memory)
            assert agent.run("Sign in as cy@z.org.").steps == 0
            agent.run("Sign in as cy@z.org. Use {secret:MINE}.")
        assert signed_in(device) == ["cy@z.org", sha(name)]

    sly = replace(recording.trajectory, fixed=("{secret:SETTINGS_PASSWORD}",))
    save_demo(sly, tmp_path / "sly")
    with Memory(tmp_path / "wary") as memory:
        with pytest.raises(InputError, match="no goal could name"):
            import_paths(memory, [tmp_path / "sly"])
        assert not memory.workflows()


def test_edge_gestures_are_kept_and_the_lock_screen_is_not(device):
    recording = Recording("Look around.", None, None)
    with recorded(device, recording) as hand:
        hand.open("Settings")
        hand.tap("Network & internet")
        hand.do(Action(action_type="swipe", direction="right", x=5, y=900, end_x=400, end_y=900))
        hand.find("Connected devices")
        hand.do(Action(action_type="wait"))
        device.adb.shell("sleep 0.5; sim lock")
        hand.do(Action(action_type="click", x=300, y=1200))
        hand.do(Action(action_type="swipe", direction="up"))
        hand.do(Action(action_type="swipe", direction="up", x=500, y=2390, end_x=500, end_y=1500))
    assert list(map(in_words, recording.steps)) == [
        *("Open Settings", "Tap “Network & internet”", "Go back", "Go home")
    ]
    assert "launcher" in recording.trajectory.steps[-1].screen.package


def test_an_unplugged_cable_loses_nothing(phone, device, tmp_path):
    recording = Recording("Open it.", None, tmp_path)
    with pytest.raises(DeviceError), TouchRecorder(device, recording) as recorder:
        hand = Hand(Fingers(device, ready=recorder.screens.catch_up))
        hand.open("Settings")
        hand.tap("Network & internet")
        hand.find("Internet")
        recorder.screens.catch_up()
        device.adb.patience = adb.Patience(call=1, recovery=0.5)
        phone.fault("offline", 60)
        assert recorder.broken.wait(60)
    demo = load_demo(tmp_path)
    assert demo.outcome == "unverified"
    assert list(map(in_words, demo.steps)) == ["Open Settings", "Tap “Network & internet”"]


def test_the_review_corrects_the_workflow_before_anything_is_learned(device, tmp_path, monkeypatch):
    recording = Recording("Add Al.", device.now(), tmp_path / "demo")
    for action in (
        Action(action_type="open_app", app_name="Contacts"),
        Action(action_type="scroll", direction="down"),
    ):
        recording.transcript.acted(device.observe(), action)
        device.act(action)
    hand = Hand(device)
    hand.tap("Create contact")
    hand.type("First name", "Al")
    hand.type("Company", "Acme")
    for step in hand.steps:
        recording.transcript.acted(step.screen, step.action)
    recording.end(device.observe())

    typed = "remove 9\nremove 2\ngoal Add Al of Acme.\nfix nothing\nfix [company]\n\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert dialogue.correct(recording)
    assert len(recording.steps) == 4
    with Memory(tmp_path / "memory") as memory, Memory(tmp_path / "other") as other:
        assert review.keep(recording, memory).wording == "Add [first_name] of Acme."
        import_paths(other, [tmp_path / "demo"])
        assert [workflow.wording for workflow in other.workflows()] == ["Add [first_name] of Acme."]

    (tmp_path / "demo" / "mine.txt").touch()
    recording.discard()
    assert [file.name for file in (tmp_path / "demo").iterdir()] == ["mine.txt"]


def test_a_stuck_run_is_shown_one_step_and_knows_it_next_time(device, tmp_path):
    hand = Hand(device)
    hand.open("Settings")
    hand.tap("Network & internet", "Internet", "Wi-Fi")
    hand.finish()
    hand.steps[1] = replace(hand.steps[1], screen=forgotten(hand.steps[1].screen))
    asked = []

    def show(_, goal, reason, helped):
        asked.append(reason)
        recording = Recording(goal, None, None)
        with recorded(device, recording) as user:
            user.tap(user.find("Network & internet", "up"))
        return recording.steps

    with Agent(device, memory=tmp_path, show=show, ask=lambda _: True) as agent:
        shown = replace(Recording("Turn wifi off.", None, None).trajectory, steps=tuple(hand.steps))
        learn_trajectory(agent.memory, "demo", shown, (), "vouched")
        results = []
        for _ in range(2):
            device.shell("am force-stop com.android.settings; settings put global wifi_on 1")
            results.append(agent.run("Turn wifi off."))
            assert device.shell("settings get global wifi_on").strip() == "0"
    assert [result.outcome for result in results] == ["passed"] * 2 and len(asked) == 1
    assert [set(result.decided_by) for result in results] == [{"recall", "user"}, {"recall"}]


def forgotten(screen):
    """The screen as an app that has since changed beyond recognition might have shown it."""
    row = next(e for e in screen.elements if e.text == "Network & internet")
    box = "[{},{}][{},{}]".format(*row.bounds)
    only = f'<node text="Qwv" clickable="true" package="{screen.package}" bounds="{box}"/>'
    return parse_screen(f'<hierarchy width="1080" height="2400">{only}</hierarchy>')


def test_in_a_terminal_only_enter_alone_ends_the_recording(device, tmp_path, monkeypatch, capsys):
    (keys := tmp_path / "keys").write_text(f"{PASSWORD}\ncheck Nope\n\n")
    with keys.open() as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        monkeypatch.setattr(dialogue, "attended", lambda: True)
        dialogue.record_touches(device, Recording("Look around.", None, None), "it")
    said = capsys.readouterr().err
    assert "does not reach the phone" in said and "Take a step first" in said
    assert PASSWORD not in said


def test_the_command_records_until_enter(phone, tmp_path):
    def record(*touches, typed="\n"):
        command = ["record", "Open Contacts.", "--device", phone.address, "--json"]
        command += ["--memory", tmp_path / "memory", "--out", tmp_path / "demo"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            [sys.executable, "-m", "magnet", *command], text=True, **pipes
        ) as run:
            assert any("press Enter" in line for line in run.stderr)
            for event in touches:
                adb.Adb(phone.address).shell(event)
            out, _ = run.communicate(typed)
        return run.returncode, json.loads(out)

    status, result = record("input tap 10 10")
    assert "No touch was seen" in result["error"] and status == 2
    assert not (tmp_path / "demo").exists()

    events = ("3 57 0", "3 53 20300", "3 54 27400", "0 0 0", "3 57 -1", "0 0 0")
    touch = "; ".join(f"sendevent /dev/input/event1 {e}" for e in events)
    status, result = record(f"{touch}; sleep 0.3", typed="check Nope\ncheck No contacts yet\n\n")
    assert result["source"].endswith('(app)\n    expect("No contacts yet")\n')
    assert (status, result["outcome"], result["slots"]) == (0, "passed", {"app": "Contacts"})
    assert load_demo(tmp_path / "demo").outcome == "passed"
