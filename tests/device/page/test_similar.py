import pytest

from tests.memory.screens import button, edit, named, node, rows, screen, text


def similar(page, element):
    return [other for other in page.elements if page.page.lists.are_similar(element, other)]


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("id", ["title", ""])
def test_the_rows_of_a_list_are_similar_and_the_heading_is_not(flat, id):
    heading = node("TextView", (20, 20, 200, 70), text="People")
    page = screen(heading, rows(["Ann", "Bo", "Cy"], id=id), flat=flat)
    assert [other.text for other in similar(page, named(page, "Bo"))] == ["Ann", "Cy"]


def test_the_cells_of_a_grid_are_similar():
    page = screen(*(text(str(day), day % 7 * 70, day // 7 * 70, width=70) for day in range(28)))
    assert len(similar(page, named(page, "9"))) == 27


def test_fields_and_buttons_with_their_own_purposes_are_not():
    buttons = button("Save", 20, 20, id="save"), button("Cancel", 200, 20, id="cancel")
    page = screen(*buttons, edit("First name", 200), edit("Last name", 300))
    assert [similar(page, element) for element in page.elements] == [[]] * 5
