"""Find the calls in a reply, in each of the ways that models write them.

Nothing here evaluates what it reads. A call inside a sentence is something the model talks about,
perhaps quoted from the screen, and not something it does.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from magnet.policies.models import markup
from magnet.policies.models.loose_json import as_json
from magnet.policies.models.markup import CONTROL, TOKEN, plain

MAX_REPLY = 200_000
_MOST_THOUGHTS = 8
_LOOK_BACK = 200


class Malformed(Exception):
    """A reply that cannot be used. The message tells the model why."""


@dataclass(frozen=True)
class ReplyCall:
    """`alone`: it has its line to itself, rather than closing a sentence."""

    verb: str
    arguments: Mapping[str, object]
    alone: bool = True
    why: str = ""


_WRAPPING = rf"(?:{TOKEN}|\[/?\w+\]|<<+|>>+|[\s`*#\[\]}},])*+"
_LABEL = r"(?i:json|python|assistant|call:\w+|actions?[\s*]*:)"
_OPENS_LINE = re.compile(rf"{_WRAPPING}(?:{_LABEL}{_WRAPPING}){{0,2}}")
_CLOSES_SENTENCE = re.compile(_WRAPPING)
_CLOSES_LINE = re.compile(rf"{_WRAPPING}[.;!]?{_WRAPPING}")
_STARTS_CALL = re.compile(rf"{CONTROL}|<[\w:]*(?:call|answer|action)\w*>", re.IGNORECASE)
_ENDS_CALL = re.compile(rf"\n|</tool_call>|</answer>|{CONTROL}(?=\s*{TOKEN})")
_VERB_KEYS = ("action_type", "action", "name", "type")
_ENVELOPES = ("function", "action", "arguments", "args", "parameters", "input")

_OBJECT_OR_CODE = re.compile(
    r"""\{\{?\s*(?:["“”＂]|(?P<loose>'?\w++'?\s*:))"""
    r"|(?P<code>```py\w*\s*+(?![{\[]).*?\n[ \t]*```)",
    re.DOTALL,
)
_TOOL_NAME = re.compile(
    rf"(?=.[^<>\]]*(?i:call)){CONTROL}(?:call:|functions\.)?(\w+)(?::\d+)?(?:{CONTROL})?\Z"
)
_OPENS_TAGGED = r"""<(?:function[^\s<>=]*=|[^\s<>]{0,20}invoke name="|\w{0,20}tool_call>\s*+)"""
_TAGGED_CALL = re.compile(
    rf"""{_OPENS_TAGGED}(?P<name>[\w.]++)(?:"?>|\s*+(?=<))(?P<arguments>(?:(?!{_OPENS_TAGGED}).)*?)"""
    r"</[^\s<>]{0,20}(?:function|invoke|tool_call)[^\s<>]*>",
    re.DOTALL,
)
_TAGGED_ARGUMENT = re.compile(
    r"""<[^\s<>]{0,20}(?:parameter[^\s<>=]*=|parameter name="|arg_key>)(\w+)"""
    r"(?:</\w+>\s*<\w+>|[^<>]*>)\n?(.*?)\n?</[^\s<>]{0,20}(?:parameter|arg_value)[^\s<>]*>",
    re.DOTALL,
)

_NAME = re.compile(r"(?<![A-Za-z0-9_])([A-Za-z_]+) ?\(")
_KEY = re.compile(r"\s*(\w+)\s*=\s*")
_NEXT = r"\s*,?\s*"
_UNQUOTED = re.compile(
    rf"({TOKEN}[-\d\s.,()\[\]]+{TOKEN}|\[[-\d\s.,\[\]]*\]|\([-\d\s.,]*\)|[-\w.]+){_NEXT}"
)
# Models leave quotes unescaped, so a string ends only where the next argument or the call does.
_LINE_END = rf"(?:{TOKEN}|\[/\w+\]|[ \t\r*.;!>\]])*+(?:\n|\Z)"
_AFTER_STRING = rf"\s*,\s*\w+\s*=|\s*,?\s*\)[ \t]*(?:</\w+>|`|{CONTROL}|{_LINE_END})"
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_KEYWORD = re.compile(
    rf"(?:^|{CONTROL})(?:{TOKEN}|[ \t*`]++){{0,12}}+(?:(?i:actions?)[ *]*:(?:{TOKEN}|[\s*`])*+)?"
    r"(?P<verb>[A-Z_]+)[ \t]*(?:<point>(?P<point>.*)</point>|\[(?P<value>.*?)\])?"
    rf"(?:(?!\[\w){TOKEN}|[ \t\r*`.])*+$",
    re.MULTILINE,
)


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning and what follows. The token that opens the reasoning may be absent."""
    if len(text) > MAX_REPLY:
        raise Malformed(f"it is longer than the limit of {MAX_REPLY:,} characters")
    reasoning, answer = markup.take_reasoning(text)
    for _ in range(_MOST_THOUGHTS):
        if not markup.opens_with_reasoning(answer):
            return reasoning.strip(), markup.without_header(answer.strip())
        reasoning, answer = markup.take_reasoning(answer)
    return reasoning.strip(), ""


def json_objects(text: str) -> Iterator[tuple[dict[str, object], bool]]:
    """The outermost objects outside sentences and Python blocks, and whether each stands alone."""
    return ((value, alone) for value, alone, _ in _objects(text))


def json_calls(text: str) -> Iterator[ReplyCall]:
    for value, alone, tool in _objects(text):
        several = (value.get(key) for key in ("candidates", "action"))
        items = next((one for one in several if isinstance(one, list)), None)
        for item in [value] if items is None else items:
            if isinstance(item, dict) and (call := _unwrap(item, alone, tool)):
                yield call


def tagged_calls(text: str) -> Iterator[ReplyCall]:
    """Tool calls in which a tag holds each argument, such as <parameter=KEY>VALUE</parameter>."""
    seen, first = plain(text), re.search(_OPENS_TAGGED, text)
    if not first or _OBJECT_OR_CODE.search(seen, 0, first.start()):  # They may be text within it.
        return
    for found in _TAGGED_CALL.finditer(text):
        arguments = dict(_TAGGED_ARGUMENT.findall(found["arguments"]))
        if _standing(seen, *found.span()) and (call := _unwrap(arguments, True, found["name"])):
            yield call


def function_calls(text: str, verbs: Collection[str]) -> Iterator[ReplyCall]:
    seen, end = plain(text), 0
    while name := _NAME.search(seen, end):
        end, verb = name.end(), name[1].lower()
        if verb != "do" and verb not in verbs:
            continue
        arguments: dict[str, object] = {}
        while (key := _KEY.match(seen, end)) and (value := _value(text, seen, key.end())):
            arguments[key[1]], end = value
        if seen.startswith(")", end):
            alone = _standing(seen, name.start(), end + 1)
            if alone is not None:
                yield ReplyCall(
                    str(arguments.get("action")) if verb == "do" else verb, arguments, alone
                )


def keyword_calls(text: str, verbs: Collection[str]) -> Iterator[ReplyCall]:
    seen = plain(text)
    for line in _KEYWORD.finditer(seen):
        if line["verb"].lower() in verbs:
            turn = re.split(CONTROL, seen[: line.start("verb")].rstrip()[-_LOOK_BACK:])[-1]
            lead = re.sub(rf"{TOKEN}(?:\w+$)?|^assistant$|[\s*`]", "", turn).lower()
            announced = not lead or lead.endswith(("action:", "actions:"))
            value = None if line["value"] is None else text[slice(*line.span("value"))]
            yield ReplyCall(line["verb"], {"point": line["point"], "value": value}, announced)


def _objects(text: str) -> Iterator[tuple[dict[str, object], bool, str | None]]:
    """Each with the name of the tool, where tokens before it say that it holds the arguments."""
    seen, end = plain(text), 0
    while found := _OBJECT_OR_CODE.search(seen, end):
        start, end = found.span()
        before = seen[max(0, start - _LOOK_BACK) : start].rpartition("\n")[2]
        if found["code"] or (found["loose"] and not _opens_line(before)):
            continue
        source, end = as_json(text, seen, start)
        try:
            value = _loaded(source)
        except Malformed:
            if found["loose"]:  # Prose has braces too, as in {secret:PIN}.
                continue
            raise
        if (alone := _standing(seen, start, end)) is not None:
            tool = _TOOL_NAME.search(before)
            yield value, alone, tool[1] if tool else None


def _loaded(source: str) -> Any:
    try:
        value = json.loads(source, strict=False)
        json.dumps(value, ensure_ascii=False).encode()  # Half an emoji is no text.
    except (ValueError, RecursionError) as error:
        raise Malformed(f"its JSON is not valid ({error})") from error
    return value


def _value(text: str, seen: str, start: int) -> tuple[str, int] | None:
    """The argument's value at `start`, and where the next argument or the bracket is."""
    if closing := markup.QUOTES.get(seen[start : start + 1]):
        string = re.compile(rf"(?s).((?:\\.|[^\\])*?){closing}(?={_AFTER_STRING}){_NEXT}")
        if not (found := string.match(seen, start)):
            return None
        written = text[slice(*found.span(1))]
        return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[0]), written), found.end()
    found = _UNQUOTED.match(seen, start)
    return (text[slice(*found.span(1))], found.end()) if found else None


def _standing(seen: str, start: int, end: int) -> bool | None:
    """True on a line of its own, False where it closes the reply's last sentence, else None."""
    before, after = seen[seen.rfind("\n", 0, start) + 1 : start], seen[end:]
    if _opens_line(before):
        return True if _CLOSES_LINE.fullmatch(_ENDS_CALL.split(after, maxsplit=1)[0]) else None
    return False if _CLOSES_SENTENCE.fullmatch(after) else None


def _opens_line(before: str) -> bool:
    return bool(_OPENS_LINE.fullmatch(_STARTS_CALL.split(before)[-1]))


def _unwrap(value: Mapping[str, object], alone: bool, tool: str | None) -> ReplyCall | None:
    """The call in an object, whether flat or nested under `action` or a tool's `arguments`."""
    why = value.get("thought")
    for key in _ENVELOPES:
        inner = value.get(key)
        if isinstance(inner, str):  # An API's tool call has its arguments as a string of JSON.
            with suppress(Malformed):
                inner = _loaded(inner)
        if isinstance(inner, dict):
            value = {name: item for name, item in value.items() if name != key} | inner
    verb = next((value[key] for key in _VERB_KEYS if isinstance(value.get(key), str)), tool)
    if verb is None and any(key in value for key in ("point", "point_2d", "box_2d", "bbox_2d")):
        verb = "click"
    return None if verb is None else ReplyCall(str(verb), value, alone, str(why or ""))
