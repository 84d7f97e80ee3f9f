"""AndroidWorld's own tasks and judges, run through our device.

AndroidWorld is optional. Only this module may be imported before `require_androidworld()` passes.
"""

import importlib
import warnings
from collections.abc import Callable

from magnet.device import Device, InputError
from magnet.tasks.protocol import Suite

GUIDE = "https://github.com/google-research/android_world#installation"


def require_androidworld() -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # pydub warns where ffmpeg is missing.
            for module in ("android_world", "android_world.suite_utils", "android_world.registry"):
                importlib.import_module(module)
    except ImportError as error:
        absent = error.name == "android_world"
        problem = "is not installed here" if absent else f"cannot be imported ({error})"
        raise InputError(
            f"AndroidWorld {problem}. Install it as {GUIDE} says, then install magnet into that "
            "environment: run `pip install '.[androidworld]'` in magnet's folder."
        ) from error


def open_androidworld(
    name: str, device: Device, confirm: Callable[[str], bool | None] | None
) -> Suite:
    require_androidworld()
    from magnet.tasks.androidworld.suite import official_suite

    return official_suite(name, device, confirm)
