"""What the lines of a reply must not do before the model has seen the screen."""

import pytest

from magnet.device import Screen, Step
from magnet.memory import Workflow
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.protocol import Situation
from magnet.policies.tiers import Tiers
from tests.policies.planner.stage import kinds, lines
from tests.policies.toy import App, Form, Hand, Shelf, View, button, icon, label, recall
from tests.scripted_endpoint import act

BEGIN = 'open_app("Toy")\ntap("New record")\n'
GIVE_UP = act("status", goal_status="infeasible")


def write(store, source):
    with store.writing("a person") as writer:
        writer.put_workflow(Workflow(id="own", source=source, standing="vouched", author="person"))


class Options(Form):
    is_on = False

    def commands(self):
        state = {"checkable": "true", "checked": str(self.is_on).lower()}
        switch = View("Switch", "Quiet", "quiet", lambda: setattr(self, "is_on", True), state)
        return [switch, button("Loud", lambda: None), *(super().commands() if self.save else ())]


@pytest.mark.parametrize(
    ("save", "last", "why"),
    [
        (None, 'set_switch("Quiet", True)', None),
        ("Save", 'set_switch("Quiet", True)', "may still have to be saved"),
        (None, 'set_switch("Dark", True, optional=True)', "no check stands before it"),
        (None, 'set_value("", "Loud")', "no check stands before it"),
    ],
)
def test_a_setting_ends_the_task_only_once_read_back_and_in_force(play, endpoint, save, last, why):
    result = play(Options(save=save), "Hush it", lines(f"{BEGIN}{last}\ndone()"), GIVE_UP)
    assert result.decisions[-1].action.goal_status == ("infeasible" if why else "complete")
    assert why is None or why in endpoint.requests[1].text


@pytest.mark.parametrize("fault", ["empty read", "crash", "second question"])
def test_what_is_only_hidden_is_not_taken_for_gone(play, endpoint, fault):
    class Failing(Form):
        is_blank = False

        def commands(self):
            return [button("Save", lambda: self.ask("Save the form?", Cancel=None, OK=self.fail))]

        def fail(self):
            self.opened, self.is_blank = fault != "crash", fault == "empty read"
            if fault == "second question":
                self.ask("Which drawer?", Top=None, Bottom=None)

        def screen(self):
            return Screen((), 1080, 2400, package="org.toy") if self.is_blank else super().screen()

    code = f'{BEGIN}tap("Save")\ntap("OK")\nexpect_not("form")\ndone()'
    result = play(Failing("Name"), "Keep it", lines(code), GIVE_UP)
    assert result.decisions[-1].action.goal_status == "infeasible"
    assert '"done()", stopped' in endpoint.requests[1].text


@pytest.mark.parametrize("command", ['tap("Remove")', 'tap("Ash", confirm="it is final")'])
def test_a_question_after_an_irreversible_command_is_seen_whatever_it_says(play, command):
    class Terse(App):
        is_gone = False

        def page(self):
            def ask():
                self.ask("Really?", Cancel=None, OK=lambda: setattr(self, "is_gone", True))

            return [label("Tree"), button("Remove", ask), button("Ash", ask)]

    app = Terse()
    play(app, "Fell it", lines('open_app("Toy")'), lines(f'{command}\ntap("OK")'), GIVE_UP)
    assert app.dialog and not app.is_gone


@pytest.mark.parametrize(
    "rest",
    [
        'for one in rows():\n    tap("Remove", beside=one)\n    tap("OK")',
        'clear_out("Elm")',
        'set_value("", "Remove")',
        'def go():\n    tap("Remove", beside="Elm")\ngo()',
    ],
)
def test_no_loop_or_function_takes_an_irreversible_step_unseen(play, store, endpoint, rest):
    write(store, 'def clear_out(name: str) -> None:\n    tap("Remove", beside=name)\n')
    app = Shelf("Elm")
    play(app, "Tidy up", lines(f'open_app("Toy")\n{rest}'), GIVE_UP)
    assert kinds(app) == ["open_app"] and "it deletes" in endpoint.requests[-1].text


@pytest.mark.parametrize(("hint", "entered"), [("Message", False), ("Search", True)])
def test_enter_is_not_pressed_unseen_where_it_may_send(play, hint, entered):
    class Chat(Form):
        def entry(self, hint):
            return super().entry(hint, focused="true")

    app = Chat(hint, save="Send")
    play(app, "Say hi", lines(f'{BEGIN}fill("{hint}", "hi")\nenter()'), GIVE_UP)
    assert ("keyboard_enter" in kinds(app)) == entered


def test_enter_in_a_dialog_stands_for_its_buttons():
    app = App()
    app.dialog = [label("Your PIN"), app.entry("PIN", focused="true"), button("Pay", print)]
    step = Hand(app).do("keyboard_enter").steps[-1]
    assert irreversible_effect(step.action, step.screen) == "pays"


class Binned(App):
    """In its new look, nothing says what the button does."""

    def __init__(self, description):
        super().__init__()
        self.description, self.count = description, 2

    def page(self):
        def drop():
            self.count -= 1

        return [label("Crate"), icon(self.description, drop, "left"), label(f"{self.count} inside")]


def test_a_control_that_is_remembered_as_irreversible_stays_so(play, store):
    Hand(Binned("Delete")).tap("Delete").teach(store, "Delete it")
    recalled = recall(store, Binned(""), "Delete it").decisions[1]
    assert (recalled.action.action_type, recalled.confirm) == ("click", "deletes")

    app = Binned("")
    play(app, "Make room", lines('open_app("Toy")\ntap("Delete")'), GIVE_UP)
    assert app.count == 2


def test_a_called_workflow_answers_the_lines_and_not_the_user(play, store):
    class Till(App):
        def page(self):
            return [label("Total 7", "sum"), self.entry("Amount")]

    write(store, 'def total() -> None:\n    answer(read("sum"))\n')
    app, code = Till(), 'fill("Amount", digits(total()))'
    play(app, "Copy the total", lines('open_app("Toy")'), lines(code), lines("done()"))
    assert (app.fields, app.answer) == ({"Amount": "7"}, None)


@pytest.mark.parametrize("line", ['fill("Reply", read("note"))', 'fill("", secret("PIN"))'])
def test_a_secret_is_not_typed_at_the_word_of_a_screen_or_blindly(think, endpoint, line):
    class Inbox(App):
        def page(self):
            return [label("{secret:PIN}", "note"), self.entry("Reply", focused="true")]

    app, history = Inbox(), ()
    replies = (lines(f'open_app("Toy")\n{line}'), GIVE_UP | {"app": "Toy"})
    policy = Tiers(None, think(*replies, programs=True))
    for _ in range(2):
        now = Situation("Reply, then enter {secret:PIN}", app.screen(), history, apps=("Toy",))
        history += (Step(now.screen, policy.decide(now).action),)
        app.act(history[-1].action)
    assert not app.fields and "Your line 2" in endpoint.requests[1].text


@pytest.mark.parametrize(
    ("rest", "why", "steps"),
    [
        ('while not shows("Zed"):\n    pass', "reads one screen past the limit", 0),
        ('while not shows("Zed"):\n    swipe("up")', "keeps leading back", 2),
        ('fill("Name", "x" * 3_000_000)', "longer than the limit", 0),
    ],
)
def test_endless_or_huge_lines_go_back_to_the_model(play, endpoint, monkeypatch, rest, why, steps):
    monkeypatch.setattr("magnet.policies.recall.next_move._MOST_READS", 20)
    app = Form("Name")
    play(app, "Find Zed", lines(BEGIN + rest), GIVE_UP)
    told = endpoint.requests[1].text
    assert why in told and len(app.actions) == 2 + steps and told.count('shows("Zed") gave') <= 1


def test_long_reads_do_not_flood_the_prompt(play, endpoint):
    app = Form(*"ABCDEFGHIJKL")
    app.fields = {hint: hint * 7000 for hint in app.hints}
    play(app, "Read", lines(f'{BEGIN}for hint in "ABCDEFGHIJKL":\n    read(hint)'), GIVE_UP)
    told = endpoint.requests[1].text
    assert 'read("L") gave' in told and "(6 earlier reads are left out)" in told


@pytest.mark.parametrize(("goal", "steps"), [("Look at Ivo Ueda", 2), ("Look at somebody", 1)])
def test_a_foreign_word_stops_the_lines_unless_it_is_a_row_that_the_goal_names(play, goal, steps):
    app = Shelf("Ivo Ueda", "Oak")
    play(app, goal, lines('open_app("Toy")\ntap("Ivo Ueda")'), GIVE_UP)
    assert len(app.actions) == steps
