# Model-written, from scripted demonstrations. Nobody has edited it.
def click_button(text: str) -> None:
    """Click on the "{text}" button.
    Click the "{text}" button.
    Press the "{text}" button.
    Tap the "{text}" button.
    Tap on the button labelled "{text}".
    """
    tap(text)
