"""Repairs in the reports, `--repairs fail`, and approving them."""

import json
from xml.etree import ElementTree

from magnet.memory import Memory, Use
from magnet.policies.protocol import Decision
from magnet.runner.cli import main
from magnet.runner.episode.repairs import repairs_in
from tests.runner.fakes import DONE, TAP


def test_repairs_fail_until_they_are_approved(wifi_memory, tmp_path, capsys):
    memory = wifi_memory()

    def digest():
        with Memory(memory) as opened:
            return opened.digest()

    def sweep(name):
        flags = ["--tasks", "wifi_off", "--drift", "appearance:1", "--memory", str(memory)]
        out = ["--out", str(tmp_path / name), "--repairs", "fail", "--retries", "1"]
        return main(["sweep", "starter", *flags, *out])

    def read(name, file):
        return (tmp_path / name / file).read_text("utf-8")

    before = digest()
    assert (sweep("held"), digest()) == (1, before)
    (episode,) = json.loads(read("held", "summary.json"))["episodes"]
    assert "--repairs fail" in episode["reason"] and not episode["attempts"]
    assert episode["drift"] == "appearance:1" and "--drift appearance:1" in episode["again"]
    listed = ElementTree.fromstring(read("held", "junit.xml")).findall(".//*[@name='repair']")
    assert len(listed) == episode["repairs"] > 0
    for file in "junit.xml", "summary.md", "report.html":
        assert "Waits for approval." in read("held", file)
        assert "magnet memory approve" in read("held", file)

    approve = ["memory", "approve", str(tmp_path / "held"), "--memory"]
    assert main([*approve, str(tmp_path / "other")]) == 2
    assert f"The run used {memory}" in capsys.readouterr().err
    assert main([*approve, str(memory)]) == 0 and digest() != before
    assert read("held", "summary.md").count("Kept, as you approved it.") == episode["repairs"]
    assert main([*approve, str(memory)]) == 2
    assert sweep("after") == 0


def test_a_detour_and_a_models_help_are_repairs_too():
    recalled = Decision(TAP, "recall", "")
    detour = Decision(TAP, "recall", "", (Use(bank="procedural", id="w", stale=True),))
    model, hole = Decision(TAP, "model", ""), Decision(TAP, "model", "", subgoal="Pick one")
    confirms = Decision(DONE, "model", "")
    steps = [model, recalled, detour, detour, model, model, recalled, hole, recalled, confirms]
    assert list(repairs_in(steps)) == [(2, "route"), (4, "model")]
