"""Check the AndroidWorld harness on the simulated phone, with no model. No AndroidWorld score.

Each supported task is run three times: by an agent that does nothing, by its script through
magnet's episode loop, and by its script through AndroidWorld's own `suite_utils.run`.
Run it in an environment that has AndroidWorld. JSON is printed last.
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
from magnet.runner.episode.events import Job, Spend
from magnet.runner.episode.journal import Journal
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.phones import open_phone
from magnet.runner.terminal import set_up_logging
from magnet.tasks.protocol import Suite
from magnet.tasks.scripted.androidworld import SCRIPTS
from magnet.tasks.scripted.hand import Hand
from magnet.tasks.suites import open_suite

ENOUGH = 45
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
class ScriptMind:
    script: Script

    def policy(self) -> ScriptPolicy:
        return ScriptPolicy(self.script)

    def spend(self) -> Spend:
        return Spend()

    def has_seen(self, goal: str) -> bool:
        return False

    def is_old(self, use: Use) -> None:
        return None


def our_score(suite: Suite, name: str, seed: int, device: Device, idle: bool) -> float | None:
    """None for an error."""
    task = suite.tasks[name](seed)
    mind = ScriptMind(lambda hand: None if idle else SCRIPTS[name](hand, task.official))
    with tempfile.TemporaryDirectory() as folder:
        journal = Journal(Path(folder), Job(name=name, task=name), device.info, None)
        finished = Episode(task, device, mind, journal, Budget(), User()).run()
    if finished.outcome == "error" or finished.warning:
        print(f"{name}: {finished.warning or finished.reason}", file=sys.stderr)
        return None
    return finished.score or 0.0


def official_score(name: str, seed: int, device: Device) -> float | None:
    """Nothing of AndroidWorld is hurried here, and the agent acts through its environment."""
    from android_world import registry, suite_utils

    from magnet.runner.androidworld_agent import MagnetAgent
    from magnet.tasks.androidworld.environment import official_env

    tasks = registry.TaskRegistry().get_registry("android_world")
    suite = suite_utils.create_suite(tasks, seed=seed, tasks=[name])
    mind = ScriptMind(lambda hand: SCRIPTS[name](hand, suite[name][0]))
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        agent = MagnetAgent(official_env(device), transition_pause=0, out=folder, mind=mind)
        (episode,) = suite_utils.run(suite, agent)
    return None if episode["exception_info"] else float(episode["is_successful"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=30)
    parser.add_argument("--tasks", type=lambda names: names.split(","), metavar="A,B")
    args = parser.parse_args()
    set_up_logging()

    idle, ours, official = {}, {}, {}
    with open_phone("sim") as device:
        suite = open_suite("androidworld", device)
        for name in suite.select(args.tasks):
            idle[name] = our_score(suite, name, args.seed, device, idle=True)
            if name in SCRIPTS:
                ours[name] = our_score(suite, name, args.seed, device, idle=False)
                official[name] = official_score(name, args.seed, device)
            scores = f"idle {idle[name]}, ours {ours.get(name)}, official {official.get(name)}"
            print(f"{name:<42}{scores}", file=sys.stderr, flush=True)

    idle_passes = {name for name, score in idle.items() if score == 1}
    passes = sum(score == 1 for score in ours.values())
    faults = {
        "scripted_failures": [name for name, score in ours.items() if score != 1],
        "disagreements": [name for name in ours if ours[name] != official[name]],
        "idle_surprises": sorted(idle_passes ^ (TRUE_AT_THE_START & set(idle))),
        "idle_errors": [name for name, score in idle.items() if score is None],
    }
    result = {
        "device": "simulated phone",
        "model": None,
        "seed": args.seed,
        "supported": len(suite.tasks),
        "unsupported": len(suite.unsupported),
        "scripted": len(ours),
        "scripted_passes": passes,
        "same_score": len(ours) - len(faults["disagreements"]),
        "idle_passes": sorted(idle_passes),
        **faults,
    }
    print(json.dumps(result))
    return int(any(faults.values()) or (not args.tasks and passes < ENOUGH))


if __name__ == "__main__":
    sys.exit(main())
