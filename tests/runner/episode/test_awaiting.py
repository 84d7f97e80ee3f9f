"""A recalled step acts on one dump where that is safe."""

import time

import pytest

from magnet import Agent
from magnet.device.android import AndroidDevice
from magnet.device.android.watcher import Watcher
from magnet.emulator.sim.delays import Delays
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.phones import open_phone
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite

SLOW = Delays(dump=110)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awaiting") / "memory"
    with open_phone("sim") as device, Memory(folder) as memory:
        suite = open_suite("starter", device)
        for name in ("add_contact", "delete_note"):
            learn_trajectory(memory, name, demonstrate(suite, name, 0, device), (), "checked")
    return folder


@pytest.fixture
def recall(phone, memory, tmp_path, monkeypatch):
    """Runs a task. For each tap, gives the dumps since the last, and whether a page was sliding."""
    glass, taps, dumps = phone.system.phone, [], []
    dump, tap = phone.system.capture.dump, glass.tap

    def tapped(*args):
        began, old = glass._transition
        is_sliding = bool(old) and time.monotonic() < began + 0.99 * glass.transition_ms / 1000
        taps.append((len(dumps), is_sliding))
        dumps.clear()
        tap(*args)

    def run(name, transition_ms):
        with AndroidDevice.connect(phone.address) as device:
            goal = open_suite("starter", device).tasks[name](1).set_up(device).goal
        glass.delays, glass.transition_ms = SLOW, transition_ms
        monkeypatch.setattr(phone.system.capture, "dump", lambda: dumps.append(1) or dump())
        monkeypatch.setattr(Watcher, "dump_seconds", 60)  # So no decision is slow beside a dump.
        monkeypatch.setattr(glass, "tap", tapped)
        with Agent(device=phone.address, memory=memory) as agent:
            assert agent.run(goal, out=tmp_path / "run").outcome == "unverified"
        return taps, len(dumps)

    return run


def test_a_form_takes_one_dump_for_each_field_and_is_seen_at_rest_in_the_end(recall):
    (_, *taps), at_the_end = recall("add_contact", transition_ms=0)
    assert [count for count, _ in taps] == [1, 1, 1, 1]
    assert at_the_end >= 2


def test_nothing_is_tapped_while_a_page_slides_in(recall):
    taps, _ = recall("add_contact", transition_ms=700)
    assert [is_sliding for _, is_sliding in taps] == [False] * 5


def test_a_deletion_and_its_confirmation_wait_for_the_screen_to_rest(recall):
    taps, _ = recall("delete_note", transition_ms=0)
    assert len(taps) == 3 and all(count >= 2 for count, _ in taps)
