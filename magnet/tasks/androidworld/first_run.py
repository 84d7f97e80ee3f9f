"""Set an app up for the first time, leaving it as AndroidWorld means its tasks to find it.

The app is installed, taken through AndroidWorld's own steps, given its access to files and saved.
It is then opened again, and counts as set up only once it reaches its main screen and Android has
written the grants to disk. A dialog that those steps do not answer is noted and left for the agent,
as under the official runner. This has run only on the simulated phone's apps.
"""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from android_env.components.errors import AdbControllerError
from android_world.env import adb_utils, tools
from android_world.env.setup_device import apps, setup
from android_world.utils import app_snapshot

from magnet.device import Device, Fault
from magnet.tasks.androidworld.apps import Inventory, package_of, unfinished_mark
from magnet.tasks.androidworld.isolation import official
from magnet.tasks.androidworld.main_screen import Visit, WrongScreen
from magnet.tasks.yaml.commands import must_run

_ALL_FILES = "Allow access to manage all files"
_NEWER_BUTTONS = {"chrome": ("Use without an account", "Got it")}
_UNUSED = ("android world", "miniwob")  # None of the 116 tasks opens these.
_CLEARED_BY_TASKS = ("chrome",)
_DOWNLOAD_SILENCE = 60  # Seconds.


@dataclass
class _Buttons:
    """Those that AndroidWorld's set-up looked for, and those of them that it did not find."""

    wanted: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)


def set_up_app(device: Device, env: Any, name: str) -> list[str]:
    """Install an app, go through its first screens and save its snapshot. Returns notes.

    AndroidWorld stops at a button that is absent and saves whatever shows. Here the remaining
    steps still run, and the app counts as set up only if it then reaches its main screen.
    """
    app = setup.get_app_mapping(name)
    with official(f"setting up {name}"), _downloads_that_end():
        adb_utils.press_home_button(env.controller)
        _install(env, app)
        _begin(device, name)
        with _past_absent_buttons() as buttons:
            app.setup(env)
    if _ALL_FILES in buttons.wanted:
        must_run(device, f"appops set --uid {package_of(name)} MANAGE_EXTERNAL_STORAGE allow")
    # Saved before the check, which would use up a tip that the official start still shows.
    _save(env, name)
    notes = [f'"{label}" did not appear' for label in dict.fromkeys(buttons.absent)]
    if name not in _UNUSED:
        notes += _check(device, env, name, buttons)
    _finish(device, name)
    return notes


def keep_app(device: Device, env: Any, name: str) -> list[str]:
    """Make the app's present state the one that its tasks start from."""
    _begin(device, name)
    _save(env, name)
    _finish(device, name)
    return []


def _install(env: Any, app: Any) -> None:
    """Try each build, as AndroidWorld does. It would not say why none of them went in."""
    refusals = []
    for build in app.apk_names:
        try:
            setup.download_and_install_apk(build, env.controller.env)
        except AdbControllerError as error:
            refusals.append(" ".join(str(error).split()))
        else:
            return
    if refusals:
        raise Fault(f"it could not be installed: {'; '.join(refusals)}")


def _check(device: Device, env: Any, name: str, buttons: _Buttons) -> list[str]:
    labels = [label for label in buttons.wanted if label != _ALL_FILES]  # It is a switch.
    visit = Visit(device, env, name, (*labels, *_NEWER_BUTTONS.get(name, ())))
    try:
        visit.reach_main_screen()
    except WrongScreen as error:
        if name not in _CLEARED_BY_TASKS:
            raise
        visit.notes.append(f"{error}, but its tasks clear its data anyway")
    finally:
        must_run(device, f"am force-stop {package_of(name)}")
    if visit.pressed or Inventory.of(device).doubt(name):
        _save(env, name)
    return visit.notes


def _begin(device: Device, name: str) -> None:
    mark = unfinished_mark(name)
    must_run(device, f"mkdir -p {posixpath.dirname(mark)} && touch {mark} && sync")


def _save(env: Any, name: str) -> None:
    with official(f"saving {name}"):
        adb_utils.close_app(name, env.controller)
        app_snapshot.save_snapshot(name, env.controller)


def _finish(device: Device, name: str) -> None:
    """Android would keep an all-files grant in memory for up to 30 minutes before writing it."""
    must_run(device, f"appops write-settings && sync && rm {unfinished_mark(name)} && sync")


@contextmanager
def _past_absent_buttons() -> Iterator[_Buttons]:
    buttons, click = _Buttons(), tools.AndroidToolController.click_element

    def click_if_present(controller: Any, label: str) -> None:
        buttons.wanted.append(label)
        try:
            click(controller, label)
        except ValueError:
            buttons.absent.append(label)

    with patch.object(tools.AndroidToolController, "click_element", click_if_present):
        yield buttons


@contextmanager
def _downloads_that_end() -> Iterator[None]:
    """AndroidWorld would wait for ever on a server that has gone silent."""
    get = partial(apps.requests.get, timeout=_DOWNLOAD_SILENCE)
    with patch.object(apps, "requests", SimpleNamespace(get=get)):
        yield
