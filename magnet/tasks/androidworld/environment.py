"""An AndroidWorld environment over our device, with uiautomator2 as the only reader of the screen.

Android admits one such reader, and it silences AndroidWorld's own forwarder without an error.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dm_env
import numpy as np
from android_env.components.adb_call_parser import AdbCallParser
from android_world.env import android_world_controller as controllers
from android_world.env import interface, representation_utils

from magnet.device import Screen
from magnet.device.android import AndroidDevice
from magnet.tasks.androidworld.commands import NoAnswer, run_adb
from magnet.tasks.androidworld.consent import ensure_expendable
from magnet.tasks.androidworld.forest import to_forest


def official_env(device: AndroidDevice) -> Any:
    """An `AsyncEnv` for AndroidWorld's tasks and runner. Closing it leaves the device open."""
    ensure_expendable(device)
    return interface.AsyncAndroidEnv(_Controller(device))


@contextmanager
def answered(env: Any) -> Iterator[None]:
    """Raise if the phone fell silent in the block. Some judges take that for a missing file."""
    phone = env.controller.env
    phone.silence = None
    yield
    if phone.silence:
        raise phone.silence


class _Phone:
    """The little of android_env's interface that AndroidWorld uses."""

    def __init__(self, device: AndroidDevice) -> None:
        self._device = device
        self._parser = AdbCallParser(self)
        self.silence: NoAnswer | None = None

    def execute_command(self, args: list[str], timeout: float | None = None) -> bytes:
        try:
            return run_adb(self._device, args, timeout)
        except NoAnswer as error:
            self.silence = error
            raise

    def execute_adb_call(self, request: Any) -> Any:
        return self._parser.parse(request)

    def close(self) -> None:
        """The device belongs to whoever opened it."""


class _Controller(controllers.AndroidWorldController):  # type: ignore[misc]
    def __init__(self, device: AndroidDevice) -> None:
        super().__init__(_Phone(device), controllers.A11yMethod.NONE)
        self._device = device

    def get_a11y_forest(self) -> Any:
        return to_forest(self._device.observe().hierarchy)

    def get_ui_elements(self) -> Any:
        return _elements(self.get_a11y_forest())

    def reset(self) -> Any:
        return dm_env.restart(_observation(self._device.observe()))

    def step(self, action: Any) -> Any:
        """AndroidWorld steps only to look; it acts through adb."""
        return dm_env.transition(0.0, _observation(self._device.observe()))


def _elements(forest: Any) -> Any:
    return representation_utils.forest_to_ui_elements(forest, exclude_invisible_elements=True)


def _observation(screen: Screen) -> dict[str, Any]:
    forest = to_forest(screen.hierarchy)
    black = np.zeros((screen.height, screen.width, 3), np.uint8)
    return {
        "pixels": black if screen.image is None else np.asarray(screen.image),
        controllers.OBSERVATION_KEY_FOREST: forest,
        controllers.OBSERVATION_KEY_UI_ELEMENTS: _elements(forest),
    }
