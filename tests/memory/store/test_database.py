import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from magnet.device import Fault, InputError
from magnet.memory import Memory
from magnet.memory.store import catalog, schema
from tests.memory.samples import teach, workflow

WRITER = """
import sys
from magnet.memory import Memory, Use
from tests.memory.samples import workflow
memory, name = Memory(sys.argv[1]), sys.argv[2]
for n in range(int(sys.argv[3])):
    with memory.writing(f"{name}-{n}") as writer:
        writer.put_workflow(workflow("shared"))
        for half in "ab":
            writer.put_workflow(workflow(f"{name}-{n}-{half}", f"Task {name} {n} "))
        writer.record_uses([Use(bank="procedural", id="shared")], passed=True)
    assert len(memory.workflows_fitting(f"Task {name} {n} ")) >= 2
    print(f"{name}-{n}", flush=True)
"""


def start_writer(folder, name, count):
    command = [sys.executable, "-c", WRITER, folder, name, str(count)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3]
    )


def assert_whole(folder, acknowledged):
    memory = Memory(folder)
    stats = memory.stats()
    assert all(memory.has_workflow(f"{name}-{half}") for name in acknowledged for half in "ab")
    assert stats.workflows == 2 * stats.origins + 1
    assert catalog.workflows(memory, "shared")[0].retention.count == stats.origins + 1
    with memory.database.reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_four_processes_create_and_share_one_memory(tmp_path):
    writers = [start_writer(tmp_path / "new", name, 15) for name in "pqrs"]
    acknowledged = [name for writer in writers for name in writer.communicate()[0].split()]
    assert len(acknowledged) == 60
    assert_whole(tmp_path / "new", acknowledged)


def test_a_killed_writer_loses_nothing_that_it_had_committed(tmp_path):
    acknowledged, rng = [], random.Random(0)
    for name in "pqrs":
        with start_writer(tmp_path, name, 10**6) as writer:
            acknowledged.append(writer.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.05))
            writer.kill()
            acknowledged += writer.stdout.read().split()
        assert_whole(tmp_path, acknowledged)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "format 3.*Upgrade magnet"),
        ("CREATE TABLE theirs (x)", "another program's database"),
        (None, "damaged or is not a memory"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_alone(tmp_path, statement, message):
    path = tmp_path / schema.FILE_NAME
    if statement:
        with closing(sqlite3.connect(path)) as db:
            db.execute(statement)
    else:
        path.write_bytes(b"not a database" * 99)
    before = path.read_bytes()
    for attempt in Memory.workflows, teach:
        with pytest.raises(InputError, match=message):
            attempt(Memory(tmp_path))
    assert path.read_bytes() == before


def test_naming_the_file_instead_of_its_folder_says_so(tmp_path):
    teach(Memory(tmp_path))
    with pytest.raises(InputError, match="Name the memory's folder"):
        Memory(tmp_path / schema.FILE_NAME).workflows()


def test_a_full_disk_is_a_fault_and_changes_nothing(tmp_path):
    memory = Memory(tmp_path)
    teach(memory)
    digest = memory.digest()
    with memory.database.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Fault, match="free space"), memory.writing("run") as writer:
        writer.put_workflow(workflow("large", value="x" * 100_000))
    assert memory.digest() == digest


def test_readers_pass_an_open_writer_and_a_second_writer_gives_up(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "LOCK_WAIT_SECONDS", 0.05)
    teach(Memory(tmp_path))
    with Memory(tmp_path).writing("slow") as writer:
        writer.put_workflow(workflow("pending"))
        assert Memory(tmp_path).stats().workflows == 1
        with pytest.raises(Fault, match="Another process"):
            teach(Memory(tmp_path))


def test_an_inner_block_that_fails_is_undone_alone(tmp_path):
    memory = Memory(tmp_path)
    with memory.writing("outer") as outer:
        outer.put_workflow(workflow("kept"))
        with pytest.raises(KeyError), memory.writing("inner") as inner:
            inner.put_workflow(workflow("lost"))
            raise KeyError
    assert [one.id for one in memory.workflows()] == ["kept"] and not memory.has("inner")
