import pytest

from magnet.device import Action
from magnet.runner.episode.events import LOG
from magnet.runner.episode.verdicts import in_words, without_secrets
from magnet.tasks.protocol import Miss
from magnet.tasks.suites import open_suite
from magnet.tasks.yaml.suite import expect_task
from tests.runner.fakes import DONE, TAP, FakeDevice, ScriptedPolicies, TapTask, episode


class Printing(FakeDevice):
    """After the agent's first action, `cat` prints `output` and exits with `status`."""

    def __init__(self, output, status=0):
        super().__init__()
        self.reply = f"{output}\nmagnet-status:{status}"

    def act(self, action):
        if action.action_type != "navigate_home":
            super().act(action)

    def shell(self, command):
        return self.reply if self.sent and "cat" in command else "magnet-status:0"


def finish(tmp_path, device, checks, first=TAP):
    path = tmp_path / "suite.yaml"
    path.write_text(
        f"tasks:\n  t: {{goal: Go., checks: [{checks}], teardown: cat f}}\n"
        "  other: {goal: 'Type {secret:OTHER}.', checks: {screen: x}}"
    )
    task = open_suite(path, device).tasks["t"](0)
    return episode(tmp_path / "run", task, ScriptedPolicies(first, DONE), device).run()


@pytest.mark.parametrize(
    ("check", "why"),
    [
        ("screen: 2 taps", "'2 taps' on the screen, and the nearest there is '1 taps'"),
        ("not_on_screen: TAPS", "no 'TAPS' on the screen, found '1 taps'"),
        ("answer: 42", "the answer '42', found nothing"),
        ("shell: cat f, equals: a", r"`cat f` to print 'a', found 'a\n{b}'"),
        ("shell: cat f, contains: c", r"'c' in the output of `cat f`, found 'a\n{b}'"),
        ("shell: cat f, lacks: b", "no 'b' in the output of `cat f`, found '{b}'"),
        ("unchanged: cat f, apart_from: a", "no change in the output of `cat f`, found '+ {b}'"),
    ],
)
def test_the_reason_names_the_check_and_both_sides(tmp_path, check, why):
    finished = finish(tmp_path, Printing("a\n{b}"), f"{{screen: taps}}, {{{check}}}")
    assert finished.reason == f"The agent finished, but check 2 failed: expected {why}."


def test_the_reason_gives_a_status(tmp_path):
    reason = finish(tmp_path, Printing("No such file", 2), "{shell: cat f}").reason
    assert reason.endswith("expected `cat f` to exit with 0, found status 2 and 'No such file'.")


@pytest.mark.parametrize(
    ("task", "why"),
    [
        (TapTask(taps=2), "the check scored 0 out of 1"),
        (
            expect_task("Go.", "Saved"),
            "the check failed: expected 'Saved' on the screen, and the nearest there is '1 taps'",
        ),
    ],
)
def test_the_reason_outside_a_suite(tmp_path, task, why):
    reason = episode(tmp_path, task, ScriptedPolicies(TAP, DONE)).run().reason
    assert reason == f"The agent finished, but {why}."


def test_long_texts_are_cut_to_where_they_differ():
    miss = Miss("{expected} {found}", "a" * 500 + "b", "a" * 500 + "c" * 500)
    assert in_words(miss, ()) == f"'...{'a' * 30}b' '...{'a' * 30}{'c' * 87}...'"


@pytest.mark.parametrize("status", [0, 1, 127])
@pytest.mark.parametrize("name", ["TYPED", "OTHER"])
def test_a_secret_in_shell_output_reaches_no_log(tmp_path, monkeypatch, name, status):
    monkeypatch.setenv(name, "hunter2-hunter2")
    device = Printing("x" * 110 + "hunter2-hunter2", status)
    typing = Action(action_type="input_text", secret="TYPED")
    finished = finish(tmp_path, device, "{shell: cat f, equals: a}, {unchanged: cat f}", typing)
    assert "x{secret:" in finished.reason
    assert "hunter" not in (tmp_path / "run" / LOG).read_text()


@pytest.mark.parametrize(
    ("value", "text", "shown"),
    [
        ("12345678", "n=1234 5678;", "n={secret:S};"),
        ('pa"ss ', r'"PA\"SS"', '"{secret:S}"'),
        ("one\ntwo", "+ two", "+ {secret:S}"),
        ("secret", "{secret:S} secret", "{secret:S} {secret:S}"),
        (" ", "a b", "a b"),
    ],
)
def test_a_secret_is_hidden_as_apps_store_it(monkeypatch, value, text, shown):
    monkeypatch.setenv("S", value)
    assert without_secrets(text, ["S", "NOT_SET"]) == shown
