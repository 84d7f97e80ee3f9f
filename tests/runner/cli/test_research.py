"""`magnet compare`, `export` and `continual`. The scripted models test plumbing only."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet import Agent
from magnet.policies.models import load_profile
from magnet.runner.cli import main
from magnet.runner.episode.events import Spend
from magnet.runner.reports.comparison import configurations, figures
from magnet.runner.reports.comparison.paired import sign_flip
from magnet.runner.runs.plan import Offer, RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps import continual
from magnet.runner.sweeps.schedule import begin
from tests.runner.fakes import DONE, GIVE_UP, TAP, FakeDevice, ScriptedPolicies, TapTask, episode

ODD = "<b>[red]x"
FINISH = json.dumps({"action": DONE.model_dump(exclude_defaults=True)})


@pytest.fixture
def magnet(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*args):
        status = main([*args, "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out), err

    return run


def swept(name, passes, seed=0, repeats=2, **chosen):
    request = RunRequest(
        command="sweep", suite="fake", seed=seed, repeats=repeats, settings=Settings(**chosen)
    )
    offer = Offer(device="Fake", memory="memory", tasks=("easy", "hard", ODD))
    run = begin(Path(name).absolute(), request, offer)
    for job in run.plan.jobs(0):
        script = (TAP, DONE) if job.task in passes else (GIVE_UP,)
        policies = ScriptedPolicies(*script, price=Spend(calls=1, cost=0.5))
        episode(run.episode(job), TapTask(), policies, job=job).run()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(-4, 4), max_size=8))
def test_the_paired_test_agrees_with_counting_every_case(gains):
    totals = [sum(signed) for signed in product(*((gain, -gain) for gain in gains))]
    extreme = sum(abs(total) >= abs(sum(gains)) for total in totals)
    assert sign_flip(gains) == pytest.approx(extreme / len(totals))


def test_seeds_are_pooled_and_paired(magnet):
    for seed in 0, 2:
        swept(f"base{seed}", {"easy"}, seed)
        swept(f"new/{seed}", {"easy", "hard", ODD}, seed, advice="none", memory=f"m{seed}")
    status, result, shown = magnet("compare", "base0", "new", "base2", "--out=versus")
    found = [(s["name"], s["passed"], s["planned"], s["seeds"]) for s in result["sides"]]
    assert status == 0
    assert found == [("base0 and 1 more", 4, 12, [0, 1, 2, 3]), ("new", 12, 12, [0, 1, 2, 3])]
    assert (result["sides"][1]["model_calls"], result["sides"][1]["cost"]) == (2, 1)
    (contrast,) = result["contrasts"]
    assert (contrast["pairs"], contrast["wins"], contrast["losses"]) == (12, 8, 0)
    assert (contrast["p_episodes"], contrast["p_tasks"]) == (2 / 2**8, 2 / 2**2)
    assert [row["task"] for row in result["differing"]] == ["hard", ODD]
    assert ODD in shown and "advice was both and is now none" in shown
    page = Path("versus/compare.html").read_text("utf-8")
    assert "&lt;b&gt;[red]x" in page and ODD not in page
    assert 'href="../base0/report.html#0-003-hard"' in page


def test_runs_that_share_no_episode_are_not_tested(magnet):
    swept("a", {"easy"})
    swept("b", {"hard"}, seed=9)
    _, result, shown = magnet("compare", "a", "b")
    assert result["contrasts"][0]["p_episodes"] is None and "nothing is tested" in shown
    slips = {
        "a": "two runs",
        "a a": "2 times",
        "a x": "not a run",
        "a b --out=a/run.json": "a file",
    }
    for runs, message in slips.items():
        status, _, shown = magnet("compare", *runs.split())
        assert status == 2 and message in shown


def test_a_score_that_another_model_earned_is_called_out(magnet):
    swept("good", {"easy"})
    swept("weak", {"easy"})
    found = configurations.gather([Path("good"), Path("weak")])
    for name, (run,) in found.items():
        replayed = [e.model_copy(update={"workflows_by": ("good",)}) for e in run.summary.episodes]
        summary = run.summary.model_copy(update={"model": name, "episodes": tuple(replayed)})
        found[name] = [replace(run, summary=summary)]
    (caution,) = figures.compare(found).cautions
    assert caution == "weak is no score of weak alone: it ran workflows of good."


def test_the_steps_of_a_reply_of_several_lines_count_as_exported(magnet):
    replies = iter(["```python\nback()\nhome()\n```", *[FINISH] * 2])
    with Agent(FakeDevice(), lambda _: next(replies), learn=False, ask=lambda _: True) as agent:
        agent.run("Leave.", out="run")
    result = magnet("export", "run", "--out=data")[1]
    assert (result["examples"], result["steps"], result["steps_left_out"]) == (2, 3, {})


@pytest.fixture
def answered(magnet):
    """A run whose model garbles its first reply, then passes once and fails once."""
    tap = json.dumps({"action": {"action_type": "click", "index": 0}})
    replies = iter(["Hm.", tap, FINISH, tap, FINISH])
    verdicts = iter([True, False])
    quiet = {"learn": False, "advice": "none", "ask": lambda _: next(verdicts)}
    with Agent(FakeDevice(), lambda _: next(replies), **quiet) as agent:
        assert [agent.run("Tap it.", out="run").outcome for _ in "12"] == ["passed", "failed"]
    return tap, FINISH


def test_only_accepted_replies_of_passed_episodes_are_exported(magnet, answered):
    status, result, _ = magnet("export", "run", "--format=sft", "--out=data")
    assert (status, result["prompts"], result["episodes_left_out"]) == (
        0,
        "recorded",
        {"failed": 1},
    )
    lines = Path("data/train/metadata.jsonl").read_text().splitlines()
    chats = [json.loads(line)["messages"] for line in lines]
    assert [[turn["role"] for turn in chat] for chat in chats] == [
        ["system", "user", "assistant"]
    ] * 2
    assert tuple(chat[-1]["content"][0]["text"] for chat in chats) == answered
    assert magnet("export", "run", "--out=data")[0] == 2


def test_steps_that_no_model_took_need_the_short_prompt(magnet):
    swept("run", {"easy"})
    status, _, shown = magnet("export", "run", "--prompts=recorded", "--out=data")
    assert status == 2 and "4 taken by script" in shown and not Path("data").exists()
    status, result, _ = magnet("export", "run", "--out=data")
    assert (status, result["prompts"], result["examples"], result["images"]) == (0, "short", 4, 1)
    assert load_profile("data/dialect.yaml").terse


@pytest.mark.parametrize("prompts", ["recorded", "short"])
def test_trl_reads_the_export(magnet, answered, prompts, tmp_path):
    datasets = pytest.importorskip("datasets", reason="it needs the train extra")
    trl = pytest.importorskip("trl.data_utils", reason="it needs the train extra")
    assert magnet("export", "run", f"--prompts={prompts}", "--out=data")[0] == 0
    rows = datasets.load_dataset(
        str(tmp_path / "data"), split="train", cache_dir=str(tmp_path / "c")
    )
    assert len(rows) == 2
    for row in rows:
        assert trl.is_conversational(row)
        filled = trl.prepare_multimodal_messages(row["messages"], row["images"])
        images = [part["image"] for turn in filled for part in turn["content"] if "image" in part]
        assert images and all(image.height > image.width for image in images)


def test_continual_seeds_a_new_memory_and_is_not_repeated(magnet, monkeypatch):
    task = "{goal: Turn wifi off., setup: svc wifi enable, checks: [{shell: '%s', equals: 0}]}"
    tasks = task % "settings get global wifi_on"
    tasks += ", new: {goal: Water the plants., checks: [{screen: Watered}]}"
    Path("s.yaml").write_text(f"apps: [com.android.settings]\ntasks: {{offline: {tasks}}}")
    monkeypatch.setattr(continual, "SHOWN", ("wifi_off",))
    monkeypatch.setattr(continual, "ERRANDS", Path("s.yaml"))
    status, result, shown = magnet("continual", "--iterations=1", "--out=out")
    first, second = result["iterations"]
    assert (status, first["success_rate"], second["success_rate"]) == (0, 0.5, 0.5)
    assert ["1", "1/1", "0", "0/1", "0"] in map(str.split, shown.splitlines())
    assert first["old_stationary"] == 1 > second["old_stationary"]
    assert json.loads(Path("out/run.json").read_text())["drift"] == continual.DRIFT
    for more, message in ([], "finished already"), (["--demos=out/demos"], "not seeded"):
        status, _, shown = magnet("continual", "--iterations=1", "--out=out", *more)
        assert status == 2 and message in shown
    swept("other", {"easy"}, repeats=1)
    assert magnet("continual", "--out=other")[0] == 2 and not list(Path("other").glob(".seed*"))
