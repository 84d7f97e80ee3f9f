import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Action
from magnet.memory import Memory, Transition, UnknownEntry, Use, Workflow
from magnet.memory.search.encoder import NgramEncoder
from magnet.memory.store import catalog
from magnet.memory.store.rows import MAX_VARIANTS_TRIED
from magnet.memory.workflows.lines import write
from magnet.memory.workflows.pattern import Slot, anchors, squash
from tests.memory.samples import buttons, looks, relabel, teach, workflow


def put(memory, *workflows):
    with memory.writing("demo") as writer:
        for one in workflows:
            writer.put_workflow(one)


def use(memory, id, variant=None, passed=True, stale=False):
    bank = "stationary" if variant else "procedural"
    with memory.writing("run") as writer:
        writer.record_uses([Use(bank=bank, id=id, variant=variant, stale=stale)], passed)


def ids(entries):
    return [entry.id for entry in entries]


def test_reading_a_missing_memory_creates_nothing(memory):
    assert memory.workflows() == memory.workflows_near("x") == memory.workflows_fitting("x") == []
    assert memory.targets_near("x") == memory.transitions("app") == memory.clusters() == []
    assert not memory.has("demo") and not memory.has_seen("x")
    assert memory.stats().workflows == memory.snapshot().created == 0
    with pytest.raises(UnknownEntry, match="magnet memory list"):
        memory.target("nothing")
    assert not memory.folder.exists()


def test_searching_leaves_the_memory_file_as_it_was(memory):
    teach(memory)
    before = memory.database.path.read_bytes()
    assert ids(memory.workflows_near("Call Hugo")) == ["call"]
    assert memory.targets_near("tap Save to keep it")
    assert memory.database.path.read_bytes() == before


def test_retention_follows_the_formula(memory):
    put(memory, workflow("a"), workflow("b"), workflow("c"))
    assert ids(memory.workflows()) == ["c", "b", "a"]
    for id in "aaab":
        use(memory, id)
    scores = {kept.workflow.id: kept.retention.score for kept in catalog.workflows(memory)}
    assert scores == pytest.approx({"b": 1, "a": math.exp(-1 / 4), "c": math.exp(-4)})
    assert ids(memory.workflows_near("Call Hugo", k=2)) == ["b", "a"]


def test_each_bank_counts_its_own_events(memory):
    target = teach(memory)
    use(memory, "call")
    assert catalog.targets(memory, (target,))[0].variants[0].retention.score == 1


def test_retention_ranks_only_the_nearest_above_the_floor(memory):
    put(memory, workflow("exact"), workflow("close", value="Hugo Pereira now"))
    put(memory, workflow("fresh", "Switch off ", "bluetooth"))
    assert ids(memory.workflows_near("Call Hugo Pereira")) == ["close", "exact"]
    narrow = Memory(memory.folder, NgramEncoder(), candidates=1)
    assert ids(narrow.workflows_near("Call Hugo Pereira", k=1)) == ["exact"]


@pytest.mark.parametrize("trouble", [{"passed": False}, {"stale": True}])
def test_a_well_used_route_yields_after_trouble_and_wins_again(memory, trouble):
    put(memory, workflow("other"), workflow("favourite"))
    for _ in range(20):
        use(memory, "favourite")
    use(memory, "favourite", **trouble)
    assert ids(memory.workflows_fitting("Call Al")) == ["other", "favourite"]
    use(memory, "favourite")
    assert ids(memory.workflows_fitting("Call Al")) == ["favourite", "other"]


def test_a_repaired_variant_yields_and_wins_again(memory):
    target = teach(memory)
    old = memory.target(target).variants[0].id
    for _ in range(20):
        use(memory, target, old)
    relabel(memory, target, "Done")
    use(memory, target, memory.target(target).variants[0].id, passed=False)
    assert looks(memory, target) == ["Done", "Save"]
    use(memory, target, old)
    assert looks(memory, target) == ["Save", "Done"]


def test_the_episode_that_repairs_a_variant_does_not_refresh_it(memory):
    target = teach(memory)
    old = memory.target(target).variants[0].id
    screen = buttons("Save", colour="gold")
    with memory.writing("run") as writer:
        assert writer.add_target(screen, screen.elements[1], "save") == target
        writer.record_uses([Use(bank="stationary", id=target, variant=old)], passed=True)
    assert ids(memory.target(target).variants)[1:] == [old]


def test_variants_tried_are_bounded_and_none_is_lost(memory):
    target = teach(memory)
    for number in range(12):
        relabel(memory, target, f"Look {number}")
    assert len(looks(memory, target)) == MAX_VARIANTS_TRIED
    relabel(memory, target, "Save")
    assert looks(memory, target)[0] == "Save"
    assert memory.stats().variants == 13


def test_old_share_ignores_stale_uses(memory):
    target = teach(memory)
    snapshot = memory.snapshot()
    relabel(memory, target, "Done")
    put(memory, workflow("call"), workflow("later"))
    new, old = (
        Use(bank="stationary", id=target, variant=v.id) for v in memory.target(target).variants
    )
    uses = [old, new, new, new, old.model_copy(update={"stale": True})]
    assert memory.old_share(uses, snapshot, "stationary") == 0.25
    assert memory.old_share(uses, snapshot, "procedural") is None
    routes = [Use(bank="procedural", id=id) for id in ("call", "later")]
    assert memory.old_share(routes, snapshot, "procedural") == 0.5


def test_alike_descriptions_never_merge_different_controls(memory):
    screen, elsewhere = buttons("Save", "Cancel", "Save"), buttons("Save", package="other")
    with memory.writing("demo") as writer:
        found = [writer.add_target(screen, e, "tap the button") for e in screen.elements[1:]]
        found.append(writer.add_target(elsewhere, elsewhere.elements[1], "tap the button"))
    assert len(set(found)) == 4
    assert ids(memory.targets_near("tap the button", k=9, package="other")) == found[3:]


def test_the_same_button_on_another_screen_is_another_target(memory):
    screens = buttons("More", "Inbox", "Compose"), buttons("More", "Alarm", "Timer")
    with memory.writing("demo") as writer:
        assert len({writer.add_target(s, s.elements[1], "open the menu") for s in screens}) == 2


def test_learning_again_adds_nothing(memory):
    def learn(number):
        name = f"Person {number}"
        before, after = buttons("Save", "Cancel", name), buttons(name, "Edit")
        with memory.writing(f"run {number}") as writer:
            save = writer.add_target(before, before.elements[1], "save")
            writer.put_workflow(workflow("call", value=name, targets=[save]))
            tap = Action(action_type="click", x=30 + number, y=30)
            writer.add_transition(Transition.of(before, tap, after, save, (name,)))
        return memory.stats().model_dump(exclude={"origins", "size_bytes"})

    first = learn(0)
    assert [learn(number) for number in range(1, 8)] == [first] * 7
    assert memory.has_seen("call  person 3") and not memory.has_seen("Call Person 9")


def test_elements_that_hold_a_value_share_a_target_and_keep_no_value(memory):
    screens = buttons("Hugo", "Save"), buttons("Ines", "Save", "Omar")
    with memory.writing("demo") as writer:
        found = {writer.add_target(screen, screen.elements[1], "a row", True) for screen in screens}
    assert len(found) == 1
    assert b"Hugo" not in memory.database.path.read_bytes()


def test_equal_writes_give_equal_memories(memory, tmp_path):
    other = Memory(tmp_path / "other")
    for one, origin in (memory, "here"), (other, "there"):
        relabel(one, teach(one, origin=origin), "Done")
    assert memory.digest() == other.digest() == memory.copy_to(tmp_path / "copy").digest()
    use(other, "call")
    assert memory.digest() != other.digest()


def test_a_failed_transaction_leaves_no_trace(memory):
    teach(memory)
    digest = memory.digest()
    with pytest.raises(KeyError), memory.writing("broken") as writer:
        writer.put_workflow(workflow("lost", "Water the ", "plants"))
        assert ids(memory.workflows_near("Water the plants")) == ["lost"]
        raise KeyError
    assert memory.digest() == digest and not memory.has("broken")
    put(memory, workflow("kept", "Feed my ", "goldfish"))
    assert ids(memory.workflows_near("Feed my goldfish")) == ["kept"]


class Counting(NgramEncoder):
    def __init__(self, name, width=256):
        self.name, self.width, self.seen = name, width, []

    def encode(self, texts):
        self.seen += texts
        return np.pad(super().encode(texts), ((0, 0), (self.width - 256, 0)))


def test_texts_are_embedded_once_for_each_encoder(tmp_path):
    first, again, other = Counting("a"), Counting("a"), Counting("b", 300)
    teach(Memory(tmp_path, first))
    assert first.seen == []
    for encoder in first, again, other:
        assert ids(Memory(tmp_path, encoder).workflows_near("Call Hugo")) == ["call"]
    assert again.seen == ["Call Hugo"]
    assert other.seen == first.seen == ["Call [name]", "Call Hugo Pereira", "Call Hugo"]


@pytest.mark.parametrize("fault", ["deleted", "damaged", "unwritable"])
def test_the_index_is_rebuilt(memory, fault):
    teach(memory)
    memory.embed()
    memory.close()
    (cache,) = memory.folder.glob("index-*")
    cache.unlink()
    if fault == "damaged":
        cache.write_bytes(b"junk" * 999)
    if fault == "unwritable":
        cache.mkdir()
    assert ids(memory.workflows_near("Call Hugo")) == ["call"]


def test_a_search_sees_what_another_writer_added(memory):
    teach(memory)
    assert memory.workflows_near("Feed my goldfish") == []
    put(Memory(memory.folder), workflow("fish", "Feed my ", "goldfish"))
    assert ids(memory.workflows_near("Feed my goldfish")) == ["fish"]


def test_the_nearest_is_found_beyond_the_shortlist(memory):
    put(memory, *(workflow(str(n), f"Task {n * 7919} {n * 104729} ") for n in range(600)))
    narrow = Memory(memory.folder, NgramEncoder(), candidates=1)
    for n in range(5, 600, 60):
        assert ids(narrow.workflows_near(f"Task {n * 7919} {n * 104729} Hugo", k=1)) == [str(n)]


def test_recall_loads_neither_faiss_nor_the_encoder(memory):
    target = teach(memory)
    script = (
        "import sys; from magnet.memory import Memory; m = Memory(sys.argv[1]);"
        "assert m.workflows_fitting('Call Al') and m.target(sys.argv[2]);"
        "print({'faiss', 'onnxruntime', 'networkx', 'tokenizers'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, memory.folder, target])
    assert output.strip() == b"set()"


WORDS = st.text("ab é中😀%'", max_size=4)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.tuples(WORDS, WORDS), max_size=12), st.lists(WORDS, max_size=4).map("".join))
def test_fitting_agrees_with_a_full_scan(tmp_path_factory, patterns, goal):
    wordings = [(start, Slot(name="x"), end) for start, end in patterns]
    stored = [
        Workflow(id=str(n), source=write("task", wording, ())[0], standing="checked")
        for n, wording in enumerate(wordings)
    ]
    with Memory(tmp_path_factory.mktemp("memory")) as memory:
        put(memory, *stored)
        expected = [w for w in stored if all(a in squash(goal) for a in anchors(w.patterns[0]))]
        assert memory.workflows_fitting(goal) == expected[::-1]


def test_clusters_group_alike_goals(memory):
    put(memory, workflow("a"), workflow("b", value="Wei Zhang"), workflow("c", "Feed ", "fish"))
    assert [set(ids(group)) for group in memory.clusters()] == [{"a", "b"}, {"c"}]
