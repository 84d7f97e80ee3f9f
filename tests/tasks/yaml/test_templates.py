import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.tasks.yaml.templates import fill_command, fill_text

AWKWARD = st.lists(
    st.sampled_from([*"'\"`$\\ ;|&<>()*?#~!\n%-=", "$(echo x)", "{v}", "a", "é", "中"]), max_size=8
).map("".join)
PLACES = {
    "{v}": "@",
    "'<{v}>'": "<@>",
    '"<{v}>"': "<@>",
    '"it\'s {v}"': "it's @",
    "'a\\'{v}": "a\\@",
    '"\\"{v}"': '"@',
    '"${v}"': "$@",
    '"$(printf %s {v}.)"': "@.",
    '"$(printf %s "{v}.") {v}"': "@. @",
}


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@settings(max_examples=60, derandomize=True, deadline=None)
@given(AWKWARD)
def test_a_value_stays_text_wherever_it_stands(value):
    (command,) = fill_command("printf '%s\\0' " + " ".join(PLACES), {"v": value})
    printed = subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout
    assert printed.decode().split("\0")[:-1] == [
        shown.replace("@", value) for shown in PLACES.values()
    ]


@pytest.mark.parametrize("template", ["echo `echo {v}`", "cat <<E\n{v}\nE", "echo ${v}", "a \\{v}"])
def test_a_place_that_cannot_be_quoted_is_refused(template):
    with pytest.raises(ValueError, match="a value cannot"):
        fill_command(template, {"v": "x"})


def test_an_apostrophe_in_a_comment_opens_no_quote():
    (command,) = fill_command("# Ann's note\necho {v} a#'{v}'", {"v": "x; y"})
    assert command == "# Ann's note\necho 'x; y' a#'''x; y'''"


def test_other_braces_stay_as_typed():
    template = 'Pay ${v} with {secret:PIN}, {{v}} and {"a": {"b": 1}}'
    assert (
        fill_text(template, {"v": "{v}"}) == 'Pay ${v} with {secret:PIN}, {v} and {"a": {"b": 1}}'
    )
    assert fill_command("echo ${HOME} {{v}} {}", {"v": "x"}) == ["echo ${HOME} {v} {}"]


def test_several_values_repeat_a_command_and_read_as_a_list():
    values = {"a": ("1", "2"), "b": ("x", "y"), "c": "k", "d": ("only",)}
    assert fill_command("f {a} {b} {c}", values) == ["f '1' 'x' 'k'", "f '2' 'y' 'k'"]
    assert fill_text("Add {b}.", values) == "Add x, y."
    with pytest.raises(ValueError, match="a and d must have the same count"):
        fill_command("f {a} {d}", values)


@pytest.mark.parametrize("value", ["O'Brien", "x' OR '1'='1", "'", 'a "b"; --'])
@pytest.mark.parametrize(
    "template",
    [
        "sqlite3 db \"SELECT '{v}'\"",
        "cd /data; /bin/sqlite3 -csv db \"SELECT /* it's */ '' || '{v}'\"",
        "sqlite3 db 'SELECT '\\''{v}'\\'",
    ],
)
def test_a_value_stays_text_in_a_string_of_sql(template, value):
    (command,) = fill_command(template, {"v": value})
    with closing(sqlite3.connect(":memory:")) as database:
        assert database.execute(shlex.split(command)[-1]).fetchall() == [(value,)]


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("sqlite3 db \"SELECT '{v}'\"", "O''Brien"),
        ("sqlite3 db \"SELECT 'a' WHERE {v}\"", "name = 'Bo'"),
        ("sqlite3 db {v}", "SELECT 'Bo'"),
        ('sqlite3 "Ann\'s {v}"', "O'Brien"),
        ("sqlite3 db .dump | grep \"'{v}'\"", "O'Brien"),
        ("sqlite3 db .dump # all\necho \"'{v}'\"", "O'Brien"),
        ("echo \"sqlite3 db '{v}'\"", "O'Brien"),
    ],
)
def test_a_value_that_is_escaped_or_outside_a_string_of_sql_is_unchanged(template, value):
    (command,) = fill_command(template, {"v": value})
    assert value in shlex.split(command)[-1]
