"""What recall does with no model. Prints JSON last.

Scripts demonstrate the tasks into one memory. Each task is then tried on other seeds, so with other
values. An episode is wrong if it ended and the judge disagreed, or if it stopped after changing
anything that the task watches. A pass that doing nothing would also have earned does not count.

starter       One demonstration and 10 seeds a task. Then two seeds under each of five appearance
              redesigns, and one seed with an empty memory.
splash        The same tasks behind a 5-second splash screen.
slow_dumps    The same tasks with dumps that take 300 ms.
drift         `magnet evolve starter` under appearance and workflow redesigns: its last iteration.
androidworld  Three demonstrations and 10 seeds a task, which is solved at 9. Needs AndroidWorld.
miniwob       Three demonstrations and 20 seeds a task, which is solved at 19. Runs in Chromium.
goals         AndroidWorld's goals, each offered to that memory less its own task's workflows.
recordings    See recordings.py.
app_updates   See app_updates.py.

Which branches three demonstrations show depends on the seed, so a few tasks change sides with it.
The JSON gives each unsolved task's commonest reason. `--written` adds the functions in
`model-written/`, which a model wrote from magnet's request alone and nobody edited.

The last four rows read public data, which is not in this repository, and are null without `--data`.
That folder holds `demos/judged/` (demo folders), `app-updates/pairs.json` with its screens, and
`androidworld/` with `goals.jsonl` and `miniwob_tasks.txt`. docs/results.md names the sources.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import app_updates
import model_written
import recordings
from commands import would_start
from trials import Trial, attempt, in_parallel, task_names, teach, tell, trial_of

from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.episode.events import read_log

DEMONSTRATIONS = 3
FIRST_TEST_SEED = 100
ANDROIDWORLD_NOW = datetime(2023, 10, 15, 15, 34)


@dataclass(frozen=True)
class Bench:
    seed: int
    data: Path | None
    out: Path
    jobs: int
    tasks: list[str]
    seeds: int | None
    written: bool

    def test_seeds(self, count: int) -> range:
        first = 1000 * self.seed + FIRST_TEST_SEED
        return range(first, first + (self.seeds or count))

    def taught(self, suite: str, count: int) -> tuple[list[str], Path]:
        """The suite's tasks, and one memory with `count` demonstrations of each scripted one."""
        names, scripted = task_names(suite)
        if self.tasks:
            names, scripted = ([n for n in each if n in self.tasks] for each in (names, scripted))
        shown = [(task, 1000 * self.seed + n) for task in scripted for n in range(count)]
        shutil.rmtree(self.out / suite / "memory", ignore_errors=True)
        memory = teach(suite, shown, self.out / suite, self.jobs)
        if self.written:
            model_written.add_kept(self.out / suite)
        return names, memory

    def tried(
        self, suite: str, names: list[str], seeds: range, memory: Path, drift=None, delays=None
    ):
        instances = [(task, seed) for task in names for seed in seeds]
        folder = self.out / suite / (drift or delays or "plain").replace(":", "-")
        return attempt(suite, instances, memory, folder, self.jobs, drift, delays)


def starter(bench: Bench) -> dict:
    names, memory = bench.taught("starter", 1)
    seeds = bench.test_seeds(10)
    plain = bench.tried("starter", names, seeds, memory)
    redesigned = [
        trial
        for n in range(5)
        for trial in bench.tried(
            "starter", names, seeds[2 * n % len(seeds) :][:2], memory, f"appearance:{seeds[0] + n}"
        )
    ]
    untaught = bench.tried("starter", names, seeds[:1], bench.out / "no-memory")
    return {
        "new_values": _passing(plain),
        "appearance": _passing(redesigned),
        "empty_memory": _passing(untaught),
        "outcomes": Counter(trial.outcome for trial in plain + redesigned),
        "wrong_rate": _wrong(plain + redesigned),
    }


def slowed(delays: str, bench: Bench) -> dict:
    """The starter tasks, shown on a quick phone and recalled on a slow one."""
    names, memory = bench.taught("starter", 1)
    trials = bench.tried("starter", names, bench.test_seeds(3), memory, delays=delays)
    return {"new_values": _passing(trials), "episodes": len(trials), "wrong_rate": _wrong(trials)}


def drift(bench: Bench) -> dict:
    _, memory = bench.taught("starter", 1)
    drifts = [
        f"{kind}:{seed}" for kind in ("appearance", "workflow") for seed in bench.test_seeds(10)
    ]
    calls = [(memory, bench.out / "drift", each, bench.tasks) for each in drifts]
    runs = in_parallel(_evolve, calls, bench.jobs)
    result: dict = {"wrong_rate": _wrong([trial for _, trials, _ in runs for trial in trials])}
    for kind in ("appearance", "workflow"):
        lasts = [summary["iterations"][-1] for name, _, summary in runs if name.startswith(kind)]
        result[kind] = sum(last["success_rate"] for last in lasts) / len(lasts)
        result[f"{kind}_old_stationary"] = sum(x["old_stationary"] for x in lasts) / len(lasts)
    return result


def androidworld(bench: Bench) -> dict | None:
    if not find_spec("android_world"):
        return None
    names, memory = bench.taught("androidworld", DEMONSTRATIONS)
    result = _by_task(bench.tried("androidworld", names, bench.test_seeds(10), memory), 0.9)
    solved = [row for row in result["tasks"].values() if row["solved"]]
    return {"solved_with_varying_goals": sum(row["goals"] > 1 for row in solved), **result}


def miniwob(bench: Bench) -> dict | None:
    if not find_spec("miniwob"):
        return None
    names, memory = bench.taught("miniwob", DEMONSTRATIONS)
    listed = (bench.data / "androidworld/miniwob_tasks.txt").read_text("utf-8").split()
    names = [name for name in names if name in listed]
    return _by_task(bench.tried("miniwob", names, bench.test_seeds(20), memory), 0.95)


class _Partial(Memory):
    """A memory in which no goal finds the `hidden` workflows."""

    hidden: frozenset[str] = frozenset()

    def workflows_fitting(self, goal):
        return [one for one in super().workflows_fitting(goal) if one.id not in self.hidden]

    def workflows_with(self, terms):
        return [one for one in super().workflows_with(terms) if one.id not in self.hidden]


def goals(bench: Bench) -> dict | None:
    """Offer each goal to a memory of all other tasks, and count where recall would start.

    Whether the other task's workflow does what was asked is for the reader to judge.
    """
    if not find_spec("android_world"):
        return None
    folder = bench.out / "androidworld"
    if not (folder / "demos").exists():
        bench.taught("androidworld", DEMONSTRATIONS)
    lines = (bench.data / "androidworld/goals.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    kin, owners, started = _kin(rows), defaultdict(set), Counter()
    with tempfile.TemporaryDirectory() as scratch, _Partial(scratch) as memory:
        for path in sorted((folder / "demos").iterdir()):
            demo = load_demo(path)
            if demo.outcome == "passed" and (
                learned := learn_trajectory(memory, path.name, demo, (), "checked")
            ):
                owners[learned.id].add(path.name.rpartition("-")[0])
        for row in rows:
            memory.hidden = {id for id, tasks in owners.items() if tasks & kin[row["task"]]}
            for workflow in would_start(memory, row["goal"], ANDROIDWORLD_NOW)[:1]:
                started[f"{row['task']} as {min(owners[workflow.id])}"] += 1
    return {"goals": len(rows), "would_start": started.total(), "started": started}


def _kin(rows: list[dict]) -> dict[str, set[str]]:
    """Tasks that share a wording, or whose wordings differ only in the number of items."""
    wordings = defaultdict(set)
    for row in rows:
        lead, colon, _ = row["goal"].partition(":")
        listing = {lead} if colon and "the following" in lead else set()
        wordings[row["task"]] |= {row["template"] or row["goal"], row["goal"], *listing}
    return {a: {b for b in wordings if wordings[a] & wordings[b]} for a in wordings}


def _evolve(seed_memory: Path, out: Path, redesign: str, tasks: list[str]) -> list:
    folder = out / redesign.replace(":", "-")
    shutil.rmtree(folder, ignore_errors=True)
    with Memory(seed_memory) as memory:
        memory.copy_to(folder / "memory").close()
    command = [Path(sys.executable).with_name("magnet"), "evolve", "starter", "--device", "sim"]
    command += ["--drift", redesign, "--seed", redesign.partition(":")[2], "--json"]
    command += ["--memory", folder / "memory", "--out", folder / "run"]
    command += ["--tasks", ",".join(tasks)] if tasks else []
    plain = {k: v for k, v in os.environ.items() if not k.startswith("MAGNET_")}
    printed = subprocess.run(command, capture_output=True, cwd=folder, env=plain, check=False)
    logs = (read_log(path.parent) for path in sorted(folder.rglob("events.jsonl")))
    trials = [trial_of(log) for log in logs]
    for trial in (trial for trial in trials if trial.outcome != "passed"):
        tell(trial, redesign)
    return [(redesign, trials, json.loads(printed.stdout))]


def _by_task(trials: list[Trial], bar: float) -> dict:
    """A pass that doing nothing would also have earned counts for nothing."""
    tasks = {}
    for name in sorted({trial.task for trial in trials}):
        own = [trial for trial in trials if trial.task == name]
        earned = [trial for trial in own if not trial.idle]
        misses = Counter(trial.reason for trial in earned if trial.outcome != "passed")
        tasks[name] = {
            "success": _passing(earned) if earned else None,
            "solved": bool(earned) and _passing(earned) >= bar,
            "wrong": sum(trial.wrong for trial in own),
            "goals": len({trial.goal for trial in own}),
            "reason": next(iter(misses.most_common(1)), [None if earned else "true at the start"])[
                0
            ],
        }
    solved = sum(row["solved"] for row in tasks.values())
    return {"solved": solved, "wrong_rate": _wrong(trials), "episodes": len(trials), "tasks": tasks}


def _passing(trials: list[Trial]) -> float:
    return sum(trial.outcome == "passed" for trial in trials) / len(trials)


def _wrong(trials: list[Trial]) -> float:
    return sum(trial.wrong for trial in trials) / len(trials)


ROWS = {
    "recordings": lambda bench: recordings.measure(bench.data),
    "app_updates": lambda bench: app_updates.measure(bench.data),
    "starter": starter,
    "splash": partial(slowed, "splash:5000"),
    "slow_dumps": partial(slowed, "dump:300"),
    "drift": drift,
    "androidworld": androidworld,
    "goals": goals,
    "miniwob": miniwob,
}
NEED_DATA = {"recordings", "app_updates", "goals", "miniwob"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=ROWS, action="append", help="measure just this row")
    parser.add_argument("--data", type=Path, help="the folder with the public data")
    parser.add_argument("--out", type=Path, help="keep demonstrations and episodes here")
    parser.add_argument("--jobs", type=int, default=4, help="phones at once")
    parser.add_argument("--tasks", default="", help="for a quick look: only these, as A,B")
    parser.add_argument("--seeds", type=int, help="for a quick look: fewer test seeds")
    parser.add_argument("--written", action="store_true", help="add the model-written functions")
    args = parser.parse_args()
    left_out = set() if args.data else NEED_DATA
    if wanted := left_out.intersection(args.only or ()):
        parser.error(f"give the folder with the public data as --data, for {min(wanted)}")
    if args.data and not args.data.is_dir():
        parser.error(f"--data {args.data} is not a folder")
    with tempfile.TemporaryDirectory() as scratch:
        tasks = list(filter(None, args.tasks.split(",")))
        out = (args.out or Path(scratch)).absolute()
        bench = Bench(args.seed, args.data, out, args.jobs, tasks, args.seeds, args.written)
        keys = args.only or ROWS
        print(json.dumps({key: None if key in left_out else ROWS[key](bench) for key in keys}))


if __name__ == "__main__":
    main()
