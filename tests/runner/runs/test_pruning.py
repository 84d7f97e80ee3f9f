"""`magnet prune`, and retries, over episodes that a fake phone runs in this process."""

import json
import os
import time

import pytest

from magnet.device import Fault
from magnet.memory import Memory
from magnet.runner.agent import Agent
from magnet.runner.cli import main
from magnet.runner.episode.events import Spend, read_log
from magnet.runner.episode.retries import with_retries
from magnet.runner.reports import write_reports
from magnet.runner.runs.folder import exclusively
from tests.memory.samples import teach
from tests.runner.fakes import (
    DONE,
    GIVE_UP,
    TAP,
    FakeDevice,
    ScriptedPolicies,
    TapTask,
    episode,
    screen,
)
from tests.runner.reports.test_reports import sweep


def aged(path, days):
    for file in path.rglob("*"):
        os.utime(file, (time.time() - days * 86400,) * 2)


def finished(path, days, **more):
    write_reports(run := sweep(path, ("cold", "stuck"), **more))
    aged(path, days)
    return run


def prune(capsys, *args):
    assert main(["prune", *map(str, args), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def names(folder):
    return {path.name for path in folder.iterdir()} - {"memory"}


def test_only_finished_runs_that_nobody_needs_are_deleted(tmp_path, capsys):
    runs = tmp_path / "runs"
    for name in "old", "busy", "annotated", "damaged":
        finished(runs / name, 40)
    finished(runs / "young", 2), finished(runs / "shard", 40, shard=(1, 2))
    (runs / "link").symlink_to(finished(tmp_path / "elsewhere", 40).path)
    (runs / "annotated/episodes/0-001-cold/bug.png").write_text("mine")
    (runs / "damaged/run.json").write_text('{"mine": 1}')
    (runs / "notes").mkdir()
    with pytest.raises(Fault):
        sweep(runs / "unfinished", ("cold",), cap=1, repeats=3)
    teacher = finished(runs / "teacher", 40)
    with Memory(runs / "memory") as memory:
        teach(memory)
        with memory.writing(f"moved/0-001-cold (run {teacher.plan.id}, by you)") as writer:
            writer.add_version(memory.workflows()[0])
    for name in "annotated", "damaged", "unfinished":
        aged(runs / name, 40)

    everything = names(runs)
    with exclusively(runs / "busy"):
        told = prune(capsys, runs, "--older-than", "30d", "--dry-run")
        assert names(runs) == everything
        assert prune(capsys, runs, "--older-than", "30d") == told | {"dry_run": False}
    assert names(runs) == everything - {"old"} and (tmp_path / "elsewhere/run.json").exists()
    for name, why in {"busy": "working", "annotated": "bug.png", "teacher": "taught"}.items():
        assert why in told["kept"][str(runs / name)]


def test_the_oldest_go_until_the_rest_fit(tmp_path, capsys):
    for days in 1, 3, 2:
        finished(tmp_path / f"day{days}", days)
    one = sum(file.stat().st_size for file in (tmp_path / "day1").rglob("*") if file.is_file())
    prune(capsys, tmp_path, "--max-size", f"{2.5 * one / 1000:.0f}kB")
    assert names(tmp_path) == {"day1", "day2"}


@pytest.mark.parametrize("flags", [[], ["--max-size", "5"], ["--older-than", "30"]])
def test_a_limit_without_its_unit_deletes_nothing(tmp_path, flags):
    finished(tmp_path / "run", 99)
    assert main(["prune", str(tmp_path), *flags]) == 2 and names(tmp_path) == {"run"}


@pytest.mark.parametrize(("label", "taps"), [("Next", 3), ("Delete", 1)])
def test_a_bare_goal_is_tried_again_unless_it_did_what_cannot_be_undone(tmp_path, label, taps):
    class Taps:
        def decide(self, situation):
            return GIVE_UP if situation.history else TAP

    device = FakeDevice(show=lambda _: screen(label))
    with Agent(device, memory=tmp_path / "memory", policy=Taps()) as agent:
        assert len(agent.run("Tidy up.", retries=2).attempts) + 1 == len(device.sent) == taps


def test_tries_are_kept_and_paid_for_and_none_is_the_result_until_the_last(tmp_path):
    scripts = [[TAP], [KeyboardInterrupt()], [TAP], [Fault("Gone.")], [TAP, DONE], [TAP, DONE]]

    def attempt(folder):
        policies = ScriptedPolicies(*scripts.pop(0), price=Spend(calls=1))
        return episode(folder, TapTask(), policies).run()

    with pytest.raises(KeyboardInterrupt):
        with_retries(attempt, tmp_path / "e", 5, FakeDevice())
    assert read_log(tmp_path / "e") is None
    assert with_retries(attempt, tmp_path / "e", 5, FakeDevice()).outcome == "passed"
    log = read_log(tmp_path / "e")
    assert [one.finished.outcome for one in log.earlier] == ["stuck", "error"]
    assert (log.spend.calls, len(scripts), names(tmp_path)) == (5, 1, {"e"})
