"""The words of goals that bear on what a workflow must do, in any language of the lexicon."""

from collections.abc import Iterator

from magnet.device.page.text import words
from magnet.memory.lexicon.files import languages, written_like
from magnet.memory.lexicon.phrases import Found, Words


def is_filler(word: str) -> bool:
    """Whether a goal would ask for the same without this word."""
    return not any(without_fillers(word))


def without_fillers(text: str) -> Iterator[Words]:
    """The stretches of a goal's words that lie between its fillers."""
    said, at = words(text), 0
    for found in sorted(_found("goals.fillers", text)):
        if found.start > at:
            yield said[at : found.start]
        at = max(at, found.end)
    if said[at:]:
        yield said[at:]


def conditions(text: str) -> list[str]:
    """The words that make a step depend on something, or ask for a check: "if", "make sure"."""
    return [
        found.meaning
        for name in ("conditions", "checks")
        for found in _found(f"goals.{name}", text)
    ]


def goal_phrases(name: str) -> list[str]:
    """One of the lists under `goals`, in every language, the longest first."""
    listed = {phrase for one in languages().values() for phrase in one.listed(f"goals.{name}")}
    return sorted(listed, key=lambda phrase: (-len(phrase), phrase))


def narrows(word: str) -> bool:
    """Whether it picks some things out of many: "old", "unread", "largest"."""
    return bool(_found("goals.qualifiers", word) or _found("goals.superlatives", word))


def means_all(text: str) -> bool:
    return bool(_found("goals.all", text))


def means_first(text: str) -> bool:
    """Whether it asks for what a sorted list would begin with: "the newest"."""
    return bool(_found("goals.superlatives", text))


def speaks_of_answer(text: str) -> bool:
    """Whether a sentence says how to word the answer."""
    return bool(_found("goals.answers", text))


def state_of(text: str) -> bool | None:
    """True for "on", "enable" or "yes", False for their opposites, and None for other words."""
    for state, names in ((True, ("on", "enables")), (False, ("off", "disables"))):
        lists = (language[f"goals.{name}"] for language in written_like(text) for name in names)
        if any(listed.whole(words(text)) for listed in lists):
            return state
    return None


def _found(name: str, text: str) -> list[Found]:
    return [found for one in written_like(text) for found in one[name].within(words(text))]
