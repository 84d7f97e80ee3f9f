"""Read a reply, in any dialect, as intents in one vocabulary. Points stay in the model's frame."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from magnet.device.action import ActionType, Direction
from magnet.policies.models import markup, readers
from magnet.policies.models.profiles import Argument, Meaning, Profile, Syntax
from magnet.policies.models.readers import Malformed, ReplyCall

Position = tuple[float, float]
Status = Literal["complete", "infeasible"]

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])")
_AROUND_POINT = re.compile(
    rf"<\|object_ref_start\|>.*<\|object_ref_end\|>|{markup.CONTROL}|</?(?:point|b?box|s)>"
)
_BARE_POINT = re.compile(r"(?:[^\n\d()]*(?=\(.*\),\s*\())?(?P<point>[\[(\d][\d\s.,()\[\]]*)")
_ACTION_STARTS = re.compile(
    r"<tool_call>|<answer>|<function|\n[ \t*]*(?i:actions?)[ *]*:|\b(?:do|finish)\("
)
_BUTTONS: dict[str, ActionType] = {
    "back": "navigate_back",
    "home": "navigate_home",
    "enter": "keyboard_enter",
}
_STATUSES: dict[str, Status] = {
    "complete": "complete",
    "success": "complete",
    "infeasible": "infeasible",
    "failure": "infeasible",
    "fail": "infeasible",
}


@dataclass(frozen=True)
class Intent:
    """What a model asked for. `finish` is success, with `text` as the answer if one was wanted."""

    kind: ActionType | Literal["finish", "hand_over"]
    index: int | None = None
    point: Position | None = None
    end: Position | None = None
    text: str | None = None
    clear: bool = False
    submit: bool = False
    direction: Direction | None = None
    status: Status | None = None
    confirm: str | None = None
    why: str = ""

    @property
    def claims_success(self) -> bool:
        return self.kind in ("finish", "answer") or self.status == "complete"


@dataclass(frozen=True)
class Remarks:
    """What a model said beside its action. `plan` lists the steps that remain, this one first."""

    thought: str = ""
    note: str = ""
    plan: tuple[str, ...] = ()
    summary: str = ""


def read_intents(text: str, profile: Profile) -> list[Intent]:
    """Every move in a reply, in order. Raises `Malformed` for one that is incomplete."""
    body, syntax = readers.split_reasoning(text)[1], profile.syntax
    if syntax.reader == "json":
        calls = list(readers.tagged_calls(body)) or list(readers.json_calls(body))
    elif syntax.reader == "call":
        calls = list(readers.function_calls(body, syntax.verbs))
    else:
        calls = list(readers.keyword_calls(body, syntax.verbs))
    y_first = bool(profile.frame and profile.frame.y_first)
    unwrapped = _AROUND_POINT.sub(" ", markup.plain(body)).strip()
    if not calls and (bare := _BARE_POINT.fullmatch(unwrapped)):
        return [Intent("click", point=_position(bare["point"], y_first))]
    return [_intent(call, syntax, y_first) for call in calls]


def read_remarks(text: str, profile: Profile) -> Remarks:
    reasoning, body = readers.split_reasoning(text)
    if profile.form:
        action = _ACTION_STARTS.search(markup.plain(body))
        prose = re.sub(markup.CONTROL, "", body[: action.start() if action else None]).strip()
        return Remarks(re.sub(r"(?i)^(thoughts?|action)[:：]", "", prose).strip() or reasoning)
    fields = {key: item for value, _ in readers.json_objects(body) for key, item in value.items()}
    plan = fields.get("plan")
    steps = plan if isinstance(plan, list) else [plan]
    return Remarks(
        thought=str(fields.get("thought") or ""),
        note=str(fields.get("note") or ""),
        plan=tuple(str(s.get("description", s) if isinstance(s, dict) else s) for s in steps if s),
        summary=str(fields.get("summary") or ""),
    )


def _intent(call: ReplyCall, syntax: Syntax, y_first: bool) -> Intent:
    def given(argument: Argument) -> object:
        values = (call.arguments.get(name) for name in syntax.arguments.get(argument, ()))
        return next((value for value in values if value is not None), None)

    meaning = syntax.verbs.get(_word(call.verb))
    if meaning is None:
        raise Malformed(f"there is no action {call.verb!r}")
    text = _text(given("text"))
    kind = _kind(meaning, text)
    submit = _flag(given("submit"), default=False)
    if kind == "input_text" and text and syntax.newline_submits and text.endswith("\n"):
        text, submit = text[:-1], True
    point = _position(given("point"), y_first)
    if point is None and call.arguments.get("x") is not None:
        point = _position([call.arguments["x"], call.arguments.get("y")], y_first=False)
    intent = Intent(
        kind,
        index=_index(given("index")),
        point=point,
        end=_position(given("end"), y_first),
        text=text,
        clear=_flag(given("clear"), default=syntax.typing_replaces),
        submit=submit,
        direction=next((d for d in get_args(Direction) if d == _word(given("direction"))), None),
        status=_status(meaning, given("status")),
        confirm=None if kind in ("finish", "hand_over", "wait") else _confirm(given("confirm")),
        why=call.why,
    )
    if intent.claims_success and not call.alone:
        raise Malformed("an action that ends the task must stand on a line of its own")
    return intent


def _kind(meaning: Meaning, text: str | None) -> ActionType | Literal["finish", "hand_over"]:
    if meaning == "give_up":
        return "status"
    if meaning != "button":
        return meaning
    if (button := _word(text).removeprefix("keycode_")) not in _BUTTONS:
        raise Malformed(f"the only buttons are Back, Home and Enter, not {text!r}")
    return _BUTTONS[button]


def _status(meaning: Meaning, value: object) -> Status | None:
    if meaning != "status":
        return "infeasible" if meaning == "give_up" else None
    if _word(value) not in _STATUSES:
        raise Malformed("it ends the task without saying whether the task succeeded")
    return _STATUSES[_word(value)]


def _position(value: object, y_first: bool) -> Position | None:
    """A point, or the centre of a box, as (x, y)."""
    if value is None:
        return None
    if isinstance(value, dict):
        value, y_first = [value.get("x"), value.get("y")], False
    numbers = [float(number) for number in _NUMBER.findall(_word(value))]
    if len(numbers) == 4:
        numbers = [(numbers[0] + numbers[2]) / 2, (numbers[1] + numbers[3]) / 2]
    if len(numbers) != 2:
        raise Malformed(f"{value!r} is neither a point nor a box")
    if all(0 < number < 1 for number in numbers):
        raise Malformed("points are not fractions of the screen")
    return (numbers[1], numbers[0]) if y_first else (numbers[0], numbers[1])


def _index(value: object) -> int | None:
    if value is None:
        return None
    if not (number := re.fullmatch(r"\[?(\d{1,6})\]?", _word(value))):
        raise Malformed(f"{value!r} is not the number of an element")
    return int(number[1])


def _text(value: object) -> str | None:
    if isinstance(value, list | dict | bool):
        raise Malformed("text must be a string")
    return None if value is None else str(value)


def _confirm(value: object) -> str | None:
    if isinstance(value, dict):
        safe = _word(value.get("decision")) in ("regular", "allowed")
        value = not safe and (value.get("explanation") or True)
    if not value or _word(value) in ("false", "no", "none"):
        return None
    return "no reason given" if value is True else str(value)


def _flag(value: object, default: bool) -> bool:
    return default if value is None else _word(value) == "true"


def _word(value: object) -> str:
    return markup.bare(str(value)).lower()
