"""Spell as JSON what a model wrote for it: Python's or JavaScript's literals, in any punctuation.

Only what has one reading is corrected. A string that is left open, or a reply that just stops, is
not.
"""

import json
import re

from magnet.policies.models.markup import TOKEN

_PIECE = re.compile(
    rf"""<\|"\|>(?P<raw>.*?)<\|"\|>
        |"(?P<straight>(?:\\.|[^"\\])*+)"|'(?P<single>(?:\\.|[^'\\])*+)'
        |[“”](?P<curly>(?:\\.|[^“”\\]|“[^“”]*+”)*+)”|＂(?P<wide>(?:\\.|[^＂\\])*+)＂
        |(?P<ending></tool_call>|</answer>|```)
        |(?P<stray>{TOKEN}|,(?=\s*[\]}}])|(?<=[\s,])(?://|\#)[^\n]*+)
        |(?P<key>[A-Za-z_]\w*+)(?=\s*:)|[A-Za-z_]\w*+|.""",
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {"True": "true", "False": "false", "None": "null", "(": "[", ")": "]"}
_IN_A_STRING = {'"': '\\"', "\\'": "'"}


def as_json(text: str, seen: str, start: int) -> tuple[str, int]:
    """The object at `start`, and where it ends. `seen` is the plain copy of `text`."""
    pieces: list[str] = []
    closings: list[str] = []
    for piece in _PIECE.finditer(seen, start):
        kind, mark = piece.lastgroup, piece[0]
        if kind == "ending":  # The model has finished, and miscounted its braces.
            return "".join(pieces + closings), len(seen[: piece.start()].rstrip())
        if kind in ("raw", "key"):
            pieces.append(json.dumps(text[slice(*piece.span(kind))]))
        elif kind and kind != "stray":
            inner = text[slice(*piece.span(kind))]
            fixed = re.sub(r'\\.|"', lambda found: _IN_A_STRING.get(found[0], found[0]), inner)
            pieces.append(f'"{fixed}"')
        elif mark == "{":
            is_doubled = pieces[-1:] == ["{"]  # As in a template that was never filled in.
            pieces.append("" if is_doubled else "{")
            closings.append("" if is_doubled else "}")
        elif mark == "}":
            pieces.append(closings.pop())
            if not closings:
                return "".join(pieces), piece.end()
        elif kind is None:
            pieces.append(_SPELLINGS.get(mark, mark))
    return "".join(pieces), len(text)
