"""Rows, cards and lists, found by how their structure repeats. No id is needed."""

from collections import Counter
from collections.abc import Collection, Iterator, Set
from functools import cached_property
from itertools import chain, islice, pairwise

from magnet.device.page.tree import Tree, is_list, is_option, is_tappable
from magnet.device.screen import Element

_ROW_SHARE = 0.3  # Of the screen's height. Something taller is a row only if it repeats.
_SIDEWAYS = ("HorizontalScrollView", "ViewPager")
_NEAR = 4  # How many siblings on each side are compared, as headings stand between rows.


class Lists:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._screen = tree, tree.screen
        self._rows: dict[int | None, set[int]] = {}
        self._ranks: dict[int, int] = {}
        self._around: dict[int, Element | None] = {}
        self._lineages: dict[int | None, tuple[str, ...]] = {}

    def is_row(self, element: Element) -> bool:
        """Whether it is a child of a list, or stands in line with a sibling that is built alike."""
        if element.parent not in self._rows:
            self._rows[element.parent] = self._rows_among(self._tree.siblings(element))
        return element.index in self._rows[element.parent]

    def row_around(self, element: Element) -> Element | None:
        """The innermost row that holds the element, or is the element."""
        passed, row = [], None
        for outer in chain([element], self._screen.ancestors(element)):
            if outer.index in self._around or self.is_row(outer):
                row = self._around.get(outer.index, outer)
                break
            passed.append(outer.index)
        self._around |= dict.fromkeys(passed, row)
        return row

    def is_listed(self, element: Element) -> bool:
        """Whether the element is part of a list, however short."""
        return self.row_around(element) is not None

    def scroller(self, element: Element) -> Element | None:
        """The nearest list that moves the element. A flat tree shows it only by its bounds."""
        holding = (e for e in self._screen.ancestors(element) if e.scrollable)
        childless = (e for e in self._bare_scrollers if e.bounds.encloses(element.bounds))
        return next(holding, None) or next(childless, None)

    @cached_property
    def _bare_scrollers(self) -> list[Element]:
        tree = self._tree
        return [e for e in self._screen.elements if tree.scrolls(e) and not tree.children(e)]

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(element.label for element in self._screen.elements)

    def is_sideways(self, scroller: Element) -> bool:
        """Whether its contents stand side by side on one line, and not above each other."""
        if scroller.class_name.endswith(_SIDEWAYS):
            return True
        items = self._tree.children(scroller)
        while len(items) == 1:
            items = self._tree.children(items[0])
        on_one_line = all(a.bounds.shares_line(b.bounds) for a, b in pairwise(items))
        is_strip = scroller.bounds.height * 2 < self._screen.height
        return len({item.bounds.left for item in items}) > 1 and on_one_line and is_strip

    def row_mates(self, element: Element, others: Set[Element]) -> list[Element]:
        """What shares a row or card with an element, and with none of the others like it."""
        row, screen = element, self._screen
        limit = _ROW_SHARE * screen.height
        for outer in screen.ancestors(element):
            within = self._tree.bands.within(outer.bounds)
            if outer.scrollable or any(e in others and e != element for e in within):
                break
            parent = None if outer.parent is None else screen.elements[outer.parent]
            is_card = self.is_row(outer) or (parent is not None and parent.scrollable and others)
            if outer.bounds.height <= limit or (is_card and outer.bounds != screen.bounds):
                row = outer
        inside = [e for e in self._tree.inside(row) if e != element]
        if any(e.labels for e in inside):
            return inside
        level = (e for e in screen.page.elements if e != element and are_level(e, element))
        return [e for e in level if e.bounds.height < limit]

    def options(self, element: Element) -> list[Element]:
        """The options of the group that this one is in, whatever their ids."""
        if not is_option(element):
            return []
        for group in self._screen.ancestors(element):
            options = [e for e in self._tree.inside(group) if e.class_name == element.class_name]
            if len(options) > 1 or group.class_name.endswith("RadioGroup"):
                return options
        return []

    def are_similar(self, one: Element, other: Element) -> bool:
        """Whether both play one role: rows of a list, cells of a grid, an icon in each row."""
        if (one.class_name, one.resource_id) != (other.class_name, other.resource_id):
            return False
        if one.index == other.index or (one.editable and one.label != other.label):
            return False
        a, b = one.bounds, other.bounds
        if a.encloses(b) or b.encloses(a):
            return False
        if one.resource_id:
            return True
        as_tall = abs(a.height - b.height) <= 0.1 * a.height
        as_wide = abs(a.width - b.width) <= 0.1 * a.width
        in_line = a.left == b.left or a.right == b.right or a.centre.x == b.centre.x
        parent = one.parent if one.parent == other.parent else None
        if parent is not None and is_list(self._screen.elements[parent]):
            return as_wide or as_tall  # rows differ in height, and the last is cut off
        return as_tall and (as_wide or in_line) and self.lineage(one) == self.lineage(other)

    def column(self, element: Element) -> str:
        """The way from its list to a part of a row, which stands in for an id: `View/Text.1`.

        It is empty outside rows. A step has a number where that tells a row's parts apart.
        """
        path = self._path(element)
        rows = [depth for depth, step in enumerate(path[:-1]) if self.is_row(step)]
        if not rows or sum(bool(e.labels) for e in self._tree.inside(path[rows[0]])) < 2:
            return ""
        return "/".join(
            _kind(step)
            + ("" if depth <= rows[0] or self._is_cell(step) else f".{self._rank(step)}")
            for depth, step in enumerate(path)
        )

    def is_in_column(self, element: Element, column: str) -> bool:
        path, steps = self._path(element), column.split("/")
        return len(path) == len(steps) and all(
            step in (_kind(part), f"{_kind(part)}.{self._rank(part)}")
            for part, step in zip(path, steps, strict=True)
        )

    def _path(self, element: Element) -> list[Element]:
        """From the child of the nearest list, or else from the window, down to the element."""
        path = [element]
        for outer in self._screen.ancestors(element):
            if is_list(outer) or (outer.scrollable and outer.parent is not None):
                break
            path.append(outer)
            if self.is_row(outer) and not self._has_row_above(outer):
                break
        return path[::-1]

    def _has_row_above(self, element: Element) -> bool:
        for outer in self._screen.ancestors(element):
            if is_list(outer) or outer.scrollable:
                return False
            if self.is_row(outer):
                return True
        return False

    def _rank(self, element: Element) -> int:
        """An avatar's initials and a badge's count come and go, so they are not counted."""
        if element.index not in self._ranks:
            before: Counter[str] = Counter()
            for sibling in self._tree.siblings(element):
                self._ranks[sibling.index] = before[sibling.class_name]
                before[sibling.class_name] += not 0 < len(sibling.text) < 3
        return self._ranks[element.index]

    def _is_cell(self, element: Element) -> bool:
        """Whether it is a row itself, or a cell of a grid or a group, with words of its own."""
        said = {e.label for e in self._tree.inside(element)} - {""}
        if is_tappable(element) and any(self._label_counts[label] > 1 for label in said):
            return False  # the same button in each row
        place = (element.parent, element.class_name, element.bounds.top)
        near = self._tree.bands.level_with(element.bounds)
        level = [e for e in near if (e.parent, e.class_name, e.bounds.top) == place]
        is_even = len({e.bounds.width // 4 for e in level}) <= 2 or is_tappable(element)
        return self.is_row(element) or (bool(said) and len(level) > 2 and is_even)

    def _rows_among(self, siblings: list[Element]) -> set[int]:
        if siblings[0].parent is None:
            return set()
        if is_list(outer := self._screen.elements[siblings[0].parent]):
            fills = (
                siblings[0].bounds == outer.bounds and outer.bounds.height * 2 > self._screen.height
            )
            is_page = fills and len(siblings) == 1  # that scrolls as a whole
            return set() if is_page else {element.index for element in siblings}
        if len(siblings) == 1:
            return set()
        shaped = [(e, shape) for e in siblings if (shape := self._shape(e))]
        least = 0.5 if self._screen.elements[siblings[0].parent].scrollable else 0.7
        return {
            element.index
            for place, (one, ours) in enumerate(shaped)
            for other, theirs in shaped[place + 1 : place + 1 + _NEAR]
            if self._are_in_line(one, other) and len(ours & theirs) > least * len(ours | theirs)
            for element in (one, other)
        }

    def _shape(self, element: Element) -> frozenset[tuple[str, str]]:
        """What it is built of. It is empty for what cannot be a row: a form, a button, a pane."""
        parts = self._tree.inside(element)
        said = len(list(islice((label for part in parts for label in part.labels), 2)))
        is_entry = is_tappable(element) and element.bounds.width * 2 > self._screen.width
        is_entry = is_entry and not element.text and not element.resource_id
        moving = (part for part in parts if part.editable or part.scrollable)
        if said < 2 - is_entry or any(part.editable or self._tree.scrolls(part) for part in moving):
            return frozenset()
        return frozenset((part.class_name, part.resource_id) for part in parts)

    def _are_in_line(self, one: Element, other: Element) -> bool:
        a, b = one.bounds, other.bounds
        is_alike = (one.resource_id, one.clickable) == (other.resource_id, other.clickable)
        if not is_alike or a.overlap(b).area * 4 > min(a.area, b.area):
            return False
        scrolls = one.parent is not None and self._screen.elements[one.parent].scrollable
        is_stacked = (a.left, a.right) == (b.left, b.right)
        return is_stacked or (scrolls and (a.top, a.bottom) == (b.top, b.bottom))

    def lineage(self, element: Element) -> tuple[str, ...]:
        """The classes of its ancestors."""
        if element.parent not in self._lineages:
            ancestors = self._screen.ancestors(element)
            self._lineages[element.parent] = tuple(outer.class_name for outer in ancestors)
        return self._lineages[element.parent]


def are_level(one: Element, other: Element) -> bool:
    """Whether two elements stand on one line."""
    small, large = sorted((one.bounds, other.bounds), key=lambda bounds: bounds.height)
    return large.top <= small.centre.y < large.bottom


def in_reading_order(elements: Iterator[Element] | Collection[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: (element.bounds.top, element.bounds.left))


def _kind(element: Element) -> str:
    return element.class_name.rpartition(".")[2]
