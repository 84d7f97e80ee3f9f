"""What a function can and cannot do in the sandbox."""

import os
import signal
import textwrap
from datetime import datetime

import pytest

from magnet.memory import Workflow
from magnet.memory.workflows import sandbox
from magnet.memory.workflows.sandbox import Program, SecretName, check_types
from magnet.memory.workflows.source import SourceError

NOW = datetime(2024, 3, 6, 9, 30)


def function(body, signature="task()"):
    """Its body begins on line 3."""
    source = f"def {signature} -> None:\n    back()\n{textwrap.indent(body, '    ')}\n"
    return Workflow(id=signature, source=source, standing="vouched")


def calls(workflow, *others, answers=(), now=NOW, **arguments):
    named = {other.name: other for other in others}
    requests = Program.of(workflow, arguments, now, named.get).requests(answers)
    return [
        (request.verb, *request.arguments.values()) for request in requests if request.arguments
    ]


def error(*workflows, **arguments):
    with pytest.raises(SourceError) as raised:
        calls(*workflows, **arguments)
    return str(raised.value)


def test_it_runs_up_to_the_first_read_without_an_answer():
    workflow = function('if shows("A"):\n    tap("B")\nanswer(read("C") + "!")')
    assert calls(workflow) == [("shows", "A")]
    assert calls(workflow, answers=[False]) == [("shows", "A"), ("read", "C")]
    assert calls(workflow, answers=[True, ""])[1:] == [("tap", "B"), ("read", "C"), ("answer", "!")]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('tap("保存 ✓")\nanswer(str(1 // 0))', "line 4: ZeroDivisionError"),
        ('tap("保存 ✓✓✓✓✓✓✓✓✓✓")\nsmash("A")\nback()', "line 4: there is no function"),
        ('raise ValueError("Secret Santa is not listed")', "line 3: Secret Santa is not listed"),
        ('split_extension("notes")', "line 3: notes has no extension"),
        ('tap("A", "B")', "line 3: tap takes"),
        ("while True:\n    back()", "line 4: it goes on past the limit of 2,000 calls"),
        ("while True:\n    now()", "line 4: it goes on past the limit of 2,000 calls"),
        ("task()", "line 3: RecursionError"),
        ('text = "a" * 10**9', "line 3: MemoryError"),
        ("import socket", "line 3: the sandbox lacks this module"),
        ("yield 1", "line 3: "),
    ],
)
def test_an_error_names_its_line(body, said):
    assert error(function(body)).startswith(said)


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    pass",
        "while True:\n    try:\n        pass\n    except BaseException:\n        pass",
    ],
)
def test_an_endless_loop_is_stopped(body, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_SECONDS", 0.2)
    said = error(function(body))
    assert "endless loop" in said and said.startswith("line 3:")


@pytest.mark.parametrize(
    "body",
    [
        "answer(open(PATH).read())",
        'open(PATH, "w").write("changed")',
        "from pathlib import Path; answer(Path(PATH).read_text())",
        'import os; answer(os.getenv("TOY_PIN"))',
        'import os; answer(os.environ["TOY_PIN"])',
        "answer(str(datetime.now()))",
        "answer(str(date.today()))",
        "import time; answer(str(time.time()))",
    ],
)
def test_it_reaches_no_file_environment_or_clock_and_cannot_catch_that(body, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_PIN", "4711")
    (path := tmp_path / "notes.txt").write_text("kept")
    body = body.replace("PATH", repr(str(path)))
    said = error(function(f"try:\n    {body}\nexcept Exception:\n    pass"))
    assert said.startswith("line 4: it asks for") and path.read_text() == "kept"


def test_it_may_import_collections():
    workflow = function('from collections import Counter\nanswer(str(Counter("aba")["a"]))')
    check_types(workflow, {}.get)
    assert calls(workflow) == [("answer", "2")]


def test_now_is_the_phones_clock():
    workflow = function("answer(str(now().date() + timedelta(days=1)))")
    assert calls(workflow) == [("answer", "2024-03-07")]
    assert error(workflow, now=None) == "line 3: the phone's clock is not known."


def test_a_secret_can_be_typed():
    workflow = function('fill("PIN", pin)\nfill("Key", secret("KEY"))', "task(pin: str)")
    typed = [text for _, _, text in calls(workflow, pin="{secret:PIN}")]
    assert typed == [SecretName("PIN"), SecretName("KEY")]


@pytest.mark.parametrize(
    "use",
    [
        *("str(pin)", "repr(pin)", 'f"{pin}"', 'f"{pin:>8}"', '"%s" % pin', "str([pin])"),
        *('pin + "0"', '"".join([pin])', "pin[:2]", "pin.upper()", "len(pin)", "int(pin)"),
        *("list(pin)", "digits(pin)", '"1" in pin', 'pin in "1234"', 'pin < "5"'),
        *('pin == "1234"', '"1234" != pin', 'pin in ["1234"]'),
    ],
)
def test_a_secret_cannot_be_read_formatted_sliced_or_compared(use):
    said = error(function(f"found = {use}", "task(pin: str)"), pin="{secret:PIN}")
    assert said == "line 3: a secret can be typed as it is, but not read or reformatted."


def test_an_argument_is_data():
    text = '"); tap("Delete"); ("\n'
    assert calls(function("answer(text)", "task(text: str)"), text=text) == [("answer", text)]


def test_one_workflow_calls_another_whose_errors_name_it():
    inner = function("\ntap(str(6 // count))", "inner(count: int)")
    outer = function("inner(count)\ninner(count=3)", "outer(count: int)")
    assert calls(outer, inner, count=1) == [("tap", "6"), ("tap", "2")]
    said = error(outer, inner, count=0)
    assert said.startswith("line 4: ZeroDivisionError") and said.endswith("(in inner).")


@pytest.mark.parametrize("body", ["tap(3)", 'inner("3")', "smash()", 'secret("KEY").upper()'])
def test_the_type_check_names_the_line(body):
    find = {"inner": function("pass", "inner(count: int)")}.get
    check_types(function("inner(3)"), find)
    with pytest.raises(SourceError, match=r"^line 3: "):
        check_types(function(body), find)


def test_many_functions_are_checked_in_one_go(monkeypatch):
    many = [function(f'tap("{n}")', f"task_{n}()") for n in range(30)]
    pool, asked = sandbox._pool, []
    monkeypatch.setattr(sandbox, "_pool", lambda process: asked.append(process) or pool(process))
    assert sandbox.well_typed(many, {}.get) == {one.source for one in many}
    assert len(asked) == 1


@pytest.mark.parametrize(
    "source",
    [
        "def bad() -> None:\n    tap(3)\n",
        "def bad() -> None:\n    answer(str(math.pi))\n",
        "def bad() -> None:\n    answer(str(good))\n",
        "def bad(count: int = 1 // int()) -> None:\n    pass\n",
    ],
)
def test_a_function_does_not_pass_for_being_checked_beside_others(source):
    good = Workflow(
        id="good",
        standing="vouched",
        source="import math\ndef good() -> None:\n    math.floor(1)\n",
    )
    bad = Workflow(id="bad", standing="vouched", source=source)
    assert sandbox.well_typed([good], {}.get) == {good.source}
    assert source not in sandbox.well_typed([good, bad], {}.get)
    with pytest.raises(SourceError):
        check_types(bad, {}.get)


def kill_the_worker():
    with sandbox._pool(os.getpid()).checkout() as session:
        worker = session.worker_pid
    os.kill(worker, signal.SIGKILL)


def test_a_killed_worker_loses_nothing():
    workflow = function('answer(read("A"))')
    kill_the_worker()
    check_types(workflow, {}.get)
    kill_the_worker()
    assert calls(workflow, answers=["7"])[-1] == ("answer", "7")
