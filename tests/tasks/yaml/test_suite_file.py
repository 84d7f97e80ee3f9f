import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import InputError
from magnet.tasks.protocol import Suite
from magnet.tasks.suites import check_suite, needs_simulated_phone
from magnet.tasks.yaml.parameters import Parameter, draw
from magnet.tasks.yaml.suite_file import load_suite

SUITE = """\
tasks:
  call:
    goal: Call {number} as agent {code} with the speaker {state}, 谢谢.
    params:
      number: +15550100
      code: [007]
      state: on
    setup:
    checks:
      - screen: {number}
      - shell: |
          echo a
          echo b
        equals: 1.10
"""


def task(body):
    return f"tasks:\n  t:\n    goal: Go.\n    {body}\n"


def test_values_stay_as_typed(suite_file):
    call = load_suite(suite_file(SUITE)).task("call")
    assert draw(call.params, random.Random(1)) == {
        "number": "+15550100",
        "code": "007",
        "state": "on",
    }
    assert (call.checks[0].screen, call.checks[1].equals, call.setup) == ("{number}", "1.10", ())


def test_comments_and_other_hashes_are_kept_apart(suite_file):
    checks = """checks: #all
      #note
      - screen: a  # note
      - screen: "b #1" #note
      - screen: c#2 #
      - screen: |-
          d #3
      - screen: e
        #note"""
    found = load_suite(suite_file(task(checks))).task("t").checks
    assert [check.screen for check in found] == ["a", "b #1", "c#2", "d #3", "e"]


def test_a_file_saved_on_windows_reads_the_same(suite_file):
    clean = load_suite(suite_file(SUITE))
    assert load_suite(suite_file(SUITE.replace("\n", "\r\n").encode("utf-8-sig"))) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SUITE.replace("setup", "set_up"), "tasks.call: unknown key 'set_up'.*'setup'"),
        (SUITE.replace("equals", "equal"), r"checks\[1\]: unknown key 'equal'.*'equals'"),
        (SUITE.replace("{code}", "{cod}"), r"\{cod\} is not among its params \(number, code"),
        (SUITE + "  call:\n    goal: x\n", "line 15: the key 'call' stands twice"),
        (SUITE.replace("Call {", "{"), "line 3.*quote text that starts with"),
        (SUITE.replace("    goal", "\tgoal"), "line 3.*tgoal.*Use plain spaces"),
        (SUITE.encode("utf-16"), "not UTF-8"),
        (
            task("checks:\n      shell: cat f\n      contains: Order #13"),
            "line 6: YAML cuts 'Order #13' down to 'Order'. .*in quotes.*space after the #",
        ),
        (task("checks: {screen: 订单 #13}"), "line 4: YAML cuts '订单 #13.*to '订单'"),
        (task("checks:\n      shell: cat f\n      equals: #13"), "line 6: YAML cuts '#13'"),
        (SUITE.replace("screen: {number}", "screen: {number} #2"), "line 10: .*'{number} #2'"),
        (SUITE.replace("+15550100", "+1555  ####"), "line 5: .*down to '.1555'"),
        ("appId: a.b\n---\n- launchApp", "line 2.*A suite has no `---`"),
        (task('checks: {matches: "\\d"}'), "backslash in single quotes"),
        ("", "needs a `tasks:` key"),
        (task("max_steps: 3"), "'checks' is missing"),
        (task("checks: {unchanged: ls}"), "needs a check that the goal was reached"),
        (task("checks: {screen: a, shell: b}"), "exactly one of"),
        (task("checks: {screen: a, equals: b}"), "go with shell"),
        (task("checks: {screen: ' '}"), "screen: is empty"),
        (task("checks:\n      screen:"), "screen: is empty"),
        (task("checks: {screen: a}\n    setup: {x: y}"), "put it in quotes"),
        (task("checks: {screen: a}\n    max_steps: 0"), "max_steps"),
        (task("checks: {screen: a}\n    params: {n: {between: [3, 1]}}"), "lower number first"),
        (task("checks: {screen: a}\n    params: {n: {choices: [a], count: 2}}"), "has only 1"),
        (task("checks: {screen: a}\n    params: {n: {pattern: '####', count: 5000}}"), "count"),
    ],
)
def test_a_mistake_is_named(suite_file, text, message):
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        load_suite(suite_file(text))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(), st.integers(1, 9))
def test_parameters_with_one_source_get_different_values(seed, count):
    parameters = {"one": Parameter(pattern="x#"), "rest": Parameter(pattern="x#", count=count)}
    values = draw(parameters, random.Random(seed))
    assert len({values["one"], *values["rest"]}) == count + 1
    assert values == draw(parameters, random.Random(seed))


def test_a_suite_is_found_by_name_or_path(suite_file):
    assert needs_simulated_phone("starter")
    assert not needs_simulated_phone(suite_file(SUITE))
    with pytest.raises(InputError, match=r"no suite 'startr'.*starter, androidworld"):
        check_suite("startr")


def test_selecting_tasks():
    suite = Suite("s", {"first": print, "second": print}, {"third": "its app is missing"})
    assert suite.select(None) == suite.select(["second", "first", "second"]) == ["first", "second"]
    with pytest.raises(InputError, match="Did you mean second"):
        suite.select(["secnd"])
    with pytest.raises(InputError, match="third cannot run here: its app is missing"):
        suite.select(["third"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("include: a/**b", "Put .. between slashes"),
        ("include: ~no-such-user/a.yaml", "which is missing"),
        (f"include: {'a' * 300}", "Correct that path"),
        (task(f"checks: {{screen: a}}\n    setup: {{install: {'a' * 300}}}"), "Correct that path"),
        (task('checks: {screen: "\\ud800"}'), "escape that is no character"),
    ],
    ids=range(5),
)
def test_a_path_or_an_escape_that_cannot_be_is_named(suite_file, text, said):
    with pytest.raises(InputError, match=said):
        load_suite(suite_file(text))


def test_an_emoji_that_json_wrote_as_two_escapes_is_one_character(suite_file):
    suite = load_suite(suite_file(task('checks: {screen: "\\ud83d\\ude00"}')))
    assert suite.task("t").checks[0].screen == "😀"
