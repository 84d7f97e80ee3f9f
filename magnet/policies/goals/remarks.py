"""Tell a value from a value with something else said around it, such as "Work, and pin it".

Nothing marks where unquoted text ends, so the less its example looked like a sentence, the less
a new value may.
"""

import re
from collections.abc import Iterator
from functools import cache

from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.names import is_particle
from magnet.memory.workflows.pattern import FREE_KINDS, Slot
from magnet.policies.goals import moments
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import DECORATION
from magnet.policies.goals.spelling import is_word
from magnet.policies.goals.tokens import QUOTATION, is_adverb

_WORDS_OF_A_SENTENCE = 4
_WORDS_OF_A_MOMENT = 6
_MARK = r"(?:[,;.!?(，；。！？–—]|\s-)"
_DECORATED = re.compile(rf"(?:[!！]|{DECORATION})$")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_OF_LABELS = {"odd word", "sign"}
_UNSPACED = r"[\u2e80-\ud7ff]"


class _Signs:
    """Small words count only in lower case, as those of a title do not say anything."""

    def __init__(self, grammar: Grammar) -> None:
        any_of = grammar.any
        joins = f"(?:{any_of('joiners', 'sequels')}|&)"
        self.order = re.compile(rf"{joins} [a-z]+ {any_of('objects')}")
        self.frame = re.compile(
            rf"(?<=.){any_of('goals.conditions', 'whens')}"
            rf"|^{any_of('denials')}\s"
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
        self.describes = re.compile(rf"{any_of('quantities', 'pronouns')}(?:\s|\.?$)")
        self.softens = re.compile(rf"^(?={_UNSPACED}{{2}}){any_of('closers')}")
        self.attached = re.compile(
            rf"(?={_UNSPACED}){any_of('timings', 'afterthoughts')}|\s(?i:{any_of('closers')})$"
        )
        self.several = re.compile(
            rf"\S+ \S+ [&+/] \S+ \S+"
            rf"|\w\w(?={_UNSPACED}|、)(?:{any_of('joiners', 'links.to')}|、)\w\w"
        )
        self.person = re.compile(rf"(?:^|\s)I\s|\s{any_of('pronouns', 'nothing')}")
        self.naming = re.compile(rf"\s{any_of('naming', 'saying')}\s")
        self.names = re.compile(rf"{any_of('naming')}\s*$", re.IGNORECASE)
        self.says = re.compile(rf"{any_of('saying')}\s*$", re.IGNORECASE)
        self.command = re.compile(rf"{any_of('sequels', 'commands')}\s|[a-z]+ {any_of('objects')}")
        self.question = re.compile(
            rf"[?？]|^\W*{any_of('questions')}|(?={_UNSPACED}){any_of('questions')}"
            rf"|{any_of('goals.answers')}",
            re.IGNORECASE,
        )
        self.links = grammar.listed("links", "joiners") - grammar.listed("links.by")
        self.places = grammar.listed("links.in", "links.at", "links.from", "links.with")
        self.states = grammar.listed("goals.on", "goals.off")
        self.small = grammar.listed("links", "joiners", "articles")


_signs = cache(_Signs)


def is_question(goal: str) -> bool:
    """Whether a goal wants an answer."""
    return bool(_signs(Grammar.of(goal)).question.search(goal))


def is_prose(example: str) -> bool:
    is_long = len(example.split()) >= _WORDS_OF_A_SENTENCE
    is_titled = _is_title(example, _signs(Grammar.of(example)))
    return (is_long and not is_titled) or bool(re.search(r"[.!?]\s|[.!?]$|[。！？，]", example))


def has_remark(slot: Slot, text: str, context: Context, before: str, *, is_open: bool) -> bool:
    """`before` are the words or marks that lead up to the text. It `is_open` where no fixed word
    closes it, as at the goal's end."""
    if slot.kind in ("int", "float"):
        return _may_be_grouped(text, slot.example)
    if slot.quoted or slot.kind not in FREE_KINDS or text == slot.example:
        return False
    if slot.kind == "item":
        return text not in context.shown and _is_more_than_a_label(slot, text, context, is_open)
    signs = _signs(context.grammar)
    if slot.kind == "text" and sets_off(before):
        return not is_prose(slot.example) and bool(signs.order.search(text))
    if _is_framed(slot, text, signs):
        return True
    if slot.kind == "text" and is_passage_like(slot, text, before, context, is_open=is_open):
        return is_open and _ends_in_a_time(text, context)  # It may say when to send the rest.
    if _goes_on_speaking(text, signs) or _is_several(slot, text, signs):
        return True
    if slot.kind == "identifier" and re.search(r"\.\w+$", text):  # "my plans.txt" has a plain end
        return False
    is_named = bool(signs.names.search(before))
    return (
        _has_an_attachment(slot, text, signs, is_named=is_named)
        or (slot.kind == "name" and _is_more_than_a_name(text))
        or _is_odder_than_its_example(slot, text, context, is_named=is_named)
    )


def is_passage_like(slot: Slot, text: str, before: str, context: Context, *, is_open: bool) -> bool:
    """Whether a text may be whole sentences. Packs and written functions have no example to tell
    that, so there it must follow "saying", or be too long for a title and a remark."""
    if slot.example:
        return is_prose(slot.example)
    is_long = len(text.split()) >= _WORDS_OF_A_SENTENCE * (1 + is_open)
    return (is_long and is_prose(text)) or bool(_signs(context.grammar).says.search(before))


def sets_off(words: str) -> bool:
    return bool(re.search(r"[:：|]\s*$|\n[\W\d]*$", words))


def is_name(text: str, context: Context) -> bool:
    """Whether it is written as names are: "Bank of Oslo", and not "taxi" or "Bo at work"."""
    return not text[0].islower() and _is_title(text, _signs(context.grammar))


def is_command(item: str, example: str, context: Context) -> bool:
    """Whether an item of a list is the goal's next instruction, as in "tea and delete jam"."""
    command = _signs(context.grammar).command
    return bool(command.match(item)) and not command.match(example)


def _may_be_grouped(number: str, example: str) -> bool:
    """In much of the world, "1.200" is over a thousand."""
    return bool(_GROUPED.search(number)) and not _GROUPED.search(example)


def _is_framed(slot: Slot, text: str, signs: _Signs) -> bool:
    """By a condition, a denial or a courtesy, or by quotation marks that its example lacked."""
    is_quoted = QUOTATION.match(text) and not QUOTATION.match(slot.example)
    return bool(signs.frame.search(text) or is_quoted)


def _goes_on_speaking(text: str, signs: _Signs) -> bool:
    """With another order, an aside, a question, or a name for something."""
    has_clause = signs.order.search(text) or signs.aside.search(text)
    has_lead_in = signs.naming.search(text, 1) or signs.softens.search(text)
    return bool(has_clause or has_lead_in) or text.endswith(("?", "？"))


def _is_several(slot: Slot, text: str, signs: _Signs) -> bool:
    """As "Bo Lee & Ann Wu" is, where the example was one name."""
    is_joined = signs.several.search(text) and not signs.several.search(slot.example)
    return bool(is_joined) and _is_short(slot)


def _has_an_attachment(slot: Slot, text: str, signs: _Signs, *, is_named: bool) -> bool:
    """An exclamation mark or an emoji after a name, or a small word that clings to a short one."""
    is_decorated = (is_named or slot.kind != "text") and _DECORATED.search(text)
    return bool(is_decorated or (_is_short(slot) and signs.attached.search(text, 1)))


def _is_odder_than_its_example(slot: Slot, text: str, context: Context, *, is_named: bool) -> bool:
    shown = set(_oddities(slot.example, context, is_named=False)) if slot.example else set()
    is_phrase = " " in slot.example and not _is_title(slot.example, _signs(context.grammar))
    if slot.kind == "text" and is_phrase:
        shown |= {"phrase", "place"}
    return not shown.issuperset(_oddities(text, context, is_named=is_named))


def _is_more_than_a_label(slot: Slot, text: str, context: Context, is_open: bool) -> bool:
    """The screen will refuse a wrong label, but only after the steps that lead to it."""
    signs = _signs(context.grammar)
    if not is_open:
        return False
    if signs.frame.search(text) or signs.aside.search(text) or signs.softens.search(text):
        return True
    if _DECORATED.search(text) or text.endswith(("?", "？")):
        return True
    if slot.example and set(_oddities(slot.example, context, is_named=True)) - _OF_LABELS:
        return False
    allowed = _OF_LABELS if text[0].islower() else {*_OF_LABELS, "phrase"}
    return not allowed.issuperset(_oddities(text, context, is_named=True))


def _is_more_than_a_name(text: str) -> bool:
    """Its words are all written alike, but for particles: not "Bo back", "Bo USD" or "Bo 1"."""
    said = text.split()
    if len(set(map(_shape, said))) == 1:  # the parser of names is slow to load
        return False
    own = [word for word in said if word.istitle() or not is_particle(word)]
    return len(set(map(_shape, own + said[:1] + said[-1:] * said[-1].islower()))) > 1


def _shape(word: str) -> tuple[bool, bool, bool]:
    return word[0].islower(), word.isupper() and word[1:].isalpha(), word.isdigit()


def _oddities(text: str, context: Context, *, is_named: bool) -> Iterator[str]:
    """The ways in which it says more than a word or a title would.

    A title that `is_named`, as after "called", may have any link: "Notes on Rome".
    """
    signs, said = _signs(context.grammar), text.split()
    if signs.describes.match(text) or signs.person.search(text):
        yield "someone or something"  # "a taxi", "socks for him"
    if _dangles(text, signs):
        yield "loose link"
    if not signs.links.isdisjoint(said[1:-1]) and not _is_title(text, signs):
        yield "phrase"  # "Bo at work"
    elif not (is_named or signs.places.isdisjoint(said[1:-1])):
        yield "place"  # "Yesterday on Spotify"
    if re.search(", (?:[a-z]|I )", text):
        yield "clause"
    if signs.timing.search(text) or _ends_in_a_time(text, context):
        yield "time"
    if said[1:] and not all(any(map(str.isalnum, word)) for word in (said[0], said[-1])):
        yield "sign"  # "Bo $"
    plain = [word for word in said[1:] if word.islower() and word.isalpha()]
    is_mixed = sum(word[0].isupper() for word in said) > 1 and any(
        word not in signs.small and (word == said[-1] or not is_particle(word)) for word in plain
    )
    if is_mixed or (said[-1] in plain and not _may_end_a_title(said[-1], context.grammar)):
        yield "odd word"  # "Union Square mate"


def _ends_in_a_time(text: str, context: Context) -> bool:
    said = text.rstrip(".!").split()
    tails = (" ".join(said[at:]) for at in range(len(said))[1:][-_WORDS_OF_A_MOMENT:])
    is_afterthought = bool(_signs(context.grammar).afterthought.search(text))
    return is_afterthought or any(moments.is_moment(tail, context) for tail in tails)


def _may_end_a_title(word: str, grammar: Grammar) -> bool:
    """Not an adverb, nor a word that is mistyped or cut down as "tmrw" is."""
    is_cut = word.isascii() and not re.search("[aeiouy]", word)
    return is_word(word, grammar) and not (is_cut or is_adverb(word, grammar))


def _is_short(slot: Slot) -> bool:
    """A name, or a few characters of a script that has neither spaces nor capitals."""
    return slot.kind == "name" or bool(re.fullmatch(rf"{_UNSPACED}{{1,4}}", slot.example))


def _dangles(text: str, signs: _Signs) -> bool:
    """As "to Ada" does, whose first word belongs to another wording of the goal."""
    words = text.split()
    is_linked = not signs.links.isdisjoint((*words[:1], *words[-1:]))
    return len(words) > 1 and (is_linked or words[0] in signs.states)


def _is_title(text: str, signs: _Signs) -> bool:
    """As "Trip to Rome" is, and "dogs in Maps" is not."""
    return not any(word[0].islower() for word in text.split() if word not in signs.small)
