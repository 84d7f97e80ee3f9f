"""Find a text on a page, and tell what the app says from what a field holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from magnet.device.page import ocr
from magnet.device.page.text import fold, mentions, plain
from magnet.device.page.tree import Tree
from magnet.device.screen import Element


class Words:
    def __init__(self, tree: Tree, elements: Sequence[Element]) -> None:
        self._tree, self._elements = tree, elements
        self._filled = [element for element in elements if element.value]

    def showing(self, text: str) -> list[str]:
        said = [(e, label) for e in self._elements for label in e.labels]
        if not said and (image := self._tree.screen.image):
            lines = ocr.read(image, self._tree.screen.bounds)
            return [line for line in lines if _says(line, text, self._filled)]
        joined = [(e, e.description) for e in self._elements if "\n" in e.description]
        for labels in (said, joined):
            if found := [s for e, s in labels if _says(s, text, self._echoed.get(e, ()))]:
                return list(dict.fromkeys(found))
        return []

    def fields_holding(self, text: str) -> list[Element]:
        echoing = {
            field
            for element, fields in self._echoed.items()
            for field in fields
            for label in (*element.labels, element.description)
            if _says(label, text) and not _says(label, text, [field])
        }
        return [e for e in self._filled if e in echoing or mentions(fold(e.value), plain(text))]

    @cached_property
    def _echoed(self) -> dict[Element, list[Element]]:
        """For each element that may repeat what fields hold, those fields."""
        echoed = defaultdict(list)
        for field in self._filled:
            for element in self._parts(field):
                echoed[element].append(field)
        return echoed

    def _parts(self, field: Element) -> Iterator[Element]:
        """The field, what lies in it, and its wrappers. A whole page is no wrapper."""
        tree, at = self._tree, field.bounds
        yield from tree.inside(field)
        for other in tree.bands.meeting(at):
            is_snug = tree.is_small(other) or other.bounds.area < 2 * at.area
            is_around = is_snug and (other.bounds.encloses(at) or tree.holds(other, field))
            if is_around or (at.encloses(other.bounds) and tree.is_small(field)):
                yield other


def _says(label: str, text: str, fields: Sequence[Element] = ()) -> bool:
    """Whether the label holds the text, apart from where it repeats one of the fields."""
    label = fold(label)
    for field in fields:
        if mentions(label, value := fold(field.value)):
            label = label.replace(value, "\ufffc", 1)
    return mentions(label, fold(text))
