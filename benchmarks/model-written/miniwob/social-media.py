# Model-written, from scripted demonstrations. Nobody has edited it.
def click_for_user(user: Item, text: str) -> None:
    """For the user {user}, click on the "{text}" button.
    For the user {user}, press the "{text}" button.
    Click on the "{text}" button for the user {user}.
    Tap "{text}" on the post by {user}.
    On the tweet from {user}, click "{text}".
    """
    action = text.strip().lower()
    if action in ("reply", "retweet", "like", "more"):
        # These stand on the post itself, not in its menu.
        tap(action, beside=user)
        return
    tap("more", beside=user)
    if action in ("mute", "block") and shows(f"{text} {user}"):
        tap(f"{text} {user}")
    else:
        tap(text)
