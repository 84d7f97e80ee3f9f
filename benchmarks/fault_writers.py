"""Kill processes while they write to a memory, and let several write at once."""

import multiprocessing
import random
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from magnet.memory import Memory, Use

_TABLES = {
    "workflows": "id",
    "targets": "id",
    "variants": "target || '/' || id",
    "origins": "name",
}
_AT_ONCE = 4


def entries(memory: Memory) -> set[str]:
    """Read with SQL alone. A file that fails SQLite's own check holds nothing."""
    with memory.database.reading() as db:
        if db.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            return set()
        return {
            f"{table} {row[0]}"
            for table, key in _TABLES.items()
            for row in db.execute(f"SELECT {key} FROM {table}")
        }


def _write(folder: Path, name: str, count: int, pipe: Connection) -> None:
    """Each transaction adds a workflow and a target with its patch. The pipe hears of both ends."""
    with Memory(folder) as memory:
        workflow = memory.workflows_from("add_contact")[0]
        target = memory.target(workflow.target_ids()[0])
        for number in range(count):
            id = f"{name}-{number}"
            with memory.writing(id) as writer:
                pipe.send(None)
                writer.put_workflow(workflow.model_copy(update={"id": id}))
                writer.put_target(target.model_copy(update={"id": id}))
                writer.record_uses([Use(bank="procedural", id=workflow.id)], passed=True)
            pipe.send(id)


def _start(folder: Path, name: str, count: int) -> tuple[multiprocessing.Process, Connection]:
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if forks else "spawn")
    if forks:
        context.set_forkserver_preload([name for name in sys.modules if name.startswith("magnet")])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_write, args=(folder, name, count, theirs))
    process.start()
    theirs.close()
    return process, ours


def _heard(pipe: Connection) -> list[str | None]:
    messages = []
    with pipe, suppress(EOFError):
        while True:
            messages.append(pipe.recv())
    return messages


def _lost(folder: Path, known: set[str], committed: list[str]) -> int:
    """What was there or was acknowledged and is gone, and the missing parts of any half write."""
    with Memory(folder) as memory:
        found = entries(memory)
    begun = {entry.split()[1].partition("/")[0] for entry in found - known}
    owed = {f"{t} {id}" for id in {*committed, *begun} for t in ("workflows", "targets", "origins")}
    return len((known | owed) - found)


def kill_writers(folder: Path, kills: int, rng: random.Random) -> dict[str, int]:
    """Only a kill that lands between a transaction's first statement and its end is counted."""
    with Memory(folder) as memory:
        known = entries(memory)
    committed: list[str] = []
    landed = started = lost = 0
    while landed < kills:
        started += 1
        process, pipe = _start(folder, f"killed{started}", 10**9)
        messages, began = [pipe.recv()], time.monotonic()
        messages += [pipe.recv(), pipe.recv()]
        time.sleep(rng.uniform(0, time.monotonic() - began))  # Anywhere in a write as long as that.
        process.kill()
        process.join()
        messages += _heard(pipe)
        landed += messages[-1] is None
        committed += filter(None, messages)
        lost = max(lost, _lost(folder, known, committed))
    return {"kills": landed, "committed": len(committed), "lost": lost}


def share(folder: Path, each: int) -> dict[str, int]:
    """Every write is owed here, and so is every use that it counted."""

    def uses() -> int:
        with Memory(folder) as memory, memory.database.reading() as db:
            return db.execute(
                "SELECT count FROM workflows WHERE origin = 'add_contact'"
            ).fetchone()[0]

    with Memory(folder) as memory:
        known = entries(memory)
    names, before = [f"sharer{number}" for number in range(_AT_ONCE)], uses()
    for process, pipe in [_start(folder, name, each) for name in names]:
        _heard(pipe)
        process.join()
    owed = [f"{name}-{number}" for name in names for number in range(each)]
    lost = _lost(folder, known, owed) + abs(before + len(owed) - uses())
    return {"processes": _AT_ONCE, "writes": len(owed), "lost": lost}
