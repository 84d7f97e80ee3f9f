"""The preview of the clipboard that Android shows, from version 13, whenever it is set.

Nothing is dumped or pictured while it may show, which keeps the user's clip out of prompts and
reports. A keyboard that offers the clip among its suggestions can still show it there.
"""

from xml.etree import ElementTree

from magnet.device.formats.hierarchy import node_bounds, parse_screen, parse_tree
from magnet.device.formats.pictures import blank
from magnet.device.screen import Bounds, Screen

FIRST_API = 33
PREVIEW = 7.0  # Seconds: it stays for six, and takes a moment to come and to go.

_PREVIEW_ID = "com.android.systemui:id/clipboard_ui"
_RIM = 16  # Pixels, over which JPEG smears what it shows.


def shows_preview(screen: Screen) -> bool:
    return f'resource-id="{_PREVIEW_ID}"' in screen.hierarchy


def with_blank_preview(screen: Screen) -> Screen:
    """The preview keeps its place, since it still takes touches, but nothing of the clip."""
    if not shows_preview(screen):
        return screen
    root, areas = parse_tree(screen.hierarchy), []
    for node in root.iterfind(f".//*[@resource-id='{_PREVIEW_ID}']//*"):
        node.attrib.update({"text": "", "content-desc": ""})
        if len(node) == 0 and (box := node_bounds(node)).area:
            areas.append(
                Bounds(box.left - _RIM, box.top - _RIM, box.right + _RIM, box.bottom + _RIM)
            )
    picture = screen.screenshot and blank(screen.screenshot, areas)
    hierarchy = ElementTree.tostring(root, encoding="unicode")
    return parse_screen(hierarchy, picture, (screen.width, screen.height))
