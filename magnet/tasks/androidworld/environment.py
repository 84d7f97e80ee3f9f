"""An AndroidWorld environment over our device, with uiautomator2 as the only reader of the screen.

Android admits one such reader, and it silences AndroidWorld's own forwarder without an error.
"""

import shlex
import subprocess
from typing import Any

import dm_env
import numpy as np
from android_env.components.adb_call_parser import AdbCallParser
from android_env.components.errors import AdbControllerError
from android_world.env import android_world_controller as controllers
from android_world.env import interface, representation_utils

from magnet.device import DeviceError, Screen, adb
from magnet.device.android import AndroidDevice
from magnet.tasks.androidworld.consent import ensure_expendable
from magnet.tasks.androidworld.forest import to_forest


def official_env(device: AndroidDevice) -> Any:
    """An `AsyncEnv` for AndroidWorld's tasks and runner. Closing it leaves the device open."""
    ensure_expendable(device)
    return interface.AsyncAndroidEnv(_Controller(device))


def run_adb(device: AndroidDevice, args: list[str], seconds: float | None = None) -> bytes:
    """One adb command, once. AndroidWorld's own would restart the adb server and send it again."""
    seconds = seconds or device.adb.patience.shell
    if args[0] == "emu" and device.info.kind == "simulated":
        args = ["shell", "sim", shlex.join(args)]
    if args[0] == "shell":
        command = " ".join(args[1:])
        result = device.adb.retrying(lambda: device.adb.run(command, seconds), adb.Unreachable)
        status, output = result.status, result.stdout + result.stderr
    else:
        prefix = [adb.find_adb(), "-P", str(adb.server_port()), "-s", device.info.serial]
        try:
            done = subprocess.run(
                [*prefix, *args], stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired as error:
            raise DeviceError(f"`adb {args[0]}` did not end within {seconds:g} s.") from error
        status, output = done.returncode, done.stdout + done.stderr
    if status:  # Some tasks expect this very error, for instance from reading a missing file.
        said = output.decode(errors="replace").strip()
        raise AdbControllerError(f"`adb {' '.join(args)}` ended with status {status}: {said}")
    return output


class _Phone:
    """The little of android_env's interface that AndroidWorld uses."""

    def __init__(self, device: AndroidDevice) -> None:
        self._device = device
        self._parser = AdbCallParser(self)

    def execute_command(self, args: list[str], timeout: float | None = None) -> bytes:
        return run_adb(self._device, args, timeout)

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
