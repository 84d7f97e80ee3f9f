"""Check the AndroidWorld harness on the simulated phone, with no model. No AndroidWorld score.

Two parts. `idle`: all 116 tasks are set up, judged and torn down with an agent that does nothing,
once by magnet's episode loop and once by AndroidWorld's own `suite_utils.run`, each on a phone of
its own. `scripted`: each task that has a script is solved in both of those ways.

The official runner keeps every sleep. Both sides reach the phone through `official_env`, so the
comparison tests magnet's loop and not that connection. A script knows its task's values and answer.
Doing nothing passes the six `System...Verify` tasks, which start as their goal asks, and any task
that has nothing to delete at the seed.

Run it in an environment that has AndroidWorld, with ffmpeg on the PATH. JSON is printed last.
"""

import argparse
import contextlib
import io
import json
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from magnet.device import Action, Device, Screen
from magnet.memory import Use
from magnet.policies.protocol import Decision, Situation
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job, Spend
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.phones import open_phone
from magnet.runner.terminal import set_up_logging
from magnet.tasks.androidworld import require_androidworld
from magnet.tasks.scripted.androidworld import SCRIPTS
from magnet.tasks.scripted.hand import Hand
from magnet.tasks.suites import open_suite

# Their set-up already leaves the phone as the goal asks.
TRUE_AT_THE_START = {
    f"System{what}Verify"
    for what in (
        "BluetoothTurnOff",
        "BluetoothTurnOn",
        "BrightnessMax",
        "BrightnessMin",
        "WifiTurnOff",
        "WifiTurnOn",
    )
}
# At some seeds, 30 among them, it generates no recipe to delete.
MAY_HAVE_NO_TARGET = {"RecipeDeleteMultipleRecipesWithConstraint"}

Script = Callable[[Hand], None]


class ScriptPolicy:
    """Turns a script inside out: it runs in a thread, and each `decide` lets it act once."""

    def __init__(self, script: Script) -> None:
        self._screens: SimpleQueue[Screen] = SimpleQueue()
        self._decisions: SimpleQueue[Decision] = SimpleQueue()
        threading.Thread(target=self._play, args=(script,), daemon=True).start()

    def decide(self, situation: Situation) -> Decision:
        self._screens.put(situation.screen)
        return self._decisions.get()

    def observe(self) -> Screen:
        return self._screens.get()

    def act(self, action: Action) -> None:
        self._decisions.put(Decision(action, "script", "The script's next step."))

    def _play(self, script: Script) -> None:
        hand = Hand(self)
        try:
            script(hand)
            hand.finish()
        except Exception as error:
            self._decisions.put(Decision(None, "script", str(error)))


@dataclass(frozen=True)
class ScriptPolicies:
    script: Script

    def policy(self) -> ScriptPolicy:
        return ScriptPolicy(self.script)

    def spend(self) -> Spend:
        return Spend()

    def has_seen(self, goal: str) -> bool:
        return False

    def is_old(self, use: Use) -> None:
        return None


@dataclass(frozen=True)
class Result:
    """`score` is None where set-up, judge or teardown failed."""

    score: float | None
    goal: str = ""


def ours(name: str, seed: int, device: Device, idle: bool) -> Result:
    from magnet.tasks.androidworld.suite import OfficialTask

    task = OfficialTask(name, seed)
    policies = ScriptPolicies(lambda hand: None if idle else SCRIPTS[name](hand, task.official))
    with tempfile.TemporaryDirectory() as folder:
        event_log = EventLog(Path(folder), Job(name=name, task=name), device.info, None)
        finished = Episode(task, device, policies, event_log, Budget(), User()).run()
    if finished.outcome == "error" or finished.warning or (idle and finished.score is None):
        print(f"{name}: {finished.warning or finished.reason}", file=sys.stderr)
        return Result(None)
    return Result(finished.score or 0.0, task.official.goal)


def official(name: str, seed: int, device: Device, idle: bool) -> Result:
    """Nothing of AndroidWorld is hurried here, and the agent acts through its environment."""
    from android_world import registry, suite_utils
    from android_world.agents import base_agent

    from magnet.runner.androidworld_agent import MagnetAgent
    from magnet.tasks.androidworld.environment import official_env

    class Idle(base_agent.EnvironmentInteractingAgent):
        def step(self, goal: str) -> base_agent.AgentInteractionResult:
            return base_agent.AgentInteractionResult(done=True, data={})

    tasks = registry.TaskRegistry().get_registry("android_world")
    suite = suite_utils.create_suite(tasks, seed=seed, tasks=[name])
    policies = ScriptPolicies(lambda hand: SCRIPTS[name](hand, suite[name][0]))
    env = official_env(device)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        agent = (
            Idle(env)
            if idle
            else MagnetAgent(env, transition_pause=0, out=folder, policies=policies)
        )
        try:
            (episode,) = suite_utils.run(suite, agent, process_episodes_fn=lambda *_, **__: None)
        except Exception as error:  # It lets a teardown's error through.
            print(f"{name}: {error}", file=sys.stderr)
            return Result(None)
    if episode["exception_info"]:
        return Result(None)
    return Result(float(episode["is_successful"]), episode["goal"])


def both_ways(names: list[str], seed: int, idle: bool) -> dict[str, tuple[Result, Result]]:
    from magnet.tasks.androidworld.preflight import prepare

    results = {}
    with open_phone("sim") as first, open_phone("sim") as second:
        open_suite("androidworld", first)
        prepare(second)
        for name in names:
            a, b = results[name] = ours(name, seed, first, idle), official(name, seed, second, idle)
            print(f"{name:<44}ours {a.score}, official {b.score}", file=sys.stderr, flush=True)
    return results


def idle_part(names: list[str], seed: int) -> tuple[dict[str, object], dict[str, list[str]]]:
    """The figures, and the tasks at fault."""
    results = both_ways(names, seed, idle=True)
    complete = [name for name, (a, _) in results.items() if a.score is not None]
    same = [name for name in complete if results[name][0].score == results[name][1].score]
    scoring = {name: a.score for name, (a, _) in results.items() if a.score}
    figures = {
        "tasks": len(names),
        "three_phases": len(complete),
        "same_idle_score": len(same),
        # One task names its folder after this computer's clock.
        "other_goal": [name for name, (a, b) in results.items() if a.goal != b.goal],
        "idle_scores_above_0": scoring,
    }
    passes = {name for name, score in scoring.items() if score == 1}
    return figures, {
        "idle_errors": [name for name in names if name not in complete],
        "idle_disagreements": [name for name in complete if name not in same],
        "idle_surprises": sorted((passes - MAY_HAVE_NO_TARGET) ^ (TRUE_AT_THE_START & {*names})),
    }


def scripted_part(names: list[str], seed: int) -> tuple[dict[str, object], dict[str, list[str]]]:
    results = both_ways([name for name in names if name in SCRIPTS], seed, idle=False)
    failures = [name for name, (a, _) in results.items() if a.score != 1]
    disagreements = [name for name, (a, b) in results.items() if a.score != b.score]
    figures = {
        "scripted": len(results),
        "scripted_passes": len(results) - len(failures),
        "same_score": len(results) - len(disagreements),
    }
    return figures, {"scripted_failures": failures, "disagreements": disagreements}


def main() -> int:
    parts = {"idle": idle_part, "scripted": scripted_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, help="default: both")
    parser.add_argument("--seed", type=int, default=30)
    parser.add_argument("--tasks", type=lambda names: names.split(","), metavar="A,B")
    args = parser.parse_args()
    set_up_logging()
    require_androidworld()
    from magnet.tasks.androidworld.apps import host_problem
    from magnet.tasks.androidworld.suite import apps_of, task_names

    names = args.tasks or task_names()
    if unknown := set(names) - set(task_names()):
        parser.error(f"AndroidWorld has no task {', '.join(sorted(unknown))}")
    for name in names if args.part != "scripted" else ():
        for problem in filter(None, map(host_problem, apps_of(name))):
            parser.error(f"{name} cannot be set up: {problem}")

    result: dict[str, object] = {"device": "simulated phone", "model": None, "seed": args.seed}
    failed = False
    for part in [args.part] if args.part else parts:
        figures, faults = parts[part](names, args.seed)
        result |= figures | faults
        failed |= any(faults.values())
    print(json.dumps(result))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
