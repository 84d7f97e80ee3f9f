"""What the planner and actor are handed, with the real encoder."""

import pytest

from magnet.memory import Memory, Use
from magnet.memory.targets.descriptions import without_purpose
from tests.memory.samples import buttons, workflow

TASK = "create a new contact for [name]. Their number is [phone]."
LABELS = ("Create contact", "First name", "Phone", "Save")


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path) as memory:
        yield memory


def describe(memory, *descriptions):
    screen = buttons(*(f"Button {n}" for n in range(len(descriptions))))
    with memory.writing("demo") as writer:
        pairs = zip(screen.elements[1:], descriptions, strict=True)
        return [writer.add_target(screen, element, words) for element, words in pairs]


def use(memory, id):
    with memory.writing("run") as writer:
        writer.record_uses([Use(bank="stationary", id=id)], passed=True)


def test_a_control_is_found_by_its_name_whatever_was_used_last(memory):
    ids = describe(memory, *(f"click “{label}” to {TASK}" for label in LABELS))
    queries = (
        "click Create contact",
        "Tap the First name field",
        "Tap Phone",
        "Tap the Save button",
    )
    for latest in ids:
        use(memory, latest)
        assert [target.id for query in queries for target in memory.targets_near(query)] == ids


def test_retention_still_picks_among_entries_of_one_name(memory):
    for id in describe(memory, f"click “Save” to {TASK}", "click “Save” to change a number"):
        use(memory, id)
        assert [target.id for target in memory.targets_near("Tap Save")] == [id]


def test_a_reworded_goal_finds_its_workflow_and_an_unrelated_one_finds_none(memory):
    goals = {
        "contact": (TASK, "Create a new contact for Abel Ito. Their number is +15556446582."),
        "wifi": ("Turn wifi off.",) * 2,
        "note": ("Delete the note named [name].", "Delete the note named books.md."),
    }
    with memory.writing("demo") as writer:
        for id, (title, goal) in goals.items():
            writer.put_workflow(workflow(id).model_copy(update={"title": title, "goal": goal}))
    for goal, ids in (
        ("Add Jo Park to my contacts, phone 555 0100", ["contact"]),
        ("Switch off wireless", ["wifi"]),
        ("Set an alarm for 7 am", []),
        ("Take a photo", []),
    ):
        assert [found.id for found in memory.workflows_near(goal)] == ids


@pytest.mark.parametrize(
    ("description", "name"),
    [
        ("click “Add to cart” to buy it", "click “Add to cart”"),
        ("click the gear icon to open settings", "click the gear icon"),
        ("click “Add to cart”", None),
        ("click an item to delete it", None),
        ("Click to go to the cart", None),
    ],
)
def test_the_name_in_a_description(description, name):
    assert without_purpose(description) == (name or description)
