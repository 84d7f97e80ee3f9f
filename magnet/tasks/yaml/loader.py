"""Read a YAML file, with every value as it was typed."""

import re
from collections import ChainMap
from pathlib import Path
from typing import Any, cast

import yaml

from magnet.device import InputError
from magnet.device.formats.files import read_text
from magnet.tasks.yaml.fields import Place, PlacedMapping, listed

_LARGEST_FILE = 5_000_000
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s\0][^\r\n\0]*")
_CURLY = re.compile("[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]|\u2018[^\u2018]*\u2019")
_FIXES = {
    "stands twice": "Rename or remove one.",
    "another document": "A suite has no `---`: it is one mapping, with named tasks under `tasks:`.",
    "escape character": "Put text that holds a backslash in single quotes.",
}


class _Misread(yaml.MarkedYAMLError):
    """Sound YAML that does not say what its writer meant. `note` is the fix."""


class _Loader(yaml.BaseLoader):
    """Every value is text as typed: `on`, `007` and `+15550100` are no truth values or numbers."""

    def __init__(self, text: str, path: Path) -> None:
        super().__init__(text)
        self.path = path

    def scan_plain(self) -> Any:
        token = super().scan_plain()
        _refuse_cut(token.value, token.end_mark)
        if _CURLY.fullmatch(token.value):
            problem = f"the quotation marks of {token.value} would be part of the text"
            fix = "Use straight ones, or put straight ones around them if they are meant."
            raise _Misread(problem=problem, problem_mark=self.get_mark(), note=fix)
        return token

    def process_empty_scalar(self, mark: yaml.Mark) -> Any:
        _refuse_cut("", mark)
        return super().process_empty_scalar(mark)

    def construct_scalar(self, node: yaml.Node) -> Any:
        """JSON writes an emoji as two escapes. One half alone raises ValueError."""
        text = super().construct_scalar(cast(yaml.ScalarNode, node))
        return text.encode("utf-16", "surrogatepass").decode("utf-16")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} stands twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        if node.flow_style and list(mapping.values()) == [""]:
            placeholder = f"{{{next(iter(mapping))}}}"  # Without quotes, it reads as a mapping.
            _refuse_cut(placeholder, node.end_mark)
            return placeholder
        merged = listed(mapping.get("<<"))
        if merged and all(isinstance(one, dict) for one in merged):
            del mapping["<<"]
            mapping = dict(ChainMap(mapping, *merged))
        placed = PlacedMapping(mapping)
        placed.place = Place(self.path, node.start_mark.line + 1)
        return placed


def _refuse_cut(value: str, end: Any) -> None:
    if rest := _TIGHT_COMMENT.match(end.buffer, end.pointer):
        whole = (value + rest[0]).strip()
        fix = "Put the value in quotes, or put a space after the # if it starts a comment."
        problem = f"YAML cuts {whole!r} down to {value!r}"
        raise _Misread(problem=problem, problem_mark=end, note=fix)


def read_yaml(path: Path) -> object:
    text = read_text(path, _LARGEST_FILE)
    try:
        return _Loader(text, path).get_single_data()
    except yaml.YAMLError as error:
        raise InputError(f"{path}{_yaml_problem(error, text)}") from error
    except RecursionError:
        raise InputError(f"{path} nests too deeply to be a suite.") from None
    except (ValueError, OverflowError):
        raise InputError(
            f"{path} has a \\u or \\U escape that is no character. Put that text in single quotes."
        ) from None


def _yaml_problem(error: yaml.YAMLError, text: str) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f" is not YAML: {str(error).splitlines()[0]}. Save it as UTF-8 text."
    fix = "Use plain spaces, and quote text that starts with { or holds a colon and a space."
    fix = next((said for words, said in _FIXES.items() if words in str(error.problem)), fix)
    number = error.problem_mark.line
    if isinstance(error, _Misread):
        return f", line {number + 1}: {error.problem}. {error.note}"
    line = "".join(text.splitlines()[number : number + 1]).strip(" ")
    return f", line {number + 1}: {error.problem}, in {line[:80]!r}. {fix}"
