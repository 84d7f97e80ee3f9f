from pathlib import Path

import pytest

from magnet.device import Action, Screen, Step, Trajectory
from magnet.device.demo import save_demo
from tests.memory.samples import looks, relabel, teach

HOSTILE = "<script>{{ 7*7 }}[bold]\x1b[2J "


def demo(folder, goal="Open the inbox.", outcome="passed", ending="complete"):
    def screen(label):
        dump = folder.parent / "dump.xml"
        dump.parent.mkdir(parents=True, exist_ok=True)
        dump.write_text(
            '<hierarchy rotation="0"><node package="app" class="android.view.View"'
            ' bounds="[0,0][300,600]"><node package="app" class="android.widget.Button"'
            f' text="{label}" clickable="true" bounds="[20,20][280,80]"/></node></hierarchy>'
        )
        return Screen.load(dump)

    steps = (
        Step(screen("Mail"), Action(action_type="click", x=100, y=50)),
        Step(screen("Compose"), Action(action_type="status", goal_status=ending)),
    )
    save_demo(Trajectory(goal, steps, outcome), folder)
    return folder


@pytest.mark.parametrize("command", ["list", "stats", "history"])
def test_looking_at_an_empty_memory_creates_nothing(magnet, memory, command):
    assert magnet(command) and magnet(command, "--json")
    assert not memory.folder.exists()


@pytest.mark.parametrize(
    "args", [["show", "abcd"], ["approve", "abcd"], ["forget", "abcd"], ["rollback"]]
)
def test_an_unknown_entry_is_bad_input(magnet, memory, args):
    assert "`magnet memory " in magnet(*args, status=2)
    assert not memory.folder.exists()


def test_list_and_show_speak_plainly(magnet, memory):
    target = teach(memory)
    assert "Call [name]" in magnet("list")
    assert memory.workflow("call").source in magnet("show", "call")
    assert "Used by: call" in magnet("show", target[:6])
    (listed,) = magnet("list", "--json")["workflows"]
    assert (listed["origin"], listed["uses"], listed["targets"]) == ("demo", 0, [target])
    assert magnet("list", "--targets", "--json")["targets"][0]["variants"][0]["label"] == "Save"
    assert magnet("stats", "--json")["variants"] == 1


def test_stored_text_stays_text(magnet, memory, tmp_path):
    relabel(memory, teach(memory, label=HOSTILE, words=HOSTILE, origin=HOSTILE), "Done")
    for args in ["list"], ["show", "call"], ["history", "--page", tmp_path / "history.html"]:
        printed = magnet(*args)
        assert "{{ 7*7 }}[bold]" in printed and "\x1b" not in printed
    page = Path(magnet("show", "--page", tmp_path / "page.html", "--json")["page"])
    html = page.read_text("utf-8")
    assert "<script>" not in html and "&lt;script&gt;{{ 7*7 }}" in html
    assert html.count("data:image/") == 2  # each look once, wherever it is shown


def test_a_page_never_replaces_another_kind_of_file(magnet, memory):
    teach(memory)
    assert "is not a page" in magnet("show", "--page", memory.database.path, status=2)


def test_history_rollback_and_forget(magnet, memory):
    target = teach(memory)
    relabel(memory, target, "Discard")
    (repair,) = magnet("history", "--json")["repairs"]
    assert (repair["before"]["label"], repair["after"]["label"]) == ("Save", "Discard")
    assert "wording" in magnet("history", "--page", memory.folder / "history.html")
    magnet("rollback", repair["number"])
    assert looks(memory, target) == ["Save"]
    assert magnet("forget", "call", "--json") == {"workflows": ["call"], "targets": [target]}


def test_export_lists_what_it_holds_and_import_restores_it(magnet, memory, tmp_path):
    teach(memory)
    exported = magnet("export", tmp_path / "pack", "--json")
    assert "Save" in exported["texts"] and (tmp_path / "pack" / exported["pictures"][0]).is_file()
    magnet("forget", "call")
    assert magnet("import", tmp_path / "pack", "--json")["imported"] == 1
    assert memory.workflow("call").standing == "checked"
    magnet("approve", "call")
    assert memory.workflow("call").standing == "vouched"


def test_import_reports_each_demo_and_is_idempotent(magnet, memory, tmp_path):
    demo(tmp_path / "demos" / "a")
    demo(tmp_path / "demos" / "b", "Show my mail.", "unverified")
    demo(tmp_path / "demos" / "c", "Read a letter.", "failed")
    demo(tmp_path / "demos" / "d", "Find a stamp.", ending="infeasible")
    sources = magnet("import", tmp_path / "demos", "--json")["sources"]
    assert [source["result"] for source in sources] == ["imported"] * 2 + ["skipped"] * 2
    assert [source["detail"] for source in sources[2:]] == ["its outcome is failed", "it gave up"]
    standings = {workflow.goal: workflow.standing for workflow in memory.workflows()}
    assert standings == {"Open the inbox.": "vouched", "Show my mail.": "unverified"}
    digest = memory.digest()
    assert magnet("import", tmp_path / "demos", "--json")["known"] == 2
    assert memory.digest() == digest


def test_one_bad_source_stops_the_whole_import(magnet, memory, tmp_path):
    good, bad = demo(tmp_path / "good"), demo(tmp_path / "bad")
    (bad / "00.xml").unlink()
    assert "00.xml" in magnet("import", good, bad, status=2)
    assert not memory.folder.exists()


def test_approving_a_run_vouches_for_its_workflow(magnet, memory, tmp_path):
    episode = demo(tmp_path / "run" / "episodes" / "one", outcome="unverified")
    magnet("import", episode)
    approved = magnet("approve", tmp_path / "run", "--json")["approved"]
    assert [(w.id, w.standing) for w in memory.workflows()] == [(approved[0], "vouched")]
    failed = demo(tmp_path / "failed", outcome="failed")
    assert "its outcome is failed" in magnet("approve", failed, status=2)


def test_real_recordings_are_shared_without_their_values(magnet, memory, data, tmp_path):
    magnet("import", data / "demos" / "judged")
    exported = magnet("export", tmp_path / "pack", "--json")
    assert exported["workflows"] == len(memory.workflows()) >= 3
    text = (tmp_path / "pack" / "pack.json").read_text("utf-8")
    values = ["Amir", "Gonzalez", "Leonardo", "8020043", "glad_rabbit", "FitnessPlans", "helpful"]
    assert [value for value in values if value in text] == []
    assert magnet("import", tmp_path / "pack", "--json")["known"] == 1
