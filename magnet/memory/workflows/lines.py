"""Write a function's source from its calls. Text from a goal or a screen only ever is a string."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from magnet.memory import lexicon
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.pattern import Items, Pattern, Slot, fixed_text, spell
from magnet.memory.workflows.source import KINDS, reserved_names
from magnet.memory.workflows.values import Value, expression, quoted

_TYPES = {kind: name for name, kind in KINDS.items()}
_NAME_WORDS = 3
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Line:
    """One call. `around` is a statement with `$` in the call's place, such as `text = $`."""

    verb: str
    arguments: tuple[Value, ...] = ()
    keywords: dict[str, Value] = field(default_factory=dict)
    cue: Cue | None = None
    around: str = "$"

    @property
    def code(self) -> str:
        named = (f"{name}={expression(value)}" for name, value in self.keywords.items())
        call = f"{self.verb}({', '.join((*map(expression, self.arguments), *named))})"
        before, _, after = self.around.rpartition("$")
        return before + call + after


@dataclass(frozen=True)
class Block:
    """A `for`, `if` or `else` with its body. A head that is a `Line` has its call `around`."""

    head: str | Line
    body: tuple["Line | Block", ...]


def write(name: str, pattern: Pattern, body: Sequence[Line | Block]) -> tuple[str, dict[int, Cue]]:
    """The function, and its calls' cues by line number."""
    lines = [f"def {name}({', '.join(_parameters(pattern))}) -> None:", f"    {docstring(pattern)}"]
    cues = {}
    for depth, line in _flattened(body, 1):
        lines.append("    " * depth + (line if isinstance(line, str) else line.code))
        if isinstance(line, Line) and line.cue:
            first = line.arguments[0] if line.arguments else ()
            constant = first[0] if len(first) == 1 and isinstance(first[0], str) else ""
            cues[len(lines)] = line.cue.model_copy(update={"verb": line.verb, "name": constant})
    return "\n".join(lines) + "\n", cues


def docstring(pattern: Pattern) -> str:
    text = quoted(spell(pattern))[1:-1]
    text = re.sub(r"\\(.)", lambda m: '"' if m[1] == '"' else m[0], text)
    return '"""' + re.sub(r'"(?=""|"?$)', r'\\"', text) + '"""'


def function_name(pattern: Pattern, taken: Collection[str] = ()) -> str:
    """From the wording's verb, and the first words after it that say something."""
    fixed = fixed_text(pattern)
    asked = re.findall(r"[^\W_]+", re.sub(r"^\w+ [^,.]{1,30},(?= )", _unless_remark, fixed))
    words = " ".join([*asked[:1], *(word for word in asked[1:] if not lexicon.is_filler(word))])
    return identifier(words, "task", taken)


def _unless_remark(clause: re.Match[str]) -> str:
    """An opening such as "In Notes," only says where."""
    first = clause[0].partition(" ")[0]
    return "" if len(first) <= 2 and lexicon.is_filler(first) else clause[0]


def identifier(words: str, otherwise: str, taken: Collection[str] = ()) -> str:
    """A Python name that is none of Python's, of magnet's, or of those that are taken."""
    parts = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", words).lower())
    name = "_".join(parts[:_NAME_WORDS])[:_LONGEST_NAME]
    name = name if name.isidentifier() else otherwise
    if keyword.iskeyword(name) or name in reserved_names() or hasattr(builtins, name):
        name = {"date": "day", "time": "start"}.get(name, f"the_{name}")
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(option for option in (name, *numbered) if option not in taken)


def _parameters(pattern: Pattern) -> list[str]:
    def type_of(slot: Slot) -> str:
        return _TYPES.get(slot.kind) or f"Literal[{', '.join(map(quoted, slot.options))}]"

    types = {}
    for part in pattern:
        if isinstance(part, Slot):
            types[part.name] = type_of(part)
        elif isinstance(part, Items):
            each = list({s.name: type_of(s) for s in part.item if isinstance(s, Slot)}.values())
            types[part.name] = f"list[{each[0] if len(each) == 1 else f'tuple[{_listed(each)}]'}]"
    return [f"{name}: {annotation}" for name, annotation in types.items()]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names)


def _flattened(body: Sequence[Line | Block], depth: int) -> Iterator[tuple[int, Line | str]]:
    for part in body:
        if isinstance(part, Block):
            yield depth, part.head
            yield from _flattened(part.body, depth + 1)
        else:
            yield depth, part
