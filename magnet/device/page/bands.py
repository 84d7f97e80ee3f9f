"""Find the elements at some height of a screen without going through all the others."""

from collections.abc import Iterator, Sequence

from magnet.device.screen import Bounds, Element

_IN_A_BAND = 4  # Elements, if they were spread evenly.
_MOST_BANDS = 512  # A pane is entered in each of them.


class Bands:
    def __init__(self, elements: Sequence[Element], height: int) -> None:
        self._count = min(_MOST_BANDS, len(elements) // _IN_A_BAND + 1)
        self._height = max(1, height)
        self._bands: list[list[Element]] = [[] for _ in range(self._count)]
        for element in elements:
            for band in self._crossed(element.bounds):
                band.append(element)

    def level_with(self, area: Bounds) -> list[Element]:
        """What shares a line with the area, however far to its side, in document order."""
        near = {e.index: e for band in self._crossed(area) for e in band}
        return [e for _, e in sorted(near.items()) if e.bounds.shares_line(area)]

    def meeting(self, area: Bounds) -> list[Element]:
        """What overlaps the area, in document order."""
        level = self.level_with(area)
        return [e for e in level if e.bounds.left < area.right and area.left < e.bounds.right]

    def within(self, area: Bounds) -> Iterator[Element]:
        """What the area encloses, found one by one: in no order, and some more than once."""
        return (e for band in self._crossed(area) for e in band if area.encloses(e.bounds))

    def _crossed(self, area: Bounds) -> list[list[Element]]:
        count, height = self._count, self._height
        first = min(count - 1, max(0, area.top * count // height))
        return self._bands[first : max(0, area.bottom * count // height) + 1]
