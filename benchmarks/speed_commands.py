"""Time each command and the Python API on a small input and a large one. Prints JSON last.

Small is a memory of 5 workflows and runs of 3 episodes. Large is 5,000 and 2,000. Two workflows
were learned on the simulated phone, and the others are written with two of their controls each.
Episodes are those of a form on a stand-in device, without pictures. `export` needs pictures, so it
gets a tenth as many copies of two episodes on the simulated phone.

A command is a new process, and gets its own copy of the memory. A call of the API is timed in this
process, where the first run also pays for imports. The figures are CPU seconds of one run, which
leave out the phone's work and the waits for it. Commands that need a person, a model or Android's
SDK are not timed.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))  # For the tests' toy app.

from speed_growth import SUITE, StandIn
from speed_memory import PHRASES
from speed_rig import Rig
from speed_start import with_bytecode

import magnet
from magnet.device.demo import save_demo
from magnet.memory import Memory, Target, Variant, Workflow
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.lines import Line, write
from magnet.memory.workflows.pattern import Slot
from magnet.runner.agent import SuiteTask
from magnet.runner.runs.folder import EPISODES
from magnet.runner.terminal import set_up_logging
from tests.policies.toy import Form, Hand

LEARNED = ["wifi_off", "add_contact"]
LIMIT = 300  # seconds
# Each {name} is a path among the inputs.
COMMANDS = (
    "--help",
    "--version",
    "doctor --device {phone}",
    "run 'Turn wifi off.' --device {phone}",
    "run 'Turn wifi off.' --device {phone} --out {added_to}",
    "run 'Order a pizza for tonight.' --device {phone}",
    "run task_1 name=Bo --device {phone}",
    "run 'Turn wifi off.' --device {phone} --workflows {functions}",
    "sweep starter --tasks wifi_off --device {phone}",
    "evolve starter --tasks wifi_off --iterations 1 --device {phone}",
    "mcp --device {phone}",
    "eval recall {demo}",
    "memory list",
    "memory list --json",
    "memory list --targets",
    "memory list --clusters",
    "memory stats",
    "memory show task_1",
    "memory show --page {new}.html",
    "memory history",
    "memory edit task_1",
    "memory approve task_1",
    "memory forget task_1",
    "memory export {new} --only task_1",
    "memory export {new}.zip",
    "memory import {demo}",
    "memory import {functions}",
    "memory import {pack} --memory {new}",
    "report {sweep}",
    "compare {sweep} {other_sweep} --out {new}",
    "export {pictured} --out {new}",
    "prune {runs} --max-size 1KB --dry-run",
)


@dataclass(frozen=True)
class Inputs:
    """They are made once, and are found again in the same folder."""

    folder: Path
    workflows: int
    episodes: int

    def __getitem__(self, name: str) -> Path:
        return self.folder / name

    def make(self, rig: Rig) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self._make_memory(rig)
        save_demo(rig.shown(rig.starter, "change_number"), self["demo"])
        self["functions"].mkdir()
        for n in range(self.workflows // 5):
            words = f'"""Also {PHRASES[n % len(PHRASES)]} {n} for {{name}}."""'
            source = f'def own_{n}(name: str) -> None:\n    {words}\n    fill("Name", name)\n'
            (self["functions"] / f"own_{n}.py").write_text(source)
        self["suite.yaml"].write_text(SUITE)
        self._make_runs()
        self._make_pictured_run(rig)

    def _make_memory(self, rig: Rig) -> None:
        memory = rig.taught(rig.starter, LEARNED, self["memory"])
        Hand(Form("Note")).tap("New record").type("Note", "N1").tap("Save").teach(memory, "Note N1")
        known = [memory.target(id) for w in memory.workflows() for id in w.target_ids()]
        with memory.writing("benchmark") as writer:
            for n in range(self.workflows - len(LEARNED) - 1):
                text, lines = f"{PHRASES[n % len(PHRASES)]} {n}", []
                for id in f"{n}a", f"{n}b":
                    look = known[(n + len(lines)) % len(known)].variants[0].look
                    variant = Variant(id=id, look=look.model_copy(update={"package": f"a{n % 97}"}))
                    writer.put_target(Target(id=id, description=text, variants=(variant,)))
                    lines.append(Line("tap", ((look.label,),), cue=Cue(verb="tap", target=id)))
                source, cues = write(f"task_{n}", (f"{text} for ", Slot(name="name")), lines)
                writer.put_workflow(
                    Workflow(id=f"w{n}", source=source, cues=cues, goal=text, standing="checked")
                )
        memory.embed()
        memory.close()

    def _make_runs(self) -> None:
        memory = self["notes"]
        with Memory(memory) as notes:
            Hand(Form("Note")).tap("New record").type("Note", "N1").tap("Save").teach(
                notes, "Note N1"
            )
        self.sweep(self["sweep"])
        shutil.copytree(self["sweep"], self["other_sweep"])
        with magnet.Agent(StandIn(), memory=memory) as agent:
            episode = agent.run("Note N2", out=self["added_to"]).folder
        for n in range(self.episodes):
            shutil.copytree(self["added_to"], self["runs"] / f"run-{n}")
        for n in range(2, self.episodes + 1):
            shutil.copytree(episode, self["added_to"] / EPISODES / f"{n:04}")

    def _make_pictured_run(self, rig: Rig) -> None:
        """Two episodes take turns, so that no picture is still cached when it comes again."""
        with magnet.Agent(rig.phone, memory=self["memory"], learn=False) as agent:
            tasks = (SuiteTask("starter", name) for name in LEARNED)
            episodes = [agent.run_task(task, self["pictured"]).folder for task in tasks]
        for n in range(3, self.episodes // 10 + 1):
            shutil.copytree(episodes[(n + 1) % 2], self["pictured"] / EPISODES / f"{n:04}")

    def sweep(self, out: Path) -> None:
        settings = {"device": StandIn(), "memory": self["notes"], "repeats": self.episodes}
        with redirect_stderr(StringIO()):
            magnet.sweep(self["suite.yaml"], out=out, **settings)


def cpu_seconds(call: Callable[[], object]) -> float:
    """Of this process, and of those that it starts and waits for."""
    before = sum(psutil.Process().cpu_times()[:4])
    call()
    return round(sum(psutil.Process().cpu_times()[:4]) - before, 2)


def time_command(command: str, inputs: Inputs, rig: Rig) -> float | None:
    """None if it does not finish in time."""
    scratch = rig.new_folder()
    memory = shutil.copytree(inputs["memory"], scratch / "memory")
    names = "added_to", "functions", "demo", "pack", "sweep", "other_sweep", "runs", "pictured"
    paths = {name: inputs[name] for name in names}
    paths |= {"new": scratch / "new", "phone": rig.phone.info.serial}
    environment = with_bytecode(rig.folder / "bytecode") | {
        "MAGNET_MEMORY": str(memory),
        "XDG_DATA_HOME": str(scratch),
        "VISUAL": "true",
    }

    def run(words: list[str]) -> None:
        args = [sys.executable, "-m", "magnet", *(word.format_map(paths) for word in words)]
        done = subprocess.run(
            args, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=LIMIT
        )
        if done.returncode > 1:  # 1 is for a goal that is not done.
            raise RuntimeError(f"magnet {command} failed:\n{done.stderr.decode()}")

    try:
        if "{pack}" in command and not inputs["pack"].exists():
            run(["memory", "export", "{pack}"])
        return cpu_seconds(lambda: run(shlex.split(command)))
    except subprocess.TimeoutExpired:
        return None
    finally:
        shutil.rmtree(scratch)


def calls(inputs: Inputs, rig: Rig) -> dict[str, Callable[[], object]]:
    """In an order in which they can be made."""
    folder = shutil.copytree(inputs["memory"], rig.new_folder() / "memory")
    agent = rig.enter_context(magnet.Agent(StandIn(), memory=folder))
    memory = rig.enter_context(Memory(folder))
    step = next(s for s in rig.shown(rig.starter, "add_contact").steps if s.action.point)
    target = magnet.Target.at(step.screen, *step.action.point)
    dump = sorted(inputs["demo"].glob("*.xml"))[1]
    return {
        "Agent()": lambda: magnet.Agent(StandIn(), memory=folder).close(),
        "agent.run": lambda: agent.run("Note N3", out=rig.new_folder()),
        "agent.run, again": lambda: agent.run("Note N4", out=rig.new_folder()),
        "agent.call": lambda: agent.call("task_1", name="Bo"),
        "memory.stats": memory.stats,
        "memory.workflows": lambda: list(memory.workflows()),
        "memory.workflows_near": lambda: memory.workflows_near("Print the receipt."),
        "Screen.load": lambda: magnet.Screen.load(dump),
        "Target.find": lambda: target.find(step.screen),
        "sweep": lambda: inputs.sweep(rig.new_folder()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workflows", type=int, default=5000, help="in the large memory")
    parser.add_argument("--episodes", type=int, default=2000, help="in the large runs")
    parser.add_argument("--only", nargs="+", default=[""], help="the rows that hold such a text")
    parser.add_argument("--inputs", type=Path, help="keep the inputs here, and use them again")
    args = parser.parse_args()
    set_up_logging()

    rows: dict[str, list[float | None]] = {}
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder), 0, None) as rig:
        kept = args.inputs or rig.new_folder()
        sizes = (5, 3), (args.workflows, args.episodes)
        both = [Inputs(kept / f"{many}-{long}", many, long) for many, long in sizes]
        for inputs in both:
            if not inputs["pictured"].exists():
                inputs.make(rig)
        small, large = (calls(inputs, rig) for inputs in both)
        rig.phone.close()  # The commands take the phone for themselves.

        def add(name: str, seconds: list[float | None]) -> None:
            rows[name] = seconds
            print(*(f"{each if each is not None else 'over':>7}" for each in seconds), name)

        print(f"{'small':>7} {'large':>7} CPU seconds")
        for command in COMMANDS:
            if any(text in f"magnet {command}" for text in args.only):
                time_command(command, both[0], rig)  # It fills the caches.
                add(f"magnet {command}", [time_command(command, inputs, rig) for inputs in both])
        for name in small:
            if any(text in name for text in args.only):
                add(name, [cpu_seconds(small[name]), cpu_seconds(large[name])])
    setting = {"device": "simulated phone, or a stand-in", "model": "none", "sizes": sizes}
    print(json.dumps({**setting, "cpu_seconds": rows}))


if __name__ == "__main__":
    main()
