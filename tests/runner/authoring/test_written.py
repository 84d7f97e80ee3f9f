"""Functions in the user's own folder, run on the simulated phone."""

import json

import pytest

from magnet import Agent
from magnet.device import InputError
from magnet.memory import Memory
from magnet.runner.cli import main

WIFI = '''
def open_network() -> None:
    open_app("Settings")
    tap("Network & internet")


def set_wifi(on: bool) -> None:
    """Turn wifi {on}."""
    open_network()
    tap("Internet")
    set_switch("Wi-Fi", on)
'''


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "wifi.py").write_text(WIFI)
    return tmp_path / "mine"


def followed(episode):
    events = map(json.loads, (episode / "events.jsonl").read_bytes().splitlines())
    return {event["decision"]["workflow"] for event in events if event["event"] == "stepped"}


def test_they_run_with_an_empty_memory_and_no_longer_once_deleted(folder, tmp_path):
    with Agent("sim", memory=tmp_path / "memory", workflows=folder, ask=lambda _: True) as agent:
        assert agent.run("Turn wifi off.").outcome == "passed"
        assert agent.device.shell("settings get global wifi_on").strip() == "0"
        assert agent.memory.workflows() == []
        (folder / "wifi.py").unlink()
        assert agent.run("Turn wifi on.").outcome == "stuck"


def test_a_mistake_is_found_before_any_phone_is_opened(folder, tmp_path):
    (folder / "wifi.py").write_text(WIFI.replace(", on)", ', "on")'))
    with pytest.raises(InputError, match=r"wifi\.py, line 11"):
        Agent("no-such-phone", workflows=folder)
    with pytest.raises(InputError, match="is missing"):
        Agent("no-such-phone", workflows=tmp_path / "nowhere")


def test_a_sweep_takes_them_before_memorys_and_resumes_only_with_the_same(
    folder, wifi_memory, tmp_path, monkeypatch, capsys
):
    memory = wifi_memory()
    (folder / "wifi.py").write_text(WIFI.replace("{on}", "off").replace("bool", "bool = False"))
    monkeypatch.setenv("MAGNET_WORKFLOWS", str(folder))
    command = ["sweep", "starter", "--tasks=wifi_off", "--repeats=2", "--device=sim"]
    command += ["--device=sim", f"--memory={memory}", f"--out={tmp_path / 'run'}"]
    assert main(command) == 0
    episodes = list((tmp_path / "run" / "episodes").iterdir())
    assert [followed(episode) for episode in episodes] == [{"file:set_wifi"}] * 2
    assert (tmp_path / "run" / "report.html").read_text("utf-8").count("def set_wifi(") == 2
    with Memory(memory) as opened:
        assert [w.author for w in opened.workflows()] == ["synthesiser"]
    (folder / "wifi.py").write_text(WIFI)
    assert main(command) == 2 and "--workflows are not the same" in capsys.readouterr().err


def test_a_run_that_followed_one_leaves_no_copy_of_it_in_memory(folder, tmp_path):
    settings = {"memory": tmp_path / "memory", "workflows": folder, "learn": False}
    with Agent("sim", ask=lambda _: True, **settings) as agent:
        assert agent.run("Turn wifi off.", out=tmp_path / "run").outcome == "passed"
        assert main(["report", str(tmp_path / "run"), f"--memory={agent.memory.folder}"]) == 0
        assert agent.memory.workflows() == []


def test_a_pack_runs_from_its_folder_through_a_redesign(wifi_memory, tmp_path):
    assert main(["memory", "export", str(tmp_path / "pack"), f"--memory={wifi_memory()}"]) == 0
    settings = {"memory": tmp_path / "empty", "workflows": tmp_path / "pack"}
    with Agent("sim", drift="appearance:1", ask=lambda _: True, **settings) as agent:
        assert agent.run("Turn wifi off.").outcome == "passed"
        assert agent.device.shell("settings get global wifi_on").strip() == "0"
        written = agent.written()
        assert {t.id for t in written.targets} == set(written.workflows[0].target_ids()) != set()
        assert agent.memory.stats().workflows == 0
