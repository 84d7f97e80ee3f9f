"""Find the parts of a secret in a text, and tell them from words that it shares by chance."""

import re
from collections.abc import Iterator

SHORTEST = 4  # Hiding anything shorter wherever it stands would garble every screen.

_SHARED_BY_MANY = re.compile(r"@[\w-]+(?:\.[\w-]+)+$|^\w+://")
_MOST_OF_A_WORD = 0.7
_MOST_OF_THE_SECRET = 0.75


def bare(text: str) -> str:
    """What stays when a keyboard adds a capital or a field groups digits."""
    return re.sub(r"[\W_]", "", text.casefold()) or text


def typed_parts(text: str, secret: str, public: str) -> list[str]:
    """In what the user typed: the secret with a slip in it, a piece of it, or its beginning
    after other text. Nothing counts that the `public` text says too."""
    parts = []
    for start, end in _runs(text, secret):
        part = text[start:end]
        before, after = re.split(r"\s", text[:start])[-1], re.split(r"\s", text[end:])[0]
        word = before + part + after
        if word.casefold() in public.casefold() or part.casefold() in public.casefold():
            continue
        if len(part) >= min(_MOST_OF_A_WORD * len(word), _MOST_OF_THE_SECRET * len(secret)):
            is_after_value = len(before) >= SHORTEST and before in public
            parts.append(word.removeprefix(before) if is_after_value else word)
        elif _is_odd(part) or (not after and secret.casefold().startswith(part.casefold())):
            parts.append(part)
    return parts


def shown_parts(label: str, secret: str) -> list[str]:
    """In what an app says: a stretch that is no word or number, or the secret cut short."""
    return [
        part
        for start, end in _runs(label, secret)
        for part in [label[start:end]]
        if (_is_odd(part) and len(part) > SHORTEST)
        or (secret.startswith(part) and label[end:].startswith(("…", "...", "*", "•")))
    ]


def _runs(text: str, secret: str) -> Iterator[tuple[int, int]]:
    """The longest stretches of the text that stand in the secret, in any case."""
    secret, start = _SHARED_BY_MANY.sub("", secret).lower(), 0
    while start + SHORTEST <= len(text):
        end = start + SHORTEST
        if text[start:end].lower() not in secret:
            start += 1
            continue
        while end < len(text) and text[start : end + 1].lower() in secret:
            end += 1
        yield start, end
        start = end


def _is_odd(part: str) -> bool:
    core = part.strip(".,:!? ")
    return bool(re.search(r"[^\W\d_]", core) and re.search(r"[\d_]|[^\w\s'-]", core))
