"""Read a YAML file, with every value as it was typed."""

import re
from pathlib import Path
from typing import Any

import yaml

from magnet.device import InputError
from magnet.device.formats.files import read_text
from magnet.tasks.yaml.fields import Place, PlacedMapping

_LARGEST_FILE = 5_000_000
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s\0][^\r\n\0]*")


class _CutShort(yaml.MarkedYAMLError):
    """What YAML takes for a comment looks like the rest of a value."""


class _Loader(yaml.BaseLoader):
    """Every value is text as typed: `on`, `007` and `+15550100` are no truth values or numbers."""

    def __init__(self, text: str, path: Path) -> None:
        super().__init__(text)
        self.path = path

    def scan_plain(self) -> Any:
        token = super().scan_plain()
        _refuse_cut(token.value, token.end_mark)
        return token

    def process_empty_scalar(self, mark: yaml.Mark) -> Any:
        _refuse_cut("", mark)
        return super().process_empty_scalar(mark)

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
        placed = PlacedMapping(mapping)
        placed.place = Place(self.path, node.start_mark.line + 1)
        return placed


def _refuse_cut(value: str, end: Any) -> None:
    if rest := _TIGHT_COMMENT.match(end.buffer, end.pointer):
        whole = (value + rest[0]).strip()
        raise _CutShort(problem=f"YAML cuts {whole!r} down to {value!r}", problem_mark=end)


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
            f"{path} has a \\U escape that is no character. Put that text in single quotes."
        ) from None


def _yaml_problem(error: yaml.YAMLError, text: str) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f" is not YAML: {str(error).splitlines()[0]}. Save it as UTF-8 text."
    mend = "Use plain spaces, and quote text that starts with { or holds a colon and a space."
    if "twice" in str(error.problem):
        mend = "Rename or remove one."
    number = error.problem_mark.line
    if isinstance(error, _CutShort):
        mend = "Put the value in quotes, or put a space after the # if it starts a comment."
        return f", line {number + 1}: {error.problem}. {mend}"
    line = "".join(text.splitlines()[number : number + 1]).strip(" ")
    return f", line {number + 1}: {error.problem}, in {line[:80]!r}. {mend}"
