"""Explain text that was copied from a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from magnet.device import Element, Screen
from magnet.device.page.text import clean, mentions
from magnet.memory.workflows.steps import Beside, Choice, Every, Fixed, Nth, Only, Read, Unproved
from magnet.policies.learning.claims import Claims
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.picks import FIRST, SUPERLATIVE, Picker
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.locate import peers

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


def read_of(source: Source, name: str, shown: Shown, claims: Claims) -> Draft:
    scrolls = source.screen.page.lists.scroller(
        source.element
    ) or source.screen.page.lists.is_listed(source.element)
    step = Read(
        name=name,
        package=source.screen.package,
        target="",
        choices=tuple(_choices(source, Picker(claims, source.screen, source.element))),
        before=source.before,
        after=source.after,
        separator=source.separator or ", ",
        scrolls="down" if scrolls else None,
    )
    return Draft(step, source.screen, source.element, shown)


def _choices(source: Source, picker: Picker) -> Iterator[Choice]:
    screen, element = source.screen, source.element
    if source.separator:
        yield Every()
    elif chosen := picker.beside() or picker.nth():
        yield chosen
    elif element.editable and picker.finds(Fixed()):
        yield Fixed()
    elif picker.finds(Only()):
        yield from (Only(), Every()) if screen.page.lists.is_listed(element) else (Only(),)
    else:
        yield Unproved()  # a second demonstration must show that it is this row, or this place
        row = screen.page.lists.row_mates(element, picker.alike)
        captions = (Beside(value=(text.rstrip(":："),)) for e in row for text in e.labels)
        guesses: tuple[Choice, ...] = (*captions, FIRST)
        yield from (guess for guess in guesses if picker.finds(guess))
        if picker.finds(FIRST) and not SUPERLATIVE.search(picker.claims.goal):
            yield Nth(value=(str(-len(picker.alike)),))  # the same row, while the list is as long


def _column(steps: Sequence[Shown], source: Source, claims: Claims) -> list[str]:
    picker = Picker(claims, source.screen, source.element)
    screens = (*steps[source.at].passed, steps[source.at].before)
    if len(screens) == 1:
        return [element.text.strip() for element in picker.alike]
    return list({e.text.strip() for screen in screens for e in peers(screen, picker.target)})
