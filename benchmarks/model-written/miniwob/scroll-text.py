# Model-written, from scripted demonstrations. Nobody has edited it.
def find_last_word() -> None:
    """Find the last word in the text area, enter it into the text field and hit Submit.
    Type the last word of the text area into the text field and press Submit.
    Copy the final word from the text area into the text field, then submit.
    Enter the text area's last word in the text field and click Submit.
    """
    content = read("text area")
    words = [re.sub(r"^\W+|\W+$", "", part) for part in content.split()]
    words = [word for word in words if word]
    if not words:
        raise ValueError("The text area holds no word.")
    fill("answer input", words[-1])
    tap("Submit")
