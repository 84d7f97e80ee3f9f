# Model-written, from scripted demonstrations. Nobody has edited it.
def merge_markor_notes(first: Identifier, second: Identifier, third: Identifier, name: str) -> None:
    """Merge the contents of Markor notes {first}, {second} and {third} (in the same order) into a new Markor note named {name} and save it. Add a new line between the content of each note.
    In Markor, combine {first}, {second} and {third} in that order into a new note named {name} with a blank line between them.
    Create a Markor note named {name} that holds the contents of {first}, {second} and {third} in that order, separated by blank lines.
    Join the Markor notes {first}, {second} and {third} into a new note called {name} and leave an empty line between each.
    """
    open_app("Markor")
    present = [row.name for row in rows()]
    for source in [first, second, third]:
        if source not in present:
            raise ValueError("There is no note named " + source)
    if name in present:
        raise ValueError("There is already a note named " + name)
    stem, extension = name, ""
    if "." in name:
        stem, extension = split_extension(name)

    tap("Create a new file or folder")
    fill("Name", stem)
    fill("Type", extension)
    tap("OK")

    # The recording types the merged text without ever opening the three notes.
    # Their contents stand on no recorded screen, so they have to be read here.
    parts = []
    for source in [first, second, third]:
        open_app("Markor")
        tap(source)
        parts.append(read("document fragment edit highlighting editor").strip("\n"))

    open_app("Markor")
    tap(name)
    fill("document fragment edit highlighting editor", "\n\n".join(parts))
    tap("Save")
