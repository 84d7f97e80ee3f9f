"""Offer real commands to a memory of other tasks, and list those that would start a workflow.

COMMANDS has one on each line. Whether each that is listed was meant is for the reader to judge.
Prints JSON last.
"""

import argparse
import json
import statistics
import tempfile
from datetime import datetime
from pathlib import Path
from time import perf_counter

from magnet.device import InputError
from magnet.device.demo import load_demo
from magnet.memory import Memory, Workflow
from magnet.policies.goals.context import Context
from magnet.policies.goals.tasks import tasks_of
from magnet.policies.learning import learn_trajectory
from magnet.policies.recall.follower import Follower
from magnet.policies.recall.knowledge import program_of


def would_start(memory: Memory, goal: str, now: datetime) -> list[Workflow]:
    """The ways to do the goal's first task, whatever the screen shows."""
    try:
        ways = next(iter(tasks_of(memory, goal, Context.of(goal, now))), [])
    except InputError:
        return []
    followers = (Follower(program_of(one, memory, now), memory, goal) for one in ways)
    return [
        follower.workflow
        for follower in followers
        if follower.can_start and not follower.workflow.review
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", type=Path)
    parser.add_argument("--demos", type=Path, help="a folder with demos at any depth, to learn")
    parser.add_argument("--memory", type=Path, help="learn them here, or use what it holds")
    args = parser.parse_args()
    commands = list(filter(str.strip, args.commands.read_text("utf-8").splitlines()))
    started, seconds = 0, []
    with tempfile.TemporaryDirectory() as scratch, Memory(args.memory or scratch) as memory:
        for file in sorted(args.demos.rglob("demo.json")) if args.demos else ():
            learn_trajectory(memory, str(file), load_demo(file.parent), (), "vouched")
        for command in commands:
            began = perf_counter()
            workflows = would_start(memory, command, datetime(2024, 3, 6))
            seconds.append(perf_counter() - began)
            if workflows:
                started += 1
                print(f"{command!r} starts “{workflows[0].title}”", flush=True)
        times = {"median_ms": 1000 * statistics.median(seconds), "most_ms": 1000 * max(seconds)}
        size = {"workflows": memory.stats().workflows, "commands": len(commands)}
        print(json.dumps({**size, "started": started, **times}))


if __name__ == "__main__":
    main()
