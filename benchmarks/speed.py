"""Measure speed side by side on the simulated phone, through real adb. Prints JSON last.

The two sides of each figure take turns in one run, and each `speed_*.py` gives its measures'
method. The exit status is 1 if a target is missed, which a busy machine can cause. `against_m3a`
needs an environment that has AndroidWorld, and is null elsewhere.
"""

import argparse
import json
import sys
import tempfile
from operator import ge, le
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))  # For the tests' scripted model and toy app.

from speed_finding import find_speedup
from speed_growth import store_growth, sweep_growth
from speed_m3a import against_m3a
from speed_memory import open_growth, retrieval_share
from speed_rig import Rig
from speed_scaling import learn_growth, page_growth, step_growth_mb
from speed_start import start_share
from speed_steps import over_floor, over_floor_slow

from magnet.runner.terminal import set_up_logging

MEASURES = {
    measure.__name__: measure
    for measure in (
        over_floor,
        over_floor_slow,
        start_share,
        against_m3a,
        retrieval_share,
        open_growth,
        find_speedup,
        sweep_growth,
        store_growth,
        step_growth_mb,
        learn_growth,
        page_growth,
    )
}
TARGETS = {
    "over_floor": (le, 0.7),
    "over_floor_slow": (le, 0.5),
    "start_share": (le, 1.5),
    "against_m3a": (ge, 8),
    "our_calls_a_step": (le, 0),
    "retrieval_share": (le, 0.15),
    "open_growth": (le, 1.5),
    "open_growth_with_model": (le, 1.5),
    "peak_mb": (le, 700),
    "peak_mb_with_model": (le, 700),
    "find_speedup": (ge, 20),
    "find_accuracy_lost": (le, 0),
    "sweep_growth": (le, 10),
    "store_growth": (le, 0),
    "step_growth_mb": (le, 50),
    "learn_growth": (le, 12),
    "page_growth": (le, 12),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=MEASURES, action="append", help="may be repeated")
    parser.add_argument("--entries", type=int, default=100_000, help="in the large memory")
    parser.add_argument("--demos", type=Path, help="find patches on these demos' screenshots")
    args = parser.parse_args()
    set_up_logging()

    figures, details = {}, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Rig(Path(folder), args.entries, args.demos) as rig,
    ):
        for key in args.only or MEASURES:
            figure, detail = MEASURES[key](rig)
            figures[key] = _rounded(figure)
            details[key] = {name: _rounded(value) for name, value in detail.items()}
            details[key]["load_average"] = round(psutil.getloadavg()[0], 1)
            print(key, figures[key], details[key], file=sys.stderr, flush=True)

    found = figures | {name: value for each in details.values() for name, value in each.items()}
    targets = {name: target for name, target in TARGETS.items() if name in found}
    missed = [
        name
        for name, (holds, bound) in targets.items()
        if found[name] is not None and not holds(found[name], bound)
    ]
    result = {
        "device": "simulated phone",
        "model": "none, or a scripted one that answers at once",
        **figures,
        "targets": {
            name: f"at {'most' if holds is le else 'least'} {bound}"
            for name, (holds, bound) in targets.items()
        },
        "missed": missed,
        "details": details,
    }
    print(json.dumps(result))
    return int(bool(missed))


def _rounded(value: object) -> object:
    return round(value, 3) if isinstance(value, float) else value


if __name__ == "__main__":
    sys.exit(main())
