"""Find the dialog, sheet, menu or drawer that shuts off the rest of a page.

Classic views give it a window of its own. Compose, Flutter, React Native and web views often draw
it in the page's window, and there only a backdrop in the tree or a shade in the picture tells.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from PIL.Image import Image, Resampling

from magnet.device.formats.windows import DIALOG_ID, SYSTEM_UI
from magnet.device.page.tree import Tree, is_list, is_tappable
from magnet.device.screen import Bounds, Element, hull

_PANE = 0.8  # What takes this share of the app's room is a page, or a backdrop, and no dialog.
_SMALLEST = 0.02
_SHADE = 0.75  # Material's lightest shade leaves 68% of the light.
_NOISE = 4  # Greys, of 255, by which compression moves a flat colour.
_MARGIN = 0.08  # Of the shorter side: a panel's padding around its contents, and its shadow.
_BARS = 0.065  # Of the height: the system's bars, which no shade reaches.


class Dialog(NamedTuple):
    """`behind` holds the indexes of the elements that it shuts off.

    It has no `bounds` where it is a whole page, which was laid over the one before.
    """

    bounds: Bounds | None
    behind: frozenset[int] = frozenset()


class DialogFinder:
    """`elements` are those of one app and of the system, and `room` the place that it has."""

    def __init__(self, tree: Tree, elements: Sequence[Element], room: Bounds) -> None:
        self._tree, self._screen, self._room = tree, tree.screen, room
        self._drawn = sorted(elements, key=lambda element: tree.turn[element.index])
        if (keys := tree.screen.keyboard) and keys.top > room.top:
            self._room = room._replace(bottom=min(room.bottom, keys.top))

    def find(self) -> Dialog | None:
        roots = [element for element in self._drawn if element.parent is None]
        if not roots:
            return None
        main = max(roots, key=lambda root: root.bounds.area).bounds
        if self._is_inset(main) or not (self._is_pane(main) or self._is_docked(main)):
            return Dialog(main)
        if self._tree.is_flat and (alone := self._flat_dialog()):
            return alone
        found = (self._dialog_from(turn) for turn in self._starts())
        return next(filter(None, found), None) or self._drawer()

    def _flat_dialog(self) -> Dialog | None:
        """A recording that keeps only leaves has no window's bounds, and may not say what takes
        taps. It lists a dialog without the page under it."""
        shown = [e for e in self._drawn if e.index in self._content and e.parent is not None]
        if not any(element.label for element in shown):
            return None
        panel = hull(element.bounds for element in shown)
        if not self._is_inset(panel) or self._is_pane(panel):
            return None
        is_stock = any(DIALOG_ID.fullmatch(element.resource_id) for element in shown)
        is_shaded = self._screen.screenshot and self._is_shaded(panel, [])
        return Dialog(panel) if is_shaded or (is_stock and self._floats(panel)) else None

    def _drawer(self) -> Dialog | None:
        """Android's own lists a drawer only while it is open, and then blocks the page."""
        for layout in (e for e in self._drawn if e.class_name.endswith(".DrawerLayout")):
            whole, parts = layout.bounds, self._tree.children(layout)
            pages = [part for part in parts if part.bounds.width == whole.width]
            for part in parts if pages else ():
                at = part.bounds
                is_at_a_side = (at.left == whole.left) != (at.right == whole.right)
                if is_at_a_side and at.height * 2 > whole.height:
                    behind = (e.index for page in pages for e in self._tree.inside(page))
                    return Dialog(at, frozenset(behind))
        return None

    def _is_inset(self, panel: Bounds) -> bool:
        """Whether it stands clear of every edge, and as far from the left as from the right."""
        room = self._room
        is_clear = room.left < panel.left and room.top < panel.top
        is_centred = abs(panel.centre.x - room.centre.x) * 20 < room.width
        is_narrower = panel.right < room.right and panel.bottom < self._screen.height
        return is_clear and is_centred and is_narrower

    def _is_pane(self, bounds: Bounds) -> bool:
        least = _PANE * self._room.area
        return bounds.area >= least and bounds.overlap(self._room).area >= least

    def _is_docked(self, window: Bounds) -> bool:
        """An app that shares the screen fills one side of it. Of dialogs, only a sheet does."""
        room = self._room
        across = window.width >= room.width and window.top <= room.top
        return across or (window.height >= room.height and window.width * 3 > room.width)

    def _starts(self) -> Iterator[int]:
        """The turns at which a layer could begin, the last first: panes, and blocks on a pane."""
        elements = self._screen.elements
        for turn in reversed(range(len(self._drawn))):
            element = self._drawn[turn]
            on_pane = element.parent is None or self._is_pane(elements[element.parent].bounds)
            if on_pane and element.bounds.area >= _SMALLEST * self._room.area:
                parent = None if element.parent is None else elements[element.parent]
                if not (parent and (parent.scrollable or is_list(parent))):
                    yield turn

    def _dialog_from(self, turn: int) -> Dialog | None:
        first = self._drawn[turn]
        front = [e for e in self._drawn[turn:] if e.index in self._content]
        if not any(e.label for e in front) or not any(map(is_tappable, front)):
            return None
        panel = hull(e.bounds for e in front)
        is_whole = self._is_pane(panel)
        blocks = first.clickable and self._is_pane(first.bounds) and not first.scrollable
        if not first.bounds.encloses(panel) or (is_whole and not blocks):
            return None
        earlier = (e for e in self._drawn[:turn] if not self._tree.holds(e, first))
        behind = [e for e in earlier if not self._is_scrim(e) or self._is_pane(e.bounds)]
        hidden = [
            e.bounds for e in behind if e.index in self._content and (e.label or is_tappable(e))
        ]
        takes_every_touch = hidden and blocks and first.order > 0
        if takes_every_touch or (not is_whole and self._seems_modal(first, panel, hidden)):
            return Dialog(None if is_whole else panel, frozenset(e.index for e in behind))
        return None

    @cached_property
    def _content(self) -> set[int]:
        return {element.index for element in self._drawn if self._is_content(element)}

    def _is_content(self, element: Element) -> bool:
        """Neither a backdrop nor a system bar's, nor a notification that happens to be up."""
        is_stock = element.resource_id.endswith("BarBackground") or element.package == SYSTEM_UI
        is_backdrop = self._is_pane(element.bounds) or self._is_scrim(element)
        return not is_stock and not is_backdrop

    def _is_scrim(self, element: Element) -> bool:
        """A bare area that closes a sheet when touched. Some toolkits list just its free part."""
        bounds, room = element.bounds, self._room
        is_bare = element.clickable and not (
            element.text or element.editable or self._tree.children(element)
        )
        from_top = bounds.top <= room.top and bounds.width >= room.width
        return is_bare and from_top and not self._tree.is_small(element)

    def _seems_modal(self, first: Element, panel: Bounds, hidden: list[Bounds]) -> bool:
        if self._screen.screenshot:
            return self._is_shaded(panel, hidden)
        if hidden:
            return self._is_scrim(first) or (first.parent is None and self._floats(panel))
        return any(map(self._is_scrim, self._drawn))

    def _floats(self, panel: Bounds) -> bool:
        """Whether it stands clear of every edge, in the middle of the room."""
        room = self._room
        is_in_middle = panel.contains(room.centre) and panel.bottom < room.bottom
        has_list = any(is_list(e) and panel.encloses(e.bounds) for e in self._drawn)
        return self._is_inset(panel) and is_in_middle and not has_list

    def _is_shaded(self, panel: Bounds, hidden: list[Bounds]) -> bool:
        """Whether the panel's paper is lighter than what lies around it, and nothing out there is
        nearly as bright as its brightest spot. The empty half of a dark page is no shade."""
        screen = self._screen
        margin, bar = (
            round(_MARGIN * min(screen.width, screen.height)),
            round(_BARS * screen.height),
        )
        lit = self._room.overlap(Bounds(0, bar, screen.width, screen.height - bar))
        left, top, right, bottom = panel
        padded = Bounds(left - margin, top - margin, right + margin, bottom + margin)
        around = [side for side in lit.around(padded) if min(side.width, side.height) > margin / 4]
        bands = [side for side in around if side.width == lit.width] or around
        heads_the_page = padded.top <= lit.top and panel.bottom < screen.bounds.centre.y
        if not bands or heads_the_page or (padded.top <= lit.top and padded.width >= lit.width):
            return False
        paper, brightest = self._light(panel)
        apart = [area for area in hidden if not area.overlap(panel).area]
        is_dim = all(self._light(area)[1] < _SHADE * brightest for area in (*bands, *apart))
        return is_dim and paper > _NOISE + max(self._light(band)[0] for band in bands)

    def _light(self, area: Bounds) -> tuple[int, int]:
        """The commonest grey in an area, and the brightest."""
        counts = self._thumbnail.crop(Bounds(*(edge // 2 for edge in area))).histogram()
        greys = [grey for grey, count in enumerate(counts) if count] or [0]
        return max(greys, key=counts.__getitem__), greys[-1]

    @cached_property
    def _thumbnail(self) -> Image:
        """Every second pixel, which is enough to meet the strokes of any text."""
        image = self._screen.image
        assert image is not None
        size = (max(1, image.width // 2), max(1, image.height // 2))
        return image.resize(size, Resampling.NEAREST).convert("L")
