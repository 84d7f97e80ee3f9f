"""Elements that play one role: the rows of a list, the cells of a grid, an icon in each row."""

from magnet.device.screen import Element, Screen

_LISTS = ("RecyclerView", "ListView", "GridView")


def are_twins(screen: Screen, one: Element, other: Element) -> bool:
    if (one.class_name, one.resource_id) != (other.class_name, other.resource_id):
        return False
    if one.index == other.index or (one.editable and one.label != other.label):
        return False
    a, b = one.bounds, other.bounds
    if a.encloses(b) or b.encloses(a):
        return False
    if one.resource_id:
        return True
    if _lineage(screen, one) != _lineage(screen, other):
        return False
    as_tall = abs(a.height - b.height) <= 0.1 * a.height
    as_wide = abs(a.width - b.width) <= 0.1 * a.width
    in_line = a.left == b.left or a.right == b.right or a.centre.x == b.centre.x
    if (
        one.parent == other.parent
        and one.parent is not None
        and is_list(screen.elements[one.parent])
    ):
        return as_wide or as_tall  # rows differ in height, and the last is cut off
    return as_tall and (as_wide or in_line)


def is_list(element: Element) -> bool:
    return element.class_name.endswith(_LISTS)


def _lineage(screen: Screen, element: Element) -> list[str]:
    return [ancestor.class_name for ancestor in screen.ancestors(element)]
