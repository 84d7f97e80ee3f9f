"""Recognise what apps put in the way: offers, confirmations and complaints."""

import re
from collections.abc import Collection, Sequence

from magnet.device import Element, Screen
from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.page.text import fold, mentions
from magnet.memory import lexicon
from magnet.memory.targets.labels import SYNONYMS, likeness
from magnet.policies.irreversible import is_notice

_NAMED = re.compile(r"[\"“「]([^\"”」|]+)[\"”」]|([\w-]+\.[a-z]\w{1,3})\b")
_MOST_ANSWERS = 3


def declining_button(screen: Screen) -> Element | None:
    """A button that closes an offer or a notice, and decides nothing."""
    page, buttons, text = screen.page, _buttons(screen), _text(screen)
    declines = [button for button in buttons if lexicon.declines(button.label)]
    if declines:
        first = declines[0]
        is_a_row_s = page.lists.is_listed(first) and page.count(first.label) > 1
        hides_complaint = lexicon.acknowledges(first.label) and lexicon.complains(text)
        is_the_page_s = not page.dialog and len(buttons) > _MOST_ANSWERS
        return None if is_a_row_s or is_the_page_s or hides_complaint else first
    lone = page.dialog and len(buttons) == 1 and lexicon.closes(buttons[0].label)
    return buttons[0] if lone and not (lexicon.complains(text) or lexicon.warns_of(text)) else None


def dismissing_button(screen: Screen, bar: Element) -> Element | None:
    """The button that closes a bar or a banner, where that decides nothing."""
    inside = screen.page.tree.inside(bar)
    if any(lexicon.complains(label) for part in inside for label in part.labels):
        return None
    return next((b for b in _buttons(screen) if b in inside and lexicon.declines(b.label)), None)


def confirming_button(
    screen: Screen, commands: Sequence[str], irreversible: str | None
) -> Element | None:
    """The yes of a dialog that asks about the buttons just pressed, and about nothing worse."""
    text, buttons = _text(screen), _buttons(screen)
    warning = lexicon.warns_of(text)
    if not screen.page.dialog or lexicon.complains(text) or warning not in (None, irreversible):
        return None
    verbs = [" ".join(c.split()[: 2 if c.startswith("Turn ") else 1]) for c in commands]
    verbs = [verb for verb in verbs if not lexicon.agrees(verb)]
    repeats = [
        button
        for button in buttons
        if any(likeness(verb, button.label) >= SYNONYMS for verb in verbs)
        or (irreversible and lexicon.irreversible(button.label) == irreversible)
    ]
    named = any(mentions(fold(text), fold(verb)) for verb in verbs)
    about_it = named or (irreversible and warning) or lexicon.asks_to_confirm(text)
    yes = repeats or [button for button in buttons if about_it and lexicon.agrees(button.label)]
    return yes[0] if len(yes) == 1 and len(buttons) <= _MOST_ANSWERS else None


def asks_about_more(screen: Screen, asked: str, values: Collection[str]) -> bool:
    """Whether a dialog's question goes beyond what was `asked`, or names some other thing."""
    text = _text(screen)
    if lexicon.raises_stakes(text, asked):
        return True
    named = [quoted or file for quoted, file in _NAMED.findall(text)]
    ours = any(mentions(asked, name) for name in named) or any(mentions(text, v) for v in values)
    return bool(named and values) and not ours


def new_error(before: Screen, after: Screen, goal: str) -> str | None:
    """A complaint that a step brought up. Rows of a list and the goal's words are data.

    In a dialog, it may be worded in any way. A warning that a step is final is none.
    """
    page, in_dialog = after.page, is_notice(after)
    spoken = (e for e in page.elements if not e.editable and not page.lists.is_listed(e))
    for text in (label for element in spoken for label in element.labels):
        if text in before.page.texts or text in goal:
            continue
        if lexicon.is_error(text) or (in_dialog and lexicon.complains(text) and not _asks(after)):
            return text
    return None


def is_dismissal(screen: Screen, element: Element) -> bool:
    """Whether a demonstration's tap only answered something that does not come up every time."""
    return is_permission_request(screen) or lexicon.declines(element.label)


def is_permission_request(screen: Screen) -> bool:
    return "permissioncontroller" in screen.package


def _asks(screen: Screen) -> bool:
    """Whether the dialog offers a choice about something that cannot be undone."""
    return len(_buttons(screen)) > 1 and lexicon.warns_of(_text(screen)) is not None


def _buttons(screen: Screen) -> list[Element]:
    """Those with words. An icon is left out, as a player's Skip is, and so is a dialog's shade."""
    page = screen.page
    return [
        control.element
        for control in page.controls
        if control.label and control.enabled and control.element.package != SYSTEM_UI
        if control.holder and control.holder.clickable and page.tree.is_small(control.holder)
        if control.role == "text" or control.element.class_name.endswith(".Button") or page.dialog
        if control.role not in ("field", "toggle")
    ]


def _text(screen: Screen) -> str:
    return " | ".join(screen.page.texts)
