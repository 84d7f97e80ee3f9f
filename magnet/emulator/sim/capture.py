"""Dumps and screenshots as Android's tools take them: late, and at times spoiled."""

import io
import time

from PIL import Image

from magnet.emulator.sim.faults import FaultKind, Faults
from magnet.emulator.sim.inputs import Inputs
from magnet.emulator.sim.phone import Phone


class Capture:
    """Encodes screenshots, reusing the last one while the screen stands still."""

    def __init__(self, phone: Phone, inputs: Inputs, faults: Faults) -> None:
        self._inputs = inputs
        self._phone = phone
        self._faults = faults
        self._last: dict[tuple[str, float, int], tuple[Image.Image, bytes]] = {}

    def dump(self) -> str:
        """Like a screenshot, it is of the moment it was asked for, however late it arrives."""
        hierarchy = self._phone.hierarchy()
        time.sleep(self._phone.delays.dump / 1000)
        return hierarchy

    def screenshot(self, kind: str, scale: float = 1, quality: int = 80) -> bytes:
        """The screen as a "PNG" or a "JPEG"."""
        if self._faults.strikes(FaultKind.SCREENSHOT_EMPTY, kind):
            return b""
        black = not self._inputs.screen_on or self._faults.strikes(FaultKind.SCREENSHOT_BLACK, kind)
        image = Image.new("RGB", self._phone.size) if black else self._phone.screenshot()
        time.sleep(self._phone.delays.screenshot / 1000)
        source, data = self._last.get((kind, scale, quality), (None, b""))
        if source is not image:
            buffer = io.BytesIO()
            size = (round(image.width * scale), round(image.height * scale))
            image.resize(size).save(buffer, kind, quality=quality, compress_level=1)
            data = buffer.getvalue()
            self._last[kind, scale, quality] = (image, data)
        if self._faults.strikes(FaultKind.SCREENSHOT_TRUNCATED, kind):
            return data[: len(data) // 2]
        return data
