from dataclasses import replace
from datetime import datetime
from itertools import permutations

import pytest

from magnet.device import Action, Step
from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.memory.packs import sharing
from magnet.policies.learning import learn_trajectory, why_not_learnable
from magnet.runner.datasets.recall_eval import predict
from tests.policies.toy import Form, Hand, Shelf, recall


def noting(text):
    return Hand(Form("Note")).tap("New record").type("Note", text).tap("Save")


def test_learning_a_task_again_adds_nothing(store):
    noting("one").teach(store, "Note one")
    before = store.stats()
    for text in ("two", "three"):
        noting(text).teach(store, f"note {text}")
    after = store.stats()
    assert (after.workflows, after.targets, after.variants) == (1, before.targets, before.variants)


def test_an_origin_is_folded_once(store):
    shown = noting("one").trajectory("Note one")
    learn_trajectory(store, "demo", shown, (), "checked")
    digest = store.digest()
    assert learn_trajectory(store, "demo", shown, (), "checked") is None
    assert store.digest() == digest


def test_an_unverified_run_is_kept_but_not_recalled_until_one_passes(store):
    noting("one").teach(store, "Note one", "unverified")
    assert not recall(store, Form("Note"), "Note two").done
    noting("two").teach(store, "Note two", "checked")
    assert recall(store, Form("Note"), "Note three").done
    assert [workflow.standing for workflow in store.workflows()] == ["checked"]


def test_an_unverified_run_refutes_nothing(store):
    noting("hello").teach(store, "Greet")
    noting("nonsense").teach(store, "Greet", "unverified")
    app = Form("Note")
    recall(store, app, "Greet")
    assert app.saved == [("hello",)]


def test_failing_or_giving_up_teaches_nothing(store):
    shown = noting("one").trajectory("Note one")
    gives_up = Step(shown.steps[-1].screen, Action(action_type="status", goal_status="infeasible"))
    for bad in (
        replace(shown, outcome="failed"),
        replace(shown, steps=(*shown.steps[:-1], gives_up)),
    ):
        learn_trajectory(store, why_not_learnable(bad), bad, (), "vouched")
    assert store.workflows() == []


def test_a_shared_workflow_holds_no_value(store):
    hand = Hand(Form("Item", "Kind")).tap("New record")
    hand.type("Item", "Zanzibar").type("Kind", "Quokka").tap("Save")
    hand.teach(store, "Add Zanzibar|Quokka")
    shared = " ".join(sharing.export(store).texts).lower()
    assert "new record" in shared and "zanzibar" not in shared and "quokka" not in shared


def descriptions(store, workflow):
    return [store.target(id).description for id in workflow.target_ids()]


def test_a_read_is_described_neither_as_a_touch_nor_by_its_value(store):
    hand = Hand(Shelf("a.txt", "b.txt", details={"a.txt": "7 MB"}))
    workflow = hand.tap("a.txt").do("answer", text="7 MB").teach(store, "How big is a.txt?")
    description = descriptions(store, workflow)[-1]
    assert description.startswith("read ") and "7 MB" not in description


def test_a_description_suits_any_wording(store):
    workflow = noting("one").teach(store, "In Notes, jot down one")
    assert descriptions(store, workflow)[-1] == f"click “Save” to do the task: {workflow.title}"
    assert workflow.title.startswith("In Notes, jot down [")


@pytest.mark.parametrize(
    ("task", "shared_steps"), [("contacts-add-contact", 5), ("markor-move-note", 8)]
)
def test_one_real_recording_predicts_the_others(data, tmp_path, task, shared_steps):
    runs = sorted((data / "demos/judged").glob(f"{task}-[0-9]"))
    for number, (taught, other) in enumerate(permutations(map(load_demo, runs), 2)):
        with Memory(tmp_path / str(number)) as memory:
            learn_trajectory(memory, "demo", taught, (), "vouched")
            verdicts = [prediction.verdict for prediction in predict(other, memory)]
        assert verdicts[-shared_steps:] == ["right"] * shared_steps


def test_a_real_calendar_s_date_time_and_length_become_slots(data, store):
    shown = load_demo(data / "demos/unjudged/calendar-repeating-event-3")
    shown = replace(shown, now=datetime(2023, 10, 15))
    workflow = learn_trajectory(store, "demo", shown, (), "vouched")
    assert {"date", "time", "duration"} <= {slot.kind for slot in workflow.function.types.values()}
    assert "later(" in workflow.source and not workflow.holes, workflow.source


def test_real_runs_of_one_task_become_one_workflow(data, store):
    for run in sorted((data / "demos/judged").glob("markor-move-note-[0-9]")):
        learn_trajectory(store, run.name, load_demo(run), (), "vouched")
    assert len(store.workflows()) == 1


def test_a_fixed_way_to_a_named_file_is_trusted_although_the_file_is_deleted(data, store):
    shown = load_demo(data / "demos/judged/files-delete-file-1")
    learn_trajectory(store, "demo", shown, (), "vouched")
    assert {prediction.verdict for prediction in predict(shown, store)} == {"right"}
