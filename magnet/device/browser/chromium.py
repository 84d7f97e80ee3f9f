"""Find and start Chromium.

It is the program that MAGNET_CHROMIUM names, or else one on PATH, or else Playwright's own.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from magnet.device.errors import DeviceError, InputError
from magnet.device.extras import require_extra

if TYPE_CHECKING:
    from playwright.sync_api import Browser

SETTING = "MAGNET_CHROMIUM"
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def require_playwright() -> None:
    require_extra("browser", "playwright", needed_by="The browser")


def find_chromium() -> str | None:
    """The program that the setting names, or else one on PATH. None leaves it to Playwright."""
    if named := os.environ.get(SETTING, "").strip():
        if found := shutil.which(os.path.expanduser(named)):  # noqa: PTH111 (keeps a leading ./)
            return found
        raise InputError(f"{SETTING} names {named}, which is no program. Correct or unset it.")
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def launched(scale: int) -> Iterator[Browser]:
    """The scale is the display's own: under an emulated one, taps after a picture go astray."""
    from playwright.sync_api import Error, sync_playwright

    program = find_chromium()
    options = ["--disable-gpu", f"--force-device-scale-factor={scale}"]
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=program, args=options, handle_sigint=False
            )
        except Error as error:
            if program is None and "Executable doesn't exist" in error.message:
                raise InputError(
                    "Chromium was not found. Install it with `playwright install chromium` or "
                    f"`apt-get install chromium`, or name its program in {SETTING}."
                ) from None
            raise DeviceError(f"Chromium did not start: {first_line(error)}") from None
        yield browser


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
