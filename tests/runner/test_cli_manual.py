"""The reference of commands and settings against the command line itself."""

import re
from pathlib import Path

import typer

from magnet.runner.cli import app
from magnet.runner.settings import Settings

REFERENCE = Path(__file__).parents[2] / "docs" / "reference"


def commands(command, name=""):
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}".strip())
    if not hasattr(command, "commands"):
        yield name, {one.opts[0] for one in command.params if one.opts[0].startswith("--")}


def flags(text):
    return set(re.findall(r"`(--\w[\w-]*\w)`", text))


def listed(name, page):
    """The options in the command's row, and in each paragraph which says that it shares some."""
    section = next(one for one in page.split("\n## ")[1:] if re.search(f"\n\\|.*`{name}[ `]", one))
    found = flags(re.search(f"\n\\|.*`{name}[ `].*", section)[0])
    for paragraph in page.split("\n\n"):
        who, _, what = " ".join(paragraph.split()).partition(" share ")
        if f"`{name}`" in who or (who.endswith("in this table") and paragraph in section):
            found |= flags(what)
    return found


def test_every_command_and_option_is_listed():
    page = (REFERENCE / "commands.md").read_text("utf-8")
    for name, options in commands(typer.main.get_command(app)):
        if options := options - {"--json"}:
            assert listed(name, page) == options, name
        else:
            assert re.search(f"`{name}[ `]", page), name


def test_every_setting_is_listed():
    page = (REFERENCE / "settings.md").read_text("utf-8")
    assert [key for key in Settings.model_fields if f"`{key}`" not in page] == []
