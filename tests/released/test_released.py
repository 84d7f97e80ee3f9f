"""What commit 43701e1 stored still opens whole, runs and reports. `make.py` wrote it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.memory.store import catalog, corrections
from magnet.runner.cli import main
from magnet.runner.reports import write_reports
from magnet.runner.runs.folder import RunFolder
from tests.policies.toy import Form, recall
from tests.released.tasks import TASKS

STORED = Path(__file__).with_name("stored")
DEMOS = sorted(path.name for path in (STORED / "demos").iterdir())
# A pack leaves out fixed text, the names of spared rows, and secrets that the goal does not name.
NOT_SHARED = ("secret", "sum", "spared")

# Format 1, as 43701e1 defined it. Each field is listed with its default.
CHOICES = {
    "fixed": {},
    "label": {"before": "", "after": "", "any_case": False, "beside": []},
    "row": {"column": ""},
    "only": {},
    "place": {},
    "day": {"week_start": None},
    "every": {"marks": [], "spared": [], "named": []},
    "unproved": {},
}
STEPS = {
    "act": dict.fromkeys(("texts", "sets", "start", "end", "scrolls", "harm", "heading"))
    | dict.fromkeys(("appends", "leads", "optional"), False)
    | {"needs": [], "subjects": []},
    "read": {"before": "", "after": "", "separator": ", ", "scrolls": None},
    "loop": {"value": [], "selects": False, "consumes": False},
}
# Its learner never kept a scroll, a wait or a status as a step.
ACTIONS = {"open_app", "click", "double_tap", "long_press", "input_text", "swipe", "answer"}
KEYS = {"keyboard_enter", "navigate_back", "navigate_home"}


def column(query):
    address = f"{(STORED / 'memory/memory.sqlite').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as db:
        return [value for (value,) in db.execute(query)]


def read(path):
    return json.loads(path.read_text("utf-8"))


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects(inner)


def does_its_task(memory, name):
    task = TASKS[name]
    result = recall(memory, app := task.app(), task.goal)
    if task.result is None:
        assert not result.done and app.actions == []
    else:
        assert result.done, result.reason
        assert getattr(app, task.result[0]) == task.result[1]


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(STORED / name, tmp_path / name)


@pytest.fixture
def memory(copy):
    with Memory(copy("memory")) as memory:
        yield memory


@pytest.fixture(scope="module")
def from_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("from-pack")
    assert main(["memory", "import", str(STORED / "pack"), "--memory", str(folder)]) == 0
    with Memory(folder) as memory:
        yield memory


def test_the_kept_memory_holds_every_kind_of_step():
    workflows = list(map(json.loads, column("SELECT body FROM workflows")))
    parts = list(objects([workflow["steps"] for workflow in workflows]))
    for tag, kinds in ("by", CHOICES), ("kind", STEPS):
        assert {part[tag] for part in parts if tag in part} == set(kinds)
        for kind, defaults in kinds.items():
            own = [part for part in parts if part.get(tag) == kind]
            unused = [key for key in defaults if all(part[key] == defaults[key] for part in own)]
            assert not unused, kind

    def values(key):
        return {part[key] for part in parts if key in part}

    assert values("action_type") == ACTIONS | KEYS
    assert values("over") == {"items", "characters", "rows"}
    assert values("secret") and values("plus") - {None}
    assert {workflow["standing"] for workflow in workflows} == {"vouched", "checked", "unverified"}
    assert set(column("SELECT withdrawn FROM variants JOIN repairs ON id = after")) == {0, 1}
    words = "".join(p for w in workflows for p in w["pattern"] if isinstance(p, str))
    assert set("–“”’电话") <= set(words)
    assert column("PRAGMA user_version") + column("PRAGMA integrity_check") == [1, "ok"]


def test_the_memory_opens_whole(memory):
    kept, stats = read(STORED / "stats.json"), memory.stats().model_dump()
    del kept["size_bytes"]
    assert {key: stats[key] for key in kept} == kept
    bodies = map(json.loads, column("SELECT body FROM workflows"))
    assert {w.id: (w.goal, w.standing) for w in memory.workflows()} == {
        body["id"]: (body["goal"], body["standing"]) for body in bodies
    }
    variants = [v for id in column("SELECT id FROM targets") for v in memory.target(id).variants]
    assert len(variants) == len(column("SELECT id FROM variants WHERE NOT withdrawn"))
    in_toy = column("SELECT body FROM transitions WHERE package = 'org.toy'")
    assert len(memory.transitions("org.toy")) == len(in_toy) > 0
    assert [(repair.after.label, repair.rolled_back) for repair in catalog.repairs(memory)] == [
        ("Apply", True),
        ("Done", False),
    ]


def test_the_whole_memory_can_be_shown(copy, tmp_path):
    page = tmp_path / "memory.html"
    assert main(["memory", "show", "--memory", str(copy("memory")), "--page", str(page)]) == 0
    assert "新建联系人" in page.read_text("utf-8")


@pytest.mark.parametrize("name", TASKS)
def test_recall_runs_what_the_memory_holds(memory, name):
    does_its_task(memory, name)


def test_one_that_is_held_back_runs_once_it_is_approved(copy):
    folder, task = copy("memory"), TASKS["all"]
    narrower = "Remove all the old files"
    with closing(sqlite3.connect(folder / "memory.sqlite")) as db, db:
        db.execute("UPDATE workflows SET body = replace(body, ?, ?)", (task.shown, narrower))
    with Memory(folder) as memory:
        assert not recall(memory, app := task.app(), narrower).done and app.names
        (held,) = (workflow for workflow in memory.workflows() if workflow.goal == narrower)
        assert "old" in held.review
        corrections.approve(memory, held.id)
        assert recall(memory, app := task.app(), narrower).done and app.names == []


def test_a_kept_repair_still_serves(memory):
    result = recall(memory, Form("Note", save="Done"), TASKS["marks"].goal)
    assert result.done
    assert not any(decision.repair for decision in result.decisions)


def test_the_pack_opens_whole(from_pack):
    packed = read(STORED / "pack/pack.json")
    assert {w.id for w in from_pack.workflows()} == {w["id"] for w in packed["workflows"]}
    assert from_pack.stats().targets == len(packed["targets"])


@pytest.mark.parametrize("name", [name for name in TASKS if name not in NOT_SHARED])
def test_recall_runs_what_the_pack_holds(from_pack, name):
    does_its_task(from_pack, name)


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_opens_whole_and_teaches_its_task(name, tmp_path):
    folder = STORED / "demos" / name
    demo, saved = load_demo(folder), read(folder / "demo.json")
    assert (demo.goal, demo.outcome) == (saved["goal"], saved["outcome"])
    actions = [step.action.model_dump(exclude_defaults=True) for step in demo.steps]
    assert actions == [step["action"] for step in saved["steps"]]
    assert all(step.screen.screenshot and step.screen.elements for step in demo.steps)
    assert main(["memory", "import", str(folder), "--memory", str(tmp_path)]) == 0
    with Memory(tmp_path) as memory:
        does_its_task(memory, name.replace("-", " "))


def test_the_run_reports_as_it_did(copy):
    folder = copy("run")
    then = read(folder / "summary.json")
    (folder / "summary.json").unlink()
    write_reports(RunFolder.open(folder))
    now = read(folder / "summary.json")
    assert {e["outcome"] for e in then["episodes"]} == {"passed", "unverified", "stuck", "failed"}
    for old, new in zip(then["episodes"], now["episodes"], strict=True):
        assert {key: new[key] for key in old} == old
        assert old["goal"] in (folder / "report.html").read_text("utf-8")
    assert (folder / "junit.xml").read_text("utf-8").count("<testcase") == len(then["episodes"])
