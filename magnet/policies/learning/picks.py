"""Explain which element was touched: always that one, or the one that the goal's values name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from magnet.device import Element, Screen
from magnet.device.page.text import clean
from magnet.device.page.tree import is_option
from magnet.memory import Appearance, Target, lexicon
from magnet.memory.targets.labels import personal
from magnet.memory.workflows.cues import Pick
from magnet.memory.workflows.values import MINUTES, Ref, evaluate
from magnet.policies.goals.kinds import kind_of
from magnet.policies.learning.claims import Claim, Claims, Span, key
from magnet.policies.learning.draft import FIRST, FIXED, PickRule
from magnet.policies.learning.typed import claim_moment, moment_refs
from magnet.policies.recall import month
from magnet.policies.recall.labels import ANY_DETAILS, is_details, is_option_for, names
from magnet.policies.recall.locate import Found, lines_of, locate
from magnet.policies.recall.similar import role, row_of, similar_controls

_ROLE = Pick(by="role")
_ALIAS = re.compile(r" ?[(（][^()（）]+[)）]")
_QUANTITIES = (r"\d+(?:[.,:]\d+)? ?[^\W\d]+", r"\d+(?:[.,:]\d+)?")


class Picked(NamedTuple):
    """`element` may be the label of the row that was touched, not the very spot."""

    element: Element
    readings: tuple[PickRule, ...]
    unproved: bool = False


@dataclass(frozen=True)
class Picker:
    """Every guess is tried with recall's own search, and kept only if that finds the element."""

    claims: Claims
    screen: Screen
    element: Element

    @cached_property
    def target(self) -> Target:
        return Target.of(self.screen, self.element)

    @cached_property
    def alike(self) -> list[Element]:
        return similar_controls(self.screen, self.target)

    @cached_property
    def similar(self) -> list[Element]:
        return [element for element in self.alike if role(element) == role(self.element)]

    @property
    def is_among_others(self) -> bool:
        return len(self.alike) > 1 or self.screen.page.lists.is_listed(self.element)

    def by_value(self, used: list[Ref]) -> Picked | None:
        """`used` holds the parts of dates and times that earlier steps took."""
        for picker in self._labels_touched():
            if found := picker.day() or picker.moment(used) or picker.labelled() or picker.option():
                return Picked(picker.element, (found,))
        placed = self.beside() or self.nth()
        return Picked(self.element, (placed,)) if placed else None

    def unexplained(self, *, irreversible_follows: bool) -> Picked:
        """A row of the user's data that the goal does not name was chosen for some unseen reason.

        A second demonstration can show that it is always the first, or always that place.
        """
        page, element = self.screen.page, self.element
        if month.is_grid(month.cells_among(self.alike)):
            return Picked(element, ())  # next month, the same cell is another day
        labels = [
            label for part in row_of(self.screen, element, set(self.alike)) for label in part.labels
        ]
        shown = " ".join(labels)
        has_details = re.search(r"\d", shown) and re.search(r"[^\W\d]", shown)
        is_data = bool(has_details) and (len(self.similar) > 1 or page.lists.is_listed(element))
        if is_data and lexicon.means_first(self.claims.goal):
            return Picked(element, (FIRST,) if self.finds(FIRST) else (), unproved=True)
        if irreversible_follows and labels and not self._is_named_in_goal(labels[0]):
            is_users = page.lists.is_listed(element) and not page.dialog and personal(labels[0]) > 0
            if (is_data or is_users) and not lexicon.is_command(labels[0]):
                return Picked(element, ())
        is_blank = not page.labels(page.holder(element)) and not element.editable
        is_nameless = is_blank and not Appearance.of(self.screen, element).label
        return Picked(element, (FIXED,), unproved=is_nameless and self._is_on_a_board())

    def finds(self, reading: PickRule, *spans: Span) -> bool:
        values = self.claims.values() | {key(span): self.claims.text(span) for span in spans}
        aim = reading.aim(values, self.element.label, self.claims.today)
        found = locate(self.screen, self.target, aim)
        return isinstance(found, Found) and found.element == self.element

    def day(self) -> PickRule | None:
        if not month.is_grid(month.cells_among(self.alike)):
            return None
        for week_start in (None, 6, 0, 5):
            for span in reversed(self.claims.moments("date")):  # "Today is…" comes first
                pick = Pick(by="role", week_start=week_start)
                if self.finds(reading := PickRule(pick, (Ref(key(span)),), widget="calendar")):
                    self.claims.add(Claim(span, kind="date"))
                    return reading
        return None

    def moment(self, used: list[Ref]) -> PickRule | None:
        """A number on a dial. Its fellows tell whether it is an hour or a minute."""
        forms = _forms_on_dial({int(e.label) for e in self.alike if e.label.isdecimal()})
        refs = [ref for ref in moment_refs(self.claims) if not forms or ref.form in forms]
        for ref in sorted(refs, key=lambda ref: ref in used) if len(self.alike) > 1 else ():
            if self.finds(reading := PickRule(Pick(by="label"), (ref,))):
                used.append(claim_moment(self.claims, ref))
                return reading
        return None

    def labelled(self) -> PickRule | None:
        lines = lines_of(self.element)
        for label in self.element.labels:
            for span, pick in self._mentions(clean(label)):
                if not self._is_value(span, pick):
                    continue
                pick = pick.model_copy(
                    update={"line": lines.index(label) if label in lines else None}
                )
                alias = _ALIAS.match(self.claims.goal, span.end)
                for whole in (*([Span(span.start, alias.end())] if alias else ()), span):
                    for at in (*self._times_in_row(), None):
                        reading = PickRule(pick, (Ref(key(whole)),), ((at,),) if at else ())
                        if self.finds(reading, whole):
                            self.claims.add(Claim(whole, picked=True))
                            if at:
                                claim_moment(self.claims, at)
                            return reading
        return None

    def option(self) -> PickRule | None:
        """An option that words the goal's quantity more fully, as "3 columns" does 3."""
        switch = self.screen.page.switch(self.element) or self.element
        if len(self.alike) < 2 or not (is_option(switch) or self.screen.page.dialog):
            return None
        for span in (span for wording in _QUANTITIES for span in self.claims.matches(wording)):
            text = self.claims.text(span)
            reading = PickRule(_ROLE, (Ref(key(span)),), widget="options")
            is_it = self.claims.is_free(span) and is_option_for(self.element.label, text)
            if is_it and self.finds(reading, span):
                self.claims.add(Claim(span, picked=True, name=self.screen.page.title))
                return reading
        return None

    def beside(self) -> PickRule | None:
        """The icon, switch or cell in the row that a value names."""
        if not self.is_among_others:
            return None
        for ref in self._times_in_row():
            if self.finds(reading := PickRule(_ROLE, beside=((ref,),))):
                claim_moment(self.claims, ref)
                return reading
        for other in self.mates:
            for label in other.labels:
                for span in self.claims.places(label.rstrip(":："))[:1]:
                    pick = Pick(by="role", column=role(other)[1])
                    reading = PickRule(pick, beside=((Ref(key(span)),),))
                    is_value = replace(self, element=other)._is_value(span, Pick())
                    if is_value and self.finds(reading, span):
                        self.claims.add(Claim(span, picked=True))
                        return reading
        return None

    def nth(self) -> PickRule | None:
        for span in self.claims.moments("ordinal") if len(self.alike) > 1 else ():
            reading = PickRule(_ROLE, nth=(Ref(key(span)),))
            is_spent = self.screen.page.dialog and not self.claims.is_free(
                span
            )  # on the row itself
            if re.search(r"\d", self.claims.text(span)) and not is_spent and self.finds(reading):
                self.claims.add(Claim(span, kind="ordinal"))
                return reading
        return None

    @cached_property
    def mates(self) -> list[Element]:
        return self.screen.page.lists.row_mates(self.element, set(self.alike))

    def _is_named_in_goal(self, label: str) -> bool:
        return bool(self.claims.places(label, any_case=True))

    def _is_on_a_board(self) -> bool:
        """Whether its wordless fellows fill several rows and columns."""
        cells = self.similar
        tops, lefts = ({getattr(e.bounds, side) for e in cells} for side in ("top", "left"))
        is_grid = bool(self.element.resource_id) or len(cells) > max(len(tops), len(lefts))
        return len(cells) > 2 and len(lefts) > 1 and is_grid

    def _labels_touched(self) -> Iterator["Picker"]:
        """A row answers to any of its labels. An icon in it is a control of its own."""
        page, holder = self.screen.page, self.screen.page.holder(self.element)
        is_icon = not self.element.text and self.element != holder and not holder.checkable
        inside = () if is_icon and self.element.description else page.tree.inside(holder)[1:]
        labels = [e for e in inside if e.text and page.holder(e) == holder]
        for element in dict.fromkeys((*labels, self.element, holder)):
            if not element.editable:
                yield replace(self, element=element)

    def _mentions(self, label: str) -> Iterator[tuple[Span, Pick]]:
        """Runs of the label's words that stand in the goal, longest first."""
        words = list(re.finditer(r"\S+", label))[:40]
        runs = [(a.start(), b.end()) for n, a in enumerate(words) for b in words[n:]]
        for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
            text, after = label[start:end], label[end:]
            exact = self.claims.places(text) or self._same_number(text)
            after = ANY_DETAILS if is_details(after) else after
            for span in (exact or self.claims.places(text, any_case=True))[:1]:
                yield span, Pick(by="label", before=label[:start], after=after, any_case=not exact)

    def _same_number(self, text: str) -> list[Span]:
        numbers = self.claims.matches(r"\+?\d[\d()-]{6,}")
        return [span for span in numbers if names(text, self.claims.text(span))]

    def _is_value(self, span: Span, pick: Pick) -> bool:
        """Whether goal and label share the user's data, not merely a word such as "Save"."""
        claims, text = self.claims, self.claims.text(span)
        is_code = kind_of(text, picked=True) != "item" and len(text) > 2
        before, after = pick.before, pick.after.removesuffix(ANY_DETAILS)
        switch = self.screen.page.switch(self.element) or self.element
        is_choice = is_option(switch) or switch.class_name.endswith("CheckBox")
        is_initial = len(text) == 1 and not (text.isascii() or claims.is_set_off(span))
        if claims.is_part_of_moment(span) or is_initial:  # without spaces, it may be part of a word
            return False
        if not claims.is_free(span):
            same = claims.filling(span)
            was_picked = any(claim.picked for claim in same) and not (pick.any_case or after)
            is_sure = is_code or (bool(same) and (self.is_among_others or was_picked))
            return is_sure and len(text) > 2 * bool(before)
        if claims.is_quoted(span) or (is_code and not pick.any_case):
            return True
        if before or after:
            others = (clean(t) for e in self.alike if e != self.element for t in e.labels)
            is_framed = any(t.startswith(before) and t.endswith(after) for t in others)
            if not (is_framed and (is_option(switch) or not (after or text.islower()))):
                return False
        if claims.is_set_off(span) and not pick.any_case:
            return True
        starts_sentence = re.search(r"(?:^|[.!?。，]\s*)$", claims.goal[: span.start])
        is_verb = lexicon.irreversible(text) and (pick.any_case or " " not in text)
        is_verb = is_verb or (
            lexicon.is_command(text) and lexicon.is_common(text) and not text.isascii()
        )
        if starts_sentence or is_verb or not self.is_among_others:
            return False
        return not pick.any_case or is_choice

    def _times_in_row(self) -> list[Ref]:
        labels = [label for element in self.mates for label in element.labels]
        values = self.claims.values()
        return [
            ref
            for ref in moment_refs(self.claims)
            if ref.form in ("HH:MM", "H:MM AM") and not ref.plus
            if any(label.startswith(evaluate((ref,), values) or "\n") for label in labels)
        ]


def _forms_on_dial(numbers: set[int]) -> tuple[str, ...]:
    """What a dial of these numbers sets; nothing where too few show to tell."""
    if len(numbers) < 8:
        return ()
    if all(number % 5 == 0 for number in numbers) or max(numbers) > 31:
        return "minute", MINUTES, "year"
    if max(numbers) > 24:
        return ("day",)
    return ("hour",) if max(numbers) > 12 or 0 in numbers else ("hour of 12", "hour", "month")
