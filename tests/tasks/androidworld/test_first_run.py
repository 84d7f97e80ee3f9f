"""`magnet androidworld setup`, with AndroidWorld's own steps, on a phone posing as an emulator."""

import itertools
import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

pytest.importorskip("android_world.registry", reason="AndroidWorld is not installed")

from android_world.env import actuation
from android_world.env.setup_device import apps as official_apps
from android_world.utils import app_snapshot

from magnet.emulator.sim import apk
from magnet.runner.cli import main
from magnet.tasks.androidworld import main_screen
from magnet.tasks.androidworld.apps import Inventory
from magnet.tasks.androidworld.environment import official_env

NOTES, CONTACTS = "net.gsantner.markor", "com.google.android.contacts"


@pytest.fixture
def emulator(phone, posing_as, monkeypatch, tmp_path):
    def download(name):
        (tmp_path / name).write_bytes(apk.build(name.partition("_")[0]))
        return str(tmp_path / name)

    device = posing_as("emulator")
    monkeypatch.setattr(phone.system, "name", "magnet-androidworld")
    monkeypatch.setattr("magnet.runner.phones.open_phone", lambda spec: nullcontext(device))
    monkeypatch.setattr(official_apps, "download_app_data", download)
    monkeypatch.setattr(official_apps, "time", SimpleNamespace(sleep=lambda _: None))
    clock = SimpleNamespace(time=itertools.count(step=10).__next__, sleep=lambda _: None)
    monkeypatch.setattr(actuation, "time", clock)
    monkeypatch.setattr(main_screen, "_PATIENCE", 0.3)
    monkeypatch.setattr(main_screen, "_PAUSE", 0)
    return device


@pytest.fixture
def setup(emulator, capsys):
    def run(*words):
        status = main(["androidworld", "setup", "--device", "avd:x", "--json", *words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, said=err, **json.loads(out))

    return run


def after_its_steps(monkeypatch, app, then):
    steps = app.setup
    monkeypatch.setattr(app, "setup", lambda env: (steps(env), then()))


def test_absent_buttons_are_passed_and_the_grant_outlives_the_emulator(phone, emulator, setup):
    result = setup("markor")
    assert (result.status, result.set_up) == (0, ["markor"])
    assert '"DONE" did not appear' in result.notes["markor"]
    assert Inventory.of(emulator).problem("markor") is None
    restarted = type(phone.system)(phone.system.state.storage.root.parent, None, 0, "x")
    assert restarted.app_ops[NOTES] == {"MANAGE_EXTERNAL_STORAGE": "allow"}


def test_an_app_that_crashes_is_not_set_up_until_it_is_kept(emulator, setup, monkeypatch):
    crash = f"sim fault crash {CONTACTS} start"
    after_its_steps(monkeypatch, official_apps.ContactsApp, lambda: emulator.shell(crash))
    result = setup("contacts", "settings")
    assert (result.status, result.set_up) == (3, ["settings"])
    assert "did not reach its main screen" in result.failed["contacts"]
    assert "contacts.png" in result.failed["contacts"]
    assert "magnet emulator start x --window" in result.said
    assert "no snapshot" in Inventory.of(emulator).problem("contacts")

    assert setup("--keep", "contacts").status == 0
    assert Inventory.of(emulator).is_set_up("contacts")


def test_an_interrupted_set_up_resumes_with_the_app_that_it_was_at(
    emulator, setup, monkeypatch, capsys
):
    def interrupt(*_):
        raise KeyboardInterrupt

    apps = ["settings", "dialer", "clock"]
    monkeypatch.setattr("magnet.tasks.androidworld.apps.app_names", lambda: apps)
    with monkeypatch.context() as patch:
        patch.setattr(app_snapshot, "save_snapshot", interrupt)
        assert main(["androidworld", "setup", "--device", "avd:x", "dialer"]) != 0
    capsys.readouterr()
    assert not Inventory.of(emulator).is_set_up("dialer")
    assert setup().set_up == ["dialer"]
    assert Inventory.of(emulator).is_set_up("dialer")


@pytest.mark.parametrize(
    ("buttons", "pressed", "notes"),
    [
        (["Skip", "Don't allow"], ["Don't allow"], []),
        ([], [], ["it opens with a permission prompt"]),
    ],
)
def test_a_late_dialog_is_answered_only_as_androidworld_would(
    emulator, monkeypatch, buttons, pressed, notes
):
    start = main_screen.start_activity
    monkeypatch.setattr(
        main_screen,
        "start_activity",
        lambda *words: (start(*words), emulator.shell("sim dialog permission")),
    )
    visit = main_screen.Visit(emulator, official_env(emulator), "contacts", buttons)
    visit.reach_main_screen()
    assert (list(visit.pressed), visit.notes) == (pressed, notes)


def test_an_introduction_is_no_main_screen(emulator, monkeypatch):
    monkeypatch.setattr("magnet.emulator.sim.apps.notes.files.Files.activity", "x.IntroActivity")
    with pytest.raises(main_screen.WrongScreen, match="stays in IntroActivity"):
        main_screen.Visit(emulator, official_env(emulator), "markor", []).reach_main_screen()


def test_a_refused_install_gives_androids_reason(setup):
    assert "INSTALL_FAILED_USER_RESTRICTED" in setup("miniwob").failed["miniwob"]


def test_a_read_only_copy_is_refused(emulator, capsys):
    assert main(["androidworld", "setup", "--device", "avd:x@clean"]) == 2
    assert "read-only" in capsys.readouterr().err
