"""Where an Android SDK may lie on this computer."""

import os
import shutil
from pathlib import Path

from platformdirs import user_data_path

VARIABLES = ("ANDROID_HOME", "ANDROID_SDK_ROOT")


def folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(value).expanduser().absolute() if value else None


def sdk_folders() -> list[Path]:
    """Those that a variable names, those above its tools on PATH, and Android Studio's own."""
    on_path = filter(None, map(shutil.which, ("emulator", "sdkmanager", "adb")))
    return [
        *filter(None, map(folder_in, VARIABLES)),
        *(folder for tool in on_path for folder in Path(tool).resolve().parents[1:4]),
        Path.home() / "Android" / "Sdk",
        Path.home() / "Library" / "Android" / "sdk",
        user_data_path() / "Android" / "Sdk",  # Windows
    ]
