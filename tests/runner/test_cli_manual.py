"""docs/cli.md against the command line itself."""

import re
from pathlib import Path

import typer

from magnet.runner.cli import app
from magnet.runner.settings import Settings

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")


def commands(command, name=""):
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}".strip())
    if not hasattr(command, "commands"):
        yield name, {one.opts[0] for one in command.params if one.opts[0].startswith("--")}


def flags(text):
    return set(re.findall(r"`(--[\w-]+)`", text)) - {"--json", "--one-call"}


def test_every_command_option_and_setting_is_listed():
    lead, *rows = MANUAL.partition("## Every command and option")[2].split("\n| ")
    shared = flags(lead.partition(" share ")[2].partition("A switch")[0])
    for name, options in commands(typer.main.get_command(app)):
        listed = next((flags(row) for row in rows if re.search(f"`{name}[ `]", row)), None)
        if name in ("run", "sweep", "evolve"):
            listed |= shared
        assert listed == options - {"--json"}, name
    assert [key for key in Settings.model_fields if f"`{key}`" not in MANUAL] == []
