"""The calls that look at the page: `read`, `rows`, `shows`, `expect` and `expect_not`."""

from dataclasses import dataclass, replace

from magnet.device import Screen
from magnet.device.page.text import clean, fold, mentions
from magnet.memory import Target
from magnet.policies.recall import rows
from magnet.policies.recall.calls import Aim, Call, Row
from magnet.policies.recall.duplicates import Census
from magnet.policies.recall.locate import Found, Missing
from magnet.policies.recall.named import named, text_to_read
from magnet.policies.recall.probe import Attempts
from magnet.policies.recall.progress import Halt, Move, Progress
from magnet.policies.recall.recovery import Recovery
from magnet.policies.recall.scrolling import scroll_on

_LOST_EMOJI = ".."  # Three dots may be an ellipsis, or an emoji and a full stop.
_SHOWN_INSTEAD = 6

Next = Move | Halt | Progress
"""A `Progress` says that a call needed no action."""


@dataclass(frozen=True)
class Reader:
    screen: Screen
    recovery: Recovery

    def read(self, progress: Progress, call: Call, found: Found | Missing) -> Next:
        if isinstance(found, Missing) and found.final:
            return Halt(found.reason)
        element = found.element if isinstance(found, Found) else None
        text = text_to_read(self.screen, element, call.aim or Aim()) if element else None
        if text is not None and any(call.between):
            text = _between(clean(text), *call.between)
        is_empty_field = element and element.editable and text == "" and not call.is_remembered
        if not text and not is_empty_field:
            return self.recovery.seek(progress, call, "the text to read is not on the screen")
        return _unless_garbled([text or ""]) or progress.answered(text)

    def rows(self, progress: Progress, call: Call, target: Target | None) -> Next:
        """Behind a pop-up or after a redesign there may be no list, which is not an empty one."""
        if move := self.recovery.clear(progress):
            return move
        name, census = call.aim.name if call.aim else "", progress.censuses.get("rows", Census())
        view = rows.in_view(self.screen, target, name)
        if view is None and "rows" not in progress.censuses:
            return self.recovery.seek(progress, call, "there are no rows")
        lists = self.screen.page.lists
        scroller = next(filter(None, (lists.scroller(element) for _, element in view or ())), None)
        if scroller is None and "rows" in progress.censuses:
            scroller = next((e for e in self.screen.page.elements if e.scrollable), None)
        probe, attempts = None, progress.attempts
        if scroller:
            census, attempts, probe = census.further(self.screen, scroller, attempts)
        if probe:
            during = replace(
                progress, censuses={**progress.censuses, "rows": census}, attempts=attempts
            )
            return self.recovery.probe(during, probe, "read the whole list")
        screens = census.screens or (self.screen,)
        listed = rows.whole_list(rows.in_view(screen, target, name) for screen in screens)
        if listed is None:
            return Halt("rows that are alike in every word cannot be counted as they scroll by")
        if call.value is not None:
            cells = [(row, rows.cell_showing(row, call.value)) for row in listed]
            listed = [row for row, place in cells if place is not None]
            if not listed:
                return Halt(f"no row shows “{call.value}”")
            shown = call.cue.pick.line
            if shown is not None and any(place not in (None, shown) for _, place in cells):
                return Halt(f"a row shows “{call.value}” in another place than was demonstrated")
        rest = {key: kept for key, kept in progress.censuses.items() if key != "rows"}
        return replace(progress, censuses=rest).answered(listed)

    def shows(self, progress: Progress, call: Call) -> Next:
        return self.recovery.clear(progress) or progress.answered(self._is_shown(call))

    def expect(self, progress: Progress, call: Call) -> Next:
        """A check that a person or the goal asked for fails the run. A learned guard stops it."""
        wanted, page = call.verb == "expect", self.screen.page
        if not call.is_remembered and (move := self.recovery.clear(progress)):
            return move
        is_shown = self._is_shown(call)
        looks_further = not (is_shown or call.is_remembered or progress.helped)
        looks_further = looks_further and self.recovery.reach.seeks(call)
        if looks_further and (probe := scroll_on(self.screen, progress.attempts, ["down", "up"])):
            return self.recovery.probe(progress, probe, f"look for “{call.value}”")
        if is_shown == wanted:
            return replace(progress.past(), attempts=Attempts())
        problem = f"the screen {'does not show' if wanted else 'shows'} “{call.value}”"
        if wanted and not call.is_remembered:
            instead = self._beside(call) or list(page.texts)[:_SHOWN_INSTEAD]
            problem += f", but {', '.join(f'“{text}”' for text in instead) or 'nothing'}"
        waited = self.recovery.wait(progress, problem)
        return (
            replace(waited, failed=not call.is_remembered) if isinstance(waited, Halt) else waited
        )

    def _is_shown(self, call: Call) -> bool:
        """What was just typed proves nothing, so only a guard looks into fields."""
        page = self.screen.page
        if call.aim and call.aim.beside:
            return any(mentions(fold(text), fold(call.value)) for text in self._beside(call))
        return bool(
            page.showing(call.value) or (call.is_remembered and page.fields_holding(call.value))
        )

    def _beside(self, call: Call) -> list[str]:
        aims = (Aim(name=caption, wanted="text") for caption in (call.aim or Aim()).beside)
        return [text_to_read(self.screen, e, aim) for aim in aims for e in named(self.screen, aim)]


def _between(text: str, before: str, after: str) -> str:
    is_framed = text.startswith(before) and text.endswith(after)
    return text.removeprefix(before).removesuffix(after) if is_framed else ""


def passes_on_garbled_row(progress: Progress, call: Call) -> Halt | None:
    """A row that has lost an emoji can still be tapped, but its text is not to be passed on."""
    text = call.value if call.verb in ("fill", "answer") else None
    if not text or text in progress.values:
        return None
    lists = (answer for answer in progress.answers if isinstance(answer, list))
    said = [t for listed in lists for row in listed if isinstance(row, Row) for t in row.texts]
    return _unless_garbled(said) and _unless_garbled([text])


def _unless_garbled(texts: list[str]) -> Halt | None:
    if any(_LOST_EMOJI in text for text in texts):
        return Halt("the text may hold an emoji, which the phone reports as two dots")
    return None
