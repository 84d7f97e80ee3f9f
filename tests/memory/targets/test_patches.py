import pytest
from PIL import Image, ImageOps

from magnet.device.screen import Bounds
from magnet.memory.targets import patches
from magnet.memory.targets.proposals import propose
from tests.memory.screens import LIGHT, icon, pictured, rows, screen


@pytest.fixture(scope="module")
def page():
    titles = [f"Recording {number}" for number in range(10)]
    return screen(icon("Add", 490, 0), rows(titles), colours=LIGHT, scale=2)


def drawn(page):
    return [element.bounds for element in page.elements if element.label]


def test_each_of_many_similar_rows_is_found_to_the_pixel_through_compression(page):
    image = pictured(page, page.image, "JPEG").image
    for bounds in drawn(page):
        (found,) = patches.copies(patches.cut(page.image, bounds), image)
        assert found.bounds == bounds


def test_a_patch_is_found_in_an_inverted_theme(page):
    bounds = drawn(page)[3]
    (found,) = patches.copies(patches.cut(page.image, bounds), ImageOps.invert(page.image))
    assert found.bounds == bounds and found.score > 0.99


@pytest.mark.parametrize("scale", [0.5, 0.75, 1.5])
def test_a_patch_is_found_at_another_density(page, scale):
    bounds = drawn(page)[0]
    image = page.image.resize((round(page.width * scale), round(page.height * scale)))
    patch = patches.cut(page.image, bounds)
    (found,) = patches.copies(patch, image, scale)
    assert patches.locate(patch, image).bounds == found.bounds
    assert found.bounds.centre == pytest.approx([scale * c for c in bounds.centre], abs=2)


def test_nothing_is_found_of_an_absent_blank_or_oversized_patch(page):
    row = patches.cut(page.image, drawn(page)[1])
    assert not patches.copies(row, Image.new("RGB", (1080, 1920), "white"))
    assert not patches.copies(row, Image.effect_noise((700, 300), 60).convert("RGB"))
    assert patches.locate(row, Image.new("RGB", (20, 20))) is None
    assert not patches.copies(patches.cut(page.image, Bounds(800, 900, 900, 1000)), page.image)


def test_one_box_is_proposed_for_each_icon_and_line_of_text(page):
    boxes = propose(page.image)
    assert len(boxes) == len(drawn(page))
    assert all(bounds.contains(box.centre) for bounds, box in zip(drawn(page), boxes, strict=True))
    assert propose(Image.new("RGB", (300, 500))) == []
