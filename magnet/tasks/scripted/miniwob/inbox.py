"""The inbox tasks, whose goals come in many wordings."""

import re

from magnet.device import Element, Fault
from magnet.tasks.scripted.hand import Hand, with_id
from magnet.tasks.scripted.miniwob import page
from magnet.tasks.scripted.miniwob.page import Scripts, quoted

_KINDS = ("", "-delete", "-forward", "-important", "-reply", "-noscroll", "-star-reply")
_REWORDED = ("-forward-nl", "-forward-nl-turk", "-nl-turk")


def _handle_email(hand: Hand, goal: str) -> None:
    unquoted = re.sub(r'".*"', "", goal)
    capitals = re.findall(r"\b(?!Email)[A-Z][\w-]+", unquoted)
    names = [name for name in capitals if not _opens(name, goal)]
    to = re.search(
        rf"\b(?:to|email|[Ss]end|[Gg]ive|[Ff]orward) ({'|'.join(names)})\b(?!'s)", unquoted
    )
    to = re.search(r"(\w+) (?:wants|needs|is waiting|receive)", unquoted) or to
    recipient = to[1] if to and len(names) > 1 else None
    sender = next((name for name in names if name != recipient), recipient)
    if sender is None:
        raise Fault(f"The script does not know the wording “{goal}”.")

    def from_sender(element: Element) -> bool:
        rows = [outer for outer in hand.screen.ancestors(element) if outer.clickable]
        return bool(rows) and any(e.text == sender for e in hand.screen.descendants(rows[0]))

    if quoted(goal):
        hand.tap(lambda element: element.text == sender and from_sender(element), "Reply")
        hand.type(with_id("reply-text"), quoted(goal)[0])
        hand.tap(with_id("send-reply"))
    elif recipient:
        hand.tap(lambda element: element.text == sender and from_sender(element), "Forward")
        page.fill(hand, page.fields(hand)[0], recipient)
        hand.tap(with_id("send-forward"))
    else:
        icon = with_id("star" if re.search("star|important", goal, re.IGNORECASE) else "trash")
        hand.tap(lambda element: icon(element) and from_sender(element))


def _opens(word: str, goal: str) -> bool:
    """Whether the word has its capital only for beginning a sentence."""
    return bool(re.search(rf"(?:^|[.!?] ){word}\b(?!'s| sent| wants| needs| is )", goal))


SCRIPTS: Scripts = {f"email-inbox{kind}": _handle_email for kind in (*_KINDS, *_REWORDED)}
