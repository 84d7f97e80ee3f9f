"""The world model and the action search. Prints JSON last.

remembered  Memory holds one scripted demonstration of each starter task, and predicts each next
            screen of the same tasks at other seeds. next_screens.py says what counts as right.
recordings  The same on episodes from a real emulator, each predicted from the two other runs of
            its task. It reads `demos/judged/` under `--data`, and is null without that.
training    Tunes small world models on the starter demonstrations: see world_training.py.
traps       Puts ten misleading screens to `--model`: see traps.py.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import next_screens
import traps
from recordings import TASKS
from trials import in_parallel, opened

from magnet.device import Trajectory
from magnet.device.demo import load_demo, save_demo
from magnet.policies.open_model import open_model
from magnet.tasks.scripted import demonstrate
from magnet.tasks.scripted.starter import SCRIPTS

PARTS = ("remembered", "recordings", "training")


def starter_runs(out: Path, first_seed: int, seeds: int, jobs: int) -> list[list[Trajectory]]:
    """For each task, a scripted demonstration at seed 0 and then one at each new seed."""
    wanted = (0, *range(first_seed, first_seed + seeds))
    folders = {(task, seed): out / f"demos/{task}-{seed}" for task in SCRIPTS for seed in wanted}
    missing = [(*instance, folder) for instance, folder in folders.items() if not folder.exists()]
    in_parallel(_record, [(missing[n::jobs],) for n in range(min(jobs, len(missing)))], jobs)
    return [[load_demo(folders[task, seed]) for seed in wanted] for task in SCRIPTS]


def _record(wanted: list[tuple[str, int, Path]]) -> list:
    with opened("starter") as (suite, device):
        for task, seed, folder in wanted:
            save_demo(demonstrate(suite, task, seed, device), folder)
    return []


def remembered(runs: list[list[Trajectory]]) -> dict:
    tried = [(run, _others(task, run)) for task in runs for run in task[1:]]
    return next_screens.summary(next_screens.verdicts([task[0] for task in runs], tried))


def recordings(data: Path) -> dict:
    """Each run is predicted from the other runs of its task."""
    verdicts = []
    for task in TASKS:
        runs = [load_demo(run) for run in sorted((data / "demos/judged").glob(f"{task}-[0-9]"))]
        for run in runs:
            verdicts += next_screens.verdicts(_others(runs, run), [(run, _others(runs, run))])
    return next_screens.summary(verdicts)


def _others(runs: list[Trajectory], run: Trajectory) -> list[Trajectory]:
    return [other for other in runs if other is not run]


def measure(args: argparse.Namespace, out: Path) -> dict:
    if args.parts == ["traps"]:
        return {"traps": traps.measure(open_model(args.model), args.prompted)}
    result: dict = {"device": "simulated phone"}
    if {"remembered", "training"} & set(args.parts):
        runs = starter_runs(out, args.first_seed, args.seeds, args.jobs)
    if "remembered" in args.parts:
        result |= remembered(runs)
    if "recordings" in args.parts:
        result["recordings"] = recordings(args.data) if args.data else None
    if "training" in args.parts:
        import world_training

        result["training"] = world_training.measure([run for task in runs for run in task], out)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)} (the default), or traps")
    parser.add_argument("--model", metavar="PROVIDER:NAME", help="The model that meets the traps.")
    parser.add_argument("--prompted", action="store_true", help="It predicts, in place of memory.")
    parser.add_argument("--data", type=Path, help="The folder with the public recordings.")
    parser.add_argument("--out", type=Path, help="Keep demonstrations and models here, and resume.")
    parser.add_argument("--first-seed", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=min(4, os.cpu_count() or 1))
    args = parser.parse_args()
    if (args.data or "recordings" in args.parts) and not (args.data and args.data.is_dir()):
        parser.error("give the folder with the public recordings as --data")
    args.parts = args.parts or (["traps"] if args.model else list(PARTS))
    if (args.parts == ["traps"]) != bool(args.model) or not {*args.parts} <= {*PARTS, "traps"}:
        parser.error(f"name some of {', '.join(PARTS)}, or else traps with --model")
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(args, args.out or Path(scratch))))


if __name__ == "__main__":
    main()
