"""Recognise what apps put in the way: offers, confirmations and complaints."""

import re
from collections.abc import Sequence

from magnet.device import Element, Screen
from magnet.memory.labels import SYNONYMS, likeness
from magnet.policies.reading import control_of, dialog_of, labels_of
from magnet.policies.recall.labels import mentions
from magnet.policies.risk import agrees, harm_in

_DECLINES = re.compile(
    r"not now|no,? thanks?(?: you)?|(?:maybe |remind me |ask me )?later|skip(?: for now| intro)?"
    r"|got it|dismiss|以后再说|稍后(?:再说)?|暂不\w*|跳过|我?知道了",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"ok(?:ay)?|close|continue|done|关闭|好的?|确定", re.IGNORECASE)
_COMPLAINS = re.compile(
    r"\b(?:error|fail\w*|cannot|can['’]t|couldn['’]t|could not|invalid|already|unable|required"
    r"|wrong|incorrect)\b|错误|失败|无法|不能|已存在",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:sure|confirm)\b|确[定认]要", re.IGNORECASE)


def declining_button(screen: Screen) -> Element | None:
    """A button that closes an offer or a notice, and decides nothing."""
    buttons = [button for button in _buttons(screen) if button.text]
    declines = [button for button in buttons if _DECLINES.fullmatch(button.label.rstrip(".!"))]
    if declines:
        return declines[0]
    lone = dialog_of(screen) and len(buttons) == 1 and _CLOSES.fullmatch(buttons[0].label)
    text = _text(screen)
    return buttons[0] if lone and not _COMPLAINS.search(text) and not harm_in(text) else None


def confirming_button(screen: Screen, commands: Sequence[str], harm: str | None) -> Element | None:
    """The yes of a dialog that asks about the buttons just pressed, and about nothing worse."""
    text, buttons = _text(screen), _buttons(screen)
    if not dialog_of(screen) or _COMPLAINS.search(text) or harm_in(text) not in (None, harm):
        return None
    verbs = [" ".join(c.split()[: 2 if c.startswith("Turn ") else 1]) for c in commands]
    verbs = [verb for verb in verbs if not agrees(verb)]
    repeats = [
        button
        for button in buttons
        if any(likeness(verb, button.label) >= SYNONYMS for verb in verbs)
        or (harm and harm_in(button.label) == harm)
    ]
    named = any(mentions(text.casefold(), verb.casefold()) for verb in verbs)
    about_it = named or (harm and harm_in(text)) or _ASKS.search(text)
    yes = repeats or [button for button in buttons if about_it and agrees(button.label)]
    return yes[0] if len(yes) == 1 and len(buttons) <= 3 else None


def _buttons(screen: Screen) -> list[Element]:
    labelled = (e for e in screen.elements if e.label and e.enabled and not e.editable)
    return [e for e in labelled if control_of(screen, e).clickable and not e.checkable]


def _text(screen: Screen) -> str:
    return " | ".join(label for element in screen.elements for label in labels_of(element))


def is_prompt_button(screen: Screen, element: Element) -> bool:
    """Whether a demonstration's tap only answered something that does not come up every time."""
    return is_permission_request(screen) or bool(_DECLINES.fullmatch(element.label.rstrip(".!")))


def is_permission_request(screen: Screen) -> bool:
    return "permissioncontroller" in screen.package
