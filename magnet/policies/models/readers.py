"""Find the calls in a reply, in each of the three ways that models write them.

Nothing here evaluates what it reads. A call inside a sentence is something the model talks about,
perhaps quoted from the screen, and not something it does.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

MAX_REPLY = 200_000


class Malformed(Exception):
    """A reply that cannot be used. The message tells the model why."""


@dataclass(frozen=True)
class Call:
    """`alone`: it has its line to itself, rather than closing a sentence."""

    verb: str
    arguments: Mapping[str, object]
    alone: bool = True
    why: str = ""


_WRAPPING = r"(?:\s|</?\w+>|`|[\[\]},])*"
_OPENS_LINE = re.compile(rf"{_WRAPPING}(?:json|python|\**actions?\**:\**)?{_WRAPPING}", re.I)
_CLOSES_LINE = re.compile(_WRAPPING)
_VERB_KEYS = ("action_type", "action", "name", "type")

_NAME = re.compile(r"\b([A-Za-z_]+)\(")
# Models leave quotes unescaped, so a string ends only where the next argument or the call does.
_ARGUMENT = re.compile(
    r"""\s*(?P<key>\w+)\s*=\s*(?:
        (?P<quote>['"])(?P<string>(?:\\.|[^\\])*?)(?P=quote)
            (?=\s*,\s*\w+\s*=|\s*,?\s*\)[ \t]*(?:</\w+>|`|\r?\n|\Z))
        |(?P<bare>\[[-\d\s.,\[\]]*\]|\([-\d\s.,]*\)|[-\w.]+)
    )\s*,?\s*""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_KEYWORD = re.compile(
    r"^[ \t]*(?:(?i:actions?):\s*)?(?P<verb>[A-Z_]+)[ \t]*"
    r"(?:<point>(?P<point>.*)</point>|\[(?P<value>.*)\])?[ \t\r]*$",
    re.MULTILINE,
)


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning and what follows. Either tag closes it, and the opening one may be absent."""
    if len(text) > MAX_REPLY:
        raise Malformed(f"it is longer than the limit of {MAX_REPLY:,} characters")
    text = text.strip()
    opening = re.match(r"<think(?:ing)?>", text)
    closing = re.search(r"</think(?:ing)?>", text)
    if opening and closing:
        return text[opening.end() : closing.start()].strip(), text[closing.end() :].strip()
    if opening:
        answer = re.search(r"<tool_call>|<answer>", text)
        end = answer.start() if answer else len(text)
        return text[opening.end() : end].strip(), text[end:]
    for lone in re.finditer(r"</think(?:ing)?>(\s*\n)?", text):
        quotes = re.sub(r"\\.", "", text[: lone.start()].rpartition("\n")[2]).count('"')
        if lone[1] or quotes % 2 == 0:  # else it is text to be typed
            return text[: lone.start()].strip(), text[lone.end() :].strip()
    return "", text


def json_objects(text: str) -> Iterator[tuple[dict[str, object], bool]]:
    """The outermost objects that are not part of a sentence, and whether each stands alone."""
    decoder, start, end = json.JSONDecoder(strict=False), re.compile(r'\{\s*"'), 0
    while found := start.search(text, end):
        try:
            value, end = decoder.raw_decode(text, found.start())
            json.dumps(value, ensure_ascii=False).encode()  # Half an emoji is no text.
        except (ValueError, RecursionError) as error:
            raise Malformed(f"its JSON is not valid ({error})") from error
        if (alone := _standing(text, found.start(), end)) is not None:
            yield value, alone


def json_calls(text: str) -> Iterator[Call]:
    for value, alone in json_objects(text):
        candidates = value.get("candidates")
        for item in candidates if isinstance(candidates, list) else [value]:
            if isinstance(item, dict) and (call := _unwrap(item, alone)):
                yield call


def function_calls(text: str, verbs: Collection[str]) -> Iterator[Call]:
    end = 0
    while name := _NAME.search(text, end):
        end, verb = name.end(), name[1].lower()
        if verb != "do" and verb not in verbs:
            continue
        arguments: dict[str, object] = {}
        while argument := _ARGUMENT.match(text, end):
            end = argument.end()
            arguments[argument["key"]] = argument["bare"] or re.sub(
                r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), argument["string"]
            )
        if text.startswith(")", end):
            alone = _standing(text, name.start(), end + 1)
            if alone is not None:
                yield Call(str(arguments.get("action")) if verb == "do" else verb, arguments, alone)


def keyword_calls(text: str, verbs: Collection[str]) -> Iterator[Call]:
    for line in _KEYWORD.finditer(text):
        if line["verb"].lower() in verbs:
            lead = text[: line.start("verb")].strip().lower()
            announced = not lead or lead.endswith(("action:", "actions:"))
            yield Call(line["verb"], {"point": line["point"], "value": line["value"]}, announced)


def _standing(text: str, start: int, end: int) -> bool | None:
    """True on a line of its own, False where it closes the reply's last sentence, else None."""
    before, after = text[:start].rpartition("\n")[2], text[end:]
    before = re.split("<tool_call>|<answer>", before)[-1]
    if _OPENS_LINE.fullmatch(before.strip()):
        line = re.split("\n|</tool_call>|</answer>", after, maxsplit=1)[0]
        return True if _CLOSES_LINE.fullmatch(line) else None
    return False if _CLOSES_LINE.fullmatch(after) else None


def _unwrap(value: Mapping[str, object], alone: bool) -> Call | None:
    """The call in an object, whether flat or nested under `action` or a tool's `arguments`."""
    why = value.get("thought")
    for key in ("action", "arguments", "args"):
        if isinstance(inner := value.get(key), dict):
            value = {name: item for name, item in value.items() if name != key} | inner
    verb = next((value[key] for key in _VERB_KEYS if isinstance(value.get(key), str)), None)
    if verb is None and any(key in value for key in ("point", "point_2d", "box_2d", "bbox_2d")):
        verb = "click"
    return None if verb is None else Call(str(verb), value, alone, str(why or ""))
