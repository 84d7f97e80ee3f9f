"""Schedules, merging and reports, over episodes that a fake phone runs in this process."""

import json
import re
import weakref
from contextlib import nullcontext
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Fault, InputError
from magnet.memory import Snapshot, Use
from magnet.policies.protocol import Decision
from magnet.runner.cli import main
from magnet.runner.episode.events import Spend, read_log
from magnet.runner.reports import Gates, write_reports
from magnet.runner.reports.summary import wilson
from magnet.runner.runs.folder import default_path
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps.merge import merge
from magnet.runner.sweeps.schedule import begin, iterate
from tests.runner.fakes import DONE, TAP, ScriptedPolicies, TapTask, episode

ODD = "<b>|[x](y) `z` \x1b[2J\x00 & {{7*7}}"
USES = tuple(Use(bank="stationary", id=id) for id in ("old-1", "old-2", "old-3", "new"))
RECALLED = Decision(TAP, "recall", "", (Use(bank="procedural", id="old"), *USES))


class FakeExecutor:
    def __init__(self, broken=()):
        self.ran, self.broken = [], broken

    def run(self, orders):
        for order in orders:
            name = "stuck" if order.job.task in self.broken else order.job.task
            task, policies = {
                "warm": (TapTask(), ScriptedPolicies(RECALLED, DONE, seen=True)),
                "cold": (TapTask(), ScriptedPolicies(TAP, DONE, price=Spend(calls=1, cost=0.5))),
                "idle": (TapTask(taps=0), ScriptedPolicies(DONE)),
                "stuck": (TapTask(goal=ODD), ScriptedPolicies(Decision(None, "recall", ODD))),
                "error": (TapTask(), ScriptedPolicies(Fault("The phone is gone."))),
            }[name]
            episode(order.folder, task, policies, job=order.job).run()
            self.ran.append(order.job)
            yield order


def request(**changes):
    return RunRequest(command="sweep", suite="fake", settings=Settings(learn=False), **changes)


def sweep(path, tasks=("cold", "warm", "idle", "stuck", "error"), executor=None, cap=None, **more):
    offer = Offer(
        device="Fake (emulator)",
        memory=str(path.parent / "memory"),
        tasks=tasks,
        unsupported={"camera": "It has no camera."},
        caveat="Not a real score.",
    )
    run = begin(path, request(**more), offer)
    for iteration in run.plan.iterations:
        quiet = nullcontext(lambda log: None)
        iterate(run, iteration, executor or FakeExecutor(), None, lambda *_, q=quiet: q, cap)
    return run


def test_figures(tmp_path):
    summary = write_reports(sweep(tmp_path / "run"))
    (figures,) = summary.iterations
    assert (summary.success_rate, figures.idle_rate) == (3 / 5, 1 / 5)
    assert figures.outcomes == {"passed": 3, "stuck": 1, "error": 1}
    assert (figures.old_procedural, figures.old_stationary) == (1, 3 / 4)
    assert (figures.warm.episodes, figures.warm.cost, figures.cold.cost) == (1, 0, 1 / 4)
    assert (figures.seen.success_rate, figures.unseen.success_rate) == (1, 2 / 4)
    assert summary.label == "Device: Fake (emulator). Model: none. Not a real score."
    saved = json.loads((tmp_path / "run" / "summary.json").read_text("utf-8"))
    assert [(e["task"], e["steps"], e["model_calls"]) for e in saved["episodes"][:2]] == [
        ("cold", 2, 2),
        ("warm", 2, 0),
    ]


def test_wilson_interval():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_junit_and_markdown_count_everything_and_keep_text_as_text(tmp_path):
    write_reports(sweep(tmp_path / "run", repeats=2))
    root = ElementTree.parse(tmp_path / "run" / "junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "11",
        "2",
        "2",
        "1",
    ]
    assert len({case.get("name") for case in root.iter("testcase")}) == 11
    assert "<b>|[x](y)" in next(root.iter("failure")).get("message")
    text = (tmp_path / "run" / "summary.md").read_text("utf-8")
    assert r"\<b\>\|\[x\](y) \`z\`" in text
    assert "\x1b" not in text
    assert "camera" in text and "Not a real score." in text


def test_a_cost_cap_stops_the_sweep_and_a_higher_one_resumes_it(tmp_path):
    executor = FakeExecutor()
    with pytest.raises(Fault, match="cap"):
        sweep(tmp_path / "run", ("cold",), executor, cap=2, repeats=5)
    assert main(["report", str(tmp_path / "run"), "--min-success", "0"]) == 3
    saved = json.loads((tmp_path / "run" / "summary.json").read_text("utf-8"))
    assert (saved["complete"], saved["success_rate"]) == (False, 2 / 5)

    assert write_reports(sweep(tmp_path / "run", ("cold",), executor, 9, repeats=5)).complete
    assert [job.seed for job in executor.ran] == [0, 1, 2, 3, 4]


def test_a_folder_from_elsewhere_is_refused_and_left_alone(tmp_path):
    sweep(tmp_path / "run")
    with pytest.raises(InputError, match="seed was 0 and is now 7"):
        sweep(tmp_path / "run", seed=7)
    with pytest.raises(InputError, match="tasks was"):
        sweep(tmp_path / "run", tasks=("cold",))
    (tmp_path / "junit.xml").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        sweep(tmp_path)
    assert (tmp_path / "junit.xml").read_text() == "mine"


def test_without_out_an_unfinished_sweep_is_found_again():
    path = default_path(request())
    with pytest.raises(Fault):
        sweep(path, cap=1)
    assert default_path(request()) == path != default_path(request(seed=1))
    sweep(path)
    assert default_path(request()) != path


def test_shards_merge_into_the_whole_and_a_missing_one_counts(tmp_path):
    def results(run):
        episodes = write_reports(run).episodes
        return [episode.model_dump(exclude={"seconds"}) for episode in episodes]

    shards = [sweep(tmp_path / f"part{i}", shard=(i, 3)) for i in (1, 2, 3)]
    partial = write_reports(merge(shards[1:], tmp_path / "merged"))
    assert (partial.complete, partial.success_rate) == (False, 2 / 5)
    assert results(merge(shards, tmp_path / "merged")) == results(sweep(tmp_path / "whole"))

    with pytest.raises(InputError, match="both shard 1/3"):
        merge([shards[0], shards[0]], tmp_path / "twice")
    with pytest.raises(InputError, match="seed was"):
        merge([shards[0], sweep(tmp_path / "other", shard=(2, 3), seed=1)], tmp_path / "mixed")


def test_gates_name_what_regressed_and_decide_the_status(tmp_path, capsys):
    before, after = tmp_path / "before", tmp_path / "after"
    write_reports(sweep(before))
    run = sweep(after, executor=FakeExecutor(broken={"warm"}))
    assert write_reports(run, Gates.load(None, before)).regressed == ("warm",)
    assert main(["report", str(after), "--baseline", str(before)]) == 1
    assert "Regressed since the baseline: warm." in capsys.readouterr().out
    assert main(["report", str(before), "--baseline", str(after / "summary.json")]) == 0
    assert main(["report", str(before), "--min-success", "0.6"]) == 0
    assert main(["report", str(before), "--min-success", "0.61"]) == 1


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.text(max_size=80), min_size=1, max_size=5, unique=True),
    st.integers(1, 4),
    st.integers(1, 7),
)
def test_every_job_has_one_shard_a_safe_folder_and_a_fresh_seed(tasks, repeats, count):
    def jobs(shard):
        offer = Offer(device="", memory="", tasks=tasks)
        asked = request(repeats=repeats, iterations=2, shard=shard)
        plan = RunPlan(request=asked, offer=offer, old=Snapshot(created=0))
        return [job for iteration in plan.iterations for job in plan.jobs(iteration)]

    whole, parts = jobs(None), [job for i in range(count) for job in jobs((i + 1, count))]
    assert sorted(parts, key=whole.index) == whole
    assert len({(job.task, job.seed) for job in whole}) == len(tasks) * repeats * 3
    assert len({job.name.lower() for job in whole}) == len(whole)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,60}", job.name) for job in whole)


def test_a_sweep_and_its_reports_never_hold_all_the_logs(tmp_path, monkeypatch):
    held, most = weakref.WeakValueDictionary(), 0

    def counted(path):
        nonlocal most
        if log := read_log(path):
            held[id(log)] = log
            most = max(most, len(held))
        return log

    monkeypatch.setattr("magnet.runner.runs.folder.read_log", counted)
    run = sweep(tmp_path / "run", repeats=10)
    assert len(write_reports(run).episodes) == 50
    assert 0 < most <= 5
