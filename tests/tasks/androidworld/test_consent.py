"""What is settled before AndroidWorld is imported."""

import sys

import pytest

from magnet.device import InputError
from magnet.tasks.androidworld.consent import AVD_NAME, ensure_expendable
from magnet.tasks.suites import open_suite


def test_without_androidworld_the_message_says_how_to_get_it(device, monkeypatch):
    monkeypatch.setitem(sys.modules, "android_world", None)
    with pytest.raises(InputError, match=r"AndroidWorld is not installed.*#installation.*pip"):
        open_suite("androidworld", device)


def test_a_physical_phone_is_refused_without_a_question(posing_as):
    with pytest.raises(InputError, match="only on emulators"):
        ensure_expendable(posing_as("physical"), lambda question: True)


def test_an_emulator_created_for_it_needs_no_question(phone, posing_as, monkeypatch):
    monkeypatch.setattr(phone.system, "name", AVD_NAME)
    asked = []
    ensure_expendable(posing_as("emulator"), asked.append)
    assert asked == []


def test_any_other_emulator_is_asked_about_once(posing_as):
    emulator = posing_as("emulator")
    for answer in (False, None):
        with pytest.raises(InputError, match="was left alone"):
            ensure_expendable(emulator, lambda question, answer=answer: answer)
    with pytest.raises(InputError, match=r"magnet androidworld setup .* --yes"):
        ensure_expendable(emulator)

    asked = []
    for _ in range(2):
        ensure_expendable(emulator, lambda question: asked.append(question) or True)
    assert len(asked) == 1 and "erases shared storage" in asked[0]
