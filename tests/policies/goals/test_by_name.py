"""Calls by name, a model's programs over known workflows, and guesses at a near miss."""

from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import InputError
from magnet.device.trajectory import call_goal
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.names import split_name
from magnet.memory.workflows.sandbox import Program
from magnet.memory.workflows.source import SourceError
from magnet.policies.goals.composing import composed
from magnet.policies.goals.context import Context
from magnet.policies.goals.suggestions import suggestion
from magnet.policies.goals.tasks import tasks_of
from magnet.policies.recall.knowledge import callee


@pytest.mark.parametrize(
    ("name", "given", "values"),
    [
        ("add_contact", {"name": "Bo and Cy", "phone": 5550177}, ("Bo and Cy", "5550177")),
        ("wifi", {"on": False}, (False,)),
        ("wifi", {"on": "on"}, (True,)),
        ("pay", {"sum": "$1,200.50", "day": date(2025, 1, 2)}, (1200.5, date(2025, 1, 2))),
        ("cita", {"day": "tomorrow", "at": time(16, 30)}, (date(2024, 3, 7), time(16, 30))),
        ("drop", {"names": ["a, b", "c"]}, (["a, b", "c"],)),
        ("drop", {"names": "a, b"}, (["a", "b"],)),
        ("drop", {"names": '["a, b"]'}, (["a, b"],)),
        ("note", {"name": "{secret:PIN}"}, ("{secret:PIN}",)),
    ],
)
def test_a_call_needs_no_wording(calls, name, given, values):
    assert calls(call_goal(name, given)) == [(name, *values)]


def test_a_name_alone_is_a_call(calls):
    assert calls("clear") == [("clear",)]
    assert calls("sqrt(4)") == calls("hello") == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text().filter(lambda text: "{secret:" not in text))
def test_any_text_arrives_as_it_was_given(known, text):
    goal = call_goal("note", {"name": text})
    assert tasks_of(known, goal, Context.of(goal))[0][0].arguments == {"name": text}


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        (
            "add_contacts(name='Bo')",
            "No workflow is called add_contacts. Did you mean add_contact?",
        ),
        ("add_contact(name='Bo')", r"needs a value for phone. Call it as add_contact\(name: Name"),
        ("call(name='Bo')", "call has no parameter name"),
        ("wifi(on='maybe')", "on takes one clear bool, which 'maybe' is not. Give on or off"),
        ("pay(sum=1, day='03/04/2024')", "day takes one clear date"),
        ("size(w=1.5, h=2)", "w takes one clear int"),
        ("call(who='')", "who takes one clear Item"),
        ("note(name='a{secret:PIN}')", "A secret must be the whole value"),
        (r"note(name='\x7bsecret:PIN}')", "no escapes"),
    ],
)
def test_a_call_that_cannot_be_made_says_why(calls, goal, message):
    with pytest.raises(InputError, match=message):
        calls(goal)


def program(known, code, goal):
    offered = [callee(known, name) for name in ("where", "call", "note", "pay")]
    workflow = composed(code, goal, offered, lambda name: callee(known, name))
    return Program.of(workflow, {}, None, lambda name: callee(known, name))


def test_a_program_may_loop_and_pass_an_answer_on(known):
    code = 'for who in ["Bo", "Cy"]:\n    call(who)\nanswer(where("Gym").upper())'
    requests = program(known, code, "Ring Bo and Cy, and say where Gym is").requests([])
    assert [(one.workflow.name, *one.arguments.values()) for one in requests] == [
        ("call", "Call"),
        ("call", "Call"),
        ("where", "Oslo"),
        ("_do_the_goal", "OSLO"),
    ]


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ('call("Cy")', "does not say 'Cy'"),
        ('call("B")', "does not say 'B'"),
        ("pay(80, date(2024, 3, 9))", "does not say 80"),
        ('call("Bo")\ntap("Bo")', "uses tap itself"),
        ('call("Bo")\nf = tap', "uses tap itself"),
        ('call("Bo")\nclear()', "clear was not offered"),
        ("pass", "calls no workflow"),
        ("call(8)", "Expected `str`"),
        ('call("Bo"', "not Python"),
    ],
)
def test_a_program_adds_nothing_of_its_own(known, code, why):
    with pytest.raises(SourceError, match=why):
        program(known, code, "Ring Bo about the 8 dollars")


@pytest.mark.parametrize(
    ("goal", "call", "wording"),
    [
        (
            "Please save Bo Lee as a contact, number 555 0177",
            "add_contact(name='Bo Lee', phone='555 0177')",
            "save {name} as a contact, number {phone}",
        ),
        ("Change the theme to dark", "theme(shade='dark')", "Change the theme to {shade}"),
        (
            "Fling a message 'hi {x}' to Bo",
            "send(text='hi {x}', who='Bo')",
            "Fling a message '{text}' to {who}",
        ),
    ],
)
def test_a_near_miss_is_guessed_at(known, goal, call, wording):
    assert suggestion(known, goal, Context.of(goal))[1:] == (call, wording)


@pytest.mark.parametrize(
    "goal",
    [
        "Don't change the theme color to dark",
        "Change the theme color to dark if it rains",
        "How do I change the theme color to dark?",
        "Delete the contact for Bo Lee. Their number is 555.",
        "Bake a pizza",
        "Open the drafts",
        "Maybe delete the drafts",
        "Delete the drafts of Sunday's meeting",
        "Turn wifi off at 10pm",
        "Turn wifi off tomorrow",
        "Temporarily show old items",
    ],
)
def test_another_meaning_is_no_near_miss(known, goal):
    assert suggestion(known, goal, Context.of(goal)) is None


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Gabriel da Silva", ("Gabriel", "da Silva")),
        ("Mary Ann van der Berg", ("Mary Ann", "van der Berg")),
        ("Al Ng Jr.", ("Al", "Ng Jr.")),
        ("Dr. Åsa Öst", ("Dr. Åsa", "Öst")),
        ("Åsa", ("Åsa", "")),
        ("Van Morrison", ("Van", "Morrison")),
        ("欧阳修", ("修", "欧阳")),
        ("김민준", ("민준", "김")),
    ],
)
def test_a_name_is_split_as_its_bearer_would(name, parts):
    source = "def add(name: Name) -> None:\n    answer('|'.join(split_name(name)))\n"
    workflow = Workflow(id="a", source=source, standing="vouched")
    assert split_name(name) == parts
    assert Program((workflow,), {"name": name}).requests([])[0].arguments["text"] == "|".join(parts)


def test_a_length_of_time_is_passed_by_name(tmp_path):
    source = "def wait(long: timedelta, nth: Ordinal = 1) -> None:\n    back()\n"
    with Memory(tmp_path) as memory:
        with memory.writing("test") as writer:
            writer.add_version(Workflow(id="a", source=source, standing="vouched"))
        goal = call_goal("wait", {"long": timedelta(minutes=90), "nth": 2})
        arguments = tasks_of(memory, goal, Context.of(goal))[0][0].arguments
    assert arguments == {"long": timedelta(minutes=90), "nth": 2}


def test_a_value_without_quotes_counts_as_it_was_typed(calls):
    assert calls('add_contact(name="Bo", phone=+15550177)') == [("add_contact", "Bo", "+15550177")]
    assert calls("wifi(on=off)") == calls("wifi(on=0)") == [("wifi", False)]


@pytest.mark.parametrize(
    ("goal", "why"),
    [
        ('add_contact(name="Bo", phone=555-0177)', "with quotes around each value"),
        ("add_contact name=Bo phone=5", "with quotes around each value"),
        ("new_contact(name='Bo')", "Did you mean add_contact"),
        ("add_contcat", "Did you mean add_contact"),
        ("note(name=True)", "name takes one clear str"),
    ],
)
def test_a_slip_in_a_call_is_named(calls, goal, why):
    with pytest.raises(InputError, match=why):
        calls(goal)
