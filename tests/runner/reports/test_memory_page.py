"""The memory page in Chromium."""

import re
import shlex

import pytest

from magnet.memory import Appearance, Memory, Repair
from magnet.memory.store import corrections
from magnet.runner.cli import main
from magnet.runner.reports import memory_page
from tests.memory.samples import buttons, looks, teach, workflow
from tests.runner.browser import PHONE

DEMO = "/home/al/demos/call-20260304-101500-ab12cd#1f2e3d4c"
RUN = "/home/al/runs/nightly/episodes/0-001-{} (run 20260305-020000-9c8b7a)"


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "Al's $team memory") as memory:
        yield memory


def show(page, memory):
    path = memory_page.write_page(memory, memory.folder.parent / "memory.html")
    page.goto(path.as_uri())
    page.get_by_role("searchbox").wait_for()
    return path


def paste(page, card):
    return main(shlex.split(page.locator(f"{card} .command code:visible").inner_text())[1:])


def test_every_workflow_is_found_although_few_are_in_the_page(page, memory, monkeypatch):
    monkeypatch.setattr(memory_page, "PICTURE_BYTES", 5_000)
    with memory.database.writing():
        for n in range(100):
            teach(memory, f"id{n}", f"Wi-Fi {n}", f"demo {n}", words=f"Join café{n} <b>with</b> ")
    assert show(page, memory).stat().st_size < 130_000
    assert page.locator("#workflows article").count() == 30
    page.locator("#workflows").get_by_text("Show more").click()
    page.get_by_text("Showing 60 of 100.").wait_for()

    page.get_by_role("searchbox").fill("CAFE0 <b>")
    assert page.locator("#workflows h3").all_inner_texts() == [
        "Join café0 <b>with</b> [name] vouched"
    ]
    page.locator("#workflows .thumbs a").click()
    sought = page.locator("#targets .sought")
    assert "“Wi-Fi 0”" in sought.inner_text() and "picture left out" in sought.inner_text()
    page.get_by_role("searchbox").fill("wifi")
    assert "Workflows (100)" in page.locator("nav").inner_text()
    page.get_by_role("searchbox").fill("team")
    assert page.get_by_text("Nothing here matches.").count() == 2


def test_things_have_names_and_a_pasted_command_changes_this_memory(page, memory):
    target = teach(memory, "0123456789ab", origin=DEMO)
    old = memory.target(target).variants[0].id
    for task in "call", "redial":
        screen = buttons("Discard", task)
        with memory.writing(RUN.format(task)) as writer:
            look = Appearance.of(screen, screen.elements[1])
            writer.repair(Repair(target=target, replaces=old, look=look))
    with memory.writing("an edit of 0123456789ab") as writer:
        writer.add_version(workflow("0123456789ab", targets=[target], label="Dial"))
    corrections.restore(memory, "0123456789ab", 1)

    page.set_viewport_size(PHONE)
    show(page, memory)
    text = page.locator("main").inner_text().replace(str(memory.folder.parent), "")
    assert not re.search(r"\b[0-9a-f]{6,}\b", text)
    assert "Version 1 of 2 runs" in text and "Used by call" in text
    assert "from demos/call 2026-03-04 10:15" in text and "from an edit" in text
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    page.get_by_role("searchbox").fill("discard")
    assert page.locator("#workflows article").count() == 1
    page.get_by_role("searchbox").clear()
    assert page.locator("#targets figure").count() == 2
    assert page.locator("#repairs article").count() == 1
    assert "nightly/0-001-call; nightly/0-001-redial" in page.locator("#repairs").inner_text()
    assert paste(page, "#repairs") == 0 and looks(memory, target) == ["Save"]
    assert paste(page, "#versions") == 0 and memory.workflows()[0].version == 2
