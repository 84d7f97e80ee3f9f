"""Have a model write functions for some tasks, and keep them so that a figure can be repeated.

FOLDER is a suite's folder under `recall.py --out`, with its demonstrations and memory. Each task's
workflow goes through `magnet memory improve`'s code, and what passes the check is kept in
`model-written/SUITE/TASK.py`. `recall.py --written` puts those through the same code again.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from magnet.device import InputError
from magnet.device.demo import load_demo
from magnet.memory import Memory, Workflow
from magnet.policies.learning import improve
from magnet.runner.episode.policies import Models
from magnet.runner.settings import load_settings

KEPT = Path(__file__).with_name("model-written")
LABEL = "# Model-written, from scripted demonstrations. Nobody has edited it.\n"


@dataclass(frozen=True)
class Kept:
    """An author that says again what the model said."""

    source: str

    def write(self, recordings, draft, objection) -> str | None:
        return None if objection(self.source) else self.source


def add_kept(folder: Path) -> None:
    tasks = {demo.name.rpartition("-")[0] for demo in (folder / "demos").iterdir()}
    with Memory(folder / "memory") as memory:
        for path in sorted(p for p in (KEPT / folder.name).glob("*.py") if p.stem in tasks):
            _improved(memory, folder, path.stem, Kept(path.read_text("utf-8").removeprefix(LABEL)))


def _improved(memory: Memory, folder: Path, task: str, author) -> Workflow | None:
    """The workflow that holds most of the task's demonstrations is the model's draft."""
    demos = (path for path in (folder / "demos").iterdir() if path.name.rpartition("-")[0] == task)
    goals = {load_demo(path).goal for path in demos}
    kin = {w.id: w for goal in goals for w in memory.workflows_fitting(goal) if w.author != "model"}

    def rank(id: str) -> tuple[int, str]:
        return sum(one.goal in goals for one in memory.recordings(id)), kin[id].source

    try:
        return improve(memory, max(kin, key=rank), author) if kin else None
    except InputError as error:
        print(f"{task}: {error}", file=sys.stderr)
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--tasks", required=True, help="as A,B")
    args = parser.parse_args()
    models = Models.open(load_settings(model=args.model, look_ahead="off"))
    (kept := KEPT / args.folder.name).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, Memory(args.folder / "memory") as taught:
        memory = taught.copy_to(Path(scratch) / "memory")
        for task in args.tasks.split(","):
            if written := _improved(memory, args.folder, task, models.author()):
                (kept / f"{task}.py").write_text(LABEL + written.source, "utf-8")
        memory.close()
    print(f"{models.spend().calls} model calls")


if __name__ == "__main__":
    main()
