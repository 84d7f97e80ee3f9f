"""Explain text that was copied from a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

from magnet.device import Element, Screen
from magnet.device.page.text import clean, mentions
from magnet.memory import lexicon
from magnet.memory.workflows.cues import Cue, Pick
from magnet.memory.workflows.pattern import squash
from magnet.policies.learning.claims import Claims
from magnet.policies.learning.draft import FIRST, FIXED, ONLY, Draft, PickRule
from magnet.policies.learning.picks import Picker
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.similar import similar_controls

EVERY_ROW = PickRule(Pick(by="role"), row=True)
_SEPARATORS = (", ", ",", "\n", "; ")


@dataclass(frozen=True)
class Source:
    """Where a text stood: on the screen before step `at`."""

    at: int
    screen: Screen
    element: Element
    text: str
    before: str = ""
    after: str = ""
    separator: str | None = None


def sources(steps: Sequence[Shown], upto: int) -> Iterator[Source]:
    """Every text on the screens so far that the user did not type, the latest screen first."""
    typed = {step.action.text for step in steps[:upto]}
    for at in range(upto, -1, -1):
        for screen in (steps[at].before, *steps[at].passed):
            for element in screen.page.elements:
                text = element.value if element.editable else element.text.strip()
                if text and text not in typed and not element.password:
                    yield Source(at, screen, element, text)


def whole_source(steps: Sequence[Shown], upto: int, text: str, claims: Claims) -> Source | None:
    """The element that showed the text, the list that did, or else a label that ended in it."""
    seen = list(sources(steps, upto))
    if exact := next((source for source in seen if source.text == text), None):
        return exact
    for separator in _SEPARATORS:
        parts = text.split(separator)
        for source in seen if len(parts) > 1 else ():
            if source.text in parts and sorted(_column(steps, source, claims)) == sorted(parts):
                return Source(source.at, source.screen, source.element, text, separator=separator)
    for source in seen if len(text) > 3 else ():
        before, _, after = clean(source.text).partition(text)
        if before.rstrip().endswith((":", "：", " is")) and mentions(source.text, text):
            return Source(source.at, source.screen, source.element, text, before, after)
    return None


def is_in_pieces(text: str, screen: Screen) -> bool:
    """Whether neighbouring labels spell the text, as the boxes of a code do."""
    labels = [squash(e.text) for e in screen.page.elements if e.text and not e.editable]
    runs = (accumulate(labels[start : start + len(text)]) for start in range(len(labels)))
    return any(squash(text) in islice(run, 1, None) for run in runs)


def read_of(source: Source, name: str, shown: Shown, claims: Claims) -> Draft:
    lists, picker = source.screen.page.lists, Picker(claims, source.screen, source.element)
    scrolls = lists.scroller(source.element) or lists.is_listed(source.element)
    readings, unproved = _readings(source, picker)
    return Draft(
        "read",
        Cue(verb="read", package=source.screen.package, scrolls="down" if scrolls else None),
        source.screen,
        source.element,
        shown,
        readings,
        unproved=unproved,
        into=name,
        between=(source.before, source.after),
        separator=source.separator,
    )


def _readings(source: Source, picker: Picker) -> tuple[tuple[PickRule, ...], bool]:
    """With whether a second demonstration must show that it is this row, or this place."""
    if source.separator:
        return (EVERY_ROW,), False
    if chosen := picker.beside() or picker.nth():
        return (chosen,), False
    if source.element.editable and picker.finds(FIXED):
        return (FIXED,), False
    if picker.finds(ONLY):
        is_listed = source.screen.page.lists.is_listed(source.element)
        return (ONLY, EVERY_ROW) if is_listed else (ONLY,), False
    labels = (text.rstrip(":：") for mate in picker.mates for text in mate.labels)
    guesses = [PickRule(ONLY.pick, beside=((label,),)) for label in labels]
    if not lexicon.means_first(picker.claims.goal):  # the same row, while the list is as long
        guesses.append(FIRST._replace(pick=Pick(by="role", count=len(picker.alike))))
    return tuple(filter(picker.finds, (*guesses, FIRST))), True


def _column(steps: Sequence[Shown], source: Source, claims: Claims) -> list[str]:
    picker = Picker(claims, source.screen, source.element)
    screens = (*steps[source.at].passed, steps[source.at].before)
    if len(screens) == 1:
        return [element.text.strip() for element in picker.alike]
    return list(
        {e.text.strip() for screen in screens for e in similar_controls(screen, picker.target)}
    )
