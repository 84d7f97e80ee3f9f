"""Tell a value from a value with something else said after it, such as "Work, and pin it".

Nothing marks where unquoted text ends, so the less its example looked like a sentence, the less
a new value may.
"""

import re

from magnet.memory.workflows.pattern import Slot
from magnet.policies.goals.kinds import COMMANDS

_ORDER = re.compile(r"(?:\band|\bthen|&) [a-z]+ (?:it|them)\b")
_ASIDE = re.compile(
    r"\s\(?(?:unless|if|but|except|without|then|instead|twice|please|don['’]t|do not)\b"
    r"|^(?i:do not|don['’]t|never)\s"
    r"|\s(?:before|after) [a-z]+ing\b"
    rf"|(?:,|\sand|\s&) (?:(?:{COMMANDS}) |[a-z]+ (?:it|them|the|all)\b|another )"
    r"|不要|除非|如果|但是|除了|两次"
    r"|.(?:[并且]|之?后|再)(?:删除|打开|发送|分享|保存|置顶|设|移|复制|播放|添加)"
)
_DESCRIBES = re.compile(
    r"(?:an?|the|my|all|every|each|some|another|no)\s|(?:no|every)(?:body|one)$"
)
_AFTERTHOUGHT = re.compile(
    r"\s(?:today|tomorrow|tonight|now|later|again|too|also|as well|first|asap|ASAP|quickly)$"
)
_SEVERAL = re.compile(r"\S+ \S+ [&+/] \S+ \S+|\w\w(?:[和与跟及、]|到)\w\w")
_LINKS = {"in", "into", "at", "from", "to", "with", "and", "on", "for", "as", "using", "via"}
_SMALL_WORDS = _LINKS | {"a", "an", "the", "of"}
_COMMAND = re.compile(rf"(?:then|also|{COMMANDS})\s|[a-z]+ (?:it|them)\b")
_WORDS_OF_A_SENTENCE = 4


def is_prose(example: str) -> bool:
    long = len(example.split()) >= _WORDS_OF_A_SENTENCE and not _is_title(example)
    return long or bool(re.search(r"[.!?]\s|[.!?]$|[。！？，]", example))


def has_aside(slot: Slot, text: str, *, set_off: bool) -> bool:
    """`set_off` says that a colon, a bar or a new line leads up to the text."""
    if slot.quoted or slot.kind not in ("text", "name", "identifier") or text == slot.example:
        return False
    if slot.kind == "text" and is_prose(slot.example):
        return False
    if _ORDER.search(text):
        return True
    if slot.kind == "text" and set_off:
        return False
    if _ASIDE.search(text) or " or " in text:
        return True
    if slot.kind == "name" and _AFTERTHOUGHT.search(text):
        return True
    if _SEVERAL.search(text) and not _SEVERAL.search(slot.example) and _is_short(slot):
        return True
    if slot.kind == "identifier" and re.search(r"\.\w+$", text):  # "my plans.txt" has a plain end
        return False
    is_phrase = " " in slot.example and not _is_title(slot.example)
    if slot.kind == "text" and (is_phrase or not slot.example):  # a pack keeps no examples
        return False
    linked = bool(_LINKS & set(text.split()[1:-1])) and not _is_title(text)
    return linked or bool(_DESCRIBES.match(text)) or (_dangles(text) and not _dangles(slot.example))


def is_command(item: str, example: str) -> bool:
    """Whether an item of a list is the goal's next instruction, as in "tea and delete jam"."""
    return bool(_COMMAND.match(item)) and not _COMMAND.match(example)


def _is_short(slot: Slot) -> bool:
    """A name, or a few characters of a script that has neither spaces nor capitals."""
    return slot.kind == "name" or bool(re.fullmatch(r"[\u2e80-\ud7ff]{1,4}", slot.example))


def _dangles(text: str) -> bool:
    """As "to Ada" does, whose first word belongs to another wording of the goal."""
    words = text.split()
    return len(words) > 1 and not _LINKS.isdisjoint((words[0], words[-1]))


def _is_title(text: str) -> bool:
    """As "Trip to Rome" is, and "dogs in Maps" is not."""
    return not any(word[0].islower() for word in text.split() if word not in _SMALL_WORDS)
