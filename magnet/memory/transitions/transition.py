"""What an action did on a screen before."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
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

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SIDE = 480
SAME_SHARE = 0.6
PLACEHOLDER = re.compile(r"⟦(\d+(?:\.\d)?)⟧")
WORD = re.compile(r"[^\s.@]+")

_LOOK_BACK = 8
_SHORTEST_EXCERPT = 12
_SHORTEST_RECASED = 4
_PHONE_DIGITS = 7
_PHONE = re.compile(rf"\+?\d{{{_PHONE_DIGITS},}}")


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
        held, derived = earlier.held_with(before), _derived(was + became, values)
        implied = (*_carried(was, became), *_offered(held, values), *derived)
        known = (*values, *dict.fromkeys(text for text in implied if text not in values))
        old, new = labels(before, values), labels(after, values)

        echoes = (*derived, *(p for v in values for p in _parts(v)))
        private = (*values, *(text for text in echoes if not lexicon.is_common(text)))

        def is_value(text: str) -> bool:
            return with_placeholders(text, private) != text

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
    return tuple(
        dict.fromkeys(with_placeholders(text, values)[:MAX_LABEL_LENGTH] for text in texts)
    )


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
    if text in values and text.strip():
        return f"⟦{values.index(text)}⟧"
    present = {value for value in values if value in text}
    if len(digits := re.sub(r"\D", "", text)) >= _PHONE_DIGITS:
        present.update(v for v in values if v.lstrip("+") in digits and _PHONE.fullmatch(v))
    known = sorted(filter(str.strip, present), key=lambda v: (-len(v), v))
    if not known:
        return text
    choices = "|".join(f"({_spellings(value)})" for value in known)
    edge = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return re.sub(
        f"{edge}(?:{choices}){edge}",
        lambda found: f"⟦{values.index(known[(found.lastindex or 0) - 1])}⟧",
        text,
    )


def _templated(said: Iterable[ScreenText], values: Sequence[str]) -> tuple[ScreenText, ...]:
    """A line may also be one part of a value."""
    whole = set(values)
    words = {
        word: f"⟦{number}.{place}⟧"
        for number, value in enumerate(values)
        for place, word in enumerate(_parts(value))
        if word not in whole
    }
    return tuple(
        ScreenText(
            role,
            text
            if role.startswith("switch=")
            else words.get(text) or with_placeholders(text, values),
        )
        for role, text in said
    )


@lru_cache(maxsize=4096)
def _parts(value: str) -> tuple[str, ...]:
    """The words of a short value, such as a first name or a file's stem."""
    parts = WORD.findall(value)
    return tuple(parts) if 2 <= len(parts) <= 3 else ()


def _carried(before: Sequence[ScreenText], after: Sequence[ScreenText]) -> list[str]:
    """What a form took over from the page before it, which is data though no goal named it."""
    fields = [line.words for line in after if line.role.startswith("field=") and line not in before]
    texts = (re.sub(r"[ ().-]", "", t) if re.fullmatch(r"[+\d ().-]+", t) else t for t in fields)
    return [t for t in texts if any(with_placeholders(line.words, [t]) == "⟦0⟧" for line in before)]


def _offered(held: Sequence[ScreenText], values: Sequence[str]) -> list[str]:
    """What a form offered and nobody changed, as another episode may. A digit says too little."""
    return [
        words for _, words in held if len(words) > 2 and with_placeholders(words, values) == words
    ]


def _derived(said: Sequence[ScreenText], values: Sequence[str]) -> list[str]:
    """A value in another case, or an excerpt of one. Each is that day's, so it needs a placeholder
    too."""
    found: list[str] = []
    every_value = "\n".join(" ".join(value.split()) for value in values).casefold()
    all_said = "\n".join(words for _, words in said).casefold()
    shown = [value for value in values if value.casefold() in all_said]
    for _, words in said:
        excerpt = words.strip(" .…").casefold()
        may_be_cut = len(excerpt) >= _SHORTEST_EXCERPT and excerpt in every_value
        for value in values if may_be_cut else shown:
            if len(excerpt) >= _SHORTEST_EXCERPT and excerpt in " ".join(value.split()).casefold():
                found += [words] if with_placeholders(words, values) == words else []
            elif len(value) >= _SHORTEST_RECASED and value.casefold() in words.casefold():
                found += re.findall(rf"(?<!\w){re.escape(value)}(?!\w)", words, re.IGNORECASE)
    return found


def _spellings(value: str) -> str:
    """Apps put spaces, dashes and brackets into a phone number."""
    if _PHONE.fullmatch(value):
        return r"\(?" + r"[ ().-]{0,2}".join(map(re.escape, value))
    return re.escape(value)


def _overlap(first: Iterable[str], second: Iterable[str]) -> float:
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 1.0


def thumbnail(image: Image) -> bytes:
    """A small JPEG."""
    return to_jpeg(image.reduce(-(-max(image.size) // PICTURE_SIDE)), quality=70)
