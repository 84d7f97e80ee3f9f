# Model-written, from scripted demonstrations. Nobody has edited it.
def navigate_file_tree(text: str) -> None:
    """Navigate through the file tree. Find and click on the folder or file named "{text}".
    Find and click on the folder or file named "{text}".
    In the file tree, click the file or folder named "{text}".
    Find "{text}" in the file tree and click on it.
    """
    # Open the folders from top to bottom until the name appears. The folders inside
    # an opened one come right after it, so counting upwards reaches all of them.
    for place in range(1, 40):
        if shows(text):
            tap(text, optional=True)
            if shows("START") or not shows(text):
                return
        tap("hitarea", nth=place)
    raise ValueError("The tree has no folder or file with this name.")
