"""pytest examples --magnet-workflows examples/workflows --magnet-retries 1"""

import pytest


def test_a_new_contact_is_stored(agent):
    assert agent.call("add_contact", name="Dana Ito", number="5550142")
    assert "5550142" in agent.device.shell("content query --uri content://contacts/phones")


@pytest.mark.magnet_suite("suite.yaml")
def test_suite(agent, task):
    assert agent.run_task(task)
