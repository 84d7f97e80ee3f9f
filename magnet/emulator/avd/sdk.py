"""Find the Android SDK and run its tools.

The SDK is looked for in ANDROID_HOME, in ANDROID_SDK_ROOT, above `emulator`, `sdkmanager` or `adb`
on PATH, and in Android Studio's default folder, in that order.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from magnet.device import DeviceError, adb
from magnet.device.sdk_folders import VARIABLES, folder_in, sdk_folders
from magnet.emulator.avd.failures import failure

Tool = Literal["emulator", "avdmanager", "sdkmanager", "android"]

_PARTS = ("emulator", "cmdline-tools")
_GET_TOOLS = "Install Android Studio's SDK, or its command-line tools"


@dataclass(frozen=True)
class Sdk:
    root: Path
    avd_home: Path

    @classmethod
    def find(cls) -> Sdk:
        return cls(_root(), _avd_home())

    @property
    def environment(self) -> dict[str, str]:
        """Left to themselves, avdmanager and the emulator can look in different folders."""
        return os.environ | {
            "ANDROID_HOME": str(self.root),
            "ANDROID_SDK_ROOT": str(self.root),
            "ANDROID_AVD_HOME": str(self.avd_home),
            "ANDROID_ADB_SERVER_PORT": str(adb.server_port()),
        }

    def has(self, package: str) -> bool:
        return self.root.joinpath(*package.split(";"), "source.properties").is_file()

    def tool(self, name: Tool) -> str:
        if name == "emulator":
            folders, fix = [self.root / "emulator"], "Install it with `sdkmanager emulator`"
        else:  # "latest" sorts ahead of the numbered versions.
            folders = sorted(self.root.glob("cmdline-tools/*/bin"), reverse=True)
            fix = f"Unpack Android's command-line tools as {self.root / 'cmdline-tools/latest'}"
        for folder in folders:
            if found := shutil.which(name, path=folder):
                return found
        raise DeviceError(f"The Android SDK at {self.root} has no {name}. {fix}.")

    def run(self, name: Tool, *arguments: str, seconds: float, check: bool = True) -> str:
        """What the tool printed. Its questions, a licence among them, are answered with no."""
        try:
            done = subprocess.run(
                [self.tool(name), *arguments],
                input="no\n",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                env=self.environment,
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise DeviceError(
                f"{name} did not finish in {seconds:g} s. "
                f"Run `{name} {' '.join(arguments)}` yourself to see why."
            ) from None
        if check and done.returncode:
            raise failure(f"`{name} {arguments[0]}` failed", done.stdout)
        return done.stdout


def properties(path: Path) -> dict[str, str]:
    """One of the SDK's files of `key=value` lines. A missing file is empty."""
    text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    pairs = (line.partition("=") for line in text.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _root() -> Path:
    for variable in VARIABLES:
        if named := folder_in(variable):
            if _is_sdk(named):
                return named
            raise DeviceError(
                f"{variable} is {named}, which has neither emulator nor cmdline-tools. "
                f"{_GET_TOOLS}, and set {variable} to it."
            )
    if found := next(filter(_is_sdk, sdk_folders()), None):
        return found
    raise DeviceError(f"No Android SDK was found. {_GET_TOOLS}, and set ANDROID_HOME to it.")


def _is_sdk(folder: Path) -> bool:
    return any((folder / part).is_dir() for part in _PARTS)


def _avd_home() -> Path:
    for variable, below in (
        ("ANDROID_AVD_HOME", "."),
        ("ANDROID_EMULATOR_HOME", "avd"),
        ("ANDROID_USER_HOME", "avd"),
        ("ANDROID_SDK_HOME", ".android/avd"),
    ):
        if named := folder_in(variable):
            return named / below
    usual = Path.home() / ".android" / "avd"
    config = folder_in("XDG_CONFIG_HOME")
    if config and not any(usual.glob("*.ini")) and (config / ".android" / "avd").is_dir():
        return config / ".android" / "avd"
    return usual
