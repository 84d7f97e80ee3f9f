"""How often a target from an app's old release is found in its new one.

python benchmarks/app_updates.py DATA_FOLDER

The cases, in `app-updates/pairs.json`, are model-labelled pairs of controls from the ExtRep study's
recordings. A match is right if its point lies in the new control, and any match is wrong where the
control is gone. No phone and no language model is used.

Each app is scored by weights, a threshold and a margin that were trained without it.
`in_view` has the figures of the weights that magnet ships, which were trained on all of them.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from magnet.device.screen import Bounds, Screen
from magnet.memory.targets.target import Target
from magnet.memory.targets.weights import Weights

FOLDS = Path(__file__).with_name("matcher_folds.json")


def measure(data_folder: Path) -> dict:
    """Score the cases of `app-updates/pairs.json`. Any point for an absent target is wrong."""
    stored = json.loads(FOLDS.read_text("utf-8"))
    folds = {app: Weights.model_validate(weights) for app, weights in stored.items()}
    cases, in_view = [], []
    for pair, old, new in labelled(data_folder):
        # An app with no fold of its own was never trained on, so the shipped weights leave it out.
        cases.append(_case(pair, old, new, folds.get(pair["app"])))
        in_view.append(_case(pair, old, new, None))
    return {
        **_tally(cases),
        "present": sum(case["kind"] != "absent" for case in cases),
        "total": len(cases),
        "in_view": _tally(in_view),
        "cases": cases,
    }


def labelled(data_folder: Path) -> Iterator[tuple[dict, Screen, Screen]]:
    """Each case with its old and its new screen."""
    folder = Path(data_folder) / "app-updates"
    for pair in json.loads((folder / "pairs.json").read_text("utf-8")):
        paths = (folder / pair[side]["screen"] for side in ("old", "new"))
        old, new = (Screen.load(f"{path}.xml", f"{path}.png") for path in paths)
        yield pair, old, new


def _tally(cases: list[dict]) -> dict[str, int]:
    results = [case["result"] for case in cases]
    return {result: results.count(result) for result in ("right", "wrong", "missed")}


def _case(pair: dict, old: Screen, new: Screen, weights: Weights | None) -> dict:
    target = Target.at(old, *Bounds(*pair["old"]["bounds"]).centre)
    match, expected = target.find(new, weights), pair["new"]["bounds"]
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
