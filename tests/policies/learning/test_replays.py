"""Whatever is shown, the learned function does the same again, or says why it will not."""

import random

import pytest

from magnet.memory import Memory
from tests.policies.toy import Form, Hand, Shelf, recall

VALUES = [
    "Ada",
    "Bo Lee",
    "a.md",
    "42",
    "$3.50",
    "周五",
    'say "hi"',
    "{x}",
    "a\\b",
    "O'Neil",
    "Save",
]
LEADS = ["Add", "Put in", "Remove", "If it is empty, remove", "Remove all", "Note:"]


def session(seed):
    """A maker of fresh apps, a goal, and a hand that has wandered through one."""
    pick = random.Random(seed)
    names, said = pick.sample(VALUES, pick.randint(2, 8)), []
    hints = ["Title", "Body", "Tag"][: pick.randint(1, 3)]
    make = pick.choice([lambda: Form(*hints), lambda: Shelf(*names)])
    hand = Hand(make())
    for _ in range(pick.randint(2, 7)):
        touchable = [e for e in hand.app.screen().elements if e.clickable]
        if not touchable:
            break
        element = pick.choice(touchable)
        at = element.bounds.centre._asdict()
        if element.editable:
            said.append(pick.choice(VALUES))
            hand.do("input_text", text=said[-1], clear_text=True, **at)
        else:
            row = hand.app.screen().page.lists.row_mates(element, {element})
            said += [mate.text for mate in row if mate.text in names]
            hand.do("click", **at)
    mentioned = [pick.choice(["{}", '"{}"']).format(v) for v in said if pick.random() < 0.8]
    return make, f"{pick.choice(LEADS)} {' and '.join(mentioned)}".strip(), hand


def kept(app):
    return getattr(app, "saved", None), getattr(app, "names", None)


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_a_learned_function_replays_its_demonstration_or_says_why(tmp_path, first):
    replayed = 0
    for seed in range(first, first + 30):
        make, goal, hand = session(seed)
        with Memory(tmp_path / str(seed)) as memory:
            if (workflow := hand.teach(memory, goal)) is None:
                continue
            result = recall(memory, app := make(), goal)
        if workflow.is_complete:
            assert result.done and kept(app) == kept(hand.app), (
                seed,
                workflow.source,
                result.reason,
            )
            replayed += 1
        else:
            assert not app.actions, (seed, workflow.source)
            assert "review" in result.reason or "do not explain" in result.reason, seed
    assert replayed >= 10
