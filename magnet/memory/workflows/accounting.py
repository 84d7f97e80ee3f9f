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


def why_review(
    pattern: Pattern, seen: Iterable[str], *, is_final: bool, names_object: bool, answers: bool
) -> str | None:
    """None where every word is accounted for.

    `seen` are the texts that bear words out: what was touched, and what the app said of itself,
    but not the user's rows. `is_final` says that a call cannot be undone, and `names_object` that
    what it falls on is picked or typed by a parameter, which one noun may then describe.
    """
    text = "".join(part if isinstance(part, str) else f" {_VALUE} " for part in pattern)
    sentences = [s for s in _SENTENCE.split(text) if not (answers and lexicon.speaks_of_answer(s))]
    known = _Known(seen)
    conditions = [word for s in sentences for word in lexicon.conditions(s) if not known.has(word)]
    if conditions:
        return f"no step tests the goal's “{conditions[0]}”"
    if not is_final:
        return None
    runs = (run for sentence in sentences for run in _unknown(sentence, known))
    strange = [" ".join(run) for run in runs if len(run) > names_object or lexicon.narrows(run[0])]
    if not strange:
        return None
    listed = ", ".join(f"“{run}”" for run in dict.fromkeys(strange))
    return f"it cannot be undone, and no step accounts for the goal's {listed}"


class _Known:
    def __init__(self, seen: Iterable[str]) -> None:
        texts = set(seen)
        self._joined = " ".join(" ".join(words(text)) for text in texts)
        self._stems = {word[:_STEM] for text in texts for word in words(text)}
        self._concepts = {concept for text in texts for concept in lexicon.concepts(text)}

    def has(self, phrase: str) -> bool:
        said = words(phrase)
        is_shown = f" {' '.join(said)} " in f" {self._joined} "
        is_inflected = len(said) == 1 and len(said[0]) >= _STEM and said[0][:_STEM] in self._stems
        return is_shown or is_inflected

    def means(self, word: str) -> bool:
        return self.has(word) or lexicon.concepts(word) <= self._concepts


def _unknown(sentence: str, known: _Known) -> Iterator[list[str]]:
    """Each run of words that nothing accounts for. Without spaces, a run is one word.

    A sentence's first word is its verb, which only names what was shown.
    """
    verb = words(sentence.partition(_VALUE)[0])[:1]
    for stretch in sentence.split(_VALUE):
        for said in lexicon.without_fillers(stretch):
            run: list[str] = []
            for word in (*said, ""):
                is_vague = (lexicon.is_common(word) or word in verb) and not lexicon.narrows(word)
                if word and not (known.means(word) or is_vague):
                    run.append(word)
                elif run:
                    yield ["".join(run)] if all(len(each) == 1 for each in run) else run
                    run = []
