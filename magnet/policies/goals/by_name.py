"""A goal that is a call, such as `add_contact(name="Bo Lee")`, needs no wording."""

import ast
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from magnet.device import InputError
from magnet.device.action import SECRET
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.pattern import FREE_KINDS, Items, Pattern, Slot
from magnet.memory.workflows.source import KINDS
from magnet.policies.goals import lists
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import Fit
from magnet.policies.goals.kinds import accepts, value_of
from magnet.policies.goals.workflows import Fitting, resembling

_CALL = re.compile(r"\w+(?:\(.*\))?", re.DOTALL)
_LENGTH = re.compile(r"(\d+):(\d\d):(\d\d)")
_MISSPELLED = 0.85  # The least share of its spelling that a mistyped name keeps.
_EXAMPLES = {
    "date": "2027-03-09 or tomorrow",
    "time": "16:30",
    "duration": "45 mins",
    "switch": "on or off",
}


def called(memory: Memory, goal: str, context: Context) -> list[Fitting] | None:
    """None where the goal is no call. Raises `InputError` for one that cannot be made."""
    call = _parsed(goal)
    if call is None:
        _refuse_broken_call(memory, goal)
        return None
    name, positional, given = call
    if set(SECRET.findall(repr(call))) - set(SECRET.findall(goal)):  # consent goes by the text
        raise InputError("Write a secret as {secret:NAME}, in one piece and with no escapes.")
    ways = [one for one in memory.workflows_named(name) if one.standing != "unverified"]
    if not ways and (positional or not (goal.endswith(")") or "_" in goal)):
        return None  # such as "sqrt(4)", or a goal of one word
    if not ways:
        raise _unknown(name, memory, context)
    fits, errors = [], []
    for workflow in ways:
        try:
            fits.append(_bound(workflow, positional, given, context))
        except InputError as error:
            errors.append(error)
    if not fits:
        raise errors[0]
    is_own = [one for one in fits if one.workflow.place]  # the user's file has the last word
    return is_own or sorted(fits, key=lambda one: one.workflow.standing == "trial")


def is_call(goal: str) -> bool:
    return goal.endswith(")") and _parsed(goal) is not None


def _parsed(goal: str) -> tuple[str, list[object], dict[str, object]] | None:
    if not _CALL.fullmatch(goal):
        return None
    try:
        match ast.parse(goal, mode="eval").body:
            case ast.Name(name):
                return name, [], {}
            case ast.Call(ast.Name(name), args, keywords):
                given = {str(one.arg): _value(one.value, goal) for one in keywords}
                return name, [_value(arg, goal) for arg in args], given
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    return None


def _value(node: ast.expr, goal: str) -> object:
    """What is no text, list or truth value counts as it was typed: +15550177, 1.50, off."""
    match node:
        case ast.List(items) | ast.Tuple(items):
            return [_value(item, goal) for item in items]
        case ast.Constant(str() | bool() | None) | ast.Call() | ast.Dict() | ast.JoinedStr():
            return ast.literal_eval(node)
    return ast.get_source_segment(goal, node)


def _refuse_broken_call(memory: Memory, goal: str) -> None:
    began = re.match(r"(\w+)(?:\(|\s+\w+=)(?!.*\)[^)]+$)", goal, re.DOTALL)
    if began and (ways := memory.workflows_named(began[1])):
        raise InputError(
            f"That call cannot be read. Write it as {ways[0].function.signature}, with quotes "
            "around each value."
        )


def _unknown(name: str, memory: Memory, context: Context) -> InputError:
    """Only a very close spelling is taken for a slip: add_contact is not delete_contact."""
    if memory.workflows_named(name):
        return InputError(
            f"Nothing has verified {name}. Allow it with `magnet memory approve {name}`."
        )
    alike = (one.name for one in resembling(memory, name.replace("_", " "), context))
    spelled = get_close_matches(name, memory.workflow_names(), n=1, cutoff=_MISSPELLED)
    close = [*spelled, *alike][:1]
    fix = f"Did you mean {close[0]}?" if close else "`magnet memory list` shows those that are."
    return InputError(f"No workflow is called {name}. {fix}")


def _bound(
    workflow: Workflow, positional: Sequence[object], given: Mapping[str, object], context: Context
) -> Fitting:
    function = workflow.function
    usage = f"Call it as {function.signature}."
    given = dict(zip(function.types, positional, strict=False)) | dict(given)
    if unknown := [name for name in given if name not in function.types]:
        raise InputError(f"{function.name} has no parameter {unknown[0]}. {usage}")
    given = {name: value for name, value in given.items() if value is not None}
    missing = [name for name in function.types if name not in (*given, *function.optional)]
    if missing or len(positional) > len(function.types):
        problem = f"needs a value for {missing[0]}" if missing else "takes fewer values"
        raise InputError(f"{function.name} {problem}. {usage}")
    pattern = next((p for p in workflow.patterns if _names(p) == given.keys()), ())
    arguments: dict[str, object] = {}
    texts, items = {}, []
    for name, value in given.items():
        kind = function.types[name]
        if isinstance(kind, Slot):
            slot = kind.model_copy(update={"example": workflow.examples.get(name, "")})
            texts[name], arguments[name] = _typed(slot, value, context)
            continue
        rows = [_record(kind, row, context) for row in _rows(value)]
        arguments[name] = [tuple(v for _, v in row) if len(kind) > 1 else row[0][1] for row in rows]
        fields = [
            s.name for p in pattern if isinstance(p, Items) for s in p.item if isinstance(s, Slot)
        ]
        items += [
            dict(zip(fields or "_" * len(kind), (t for t, _ in row), strict=False)) for row in rows
        ]
    return Fitting(workflow, pattern, Fit(texts, tuple(items)), arguments)


def _names(pattern: Pattern) -> set[str]:
    return {part.name for part in pattern if not isinstance(part, str)}


def _rows(value: object) -> Sequence[object]:
    """On a command line, a list is JSON, or texts with commas between them."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = ast.literal_eval(value.strip())
        except (SyntaxError, ValueError):
            raise InputError(f'{value} is not a list. Write one as ["tea", "jam"].') from None
    if isinstance(value, list | tuple):
        return value
    quotations = lists.quotations(str(value))
    return [text[1:-1] for text in quotations] if quotations else re.split(r"\s*,\s*", str(value))


def _record(kinds: Sequence[Slot], row: object, context: Context) -> list[tuple[str, object]]:
    parts = row if isinstance(row, list | tuple) else [row]
    if len(parts) != len(kinds):
        raise InputError(
            f"Each item of {kinds[0].name} has {len(kinds)} parts, and {row!r} does not."
        )
    return [_typed(slot, part, context) for slot, part in zip(kinds, parts, strict=True)]


def _typed(slot: Slot, value: object, context: Context) -> tuple[str, object]:
    """As text, and as its type. Nothing is doubtful here, since the caller said where it ends."""
    text = str(value)
    if slot.kind == "duration" and (length := _LENGTH.fullmatch(text)):
        minutes, seconds = int(length[1]) * 60 + int(length[2]), int(length[3])
        text = f"{minutes * 60 + seconds} secs" if seconds else f"{minutes} mins"
    if slot.kind == "switch" and text in ("0", "1"):
        text = str(text == "1")
    if slot.kind == "ordinal" and text.isdecimal():
        text += "th"
    if SECRET.fullmatch(text):
        return text, text
    is_free = slot.kind in FREE_KINDS and not SECRET.search(text) and (text or slot.kind == "text")
    is_truth = isinstance(value, bool) and slot.kind != "switch"
    if (
        is_truth
        or isinstance(value, list | tuple | dict)
        or not (is_free or (text and accepts(slot, text, context)))
    ):
        kind = next((name for name, kind in KINDS.items() if kind == slot.kind), "choice")
        example = " or ".join(slot.options) or _EXAMPLES.get(slot.kind)
        fix = f" Give {example}." if example else ""
        fix = " A secret must be the whole value." if SECRET.search(text) else fix
        raise InputError(f"{slot.name} takes one clear {kind}, which {value!r} is not.{fix}")
    return text, value_of(slot, text, context)
