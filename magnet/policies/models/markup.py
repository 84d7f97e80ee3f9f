"""The tokens and punctuation that models put around what they mean, known by their shape.

A reply is never rewritten. Its structure is looked for in a `plain` copy of the same length, and
values are cut from the reply itself, so text to be typed and code come through as they are.
"""

import re
import unicodedata

_PLAIN = {
    code: ord(usual)
    for code in (*range(0xFE10, 0xFE70), *range(0xFF01, 0xFF5F))  # small, upright and wide forms
    if len(usual := unicodedata.normalize("NFKC", chr(code))) == 1 and usual not in "\"'"
}
_PLAIN |= str.maketrans("。、【】◁▷\u3000\xa0\u200b\ufeff", ".,[]<>    ")

_SQUARE = r"\[/?[A-Z][A-Z_]{2,40}\]"
TOKEN = rf"(?:<[^\s<>][^<>\n]{{0,80}}>|{_SQUARE})"
"""Any tag or special token: <answer>, </seed:think>, <|im_end|>, [TOOL_CALLS]."""

CONTROL = rf"(?:<\|[^<>\n]{{1,80}}>|<[^\s<>]{{1,80}}\|>|<\[\w+\]>|{_SQUARE})"
"""A token of a shape that prose and HTML do not have."""

CODE_FENCE = rf"(?:{TOKEN}|[ \t])*```(?i:python3?|py|tool_code)[ \t]*\r?\n"
"""What opens a block of Python, with any tokens before it."""

QUOTES = {'"': '"', "'": "'", "“": "”", "”": "”", "‘": "’", "＂": "＂", "＇": "＇", "「": "」"}

_TOPIC = re.compile("think|thought|reason", re.IGNORECASE)
_ENDS = re.compile(r"/|(?<![a-z])end|end(?![a-z])", re.IGNORECASE)
_LEAD = rf"(?:{TOKEN}|assistant|\s)*?"
_CHANNEL = re.compile(rf"{_LEAD}{CONTROL}(?:analysis|thought)(?:{CONTROL}|\n)")
_OPEN_ARGUMENT = re.compile(r"""[(,]\s*\w+\s*=\s*['"“‘](?:(?!['"”’]\s*[,)]).)*+$""")
_HEADER = re.compile(rf"(?:{CONTROL}[\w .=]{{0,40}}){{0,8}}{TOKEN}[ \t]*(?=```)")


def plain(text: str) -> str:
    """With full-width punctuation, digits and spaces in ASCII. Quotation marks stay."""
    return text.translate(_PLAIN)


def bare(text: str) -> str:
    """A word or a number without the tokens around it. Not for text that is to be typed."""
    return re.sub(TOKEN, " ", plain(text)).strip()


def take_reasoning(text: str) -> tuple[str, str]:
    """The first stretch of reasoning, and the reply without it."""
    seen = plain(text)
    if channel := _CHANNEL.match(seen):
        closing = re.compile(CONTROL).search(seen, channel.end())
        end, answer = closing.span() if closing else (len(seen), len(seen))
        return text[channel.end() : end], text[answer:]
    tags = [tag for tag in re.finditer(TOKEN, seen) if _topic(tag)]
    closings = [tag for tag in tags if _ENDS.search(tag[0])]
    if opens_with_reasoning(text):
        opening = tags[0]
        if closing := next((c for c in closings if _topic(c) == _topic(opening)), None):
            return text[opening.end() : closing.start()], text[closing.end() :]
        call = re.compile("<tool_call>|<answer>").search(seen, opening.end())
        end = call.start() if call else len(seen)
        return text[opening.end() : end], text[end:]
    lone = next((tag for tag in closings if not _is_content(seen, *tag.span())), None)
    if lone is None:
        return "", text
    last = tags[max(0, tags.index(lone) - 1)]
    if last not in closings and not bare(text[lone.end() :]):  # The answer came first.
        return text[last.end() : lone.start()], text[: last.start()]
    return text[: lone.start()], text[lone.end() :]


def opens_with_reasoning(text: str) -> bool:
    seen = plain(text)
    first = next(filter(_topic, re.finditer(TOKEN, seen)), None)
    return bool(first and not _ENDS.search(first[0]) and re.fullmatch(_LEAD, seen[: first.start()]))


def without_header(text: str) -> str:
    """From its fence on, where only the tokens that open a turn stand before that."""
    header = _HEADER.match(plain(text))
    return text[header.end() :] if header else text


def _topic(token: re.Match[str]) -> str | None:
    """The word by which a token marks reasoning."""
    found = None if " " in token[0] else _TOPIC.search(token[0])
    return found[0].lower() if found else None


def _is_content(text: str, start: int, end: int) -> bool:
    """Whether a token stands in a block of code or in a string, and so is not the model's own."""
    before, after = text[:start], text[end:]
    if before.count("```") % 2 and after.count("```") % 2:
        return True
    line = re.sub(r"\\.", "", before.rpartition("\n")[2])
    in_brackets = re.search(r"[A-Z] ?\[", line) and line.count("[") > line.count("]")
    if in_brackets or _OPEN_ARGUMENT.search(line[-2000:]):
        return True
    is_open = line.count('"') % 2 or line.count("“") > line.count("”")
    return bool(is_open) and not re.match(r"\s*\n", after)
