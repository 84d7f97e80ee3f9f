"""Explain text that was copied from a screen."""

from collections import defaultdict
from collections.abc import Sequence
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


class Seen:
    """The texts on a trajectory's screens. Each screen is read once, when it is first asked of."""

    def __init__(self, steps: Sequence[Shown]) -> None:
        self._steps, self._read = steps, 0
        self._places: dict[str, list[tuple[int, int, Screen, Element]]] = defaultdict(list)
        self._cleaned: dict[str, str] = {}

    def sources(self, upto: int, text: str) -> list[Source]:
        """The texts so far that hold this one or are part of it, the latest screen first. What
        the user typed is left out."""
        while self._read <= upto:
            self._add(self._read)
            self._read += 1
        typed = {step.action.text for step in self._steps[:upto]}
        akin = [one for one, cleaned in self._cleaned.items() if one in text or text in cleaned]
        found = {
            (-at, turn): Source(at, screen, element, one)
            for one in akin
            if one not in typed
            for at, turn, screen, element in self._places[one]
            if at <= upto
        }
        return [found[place] for place in sorted(found)]

    def _add(self, at: int) -> None:
        screens = (self._steps[at].before, *self._steps[at].passed)
        shown = ((screen, element) for screen in screens for element in screen.page.elements)
        for turn, (screen, element) in enumerate(shown):
            text = element.value if element.editable else element.text.strip()
            if text and not element.password:
                if text not in self._cleaned:
                    self._cleaned[text] = text if (cleaned := clean(text)) == text else cleaned
                self._places[text].append((at, turn, screen, element))


def whole_source(
    steps: Sequence[Shown], seen: Sequence[Source], text: str, claims: Claims
) -> Source | None:
    """The element that showed the text, the list that did, or else a label that ended in it."""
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
    whole = squash(text)
    starts = (at for at, label in enumerate(labels) if whole.startswith(label))
    runs = (accumulate(labels[start : start + len(text)]) for start in starts)
    return any(whole in islice(run, 1, None) for run in runs)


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
