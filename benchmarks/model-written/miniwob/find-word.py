# Model-written, from scripted demonstrations. Nobody has edited it.
def type_nth_word(place: Ordinal, text: str = "Submit") -> None:
    """Find the {place} word in the paragraph, type that into the textbox and press "{text}".
    Type the {place} word of the paragraph into the textbox and press "{text}".
    Enter the paragraph's {place} word in the text box, then click "{text}".
    Copy the {place} word of the paragraph into the textbox and submit it.
    """
    if place < 1:
        raise ValueError("The word's place must be counted from 1.")
    # The paragraph has no name of its own: it is the first thing on the page.
    try:
        paragraph = read("", nth=1)
    except Exception:
        paragraph = ""
    words = [re.sub(r"^\W+|\W+$", "", part) for part in paragraph.split()]
    words = [word for word in words if word]
    if len(words) < 2:
        ask(f"Type word number {place} of the paragraph, without punctuation, into answer input")
    elif place > len(words):
        raise ValueError("The paragraph has too few words.")
    else:
        fill("answer input", words[place - 1])
    tap(text)
