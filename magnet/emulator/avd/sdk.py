"""Find the Android SDK and run its tools."""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

from magnet.device import DeviceError, adb
from magnet.emulator.avd.failures import failure

Tool = Literal["emulator", "avdmanager", "sdkmanager"]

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
            folders, mend = [self.root / "emulator"], "Install it with `sdkmanager emulator`"
        else:  # "latest" sorts ahead of the numbered versions.
            folders = sorted(self.root.glob("cmdline-tools/*/bin"), reverse=True)
            mend = f"Unpack Android's command-line tools as {self.root / 'cmdline-tools/latest'}"
        for folder in folders:
            if found := shutil.which(name, path=folder):
                return found
        raise DeviceError(f"The Android SDK at {self.root} has no {name}. {mend}.")

    def run(self, name: Tool, *arguments: str, seconds: float) -> str:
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
        if done.returncode:
            raise failure(f"`{name} {arguments[0]}` failed", done.stdout)
        return done.stdout


def _root() -> Path:
    for variable in "ANDROID_HOME", "ANDROID_SDK_ROOT":
        if named := _folder_in(variable):
            if _is_sdk(named):
                return named
            raise DeviceError(
                f"{variable} is {named}, which has neither emulator nor cmdline-tools. "
                f"{_GET_TOOLS}, and set {variable} to it."
            )
    on_path = filter(None, map(shutil.which, ("emulator", "sdkmanager", "adb")))
    places = [folder for tool in on_path for folder in Path(tool).resolve().parents[1:4]]
    places += [
        Path.home() / "Android" / "Sdk",
        Path.home() / "Library" / "Android" / "sdk",
        user_data_path() / "Android" / "Sdk",  # Windows
    ]
    if found := next(filter(_is_sdk, places), None):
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
        if named := _folder_in(variable):
            return named / below
    usual = Path.home() / ".android" / "avd"
    config = _folder_in("XDG_CONFIG_HOME")
    if config and not any(usual.glob("*.ini")) and (config / ".android" / "avd").is_dir():
        return config / ".android" / "avd"
    return usual


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(value).expanduser().absolute() if value else None
