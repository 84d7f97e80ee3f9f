"""Ways through the simulated phone's apps that several scripts take."""

from magnet.tasks.scripted.hand import Hand, Wanted, named, with_id

NOTE_EDITOR = with_id("document__fragment__edit__highlighting_editor")


def set_wifi(hand: Hand, on: bool) -> None:
    hand.open("Settings")
    turn_wifi(hand, on)


def set_bluetooth(hand: Hand, on: bool) -> None:
    hand.open("Settings")
    turn_bluetooth(hand, on)


def turn_wifi(hand: Hand, on: bool) -> None:
    hand.tap("Network & internet", named("Internet", "title"))
    _set_switch(hand, "Wi-Fi", on)


def turn_bluetooth(hand: Hand, on: bool) -> None:
    hand.tap("Connected devices", "Connection preferences", named("Bluetooth", "title"))
    _set_switch(hand, "Use Bluetooth", on)


def _set_switch(hand: Hand, title: str, on: bool) -> None:
    (switch,) = hand.beside(hand.find(title), lambda element: element.checkable)
    if switch.checked != on:
        hand.tap(switch)


def draft_contact(hand: Hand, first: str, last: str, number: str) -> None:
    hand.open("Contacts")
    hand.tap("Create contact")
    hand.type("First name", first)
    hand.type("Last name", last)
    hand.type("Phone", number)


def note(name: str) -> Wanted:
    return named(name, "opoc_filesystem_item__title")


def new_note(hand: Hand, name: str) -> None:
    """From the list of notes to the editor of a new one."""
    hand.tap("Create a new file or folder")
    hand.type("Name", name)
    if "." not in name:
        hand.type("Type", "", replacing=True)
    hand.tap("OK")


def create_note(hand: Hand, name: str, text: str) -> None:
    hand.open("Markor")
    new_note(hand, name)
    hand.type(NOTE_EDITOR, text)
    hand.tap("Save")


def delete_note(hand: Hand, name: str) -> None:
    hand.open("Markor")
    hand.hold(note(name))
    hand.tap("Delete", "OK")


def rename_note(hand: Hand, name: str, new_name: str) -> None:
    hand.hold(note(name))
    hand.tap("Rename")
    hand.type("Name", new_name, replacing=True)
    hand.tap("OK")


def move_note(hand: Hand, name: str, *folders: str) -> None:
    hand.hold(note(name))
    hand.tap("More options", "Move", *map(note, folders), "Select this folder")
