"""Strike episodes and memory writes with seeded faults. Prints JSON last.

It runs on simulated phones through real adb. Each episode meets one fault of fault_kinds.py, at a
seeded step: as its action is sent, or up to 0.4 s after the one before. Recall does a switch, a
form and a deletion, and a scripted model does one task for the model's faults. Time limits are
shortened. The sandbox's worker is killed at a seeded call of a function.

An episode should pass after a fault that passes, and must end as `error`, with the cause, after one
that lasts. A fault that swallows an irreversible tap cannot be recovered from, since such a step is
never sent twice. A repeated action is a tap, text or launch that an app received more often than in
the same episode without a fault, by the phone's own log. A false pass is an episode that the agent
declared done, and that the task's judge rejects once the fault is over. A run first does each harm
on purpose, and stops if one goes uncounted. The exit status is 1 if a fault did any.

It also kills writers in the middle of a transaction, and has four processes write to one memory.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # For the tests' scripted model.

from fault_episodes import Result, draw, endure, rehearse
from fault_kinds import KINDS
from fault_writers import kill_writers, share
from trials import in_parallel

_ROUNDS = 3


def _chosen(only: str) -> list[str]:
    return [kind for kind in KINDS if any(word in kind for word in only.split(","))]


def strike(args: argparse.Namespace, out: Path) -> list[Result]:
    """The kinds take turns. A fault that never took hold is replaced by a new one of its kind."""
    rng = random.Random(args.seed)
    courses = in_parallel(rehearse, [(out, args.seed)], 1)
    kinds = _chosen(args.only)
    due = [kinds[number % len(kinds)] for number in range(args.faults or 10 * len(kinds))]
    results: list[Result] = []
    for _ in range(_ROUNDS):
        rng.shuffle(due)
        cases = [draw(n, kind, courses, rng) for n, kind in enumerate(due, len(results) + 1)]
        shares = [(out, cases[n :: args.jobs]) for n in range(min(args.jobs, len(cases)))]
        latest = in_parallel(endure, shares, args.jobs)
        results += latest
        due = [result.case.kind for result in latest if not result.struck]
    return results


def summary(results: list[Result]) -> dict:
    struck = [result for result in results if result.struck]
    passing = [result for result in struck if KINDS[result.case.kind].cause is None]
    missed = [r for r in struck if not r.as_it_should]
    by_kind = {kind: [r.as_it_should for r in struck if r.case.kind == kind] for kind in KINDS}
    tally = {kind: f"{sum(went)}/{len(went)}" for kind, went in by_kind.items() if went}
    return {
        "passing": {kind: count for kind, count in tally.items() if not KINDS[kind].cause},
        "lasting": {kind: count for kind, count in tally.items() if KINDS[kind].cause},
        "faults": len(struck),
        "passing_faults": len(passing),
        "recovered": sum(r.as_it_should for r in passing) / len(passing) if passing else None,
        "not_ended_as_error": sum(r not in passing or r.outcome != "error" for r in missed),
        **{harm: sum(r.harms[harm] for r in results) for harm in results[0].harms},
        "hangs": sum(result.outcome == "hang" for result in results),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--faults", type=int, help="episodes; by default ten of each kind")
    parser.add_argument("--kills", type=int, default=100, help="writers of memory to kill")
    parser.add_argument("--jobs", type=int, default=8, help="phones at once")
    parser.add_argument("--only", default="", help="only the kinds whose name holds one of A,B")
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the episodes")
    args = parser.parse_args()
    if not _chosen(args.only):
        parser.error(f"--only fits none of: {', '.join(KINDS)}")
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        out = args.out or Path(scratch)
        results = strike(args, out)
        copies = (shutil.copytree(out / "memory", out / name) for name in ("killed", "shared"))
        killed = kill_writers(next(copies), args.kills, random.Random(args.seed))
        shared = share(next(copies), 50 if args.kills else 0)
    report = {
        "device": "simulated phone",
        "model": "scripted",
        "seed": args.seed,
        "killed_writers": killed,
        "shared_memory": shared,
        **summary(results),
        "seconds": round(time.monotonic() - began),
    }
    report["lost_entries"] += killed["lost"] + shared["lost"]
    print(json.dumps(report))
    sys.exit(any(report[key] for key in (*results[0].harms, "hangs", "not_ended_as_error")))


if __name__ == "__main__":
    main()
