"""Several steps in one reply. The model is scripted, so this tests only the plumbing."""

import random
from functools import partial

import pytest

from magnet.device import Step
from magnet.memory import Workflow
from magnet.policies.learning import learn_trajectory
from magnet.policies.lookahead import LookAhead, WorldModel
from magnet.policies.models import load_profile
from magnet.policies.models.readers import Malformed
from magnet.policies.open_model import open_model
from magnet.policies.planner.program import read_steps, split_block
from magnet.policies.planner.view import View
from magnet.policies.protocol import Situation
from magnet.policies.recall import Recall
from magnet.policies.tiers import Tiers
from tests.policies.planner.stage import kinds, lines, page
from tests.policies.toy import Form, Hand, Shelf, button, label, recall
from tests.scripted_endpoint import DONE, act

ADD = 'open_app("Toy")\ntap("New record")\nfill("Name", "Ada")\nfill("City", "Oslo")\ntap("Save")'
GOAL = "Add Ada from Oslo"


def test_a_whole_form_takes_one_call_and_is_learned_like_single_steps(play, endpoint, store):
    app = Form("Name", "City")
    result = play(app, GOAL, lines(f'{ADD}\nexpect_not("Save")\ndone()'))
    assert (result.done, app.saved, len(endpoint.requests)) == (True, [("Ada", "Oslo")], 1)
    assert {decision.by for decision in result.decisions} == {"model"}

    learn_trajectory(store, "run", result.trajectory, result.decisions, "checked")
    again = Form("Name", "City")
    assert recall(store, again, "Add Bo from Rome").done and again.saved == [("Bo", "Rome")]
    assert any(transition.page for transition in store.transitions("org.toy"))


def test_a_value_that_is_also_the_default_is_typed_once_and_learned(play, store):
    app, again = Form("Name", "City"), Form("Name", "City")
    app.fields["City"] = again.fields["City"] = "Oslo"
    twice = ADD.replace('tap("Save")', 'fill("City", "Oslo")\ntap("Save")')
    result = play(app, GOAL, lines(twice), DONE)
    assert kinds(app).count("input_text") == 2
    learn_trajectory(store, "run", result.trajectory, result.decisions, "checked")
    assert recall(store, again, "Add Bo from Rome").done and again.saved == [("Bo", "Rome")]


def test_a_wrong_guess_costs_no_step_and_is_told_by_its_line(play, endpoint):
    app = Form("Name", "Town")
    play(app, GOAL, lines(ADD), DONE, DONE)
    assert kinds(app) == ["open_app", "click", "input_text"]
    told = endpoint.requests[1].text
    assert r'Your line 4, "fill(\"City\", \"Oslo\")", stopped: "“City” is not on the' in told
    assert r'Left after it: "tap(\"Save\")"' in told


@pytest.mark.parametrize(
    ("ending", "why"),
    [
        ('tap("Save")', "no check stands before it"),
        ('expect("Save")', "only typed text"),
        ('tap("Save")\nexpect("Ada")', "does not show “Ada”"),
        ('tap("Save")\nexpect_not("Error")', "held before the last step as well"),
    ],
)
def test_success_that_nothing_proves_is_left_to_the_model(play, endpoint, ending, why):
    code = ADD.replace('tap("Save")', f"{ending}\ndone()")
    result = play(Form("Name", "City"), GOAL, lines(code), act("status", goal_status="infeasible"))
    assert result.decisions[-1].action.goal_status == "infeasible"
    assert why in endpoint.requests[1].text


def test_each_irreversible_step_is_taken_on_a_screen_that_the_model_saw(play, endpoint):
    app, rest = Shelf("Ash", "Elm"), 'tap("OK")\nexpect_not("Elm")\ndone()'
    remove = f'tap("Remove", beside="Elm")\n{rest}'
    replies = (f'open_app("Toy")\n{remove}', remove, rest)
    result = play(app, "Remove Elm", *map(lines, replies))
    assert (result.done, app.names, len(endpoint.requests)) == (True, ["Ash"], 3)
    assert '"Remove it?"' in endpoint.requests[2].text.partition("# Elements")[2]
    assert [decision.confirm for decision in result.decisions] == [None, "deletes", "deletes", None]


@pytest.mark.parametrize(("question", "calls"), [("Remove it?", 4), ("Remove {}?", 5)])
def test_only_the_very_same_confirmation_is_given_unseen(play, endpoint, question, calls):
    class Asking(Shelf):
        def ask(self, _, **answers):
            super().ask(question.format(len(self.names)), **answers)

    app, elm, oak = (
        Asking("Ash", "Elm", "Oak"),
        *(f'tap("Remove", beside="{n}")' for n in ("Elm", "Oak")),
    )
    end = 'tap("OK")\nexpect_not("Oak")\ndone()'
    replies = ('open_app("Toy")', elm, f'tap("OK")\n{oak}', f"{oak}\n{end}", end)
    assert play(app, "Remove Elm and Oak", *map(lines, replies)).done
    assert (app.names, len(endpoint.requests)) == (["Ash"], calls)


def test_a_step_that_the_model_marks_waits_to_be_seen_and_asks_for_consent(play):
    app, save = Form("Name", "City"), 'tap("Save", confirm="it is public")'
    result = play(app, GOAL, lines(ADD.replace('tap("Save")', save)), lines(save), DONE)
    assert app.saved == [("Ada", "Oslo")]
    assert [bool(d.confirm) for d in result.decisions] == [False] * 4 + [True, False]


def test_a_question_that_the_lines_did_not_foresee_is_not_answered(play, endpoint):
    class Asking(Form):
        def commands(self):
            return [button("Save", lambda: self.ask("Save it?", No=None, Yes=self.keep))]

    app = Asking("Name", "City")
    play(app, GOAL, lines(f'{ADD}\nexpect_not("Name")\ndone()'), DONE)
    assert not app.saved and len(endpoint.requests) == 2


def test_a_refused_step_ends_the_lines(think, endpoint):
    screen, planner = page("A", "B"), think(lines('tap("A")\ntap("B")'), DONE, programs=True)
    first = planner.decide(Situation("Go", screen))
    refused = Situation("Go", screen, (Step(screen, first.action),), problem="Refused.")
    assert planner.carry_on(refused) is None


def test_a_list_is_read_in_one_call_and_an_unseen_answer_is_not_given(play, endpoint):
    app = Shelf(*(f"Tree {letter}" for letter in "ABCDEFGHIJ"))
    count = 'open_app("Toy")\nanswer(str(len(rows())))'
    assert play(app, "How many trees?", lines(count), lines('answer("10")')).done
    assert app.answer == "10" and kinds(app).count("answer") == 1
    told = endpoint.requests[1].text
    assert '10 in all: ["Tree A", "12 KB", "Remove"]' in told and "would answer “10”" in told


def test_a_row_that_the_goal_names_is_scrolled_to(play):
    app = Shelf(*(f"Tree {letter}" for letter in "ABCDEFGHIJ"))
    play(app, "Look at Tree J", lines('open_app("Toy")\ntap("Tree J")'), DONE, DONE)
    assert app.screen().at(app.actions[-1].point).text == "Tree J"


def test_the_goal_s_verb_is_no_row_to_scroll_to(play):
    app = Shelf(*(f"Tree {letter}" for letter in "ABCDEFGHIJ"))
    play(app, "Add Tree K", lines('open_app("Toy")\ntap("Add")'), DONE, DONE)
    assert kinds(app) == ["open_app"]


def test_a_number_names_an_element_only_on_its_own_page(play, endpoint):
    def numbered(request):
        name, save = request.index("Name"), request.index("Save")
        return lines(f'fill({name}, "Ada")\ntap({save})\ntap({save})')

    app = Form("Name")
    play(app, "Add Ada", lines('open_app("Toy")\ntap("New record")'), numbered, DONE)
    assert app.saved == [("Ada",)] and not app.editing
    assert "Your line 3" in endpoint.requests[2].text


def test_a_document_that_the_model_has_not_seen_is_not_replaced(play, endpoint):
    app = Form("Name")
    app.fields["Name"] = "Dear diary,\nall of it"
    play(app, GOAL, lines(ADD), lines('fill("Name", "Ada")'), DONE, DONE)
    assert "a text that you have not seen" in endpoint.requests[1].text
    assert app.fields["Name"] == "Ada"


@pytest.mark.parametrize("typed", ['"{secret:PIN}"', 'secret("PIN")'])
def test_a_secret_is_typed_only_in_its_app(think, typed):
    for home, held in (("Toy", {"PIN": "<PIN>"}), ("Bank", {})):
        code = f'open_app("Toy")\ntap("New record")\nfill("PIN", {typed})'
        app, history = Form("PIN"), ()
        policy = Tiers(None, think(lines(code), {"app": home}, act("wait"), programs=True))
        for _ in range(3):
            screen = app.screen()
            now = Situation("Enter {secret:PIN}", screen, history, apps=("Toy", "Bank"))
            history += (Step(screen, policy.decide(now).action),)
            app.act(history[-1].action)
        assert app.fields == held


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (lines("tap("), "line 1 is not Python"),
        (lines('x = 1\nclick("A")'), "no function or workflow called click"),
        (lines("tap(9)"), "there is no element 9"),
        (lines('open("/etc/passwd")'), "took no step"),
        (lines('fill("A", secret("HOME"))'), "may not type a secret"),
        (lines('ask("how?")'), "nobody to ask"),
        (lines("done(False)"), "takes nothing"),
        (lines('def go():\n    tap("A")\ngo(confirm="final")'), "only a single step"),
        (lines("pass") + "\n" + lines("pass"), "several"),
        ('{"action": {"action_type": "wait"}}\n```python\ntap("A")\n```', "both"),
        ('```python\ntap("A")', "never closed"),
    ],
)
def test_lines_that_cannot_run_are_explained_and_asked_for_again(think, endpoint, reply, why):
    planner = think(reply, lines('tap("B")'), programs=True)
    assert planner.decide(Situation("Go", page("A", "B"))).action.y == 155
    assert why in endpoint.requests[1].text.rpartition("could not be used")[2]


def test_any_text_survives_being_read_as_a_line():
    chance, view = random.Random(7), View(page("A"), load_profile("elements"))
    pieces = ["\n", "```", "```python\n", '"', "'", "\\", " ", "é", "{x}", "done()", "\n    "]
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=chance.randrange(8)))
        spelled = '"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""'
        code = split_block(lines(f'# note\nfill("A", {spelled})\nback()'))[1]
        steps = read_steps(code, view, "")
        fill, back, _ = steps.workflow.function.sites
        assert fill.constants[1].split() == text.split()
        assert steps.lines[steps.places[back.line] - 1] == "back()"
        try:
            read_steps(text, view, "")
        except Malformed as error:
            assert "Python" in str(error)


@pytest.mark.parametrize(
    "settings", [{"separate_calls": True}, {"planner": "other"}, {"model": "ui-tars-1.5"}]
)
def test_other_arrangements_take_one_action_at_a_time(think, settings):
    assert think(programs=True).writes_programs
    assert not think(programs=True, **settings).writes_programs


def test_look_ahead_costs_calls_only_where_the_model_is_in_doubt(think, endpoint):
    def decide(*replies):
        planner, chooser = think(*replies, programs=True), open_model("openai:scripted")
        policy = LookAhead(planner, chooser, WorldModel(), "none")
        return policy.decide(Situation("Put it away", page("Delete", "Archive")))

    assert decide(lines('tap("Delete")')).action.y == 85 and len(endpoint.requests) == 1
    other = '{"alternatives": [{"action": {"action_type": "click", "index": 1}}]}'
    weighed = decide(f'{other}\n```python\ntap("Delete")\n```', {"choice": 2})
    assert (weighed.by, weighed.action.y, len(endpoint.requests)) == ("look-ahead", 155, 3)


def test_the_model_is_told_where_recall_stopped_and_recall_goes_on_after_it(play, endpoint, store):
    shown = Hand(Form("Name", "City")).tap("New record").type("Name", "Bo").type("City", "Rome")
    shown.tap("Save").teach(store, "Add Bo from Rome")

    class Gated(Form):
        is_through = False

        def page(self):
            if self.is_through:
                return super().page()
            return [label("Records"), button("Zork", lambda: setattr(self, "is_through", True))]

    app = Gated("Name", "City")
    result = play(app, GOAL, lines('tap("Zork")'))
    assert (result.done, app.saved, len(endpoint.requests)) == (True, [("Ada", "Oslo")], 1)
    assert "stopped at line 4" in endpoint.requests[0].text
    assert [d.by for d in result.decisions].count("model") == 1


def test_done_in_a_hole_ends_only_the_hole(play, store, monkeypatch):
    monkeypatch.setattr("tests.policies.toy.Recall", partial(Recall, has_model=True))
    body = '    open_app("Toy")\n    ask("Begin a record for Ada")\n    tap("Save")\n'
    source = f'def add() -> None:\n    """Add her."""\n{body}'
    with store.writing("a person") as writer:
        writer.put_workflow(Workflow(id="add", source=source, standing="vouched", author="person"))
    app = Form("Name")
    result = play(app, "Add her.", lines('tap("New record")\nfill("Name", "Ada")'), lines("done()"))
    assert (result.done, app.saved) == (True, [("Ada",)])
    assert [d.by for d in result.decisions if d.subgoal] == ["model", "model"]
    assert result.decisions[-1].by == "recall"
