"""Whether a workflow does all that its wording says.

"If it is empty" and "all the junk" were true when the task was shown. Unless a call tests them, the
function does more than the goal asks for, and must wait for someone to review it.
"""

import re
from collections.abc import Iterable, Iterator

from magnet.device.page.text import words
from magnet.memory import lexicon
from magnet.memory.workflows.pattern import Pattern

_SENTENCE = re.compile(r"(?<=[.!?。！？])\s+|\n")
_VALUE = "\ue000"
_STEM = 4
_ENDING = 1  # Letters that a word may lose to an ending, as "delete" does in "deleting".


def why_review(
    pattern: Pattern,
    seen: Iterable[str],
    *,
    is_final: bool,
    names_object: bool,
    answers: bool,
    untested: Iterable[str] = (),
) -> str | None:
    """None where every word is accounted for.

    `seen` are the texts that bear words out: what was touched, and what the app said of itself.
    `untested` are those of the user's rows that were taken, which only happened to be so.
    `is_final` says that a call cannot be undone, and `names_object` that it falls on one thing that
    a parameter picks or types, which one noun may then describe.
    """
    text = "".join(part if isinstance(part, str) else f" {_VALUE} " for part in pattern)
    sentences = [s for s in _SENTENCE.split(text) if not (answers and lexicon.speaks_of_answer(s))]
    known = _Words(seen)
    conditions = [word for s in sentences for word in lexicon.conditions(s) if not known.has(word)]
    if conditions:
        return f"no step tests the goal's “{conditions[0]}”"
    if not is_final:
        return None
    of_rows = _Words(untested)
    strange = [
        " ".join(run)
        for sentence in sentences
        for run, is_noun in _unknown(sentence, known, of_rows)
        if not (names_object and is_noun)
    ]
    if not strange:
        return None
    listed = ", ".join(f"“{run}”" for run in dict.fromkeys(strange))
    return f"it cannot be undone, and no step accounts for the goal's {listed}"


class _Words:
    def __init__(self, texts: Iterable[str]) -> None:
        texts = set(texts)
        self._joined = " ".join(" ".join(words(text)) for text in texts)
        self._words = set(self._joined.split())
        self._concepts = {concept for text in texts for concept in lexicon.concepts(text)}

    def has(self, phrase: str) -> bool:
        said = " ".join(words(phrase))
        is_shown = f" {said} " in f" {self._joined} "
        return is_shown or any(_are_inflections(said, word) for word in self._words)

    def means(self, word: str) -> bool:
        return self.has(word) or lexicon.concepts(word) <= self._concepts


def _are_inflections(one: str, other: str) -> bool:
    stem = max(_STEM, min(len(one), len(other)) - _ENDING)
    return " " not in one and len(one) >= stem and one[:stem] == other[:stem]


def _unknown(sentence: str, known: _Words, of_rows: _Words) -> Iterator[tuple[list[str], bool]]:
    """Each run of words that nothing accounts for, and whether it may be a mere noun.

    A sentence's first word is its verb, which only names what was shown. Without spaces, a run is
    one word.
    """
    verb = words(sentence.partition(_VALUE)[0])[:1]

    def narrows(word: str) -> bool:
        is_spaced = len(word) > 1 or word.isascii()
        return lexicon.narrows(word) or (is_spaced and word not in verb and of_rows.has(word))

    for stretch in sentence.split(_VALUE):
        for said in lexicon.without_fillers(stretch):
            run: list[str] = []
            for word in (*said, ""):
                is_vague = (lexicon.is_common(word) or word in verb) and not narrows(word)
                if word and not (known.means(word) or is_vague):
                    run.append(word)
                elif run:
                    run = ["".join(run)] if all(len(each) == 1 for each in run) else run
                    yield run, len(run) == 1 and not narrows(run[0])
                    run = []
