def add_contact(name: Name, number: Number) -> None:
    """Add {name} to my contacts with the number {number}."""
    first, last = split_name(name)
    open_app("Contacts")
    tap("Create contact")
    fill("First name", first)
    fill("Last name", last)
    fill("Phone", number)
    tap("Save")
    expect(name)


def send_text(to: Item, text: str) -> None:
    """Text {to} this: {text}"""
    open_app("SMS Messenger")
    tap("New conversation")
    tap(to)
    fill("Type a message", text)
    tap("SMS")


def set_wifi(on: bool) -> None:
    """Turn Wi-Fi {on}."""
    open_app("Settings")
    tap("Network & internet")
    tap("Internet")
    set_switch("Wi-Fi", on)
