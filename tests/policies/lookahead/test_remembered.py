from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Action, Step
from magnet.memory import Memory, Transition
from magnet.memory.transitions.transition import with_placeholders
from magnet.policies.lookahead import Remembered
from magnet.policies.lookahead.change_by_region import describe_change
from magnet.policies.lookahead.placeholders import fill, unify
from magnet.policies.protocol import Situation
from tests.memory.screens import (
    HEIGHT,
    WIDTH,
    button,
    edit,
    named,
    node,
    rows,
    screen,
    switch,
    text,
)


def tap(on, label, action_type="click", **more):
    x, y = named(on, label).bounds.centre
    return Action(action_type=action_type, x=x, y=y, **more)


def notes(*names):
    return screen(text("Notes", 20, 20), button("New", 400, 20), rows(names))


def question(words):
    return screen(text(words, 20, 300, id="message"), button("No", 20, 400), button("OK", 300, 400))


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path) as memory:
        yield memory


def keep(memory, before, action, after, *values, goal="", earlier=()):
    with memory.writing(str(memory.stats().transitions)) as writer:
        writer.add_transition(Transition.of(before, action, after, None, values, goal, earlier))


def predict(memory, now, action, *history, goal="Go"):
    return Remembered(memory).predict(Situation(goal, now, history), [action])[0]


def test_a_row_is_predicted_with_this_episodes_value(memory):
    old, new = notes("tea", "jam", "oil"), notes("figs", r"\1 (rye)", "nuts")
    keep(memory, old, tap(old, "jam"), question("Delete jam?"), "jam")
    prediction = predict(memory, new, tap(new, r"\1 (rye)"))
    assert [line.words for line in prediction.lines] == [r"Delete \1 (rye)?", "No", "OK"]


def test_what_was_never_done_is_unknown(memory):
    asked = question("Delete it?")
    keep(memory, asked, tap(asked, "OK"), notes("tea", "jam", "oil"))
    assert predict(memory, asked, tap(asked, "OK"))
    assert predict(memory, asked, tap(asked, "No")) is None
    assert predict(memory, asked, tap(asked, "OK", "long_press")) is None
    assert predict(memory, asked, Action(action_type="navigate_back")) is None
    another = question("Pay 40 now?")
    assert predict(memory, another, tap(another, "OK")) is None


def test_a_deletion_names_what_was_picked_and_not_what_the_goal_wanted(memory):
    asked = question("Delete jam?")
    after = notes("tea", "oil", "ham")
    keep(memory, asked, tap(asked, "OK"), after, "jam", goal="Delete jam.")
    listed, now = notes("figs", "rye", "nuts", "kale"), question("Delete figs?")
    picked = Step(listed, tap(listed, "figs"))
    prediction = predict(memory, now, tap(now, "OK"), picked, goal="Delete rye.")
    assert {line.words for line in prediction.lines} == {"Notes", "New", "rye", "nuts", "kale"}
    assert 'No longer in its list: "figs"' in prediction.text


def test_the_goals_value_counts_only_once_the_episode_has_handled_it(memory):
    asked = question("Sure?")
    keep(memory, asked, tap(asked, "OK"), question("Sent to Ann"), "Ann", goal="Write to Ann.")
    people = notes("Bo", "Cy", "Di")

    def after_picking(name):
        step = Step(people, tap(people, name))
        return predict(memory, asked, tap(asked, "OK"), step, goal="Write to Bo.").text

    assert "Sent to Bo" in after_picking("Bo")
    assert "Bo" not in after_picking("Cy") and "⟦" not in after_picking("Cy")


def test_the_rows_of_another_day_are_not_promised(memory):
    home = question("Hello")
    keep(memory, home, tap(home, "OK"), notes("tea", "jam", "oil", "ham"), "jam")
    prediction = predict(memory, home, tap(home, "OK"))
    assert [line.words for line in prediction.lines] == ["Notes", "New"]
    assert "not known" in prediction.text


def test_typing_and_the_words_of_a_value(memory):
    def form(value):
        return screen(text("Person", 20, 20), edit("Name", 200, value), button("Save", 20, 400))

    def typing(words):
        return tap(form(""), "Name", "input_text", text=words)

    keep(memory, form(""), typing("Ann Lee"), form("Ann Lee"), "Ann Lee")
    keep(memory, form("Ann Lee"), tap(form(""), "Save"), question("Lee"), "Ann Lee")
    assert 'holding "Bo Yu"' in predict(memory, form("Bo "), typing("Yu")).text
    assert '"Yu"' in predict(memory, form("Bo Yu"), tap(form(""), "Save")).text


@pytest.mark.parametrize(("goal", "promised"), [("Make rye.md", True), ("Make rye.txt", False)])
def test_a_remembered_file_type_is_not_put_on_another_name(memory, goal, promised):
    old, new = question("Keep jam?"), question("Keep rye?")
    keep(memory, old, tap(old, "OK"), notes("jam.md"), "jam")
    assert ("rye.md" in predict(memory, new, tap(new, "OK"), goal=goal).text) == promised


def words(prediction):
    return [line.words for line in prediction.lines]


def test_what_a_form_offered_is_replaced_by_what_this_episode_left_there(memory):
    def form(name, ending):
        return screen(edit("Name", 100, name), edit("Type", 200, ending), button("OK", 20, 400))

    done = question("Saved")
    keep(memory, done, tap(done, "OK"), notes("jam.md"), "jam", earlier=[form("jam", ".md")])
    filled = form("my rye", ".txt")
    said = words(predict(memory, done, tap(done, "OK"), Step(filled, tap(filled, "OK"))))
    assert said == ["Notes", "New", "my rye.txt"]
    assert words(predict(memory, done, tap(done, "OK"))) == ["Notes", "New"]


@pytest.mark.parametrize("shown", ["Buy more plum…", "Sent: BUY MORE PLUM JAM TODAY"])
def test_an_excerpt_or_another_case_of_an_old_value_is_left_out(memory, shown):
    asked = question("Send?")
    keep(memory, asked, tap(asked, "OK"), question(shown), "Buy more plum jam today")
    assert words(predict(memory, asked, tap(asked, "OK"))) == ["No", "OK"]


@pytest.mark.parametrize(("after", "expected"), [("Title", "TitleRye"), ("", "Rye")])
def test_a_hint_that_gave_way_to_typing_does_so_again(memory, after, expected):
    def form(value):
        return screen(text("Event", 20, 20), edit("Name", 200, value))

    def typing(words):
        return tap(form(""), "Name", "input_text", text=words)

    keep(memory, form("Title"), typing("Jam"), form(f"{after} Jam".strip()), "Jam")
    assert words(predict(memory, form("Title"), typing("Rye")))[-1] == expected
    first = Step(form("Title"), typing("Rye"))
    assert words(predict(memory, form("Rye"), typing("!"), first))[-1] == "Rye!"


def test_a_page_comes_back_as_this_episode_left_it(memory):
    def event(day, end):
        own = (text(name, 20, 50 * n, id=name) for n, name in enumerate("abcdefghijklmn", 3))
        return screen(text(day, 20, 20, id="day"), text(end, 20, 80, id="end"), *own)

    picker, left = question("Until when?"), event("June 9", "June 10")
    was, became = event("May 1", "May 2"), event("May 1", "May 7")
    keep(memory, picker, tap(picker, "OK"), became, earlier=[was])
    said = words(predict(memory, picker, tap(picker, "OK"), Step(left, tap(left, "June 10"))))
    assert said == ["June 9", *"abcdefghijklmn"]


def test_a_return_to_the_calling_app_is_known_only_when_called_from_it(memory):
    editor, caller = question("Save?"), replace(question("Calls"), package="other")
    keep(memory, editor, tap(editor, "OK"), caller, earlier=[caller])
    called = Step(caller, tap(caller, "OK"))
    assert predict(memory, editor, tap(editor, "OK"), called).package == "other"
    assert predict(memory, editor, tap(editor, "OK")) is None


def test_a_row_is_known_without_the_date_that_it_had(memory):
    old, new = notes("tea", "File jam 1/2/2023, 10:00", "oil"), notes("figs", "File rye", "nuts")
    keep(memory, old, tap(old, "File jam 1/2/2023, 10:00"), question("Delete jam?"), "jam")
    assert words(predict(memory, new, tap(new, "File rye")))[0] == "Delete rye?"


def test_only_the_folder_that_the_goal_names_is_expected_to_hold_its_file(memory):
    for file, folder, *others in ("jam", "Home", "a1", "a2"), ("tea", "Work", "b1", "b2"):
        top, inside = notes("Old", folder, "Bin"), notes("Up", file, *others)
        goal = f"Open {file} in {folder}."
        keep(memory, top, tap(top, folder), inside, file, folder, goal=goal)
    now = notes("Art", "Law", "Tax")
    named, other = (
        words(predict(memory, now, tap(now, folder), goal="Open rye in Law."))
        for folder in ("Law", "Tax")
    )
    assert (named, other) == (["Notes", "New", "Up", "rye"], ["Notes", "New", "Up"])


def test_a_switch_is_known_only_in_the_direction_that_was_seen(memory):
    off, on = (screen(rows(["Radio"], lambda _, y, c=c: [switch(y, c)])) for c in (False, True))
    flip = Action(action_type="click", x=480, y=150)
    keep(memory, off, flip, on)
    assert predict(memory, off, flip).text == 'Appears: switch "Radio" on.'
    assert predict(memory, on, flip) is None
    keep(memory, on, flip, off)
    assert predict(memory, on, flip).text == 'Appears: switch "Radio" off.'


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab.*(\\ ", max_size=6), st.text("xy+[$", min_size=1, max_size=6), st.text("Z?|"))
def test_a_marked_text_gives_its_value_back(around, old, new):
    template = with_placeholders(f"{around} {old} {around}", [old])
    values = unify(template, f"{around} {new}! {around}", {})
    assert values == {"0": f"{new}!"}
    assert fill(template, values) == f"{around} {new}! {around}"


def test_many_placeholders_are_read_off_a_long_text_at_once():
    template = " ".join(f"⟦{number}⟧" for number in range(9)) + "."
    assert unify(template, "a b c d e f g h i j.", {})["8"] == "i j"
    assert unify(template, "word " * 4000, {}) is None


def test_a_change_is_described_by_region():
    before = notes("tea", "jam")
    assert describe_change(before, tap(before, "jam"), notes("tea")) == (
        'App: app. Action: click "jam". App bar: unchanged. Tabs: unchanged. '
        'Content: loses "jam". Dialog: unchanged. Navigation bar: unchanged.'
    )


def test_a_dialog_in_the_pages_own_window_is_read_without_what_it_shuts_off(memory):
    def asking(*names):
        words = text("Delete it?", 80, 380), button("No", 80, 500), button("OK", 300, 500)
        backdrop = node("View", (0, 0, WIDTH, HEIGHT), clickable=True)
        panel = node("LinearLayout", (60, 350, 480, 580), *words)
        return screen(text("Notes", 20, 20), rows(names), backdrop, panel)

    old, new = notes("tea", "jam"), notes("figs", "jam")
    keep(memory, old, tap(old, "New"), asking("tea", "jam"))
    prediction = predict(memory, notes("tea", "jam"), tap(old, "New"))
    assert [line.words for line in prediction.lines] == ["Delete it?", "No", "OK"]
    change = describe_change(new, tap(new, "jam"), asking("figs", "jam"))
    assert 'Dialog: shows "Delete it?", "No", "OK".' in change
