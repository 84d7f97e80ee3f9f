"""A check that the user marked while recording becomes an `expect`."""

from magnet.device import Action, Step, Trajectory
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.policies.learning.checking import replay
from magnet.runner.reports.memory_words import steps as body
from tests.policies.toy import Form, Hand, label
from tests.runner.recording.screens import BUTTON, FIELD, button, field, node, screen

TAP = Action(action_type="click", x=BUTTON[0], y=BUTTON[1])
BACK = Action(action_type="navigate_back")
DONE = Action(action_type="status", goal_status="complete")


def saying(text, action="Details"):
    return screen(node((0, 400, 1000, 500), text=text), button(action))


def order(item, *checks, receipt="Total 4.50"):
    """The receipt is opened only to look at it."""
    typing = Action(action_type="input_text", x=FIELD[0], y=FIELD[1], text=item)
    placed, details = saying(f"Ordered {item}"), saying(receipt, "Print")

    def marked(shown):
        waits = (Action(action_type="wait", text=text) for text in checks)
        return [Step(shown, wait) for wait in waits if shown.page.showing(wait.text)]

    steps = (
        Step(screen(field(hint="Item"), button("Order")), typing),
        Step(screen(field(item, "Item"), button("Order")), TAP),
        *marked(placed),
        *(Step(placed, TAP), *marked(details), Step(details, BACK), Step(placed, DONE)),
    )
    return Trajectory(f"Order {item}.", steps, "passed")


def test_checks_stand_where_they_were_marked_and_vary_with_the_goal(tmp_path):
    with Memory(tmp_path) as memory:
        workflow = learn_trajectory(
            memory, "demo", order("Tea", "Ordered Tea", "Total 4.50"), (), "vouched"
        )
        assert body(workflow)[2:] == [
            *('expect("Ordered " + item)', 'tap("Details")', 'expect("Total 4.50")', "back()")
        ]
        assert replay(workflow, order("Jam", "Total"), memory).kind == "replays"
        verdict = replay(workflow, order("Jam", "Total", receipt="Total 9.00"), memory)
        assert verdict.rejects and "Total 9.00" in verdict.why


def test_a_later_recording_adds_its_checks_and_loses_none(tmp_path):
    with Memory(tmp_path) as memory:
        for origin, demo in enumerate([order("Tea"), order("Jam", "Ordered Jam"), order("Oil")]):
            learn_trajectory(memory, str(origin), demo, (), "vouched")
        (workflow,) = memory.workflows()
        assert (workflow.version > 1, body(workflow)[-1]) == (True, 'expect("Ordered " + item)')


def test_a_check_on_a_name_that_was_typed_in_parts_keeps_it_a_name(tmp_path):
    class Listed(Form):
        def page(self):
            return [*super().page(), *(label(" ".join(parts)) for parts in self.saved)]

    hand = Hand(Listed("First name", "Last name")).tap("New record")
    hand.type("First name", "Ada").type("Last name", "Byron").tap("Save")
    with Memory(tmp_path) as memory:
        workflow = hand.do("wait", text="Ada Byron").teach(memory, "Add Ada Byron.")
    assert "(name: Name)" in workflow.source and body(workflow)[-1] == "expect(name)"
