"""What a person is told about their own functions, and what memory keeps for them."""

from functools import partial

import pytest

from magnet import Agent
from magnet.memory import Memory
from magnet.memory.store import catalog
from magnet.runner.cli import main
from magnet.runner.cli.suggesting import run_asking

FUNCTIONS = '''def typo() -> None:
    """Open the network page."""
    open_app("Settings")
    tap("Netwrok & internet")

def crash() -> None:
    """Open the hundredth setting."""
    open_app("Settings")
    tap(rows()[99])

def caller() -> None:
    """Call the other one."""
    crash()

def network() -> None:
    """Show the connections."""
    open_app("Settings")
    tap("Network & internet")
    tap("Internet")
'''


@pytest.fixture
def file(tmp_path):
    (tmp_path / "wf").mkdir()
    (tmp_path / "wf" / "typo.py").write_text(FUNCTIONS)
    return tmp_path / "wf" / "typo.py"


def manage(memory, *args):
    assert main(["memory", *map(str, args), "--memory", str(memory)]) == 0


def run(goal, **settings):
    with Agent("sim", ask=lambda _: True, **settings) as agent:
        return agent.run(goal)


@pytest.mark.parametrize("goal", ["Open the hundredth setting.", "Call the other one."])
def test_an_error_names_its_file_and_line_once(file, tmp_path, goal):
    reason = run(goal, memory=tmp_path / "m", workflows=file.parent).reason
    assert f"stopped at {file}, line 9: IndexError" in reason and "line 4" not in reason
    assert f"Edit crash in {file}" in reason and "magnet record" not in reason


def test_a_pack_used_as_a_folder_names_its_file(file, tmp_path):
    manage(tmp_path / "m", "import", file)
    manage(tmp_path / "m", "export", tmp_path / "pack")
    result = run("Open the hundredth setting.", memory=tmp_path / "n", workflows=tmp_path / "pack")
    assert "crash.py, line 4: IndexError" in result.reason


def test_an_imported_one_is_to_be_edited_and_the_report_sets_the_command_as_code(file, tmp_path):
    manage(tmp_path / "m", "import", file)
    places = [f"--memory={tmp_path / 'm'}", f"--out={tmp_path / 'out'}"]
    assert main(["run", "Open the network page.", "--device=sim", *places]) != 0
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<code>magnet memory edit typo</code>" in page
    assert "magnet record" not in page and "`magnet" not in page


def test_the_targets_of_a_passed_run_are_shared_and_forgotten_with_it(file, tmp_path):
    def owners(folder):
        with Memory(folder) as memory:
            return [[memory.workflow(w).name for w in t.workflows] for t in catalog.targets(memory)]

    here, there = tmp_path / "here", tmp_path / "there"
    manage(here, "import", file)
    for _ in range(2):
        assert run("Show the connections.", memory=here).outcome == "passed"
    with Memory(here) as memory:
        assert [(w.cues, w.version) for w in memory.workflows_named("network")] == [({}, 1)]
    manage(here, "export", tmp_path / "pack", "--only", "network")
    manage(there, "import", tmp_path / "pack")
    for folder in here, there:
        assert owners(folder) == [["network"]] * 2
        manage(folder, "forget", "network")
        assert owners(folder) == []


def test_export_and_import_give_the_functions_name(file, tmp_path, capsys):
    memory, pack = tmp_path / "m", tmp_path / "pack"
    file.write_text(FUNCTIONS + '    fill("To", "ada@example.com")\n')
    manage(memory, "import", file)
    manage(memory, "export", pack)
    assert "In network (" in capsys.readouterr().out
    (pack / "typo.py").write_text((pack / "typo.py").read_text().replace("Netwrok", "Network"))
    manage(memory, "import", pack)
    assert "magnet memory approve" in (said := capsys.readouterr().out) and "typo (" in said


def test_a_near_miss_is_asked_about_until_a_yes_has_worked(file, tmp_path):
    manage(tmp_path / "m", "import", file)
    goal, asked = "Show the wireless connections", []

    def agrees(question):
        asked.append(question.partition(" A yes")[0])
        return True

    with Agent("sim", memory=tmp_path / "m") as agent:
        assert run_asking(agent, goal, lambda _: False, agent.run).outcome == "stuck"
        failing = partial(agent.run, expect="No such text")
        assert run_asking(agent, goal, agrees, failing).outcome == "failed"
        assert agent.run(goal).outcome == "stuck"
        assert run_asking(agent, goal, agrees, agent.run).outcome == "unverified"
        assert run_asking(agent, f"Please {goal}", agrees, agent.run).outcome == "unverified"
    assert asked == ["Did you mean network()?"] * 2


def test_merging_shards_remembers_the_controls_of_a_folders_functions(file, tmp_path):
    suite, memory = tmp_path / "suite.yaml", f"--memory={tmp_path / 'm'}"
    suite.write_text("tasks: {net: {goal: Show the connections., checks: [{screen: Wi-Fi}]}}")
    part = str(tmp_path / "part")
    shard = ["--shard=1/1", "--device=sim", f"--workflows={file.parent}", f"--out={part}"]
    assert main(["sweep", str(suite), *shard, memory]) == 0
    assert main(["report", part, memory]) == 0
    with Memory(tmp_path / "m") as learned:
        assert learned.stats().targets == 2
