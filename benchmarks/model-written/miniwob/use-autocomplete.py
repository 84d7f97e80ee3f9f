# Model-written, from scripted demonstrations. Nobody has edited it.
def enter_item_starting_and_ending(tags: str, ending: str = "") -> None:
    """Enter an item that starts with "{tags}" and ends with "{ending}".
    Enter an item that starts with "{tags}".
    Pick an item beginning with "{tags}" and ending with "{ending}".
    Type in an entry that begins with "{tags}" and ends in "{ending}", then submit.
    """
    fill("Tags:", tags)
    start = tags.lower()
    end = ending.lower()
    try:
        suggestions = rows()
    except Exception:
        suggestions = []
    choice = None
    for row in suggestions:
        name = row.name.strip().lower()
        if name.startswith(start) and name.endswith(end):
            choice = row
            break
    if not suggestions:
        # A single suggestion may not count as a list, so look at the page's texts.
        for place in range(1, 8):
            try:
                text = read("", nth=place).strip()
            except Exception:
                break
            name = text.lower()
            if name in (start, "tags:", "submit"):
                continue
            if name.startswith(start) and name.endswith(end):
                choice = text
                break
    if choice is None:
        raise ValueError("No suggestion starts and ends as the goal asks.")
    tap(choice)
    tap("Submit")
