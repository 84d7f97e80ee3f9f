from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Bounds, Element
from magnet.device.page.bands import Bands

PLACE, SIZE = st.integers(-50, 250), st.integers(1, 120)
AREAS = st.builds(lambda x, y, w, h: Bounds(x, y, x + w, y + h), PLACE, PLACE, SIZE, SIZE)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(AREAS, max_size=40), AREAS)
def test_bands_find_what_a_search_of_all_elements_finds(areas, area):
    elements = [Element(index, None, bounds) for index, bounds in enumerate(areas)]
    bands = Bands(elements, 200)
    assert bands.meeting(area) == [e for e in elements if e.bounds.overlap(area).area]
    assert set(bands.within(area)) == {e for e in elements if area.encloses(e.bounds)}
