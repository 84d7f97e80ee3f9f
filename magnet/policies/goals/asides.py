"""Tell a value from a value with something else said around it, such as "Work, and pin it".

Nothing marks where unquoted text ends, so the less its example looked like a sentence, the less
a new value may.
"""

import re
from functools import cache

from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.pattern import FREE_KINDS, Slot
from magnet.policies.goals import moments
from magnet.policies.goals.context import Context

_WORDS_OF_A_SENTENCE = 4
_MARK = r"(?:[,;.!?(，；。！？–—]|\s-)"
_UNSPACED = r"[\u2e80-\ud7ff]"


class _Signs:
    """Small words count only in lower case, as those of a title do not say anything."""

    def __init__(self, grammar: Grammar) -> None:
        any_of = grammar.any
        joins = f"(?:{any_of('joiners', 'sequels')}|&)"
        self.order = re.compile(rf"{joins} [a-z]+ {any_of('objects')}")
        self.frame = re.compile(
            rf"(?<=.){any_of('goals.conditions', 'whens')}"
            rf"|^(?i:{any_of('denials', 'reminders')})(?:\s[a-z]|{_UNSPACED})"
            rf"|{_MARK}\s*(?:{any_of('joiners', 'asides')} )?(?i:{any_of('denials')})"
            rf"|{_MARK}\s*(?i:{any_of('closers', 'tags')})\W*$"
        )
        self.aside = re.compile(
            rf"(?<=.){any_of('asides', 'denials')}|\s{any_of('timings')} [a-z]+ing\b"
            rf"|(?<=.)(?:,|{joins}) ?(?:{any_of('commands')}(?: |(?<={_UNSPACED}))"
            rf"|[a-z]+ {any_of('objects', 'quantities')}|{any_of('quantities')} (?<!the )(?<! a ))"
        )
        self.afterthought = re.compile(
            rf"\s(?:{any_of('afterthoughts')}|(?=[A-Z]{{3}})(?i:{any_of('afterthoughts')}))\W*$"
        )
        self.timing = re.compile(rf"\s{any_of('timings')}\s")
        self.describes = re.compile(rf"{any_of('quantities', 'pronouns')}(?:\s|$)")
        self.several = re.compile(
            rf"\S+ \S+ [&+/] \S+ \S+"
            rf"|\w\w(?={_UNSPACED}|、)(?:{any_of('joiners', 'links.to')}|、)\w\w"
        )
        self.link = re.compile(any_of("links"))
        self.command = re.compile(rf"{any_of('sequels', 'commands')}\s|[a-z]+ {any_of('objects')}")
        self.question = re.compile(
            rf"[?？]|^\W*{any_of('questions')}|(?={_UNSPACED}){any_of('questions')}"
            rf"|{any_of('goals.answers')}",
            re.IGNORECASE,
        )
        self.links = grammar.listed("links", "joiners") - grammar.listed("links.by")
        self.small = grammar.listed("links", "joiners", "articles")


_signs = cache(_Signs)


def is_question(goal: str) -> bool:
    """Whether a goal wants an answer."""
    return bool(_signs(Grammar.of(goal)).question.search(goal))


def is_prose(example: str) -> bool:
    is_long = len(example.split()) >= _WORDS_OF_A_SENTENCE
    is_titled = _is_title(example, _signs(Grammar.of(example)))
    return (is_long and not is_titled) or bool(re.search(r"[.!?]\s|[.!?]$|[。！？，]", example))


def has_aside(slot: Slot, text: str, context: Context, *, set_off: bool, is_open: bool) -> bool:
    """`set_off` says that a colon, a bar or a new line leads up to the text. It `is_open` where
    no fixed word closes it, as at the goal's end."""
    signs = _signs(context.grammar)
    if slot.quoted or slot.kind not in FREE_KINDS or text == slot.example:
        return False
    if slot.kind == "item":
        return text not in context.shown and _is_more_than_a_label(slot, text, context, is_open)
    if slot.kind == "text" and set_off:
        return not is_prose(slot.example) and bool(signs.order.search(text))
    if signs.frame.search(text):
        return True
    if slot.kind == "text" and is_prose(slot.example):
        return False
    if signs.order.search(text) or signs.aside.search(text) or text.endswith(("?", "？")):
        return True
    if signs.several.search(text) and not signs.several.search(slot.example) and _is_short(slot):
        return True
    if slot.kind == "identifier" and re.search(r"\.\w+$", text):  # "my plans.txt" has a plain end
        return False
    is_phrase = " " in slot.example and not _is_title(slot.example, signs)
    if slot.kind == "text" and (is_phrase or not slot.example):  # a pack keeps no examples
        return False
    is_marked = slot.kind != "text" and text.endswith(("!", "！"))
    return is_marked or _is_described(slot, text, context)


def is_name(text: str, context: Context) -> bool:
    """Whether it is written as names are: "Bank of Oslo", and not "taxi" or "Bo at work"."""
    return not text[0].islower() and _is_title(text, _signs(context.grammar))


def is_command(item: str, example: str, context: Context) -> bool:
    """Whether an item of a list is the goal's next instruction, as in "tea and delete jam"."""
    command = _signs(context.grammar).command
    return bool(command.match(item)) and not command.match(example)


def _is_more_than_a_label(slot: Slot, text: str, context: Context, is_open: bool) -> bool:
    """The screen will refuse a wrong label, but only after the steps that lead to it."""
    signs = _signs(context.grammar)
    if not is_open:
        return False
    if signs.frame.search(text) or signs.aside.search(text) or text[-1] in "!?！？":
        return True
    blank = slot.model_copy(update={"example": ""})
    if slot.example and _is_described(blank, slot.example, context):
        return False
    return _is_described(slot, text, context, may_link=not text[0].islower())


def _is_described(slot: Slot, text: str, context: Context, *, may_link: bool = False) -> bool:
    """Whether it says more than a name would: "a taxi", "Bo at work", "Bo on Friday"."""
    signs = _signs(context.grammar)
    is_linked = not signs.links.isdisjoint(text.split()[1:-1]) and not _is_title(text, signs)
    is_loose = _dangles(text, signs) and not _dangles(slot.example, signs)
    tails = (text[link.end() :].strip() for link in signs.link.finditer(text, 1))
    return bool(
        (is_linked and not may_link)
        or is_loose
        or (text[0].isupper() and re.search(", [a-z]", text) and "," not in slot.example)
        or signs.describes.match(text)
        or signs.afterthought.search(text)
        or signs.timing.search(text)
        or any(moments.is_moment(tail, context) for tail in tails)
    )


def _is_short(slot: Slot) -> bool:
    """A name, or a few characters of a script that has neither spaces nor capitals."""
    return slot.kind == "name" or bool(re.fullmatch(rf"{_UNSPACED}{{1,4}}", slot.example))


def _dangles(text: str, signs: _Signs) -> bool:
    """As "to Ada" does, whose first word belongs to another wording of the goal."""
    words = text.split()
    return len(words) > 1 and not signs.links.isdisjoint((words[0], words[-1]))


def _is_title(text: str, signs: _Signs) -> bool:
    """As "Trip to Rome" is, and "dogs in Maps" is not."""
    return not any(word[0].islower() for word in text.split() if word not in signs.small)
