"""Elements that play one role: the rows of a list, the cells of a grid, an icon in each row."""

from magnet.device.screen import Element, Screen


def twins(screen: Screen, element: Element) -> list[Element]:
    """The other elements that play the same role, in document order."""
    role = (element.class_name, element.resource_id)
    return [e for e in screen.elements if e != element and (e.class_name, e.resource_id) == role]
