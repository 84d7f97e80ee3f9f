"""pytest examples --magnet-workflows examples/workflows --magnet-retries 1"""

import pytest


def test_a_new_contact_is_stored(agent):
    assert agent.run("Add Dana Ito to my contacts with the number 5550142.", expect="Dana Ito")
    assert "5550142" in agent.device.shell("content query --uri content://contacts/phones")


@pytest.mark.magnet_suite("suite.yaml")
def test_suite(agent, task):
    assert agent.run_task(task)
