"""What each kind of slot may hold. A slot never swallows a further instruction."""

import re
from functools import cache

from magnet.device.action import SECRET
from magnet.device.page.text import fold, is_unspaced
from magnet.memory import lexicon
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.pattern import FREE_KINDS, Slot, SlotKind
from magnet.policies.goals import moments
from magnet.policies.goals.amounts import parse_amount
from magnet.policies.goals.context import Context

# A stop ends a sentence unless it follows an initial or an abbreviation: "Dr. Li", "5 p.m. on".
_SENTENCE_BREAK = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\bProf)(?!(?<=\.[a-z])\. [a-z\d])\.\s+\S"
    r"|[!?;]\s+\S|[。！？；\n]\s*\S"
)
_LOOSE_QUOTE = re.compile(r"(?<!\w)['‘’]|['‘’](?!\w)|[\"“”]")
_NUMBER = re.compile(r"[-+(]?[$€£¥]?\d(?:[\d\s()/:-]|[.,](?=\d))*(?<!\s)[%€元]?")
_AMOUNT = re.compile(r"[$€£¥]\S+|\S+[€元]|\d+(?:,\d{3})+(?:\.\d+)?")
_IDENTIFIER = re.compile(r"\S*[A-Za-z0-9][_.@][A-Za-z0-9]\S*")
_LONGEST_PHRASE = 10


def kind_of(text: str, *, picked: bool) -> SlotKind:
    """The narrowest kind that one example justifies."""
    if _NUMBER.fullmatch(text):
        return "number"
    if _IDENTIFIER.fullmatch(text):
        return "identifier"
    return "item" if picked else "text"


def accepts(slot: Slot, text: str, context: Context) -> bool:
    if SECRET.search(text):
        return bool(SECRET.fullmatch(text))
    if slot.kind not in FREE_KINDS and len(set(re.findall("[$€£¥]", slot.example + text))) > 1:
        return False
    if slot.kind == "number":
        return bool(_NUMBER.fullmatch(text))
    if slot.kind not in FREE_KINDS:
        return value_of(slot, text, context) is not None
    if text == slot.example:
        return True
    if slot.quoted:
        return not _closes_quotes(text)
    if _further(context.grammar).search(text) or ("|" in text and "|" not in slot.example):
        return False
    if len(_SENTENCE_BREAK.findall(text)) > len(_SENTENCE_BREAK.findall(slot.example)):
        return False
    return slot.kind == "text" or _is_phrase(slot, text, context.grammar)


def value_of(slot: Slot, text: str, context: Context) -> object:
    """The text as the slot's type, or None where it is not one clear value of that type."""
    match slot.kind:
        case "date":
            return moments.parse_date(text, context, slot.example)
        case "time":
            return moments.parse_time(text, context)
        case "duration":
            return moments.parse_duration(text, context)
        case "ordinal":
            return moments.parse_ordinal(text)
        case "int" | "float":
            amount = parse_amount(text, context)
            if amount is None or slot.kind == "float":
                return amount if amount is None else float(amount)
            return int(amount) if amount == int(amount) else None
        case "number" if _AMOUNT.fullmatch(text) and re.fullmatch(r"\d+(\.\d+)?", slot.example):
            return str(parse_amount(text, context) or text)  # as plain as the one that was shown
        case "switch":
            return lexicon.state_of(text) if text[-1:].isalpha() else None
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


@cache
def _further(grammar: Grammar) -> re.Pattern[str]:
    marks, joins = r"[,;.!?\n，；。]|\s[-–—]", grammar.any("joiners")
    sequel, command = grammar.any("sequels"), grammar.any("commands")
    long = (re.escape(one) for one in grammar.listed("sequels") if is_unspaced(one[1:]))
    unspaced = "|".join(sorted(long)) or "(?!)"
    return re.compile(
        rf"(?:{marks}|{joins})[^\S\n]*{sequel}|{unspaced}"
        rf"|(?:{marks}|{joins}|{sequel})[^\S\n]*(?:{grammar.any('openers')}\s+)?"
        rf"{command}(?:\s|(?<=[\u2e80-\ud7ff]))",
        re.IGNORECASE,
    )


def _is_phrase(slot: Slot, text: str, grammar: Grammar) -> bool:
    if len(text.split()) > _LONGEST_PHRASE or lexicon.conditions(text.partition(" ")[2]):
        return False
    if re.search("[,，、:：]", text) and not re.search("[,，、:：]", slot.example):
        return False
    # An item is checked against the screen, so it may be "Salt and Pepper". Others are typed.
    qualifiers = grammar.listed("links", "joiners", "asides") - grammar.listed("links.of")
    return slot.kind == "item" or qualifiers.isdisjoint(text.split()[1:-1])
