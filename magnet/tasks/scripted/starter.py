"""Scripts for the `starter` suite, by task name. Each is given the task's drawn values."""

from collections.abc import Callable, Mapping

from magnet.tasks.scripted import routes
from magnet.tasks.scripted.hand import Hand

Values = Mapping[str, str]


def _add_contact(hand: Hand, values: Values) -> None:
    routes.draft_contact(hand, values["first"], values["last"], values["number"])
    hand.tap("Save")


def _open_contact(hand: Hand, values: Values) -> None:
    hand.open("Contacts")
    hand.tap(f"{values['first']} {values['last']}")


def _change_number(hand: Hand, values: Values) -> None:
    _open_contact(hand, values)
    hand.tap("Edit contact")
    hand.type("Phone", values["number"], replacing=True)
    hand.tap("Save")


def _delete_contact(hand: Hand, values: Values) -> None:
    _open_contact(hand, values)
    hand.tap("More options", "Delete", "Delete")


def _create_note(hand: Hand, values: Values) -> None:
    routes.create_note(hand, f"{values['note']}.md", values["text"])


def _rename_note(hand: Hand, values: Values) -> None:
    hand.open("Markor")
    routes.rename_note(hand, f"{values['note']}.md", f"{values['new_note']}.md")


def _move_note(hand: Hand, values: Values) -> None:
    hand.open("Markor")
    routes.move_note(hand, f"{values['note']}.md", values["folder"])


SCRIPTS: Mapping[str, Callable[[Hand, Values], None]] = {
    "add_contact": _add_contact,
    "change_number": _change_number,
    "delete_contact": _delete_contact,
    "wifi_on": lambda hand, _: routes.set_wifi(hand, True),
    "wifi_off": lambda hand, _: routes.set_wifi(hand, False),
    "bluetooth_on": lambda hand, _: routes.set_bluetooth(hand, True),
    "create_note": _create_note,
    "delete_note": lambda hand, values: routes.delete_note(hand, f"{values['note']}.md"),
    "rename_note": _rename_note,
    "move_note": _move_note,
}
