"""Work out the next screen from a remembered transition, and put it into words.

A remembered screen also shows the data of its day. So a list that held a value, or that differed
between memories, takes its rows from this episode's last sight of that page, or has none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from magnet.device.page.text import mentions
from magnet.memory.transitions.screen_text import ScreenText, by_role, is_state
from magnet.memory.transitions.transition import PLACEHOLDER, Transition, last_sight
from magnet.policies.lookahead.likeness import SAME_PAGE, likeness, list_roles
from magnet.policies.lookahead.placeholders import Values, fill
from magnet.policies.planner.asking import quoted
from magnet.policies.recall.labels import is_details

_LISTED = 16
_SHORT_LIST = 3
_WITH_ENDING = re.compile(r"⟦[\d.]+⟧\.[A-Za-z0-9]+")

Lines = tuple[ScreenText, ...]


@dataclass(frozen=True)
class NextScreen:
    """`earlier` are the episode's screens, and `others` further memories of the same act.

    `values` are borne out by the episode, while `named` are merely in its goal.
    `handled` is what the episode typed or touched, and `entry` what this action leaves in a field.
    """

    transition: Transition
    values: Values
    named: Values
    goal: str
    now: Lines
    earlier: tuple[Lines, ...] = ()
    others: tuple[Transition, ...] = ()
    handled: tuple[str, ...] = ()
    entry: ScreenText | None = None

    @cached_property
    def lines(self) -> Lines:
        was, became, now = map(by_role, (self._before, self._after, self.now))
        left = {} if self._is_alike else by_role(self.transition.lines_earlier)
        seen = by_role(last_sight(self._after, reversed(self.earlier)))
        roles = {role: now[role] for role in now if self._stays and role not in was}
        for role, texts in became.items():
            if role in now and (role in self._kept or (self._stays and texts == was.get(role))):
                gone = self._filled([text for text in was[role] if text not in texts])
                new = self._sure(role, [text for text in texts if text not in was[role]])
                roles[role] = [*(text for text in now[role] if text not in gone), *new]
            elif role in self._data:
                roles[role] = self._rows(role, texts)
            elif role in left and role not in self._lists:
                as_left = texts == left[role] and role in seen
                roles[role] = seen[role] if as_left else self._altered(role, texts)
            else:
                roles[role] = self._sure(role, texts)
        if self.entry:
            roles[self.entry.role] = [self.entry.words]
        said = (ScreenText(role, text) for role, texts in roles.items() for text in texts if text)
        return tuple(dict.fromkeys(said))

    @cached_property
    def text(self) -> str:
        transition, facts = self.transition, []
        if transition.package_after != transition.package:
            facts.append(f"The app {quoted(transition.package_after, 80)} comes to the front.")
        if self._stays:
            facts += _listed("Appears", _without(self.lines, self.now))
            roles = {line.role for line in self.lines}
            gone = [
                line
                for line in _without(self.now, self.lines)
                if not (is_state(line.role) and line.role in roles)
            ]
            facts += _listed("Goes away", gone)
        else:
            old = [line for line in self._last_seen or self.now if line.role in self._data]
            ordered = sorted(_without(self.lines, old), key=lambda line: line.role in self._data)
            facts += _listed("Another page shows", ordered) or ["Another page opens."]
            facts += _listed("No longer in its list", self._dropped)
            if set(old) & set(self.lines):
                facts.append("The other rows are as they were.")
        if self._data - self._kept and self._last_seen is None:
            facts.append("What else its list holds is not known.")
        return " ".join(facts) or "No text on the screen changes."

    @property
    def _before(self) -> Lines:
        return self.transition.lines_before

    @property
    def _after(self) -> Lines:
        return self.transition.lines_after

    @cached_property
    def _kept(self) -> set[str]:
        """The lists that kept most of their rows."""
        was, became = by_role(self._before), by_role(self._after)
        pairs = {role: (set(was[role]), set(became.get(role, ()))) for role in self._lists & {*was}}
        return {role for role, (old, new) in pairs.items() if len(old & new) * 2 > len(old)}

    @cached_property
    def _is_alike(self) -> bool:
        same_app = self.transition.package == self.transition.package_after
        return same_app and likeness(self._before, self._after) >= SAME_PAGE

    @cached_property
    def _stays(self) -> bool:
        """Entering a folder leads to a page that is alike, but for its rows."""
        return self._is_alike and list_roles(self._before) <= self._kept

    @cached_property
    def _other_outcomes(self) -> list[Lines]:
        """The other memories that led to the same page."""
        pages = (_blanked(other.lines_after) for other in self.others)
        return [page for page in pages if likeness(_blanked(self._after), page) >= SAME_PAGE]

    @cached_property
    def _last_seen(self) -> Lines | None:
        """This episode's last sight of the page that comes next, where that is another page."""
        pages = () if self._is_alike else reversed(self.earlier)
        return next((page for page in pages if likeness(self._after, page) >= SAME_PAGE), None)

    @cached_property
    def _lists(self) -> set[str]:
        return list_roles(self._before, self._after, self._last_seen or ())

    @cached_property
    def _data(self) -> set[str]:
        """The lists whose rows come and go."""
        was, became, seen = map(by_role, (self._before, self._after, self._last_seen or ()))
        return {
            role
            for role in self._lists & became.keys()
            if _has_placeholder([*became[role], *was.get(role, ())])
            or len(self._agreed(role, became[role])) * 2 <= len(became[role])
            or seen.get(role, became[role]) != became[role]
        }

    @cached_property
    def _dropped(self) -> list[ScreenText]:
        """Rows that this episode handled, where the row that stood for them had gone."""
        kept = {fill(line.words, self.values) for line in self._after}
        return [
            line
            for line in self._last_seen or ()
            if line.role in self._data
            and line.words in self.handled
            and line.words not in kept
            and any(mentions(line.words, value) for value in self.values.values())
        ]

    @cached_property
    def _is_led_by_goal(self) -> bool:
        """It opens, for the first time, a row that the goal names as the place to look."""
        row = self.transition.touched
        if row is None or row.role not in self._lists or self._last_seen:
            return False
        name = fill(row.words, self.named) if PLACEHOLDER.search(row.words) else None
        return name is not None and name == fill(row.words, self.values)

    def _rows(self, role: str, texts: list[str]) -> list[str]:
        seen = [line.words for line in self._last_seen or () if line.role == role]
        gone = [line.words for line in self._dropped]
        seen = [text for text in seen if not any(_is_about(text, row) for row in gone)]
        if len(texts) <= _SHORT_LIST and not seen:  # all in view, and partly the app's own
            # Nothing has been chosen yet in an app that is only being opened.
            values = self.named if self.transition.action.app_name else self.values
            return [row for text in self._agreed(role, texts) if (row := self._fill(text, values))]
        # A row that the goal names is there whatever the episode did, if it was there before.
        shown = {line.words for page in (*self.earlier, self.now) for line in page}
        named = (
            fill(text, {**self.named, **self.values}) for text in texts if PLACEHOLDER.search(text)
        )
        ours = self._filled([text for text in texts if PLACEHOLDER.search(text)])
        ours = [text for text in ours if not any(row in text for row in gone)]
        named_rows = (text for text in named if text and (text in shown or self._is_led_by_goal))
        return [*self._heading(role, texts), *ours, *named_rows, *seen]

    def _heading(self, role: str, texts: list[str]) -> list[str]:
        """A row that came first inside whichever row was opened is the app's own: a way up."""
        row = self.transition.touched
        opens = row and row.role == role and PLACEHOLDER.search(row.words) and not self._last_seen
        leads = all(by_role(page).get(role, [])[:1] == texts[:1] for page in self._other_outcomes)
        return self._filled(texts[:1]) if opens and self._other_outcomes and leads else []

    def _altered(self, role: str, texts: list[str]) -> list[str]:
        """A number that came back from a picker, such as a date, was that day's choice."""
        return self._sure(role, [t for t in texts if not re.search(r"\d", PLACEHOLDER.sub("", t))])

    def _sure(self, role: str, texts: list[str]) -> list[str]:
        if role in self._data:
            texts = [text for text in texts if PLACEHOLDER.search(text)]
        return self._filled(self._agreed(role, texts))

    def _agreed(self, role: str, texts: list[str]) -> list[str]:
        """Without what other memories contradict, or that day's dates, sizes and initials."""
        return [
            text
            for text in texts
            if PLACEHOLDER.search(text)
            or (
                all(ScreenText(role, text) in page for page in self._other_outcomes)
                and not _is_incidental(text)
            )
        ]

    def _filled(self, texts: list[str]) -> list[str]:
        return [filled for text in texts if (filled := self._fill(text, self.values))]

    def _fill(self, text: str, values: Values) -> str | None:
        """A value's ending, such as a file's type, may have been that day's choice."""
        names = (fill(name, values) or "" for name in _WITH_ENDING.findall(text))
        met = (
            self.goal,
            *self.handled,
            *(w for page in (*self.earlier, self.now) for _, w in page),
        )
        return fill(text, values) if all(any(name in t for t in met) for name in names) else None


def said(line: ScreenText) -> str:
    kind, _, name = line.role.partition("=")
    if not is_state(line.role):
        return quoted(line.words, 120)
    named = f"{kind} {quoted(name, 60)}" if name else f"a {kind}"
    return f"{named} {'holding ' + quoted(line.words, 120) if kind == 'field' else line.words}"


def _is_about(text: str, row: str) -> bool:
    """A row's spoken description repeats its title."""
    return f" {row} " in f" {text} "


def _is_incidental(text: str) -> bool:
    return is_details(f" {text}") or (len(text) == 1 and text.isupper())


def _has_placeholder(texts: Sequence[str]) -> bool:
    return any(map(PLACEHOLDER.search, texts))


def _blanked(page: Lines) -> Lines:
    """Memories number their placeholders as their own goals did."""
    return tuple(ScreenText(role, PLACEHOLDER.sub("⟦0⟧", words)) for role, words in page)


def _without(page: Lines, other: Sequence[ScreenText]) -> list[ScreenText]:
    return [line for line in page if line not in other]


def _listed(heading: str, lines: Sequence[ScreenText]) -> list[str]:
    texts = list(dict.fromkeys(map(said, lines)))
    more = f" and {len(texts) - _LISTED} more" if len(texts) > _LISTED else ""
    return [f"{heading}: {', '.join(texts[:_LISTED])}{more}."] if texts else []
