"""What each kind of slot may hold. A slot never swallows a further instruction."""

import re
from datetime import date

from magnet.device.action import SECRET
from magnet.device.page.text import fold
from magnet.memory import lexicon
from magnet.memory.workflows.pattern import Slot, SlotKind
from magnet.policies.goals import moments

COMMANDS = (
    "add|archive|block|call|change|clear|close|copy|create|delete|disable|do not|don't|edit|email|"
    "enable|erase|export|forward|install|launch|mark|move|open|paste|remove|rename|reply|reset|"
    "save|send|set|share|switch|text|turn|uninstall|wipe"
)
_FURTHER = re.compile(
    r"(?:[,;.!?\n]|\band\b|\s[-–—])[^\S\n]*(?:then|after that|afterwards?|next,|finally|also)\b"
    rf"|(?:[,;.!?\n]|\b(?:and|but|then)\b|\s[-–—])[^\S\n]*(?:please\s+)?(?:{COMMANDS})\s"
    r"|然后|接着|随后|并且|[，,；;。]\s*(?:再|并|之后|最后|把|删除|打开|发送)|并(?:删除|打开|发送|把)",
    re.IGNORECASE,
)
# A stop ends a sentence unless it follows an initial or an abbreviation: "Dr. Li", "5 p.m. on".
_SENTENCE_BREAK = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\bProf)(?!(?<=\.[a-z])\. [a-z\d])\.\s+\S"
    r"|[!?;]\s+\S|[。！？；\n]\s*\S"
)
_QUALIFIER = re.compile(
    r"\s(?:in|into|at|from|to|with|without|and|or|on|for|using|but|except|if|unless|then)\s"
)
_LOOSE_QUOTE = re.compile(r"(?<!\w)['‘’]|['‘’](?!\w)|[\"“”]")
_NUMBER = re.compile(r"[-+(]?[$€£¥]?\d(?:[\d\s()/:-]|[.,](?=\d))*(?<!\s)[%€元]?")
_IDENTIFIER = re.compile(r"\S*[A-Za-z0-9][_.@][A-Za-z0-9]\S*")
_LONGEST_PHRASE = 10


def kind_of(text: str, *, picked: bool) -> SlotKind:
    """The narrowest kind that one example justifies."""
    if _NUMBER.fullmatch(text):
        return "number"
    if _IDENTIFIER.fullmatch(text):
        return "identifier"
    return "item" if picked else "text"


def accepts(slot: Slot, text: str, today: date | None) -> bool:
    if SECRET.search(text):
        return bool(SECRET.fullmatch(text))
    match slot.kind:
        case "number":
            currencies = set(re.findall("[$€£¥]", slot.example + text))
            return bool(_NUMBER.fullmatch(text)) and len(currencies) < 2
        case "text" | "item" | "name" | "identifier":
            pass
        case _:
            return value_of(slot, text, today) is not None
    if text == slot.example:
        return True
    if slot.quoted:
        return not _closes_quotes(text)
    if _FURTHER.search(text) or ("|" in text and "|" not in slot.example):
        return False
    if len(_SENTENCE_BREAK.findall(text)) > len(_SENTENCE_BREAK.findall(slot.example)):
        return False
    return slot.kind == "text" or _is_phrase(slot, text)


def value_of(slot: Slot, text: str, today: date | None) -> object:
    """The text as the slot's type, or None where it is not one clear value of that type."""
    match slot.kind:
        case "date":
            return moments.parse_date(text, today)
        case "time":
            return moments.parse_time(text)
        case "duration":
            return moments.parse_duration(text)
        case "ordinal":
            return moments.parse_ordinal(text)
        case "int":
            return int(text) if re.fullmatch(r"-?\d{1,18}", text) else None
        case "float":
            return float(text) if re.fullmatch(r"-?\d+(?:\.\d+)?", text) else None
        case "switch":
            return lexicon.state_of(text)
        case "choice":
            return next((option for option in slot.options if fold(option) == fold(text)), None)
    return text


def _closes_quotes(text: str) -> bool:
    """Whether the text ends the quotation and begins another, as `a" and "b` does."""
    quote = _LOOSE_QUOTE.search(text)
    if quote is None:
        return False
    opens = quote.start() == 0 or text[quote.start() - 1].isspace()
    return not opens and len(_LOOSE_QUOTE.findall(text)) > 1


def _is_phrase(slot: Slot, text: str) -> bool:
    if len(text.split()) > _LONGEST_PHRASE or lexicon.conditions(text.partition(" ")[2]):
        return False
    if re.search("[,，、:：]", text) and not re.search("[,，、:：]", slot.example):
        return False
    # An item is checked against the screen, so it may be "Salt and Pepper". Others are typed.
    return slot.kind == "item" or not _QUALIFIER.search(text)
