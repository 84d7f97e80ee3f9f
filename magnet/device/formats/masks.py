"""Take secrets out of text that a phone printed, in the forms in which apps store and log them.

A secret is also found where an app logged it key by key, or encoded it for a URL, JSON, HTML or as
Base64.
"""

import base64
import html
import json
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from operator import eq
from urllib.parse import quote, quote_plus

from magnet.device.action import SECRET, secret_reference

_SHORTEST_PIECE = 4
_SHORTEST_ENCODED = 6  # Shorter runs of Base64 turn up by chance.
_LEAD = 24  # The characters before a value that tell its line from others.


def masked(text: str, names: Mapping[str, str]) -> str:
    """The text with `{secret:NAME}` for each value of `names`, which gives names by value.

    Each line of a value is hidden in any case, also where it is spaced, grouped or escaped, or
    encoded for a URL, JSON, HTML or as Base64.
    """
    forms = {form: name for value, name in names.items() for form in _forms(value) if form.strip()}
    if not forms:
        return text
    longest_first = sorted(forms, key=len, reverse=True)
    loose = (r"[\s().\\-]{0,2}".join(map(re.escape, "".join(f.split()))) for f in longest_first)
    pattern = "|".join([SECRET.pattern, *(f"({form})" for form in loose)])

    def reference(match: re.Match[str]) -> str:
        return secret_reference(match[1] or forms[longest_first[(match.lastindex or 0) - 2]])

    return re.sub(pattern, reference, text, flags=re.IGNORECASE)


def masked_log(text: str, names: Mapping[str, str]) -> str:
    """Also the beginnings of a value, which an app logs as it is typed key by key.

    A short one is hidden only after the same words as the whole, since it may be anything.
    """
    text = masked(text, names)
    for value, name in names.items():
        reference, value = secret_reference(name), value.strip()
        leads = {before[-_LEAD:].rpartition("\n")[2] for before in text.split(reference)[:-1]}
        pieces = []
        for number, piece in enumerate(re.split(f"({SECRET.pattern})", text)):
            if number % 3 == 0:
                pieces.append(_without_beginnings(piece, value, reference, tuple(leads - {""})))
            elif number % 3 == 1:
                pieces.append(piece)
        text = "".join(pieces)
    return text


def _without_beginnings(text: str, value: str, reference: str, leads: tuple[str, ...]) -> str:
    pieces, done = [], 0
    for first in re.finditer(rf"(?<![^\W_]){re.escape(value[:1])}", text) if value else ():
        start = first.start()
        end = start + sum(takewhile(bool, map(eq, text[start : start + len(value)], value)))
        is_telling = end - start >= _SHORTEST_PIECE or text.endswith(leads, 0, start)
        if start >= done and is_telling and not text[end : end + 1].isalnum():
            pieces += [text[done:start], reference]
            done = end
    return "".join([*pieces, text[done:]])


def _forms(value: str) -> Iterator[str]:
    if not value.strip():
        return
    yield from value.split("\n")
    raw = value.encode(errors="replace")
    yield from (quote(raw, safe=""), quote(raw), quote_plus(raw))
    yield from (html.escape(value), json.dumps(value)[1:-1])
    # Gson, which most apps use, also escapes what HTML would.
    yield re.sub(r"[<>&=']", lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(value)[1:-1])
    for shift in range(3) if len(raw) >= _SHORTEST_ENCODED else ():
        # Only those characters of the encoding that no neighbouring byte has a share in.
        own = slice((shift * 8 + 5) // 6, (shift + len(raw)) * 8 // 6)
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(bytes(shift) + raw).decode()[own]
