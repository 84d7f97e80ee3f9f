"""The kept memory's file on its way to today's format."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from magnet.device import Fault, InputError
from magnet.memory import Appearance, Memory
from magnet.memory.store import database, schema
from magnet.memory.store.migration import upgrade
from magnet.memory.store.migration.steps import OldWorkflow
from magnet.memory.store.migration.translation import translate
from magnet.memory.targets.traits import Traits
from magnet.memory.workflows.sandbox import check_types

STORED = Path(__file__).with_name("stored") / "memory"
COUNTED = "SELECT id, origin, created, last_used, count, failures, stale, standing FROM workflows"
UNTOUCHED = ("counters", "origins", "targets", "variants", "repairs", "transitions", "typed_values")
OPEN = "import sys; from magnet.memory import Memory; print(len(Memory(sys.argv[1]).workflows()))"
DIE = "import os; from magnet.memory import Writer; Writer.note_goal = lambda *_: os._exit(9); "


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "memory")


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def start(code, folder):
    return subprocess.Popen([sys.executable, "-c", code, folder], stdout=subprocess.PIPE, text=True)


def assert_upgraded(folder):
    old, new = STORED / schema.FILE_NAME, folder / schema.FILE_NAME
    for query in COUNTED, *(f"SELECT * FROM {table}" for table in UNTOUCHED):
        assert rows(new, query) == rows(old, query)
    assert rows(new, "SELECT count(*) FROM versions") == rows(old, "SELECT count(*) FROM workflows")
    for query in "SELECT * FROM workflows", "PRAGMA user_version":
        assert rows(folder / schema.BACKUP_NAME, query) == rows(old, query)
    assert {path.name for path in folder.iterdir()} == {schema.FILE_NAME, schema.BACKUP_NAME}


def test_all_is_kept_in_the_tables_of_a_new_memory(folder, tmp_path):
    with Memory(folder) as memory, Memory(tmp_path / "new") as new:
        for workflow in memory.workflows():
            check_types(workflow, lambda name: None)
        assert [w.goal for w in memory.workflows() if w.review] == ["Remove the newest file"]
        with new.writing("run"):
            assert (memory.database.backup, new.database.backup) == (
                folder / schema.BACKUP_NAME,
                None,
            )
    assert_upgraded(folder)
    columns = (
        "SELECT m.name, c.name, c.type FROM sqlite_master m"
        " LEFT JOIN pragma_table_info(m.name) c ORDER BY m.name, c.cid"
    )
    assert rows(memory.database.path, columns) == rows(new.database.path, columns)


def test_processes_that_open_it_at_once_upgrade_it_once(folder):
    readers = [start(OPEN, folder) for _ in range(3)]
    assert {reader.communicate()[0] for reader in readers} == {"35\n"}
    assert_upgraded(folder)


def test_a_process_that_dies_halfway_leaves_the_old_format(folder):
    with start(DIE + OPEN, folder) as dying:
        assert dying.wait() == 9
    assert rows(folder / schema.FILE_NAME, "PRAGMA user_version") == [(1,)]
    Memory(folder).stats()
    assert_upgraded(folder)


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_one_that_cannot_be_written_is_read_from_a_copy(folder, monkeypatch, locked):
    def refuse(path):
        raise PermissionError

    if locked == "file":  # Permissions would not stop root.
        plain = database.connect
        monkeypatch.setattr(database, "connect", lambda path: only_reading(plain(path)))
    else:
        monkeypatch.setattr(upgrade, "_back_up", refuse)
    with Memory(folder) as memory:
        assert len(memory.workflows_fitting("Remove y.txt")) == 1
        with pytest.raises(Fault, match="permissions"), memory.writing("run"):
            pass
    assert [path.read_bytes() for path in folder.iterdir()] == [
        (STORED / schema.FILE_NAME).read_bytes()
    ]


def only_reading(connection):
    connection.execute("PRAGMA query_only = ON")
    return connection


def test_a_damaged_workflow_is_named_and_nothing_changes(folder):
    with closing(sqlite3.connect(folder / schema.FILE_NAME)) as db, db:
        db.execute("UPDATE workflows SET body = '{}' WHERE rowid = 3")
    with pytest.raises(InputError, match="damaged workflow"):
        Memory(folder).stats()
    assert rows(folder / schema.FILE_NAME, "PRAGMA user_version") == [(1,)]


def tap(target, by="fixed", **more):
    return {"kind": "act", "action_type": "click", "target": target, "choices": [{"by": by}]} | more


def translated(pattern, *steps):
    files = (Traits(label="cache.tmp", listed=True), Traits(label="Files"))
    looks = {
        "row": Appearance(label="cache.tmp", listed=True, neighbours=files),
        "unread": Appearance(label="Unread"),
        "delete": Appearance(label="Delete", neighbours=files),
    }
    old = {"id": "x", "title": "", "goal": "", "standing": "vouched"}
    old = OldWorkflow.model_validate_json(json.dumps(old | {"pattern": pattern, "steps": steps}))
    (workflow,) = translate([old], lambda id: [looks[id]] if id else [])
    check_types(workflow, lambda name: None)
    return workflow


DELETE = tap("delete", harm="deletes")
DELETE_ALL = {"kind": "loop", "over": "rows", "steps": [tap("row", "every"), DELETE]}
TAP_ALL = {"kind": "loop", "over": "rows", "steps": [tap("row", "every")]}


@pytest.mark.parametrize(
    ("goal", "steps", "reason"),
    [
        ("Delete all the files", [DELETE_ALL], None),
        ("Delete all the .tmp files", [DELETE_ALL], "tmp"),
        ("Open all unread files", [TAP_ALL], "unread"),
        ("Open all unread files", [tap("unread"), TAP_ALL], None),
        ("Delete the file", [tap("row"), DELETE], "a row that the goal does not name"),
        ("Delete cache.tmp", [tap("row"), DELETE], None),
        ("Delete cache.tmp if it is empty", [tap("row"), DELETE], "if"),
    ],
)
def test_one_that_may_do_more_than_its_goal_waits_for_review(goal, steps, reason):
    workflow = translated([goal], *steps)
    assert reason in workflow.review if reason else workflow.review is None
    assert workflow.standing == "vouched"


def test_a_value_elsewhere_does_not_account_for_the_kind_of_row():
    opening = {"kind": "act", "action_type": "input_text", "texts": [[{"slot": "folder"}]]}
    pattern = ["Delete all the .tmp files in ", {"name": "folder"}]
    assert "tmp" in translated(pattern, opening, DELETE_ALL).review


def test_a_date_that_was_typed_as_the_goal_spelled_it_stays_text():
    typing = {"kind": "act", "action_type": "input_text", "texts": [[{"slot": "date"}]]}
    workflow = translated(["Note ", {"name": "date", "kind": "date"}], typing)
    assert workflow.function.signature == "note(day: str)"


def test_a_step_that_needs_an_unexplained_read_is_asked_for_too():
    read = {"kind": "read", "name": "text", "target": "row", "choices": [{"by": "unproved"}]}
    answer = {"kind": "act", "action_type": "answer", "texts": [[{"slot": "text"}]]}
    assert len(translated(["Which is it?"], read, answer).holes) == 2
