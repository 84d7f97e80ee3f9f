"""What cannot be taken back, judged by how each language words a command."""

from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

import regex

from magnet.device.page.text import fold, words
from magnet.memory.lexicon.files import languages, written_like
from magnet.memory.lexicon.language import Language
from magnet.memory.lexicon.meanings import Irreversible
from magnet.memory.lexicon.phrases import Found, Words

_BREAK = regex.compile(r"[,;:!?|&+/()\[\]•·、。]|\.(?!\w)|\s-\s")


@lru_cache(maxsize=8192)
def irreversible(label: str) -> Irreversible | None:
    """What a control with this label does that cannot be taken back, or None.

    Commands count: "Move to bin", "Save and send", "Confirm payment", "Konto löschen". Names of
    places and denials do not: "Call history", "Recently deleted", "Don't allow". A label may be
    of any length, or an id as words ("btn delete"). "OK" is None: ask `warns_of` about its dialog.
    """
    return _gravest(label, is_prose=False)


@lru_cache(maxsize=1024)
def warns_of(text: str) -> Irreversible | None:
    """What running text, such as a dialog's question, says is about to happen for good.

    "Delete 3 notes?" and "Your card will be charged" do; "Date format" does not. Join several
    texts with " | " or line breaks.
    """
    return _gravest(text, is_prose=True)


def _gravest(text: str, *, is_prose: bool) -> Irreversible | None:
    parts = [words(part) for line in text.splitlines() for part in _BREAK.split(fold(line))]
    effects: set[str] = set()
    for language in written_like(text):
        is_plausible = language.may_have_said(words(text))
        for said in parts:
            if is_plausible or _opens_with_a_verb_of(language, said):
                for clause in _clauses(said, language):
                    effects.update(_commanded(clause, language, is_prose=is_prose))
            if is_plausible and is_prose:
                effects.update(found.meaning for found in language["warnings"].within(said))
    return next((effect for effect in get_args(Irreversible) if effect in effects), None)


def _opens_with_a_verb_of(language: Language, said: Words) -> bool:
    """Of a word that is English too: "Commander un taxi" is French, and "Poster size" may be."""
    if len(said) > 1 and not language.verbs.at(said, 0):
        return False
    english = languages()["en"]
    is_english = english.may_have_said(said[1:]) or english["grammar.places"].close(said[1:])
    return not is_english or language["grammar.fillers"].at(said, 1) is not None


def _clauses(said: Words, language: Language) -> Iterator[Words]:
    start = 0
    for joiner in language["grammar.joiners"].within(said):
        yield said[start : joiner.start]
        start = joiner.end
    yield said[start:]


def _commanded(clause: Words, language: Language, *, is_prose: bool) -> Iterator[str]:
    for verb in language.verbs.within(clause):
        if not verb.meaning or (not is_prose and _is_withheld(clause, verb, language)):
            continue
        acts = _acts(clause, verb, language) and not _clears_the_view(clause, verb, language)
        if acts or _is_carried_out(clause, verb, language):
            yield verb.meaning
    for noun in language["nouns"].within(clause):
        is_alone = noun.end - noun.start == len(clause) and not is_prose
        is_meant = is_alone or _is_carried_out(clause, noun, language)
        if is_meant and (is_prose or not _is_withheld(clause, noun, language)):
            yield noun.meaning


def _is_withheld(clause: Words, verb: Found, language: Language) -> bool:
    """Labels such as "Don't send" and "Ask before you send" name a deed and do not do it.

    Where languages share the verb, either's denial holds: "No permitir", "Não permitir".
    """
    deed = clause[verb.start : verb.end]
    sharers = (one for one in written_like(deed[0]) if one.verbs.whole(deed))
    return any(_is_withheld_in(one, clause, verb) for one in (language, *sharers))


def _is_withheld_in(language: Language, clause: Words, verb: Found) -> bool:
    before, after = clause[: verb.start], clause[verb.end :]
    denials, conditions = language["grammar.denials"], language["grammar.conditions"]
    if language.verb == "last":
        return denials.occur(after)
    if language.verb == "first":
        return denials.occur(before) or conditions.occur(before)
    # Farther off, a denial may be the object's: "Nicht gelesene Nachrichten löschen".
    return denials.close(before) or conditions.close(before) or denials.whole(after)


def _acts(clause: Words, verb: Found, language: Language) -> bool:
    """Whether the word is a verb here. One that is also a noun must stand where verbs do."""
    before, after = clause[: verb.start], clause[verb.end :]
    if language.verb == "last":
        is_last = not language.letter.search("".join(after))
        return is_last or language["grammar.endings"].at(after, 0) is not None
    if language["grammar.noun_endings"].whole(after):
        return False
    if not language["grammar.also_nouns"].whole(clause[verb.start : verb.end]):
        return True
    if language["grammar.places"].close(after) and not language["grammar.fillers"].at(after, 0):
        return False
    if language.verb == "anywhere":
        return True
    leads = not before or language["grammar.lead_ins"].close(before)
    return leads and not _goes_on_in_another(language, after)


def _goes_on_in_another(language: Language, rest: Words) -> bool:
    """The first word of "Format de l'heure" is no English command."""
    if language["grammar.fillers"].at(rest, 0):
        return False
    others = (one for one in written_like(" ".join(rest)) if one.verb == "first")
    return any(one["grammar.fillers"].at(rest, 0) and one.may_have_said(rest) for one in others)


def _is_carried_out(clause: Words, deed: Found, language: Language) -> bool:
    """Whether another verb does the deed, as in "Confirm payment"."""
    before, after = clause[: deed.start], clause[deed.end :]
    carriers = language["grammar.carriers"]
    is_carried = (language.verb != "last" and carriers.occur(before)) or (
        language.verb != "first" and carriers.occur(after)
    )
    places = language["grammar.places"]
    return is_carried and not places.occur(after) and not places.occur(before)


def _clears_the_view(clause: Words, verb: Found, language: Language) -> bool:
    """Labels such as "Clear search" and "Reset filters" lose nothing that was stored."""
    concept = language["concepts"].at(clause, verb.start)
    rest = language["grammar.fillers"].skip(clause[: verb.start] + clause[verb.end :])
    passing = language["grammar.passing"].at(rest, 0)
    if not concept or concept.meaning != "reset" or not passing:
        return False
    return not language["grammar.fillers"].skip(rest[passing.end :])
