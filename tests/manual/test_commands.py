"""The manual's command lines against the real parser. test_tutorial.py runs the tutorial's."""

import json
import re
import shlex
from itertools import dropwhile

import pytest
import typer

from magnet.runner.cli import app
from magnet.runner.cli.repeats import refuse_repeats
from magnet.runner.settings import Settings, load_settings
from tests.manual.pages import PAGES, ROOT, blocks, inline

MAGNET = typer.main.get_command(app)
LINES = [
    pytest.param(words[1:], id=str(block))
    for block in blocks()
    for command, _ in block.commands
    if "<<" not in command
    for words in [list(dropwhile(lambda word: "=" in word, shlex.split(command, comments=True)))]
    if words[:1] == ["magnet"]
]


def resolve(words):
    command = MAGNET
    while words and hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def options(command):
    own = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
    return own.union({"--help"}, *map(options, getattr(command, "commands", {}).values()))


def parse(words):
    refuse_repeats(MAGNET, words)
    command, rest = resolve(words)
    given = command.make_context("magnet", list(rest)).params
    load_settings(**{key: given[key] or None for key in given.keys() & Settings.model_fields})
    return given


@pytest.mark.parametrize("words", LINES)
def test_a_command_line_is_accepted(words):
    assert "as_json" in parse(words)


def test_the_mcp_clients_command_is_accepted():
    (block,) = [block for block in blocks("json") if "mcpServers" in block.text]
    server = json.loads(block.text)["mcpServers"]["magnet"]
    assert server["command"] == "magnet" and parse(server["args"])["device"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_prose_names_only_commands_and_options_that_exist(page):
    for span in inline(page, "code_inline"):
        first, *words = span.content.split()
        if first == "magnet" and words[:1] != ["COMMAND"]:
            command, rest = resolve(words)
            assert {word for word in rest if word.startswith("--")} <= options(command), (
                span.content
            )
        elif re.fullmatch(r"--[\w-]+\w", first) and page.name != "results.md":
            assert first.replace("--magnet-", "--") in options(MAGNET), span.content


def test_each_variable_is_one_that_magnet_reads():
    named = set(re.findall(r"MAGNET_[A-Z_]+", "".join(page.read_text("utf-8") for page in PAGES)))
    sources = [*ROOT.glob("magnet/**/*.py"), *ROOT.glob(".github/workflows/*.yml")]
    read = set(re.findall(r"MAGNET_[A-Z_]+", "".join(path.read_text("utf-8") for path in sources)))
    assert named - read - {f"MAGNET_{key.upper()}" for key in Settings.model_fields} == set()
