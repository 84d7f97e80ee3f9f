# Model-written, from scripted demonstrations. Nobody has edited it.
def click_on_some_posts(button: Literal["Reply", "Retweet", "Like", "Share"], count: int, item: Item) -> None:
    """Click the "{button}" button on {count} post by {item} and then click Submit.
    Click the "{button}" button on {count} posts by {item} and then click Submit.
    Press "{button}" on {count} posts by {item}, then press Submit.
    Press "{button}" on {count} post by {item}, then press Submit.
    Tap the "{button}" button on {count} of the posts from {item} and submit.
    """
    control = button.lower()
    posts = [
        row for row in rows("row", showing=item)
        if item.lower() in [part.strip().lower() for part in row.texts]
    ]
    if count < 1 or len(posts) < count:
        raise ValueError("The user does not have that many posts.")
    for row in posts[:count]:
        tap(control, beside=row)
    tap("Submit")
