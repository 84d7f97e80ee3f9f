from pathlib import Path

import pytest

from magnet.device import InputError
from magnet.runner.settings import load_settings


@pytest.fixture
def toml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "magnet.toml"


def test_flags_beat_the_environment_which_beats_the_file(toml, monkeypatch):
    toml.write_text('device = "file"\nmax_steps = 1\nmax_tokens = 1\nrecall = false\n')
    monkeypatch.setenv("MAGNET_DEVICE", "one, two")
    monkeypatch.setenv("MAGNET_MAX_STEPS", "2")
    monkeypatch.setenv("MAGNET_MAX_TOKENS", "")
    settings = load_settings(max_steps=3, device=None, recall=True)
    assert (settings.max_steps, settings.device, settings.max_tokens) == (3, ("one", "two"), 1)
    assert settings.recall


def test_a_model_flag_beats_halves_named_in_the_file(toml):
    toml.write_text('planner = "a:planner"\nactor = "a:actor"\n')
    settings = load_settings(model="b:model", actor="b:actor")
    assert (settings.model, settings.planner, settings.actor) == ("b:model", None, "b:actor")


def test_a_file_as_notepad_saves_it(toml):
    toml.write_bytes("\ufeffmemory = '~/記憶'\r\nprice = [1, 2.5]\r\n".encode())
    settings = load_settings()
    assert (settings.memory, settings.price) == (Path.home() / "記憶", (1, 2.5))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modle = "a:b"', "unknown key 'modle' .did you mean 'model'"),
        ("max-steps = 3", "did you mean 'max_steps'"),
        ("max_steps = 0", "max_steps"),
        ("max_cost = nan", "max_cost"),
        ("model = openai:gpt", "line 1"),
    ],
)
def test_a_bad_file_is_explained(toml, text, message):
    toml.write_text(text)
    with pytest.raises(InputError, match=f"magnet.toml.*{message}"):
        load_settings()


def test_a_bad_variable_is_named(toml, monkeypatch):
    monkeypatch.setenv("MAGNET_MAX_STEPS", "many")
    with pytest.raises(InputError, match="MAGNET_MAX_STEPS"):
        load_settings()


def test_simulated_phones_have_a_memory_of_their_own(toml):
    assert load_settings().memory_folder(True) != load_settings().memory_folder(False)
    assert load_settings(memory="here").memory_folder(True) == toml.with_name("here")
