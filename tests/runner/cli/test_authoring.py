"""Editing, importing and rolling back functions, from the command line."""

import shlex
import sys

import pytest

from magnet.memory.store import catalog
from tests.memory.samples import teach
from tests.runner.cli.test_memory import demo
from tests.scripted_endpoint import ScriptedEndpoint

MAIL = '''
def open_mail() -> None:
    open_app("Mail")


def write_to(name: Name) -> None:
    """Write to {name}."""
    open_mail()
    fill("To", name)
'''


@pytest.fixture
def editor(monkeypatch, tmp_path):
    """Sets an editor that replaces some text, and fails unless the stub file lies beside it."""
    script = tmp_path / "my editor.py"
    script.write_text(
        "import pathlib, sys\n"
        "old, new, status, file = *sys.argv[1:4], pathlib.Path(sys.argv[4])\n"
        "assert file.with_name('__builtins__.pyi').is_file()\n"
        "file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))\n"
        "sys.exit(int(status))\n"
    )

    def replacing(old, new, status=0):
        command = [sys.executable, str(script), old, new, str(status)]
        monkeypatch.setenv("VISUAL", shlex.join(command))

    return replacing


def saved(folder, text, name="mail.py"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def hold(memory, id="call"):
    with memory.writing("run") as writer:
        writer.put_workflow(memory.workflow(id).model_copy(update={"review": "no step tests “if”"}))


def test_an_edit_is_a_vouched_version_that_keeps_its_targets(magnet, memory, editor):
    target = teach(memory, standing="checked")
    hold(memory)
    editor('fill("", name)', 'fill("", name)\n    fill("PIN", secret("MY_PIN"))')
    assert magnet("edit", "call", "--json")["changed"]
    now = memory.workflow("call")
    assert (now.version, now.standing, now.author, now.review) == (2, "vouched", "person", None)
    assert (now.secrets, now.cues[5].target) == (("MY_PIN",), target)
    assert not (memory.folder / "drafts").exists()


def test_a_mistake_is_named_and_its_text_is_there_at_the_next_edit(magnet, memory, editor):
    teach(memory)
    editor('tap("Save")', 'tapp("Send")')
    said = magnet("edit", "call", status=2)
    assert "workflow.py, line 4" in said and "tapp" in said
    editor("tapp", "tap", status=1)
    assert "status 1" in magnet("edit", "call", status=2)
    assert memory.workflow("call").version == 1
    editor("nothing", "")
    assert "Carrying on with your draft" in magnet("edit", "call")
    assert 'tap("Send")' in memory.workflow("call").source


def test_looking_at_a_function_does_not_approve_it(magnet, memory, editor, monkeypatch):
    teach(memory, standing="checked")
    hold(memory)
    editor("nothing", "")
    assert "magnet memory approve call" in magnet("edit", "call")
    assert "to review" in magnet("list")
    magnet("approve", "call")
    assert [(w.standing, w.review) for w in memory.versions("call")] == [("vouched", None)]
    monkeypatch.setenv("VISUAL", "no-such-editor --wait")
    assert "no-such-editor was not found" in magnet("edit", "call", status=2)


def test_a_recording_gives_way_only_to_an_edit_that_does_something_else(
    magnet, memory, editor, tmp_path
):
    magnet("import", demo(tmp_path / "demo"))
    (learned,) = memory.workflows()
    editor('tap("Mail")', 'tap("Mail")  # the big button')
    assert magnet("edit", learned.name, "--json")["notes"] == []
    assert len(memory.recordings(learned.id)) == 1
    editor('tap("Mail")', "pass")
    (note,) = magnet("edit", learned.name, "--json")["notes"]
    assert "no longer does what was recorded" in note
    assert memory.workflow(learned.id).version == 3 and not memory.recordings(learned.id)


def test_importing_a_changed_function_adds_a_version_and_any_comes_back(magnet, memory, tmp_path):
    assert magnet("import", saved(tmp_path, MAIL), "--json")["imported"] == 2
    digest = memory.digest()
    assert magnet("import", tmp_path / "mail.py", "--json")["known"] == 2
    shown = saved(tmp_path, magnet("show", "write_to"), "shown.py")
    assert magnet("import", shown, "--json")["known"] == 1 and memory.digest() == digest

    again = magnet("import", saved(tmp_path, MAIL.replace('"To"', '"Cc"')), "--json")
    assert (again["known"], again["imported"], again["workflows"]) == (1, 1, 2)
    versions = magnet("history", "--json")["versions"]
    assert [(v["version"], v["current"]) for v in versions] == [(2, True), (1, False)]
    assert '"To"' in magnet("show", "write_to", "--version", 1)
    magnet("history", "--page", tmp_path / "history.html")
    assert '<li class="added">+    fill(&#34;Cc' in (tmp_path / "history.html").read_text("utf-8")

    magnet("rollback", "write_to")
    assert '"To"' in memory.workflows_fitting("Write to Al.")[0].source
    assert "first version" in magnet("rollback", "write_to", status=2)
    assert "no version 3" in magnet("rollback", "write_to", 3, status=2)
    assert '"Cc"' in magnet("rollback", "write_to", 2, "--json")["rolled_back"]["source"]


def test_one_bad_function_stops_the_whole_import(magnet, memory, tmp_path):
    bad = saved(tmp_path, MAIL.replace("open_mail()\n", "open_mail(name)\n"))
    assert "mail.py, line 8: " in magnet("import", bad, status=2)
    assert not memory.folder.exists()
    magnet("import", demo(tmp_path / "demo"), bad, status=2)
    assert memory.stats().workflows == memory.stats().targets == 0
    assert "holds no function" in magnet("import", saved(tmp_path, "# To do\n"), status=2)


def test_import_tells_of_holes_of_broken_callers_and_of_files_left_out(magnet, tmp_path):
    said = magnet("import", saved(tmp_path, MAIL + '    ask("Write something kind")\n'))
    assert "line 5 (“Write something kind”)" in said and "magnet memory edit" in said
    changed = saved(tmp_path, "def open_mail(app: str) -> None:\n    open_app(app)\n")
    assert "write_to calls it, and now fails at line 3" in magnet("import", changed)
    folder = demo(tmp_path / "demos" / "one").parent
    saved(folder, "print('not a workflow')\n", "tool.py")
    results = [source["result"] for source in magnet("import", folder, "--json")["sources"]]
    assert results == ["imported", "skipped"]


def test_forgetting_leaves_no_version_recording_or_draft(magnet, memory, editor, tmp_path):
    magnet("import", demo(tmp_path / "demo"))
    (learned,) = memory.workflows()
    editor('tap("Mail")', 'tap("Zanzibar")')
    magnet("edit", learned.id)
    editor("Zanzibar", 'Zanzibar"')
    magnet("edit", learned.id, status=2)
    magnet("forget", learned.name)
    assert not catalog.targets(memory) and not memory.recordings(learned.id)
    files = [path for path in memory.folder.rglob("*") if path.is_file()]
    assert not any(b"Zanzibar" in path.read_bytes() for path in files)


def test_a_name_that_several_ways_share_needs_an_id(magnet, memory):
    teach(memory, "way-one")
    teach(memory, "way-two", label="Done")
    said = magnet("forget", memory.workflow("way-one").name, status=2)
    assert "way-one" in said and "way-two" in said


def test_improve_takes_the_recorded_workflows_that_are_not_complete(
    magnet, memory, tmp_path, monkeypatch
):
    magnet("import", demo(tmp_path / "demo"))
    (learned,) = memory.workflows()
    teach(memory)
    for id in learned.id, "call":
        hold(memory, id)
    assert "--model" in magnet("improve", status=2)
    source = learned.source.replace(f"def {learned.name}(", "def see_mail(")
    with ScriptedEndpoint(lambda _: f"```python\n{source}```") as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        result = magnet("improve", "--model=openai:scripted", "--json")
        assert "no recordings" in magnet("improve", "call", "--model=openai:scripted", status=1)
    assert [(w["name"], w["standing"]) for w in result["improved"]] == [("see_mail", "trial")]
    assert (result["not_improved"], result["model_calls"]) == ([], 1)
