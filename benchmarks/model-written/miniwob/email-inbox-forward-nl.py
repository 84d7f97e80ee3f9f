# Model-written, from scripted demonstrations. Nobody has edited it.
def forward_email_2(text: Name, item: Item) -> None:
    """{text} is waiting for the email by {item}.
    Forward the email from {item} to {text}.
    Find the email by {item} and forward it to {text}.
    Please forward {item}'s email to {text}.
    Send {text} the email from {item}.
    """
    tap(item)
    tap("Forward")
    fill("to:", text)
    tap("send forward")
