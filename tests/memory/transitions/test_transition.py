import io
from dataclasses import replace

import PIL.Image
import pytest

from magnet.device import Action
from magnet.memory import Memory, Transition
from magnet.memory.store.writer import MAX_TRANSITIONS_OF_A_CAUSE
from magnet.memory.transitions.transition import labels, with_placeholders
from tests.memory.samples import buttons

TAP = Action(action_type="click", x=30, y=30)


def test_a_transition_marks_values():
    typing = Action(action_type="input_text", text="Hugo")
    after = buttons("Title", "Saved Hugo", package="other")
    transition = Transition.of(buttons("Title", "Save"), typing, after, None, ("Hugo",))
    assert (transition.appeared, transition.vanished) == (("Saved ⟦0⟧",), ("Save",))
    assert (transition.package, transition.package_after) == ("app", "other")
    assert PIL.Image.open(io.BytesIO(transition.picture)).size == (150, 300)
    assert transition.action.text == "⟦0⟧"


@pytest.mark.parametrize(
    ("text", "values", "marked"),
    [
        ("Al is Also here", ["Al"], "⟦0⟧ is Also here"),
        ("Ann Lee, 0", ["Ann", "Ann Lee", "0", ""], "⟦1⟧, ⟦2⟧"),
        ("tel+1555 (a.b)", ["+1555", "a.b"], "tel⟦0⟧ (⟦1⟧)"),
        ("Call +1 555-123-4567", ["+15551234567"], "Call ⟦0⟧"),
        ("已保存张伟的号码", ["张伟"], "已保存⟦0⟧的号码"),
    ],
)
def test_only_whole_values_are_marked(text, values, marked):
    assert with_placeholders(text, values) == marked


def test_a_password_is_not_a_label():
    screen = buttons("hunter2")
    field = replace(screen.elements[1], editable=True, password=True)
    assert labels(replace(screen, elements=(screen.elements[0], field))) == ()


def test_different_effects_are_kept_up_to_a_bound(tmp_path):
    memory = Memory(tmp_path)
    with memory.writing("run") as writer:
        for number in [*range(15), 14]:
            writer.add_transition(Transition.of(buttons("Go"), TAP, buttons(f"Page {number}")))
    kept = [transition.appeared for transition in memory.transitions("app")]
    assert kept == [(f"Page {14 - n}",) for n in range(MAX_TRANSITIONS_OF_A_CAUSE)]
