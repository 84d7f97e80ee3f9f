"""Between uiautomator's XML and the accessibility forest that AndroidWorld reads."""

from typing import Any
from xml.etree import ElementTree

from android_env.proto.a11y.android_accessibility_forest_pb2 import AndroidAccessibilityForest

from magnet.device.formats.hierarchy import node_bounds, parse_tree

_TEXTS = {
    "class": "class_name",
    "text": "text",
    "content-desc": "content_description",
    "hint": "hint_text",
    "package": "package_name",
    "resource-id": "view_id_resource_name",
}
_FLAGS = {
    name: f"is_{name.replace('-', '_')}"
    for name in (
        "checkable",
        "checked",
        "clickable",
        "enabled",
        "focusable",
        "focused",
        "long-clickable",
        "password",
        "scrollable",
        "selected",
    )
}


def to_forest(hierarchy: str) -> Any:
    """Keeps hints and children, which AndroidWorld's own XML reader drops and its judges need."""
    forest = AndroidAccessibilityForest()
    for window_id, root in enumerate(parse_tree(hierarchy)):
        window = forest.windows.add(id=window_id)
        ids = {node: number for number, node in enumerate(root.iter())}
        for node, number in ids.items():
            window.tree.nodes.add(
                unique_id=number,
                window_id=window_id,
                child_ids=[ids[child] for child in node],
                bounds_in_screen=node_bounds(node)._asdict(),
                drawing_order=int(node.get("drawing-order") or 0),
                is_editable=node.get("class", "").endswith(("EditText", "AutoCompleteTextView")),
                is_visible_to_user=node.get("visible-to-user") != "false",
                **{field: node.get(name, "") for name, field in _TEXTS.items()},
                **{field: node.get(name) == "true" for name, field in _FLAGS.items()},
            )
    return forest


def to_hierarchy(forest: Any) -> str:
    """The forest as uiautomator would have dumped it: visible nodes only."""
    hierarchy = ElementTree.Element("hierarchy", rotation="0")
    for window in forest.windows:
        nodes = {node.unique_id: node for node in window.tree.nodes}
        children = {child for node in nodes.values() for child in node.child_ids}
        pending = [(number, hierarchy) for number in reversed(nodes) if number not in children]
        while pending:
            number, parent = pending.pop()
            node = nodes.pop(number, None)
            if node is not None and node.is_visible_to_user:
                element = ElementTree.SubElement(parent, "node", _attributes(node))
                pending.extend((child, element) for child in reversed(node.child_ids))
    return ElementTree.tostring(hierarchy, encoding="unicode")


def _attributes(node: Any) -> dict[str, str]:
    box = node.bounds_in_screen
    return {
        **{name: getattr(node, field) for name, field in _TEXTS.items()},
        **{name: str(getattr(node, field)).lower() for name, field in _FLAGS.items()},
        "drawing-order": str(node.drawing_order),
        "bounds": f"[{box.left},{box.top}][{box.right},{box.bottom}]",
    }
