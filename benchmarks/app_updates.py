"""How often a target from an app's old release is found in its new one.

python benchmarks/app_updates.py DATA_FOLDER
"""

import json
import sys
from pathlib import Path

from magnet.device.screen import Bounds, Screen
from magnet.memory.targets.target import Target


def measure(data_folder: Path) -> dict:
    """Score the cases of `app-updates/pairs.json`. Any point for an absent target is wrong."""
    folder = Path(data_folder) / "app-updates"
    cases = [_case(folder, pair) for pair in json.loads((folder / "pairs.json").read_text("utf-8"))]
    results = [case["result"] for case in cases]
    return {
        "right": results.count("right"),
        "wrong": results.count("wrong"),
        "missed": results.count("missed"),
        "present": sum(case["kind"] != "absent" for case in cases),
        "total": len(cases),
        "cases": cases,
    }


def _case(folder: Path, pair: dict) -> dict:
    old, new = (
        Screen.load(folder / f"{side['screen']}.xml", folder / f"{side['screen']}.png")
        for side in (pair["old"], pair["new"])
    )
    target = Target.at(old, *Bounds(*pair["old"]["bounds"]).centre)
    match, expected = target.find(new), pair["new"]["bounds"]
    if match is None:
        result = "missed" if expected else "absent"
    else:
        result = "right" if expected and Bounds(*expected).contains(match.point) else "wrong"
    return {
        "screen": pair["old"]["screen"],
        "kind": pair["kind"],
        "label": target.description,
        "result": result,
        "point": match and match.point,
        "certain": match and match.certain,
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps(measure(Path(sys.argv[1]))))
