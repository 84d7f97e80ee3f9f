"""What an action did on a screen before."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from magnet.device import Action, Screen
from magnet.device.formats.pictures import to_jpeg
from magnet.memory import lexicon
from magnet.memory.record import Record
from magnet.memory.transitions.layout import Layout, spot_of
from magnet.memory.transitions.screen_text import (
    MAX_LABEL_LENGTH,
    MAX_LABELS,
    Earlier,
    ScreenText,
    lines,
    touched,
    touched_element,
)
from magnet.memory.transitions.values import Values, values_of

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SIDE = 480
SAME_SHARE = 0.6
PLACEHOLDER = re.compile(r"⟦(\d+(?:\.\d)?)⟧")

_LOOK_BACK = 8
_SHORTEST_EXCERPT = 12
_SHORTEST_RECASED = 4


class Transition(Record):
    """Labels are in screen order, and include what fields hold, except passwords.

    In labels, lines, the goal and the action's text, the episode's values are replaced by
    placeholders: ⟦0⟧ is the first, and ⟦0.1⟧ its second word. `picture` is a small JPEG of the
    screen afterwards. An action that `leads` only brought up another page. The lines add roles and
    switches to the labels, for predicting. `held` is what the episode's fields last held, and
    `caller` the app that was in front before this one. `lines_earlier` is the next page as it was
    left, if it comes back. The app's map is drawn from `page`, `page_after` and the `door`, which
    is the control's name.
    """

    package: str
    action: Action
    target: str | None = None
    before: tuple[str, ...] = ()
    appeared: tuple[str, ...] = ()
    vanished: tuple[str, ...] = ()
    package_after: str = ""
    picture: bytes | None = None
    leads: bool = False
    goal: str = ""
    touched: ScreenText | None = None
    lines_before: tuple[ScreenText, ...] = ()
    lines_after: tuple[ScreenText, ...] = ()
    lines_earlier: tuple[ScreenText, ...] = ()
    held: tuple[ScreenText, ...] = ()
    caller: str = ""
    page: Layout | None = None
    page_after: Layout | None = None
    door: str = ""

    @classmethod
    def of(
        cls,
        before: Screen,
        action: Action,
        after: Screen,
        target_id: str | None = None,
        values: Sequence[str] = (),
        goal: str = "",
        earlier: Earlier | Iterable[Screen] = (),
    ) -> Transition:
        was, became, control = lines(before), lines(after), touched(before, action)
        earlier = earlier if isinstance(earlier, Earlier) else Earlier(earlier)
        own = values_of(values)
        held, derived = earlier.held_with(before), _derived(was + became, own)
        implied = (*_carried(was, became), *_offered(held, own), *derived)
        known = values_of((*values, *dict.fromkeys(t for t in implied if t not in own.numbers)))
        old, new = labels(before, values), labels(after, values)
        echoes = Values(tuple(text for text in derived if not lexicon.is_common(text)))

        def is_value(text: str) -> bool:
            return any(one.replaced_in(text) != text for one in (own.with_rare_parts, echoes))

        element = touched_element(before, action)
        door = element and spot_of(before, element, is_value)
        return cls(
            package=before.package,
            action=action.model_copy(
                update={"text": action.text and with_placeholders(action.text, values)}
            ),
            target=target_id,
            before=old[:MAX_LABELS],
            appeared=_without(new, old)[:MAX_LABELS],
            vanished=_without(old, new)[:MAX_LABELS],
            package_after=after.package,
            picture=thumbnail(after.image) if after.image else None,
            goal=with_placeholders(goal, values),
            touched=control and ScreenText(control.role, with_placeholders(control.words, values)),
            lines_before=_templated(was, known),
            lines_after=_templated(became, known),
            lines_earlier=_templated(
                last_sight(became, map(lines, reversed(earlier.screens))), known
            ),
            held=tuple(line for line in _templated(held, known) if PLACEHOLDER.search(line.words)),
            caller=caller_of(before, earlier.screens),
            page=Layout.of(before, is_value),
            page_after=Layout.of(after, is_value),
            door=door.name if door else "",
        )

    @property
    def cause(self) -> str:
        """What was done to what, wherever on the screen that lay and whatever was typed."""
        action = self.action
        return f"{action.action_type} {self.target} {action.direction} {action.app_name}"

    @property
    def _switches(self) -> set[ScreenText]:
        """The switches that it moved."""
        changed = set(self.lines_after) - set(self.lines_before)
        return {line for line in changed if line.role.startswith("switch=")}

    @property
    def _controls(self) -> set[str]:
        """What it adds to the map."""
        return {name for page in (self.page, self.page_after) if page for name in page.fixed}

    def repeats(self, other: Transition) -> bool:
        """The same cause and effect, allowing for a clock that ticked or a list that grew."""
        return (
            (self.package, self.cause, self.package_after)
            == (other.package, other.cause, other.package_after)
            and self._switches == other._switches
            and self._controls <= other._controls
            and _overlap(self.before, other.before) >= SAME_SHARE
            and _overlap(self.appeared, other.appeared) >= SAME_SHARE
        )


def _without(texts: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    unwanted = set(others)
    return tuple(text for text in texts if text not in unwanted)


def labels(screen: Screen, values: Sequence[str] = ()) -> tuple[str, ...]:
    """A screen's distinct texts, as a transition holds them."""
    texts = (
        text for e in screen.page.elements if not e.password for text in (e.label, e.value) if text
    )
    replaced = map(values_of(values).replaced_in, texts)
    return tuple(dict.fromkeys(text[:MAX_LABEL_LENGTH] for text in replaced))


def last_sight(
    page: Sequence[ScreenText], latest_first: Iterable[Sequence[ScreenText]]
) -> Sequence[ScreenText]:
    """A recent page with the same controls, whatever they said."""
    recent = islice(latest_first, _LOOK_BACK)
    return next((one for one in recent if _overlap(dict(page), dict(one)) >= SAME_SHARE), ())


def caller_of(screen: Screen, earlier: Sequence[Screen]) -> str:
    return next((one.package for one in reversed(earlier) if one.package != screen.package), "")


def with_placeholders(text: str, values: Sequence[str]) -> str:
    """Replace each value by its placeholder, except inside a longer word or number."""
    return values_of(values).replaced_in(text)


def _templated(said: Iterable[ScreenText], values: Values) -> tuple[ScreenText, ...]:
    """A line may also be one part of a value."""

    def templated(role: str, text: str) -> str:
        is_state = role.startswith("switch=")
        return text if is_state else values.parts.get(text) or values.replaced_in(text)

    return tuple(ScreenText(role, templated(role, text)) for role, text in said)


def _carried(before: Sequence[ScreenText], after: Sequence[ScreenText]) -> list[str]:
    """What a form took over from the page before it, which is data though no goal named it."""
    fields = [line.words for line in after if line.role.startswith("field=") and line not in before]
    texts = (re.sub(r"[ ().-]", "", t) if re.fullmatch(r"[+\d ().-]+", t) else t for t in fields)
    alone = ((text, Values((text,))) for text in texts)
    return [t for t, one in alone if any(one.replaced_in(line.words) == "⟦0⟧" for line in before)]


def _offered(held: Sequence[ScreenText], values: Values) -> list[str]:
    """What a form offered and nobody changed, as another episode may. A digit says too little."""
    return [words for _, words in held if len(words) > 2 and values.replaced_in(words) == words]


def _derived(said: Sequence[ScreenText], values: Values) -> list[str]:
    """A value in another case, or an excerpt of one. Each is that day's, so it needs a placeholder
    too."""
    found: list[str] = []
    all_said = "\n".join(words for _, words in said).casefold()
    every_value = "\n".join(on_one_line for _, _, on_one_line in values.folded)
    shown = [forms for forms in values.folded if forms[1] in all_said]
    for _, words in said:
        excerpt, anyhow = words.strip(" .…").casefold(), words.casefold()
        may_be_cut = len(excerpt) >= _SHORTEST_EXCERPT and excerpt in every_value
        for value, folded, on_one_line in values.folded if may_be_cut else shown:
            if may_be_cut and excerpt in on_one_line:
                found += [words] if values.replaced_in(words) == words else []
            elif folded in anyhow and len(value) >= _SHORTEST_RECASED:
                found += re.findall(rf"(?<!\w){re.escape(value)}(?!\w)", words, re.IGNORECASE)
    return found


def _overlap(first: Iterable[str], second: Iterable[str]) -> float:
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 1.0


def thumbnail(image: Image) -> bytes:
    """A small JPEG."""
    return to_jpeg(image.reduce(-(-max(image.size) // PICTURE_SIDE)), quality=70)
