"""A web page as a phone's screen, in Chromium. It needs the `browser` extra."""

from magnet.device.browser.chromium import require_playwright
from magnet.device.browser.device import BrowserDevice
from magnet.device.browser.server import serve

__all__ = ["BrowserDevice", "require_playwright", "serve"]
