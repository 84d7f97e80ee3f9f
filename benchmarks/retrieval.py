"""Time a large memory's searches, and compare them with an exact scan. Prints JSON last.

Queries use the real encoder. Embedding every entry would take minutes, so entries are scattered
around the real vectors of 1,000 phrases.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from magnet.memory import Look, Memory, Target, Variant, Workflow
from magnet.memory.encoder import default_encoder
from magnet.memory.pattern import Slot
from magnet.memory.steps import Act

VERBS = [
    "open",
    "delete",
    "share",
    "rename",
    "search",
    "sort",
    "archive",
    "print",
    "star",
    "download",
]
THINGS = [
    "note",
    "photo",
    "contact",
    "message",
    "alarm",
    "playlist",
    "recipe",
    "event",
    "folder",
    "receipt",
]
PLACES = ["menu", "toolbar", "list", "dialog", "drawer", "sheet", "tab", "card", "header", "footer"]
PHRASES = [f"{v} the {t} in the {p}" for v, t, p in itertools.product(VERBS, THINGS, PLACES)]
QUERIES = [f"tap to {phrase}" for phrase in random.Random(0).sample(PHRASES, 200)]


def build(folder: Path, entries: int) -> np.ndarray:
    """Store targets, and a tenth as many workflows. Returns the targets' vectors."""
    memory, rng = Memory(folder), np.random.default_rng(0)
    centres = default_encoder().encode(PHRASES)
    texts = [f"{PHRASES[n % len(PHRASES)]} {n}" for n in range(entries)]
    with memory.writing("benchmark") as writer:
        for n, text in enumerate(texts):
            variant = Variant(id=str(n), look=Look(package=f"app{n % 97}", label=text))
            writer.put_target(Target(id=str(n), description=text, variants=(variant,)))
            if n % 10 == 0:
                workflow = Workflow(
                    id=f"w{n}",
                    title=text,
                    goal=text,
                    pattern=(f"{text} for ", Slot(name="name")),
                    steps=(Act(action_type="click", target=str(n)),),
                    standing="checked",
                )
                writer.put_workflow(workflow)
    vectors = rng.standard_normal((entries, centres.shape[1]), np.float32)
    for start in range(0, entries, len(centres)):
        block = vectors[start : start + len(centres)]
        block *= rng.uniform(0.005, 0.04, (len(block), 1))
        block += centres[: len(block)]
        block /= np.linalg.norm(block, axis=1, keepdims=True)
        memory.add_vectors(texts[start : start + len(block)], block)
    memory.close()
    return vectors


def measure(folder: Path) -> dict[str, object]:
    """Runs in a fresh process, as a user's run would."""

    def milliseconds(call, *args):
        start = time.perf_counter()
        call(*args)
        return round((time.perf_counter() - start) * 1000, 2)

    def p95(call):
        return round(float(np.percentile([milliseconds(call, q) for q in QUERIES], 95)), 2)

    memory = Memory(folder)
    figures = {
        "open_and_first_recall_ms": milliseconds(
            lambda: (memory.workflows_fitting(f"{PHRASES[0]} 0 for Ada"), memory.target("0"))
        ),
        "workflows_fitting_p95_ms": p95(memory.workflows_fitting),
        "first_search_ms": milliseconds(memory.targets_near, QUERIES[0]),
        "targets_near_p95_ms": p95(memory.targets_near),
        "workflows_near_p95_ms": p95(memory.workflows_near),
        "found": [[int(t.id) for t in memory.targets_near(q, k=10)] for q in QUERIES],
    }
    status = Path("/proc/self/status")  # getrusage would report the parent's peak
    peak = status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else None
    return {**figures, "peak_mb": peak and int(peak) // 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure)))
        return
    with tempfile.TemporaryDirectory() as folder:
        vectors = build(Path(folder), args.entries)
        child = subprocess.check_output([sys.executable, __file__, "--measure", folder])
    figures = json.loads(child)
    exact = np.argsort(-(default_encoder().encode(QUERIES) @ vectors.T), axis=1)[:, :10]
    hits = [len(set(a) & set(b)) for a, b in zip(figures.pop("found"), exact.tolist(), strict=True)]
    figures["share_of_exact_top_10"] = sum(hits) / exact.size
    print(json.dumps({"entries": args.entries, **figures}))


if __name__ == "__main__":
    main()
