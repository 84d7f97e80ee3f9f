"""Follow docs/tutorial.md from top to bottom, as its reader does, on one simulated phone."""

import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from magnet.device import adb
from magnet.device.formats.hierarchy import parse_screen
from magnet.runner.cli import main
from tests.manual.pages import ROOT, blocks

TUTORIAL = ROOT / "docs" / "tutorial.md"
CLICKS = re.findall(
    r"^\d\. Click \*\*(.+?)\*\*(?: and type `(.+?)`)?", TUTORIAL.read_text("utf-8"), re.MULTILINE
)
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the tutorial is written for a Unix shell")


def record(words, phone):
    """Send what the recording page sends for the numbered steps, then Finish and Keep."""
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            url = next(line.split()[-1] for line in recorder.stderr if "Record at" in line)
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def send(do, **fields):
                with opener.open(f"{url}do", json.dumps({"do": do, **fields}).encode()) as reply:
                    assert json.load(reply)["problem"] is None

            for label, text in CLICKS:
                elements = parse_screen(phone.system.phone.hierarchy()).elements
                point = next(one for one in elements if one.label == label).bounds.centre
                send("tap", start=point, end=point)
                if text:
                    send("type", text=text)
            send("finish")
            send("keep")
            assert recorder.wait(60) == 0
        finally:
            recorder.kill()


def untimed(text):
    return re.sub(r"\d+\.\d s\b", "", text)


def test_the_tutorial_works_as_typed(phone, tmp_path, monkeypatch, capfd):
    install, *examples = blocks("sh", "console", pages=[TUTORIAL])
    assert "pip install" in install.text  # `make wheel-check` tries that.
    (edited,) = blocks("python", pages=[TUTORIAL])
    (tmp_path / "edited.py").write_text(edited.text, "utf-8")
    monkeypatch.setenv("VISUAL", shlex.join(["cp", str(tmp_path / "edited.py")]))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    address = phone.address

    for command, shown in (turn for block in examples for turn in block.commands):
        words, status = shlex.split(command.partition("\n")[0]), 0
        match words:
            case ["magnet", "emulator", "sim", "--port", port]:  # Ours is on a port that is free.
                address = f"127.0.0.1:{port}"
            case ["magnet", "record", *_]:
                adb.connect(phone.address)
                record(words, phone)
            case ["magnet", *arguments]:
                status = main(arguments)
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case _:
                status = subprocess.call(["sh", "-c", command.replace(address, phone.address)])
        printed = untimed("".join(capfd.readouterr()))
        assert status == (1 if "".join(shown).startswith("stuck") else 0), (command, printed)
        assert untimed("\n".join(shown)) in printed, command

    redesign = json.loads(Path("runs/redesign/summary.json").read_text("utf-8"))
    assert "KEEP" in str(redesign["episodes"][0]["repaired"])
    assert len(list(Path("runs").glob("*/junit.xml"))) == 2


def test_the_readme_shows_the_function_that_the_tutorial_learns():
    (function,) = blocks("python", pages=[ROOT / "README.md"])
    assert function.text in blocks("console", pages=[TUTORIAL])[0].text
