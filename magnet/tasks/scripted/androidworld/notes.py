"""Markor."""

from typing import Any

from magnet.tasks.scripted import routes
from magnet.tasks.scripted.hand import Hand, with_id
from magnet.tasks.scripted.routes import NOTE_EDITOR, note


def _read(hand: Hand, name: str) -> str:
    """Open a note from the list and give its text."""
    hand.tap(note(name))
    return hand.find(NOTE_EDITOR).value


def _rewrite(hand: Hand, text: str) -> None:
    hand.type(NOTE_EDITOR, text, replacing=True)
    hand.tap("Save")


def _create_folder(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap("Create a new file or folder")
    hand.type("Name", task.params["folder_name"])
    hand.tap("Folder")


def _create(hand: Hand, task: Any) -> None:
    routes.create_note(hand, task.params["file_name"], task.params["text"])


def _create_and_share(hand: Hand, task: Any) -> None:
    _create(hand, task)
    hand.tap("More options", "Share")
    hand.type(with_id("new_conversation_address"), task.params["number"])
    hand.tap("Confirm", "SMS")


def _create_from_clipboard(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    routes.new_note(hand, task.params["file_name"])
    hand.hold(NOTE_EDITOR)
    hand.tap("Paste", "Save")


def _delete(hand: Hand, task: Any) -> None:
    routes.delete_note(hand, task.params["file_name"])


def _delete_all(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap("More options", "Select all", "Delete", "OK")


def _delete_newest(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap("Sort by", "Date")
    hand.hold(with_id("opoc_filesystem_item__title"))
    hand.tap("Delete", "OK")


def _edit(hand: Hand, task: Any) -> None:
    params = task.params
    hand.open("Markor")
    text = _read(hand, params["file_name"])
    if params["edit_type"] == "footer":
        hand.type(NOTE_EDITOR, params["footer"])
        hand.tap("Save")
    elif params["edit_type"] == "header":
        _rewrite(hand, f"{params['header']}\n{text}")
    else:
        _rewrite(hand, params["replace_text"])


def _change_and_rename(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap(note(task.params["original_name"]))
    _rewrite(hand, task.params["updated_content"])
    _leave_and_rename(hand, task)


def _add_header_and_rename(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    text = _read(hand, task.params["original_name"])
    _rewrite(hand, f"{task.params['header']}\n\n{text}")
    _leave_and_rename(hand, task)


def _leave_and_rename(hand: Hand, task: Any) -> None:
    hand.tap("Navigate up")
    routes.rename_note(hand, task.params["original_name"], task.params["new_name"])


def _merge(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    texts = []
    for key in ("file1_name", "file2_name", "file3_name"):
        texts.append(_read(hand, task.params[key]).strip())
        hand.tap("Navigate up")
    routes.new_note(hand, task.params["new_file_name"])
    hand.type(NOTE_EDITOR, "\n\n".join(texts))
    hand.tap("Save")


def _move(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap(note(task.params["source_folder"]))
    routes.move_note(hand, task.params["file_name"], "..", task.params["destination_folder"])


SCRIPTS = {
    "MarkorAddNoteHeader": _add_header_and_rename,
    "MarkorChangeNoteContent": _change_and_rename,
    "MarkorCreateFolder": _create_folder,
    "MarkorCreateNote": _create,
    "MarkorCreateNoteAndSms": _create_and_share,
    "MarkorCreateNoteFromClipboard": _create_from_clipboard,
    "MarkorDeleteAllNotes": _delete_all,
    "MarkorDeleteNewestNote": _delete_newest,
    "MarkorDeleteNote": _delete,
    "MarkorEditNote": _edit,
    "MarkorMergeNotes": _merge,
    "MarkorMoveNote": _move,
}
