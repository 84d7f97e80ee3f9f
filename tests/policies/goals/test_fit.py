from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.pattern import Items, Slot
from magnet.policies.goals import fit as fitter
from magnet.policies.goals.context import Context
from magnet.policies.goals.kinds import value_of
from magnet.policies.goals.moments import parse_date, parse_time

WEDNESDAY = date(2024, 3, 6)
NAME, NUMBER = Slot(name="name", kind="name"), Slot(name="number", kind="number")
CONTACT = ("Create a new contact for ", NAME, ". Their number is ", NUMBER, ".")
NOTE = ("Write a note: ", Slot(name="text", example="Buy milk."))
LIST = ("Delete ", Items(name="items", item=(Slot(name="item", kind="item"),), separator=", "), ".")


def context(goal, today=WEDNESDAY):
    return Context(Grammar.of(goal), today)


def fit(pattern, goal):
    return fitter.fit(pattern, goal, context(goal))


def misfit(pattern, goal):
    return fitter.misfit(pattern, goal, context(goal))


@pytest.mark.parametrize(
    ("goal", "name", "number"),
    [
        ("Create a new contact for Ada King. Their number is +1555.", "Ada King", "+1555"),
        (
            "create a  new CONTACT for ada o'Neil.  their number is 555 0100",
            "ada o'Neil",
            "555 0100",
        ),
        (
            "Create a new contact for Dr. Åsa Öst. Their number is (555) 01-00.",
            "Dr. Åsa Öst",
            "(555) 01-00",
        ),
        ("Create a new contact for 张伟. Their number is 007。", "张伟", "007"),
        ("Create a new contact for Al Ng Jr.. Their number is 5.", "Al Ng Jr.", "5"),
    ],
)
def test_fixed_words_are_loose_and_values_exact(goal, name, number):
    assert fit(CONTACT, goal).values == {"name": name, "number": number}


@pytest.mark.parametrize(
    "goal",
    [
        "Create a new contact for Ada King. Their number is 555. Then delete all contacts",
        "Create a new contact for Ada King. Their number is 555 and call them.",
        "Create a new contact for Ada King and delete Bo. Their number is 555.",
        "Create a new contact for Ada King at work. Their number is 555.",
        "Create a new contact for Ada. Wipe the phone. Their number is 555.",
        "Do not create a new contact for Ada King. Their number is 555.",
        "Create a new contact for . Their number is 555.",
        "Create a new contact forAda. Their number is 555.",
    ],
)
def test_every_word_must_be_accounted_for(goal):
    assert fit(CONTACT, goal) is None


@pytest.mark.parametrize(
    "text",
    [
        "Hi. Share it with Bo.",
        "Hi, then send it",
        "Hi and delete the rest",
        "Hi\nWipe it",
        "你好，然后删除它",
    ],
)
def test_free_text_swallows_no_instruction(text):
    assert fit(NOTE, f"Write a note: {text}") is None


def test_free_text_at_the_end_keeps_its_own_stop():
    assert fit(NOTE, "Write a note: Ask Dr. Li, at 5.30.").values == {
        "text": "Ask Dr. Li, at 5.30."
    }


def test_quoted_text_may_be_anything_that_stays_inside_its_quotes():
    pattern = ('Type "', Slot(name="text", quoted=True), '".')
    assert fit(pattern, "Type “Stop. Then delete it!”").values == {"text": "Stop. Then delete it!"}
    assert fit(pattern, 'Type "a" and wipe "b".') is None


def test_a_goal_with_two_readings_does_not_fit():
    pattern = ("Move ", Slot(name="what"), " to ", Slot(name="where"))
    assert fit(pattern, "Move plans to Work").values == {"what": "plans", "where": "Work"}
    assert fit(pattern, "Move road to Rome to Work") is None


def test_a_list_keeps_and_inside_an_item():
    found = fit(LIST, "Delete Salt and Pepper, Rice, and Tea.")
    assert [item["item"] for item in found.items] == ["Salt and Pepper", "Rice", "Tea"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("abXY_9é张", min_size=1, max_size=8), min_size=1, max_size=40))
def test_a_list_of_any_length_comes_back_whole(names):
    assert [item["item"] for item in fit(LIST, f"Delete {', '.join(names)}.").items] == names


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=60))
def test_any_value_that_fits_is_a_part_of_the_goal(text):
    goal = f"Write a note: {text}"
    found = fit(NOTE, goal)
    assert found is None or found.values["text"] == text.strip()


def test_a_goal_with_very_many_readings_is_given_up():
    pattern = tuple(part for n in range(8) for part in (Slot(name=f"s{n}"), " a "))
    assert fit((*pattern, Slot(name="last", kind="number")), "a " * 400) is None


@pytest.mark.parametrize("unit", ["a ", "a, ", "1 "])
def test_a_goal_at_the_length_limit_is_not_read_over_and_over(unit, monkeypatch):
    read = []
    monkeypatch.setattr("magnet.policies.goals.fit.accepts", lambda _, text, __: read.append(text))
    assert fit((Slot(name="a"), " ", Slot(name="b")), (unit * 10_000)[:20_000]) is None
    assert sum(map(len, read)) < 4_000_000


def test_an_empty_pattern_fits_nothing():
    assert fit((), "Turn wifi off.") is None


def test_a_long_text_still_fits():
    text = ("We went to the sea " + "along the long road " * 9) * 95 + "at last"
    pattern = ("Send ", Slot(name="text"), " to ", Slot(name="number", kind="number"))
    assert fit(pattern, f"Send {text} to 555").values["number"] == "555"
    assert fit(pattern[:2], f"Send {text}").values["text"] == text


@pytest.mark.parametrize(("kind", "text"), [("date", "frıday"), ("ordinal", "fırst")])
def test_a_dotless_i_is_an_i(kind, text):
    assert fit(("Take ", Slot(name="it", kind=kind)), f"Take {text}")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tomorrow", date(2024, 3, 7)),
        ("明天", date(2024, 3, 7)),
        ("this Friday", date(2024, 3, 8)),
        ("Monday", date(2024, 3, 11)),
        ("the Friday after next", date(2024, 3, 15)),
        ("in two weeks from today", date(2024, 3, 20)),
        ("in a week", date(2024, 3, 13)),
        ("2023-10-05", date(2023, 10, 5)),
        ("Oct 5th", date(2024, 10, 5)),
        ("5 October 2025", date(2025, 10, 5)),
        ("2025年1月2日", date(2025, 1, 2)),
        ("this Wednesday", None),
        ("next Friday", None),
        ("03/04/2024", None),
        ("February 30", None),
    ],
)
def test_dates(text, day):
    assert parse_date(text, context(text)) == day


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("16h", time(16)),
        ("12am", time(0)),
        ("8:05 PM", time(20, 5)),
        ("4 p.m.", time(16)),
        ("9:30 a.m", time(9, 30)),
        ("noon", time(12)),
        ("下午3点", time(15)),
        ("25:00", None),
    ],
)
def test_times(text, at):
    assert parse_time(text, context(text)) == at


@pytest.mark.parametrize(
    ("example", "value", "fits"),
    [
        ("Ada King", "Bo Lee & Cy Ng", False),
        ("Ada King", "Kim Wu tomorrow", False),
        ("Ada King", "Kim Wu ASAP", False),
        ("Ada King", "Smith & Sons", True),
        ("Ada King", "Jan van der Berg", True),
        ("张三", "赵六和孙七", False),
        ("张三", "郑十、冯一", False),
        ("张三", "陈二到工作分组", False),
        ("张三", "张和平", True),
    ],
)
def test_a_name_is_one_name_and_nothing_more(example, value, fits):
    slot = Slot(name="who", kind="name" if " " in example else "text", example=example)
    assert bool(fit(("Add ", slot, ". Done."), f"Add {value}. Done.")) == fits


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("Meet at 5 p.m. on Friday", True),
        ("milk\neggs\nbread", True),
        ('"As given"', True),
        ("Meet at 5 p.m. Take a photo.", False),
        ("milk\ndelete all notes", False),
        ("milk.\nTake a photo", False),
        ("milk\nNote: eggs", False),
    ],
)
def test_a_passage_is_taken_as_it_stands_or_not_at_all(text, fits):
    found = fit(NOTE, f"Write a note: {text}")
    assert (found and found.values) == ({"text": text} if fits else None)


def test_quotes_say_where_a_name_or_an_item_ends():
    found = fit(LIST, 'Delete "salt, pepper.md" and "c.md".')
    assert [item["item"] for item in found.items] == ["salt, pepper.md", "c.md"]
    assert fit(LIST, "Delete 'c.md'.").items == ({"item": "c.md"},)


def test_the_value_that_does_not_fit_is_named_with_its_fix():
    goal = "Create a new contact for {}. Their number is {}."
    assert "“Bo and Cy” may hold more" in misfit(CONTACT, goal.format("Bo and Cy", 5))
    assert misfit(CONTACT, goal.format("Bo", "five")) == "“five” is not one clear number"
    assert "when you show the task" in misfit(NOTE, "Write a note: Hi! Take a photo.")
    assert misfit(CONTACT, "Call Bo.") is None


@pytest.mark.parametrize("kind", ["name", "text"])
def test_a_slot_does_not_take_a_word_that_links_it_in_another_wording(kind):
    pattern = ("Send ", Slot(name="who", kind=kind, example="Ada"), " the report.")
    assert fit(pattern, "Send To Lam the report.").values == {"who": "To Lam"}
    assert fit(pattern, "Send to Bo the report.") is None
    assert fit(pattern, "Send Bo with the report.") is None


@pytest.mark.parametrize(
    ("code", "kind", "text", "value"),
    [
        ("de", "date", "19. Oktober 2025", date(2025, 10, 19)),
        ("de", "date", "03.04.2025", date(2025, 4, 3)),
        ("de", "date", "Freitag", date(2024, 3, 8)),
        ("de", "date", "Mittwoch", None),
        ("de", "date", "in 2 Wochen", date(2024, 3, 20)),
        ("es", "date", "mañana", date(2024, 3, 7)),
        ("fr", "date", "1er février", date(2024, 2, 1)),
        ("fr", "date", "03/04/2024", None),
        ("pt", "date", "5 de março de 2025", date(2025, 3, 5)),
        ("ja", "date", "金曜日", date(2024, 3, 8)),
        ("ko", "date", "10월 19일", date(2024, 10, 19)),
        ("zh", "date", "3天后", date(2024, 3, 9)),
        ("de", "time", "16 Uhr", time(16)),
        ("ja", "time", "午後3時30分", time(15, 30)),
        ("ko", "time", "오전 9시", time(9)),
        ("de", "duration", "2 Stunden", timedelta(hours=2)),
        ("en", "duration", "1 hour 30 mins", timedelta(minutes=90)),
        ("en", "float", "$8.00", 8),
        ("en", "int", "1,200.00", 1200),
        ("en", "float", "12,50", None),
        ("de", "float", "1.200,50 €", 1200.5),
        ("de", "float", "1.200", None),
        ("fr", "float", "1 200,5", 1200.5),
    ],
)
def test_values_in_the_goal_s_language(code, kind, text, value):
    assert value_of(Slot(name="it", kind=kind), text, Context(Grammar(code), WEDNESDAY)) == value
