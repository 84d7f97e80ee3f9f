import pytest

from magnet.device import InputError
from magnet.memory import Appearance, Repair
from magnet.memory.store import catalog, corrections
from magnet.memory.store.repairs import repairs
from tests.memory.samples import buttons, looks, relabel, teach


def test_rollback_restores_the_old_variant_for_good(memory):
    target = teach(memory)
    relabel(memory, target, "Discard")
    assert corrections.roll_back(memory).after.label == "Discard"
    relabel(memory, target, "Discard")
    assert looks(memory, target) == ["Save"]
    assert not catalog.targets(memory)[0].variants[0].retention.stale
    (repair,) = catalog.repairs(memory)
    assert repair.rolled_back and repair.before.patch and repair.after.patch
    with pytest.raises(InputError, match="no repair to roll back"):
        corrections.roll_back(memory)


def test_one_variant_that_two_tasks_repaired_is_one_repair(memory):
    target = teach(memory)
    old = memory.target(target).variants[0].id

    def meet(task, *labels):
        screen = buttons(*labels)
        with memory.writing(task) as writer:
            look = Appearance.of(screen, screen.elements[1])
            writer.repair(Repair(target=target, replaces=old, look=look))

    meet("first", "Done", "Ada")
    meet("second", "Done", "Bo")
    meet("third", "Keep")
    assert [repair.origins for repair in repairs(memory)] == [("third",), ("first", "second")]
    assert corrections.roll_back(memory, 2).number == 1
    meet("fourth", "Done", "Cy")
    assert sorted(looks(memory, target)) == ["Keep", "Save"]


def test_an_earlier_repair_can_be_undone_alone(memory):
    target = teach(memory)
    relabel(memory, target, "Done")
    relabel(memory, target, "Keep")
    corrections.roll_back(memory, 1)
    assert looks(memory, target) == ["Keep", "Save"]


def test_forgetting_spares_what_others_use(memory):
    target = teach(memory, "call")
    teach(memory, "text", words="Text ", value="Omar Haddad", origin="second demo")
    assert len(memory.workflows_near("Call Hugo Pereira")) == 1
    with pytest.raises(InputError, match="used by the workflows text"):
        corrections.forget(memory, ["call", target])
    assert memory.has_workflow("call")
    assert corrections.forget(memory, ["call"]).targets == ()
    assert memory.workflows_near("Call Hugo Pereira") == []
    assert not memory.has("demo") and memory.has("second demo")
    assert corrections.forget(memory, ["text"]).targets == (target,)
    assert memory.targets_near("tap Save to keep the entry") == []


def test_forgotten_values_leave_the_file(memory):
    teach(memory)
    with memory.writing("run") as writer:
        writer.note_values(["Hugo Pereira"])
    corrections.forget(memory, ["call"])
    assert b"Pereira" not in memory.database.path.read_bytes()


def test_an_id_may_be_shortened_while_it_names_one_entry(memory):
    teach(memory, "route-one", standing="unverified")
    teach(memory, "route-two")
    assert corrections.approve(memory, catalog.full_id(memory, "route-o")).standing == "vouched"
    assert memory.stats().unverified == 0
    with pytest.raises(InputError, match="could be route-one, route-two"):
        catalog.full_id(memory, "route")
    for start in "", "%%%%":
        with pytest.raises(InputError, match="has no workflow or target"):
            catalog.full_id(memory, start)
