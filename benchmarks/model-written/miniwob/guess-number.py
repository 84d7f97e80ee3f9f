# Model-written, from scripted demonstrations. Nobody has edited it.
def guess_number_between(lowest: int = 0, highest: int = 9) -> None:
    """Guess the number between {lowest}-{highest} and press Submit. Use the feedback below to find the right number.
    Guess the number between {lowest} and {highest}, using the feedback to find the right one.
    Find the hidden number from {lowest} to {highest} by submitting guesses and following the hints.
    Keep guessing numbers between {lowest} and {highest} and pressing Submit until you get it right.
    """
    low = lowest
    high = highest
    while low <= high:
        guess = (low + high) // 2
        fill("tt", str(guess))
        tap("Submit")
        if shows("The number is higher than"):
            if not shows(str(guess)) or shows("START"):
                return
            low = guess + 1
        elif shows("The number is lower than"):
            if not shows(str(guess)) or shows("START"):
                return
            high = guess - 1
        elif shows("Waiting for your guess") and not shows("START"):
            raise ValueError("The guess was not taken.")
        else:
            return
    raise ValueError("No number in the range fits the feedback.")
