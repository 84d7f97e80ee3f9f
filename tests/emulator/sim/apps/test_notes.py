import os

import pytest

from tests.emulator.sim.user import BACK, HOME, bounds

EDITOR = "document__fragment__edit__highlighting_editor"


@pytest.fixture
def notebook(user):
    user.open("Markor")
    return user.state.storage.path("/sdcard/Documents/Markor")


@pytest.mark.parametrize(("typed", "name"), [("list", "list.md"), ("list.txt", "list.txt")])
def test_create_and_save(user, notebook, typed, name):
    user.tap("fab_add_new_item")
    user.type("Name", typed)
    user.tap("OK")
    user.type(EDITOR, "one\n二 😀")
    user.tap("Save")
    assert (notebook / name).read_bytes() == "one\n二 😀".encode()


def test_a_tap_places_the_cursor_and_leaving_saves(user, notebook):
    (notebook / "a.md").write_bytes(b"middle\n")
    user.tap("a.md", EDITOR)
    user.phone.insert_text("end")
    left, top, *_ = bounds(user.nodes(EDITOR)[0])
    user.phone.tap(left + 5, top + 5)
    user.phone.insert_text("start\n")
    user.phone.key(HOME)
    assert (notebook / "a.md").read_bytes() == b"start\nmiddle\nend"


def test_rename_move_and_delete(user, notebook):
    (notebook / "From").mkdir()
    (notebook / "From/a.md").touch()
    user.tap("fab_add_new_item")
    user.type("Name", "To")
    user.tap("Folder", "From")
    user.hold("a.md")
    user.tap("Rename")
    user.type("Name", "b.md")
    user.tap("OK")
    user.hold("b.md")
    user.tap("More options", "Move", "..", "To", "Select this folder")
    assert list(notebook.rglob("*.md")) == [notebook / "To/b.md"]
    user.phone.key(BACK)
    user.tap("More options", "Select all", "Delete", "OK")
    assert list(notebook.iterdir()) == []


@pytest.mark.parametrize("name", ["taken.md", "../outside.md", "", "x" * 300])
def test_a_bad_name_changes_nothing(user, notebook, name):
    (notebook / "taken.md").write_text("keep")
    user.tap("fab_add_new_item")
    user.type("Name", name)
    user.tap("OK")
    assert user.nodes("New file")
    assert [path.read_text() for path in notebook.parent.rglob("*.md")] == ["keep"]


def test_sorting_by_date_puts_the_newest_first(user, notebook):
    for name, time in (("a", 100), ("b", 300), ("c", 200)):
        (notebook / name).touch()
        os.utime(notebook / name, (time, time))
    user.tap("Sort by", "Date")
    assert user.texts("opoc_filesystem_item__title") == ["b", "c", "a"]


def test_sharing_sends_the_note_as_a_message(user, notebook):
    (notebook / "a.md").write_text("Hello")
    user.tap("a.md", "More options", "Share")
    user.phone.insert_text("+1555")
    user.tap("Confirm", "SMS")
    assert [(each.address, each.body) for each in user.state.sms.list()] == [("+1555", "Hello")]
