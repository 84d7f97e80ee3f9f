# Model-written, from scripted demonstrations. Nobody has edited it.
def type_in_case(text: str, letter_case: Literal["lower", "upper"]) -> None:
    """Type "{text}" in all {letter_case} case letters in the text input and press Submit.
    Enter "{text}" in all {letter_case} case letters in the text field and press Submit.
    Type "{text}" in {letter_case} case and press Submit.
    Write "{text}" in {letter_case} case in the text box and click Submit.
    """
    fill("tt", text.lower() if letter_case == "lower" else text.upper())
    tap("Submit")
