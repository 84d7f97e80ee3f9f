import re
from dataclasses import replace
from datetime import datetime

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest

from magnet.device import Action, Bounds, Screen, Step
from magnet.memory import Memory, Use, Workflow
from magnet.policies.models import ModelError, load_profile
from magnet.policies.models.readers import Malformed, json_objects
from magnet.policies.open_model import open_model
from magnet.policies.planner import Author
from magnet.policies.planner.view import View
from magnet.policies.protocol import Situation
from magnet.runner.episode.events import Spend
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.policies import Models
from tests.memory.samples import buttons, teach, workflow
from tests.policies.planner.stage import field, page, png, touch, walk
from tests.scripted_endpoint import DONE, act, fill, refusal, tap

FORM, SAVED = page(field("Name"), "Save"), page("Saved")
TYPED = page(field("Name", "Ada"), "Save")


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path)


def test_one_call_a_step_and_a_stable_start(think, endpoint):
    planner = think(fill("Name", "Ada"), tap("Save"), DONE)
    details = {"now": datetime(2023, 10, 15, 15, 34), "apps": ("Notes", "Clock")}
    decisions = walk(planner, "Add Ada", FORM, TYPED, SAVED, **details)

    assert [decision.action for decision in decisions] == [
        Action(action_type="input_text", text="Ada", clear_text=True, x=180, y=85),
        Action(action_type="click", x=180, y=155),
        Action(action_type="status", goal_status="complete"),
    ]
    _, second, third = endpoint.requests
    assert "Sunday 2023-10-15" in third.text and '"Notes", "Clock"' in third.text
    assert '"Name" now holds "Ada"' in third.text and 'appeared: "Saved"' in third.text
    assert third.text.startswith(second.text.partition("\nThe screen now")[0].rstrip())


def test_steps_taken_by_recall_are_told_with_their_effects(think, endpoint):
    off, on = (page({"text": "Wi-Fi", "checkable": True, "checked": c}) for c in (False, True))
    scroll = Step(on, Action(action_type="scroll", direction="down"))
    history = (touch(off, 0), scroll, touch(on, 0))
    think(act("wait")).decide(Situation("Go", on, history, problem="It was refused."))
    told = endpoint.requests[0].text
    assert '1. click "Wi-Fi" -> "Wi-Fi" is now checked' in told
    assert "2. scroll down -> nothing changed, so there is no more this way" in told
    assert '3. click "Wi-Fi" -> It was refused. (nothing changed)' in told


def test_a_change_only_in_the_picture_counts(think, endpoint):
    drawn = replace(SAVED, screenshot=png(PIL.Image.new("RGB", (360, 800), "navy")))
    think(act("wait")).decide(Situation("Draw", drawn, (touch(SAVED, 0),)))
    assert "the screen changed, though none of its text did" in endpoint.requests[0].text


def test_a_chosen_option_is_named(think, endpoint):
    first, second = (
        page(*({"text": text, "selected": text in (chosen, "Tab")} for text in ("Tab", "A", "B")))
        for chosen in "AB"
    )
    think(act("wait")).decide(Situation("Go", second, (touch(first, 2),)))
    assert '1. click "B" -> now selected: "B"\n' in endpoint.requests[0].text


def test_notes_are_kept_across_apps(think, endpoint):
    noted = act("open_app", app_name="Mail") | {"note": "The code is 4711"}
    mail = page("Inbox", package="com.example.mail")
    walk(think(noted, act("wait"), act("wait")), "Copy the code", page("4711"), mail, mail)
    assert "The code is 4711" in endpoint.requests[-1].text


@pytest.mark.parametrize(("history", "images"), [("actions", 1), ("screenshots", 3)])
def test_history_holds_the_last_screenshots_only_on_request(history, images, think, endpoint):
    walk(think(*[act("wait")] * 4, history=history), "Go", *[SAVED] * 4)
    assert len(endpoint.requests[-1].images) == images


def test_a_summary_replaces_the_steps_that_it_covers(think, endpoint):
    summed = act("navigate_back") | {"summary": "Waited once."}
    walk(think(act("wait"), summed, act("wait"), history="summary"), "Go", *[SAVED] * 3)
    told = endpoint.requests[-1].text
    assert "Waited once." in told and "2. navigate_back" in told and "1. wait" not in told


def test_success_straight_after_typing_gets_one_second_look(think, endpoint):
    planner = think(fill("Name", "Ada"), DONE, tap("Save"), retries=0)
    assert walk(planner, "Add Ada", FORM, TYPED)[-1].action.point == (180, 155)
    assert "only typed text" in endpoint.requests[-1].text
    insisting = think(fill("Name", "Ada"), DONE, DONE)
    assert walk(insisting, "Add Ada", FORM, TYPED)[-1].action.goal_status == "complete"


def test_an_answer_about_an_unread_list_gets_a_second_look(think):
    rows = page({"scrollable": True}, "A")
    scroll = act("scroll", direction="down")
    planner = think(act("answer", text="1"), scroll, act("answer", text="2"))
    actions = [decision.action for decision in walk(planner, "How many?", rows, rows, rows)]
    assert [action.action_type for action in actions] == ["scroll", "answer", "status"]
    assert actions[1].text == "2"


def test_a_malformed_reply_is_explained_and_asked_for_again(think, endpoint):
    assert think(act("click", index=7), tap("Save")).decide(Situation("Go", FORM)).action.y == 155
    assert "there is no element 7" in endpoint.requests[1].text


def test_a_failing_model_is_a_fault(think):
    with pytest.raises(ModelError):
        think(refusal(401, "no")).decide(Situation("Go", FORM))


def test_planner_gets_workflows_and_actor_gets_patches(think, endpoint, memory):
    target = teach(memory)
    with memory.writing("a run") as writer:
        writer.put_workflow(workflow("guess", words="Call up ", standing="unverified"))
    plan = {"thought": "Nearly there.", "plan": ["tap Save to keep the entry", "finish"]}
    planner = think(plan, tap("Save"), model="actor", planner="planner", memory=memory)

    decision = planner.decide(Situation("Call Hugo Silva", buttons("Save")))

    planner, actor = endpoint.requests
    assert (planner.body["model"], actor.body["model"]) == ("planner", "actor")
    assert re.search(r'Verified:\n +def .*\n +"""Call {name}', planner.text)
    assert re.search(r'Unverified.*\n +def .*\n +"""Call up {name}', planner.text)
    assert "Call {name}" not in actor.text and 'now: "tap Save to keep the entry"' in actor.text
    assert (len(planner.images), len(actor.images)) == (1, 2)
    variant = memory.target(target).variants[0].id
    assert set(decision.uses) == {
        Use(bank="procedural", id="call"),
        Use(bank="procedural", id="guess"),
        Use(bank="stationary", id=target, variant=variant),
    }


@pytest.mark.parametrize("bank", ["procedural", "stationary"])
def test_a_memory_can_be_left_out(bank, think, memory):
    teach(memory, words="Tap Save to keep the entry for ")
    planner = think(tap("Save"), memory=memory, **{bank: False})
    uses = planner.decide(Situation("Tap Save to keep the entry for Bo", buttons("Save"))).uses
    assert {use.bank for use in uses} == {"procedural", "stationary"} - {bank}


@pytest.mark.parametrize(
    ("labels", "is_offered"),
    [(("OK", "Cancel"), True), (("Apply", "Cancel"), True), (("Sort", "Search"), False)],
)
def test_a_patch_from_another_page_is_not_offered(labels, is_offered, think, endpoint, memory):
    dialog, words = page("OK", "Cancel"), "click OK to rename the file"
    with memory.writing("a run") as writer:
        writer.add_target(dialog, dialog.elements[0], words)
    decision = think(act("wait"), memory=memory).decide(Situation(words, page(*labels)))
    assert ("From memory" in endpoint.requests[0].text, bool(decision.uses)) == (is_offered,) * 2


def test_the_papers_three_calls(think, endpoint):
    plan = {"plan": [{"type": "click", "description": "Tap Save"}]}
    decision = think("A form.", plan, tap("Save"), separate_calls=True).decide(
        Situation("Go", FORM)
    )
    assert decision.action.y == 155
    assert ['"A form."' in request.text for request in endpoint.requests] == [False, True, True]


def test_only_the_planner_ends_the_task_for_a_grounder(think, endpoint):
    replies = ({"plan": ["Tap Save"]}, "actions: COMPLETE", "(500,194)", DONE)
    planner = think(*replies, model="os-atlas", planner="gpt-4o")
    tapped, ended = walk(planner, "Save", FORM, SAVED)
    assert (tapped.action.point, ended.action.goal_status) == ((180, 155), "complete")
    assert endpoint.requests[-1].body["model"] == "gpt-4o"


def test_a_grounder_gets_one_hint_box_where_the_patch_is_found_at_another_scale(
    think, endpoint, memory
):
    teach(memory)
    image = PIL.Image.new("RGB", (900, 1800), "white")
    image.paste(buttons("Save").image.resize((450, 900)), (400, 800))
    treeless = Screen((), 900, 1800, package="app", screenshot=png(image))
    think("(500,500)", model="os-atlas", memory=memory).decide(
        Situation("tap Save to keep the entry", treeless)
    )
    [sent] = endpoint.requests[0].images
    pixels = np.asarray(sent.resize((900, 1800))).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 1] > 120)
    box = (columns.min(), rows.min(), columns.max(), rows.max())
    assert box == pytest.approx((430, 830, 820, 920), abs=10)


def test_elements_are_proposed_from_the_picture_where_the_tree_is_empty(think):
    image = PIL.Image.new("RGB", (540, 1200), "white")
    for top in (200, 700):
        PIL.ImageDraw.Draw(image).ellipse((300, top, 340, top + 40), "black")
    screen = Screen((), 540, 1200, screenshot=png(image))
    action = think(act("click", index=1)).decide(Situation("Go", screen)).action
    assert action.point == pytest.approx((320, 720), abs=3)


def test_a_page_that_starts_to_scroll_keeps_its_numbers(think, endpoint):
    scrolling = page({"scrollable": True}, field("Name"), "Save")
    walk(think(act("wait"), act("wait")), "Go", FORM, scrolling)
    assert [request.index("Save") for request in endpoint.requests] == [1, 1]


def test_nothing_is_tapped_through_the_keyboard(think, endpoint):
    covered = page(field("Name"), "Save", keyboard=Bounds(0, 120, 360, 800))
    action = think(tap("Save"), act("navigate_back")).decide(Situation("Go", covered)).action
    assert action.action_type == "navigate_back"
    assert "behind the keyboard" in endpoint.requests[1].text


def test_long_text_is_shown_whole_and_never_replaced_unseen(think, endpoint):
    long = "word " * 1000
    planner = think(fill("Body", long + "end"), fill("Body", "short"), retries=0)
    assert planner.decide(Situation("Go", page(field("Body", long)))).action.text == long + "end"
    assert long in endpoint.requests[0].text
    assert planner.decide(Situation("Go", page(field("Body", long * 2)))).action is None


def test_candidates_are_distinct_and_come_from_one_call(think, endpoint):
    offered = [
        act("click", index=1),
        act("click", point=[30, 150]),
        act("click", index=40),
        act("answer", text="None"),
        act("navigate_back"),
        act("wait"),
    ]
    planner = think({"candidates": offered}, model="gpt-4o")
    actions = [decision.action for decision in planner.candidates(Situation("Go", FORM), 3)]
    assert [action.action_type for action in actions] == ["click", "answer", "navigate_back"]
    after = planner.decide(Situation("Go", FORM, (Step(FORM, actions[1]),)))
    assert after.action.goal_status == "complete" and len(endpoint.requests) == 1


def test_every_real_dump_lists_its_texts(data):
    for path in sorted((data / "ui-dumps").glob("*.xml")):
        screen = Screen.load(path)
        view = View(screen, load_profile("gpt"))
        listed = {item.element.index for item in view.items}
        shown = [e for e in screen.elements if e.label and e.bounds.overlap(screen.bounds).area]
        assert listed >= {element.index for element in shown}, path.name
        assert len("\n".join(view.lines()).splitlines()) == len(listed)


def write(author):
    return author.write([], workflow("call"), lambda source: None)


def test_writing_stops_at_the_episodes_cap(endpoint):
    endpoint.script = ["```python\npass\n```"] * 2
    model = open_model("openai:scripted")
    author = Models(model, model, budget=Budget(tokens=1000)).author(Spend(tokens=999))
    assert [write(author), write(author)] == ["pass\n", None]
    assert len(endpoint.requests) == 1


def test_half_an_emoji_is_no_usable_reply():
    with pytest.raises(Malformed, match="not valid"):
        list(json_objects(r'{"thought": "nice \ud83d"}'))
    assert next(json_objects(r'{"thought": "\ud83d\ude00"}'))[0] == {"thought": "😀"}


def test_an_author_rewords_until_its_model_fails(endpoint):
    endpoint.script = [
        '```python\nadd("Ada")\n```',
        "none",
        "I am not sure.",
        refusal(401, "no"),
    ]
    author = Author(open_model("openai:scripted"))
    source = 'def add(name: Name) -> None:\n    """Add {name}"""\n'
    known = [Workflow(id="a", source=source, standing="vouched")]
    reworded = [author.compose("Put in Ada", known) for _ in range(3)]
    assert reworded == ['add("Ada")\n', None, None]
    assert "def add(name: Name) -> None:" in str(endpoint.requests[0])
    assert [write(author), write(author)] == [None, None]
    assert len(endpoint.requests) == 4
