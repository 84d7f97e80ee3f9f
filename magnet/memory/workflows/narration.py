"""A workflow's steps in plain words, for the user and the planner."""

import re
from collections.abc import Callable, Sequence

from magnet.memory.workflows.steps import (
    Act,
    Beside,
    Day,
    Every,
    Fixed,
    Labelled,
    Loop,
    Nth,
    Only,
    Read,
)
from magnet.memory.workflows.values import spell

_UNKNOWN = "(the demonstrations do not show which)"
VERBS = {
    "click": "Tap",
    "double_tap": "Double-tap",
    "long_press": "Long-press",
    "keyboard_enter": "Press Enter",
    "navigate_back": "Go back",
    "navigate_home": "Go home",
    "open_app": "Open",
    "scroll": "Scroll",
    "swipe": "Swipe",
    "wait": "Wait",
    "status": "Finish",
}
_VERB = r"(?:click|tap|type into|long-press|swipe|read)(?: on)? "
_NAMELESS = "“|to |on |an item |the control "
_NAMED = re.compile(rf"({_VERB}(?:“.*?”|(?!{_NAMELESS}).+?)) to ", re.IGNORECASE)


def verb_of(action_type: str) -> str:
    """The word that begins the description of a target which is touched in this way."""
    verbs = {"input_text": "type into", "long_press": "long-press"}
    return "swipe" if action_type in ("swipe", "scroll") else verbs.get(action_type, "click")


def without_purpose(description: str) -> str:
    """A target's "click X to Y" as "click X", unless X names nothing."""
    named = _NAMED.match(description)
    return named[1] if named else description


def without_verb(description: str) -> str:
    """A target's "click X to Y" as "X to Y", to follow a step's own verb."""
    return re.sub(f"^{_VERB}", "", description, flags=re.IGNORECASE)


def describe(steps: Sequence[Act | Read | Loop], name_of: Callable[[str], str]) -> list[str]:
    lines = []
    for step in steps:
        if isinstance(step, Loop):
            each = {"items": "item in the goal", "rows": "row"}.get(
                step.over, f"character of {spell(step.value)}"
            )
            first = " (a long press selects the first)" if step.selects else ""
            lines.append(f"For each {each}{first}: {'; '.join(describe(step.steps, name_of))}")
        else:
            lines.append(describe_step(step, name_of))
    return lines


def describe_step(step: Act | Read, name_of: Callable[[str], str]) -> str:
    element = _element(step, name_of(step.target)) if step.target else ""
    if isinstance(step, Read):
        return f"Read {element} as [{step.name}]"
    text = spell(step.texts[0]) if step.texts else _UNKNOWN
    if step.action_type == "open_app":
        words = f"{VERBS[step.action_type]} {text}"
    elif step.action_type == "answer":
        words = f"Answer {text}"
    elif step.action_type == "input_text" and not text:
        words = f"Clear {element or 'the focused field'}"
    elif step.action_type == "input_text":
        words = f"Type {text} into {element or 'the focused field'}"
    elif step.sets is not None:
        words = f"Set {element} to {'on' if step.sets else 'off'}"
    else:
        words = " ".join(filter(None, (VERBS[step.action_type], step.direction, element)))
    return f"{words}, if it is there" if step.optional else words


def _element(step: Act | Read, name: str) -> str:
    match step.choices[0] if step.choices else None:
        case Fixed() | Only():
            return name
        case Labelled(value=value):
            return spell(value)
        case Beside(value=value):
            return f"{name} beside {spell(value)}"
        case Nth(value=value):
            return f"item {spell(value)} of the list"
        case Day(slot=slot):
            return f"the day [{slot}]"
        case Every(named=named) if named:
            return f"a row called {spell(named)}"
        case Every():
            return "every row" if isinstance(step, Read) else "the row"
    return f"an item {_UNKNOWN}"
