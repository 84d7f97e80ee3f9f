"""What a large memory costs: each query, and the way to a run's first action.

It holds targets without patches, and a tenth as many workflows. Queries use the real encoder, whose
time is included. Embedding every entry would take minutes, so entries are scattered around the real
vectors of 1,000 phrases.

`open_growth` is the median of three `magnet run` processes for each memory. Recall loads neither
the encoder nor an index, so a figure below 1 is noise. A new goal for a scripted model loads both.
"""

import itertools
import os
import random
import subprocess
import sys
import time
from functools import cache
from statistics import median

import numpy as np
import psutil
from speed_rig import SHOWN_SEED, Measured, Rig, resident_mb, timed
from speed_steps import BareScript

from magnet.memory import Appearance, Memory, Target, Variant, Workflow
from magnet.memory.search.encoder import Vectors, default_encoder
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.lines import Line, write
from magnet.memory.workflows.pattern import Slot
from magnet.runner.episode.events import LOG
from magnet.runner.phones import SIM, open_phone
from tests.scripted_endpoint import ScriptedEndpoint, act

VERBS = "open delete share rename search sort archive print star download"
THINGS = "note photo contact message alarm playlist recipe event folder receipt"
PLACES = "menu toolbar list dialog drawer sheet tab card header footer"
PHRASES = [
    f"{verb} the {thing} in the {place}"
    for verb, thing, place in itertools.product(*map(str.split, (VERBS, THINGS, PLACES)))
]
QUERIES = [f"tap to {phrase}" for phrase in random.Random(0).sample(PHRASES, 200)]
NEEDED = "wifi_off"
STARTS = 3


def retrieval_share(rig: Rig) -> Measured:
    """The slowest kind of query, against the bare script's steps on the starter tasks."""
    memory, vectors = _large(rig)
    kinds = (memory.workflows_fitting, memory.workflows_near, memory.targets_near)
    memory.embed()
    script, names = BareScript(rig.phone.info.serial), list(rig.starter.tasks)
    bare, steps, seconds = 0.0, 0, {kind.__name__: [] for kind in kinds}
    for turn, name in enumerate(names):
        shown = rig.shown(rig.starter, name).steps
        with rig.solving(rig.starter.tasks[name](SHOWN_SEED)):
            bare += timed(script.play, shown)
        steps += len(shown)
        for query, kind in itertools.product(QUERIES[turn :: len(names)], kinds):
            seconds[kind.__name__].append(timed(kind, query))
    p95 = {kind: float(np.percentile(each, 95)) for kind, each in seconds.items()}
    return max(p95.values()) / (bare / steps), {
        "entries": rig.entries,
        **{f"{kind}_p95_ms": 1000 * each for kind, each in p95.items()},
        "bare_step_ms": 1000 * bare / steps,
        "median_ms": 1000 * max(map(median, seconds.values())),
        "share_of_exact_top_10": _share_of_exact(memory, vectors),
    }


def open_growth(rig: Rig) -> Measured:
    """`magnet run` in a new process: by recall, and with a model on a goal that is new."""
    small, (large, _) = rig.taught(rig.starter, [NEEDED]), _large(rig)
    small.embed()
    large.embed()
    with open_phone(SIM) as phone:
        phone.close()  # The runs take the phone for themselves.
        with ScriptedEndpoint(lambda _: act("wait") | {"goal": ""}) as model:
            ways = {
                "": [rig.shown(rig.starter, NEEDED).goal],
                "_with_model": ["Print the receipt.", "--model=openai:scripted"],
            }
            details = {}
            for way, args in ways.items():
                turns = [
                    [
                        _start([*args, f"--device={phone.info.serial}"], memory, rig, model.url)
                        for memory in (small, large)
                    ]
                    for _ in range(STARTS)
                ]
                (few, few_mb), (many, many_mb) = (
                    (median(seconds for seconds, _ in side), max(mb for _, mb in side))
                    for side in zip(*turns, strict=True)
                )
                details |= {
                    f"open_growth{way}": many / few,
                    f"seconds{way}": many,
                    f"seconds_when_small{way}": few,
                    f"peak_mb{way}": many_mb,
                    f"peak_mb_when_small{way}": few_mb,
                }
    return details.pop("open_growth"), {"entries": rig.entries, **details}


def _start(args: list[str], memory: Memory, rig: Rig, model_url: str) -> tuple[float, int]:
    """Seconds until the first action is in the log, and the most resident megabytes seen."""
    out = rig.new_folder()
    command = [sys.executable, "-m", "magnet", "run", *args, "--no-learn", "--max-steps=1"]
    began, acted, peak = time.perf_counter(), None, 0
    process = psutil.Popen(
        [*command, f"--memory={memory.folder}", f"--out={out}"],
        env=os.environ | {"OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    while process.poll() is None:
        peak = max(peak, resident_mb(process))
        if not acted and any(b'"sent":true' in log.read_bytes() for log in out.glob(f"*/*/{LOG}")):
            acted = time.perf_counter()
        time.sleep(0.01)
    said = process.communicate()[0].decode()
    if acted is None:
        raise RuntimeError(f"The run took no action:\n{said}")
    return acted - began, peak


@cache
def _large(rig: Rig) -> tuple[Memory, Vectors]:
    """Targets, a tenth as many workflows, and the one that is needed. With the targets' vectors."""
    memory, rng = rig.taught(rig.starter, [NEEDED]), np.random.default_rng(0)
    centres = default_encoder().encode(PHRASES)
    texts = [f"{PHRASES[n % len(PHRASES)]} {n}" for n in range(rig.entries)]
    titled = {}
    with memory.writing("benchmark") as writer:
        for n, text in enumerate(texts):
            variant = Variant(id=str(n), look=Appearance(package=f"app{n % 97}", label=text))
            writer.put_target(Target(id=str(n), description=text, variants=(variant,)))
            if n % 10 == 0:
                tap = Line("tap", ((text,),), cue=Cue(verb="tap", target=str(n)))
                source, cues = write(f"task_{n}", (f"{text} for ", Slot(name="name")), [tap])
                workflow = Workflow(
                    id=f"w{n}", source=source, cues=cues, goal=text, standing="checked"
                )
                writer.put_workflow(workflow)
                titled[n] = workflow.title
    vectors = rng.standard_normal((len(texts), centres.shape[1]), np.float32)
    for start in range(0, len(texts), len(centres)):
        block = vectors[start : start + len(centres)]
        block *= rng.uniform(0.005, 0.04, (len(block), 1))
        block += centres[: len(block)]
        block /= np.linalg.norm(block, axis=1, keepdims=True)
        memory.add_vectors(texts[start : start + len(block)], block)
    memory.add_vectors(list(titled.values()), vectors[list(titled)])
    return memory, vectors


def _share_of_exact(memory: Memory, vectors: Vectors) -> float:
    exact = np.argpartition(-(default_encoder().encode(QUERIES) @ vectors.T), 10)[:, :10]
    hits = (
        len({target.id for target in memory.targets_near(query, k=10)} & set(map(str, nearest)))
        for query, nearest in zip(QUERIES, exact, strict=True)
    )
    return sum(hits) / exact.size
