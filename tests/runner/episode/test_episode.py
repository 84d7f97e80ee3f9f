import errno
from dataclasses import replace
from pathlib import Path

import pytest

from magnet.device import Action, ActionRefused, DeviceError, Fault
from magnet.device.demo import load_demo
from magnet.device.secrets import Secrets
from magnet.memory import Appearance, Repair, Use
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import LOG, Spend, read_log
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import User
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

DELETE = Decision(TAP, "model", "Remove it.", confirm="deletes")


@pytest.mark.parametrize(
    ("task", "script", "outcome", "lesson", "demo_outcome"),
    [
        (TapTask(), [TAP, DONE], "passed", "checked", "passed"),
        (TapTask(ends_itself=True), [TAP], "passed", "checked", "passed"),
        (TapTask(taps=2), [TAP, DONE], "failed", "demote", "failed"),
        (TapTask(), [TAP, GIVE_UP], "failed", "demote", "failed"),
        (TapTask(), [TAP], "stuck", "demote", "stuck"),
        (TapTask(max_steps=1), [TAP, DONE], "failed", "demote", "failed"),
        (TapTask(taps=0), [TAP, DONE], "passed", None, "unverified"),
        (TapTask(), [TAP, Fault("The model timed out.")], "error", None, "error"),
        (TapTask(), [TAP, KeyError("bug")], "error", None, "error"),
        ("Tap it.", [TAP, DONE], "unverified", "unverified", "unverified"),
    ],
)
def test_only_an_earned_pass_verifies(tmp_path, task, script, outcome, lesson, demo_outcome):
    finished = episode(tmp_path, task, ScriptedPolicies(*script)).run()
    assert (finished.outcome, finished.lesson) == (outcome, lesson)
    assert load_demo(tmp_path).outcome == demo_outcome
    assert read_log(tmp_path).finished == finished
    assert isinstance(task, str) or task.torn_down == 1


@pytest.mark.parametrize(
    ("answer", "outcome", "lesson"),
    [(True, "passed", "vouched"), (False, "failed", "demote"), (None, "unverified", "unverified")],
)
def test_an_unchecked_run_asks_whether_it_worked(tmp_path, answer, outcome, lesson):
    user = User(ask=lambda _: answer)
    finished = episode(tmp_path, "Tap it.", ScriptedPolicies(TAP, DONE), user=user).run()
    assert (finished.outcome, finished.lesson) == (outcome, lesson)


def test_half_credit_is_kept_and_fails(tmp_path):
    task = TapTask()
    task.judge = lambda device, answer: len(device.sent) / 2
    finished = episode(tmp_path, task, ScriptedPolicies(TAP, DONE)).run()
    assert (finished.outcome, finished.score) == ("failed", 0.5)


def test_an_answer_reaches_the_judge_and_does_not_end_the_episode(tmp_path):
    task = TapTask()
    policies = ScriptedPolicies(Action(action_type="answer", text="42"), TAP, DONE)
    assert episode(tmp_path, task, policies).run().outcome == "passed"
    assert task.answers == [None, "42"]


def test_the_log_is_appended_step_by_step_and_keeps_decisions_whole(tmp_path):
    repair = Repair(target="t", replaces="v", look=Appearance(label="Tap", patch=b"\x89PNG\xff"))
    uses = (Use(bank="stationary", id="old-1"), Use(bank="procedural", id="w", stale=True))
    decision = Decision(TAP, "recall", "Tap\u2028it\n", uses, repair)
    running = episode(tmp_path, TapTask(), ScriptedPolicies(decision, price=Spend(calls=1)))

    assert running.step() is None
    assert read_log(tmp_path) is None
    assert [step.action for step in load_demo(tmp_path).steps] == [TAP]
    assert running.step() is running.step() is running.finished

    log = read_log(tmp_path)
    assert (log.steps[0].decision, log.steps[0].old) == (decision, (True, None))
    assert log.spend.calls == 2
    pictures = [(tmp_path / step.screenshot).read_bytes() for step in log.steps]
    assert pictures == [screen("").screenshot] * 2


def test_a_log_cut_anywhere_reads_as_unfinished(tmp_path):
    episode(tmp_path, TapTask(), ScriptedPolicies(TAP, DONE)).run()
    whole = (tmp_path / LOG).read_bytes()
    for length in (*range(0, len(whole), 13), len(whole) - 1):
        (tmp_path / LOG).write_bytes(whole[:length])
        assert read_log(tmp_path) is None


@pytest.mark.parametrize(
    ("fault", "sent"), [(DeviceError("link lost"), True), (ActionRefused("no such app"), False)]
)
def test_after_a_fault_it_looks_again_and_does_not_resend(tmp_path, fault, sent):
    device, policies = FakeDevice(faults=[fault]), ScriptedPolicies(TAP, DONE)
    assert episode(tmp_path, TapTask(), policies, device).run().outcome == "passed"
    assert device.sent == [TAP]
    assert str(fault) in policies.situations[1].problem
    assert policies.situations[1].screen == screen("1 taps")
    assert read_log(tmp_path).steps[0].sent is sent


@pytest.mark.parametrize("taps", [1, 9])
def test_an_episode_that_faults_bring_down_is_an_error(tmp_path, taps):
    device = FakeDevice(faults=[DeviceError("link lost")] * 9)
    finished = episode(tmp_path, TapTask(), ScriptedPolicies(*[TAP] * taps), device).run()
    assert (finished.outcome, finished.lesson) == ("error", None)
    assert "link lost" in finished.reason
    assert len(device.sent) == min(taps, 3)


def test_a_fault_is_still_the_cause_after_waiting_but_not_after_going_on(tmp_path):
    def ending(name, then):
        device = FakeDevice(faults=[DeviceError("link lost")])
        finished = episode(tmp_path / name, TapTask(), ScriptedPolicies(TAP, then), device).run()
        return finished.outcome, finished.lesson, "link lost" in finished.reason

    assert ending("waited", Action(action_type="wait")) == ("error", None, True)
    assert ending("went on", TAP) == ("stuck", "demote", False)


def test_a_stop_straight_after_an_interruption_is_an_error(tmp_path):
    device = FakeDevice(show=lambda _: replace(screen("same"), interruption="It hung."))
    finished = episode(tmp_path, TapTask(), ScriptedPolicies(TAP), device).run()
    assert (finished.outcome, finished.reason) == ("error", "It hung. Scripted.")


def test_a_line_that_a_full_disk_cut_short_does_not_spoil_the_log(tmp_path, monkeypatch):
    def fill_up(path, mode):
        monkeypatch.undo()
        with path.open(mode) as log:
            log.write(b'{"event": "ste')
        raise OSError(errno.ENOSPC, "No space left on device")

    running = episode(tmp_path, TapTask(), ScriptedPolicies(TAP, TAP))
    running.step()
    real = Path.open
    monkeypatch.setattr(
        Path, "open", lambda p, mode="r": (fill_up if p.name == LOG else real)(p, mode)
    )
    running.run()
    finished = read_log(tmp_path).finished
    assert finished.outcome == "error" and "No space left" in finished.reason


def test_teardown_runs_after_a_failed_set_up_and_after_ctrl_c(tmp_path):
    broken = TapTask()
    broken.set_up = lambda device: 1 / 0
    assert episode(tmp_path / "a", broken, ScriptedPolicies()).run().outcome == "error"

    interrupted = TapTask()
    with pytest.raises(KeyboardInterrupt):
        episode(tmp_path / "b", interrupted, ScriptedPolicies(TAP, KeyboardInterrupt())).run()
    assert (broken.torn_down, interrupted.torn_down) == (1, 1)
    assert read_log(tmp_path / "b") is None


def test_a_failed_teardown_is_told_and_keeps_the_outcome(tmp_path):
    task = TapTask()
    task.tear_down = lambda device: 1 / 0
    finished = episode(tmp_path, task, ScriptedPolicies(TAP, DONE)).run()
    assert finished.outcome == "passed"
    assert "ZeroDivisionError" in finished.warning


@pytest.mark.parametrize(
    ("budget", "taps", "flag"),
    [
        (Budget(steps=4), 4, "--max-steps"),
        (Budget(seconds=0), 0, "--max-seconds"),
        (Budget(tokens=250), 3, "--max-tokens"),
        (Budget(cost=1), 2, "--max-cost"),
    ],
)
def test_budgets(tmp_path, budget, taps, flag):
    device, policies = FakeDevice(), ScriptedPolicies(*[TAP] * 9, price=Spend(tokens=100, cost=0.5))
    finished = episode(tmp_path, "Tap it.", policies, device, budget).run()
    assert (finished.outcome, len(device.sent)) == ("failed", taps)
    assert flag in finished.reason


@pytest.mark.parametrize(
    ("show", "action", "outcome", "sent"),
    [
        (lambda taps: screen("same"), TAP, "stuck", 3),
        (lambda taps: screen("ab"[taps % 2]), TAP, "stuck", 6),
        (lambda taps: screen(f"count {taps}"), TAP, "unverified", 8),
        (lambda taps: screen("canvas", shade=taps * 50 % 256), TAP, "unverified", 8),
        (lambda taps: screen("loading"), Action(action_type="wait"), "unverified", 8),
    ],
)
def test_loops_stop_and_repeats_that_change_the_screen_go_on(tmp_path, show, action, outcome, sent):
    device = FakeDevice(show=show)
    finished = episode(tmp_path, "Go.", ScriptedPolicies(*[action] * 8, DONE), device).run()
    assert (finished.outcome, len(device.sent)) == (outcome, sent)


@pytest.mark.parametrize(
    ("kind", "user", "sent"),
    [
        ("physical", User(), False),
        ("physical", User(ask=lambda _: False), False),
        ("physical", User(ask=lambda _: None), False),
        ("physical", User(ask=lambda _: True), True),
        ("physical", User(yes=True), True),
        ("emulator", User(), True),
    ],
)
def test_an_irreversible_step_on_a_physical_phone_needs_consent(tmp_path, kind, user, sent):
    device = FakeDevice(kind)
    finished = episode(tmp_path, TapTask(), ScriptedPolicies(DELETE, DONE), device, user=user).run()
    assert bool(device.sent) is sent
    assert (finished.outcome, finished.lesson) == (
        ("passed", "checked") if sent else ("stuck", None)
    )


def test_consent_lapses_if_the_screen_changes_meanwhile(tmp_path):
    device = FakeDevice("physical")

    def slowly_agree(_):
        device.show = lambda taps: screen("Delete everything")
        return True

    user = User(ask=slowly_agree)
    finished = episode(tmp_path, TapTask(), ScriptedPolicies(DELETE), device, user=user).run()
    assert (finished.outcome, device.sent) == ("stuck", [])


def test_a_secret_of_the_goal_is_hidden_before_the_first_observation(tmp_path, monkeypatch):
    class Left(FakeDevice):
        secrets = Secrets()
        conceal = secrets.conceal

        def observe(self):
            return self.secrets.scrub(screen("Code: zq81-kk"))

    monkeypatch.setenv("DOOR", "zq81-kk")
    policies = ScriptedPolicies(DONE)
    episode(tmp_path, "Look for {secret:DOOR}.", policies, Left()).run()
    assert policies.situations[0].screen.elements[0].text == "Code: {secret:DOOR}"
