"""The user's own policy, model and ranking rule. These stand-ins test plumbing only."""

import json
import re
from functools import partial
from pathlib import Path

import pytest

from magnet import Agent, evolve, sweep
from magnet.device import Action, InputError
from magnet.memory import Memory
from magnet.policies.models import Message, Reply, Usage
from magnet.runner.episode.model_calls import read_calls
from magnet.runner.own.ranking import OwnRanking
from tests.runner.fakes import DONE, TAP, FakeDevice

FINISH = json.dumps({"action": DONE.model_dump(exclude_defaults=True)})


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(goal="Tap it.", times=1, **keywords):
    with Agent(FakeDevice(), **{"learn": False, "advice": "none", **keywords}) as agent:
        return [agent.run(goal) for _ in range(times)][-1]


class Counting:
    def __init__(self, taps=1):
        self.left = taps

    def decide(self, situation):
        self.left -= 1
        return TAP if self.left >= 0 else DONE


class Resetting(Counting):
    def reset(self):
        self.left = 1


class Callable:
    def __call__(self, *args):
        return DONE if args[0].history else TAP


@pytest.mark.parametrize(
    "policy",
    [
        Counting,
        Resetting(),
        Callable,
        Callable(),
        partial(Counting, taps=1),
        lambda: Counting(),
        lambda memory: Counting(1 + memory.stats().workflows),
        lambda s: DONE if s.history else {"action_type": "click", "x": 5, "y": 5},
    ],
)
def test_a_policy_of_any_shape_begins_each_episode_afresh(policy):
    result = run(policy=policy, times=2)
    assert (result.outcome, result.decided_by) == ("unverified", {"policy": 2})


class Plain:
    def complete(self, messages):
        return FINISH


class Full:
    name, profile, priced, usage = "lab:full", "elements", True, Usage()

    def complete(self, messages):
        self.usage += Usage(calls=1, prompt_tokens=7, cost=0.25)
        return Reply(FINISH)


@pytest.mark.parametrize("model", [Plain, Plain(), lambda: Plain(), lambda messages: FINISH, Full])
def test_a_model_of_any_shape_is_counted_and_its_calls_are_kept(model):
    result = run(model=model, price=(1, 1))
    calls = read_calls(Path(result.folder))
    assert result.outcome == "unverified" and result.cost > 0
    assert [call.reply for call in calls] == [FINISH] * result.model_calls
    assert sum(call.tokens for call in calls) == result.tokens
    assert (result.tokens == 7 * len(calls)) == (model is Full)
    assert len(list(Path(result.folder, "calls").iterdir())) == 1


def test_a_policy_is_given_the_model_and_no_secret_is_kept(monkeypatch):
    def policy(model):
        def decide(situation):
            model.complete([Message("user", ("Is it hunter22?",))])

        return decide

    monkeypatch.setenv("PASS", "hunter22")
    result = run("Type {secret:PASS}.", policy=policy, model=lambda _: "It is HUNTER22 \ud83d")
    (call,) = read_calls(Path(result.folder))
    assert (result.outcome, result.model_calls, call.step) == ("stuck", 1, 0)
    assert call.messages[0].content[0].text == "Is it {secret:PASS}?"
    assert call.reply == "It is {secret:PASS} ?"
    assert not read_calls(Path(run(model=Plain, keep_calls=False).folder))


async def later(situation):
    return DONE


class Needy(Counting):
    def __init__(self, checkpoint):
        pass


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"policy": "mine"}, "policy='mine' is no function and has no method decide"),
        ({"policy": Plain}, "policy=Plain has no method decide"),
        ({"policy": Needy}, "cannot be made without checkpoint"),
        ({"policy": lambda goal, screen: DONE}, "takes (goal, screen)"),
        ({"policy": later}, "is async"),
        ({"policy": lambda model: Counting()}, "Pass one as model="),
        ({"policy": lambda situation: "tap"}, "returned str"),
        ({"policy": lambda situation: {"action_type": "click"}}, "click needs x and y"),
        ({"model": Counting()}, "has no method complete"),
        ({"actor": 7}, "actor=7"),
        ({"model": lambda messages: {"text": ""}}, "returned dict"),
        ({"model": Plain, "max_cost": 1}, "needs the price"),
        ({"ranking": "newest"}, "ranking='newest'"),
        ({"ranking": lambda entry: entry.age}, "An entry has origin"),
        ({"ranking": lambda entries: list(entries)}, "returns a number"),
    ],
)
def test_what_cannot_work_is_refused_with_the_forms_that_can(keywords, message):
    with pytest.raises(InputError, match=re.escape(message)):
        run(**keywords)


def test_an_exception_in_the_users_code_is_an_error_that_names_its_line():
    for key in "policy", "model":
        result = run(**{key: lambda given: 1 / 0})
        assert result.outcome == "error"
        assert "ZeroDivisionError" in result.reason and "test_own.py, line" in result.reason


class Oldest:
    def score(self, entry):
        return -entry.created


@pytest.mark.parametrize("rule", [Oldest, Oldest(), lambda e: -e.created, lambda created: -created])
def test_a_ranking_of_any_shape_orders_memory(rule, tmp_path):
    from magnet.memory.store.function_files import by_hand

    with Memory(tmp_path) as memory:
        for name in "old", "new":
            with memory.writing(name) as writer:
                writer.put_workflow(by_hand(name, 'def go() -> None:\n    """Go."""\n    back()\n'))
        assert [w.id for w in memory.workflows_fitting("Go.")] == ["new", "old"]
    with Memory(tmp_path, ranking=OwnRanking(rule)) as memory:
        assert [w.id for w in memory.workflows_fitting("Go.")] == ["old", "new"]


def test_a_sweep_checks_its_keywords_before_it_starts_a_phone():
    for call, message in [
        (partial(sweep, policy=Counting(), device=["sim", "sim"]), "Pass its class"),
        (partial(sweep, policy=Counting, ray="auto"), "cannot go to a cluster"),
        (partial(sweep, polcy=Counting), "polcy"),
        (partial(sweep, repeats=0), "repeats"),
        (partial(evolve, learn=False), "call sweep"),
    ]:
        with pytest.raises(InputError, match=message):
            call("starter")


class Opener:
    """Good where it is told to be, and otherwise gives up."""

    def __init__(self, name, is_good=True):
        self.name, self.is_good = name, is_good

    def complete(self, messages):
        text = " ".join(part for m in messages for part in m.parts if isinstance(part, str))
        action = Action(action_type="open_app", app_name="Settings")
        if 'In front: "com.android.settings"' in text or not self.is_good:
            ending = "complete" if self.is_good else "infeasible"
            action = Action(action_type="status", goal_status=ending)
        return json.dumps({"action": action.model_dump(exclude_defaults=True)})


def test_a_score_belongs_to_the_model_that_earned_it(phone, monkeypatch):
    from magnet.device.android import AndroidDevice
    from magnet.runner.settings import Settings

    task = "{goal: Open the settings., checks: [{screen: Network}]}"
    Path("s.yaml").write_text(f"apps: [com.android.settings]\ntasks: {{open: {task}}}")
    with AndroidDevice.connect(phone.address) as device:
        go = partial(sweep, "s.yaml", device=device, advice="none")
        good = go(model=Opener("good"), out="good")
        weak = go(model=Opener("weak", False))
        again = go(model=Opener("good", False))
        shared = go(model=Opener("weak", False), memory=Settings().memory_folder(True))
        monkeypatch.setenv("MAGNET_MEMORY", str(Settings().memory_folder(True)))
        after = go(model=Opener("weak", False))
        monkeypatch.delenv("MAGNET_MEMORY")
        with pytest.raises(InputError, match="finished already"):
            go(model=Opener("good"), out="good")
        go(model=Opener(None))
        nameless = go(model=Opener(None, False))

    rates = [one.success_rate for one in (good, weak, again, shared, after, nameless)]
    assert rates == [1, 0, 1, 1, 0, 0]
    assert [one.workflows_by for one in (good, weak, again)] == [{}, {}, {"good": 1}]
    for report in "summary.md", "report.html", "junit.xml":
        assert "good (1 of 1 episodes)" in Path(shared.folder, report).read_text("utf-8")
    purposes = {call.purpose for call in read_calls(Path("good", good.episodes[0].folder))}
    assert purposes == {"step", "learning"}
    assert json.loads(Path("good/run.json").read_text())["magnet_version"]
