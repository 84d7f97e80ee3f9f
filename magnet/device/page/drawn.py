"""The words that name a control in the picture, where the tree has none."""

from collections.abc import Iterator

from magnet.device.page import ocr
from magnet.device.page.text import fold
from magnet.device.page.tree import Tree, takes_touches
from magnet.device.screen import Bounds, Element

_LINE = 0.06  # Of the screen's longer side: a caption's line, with the gap under it.


def drawn_name(tree: Tree, element: Element) -> str:
    """The first line on a button. For a field: in it, or else on its left, or else above it.

    A field's own text is left out.
    """
    own = fold(element.value).replace(" ", "")
    lines = _field_lines(tree, element) if element.editable else _read(tree, element.bounds)
    return next((line for line in lines if fold(line).replace(" ", "") not in own), "")


def is_legible(tree: Tree, element: Element, area: Bounds) -> bool:
    """Whether the picture shows one of the element's own labels in an area."""
    labels = {fold(label) for part in tree.inside(element) for label in part.labels}
    return bool(labels) and not labels.isdisjoint(map(fold, _read(tree, area)))


def _field_lines(tree: Tree, field: Element) -> Iterator[str]:
    """Around the field, only what no other element accounts for is read."""
    at = field.bounds
    reach = round(_LINE * max(tree.screen.width, tree.screen.height))
    border = min(at.height, reach) // 5  # A caption may have moved up onto it.
    yield from _read(tree, at._replace(top=at.top - border))
    left = Bounds(0, at.top, at.left, at.bottom)
    left = left._replace(left=max((b.right for b in _taken(tree, left, field)), default=0))
    if left.width > min(at.height, reach):
        yield from _read(tree, left)
    above = Bounds(at.left - border, at.top - reach, at.right, at.top)
    top = max((b.bottom for b in _taken(tree, above, field)), default=above.top)
    yield from reversed(_read(tree, above._replace(top=top)))


def _taken(tree: Tree, area: Bounds, field: Element) -> list[Bounds]:
    others = (e for e in tree.bands.meeting(area) if not e.bounds.encloses(field.bounds))
    return [e.bounds for e in others if e.label or takes_touches(e)]


def _read(tree: Tree, area: Bounds) -> tuple[str, ...]:
    area = area.overlap(tree.screen.bounds)
    image = tree.screen.image if area.area and ocr.is_installed() else None
    return ocr.read(image, area) if image else ()
