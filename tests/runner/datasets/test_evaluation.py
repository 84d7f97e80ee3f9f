"""`magnet eval` and `memory import` on data sets. The scripted model tests plumbing only."""

import io
import json
import re

import PIL.Image
import pytest

from magnet.memory import Memory
from magnet.policies.protocol import Situation
from magnet.policies.recall import Recall
from magnet.runner.cli import main
from magnet.tasks.datasets import load, read
from tests.scripted_endpoint import DONE, ScriptedEndpoint, act, refusal
from tests.tasks.datasets import samples

MODEL = "--model=openai:scripted#gemini"  # whose points are (y, x), from 0 to 1000
ROUTES, PATCH = "# Routes from memory", "From memory, how the control"


@pytest.fixture
def endpoint(monkeypatch):
    with ScriptedEndpoint(searcher) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.fixture
def magnet(capsys):
    def run(*args, status=0):
        code = main([*map(str, args), "--json"])
        out, run.said = capsys.readouterr()
        assert code == status, run.said
        return json.loads(out)

    return run


@pytest.fixture
def aitz(tmp_path):
    samples.aitz(tmp_path / "aitz", 1, "train", "Search for blue hats")
    samples.aitz(tmp_path / "aitz", 2, "test", "Search for red shoes")
    return tmp_path / "aitz"


def searcher(request):
    """Takes the samples' three steps, as observer, planner, actor or all in one."""
    if "what that control is for" in request.text:
        return {"description": "click the search bar to search"}
    taken = len(re.findall(r"^\d+\. .* -> done$", request.text, re.MULTILINE))
    steps = (act("click", point=[300, 400]), act("input_text", text="red shoes"), DONE)
    return steps[taken] | {"plan": [("Tap the search bar", "Enter red shoes", "End")[taken]]}


def test_the_real_episode_scores_in_full_until_its_tap_is_displaced(data, endpoint, magnet):
    def scored(down):
        endpoint.script = [
            act("navigate_home"),
            act("scroll", direction="down"),
            act("click", point=[498 + down, 607]),
            DONE,
        ]
        (result,) = magnet("eval", "aitz", data / "aitz", MODEL, "--one-call")["results"]
        return result["step_success"], result["grounding"]

    assert [scored(down) for down in (0, 139, 142)] == [(1, 1), (1, 1), (3 / 4, 0)]
    (episode,) = read("aitz", data / "aitz")
    own, later = endpoint.requests[-2:]
    assert episode.steps[2].words not in own.text and episode.steps[2].words in later.text


def test_each_arm_is_shown_its_own_memories_from_the_source_split(aitz, endpoint, magnet):
    scores = magnet("eval", "aitz", aitz, MODEL, "--ablate")
    assert (scores["workflows"], scores["leaked"]) == (1, 0)
    assert scores["spend"]["calls"] == len(endpoint.requests) == 4 * 8
    assert [
        (r["memory"], r["step_success"], r["steps_with_workflow"], r["steps_with_patch"])
        for r in scores["results"]
    ] == [("none", 1, 0, 0), ("stationary", 1, 0, 1), ("procedural", 1, 3, 0), ("both", 1, 3, 1)]
    arms = ["".join(r.text for r in endpoint.requests[n : n + 8]) for n in range(0, 32, 8)]
    assert [(ROUTES in arm, PATCH in arm) for arm in arms] == [
        (False, False),
        (False, True),
        (True, False),
        (True, True),
    ]
    assert "the search bar" in arms[2] and "fill(" in arms[2]
    assert "open_app" not in "".join(arms)


def test_a_reply_that_cannot_be_used_is_a_wrong_step(aitz, endpoint, magnet):
    endpoint.script = lambda _: act("open_app", app_name="Shop")
    (result,) = magnet("eval", "aitz", aitz, MODEL, "--one-call")["results"]
    assert (result["step_success"], result["grounding"], result["unusable"]) == (0, None, 3)


def test_a_model_that_only_acts_is_not_asked_to_plan(aitz, endpoint, magnet):
    steps = ("CLICK <point>[[400, 300]]</point>", "TYPE [red shoes]", "COMPLETE")
    endpoint.script = [f"actions: {step}" for step in steps]
    (result,) = magnet("eval", "aitz", aitz, "--model=openai:scripted#os-atlas")["results"]
    assert result["step_success"] == 1
    assert "OPEN_APP" not in endpoint.requests[0].text and "PRESS_HOME" in endpoint.requests[0].text


def test_it_resumes_after_a_fault_and_refuses_another_exam(aitz, endpoint, magnet, tmp_path):
    command = ["eval", "aitz", aitz, MODEL, "--one-call", "--out", tmp_path / "out"]
    endpoint.script = [searcher, refusal(401, "no such key")]
    magnet(*command, status=3)
    assert "To resume" in magnet.said
    with (tmp_path / "out" / "predictions.jsonl").open("a") as file:
        file.write('{"split": "id", "mem')
    endpoint.script = [searcher] * 2
    scores = magnet(*command)
    assert (scores["results"][0]["steps"], scores["results"][0]["step_success"]) == (3, 1)
    assert "finished already" in magnet(*command, status=2)["error"]
    assert scores == json.loads((tmp_path / "out/summary.json").read_bytes())
    assert "ablate was False" in magnet(*command, "--ablate", status=2)["error"]


def test_bad_input_is_refused_before_any_call(aitz, endpoint, magnet):
    def error(*args):
        return magnet("eval", *args, status=2)["error"]

    assert "--model" in error("aitz", aitz)
    assert "no split ts, only id" in error("aitz", aitz, MODEL, "--split=ts")
    assert "name `aitz`" in error("amex", aitz, MODEL)
    assert "no episode left" in error("aitz", aitz / "train", MODEL)
    next(aitz.glob("test/*/*/*_2.png")).unlink()
    assert "_2.png, which is missing" in error("aitz", aitz, MODEL)
    assert not endpoint.requests


def test_the_other_data_sets_and_their_shifted_splits(tmp_path, endpoint, magnet, monkeypatch):
    monkeypatch.setenv("MAGNET_MEMORY", str(tmp_path / "everyday"))
    for id in range(12):
        samples.odyssey(tmp_path / "odyssey", id, f"Task {id % 6}: search for {{}}")
        samples.amex(tmp_path / "amex", f"e{id}", f"app{id % 4}")
    (tmp_path / "domains.yaml").write_text("Weather: [app0]\nShopping: [app1, app2, app3]")
    for name, more, splits in (
        ("odyssey", "--describe", ["id", "ts"]),
        ("amex", f"--domains={tmp_path / 'domains.yaml'}", ["id", "as", "ds"]),
    ):
        scores = magnet("eval", name, tmp_path / name, MODEL, "--one-call", "--limit=1", more)
        assert [(r["split"], r["step_success"], r["steps"]) for r in scores["results"]] == [
            (split, 1, 3) for split in splits
        ]
        assert (scores["targets"], scores["leaked"]) == (1, 0)
    assert not (tmp_path / "everyday").exists()


def test_imported_episodes_advise_in_any_app_and_are_never_recalled(aitz, tmp_path, magnet):
    samples.aitz(aitz, 3, goal="Search for green socks", look=1)
    samples.aitz(aitz, 4, goal="Fly to the moon", kinds=(4, 11))
    command = ["memory", "import", aitz, "--memory", tmp_path / "memory"]
    assert "learned: 3, known: 0, skipped" in magnet(*command)["sources"][0]["detail"]
    assert magnet(*command)["known"] == 1

    with Memory(tmp_path / "memory") as memory:
        (workflow,) = memory.workflows_near("Search for a warm coat")
        assert (workflow.title, workflow.standing) == ("Search for [text]", "unverified")
        (target,) = memory.targets_near("Tap the search bar", package="any.app")
        sizes = [PIL.Image.open(io.BytesIO(v.look.patch)).size for v in target.variants]
        assert sizes == [(80, 40)] * 2  # three episodes, two looks
        recorded = next(read("aitz", aitz))
        decision = Recall(memory).decide(Situation(recorded.goal, recorded.steps[0].screen()))
        assert decision.action is None
    shown = magnet("memory", "show", workflow.id, "--memory", tmp_path / "memory")
    assert shown["steps"][0] == 'tap("the search bar")'


def test_a_memory_that_learned_the_scored_episodes_is_called_out(aitz, tmp_path, endpoint, magnet):
    magnet("memory", "import", aitz, "--memory", tmp_path / "memory")
    scores = magnet("eval", "aitz", aitz, MODEL, "--one-call", "--memory", tmp_path / "memory")
    assert (scores["leaked"], scores["results"][0]["unseen_steps"]) == (1, 0)
    assert "no fair test" in magnet.said


def test_controls_without_words_keep_their_patch_and_a_model_may_name_them(
    tmp_path, endpoint, magnet
):
    path = samples.odyssey(tmp_path / "data", 1)
    for folder, more, words in (
        ("plain", [], "click the control at the top centre to do: Search for [text]"),
        ("named", [MODEL], "click the search bar to search"),
    ):
        magnet("memory", "import", tmp_path / "data", "--memory", tmp_path / folder, *more)
        with Memory(tmp_path / folder) as memory:
            target = memory.target(memory.workflows()[0].target_ids()[0])
        assert target.description == words
        assert target.variants[0].look.bounds.contains(
            load("odyssey", path).steps[0].gesture.action(samples.SIZE).point
        )


def test_a_half_unpacked_data_set_adds_nothing(aitz, tmp_path, magnet):
    samples.amex(tmp_path / "amex", "a", pictures=False)
    magnet("memory", "import", aitz, tmp_path / "amex", "--memory", tmp_path / "memory", status=2)
    assert not (tmp_path / "memory").exists()
