"""A screen's structure without anything that it says, for a bug report."""

import re
from xml.etree.ElementTree import Element as Node

from magnet.device import Screen
from magnet.device.formats.hierarchy import node_bounds, parse_tree
from magnet.device.formats.windows import SYSTEM_UI

_FLAGS = ("clickable", "scrollable", "checkable", "focused", "password")
_WORDS = ("text", "content-desc", "hint")
# An id in another form can be any text: Compose and web pages choose theirs at run time.
_COMPILED_ID = re.compile(r"([\w.]+):id/\w+", re.ASCII)
_ANDROIDS_CLASS = re.compile(r"(android|androidx|com\.android)(\.[\w$]+)+", re.ASCII)


def outline(screen: Screen, app: str) -> list[str]:
    """A line for each node. Of any other app, whose name could be telling, only bounds remain."""
    named = {app, SYSTEM_UI, "android"}

    def lines(node: Node, depth: int) -> list[str]:
        box, package = node_bounds(node), node.get("package", "")
        parts = [f"[{box.left},{box.top}][{box.right},{box.bottom}]"]
        if package not in named:
            return ["  " * depth + f"another app {parts[0]}"]
        kind, name = node.get("class", ""), _COMPILED_ID.fullmatch(node.get("resource-id", ""))
        parts.insert(0, kind if _ANDROIDS_CLASS.fullmatch(kind) else "View")
        parts += [package] if depth == 0 else []
        parts += [name[0]] if name and name[1] in named else []
        parts += [flag for flag in _FLAGS if node.get(flag) == "true"]
        parts += [f"has-{words}" for words in _WORDS if node.get(words)]
        # Below the system's own windows lie notifications, which even in outline are the user's.
        children = () if package == SYSTEM_UI else node
        return ["  " * depth + " ".join(parts), *(x for c in children for x in lines(c, depth + 1))]

    return [line for window in parse_tree(screen.hierarchy) for line in lines(window, 0)]
