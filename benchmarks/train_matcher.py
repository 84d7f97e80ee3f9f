"""Fit the matcher's weights, threshold and margin: on all apps, and without each app in turn.

python benchmarks/train_matcher.py DATA_FOLDER

Run it after changing a feature or the default text encoder. It rewrites the shipped `weights.yaml`,
and `matcher_folds.json` for app_updates.py. The model is a conditional logit with fixed signs and a
penalty on large weights. The threshold and the margin make one wrong match cost three misses.

It learns from the cases of matcher_cases.py, and from nothing on the simulated phone. The tally
that it prints leaves each app out in turn. That covers the scores and the vetoes on words and
roles, and not the later checks of place, shade and question.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import yaml
from app_updates import FOLDS
from matcher_cases import Case, cases

from magnet.memory.targets import weights as shipped
from magnet.memory.targets.features import Features
from magnet.memory.targets.weights import Weights

WEIGHTS = Path(shipped.__file__).with_name("weights.yaml")
HEADING = (
    "# Written by benchmarks/train_matcher.py. Train again after any change to the features.\n"
)

PENALTY = 0.001  # on the squared weights, against the mean loss of a case
LABELLED = 10  # A labelled case counts as this many made ones.
WRONG = 3  # A wrong match costs this many misses.
THRESHOLDS, MARGINS = np.arange(-1, 3.1, 0.25), np.arange(1, 2.1, 0.25)

_FOR = Features._fields.index("other_name")
_SIGNS = np.array([1] * _FOR + [-1] * (len(Features._fields) - _FOR) + [0])


def train(known: list[Case]) -> Weights:
    """A conditional logit: each case chooses one of its candidates, or none, whose score is 0."""
    *weights, bias = (round(float(weight), 2) for weight in _solve(known))
    features = dict(zip(Features._fields, weights, strict=True))
    scored = [(case, _scores(case, features, bias)) for case in known]

    def worth(model: Weights) -> float:
        gain = {"right": 1, "wrong": -WRONG}
        return sum(_weight(c) * gain.get(_result(c, model.pick(s)), 0) for c, s in scored)

    models = (
        Weights(features=features, bias=bias, threshold=threshold, margin=margin)
        for threshold, margin in product(THRESHOLDS[::-1], MARGINS[::-1])
    )
    return max(models, key=worth)


def _solve(known: list[Case]) -> np.ndarray:
    """By Newton's method. A weight that comes out with the wrong sign is held at 0."""
    usable = [c for c in known if len(c.right) and c.right.any() == c.is_present]
    rows = np.zeros((len(usable), max(len(c.right) for c in usable) + 1, len(_SIGNS)))
    offered, chosen = np.zeros(rows.shape[:2], bool), np.zeros(rows.shape[:2])
    for n, case in enumerate(usable):
        count = len(case.right)
        rows[n, :count, :-1], rows[n, :count, -1] = case.features, 1
        offered[n, : count + 1] = True
        truth = np.append(case.right, not case.is_present)
        chosen[n, : count + 1] = truth / truth.sum()
    share = np.array([_weight(case) for case in usable]) / sum(map(_weight, usable))
    penalty = np.diag(PENALTY * np.abs(_SIGNS))
    weights, free = np.zeros(len(_SIGNS)), np.ones(len(_SIGNS), bool)
    for _ in range(500):
        odds = np.exp(rows @ weights) * offered
        chance = odds / odds.sum(axis=1, keepdims=True)
        mean = np.einsum("nc,ncf->nf", chance, rows)
        slope = share @ (mean - np.einsum("nc,ncf->nf", chosen, rows)) + penalty @ weights
        flat = rows.reshape(-1, len(_SIGNS))
        curve = (flat.T * (share[:, None] * chance).ravel()) @ flat - (mean.T * share) @ mean
        step = np.linalg.solve((curve + penalty)[np.ix_(free, free)], slope[free])
        weights[free] -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-4:
            if (weights * _SIGNS).min() >= 0:
                return weights
            worst = (weights * _SIGNS).argmin()
            weights[worst], free[worst] = 0, False
    raise SystemExit("Training did not converge. Raise PENALTY.")


def _weight(case: Case) -> int:
    return LABELLED if case.kind == "labelled" else 1


def _scores(case: Case, features: dict[str, float], bias: float) -> list[float]:
    return (case.features @ list(features.values()) + bias).tolist() if len(case.right) else []


def _result(case: Case, picked: int | None) -> str:
    if picked is None:
        return "missed" if case.is_present else "absent"
    return "right" if case.right[picked] else "wrong"


def leave_one_out(known: list[Case]) -> tuple[dict[str, Weights], dict[str, Counter]]:
    """The model trained without each app, and how those do on their apps' cases, by kind."""
    folds, tally = {}, defaultdict(Counter)
    for app in sorted({case.app for case in known}):
        model = folds[app] = train([case for case in known if case.app != app])
        for case in (case for case in known if case.app == app):
            picked = model.pick(_scores(case, model.features, model.bias))
            tally[case.kind][_result(case, picked)] += 1
    return folds, tally


def main(data: Path) -> None:
    known = list(cases(data))
    folds, tally = leave_one_out(known)
    WEIGHTS.write_text(
        HEADING + yaml.safe_dump(train(known).model_dump(), sort_keys=False), "utf-8"
    )
    updated = sorted({case.app for case in known if case.kind == "labelled"})
    lines = (f"  {json.dumps(app)}: {folds[app].model_dump_json()}" for app in updated)
    FOLDS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(json.dumps({"cases": len(known), "left_out": tally}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
