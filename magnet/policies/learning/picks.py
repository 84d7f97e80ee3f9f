"""Explain which element was touched: always that one, or the one that the goal's values name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from magnet.device import Element, Screen
from magnet.device.page.text import clean
from magnet.device.page.tree import is_option
from magnet.memory import Target, lexicon
from magnet.memory.workflows.steps import Beside, Choice, Day, Fixed, Labelled, Nth, Unproved
from magnet.memory.workflows.values import Ref
from magnet.policies.goals.forms import MINUTES, PLACE
from magnet.policies.goals.kinds import kind_of
from magnet.policies.learning.claims import Claim, Claims, Span, key, span_of
from magnet.policies.learning.draft import slots_in
from magnet.policies.learning.typed import claim_moment, moment_refs
from magnet.policies.recall import month
from magnet.policies.recall.labels import ANY_DETAILS, is_details, names
from magnet.policies.recall.locate import Found, lines_of, locate, peers, role, row_name, row_of

_ALL_OF = re.compile(r"\b(?:all|every|each)(?: the)? \w+ (?:by|from|with) \W?$", re.I)
FIRST = Nth(value=("1",))
SUPERLATIVE = re.compile(
    r"\b(?:newest|oldest|latest|earliest|most recent|first|top|last)\b(?! name)|最[新早近]|第一",
    re.I,
)


@dataclass(frozen=True)
class Pick:
    """`element` may be the label of the row that was touched, not the very spot."""

    element: Element
    choices: tuple[Choice, ...]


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
        return peers(self.screen, self.target)

    def by_value(self, used: list[Ref]) -> Pick | None:
        """`used` holds the parts of dates and times that earlier steps took."""
        for picker in self._labels_touched():
            if choice := picker.day() or picker.moment(used) or picker.labelled():
                return Pick(picker.element, (choice,))
        placed = self.beside() or self.nth()
        if isinstance(placed, Beside) and self._is_one_of_all(placed):
            return Pick(self.element, ())
        return Pick(self.element, (placed,)) if placed else None

    def unexplained(self, *, harm_follows: bool) -> Pick:
        """A row of the user's data that the goal does not name was chosen for some unseen reason.

        A second demonstration can show that it is always that row, or always the first.
        """
        if month.is_grid(month.cells_among(self.alike)):
            return Pick(self.element, ())  # next month, the same cell is another day
        goal = self.claims.goal
        row = row_of(self.screen, self.element, self.alike)
        shown = " ".join(label for element in row for label in element.labels)
        in_list = self.screen.page.lists.is_listed(self.element) or len(self.alike) > 1
        named = any(self.claims.places(word, any_case=True) for word in row_name(row).split()[:1])
        is_data = in_list and re.search(r"\d", shown) and re.search(r"[^\W\d]", shown)
        if is_data and SUPERLATIVE.search(goal):
            return Pick(self.element, (Unproved(), FIRST) if self.finds(FIRST) else ())
        doubt = (Unproved(),) if is_data and harm_follows and not named else ()
        return Pick(self.element, (*doubt, Fixed()))

    @property
    def is_blank_cell(self) -> bool:
        """Whether nothing but its place tells the element from others, as on a board."""
        blank = [e for e in self.alike if not self.screen.page.labels(self.screen.page.holder(e))]
        rows, columns = len({e.bounds.top for e in blank}), len({e.bounds.left for e in blank})
        are_kin = bool(self.element.resource_id) or (rows > 1 and len(blank) > max(rows, columns))
        return self.element in blank and columns > 1 and are_kin

    def _is_one_of_all(self, choice: Beside) -> bool:
        """In "all posts by Ann", the one row that was shown says nothing of how many there are."""
        spans = filter(None, map(span_of, slots_in(choice)))
        return any(_ALL_OF.search(self.claims.goal[: span.start]) for span in spans)

    def finds(self, choice: Choice, *claims: Span) -> bool:
        values = self.claims.values().adding({key(span): self.claims.text(span) for span in claims})
        found = locate(self.screen, self.target, choice, values)
        return isinstance(found, Found) and found.element == self.element

    def day(self) -> Day | None:
        if not month.is_grid(month.cells_among(self.alike)):
            return None
        for week_start in (None, 6, 0, 5):
            for span in reversed(self.claims.moments("date")):  # "Today is…" comes first
                if self.finds(choice := Day(slot=key(span), week_start=week_start)):
                    self.claims.add(Claim(span, kind="date"))
                    return choice
        return None

    def moment(self, used: list[Ref]) -> Labelled | None:
        """A number on a dial or wheel. Its fellows tell whether it is an hour or a minute."""
        numbers = {int(e.label) for e in self.alike if e.label.isdecimal()}
        forms = _forms_on_dial(numbers)
        refs = [ref for ref in moment_refs(self.claims) if not forms or ref.form in forms]
        for ref in sorted(refs, key=lambda ref: ref in used):
            if len(self.alike) > 1 and self.finds(choice := Labelled(value=(ref,))):
                used.append(claim_moment(self.claims, ref))
                return choice
        return None

    def labelled(self) -> Labelled | None:
        lines = lines_of(self.element)
        for label in self.element.labels:
            line = {"line": lines.index(label)} if label in lines else {}
            for span, choice in self._mentions(clean(label)):
                if not self._is_value(span, choice):
                    continue
                for beside in (*self._times_in_row(), None):
                    also = {"beside": ((beside,),) if beside else ()}
                    whole = choice.model_copy(update=also | line)
                    if self.finds(whole, span):
                        self.claims.add(Claim(span, picked=True))
                        if beside:
                            claim_moment(self.claims, beside)
                        return whole
        return None

    def beside(self) -> Beside | None:
        """The icon, switch or cell in the row that a value names."""
        if len(self.alike) < 2 and not self.screen.page.lists.is_listed(self.element):
            return None
        for ref in self._times_in_row():
            if self.finds(choice := Beside(value=(ref,))):
                claim_moment(self.claims, ref)
                return choice
        for other in self.screen.page.lists.row_mates(self.element, self.alike):
            for label in other.labels:
                for span in self.claims.places(label.rstrip(":："))[:1]:
                    choice = Beside(value=(Ref(slot=key(span)),), column=role(other)[1])
                    named = replace(self, element=other)
                    if named._is_value(span, Labelled(value=())) and self.finds(choice, span):
                        self.claims.add(Claim(span, picked=True))
                        return choice
        return None

    def nth(self) -> Nth | None:
        for span in self.claims.moments("ordinal") if len(self.alike) > 1 else ():
            choice = Nth(value=(Ref(slot=key(span), form=PLACE),))
            if re.search(r"\d", self.claims.text(span)) and self.finds(choice):
                self.claims.add(Claim(span, kind="ordinal"))
                return choice
        return None

    def _labels_touched(self) -> Iterator["Picker"]:
        """A row answers to any of its labels. An icon in it is a control of its own."""
        control = self.screen.page.holder(self.element)
        is_icon = not self.element.text and self.element != control and not control.checkable
        inside = [] if is_icon and self.element.description else self.screen.descendants(control)
        labels = [e for e in inside if e.text and self.screen.page.holder(e) == control]
        for element in dict.fromkeys((*labels, self.element, control)):
            if not element.editable:
                yield replace(self, element=element)

    def _mentions(self, label: str) -> Iterator[tuple[Span, Labelled]]:
        """Runs of the label's words that stand in the goal, longest first."""
        words = list(re.finditer(r"\S+", label))[:40]
        runs = [(a.start(), b.end()) for n, a in enumerate(words) for b in words[n:]]
        for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
            text, after = label[start:end], label[end:]
            exact = self.claims.places(text) or self._same_number(text)
            for span in (exact or self.claims.places(text, any_case=True))[:1]:
                yield (
                    span,
                    Labelled(
                        value=(Ref(slot=key(span)),),
                        before=label[:start],
                        after=ANY_DETAILS if is_details(after) else after,
                        any_case=not exact,
                    ),
                )

    def _same_number(self, text: str) -> list[Span]:
        numbers = self.claims.matches(r"\+?\d[\d()-]{6,}")
        return [span for span in numbers if names(text, self.claims.text(span))]

    def _is_value(self, span: Span, choice: Labelled) -> bool:
        """Whether goal and label share the user's data, not merely a word such as "Save"."""
        claims, text = self.claims, self.claims.text(span)
        is_code = kind_of(text, picked=True) != "item" and len(text) > 2
        among_others = len(self.alike) > 1 or self.screen.page.lists.is_listed(self.element)
        others = (clean(label) for e in self.alike if e != self.element for label in e.labels)
        after = choice.after.removesuffix(ANY_DETAILS)
        framed = not after and any(label.startswith(choice.before) for label in others)
        if claims.is_part_of_moment(span):
            return False
        if not claims.is_free(span):
            known = any(claim.span == span or is_code for claim in claims.made)
            is_picked = any(claim.span == span and claim.picked for claim in claims.made)
            is_sure = is_code or among_others or (is_picked and not (choice.any_case or after))
            return known and is_sure and len(text) > 2 * bool(choice.before)
        if claims.is_quoted(span) or (is_code and not choice.any_case):
            return True
        if (choice.before or after) and not (framed and not text.islower()):
            return False
        if claims.is_set_off(span) and not choice.any_case:
            return True
        starts_sentence = re.search(r"(?:^|[.!?。，]\s*)$", claims.goal[: span.start])
        is_verb = lexicon.irreversible(text) and (choice.any_case or " " not in text)
        if starts_sentence or is_verb or not among_others:
            return False
        switch = self.screen.page.switch(self.element) or self.element
        return not choice.any_case or is_option(switch) or switch.class_name.endswith("CheckBox")

    def _times_in_row(self) -> list[Ref]:
        row = self.screen.page.lists.row_mates(self.element, self.alike)
        labels = [label for element in row for label in element.labels]
        values = self.claims.values()
        return [
            ref
            for ref in moment_refs(self.claims)
            if ref.form in ("HH:MM", "H:MM AM") and not ref.plus
            if any(label.startswith(values.text((ref,)) or "\n") for label in labels)
        ]


def _forms_on_dial(numbers: set[int]) -> tuple[str, ...]:
    """What a dial of these numbers sets; nothing where too few show to tell, as on a wheel."""
    if len(numbers) < 8:
        return ()
    if all(number % 5 == 0 for number in numbers) or max(numbers) > 31:
        return "minute", MINUTES, "year"
    if max(numbers) > 24:
        return ("day",)
    return ("hour",) if max(numbers) > 12 or 0 in numbers else ("hour of 12", "hour", "month")


def picks_moment(choices: tuple[Choice, ...], claims: Claims) -> bool:
    """Such a step may change nothing, since the dial may stand there already."""
    moments = {key(claim.span) for claim in claims.made if claim.kind in ("date", "time")}
    first = choices[0] if choices else None
    chosen = first.value if isinstance(first, Labelled) else first if isinstance(first, Day) else ()
    return any(name in moments for name in slots_in(chosen))
