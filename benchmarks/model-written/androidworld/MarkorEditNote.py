# Model-written, from scripted demonstrations. Nobody has edited it.
def add_to_bottom_of_note(identifier: Identifier, note: str) -> None:
    """Edit {identifier} in Markor. Add to the bottom of the note {note}
    In Markor, add to the bottom of {identifier} the text {note}
    Open {identifier} in Markor and append this text: {note}
    Append to the Markor note {identifier} the line {note}
    At the end of {identifier} in Markor, add {note}
    """
    open_app("Markor")
    tap(identifier)
    content = read("document fragment edit highlighting editor")
    if content and not content.endswith("\n"):
        note = "\n" + note
    fill("document fragment edit highlighting editor", note, append=True)
    tap("Save")
