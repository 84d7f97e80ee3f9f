"""Recognise what apps put in the way: offers, confirmations and complaints."""

import re
from collections.abc import Collection, Sequence

from magnet.device import Element, Screen
from magnet.memory.targets.labels import SYNONYMS, likeness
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
    r"|wrong|incorrect|denied|is full|not enough|not saved)\b|错误|失败|无法|不能|已存在",
    re.IGNORECASE,
)
_NOTED = re.compile(r"got it|dismiss|我?知道了", re.IGNORECASE)
_ERROR = re.compile(
    r"(?:error|failed|couldn['’]t|could not|unable to|invalid|something went wrong)\b.*"
    r"|(?:\w+ ){1,3}failed\W*|.{0,8}失败.{0,12}",
    re.IGNORECASE,
)
_MORE_AT_STAKE = re.compile(
    r"\b(?:all|every\w*|account|overwrit\w+|replac\w+|leave|exit|quit|(?:sign|log) ?out"
    r"|without saving|unsaved)\b|所有|全部|[账帐][号户]|覆盖|替换|退出",
    re.IGNORECASE,
)
_NAMED = re.compile(r"[\"“「]([^\"”」|]+)[\"”」]|([\w-]+\.[a-z]\w{1,3})\b")
_MOST_ANSWERS = 3
_ASKS = re.compile(r"\b(?:sure|confirm)\b|确[定认]要", re.IGNORECASE)


def declining_button(screen: Screen) -> Element | None:
    """A button that closes an offer or a notice, and decides nothing."""
    buttons = [button for button in _buttons(screen) if button.text]
    declines = [button for button in buttons if _DECLINES.fullmatch(button.label.rstrip(".!"))]
    text = _text(screen)
    if declines:
        first = declines[0]
        is_a_row_s = (
            screen.page.lists.is_listed(first)
            and [b.label for b in declines].count(first.label) > 1
        )
        hides_complaint = _NOTED.match(first.label) and _COMPLAINS.search(text)
        is_the_page_s = not screen.page.dialog and len(buttons) > _MOST_ANSWERS
        return None if is_a_row_s or is_the_page_s or hides_complaint else first
    lone = screen.page.dialog and len(buttons) == 1 and _CLOSES.fullmatch(buttons[0].label)
    return buttons[0] if lone and not _COMPLAINS.search(text) and not harm_in(text) else None


def confirming_button(screen: Screen, commands: Sequence[str], harm: str | None) -> Element | None:
    """The yes of a dialog that asks about the buttons just pressed, and about nothing worse."""
    text, buttons = _text(screen), _buttons(screen)
    if not screen.page.dialog or _COMPLAINS.search(text) or harm_in(text) not in (None, harm):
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
    return yes[0] if len(yes) == 1 and len(buttons) <= _MOST_ANSWERS else None


def asks_about_more(screen: Screen, asked: str, values: Collection[str]) -> bool:
    """Whether a dialog's question goes beyond what was `asked`, or names some other thing."""
    text = _text(screen)
    if any(word.casefold() not in asked.casefold() for word in _MORE_AT_STAKE.findall(text)):
        return True
    named = [quoted or file for quoted, file in _NAMED.findall(text)]
    ours = any(mentions(asked, name) for name in named) or any(mentions(text, v) for v in values)
    return bool(named and values) and not ours


def new_error(before: Screen, after: Screen, goal: str) -> str | None:
    """An error message that a step brought up. Rows of a list and the goal's words are data."""
    shown = (
        e.text.strip()
        for e in after.page.elements
        if not e.editable and not after.page.lists.is_listed(e)
    )
    known = before.page.texts
    return next(
        (t for t in shown if _ERROR.fullmatch(t) and t not in known and t not in goal), None
    )


def _buttons(screen: Screen) -> list[Element]:
    labelled = (e for e in screen.page.elements if e.label and e.enabled and not e.editable)
    return [e for e in labelled if screen.page.holder(e).clickable and not e.checkable]


def _text(screen: Screen) -> str:
    return " | ".join(label for element in screen.page.elements for label in element.labels)


def is_prompt_button(screen: Screen, element: Element) -> bool:
    """Whether a demonstration's tap only answered something that does not come up every time."""
    return is_permission_request(screen) or bool(_DECLINES.fullmatch(element.label.rstrip(".!")))


def is_permission_request(screen: Screen) -> bool:
    return "permissioncontroller" in screen.package
