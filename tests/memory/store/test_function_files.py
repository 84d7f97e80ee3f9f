"""Files of functions, as people write and save them."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from magnet.device import InputError
from magnet.memory.store.function_files import (
    by_hand,
    check_together,
    function_files,
    read_definitions,
    write_stubs,
)
from tests.test_fuzz import fuzz, garble

FILE = '''\
"""My phone's chores."""
from __future__ import annotations
import math, json
from datetime import date


# Others call this.
def open_notes() -> None:
    open_app("Notes")


def note_area(radius: float, day: date) -> None:
    """Note the area for {radius} on {day}.
    Écris l’aire de {radius} le {day}.
    """
    open_notes()
    fill("Text", str(math.pi * radius**2) + day.isoformat())
    fill("Password", secret("NOTES_PIN"))
'''


def read(content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chores.py")
        path.write_bytes(content.encode(errors="surrogatepass"))
        definitions = read_definitions([path])
    workflows = [by_hand(one.name, one.source) for one in definitions]
    check_together(definitions, workflows, lambda _: None)
    return workflows


def test_each_function_stands_alone_with_the_imports_that_it_needs():
    helper, area = read(FILE)
    assert helper.source.startswith("# Others call this.\ndef open_notes") and not helper.patterns
    assert area.source.startswith("import math\ndef note_area(")
    assert (area.secrets, len(area.patterns), area.standing) == (("NOTES_PIN",), 2, "vouched")


@fuzz(25)
@given(
    mark=st.sampled_from(["", "\ufeff"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    indent=st.sampled_from(["    ", "  ", "\t"]),
    last=st.integers(0, 3),
    blank=st.integers(0, 3),
    spoiled=st.sampled_from([None, 9, 16, 17, 18]),
)
def test_however_it_is_saved_it_means_the_same_and_errors_name_its_line(
    mark, ending, indent, last, blank, spoiled
):
    lines = FILE.replace("    ", indent).splitlines()
    if spoiled:
        lines[spoiled - 1] = f"{indent}tap(3)"
    saved = mark + ending * blank + ending.join(lines) + ending * last
    if spoiled:
        with pytest.raises(InputError, match=rf"chores\.py, line {spoiled + blank}: "):
            read(saved)
    else:
        assert [w.source.replace(indent, "    ") for w in read(saved)] == [
            w.source for w in read(FILE)
        ]


@fuzz(60)
@given(example=st.data())
def test_a_spoiled_file_is_read_or_its_name_is_given(example):
    words = ["\n", "\r", "\f", "\0", "\\\n", '"""', "{", "}", "(", ")", "def ", "#", ";", "@", "*"]
    words += ["\ufeff", "\u2028", "\ud800", "é", "    ", "async ", "import ", ":", "lambda", "= "]
    try:
        workflows = read(garble(example.draw, FILE, words))
    except InputError as error:
        assert "chores.py" in str(error)
    else:
        assert all(read(w.source)[0].source == w.source for w in workflows[:1])


def test_two_functions_of_one_name_are_both_located(tmp_path):
    for name in "a.py", "more/b.py", "_draft.py", ".venv/c.py":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\ndef leave() -> None:\n    home()\n")
    files = function_files(tmp_path)
    assert [file.name for file in files] == ["a.py", "b.py"]
    with pytest.raises(InputError, match=r"b\.py, line 2: leave is also in .*a\.py, line 2"):
        read_definitions(files)


def test_only_magnets_own_stub_file_is_written_over(tmp_path):
    path = write_stubs(tmp_path / "new")
    assert write_stubs(tmp_path / "new") == path and "def tap(" in path.read_text("utf-8")
    path.write_text("mine: int\n")
    with pytest.raises(InputError, match="did not write it"):
        write_stubs(tmp_path / "new")
