"""The one reading of a screen: its controls, rows, lists and layers. Get it as `screen.page`."""

from magnet.device.page.controls import Control, Role
from magnet.device.page.page import Page

__all__ = ["Control", "Page", "Role"]
