"""Whether a memory that the first release made solves the same tasks once it is upgraded.

RELEASED is a checkout of commit 43701e1. Its code learns from scripted demonstrations and tries
each task. Today's code then opens a copy of that memory and tries the same episodes, and once more
after approving the workflows that wait for review. No model is used. JSON is printed last.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from trials import attempt

from magnet.memory import Memory
from magnet.memory.store import corrections

FIRST_TEST_SEED = 100
IN_THE_RELEASE = """
import json, sys
from dataclasses import asdict
from pathlib import Path
from trials import attempt, task_names, teach

asked = json.loads(sys.argv[1])
suite, out, jobs = asked["suite"], Path(asked["out"]), asked["jobs"]
names = [name for name in task_names(suite)[1] if name in (asked["tasks"] or [name])]
kept = [path.name.rpartition("-") for path in sorted((out / "demos").glob("*-*"))]
shown = [(task, int(seed)) for task, _, seed in kept if task in names]
memory = teach(suite, shown or [(name, 0) for name in names], out, jobs)
episodes = [(name, seed) for name in names for seed in asked["seeds"]]
trials = attempt(suite, episodes, memory, out / "before", jobs)
(out / "before.json").write_text(json.dumps([asdict(trial) for trial in trials]))
"""


def released_trials(options: argparse.Namespace, out: Path) -> list[dict]:
    if options.demos:
        (out / "demos").symlink_to(options.demos.resolve())
    seeds = list(range(FIRST_TEST_SEED, FIRST_TEST_SEED + options.seeds))
    asked = {"suite": options.suite, "tasks": options.tasks, "jobs": options.jobs, "seeds": seeds}
    checkout = options.released.resolve()
    subprocess.run(
        [sys.executable, "-c", IN_THE_RELEASE, json.dumps(asked | {"out": str(out)})],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": f"{checkout}{os.pathsep}{checkout / 'benchmarks'}"},
        check=True,
    )
    return json.loads((out / "before.json").read_text())


def passed(trials: list[dict]) -> set[tuple[str, int]]:
    return {(trial["task"], trial["seed"]) for trial in trials if trial["outcome"] == "passed"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=Path)
    parser.add_argument("--suite", default="starter")
    parser.add_argument("--demos", type=Path, help="folders named TASK-SEED; else one is scripted")
    parser.add_argument("--tasks", nargs="*", default=[])
    parser.add_argument("--seeds", type=int, default=3, help="episodes of each task")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    options = parser.parse_args()
    (out := options.out.resolve()).mkdir(parents=True)
    before = released_trials(options, out)
    upgraded = shutil.copytree(out / "memory", out / "upgraded")

    def tried(episodes: set[tuple[str, int]], name: str) -> list[dict]:
        trials = attempt(options.suite, sorted(episodes), upgraded, out / name, options.jobs)
        return [asdict(trial) for trial in trials]

    after = tried({(trial["task"], trial["seed"]) for trial in before}, "after")
    with Memory(upgraded) as memory:
        waiting = [workflow for workflow in memory.workflows() if workflow.review]
        for workflow in waiting:
            corrections.approve(memory, workflow.id)
    missed = passed(before) - passed(after)
    approved = tried(missed, "approved") if waiting else []
    result = {
        "episodes": len(before),
        "passed_before": len(passed(before)),
        "passed_after": len(passed(after)),
        "passed_only_once_approved": sorted(passed(approved)),
        "lost": sorted(missed - passed(approved)),
        "wrong_before": sum(trial["wrong"] for trial in before),
        "wrong_after": sum(trial["wrong"] for trial in after),
        "waiting_for_review": {workflow.title: workflow.review for workflow in waiting},
    }
    print(json.dumps(result, ensure_ascii=False))


if __name__ == "__main__":
    main()
