# Model-written, from scripted demonstrations. Nobody has edited it.
def click_on_all_posts(button: Literal["Reply", "Retweet", "Like", "Share"], item: Item) -> None:
    """Click the "{button}" button on all posts by {item} and then click Submit.
    Press "{button}" on every post by {item}, then press Submit.
    Tap the "{button}" button on each post from {item} and submit.
    For all posts by {item}, click "{button}" and then click Submit.
    """
    control = button.lower()
    for row in rows("row", showing=item):
        if item.lower() not in [part.strip().lower() for part in row.texts]:
            continue  # another user's post that only mentions the name
        if control == "share":
            tap("share", beside=row)
        else:
            tap(control, beside=row)
    tap("Submit")
