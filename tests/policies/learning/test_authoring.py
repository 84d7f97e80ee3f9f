"""The model as author. Its replies are scripted, so this tests the plumbing and not the writing."""

import re
from contextlib import nullcontext

import pytest

from magnet.device import DeviceInfo, InputError
from magnet.memory.store.function_files import by_hand
from magnet.policies.learning import improve, learn_trajectory
from magnet.policies.learning.authoring import _refuse_other_deeds
from magnet.policies.open_model import open_model
from magnet.policies.planner import Author
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import read_log
from magnet.runner.episode.learning import learn_from
from magnet.runner.episode.loop import User
from magnet.runner.episode.policies import Models, TieredPolicies
from magnet.runner.settings import Settings
from magnet.tasks.protocol import Brief
from tests.policies.toy import NOW, Form, Hand, Shelf, recall
from tests.runner.fakes import episode
from tests.scripted_endpoint import DONE, act, fill, refusal, tap

# No rule of the synthesiser's explains the text that is typed.
BACKWARDS = '''def note_backwards(pin: Number) -> None:
    """Note {pin} backwards
    Write {pin} down in reverse
    """
    open_app("Toy")
    tap("New record")
    fill("Note", pin[::-1])
    tap("Save")
'''
PLAIN = re.sub(r"\[::-1]| backwards| in reverse", "", BACKWARDS).replace("Number", "str")
EMPTY = '''def remove_if_empty(name: str) -> None:
    """Remove {name} if it is empty"""
    open_app("Toy")
    for row in rows():
        if row.name == name and "0 KB" in row.texts:
            tap("Remove", beside=name)
            tap("OK")
'''
OPEN = act("open_app", app_name="Toy")


def code(source):
    return f"Here it is.\n```python\n{source}```"


def noting(text):
    return Hand(Form("Note")).tap("New record").type("Note", text).tap("Save")


def steps_to_note(text):
    return [OPEN, tap("New record"), fill("Note", text), tap("Save"), DONE]


def shelf():
    return Shelf("a.txt", "b.txt", "c.txt", details={"a.txt": "0 KB", "b.txt": "0 KB"})


class Phone:
    """A toy app as a device, and as a task that `is_solved` judges."""

    info = DeviceInfo("toy-1", "Toy", "emulator")

    def __init__(self, app, goal, is_solved):
        self.app, self.goal, self.is_solved = app, goal, is_solved
        self.observe, self.act = app.screen, app.act

    def now(self):
        return NOW

    def apps(self):
        return ("Toy",)

    def set_up(self, device):
        return Brief(self.goal, 30)

    def is_over(self, device):
        return False

    def judge(self, device, answer):
        return float(self.is_solved())

    def tear_down(self, device):
        pass


class Bench:
    """A memory, and a model on loopback that gives the replies of each call."""

    def __init__(self, store, endpoint, folder):
        self.store, self.endpoint, self.folder = store, endpoint, folder
        self.model, self.runs = open_model("openai:scripted"), 0

    @property
    def written(self):
        return [workflow for workflow in self.store.workflows() if workflow.author == "model"]

    def author(self, *replies):
        self.endpoint.script, self.endpoint.requests = list(replies), []
        return Author(self.model)

    def learn(self, hand, goal, *replies, standing="checked"):
        run = hand.trajectory(goal)
        decisions = [Decision(step.action, "model", "Scripted.") for step in run.steps]
        self.runs += 1
        return learn_trajectory(
            self.store, f"run {self.runs}", run, decisions, standing, self.author(*replies)
        )

    def run(self, app, goal, is_solved=None, replies=None, **user):
        """Through the episode loop and its learning. With no `replies` there is no model."""
        self.author(*replies or ())
        models = None if replies is None else Models(self.model, self.model)
        policies = TieredPolicies(Settings(), models, self.store, self.store.snapshot())
        phone, self.runs = Phone(app, goal, is_solved), self.runs + 1
        folder = self.folder / f"episode{self.runs}"
        finished = episode(
            folder, phone if is_solved else goal, policies, phone, user=User(**user)
        ).run()
        learn_from(read_log(folder), "a run", self.store, models)
        assert not read_log(folder).learned.warning
        assert len(self.endpoint.requests) == len(replies or ()), finished.reason
        return finished

    def note(self, pin, replies=None, expected=None):
        app, wanted = Form("Note"), [(expected or pin[::-1],)]
        return self.run(app, f"Note {pin} backwards", lambda: app.saved == wanted, replies)


@pytest.fixture
def bench(store, endpoint, tmp_path):
    return Bench(store, endpoint, tmp_path)


def test_one_call_turns_a_run_into_a_function_that_ends_its_trial_with_no_model(bench):
    assert bench.note("12345678", [*steps_to_note("87654321"), code(BACKWARDS)]).outcome == "passed"
    assert 'Goal: "Note 12345678 backwards"' in bench.endpoint.requests[-1].text
    standings = []
    for pin in "246801", "246801", "13579":
        assert bench.note(pin).outcome == "passed"
        standings += [workflow.standing for workflow in bench.written]
    assert standings == ["trial", "trial", "checked"]
    assert recall(bench.store, app := Form("Note"), "Write 1984 down in reverse").done
    assert app.saved == [("4891",)]


FAULTS = {
    "types": (BACKWARDS.replace("pin[::-1]", "len(pin)"), "line 7"),
    "replay": (BACKWARDS.replace('    tap("Save")\n', ""), "it ends before step 4"),
    "wording": (BACKWARDS.replace("Note {pin} backwards", "Jot {pin}"), "none of its wordings"),
    "deed": (BACKWARDS.replace("Write {pin} down", "Delete {pin}"), "Leave that wording out"),
    "syntax": (BACKWARDS.replace('("Save")', '("Save"'), "this is not Python"),
    "secret": (BACKWARDS + '    if pin == "x":\n        fill("", secret("KEY"))\n', "secrets"),
    "endless": (BACKWARDS + "    while True:\n        back()\n", "limit"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_function_is_explained_and_corrected_once(bench, fault):
    source, why = FAULTS[fault]
    learned = bench.learn(
        noting("87654321"), "Note 12345678 backwards", code(source), code(BACKWARDS)
    )
    assert why in bench.endpoint.requests[1].text.partition("thrown out")[2]
    assert [workflow.source for workflow in bench.written] == [BACKWARDS] and learned


@pytest.mark.parametrize(
    "replies",
    [[code(FAULTS["replay"][0])] * 3, ["I cannot."] * 3, [refusal(401, "no")]],
    ids=["wrong twice", "no code", "model fails"],
)
def test_without_a_good_function_the_synthesisers_is_kept(bench, replies):
    learned = bench.learn(noting("87654321"), "Note 12345678 backwards", *replies)
    assert len(bench.endpoint.requests) == min(2, len(replies))
    assert bench.store.workflows() == [learned] and learned.author == "synthesiser"


def test_a_function_that_fixes_its_argument_fails_with_other_values(bench):
    fixed = PLAIN.replace('"Note", pin', '"Note", "Zanzibar"')
    bench.learn(noting("Zanzibar"), "Note Zanzibar", code(fixed), code(fixed))
    assert "With other values" in bench.endpoint.requests[1].text
    assert not bench.written


def test_a_function_may_work_its_text_out_from_a_word(bench):
    bench.learn(
        noting("desserts"), "Note stressed backwards", code(BACKWARDS.replace("Number", "str"))
    )
    assert bench.written


def test_an_unverified_run_is_not_worth_a_call(bench):
    bench.learn(noting("87654321"), "Note 12345678 backwards", standing="unverified")
    assert not bench.endpoint.requests


def test_a_draft_that_is_only_named_keeps_its_standing_and_later_its_wordings(bench):
    learned = bench.learn(noting("milk"), "Note milk", code(PLAIN))
    assert (learned.name, learned.standing) == ("note_backwards", "checked")
    noting("eggs, then tea").teach(bench.store, "Note eggs, then tea")
    assert len(bench.store.workflows()) == 1
    assert recall(bench.store, app := Form("Note"), "Write rice down").done
    assert app.saved == [("rice",)]


def test_a_function_does_not_take_another_tasks_name(bench):
    other = noting("hello").teach(bench.store, "Greet")
    source = BACKWARDS.replace("note_backwards", other.name)
    bench.learn(noting("87654321"), "Note 12345678 backwards", code(source))
    assert bench.written and bench.store.workflows_named(other.name) == [other]


def test_a_condition_is_not_met_by_handing_the_draft_back(bench):
    def draft(request):
        return code(request.text.split("```python\n")[-1].partition("```")[0])

    hand = Hand(shelf()).tap("bin").tap("OK")
    learned = bench.learn(hand, "Remove a.txt if it is empty", draft, code(EMPTY))
    assert "no step tests" in bench.endpoint.requests[1].text.partition("thrown out")[2]
    assert learned.source == EMPTY


class TestAnIrreversibleStepOnTrial:
    GOAL = "Remove b.txt if it is empty"

    @pytest.fixture
    def app(self, bench):
        bench.learn(Hand(shelf()).tap("bin").tap("OK"), "Remove a.txt if it is empty", code(EMPTY))
        return shelf()

    def test_is_taken_where_a_judge_follows(self, bench, app):
        assert bench.run(app, self.GOAL, lambda: "b.txt" not in app.names, []).outcome == "passed"

    @pytest.mark.parametrize("judge", [None, lambda: True], ids=["no judge", "one that holds"])
    def test_stops_where_nobody_can_confirm_it(self, bench, app, judge):
        finished = bench.run(app, self.GOAL, judge)
        assert finished.outcome == "stuck" and "on trial" in finished.reason
        assert "b.txt" in app.names

    @pytest.mark.parametrize("answer", [True, False])
    def test_is_put_to_the_user(self, bench, app, answer):
        bench.run(app, self.GOAL, ask=lambda question: answer)
        assert ("b.txt" not in app.names) == answer
        assert [(w.standing, len(w.passes)) for w in bench.written] == [("trial", int(answer))]

    def test_is_left_to_the_model_as_is_the_end(self, bench, app):
        def bin_of_b(request):
            return act("click", index=request.index("b.txt") + 2)

        finished = bench.run(app, self.GOAL, None, [bin_of_b, tap("OK"), DONE], ask=lambda _: True)
        assert finished.outcome == "passed" and app.names == ["a.txt", "c.txt"]
        assert [(w.version, len(w.passes)) for w in bench.written] == [(1, 1)]


SHORT_ONLY = BACKWARDS.replace(
    "    fill(", '    if len(pin) > 8:\n        raise ValueError("too long")\n    fill('
)


def test_a_revision_after_a_stop_must_replay_every_earlier_recording(bench):
    bench.learn(noting("87654321"), "Note 12345678 backwards", code(SHORT_ONLY))
    bench.note("314")
    forgetful = SHORT_ONLY.replace("> 8", "< 4")
    replies = [*steps_to_note("987654321"), code(forgetful), code(BACKWARDS)]
    assert bench.note("123456789", replies).outcome == "passed"
    assert "Note 314 backwards" in bench.endpoint.requests[-1].text.partition("thrown out")[2]
    [revised] = bench.written
    assert (revised.source, revised.version, revised.passes) == (BACKWARDS, 2, ())
    assert len(bench.store.recordings(revised.id)) == 3


def test_the_revision_of_a_checked_function_is_on_trial_beside_it(bench):
    bench.learn(noting("87654321"), "Note 12345678 backwards", code(SHORT_ONLY))
    bench.note("314"), bench.note("1984")
    bench.note("123456789", [*steps_to_note("987654321"), code(BACKWARDS)])
    kept = {workflow.source: workflow for workflow in bench.written}
    assert (kept[SHORT_ONLY].standing, kept[BACKWARDS].standing) == ("checked", "trial")
    assert len(bench.store.recordings(kept[BACKWARDS].id)) == 4
    assert bench.note("918273645").outcome == "passed"


@pytest.mark.parametrize("tail", ["", '    expect("Records" if len(pin) > 3 else "Saved")\n'])
def test_one_that_fails_on_trial_leaves_the_next_run_to_the_model_and_is_revised(bench, tail):
    wrong = BACKWARDS.replace("pin[::-1]", "pin[7::-1] if len(pin) > 3 else pin") + tail
    bench.learn(noting("87654321"), "Note 12345678 backwards", code(wrong))
    assert bench.note("314", []).outcome == "failed"
    assert bench.note("314", [*steps_to_note("413"), code(BACKWARDS)]).outcome == "passed"
    assert bench.note("271").outcome == "passed"
    assert [workflow.version for workflow in bench.written] == [2]


def test_improve_writes_for_a_demo_and_leaves_what_the_user_vouched_for(bench):
    hand = Hand(shelf()).tap("bin").tap("OK")
    shown = hand.teach(bench.store, "Remove a.txt if it is empty")
    with pytest.raises(InputError, match=r"left as it is: .*ends before"):
        improve(bench.store, shown.id, bench.author(*[code(EMPTY.replace("0 KB", "0"))] * 2))
    for source in EMPTY.replace("row", "one").replace("ones()", "rows()"), EMPTY:
        improved = improve(bench.store, shown.id, bench.author(code(source)))
    assert bench.written == [improved] and (improved.standing, improved.version) == ("trial", 2)
    assert bench.store.workflow(shown.id) == shown
    for name in "b.txt", "c.txt":
        assert recall(bench.store, app := shelf(), f"Remove {name} if it is empty").done
        assert (name in app.names) == (name == "c.txt")


def test_improve_does_not_rename_what_another_function_calls(bench):
    shown = noting("milk").teach(bench.store, "Note milk")
    caller = f'def shop() -> None:\n    """Shop"""\n    {shown.name}("tea")\n'
    with bench.store.writing("a file") as writer:
        writer.add_version(by_hand("shop", caller))
    improve(bench.store, shown.id, bench.author(code(shown.source.replace(shown.name, "jot", 1))))
    assert recall(bench.store, Form("Note"), "Shop").done


POEM = '''def note_poem(topic: str) -> None:
    """Note a poem about {topic}"""
    open_app("Toy")
    for _ in range(2):
        tap("New record")
        ask(f"Type a line about {topic}.")
        tap("Save")
'''


def keep(bench, source, **fields):
    with bench.store.writing("a file") as writer:
        return writer.add_version(by_hand("poem", source).model_copy(update=fields))


def test_the_planner_fills_each_hole_and_nothing_takes_its_place(bench):
    workflow, app = keep(bench, POEM), Form("Note")
    replies = [fill("Note", "Waves roll"), DONE, DONE, fill("Note", "Gulls cry"), DONE, DONE]
    finished = bench.run(app, "Note a poem about tides", lambda: len(app.saved) == 2, replies)
    assert finished.outcome == "passed" and app.saved == [("Waves roll",), ("Gulls cry",)]
    assert "Type a line about tides. Do only that" in bench.endpoint.requests[0].text
    (kept,) = bench.store.workflows()
    assert len(kept.found) == 2 and kept.model_copy(update={"found": ()}) == workflow


def test_a_models_function_cannot_type_a_secret_that_nobody_offered(bench):
    source = BACKWARDS.replace("pin[::-1]", 'secret("K" + "EY")')
    keep(bench, source, author="model", standing="trial", secrets=())
    result = recall(bench.store, app := Form("Note"), "Note 271 backwards")
    assert "line 7: it may not type" in result.reason and not app.actions


def test_nor_offer_one_to_the_planner(bench):
    keep(bench, POEM.replace("{topic}.", "{{secret:KEY}}."), author="model", standing="trial")
    replies = [fill("Note", "{secret:KEY}"), act("status", goal_status="infeasible")]
    bench.run(app := Form("Note"), "Note a poem about tides", None, replies)
    assert "the goal does not give you" in bench.endpoint.requests[1].text and not app.fields


@pytest.mark.parametrize(
    ("shown", "wording", "is_refused"),
    [
        ("Delete {name}", "Archive {name}", True),
        ("Delete {name}", "Remove {name} for good", False),
        ("Turn {name} off", "Enable {name}", True),
        ("Turn {name} off", "Disable {name}", False),
    ],
)
def test_a_models_wording_asks_for_the_deed_that_was_shown(shown, wording, is_refused):
    def worded(*lines):
        docstring = "\n    ".join(lines)
        return by_hand("a", f'def act(name: str) -> None:\n    """{docstring}"""\n    tap(name)\n')

    with pytest.raises(InputError, match="line 3") if is_refused else nullcontext():
        _refuse_other_deeds(worded(shown, wording), worded(shown))
