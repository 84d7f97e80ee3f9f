"""The checks before every touch, whether recall, a model or another agent chose it.

Whoever names a control gets its point from `page.aim`, which gives none for a covered one. The
device sends a touch only while the screen is still the one that it was aimed at.
"""

import re
from collections.abc import Sequence

from magnet.device import Action, Element, Screen, Step
from magnet.device.page.text import mentions
from magnet.device.page.values import amount, is_same_value
from magnet.memory import lexicon
from magnet.policies.irreversible import irreversible_effect, pressed

_NUMBER = re.compile(r"-?\d(?:[\d.,]*\d)?")
_DIGITS = re.compile(r"\W*\d[\d\W]*")
_UNREAD = "presses a button in a language that magnet has no lexicon for"
_WORDLESS = "presses something that has no words to tell what it does"


def refusal(action: Action, screen: Screen, history: Sequence[Step], goal: str) -> str | None:
    """Why an action must not be sent, if there is a reason."""
    page = screen.page
    touched = pressed(action, screen)
    is_aimed = touched and action.point and touched[0].bounds.contains(action.point)
    if is_aimed and not page.control(touched[0]).enabled:
        return f"“{page.name(touched[0])}” is disabled."
    commits = any(lexicon.commits(page.name(e), whole=False) for e in touched if not e.editable)
    if commits or action.action_type == "keyboard_enter" or irreversible_effect(action, screen):
        return _miswritten(screen, history, goal)
    return None


def consent(action: Action, screen: Screen, locale: str, goal: str = "") -> str | None:
    """Why a step that nobody demonstrated needs the user's consent, such as "deletes", or None.

    A row that the `goal` names is the user's own text, in whatever language that seems to be.
    """
    page = screen.page
    if irreversible := irreversible_effect(action, screen):
        return irreversible
    if not page.is_home and _is_wordless(action, screen):
        return _WORDLESS
    buttons = [element for element in pressed(action, screen) if not element.editable]
    if page.is_home or not (buttons or action.action_type == "keyboard_enter"):
        return None
    own = [e for e in buttons if page.lists.is_listed(e) and mentions(goal, page.name(e))]
    label = " ".join(filter(None, (page.name(e) for e in buttons if e not in own)))
    is_worded = any(letter.isalpha() for text in (*page.texts, label) for letter in text)
    is_read = lexicon.knows_language(page.texts, label, in_doubt=bool(locale) or not is_worded)
    return None if is_read and (not locale or lexicon.knows_locale(locale)) else _UNREAD


def _is_wordless(action: Action, screen: Screen) -> bool:
    """A button that is only drawn may say "Pay", for all that the tree tells."""
    page, point = screen.page, action.point
    if action.action_type not in ("click", "double_tap", "long_press") or point is None:
        return False
    if screen.keyboard and screen.keyboard.contains(point):
        return False
    return not any(
        e.editable
        or page.name(e)
        or (e.resource_id and not page.is_blank(e))
        or page.drawn_words(e)
        for e in pressed(action, screen)
    )


def reads_back(shown: str, written: str, goal: str) -> bool:
    """Whether a field or a display shows the value that was meant.

    Digits that were written for the goal's 12.75 are right as 12.75, and wrong as 1275.
    """
    if is_same_value(shown, written):
        return not _meant(written, goal) or amount(shown) is None
    return any(is_same_value(shown, number) for number in _meant(written, goal))


def fields_like(field: Element, screen: Screen) -> list[Element]:
    """Where a field of an earlier screen is on this one. It may have moved for the keyboard."""
    fields = [e for e in screen.page.elements if e.editable and not e.password]
    same = [e for e in fields if (e.resource_id, e.label) == (field.resource_id, field.label)]
    return [e for e in same if e.bounds == field.bounds] or same


def is_spread(text: str, screen: Screen) -> bool:
    """Whether a row of boxes holds the text, a character in each."""
    return "".join(e.value for e in screen.page.elements if len(e.value) == 1) == text


def _meant(written: str, goal: str) -> list[str]:
    """The goal's amounts that have these digits but are another number, unless it has this too."""
    numbers = _NUMBER.findall(goal)
    digits = written.lstrip("0")
    alike = [n for n in numbers if re.sub(r"\D", "", n).lstrip("0") == digits and amount(n)]
    return [] if any(amount(n) == amount(written) for n in numbers) else alike


def _are_figures(shown: str, written: str) -> bool:
    """Whether both are amounts, or both are groups of digits. An app may well reword the rest."""
    if amount(written) is not None:
        return amount(shown) is not None
    return all(_DIGITS.fullmatch(text) for text in (shown, written))


def _miswritten(screen: Screen, history: Sequence[Step], goal: str) -> str | None:
    """A number or a date that was typed on this page, and that its field now shows as another."""
    seen: set[Element] = set()
    for step in reversed(history):
        action = step.action
        if action.action_type != "input_text":
            if not any(fields_like(e, screen) for e in step.screen.page.elements if e.editable):
                break  # it was on another page
            continue
        field = step.screen.at(action.point) if action.point else step.screen.focused_field
        now = [e for e in fields_like(field, screen) if e not in seen] if field else []
        seen.update(now[:1] if len(now) == 1 else ())
        replaces = field is not None and (action.clear_text or not field.value)
        if not (now and replaces and (text := action.text)):
            continue
        is_wrong = all(
            _are_figures(e.value, text) and not reads_back(e.value, text, goal) for e in now
        )
        if is_wrong and not is_spread(text, screen):
            return f"{text} was typed, but the field shows {now[0].value}."
    return None
