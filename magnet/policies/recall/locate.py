"""Find the element that a step means. Two equal candidates are a reason to stop."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from magnet.device import Element, Point, Screen
from magnet.device.page.lists import in_reading_order
from magnet.device.page.text import mentions, plain
from magnet.device.screen import short_id
from magnet.memory import Look, Match, Repair, Target, Use
from magnet.memory.targets.labels import SYNONYMS, likeness
from magnet.memory.workflows.steps import (
    CHARACTER,
    Beside,
    Choice,
    Day,
    Every,
    Fixed,
    Labelled,
    Nth,
    Only,
)
from magnet.memory.workflows.values import Ref
from magnet.policies.goals.forms import Bindings
from magnet.policies.recall import month
from magnet.policies.recall.labels import is_cut_short, names

_SAME_ROLE = 0.5
_AS_GOOD = 0.1


@dataclass(frozen=True)
class Found:
    """`element` is None on a screen without a tree. `turns_page` is a way to the element.

    A label that `is_cut_short` shows only the start of the value.
    """

    point: Point
    element: Element | None
    use: Use
    repair: Repair | None = None
    certain: bool = True
    familiar: float = 1.0
    turns_page: bool = False
    is_cut_short: bool = False


@dataclass(frozen=True)
class Missing:
    """`final` says that looking further cannot help."""

    reason: str
    final: bool = False


def locate(screen: Screen, target: Target, choice: Choice, values: Bindings) -> Found | Missing:
    match choice:
        case Fixed():
            return _fixed(screen, target)
        case Only():
            alike = peers(screen, target)
            if len(alike) == 1 and _is_known(target, alike[0]):
                return found_as(screen, target, alike[0])
            return Missing(f"{len(alike)} elements could be meant", final=len(alike) > 1)
        case Day():
            return _day(screen, target, choice, values)
        case Labelled() | Beside() | Nth():
            text = values.text(choice.value)
            if not text:
                return Missing("the goal's value does not have the form that was shown", final=True)
            candidates = matches(screen, target, choice, values)
            if len(candidates) > 1:
                return Missing(f"{len(candidates)} elements match “{text}” equally", final=True)
            if not candidates:
                cut = _cut_short(screen, target, text) if isinstance(choice, Labelled) else None
                return cut or Missing(f"“{text}” is not on the screen")
            return found_as(screen, target, candidates[0])
    return Missing("the demonstrations do not show how to choose here", final=True)


def matches(
    screen: Screen, target: Target, choice: Labelled | Beside | Nth, values: Bindings
) -> list[Element]:
    """Every element in view that a value picks."""
    text = values.text(choice.value) or ""
    if isinstance(choice, Labelled):
        return _labelled(screen, target, choice, text, values)
    if isinstance(choice, Beside):
        return _beside(screen, target, text, choice.column)
    place, alike = int(text), peers(screen, target)
    return (alike if place > 0 else alike[::-1])[abs(place) - 1 :][:1]


def found_as(screen: Screen, target: Target, element: Element) -> Found:
    """An element that was chosen for its role in place of the target.

    Another option of the target's group is no new look, though it has an id of its own.
    """
    known = (e for e in screen.page.lists.options(element) if _is_known(target, e))
    found = _found(screen, target, target.match(screen, element))
    return replace(found, repair=None) if any(known) and not _is_known(target, element) else found


def by_name(screen: Screen, target: Target) -> Found | None:
    """In a menu that was opened to look for a button, its name is all that is left of it."""
    called = {variant.look.label for variant in target.variants} - {""}
    entries = [e for e in screen.page.elements if e.label and screen.page.holder(e).clickable]
    same = [e for e in entries if any(plain(name) == plain(e.label) for name in called)]
    alike = same or [e for e in entries if any(likeness(n, e.label) >= SYNONYMS for n in called)]
    if len(_one_for_each_control(screen, alike)) != 1:
        return None
    return replace(found_as(screen, target, alike[0]), certain=bool(same))


def peers(screen: Screen, target: Target) -> list[Element]:
    """The elements that play the target's role as well as any does, in reading order."""
    scores = [(target.resembles(screen, element), element) for element in screen.page.elements]
    floor = max([_SAME_ROLE] + [score - _AS_GOOD for score, _ in scores])
    numbered = {role(v.look) for v in target.variants if re.search(r"\d$", v.look.resource_id)}
    alike = [e for score, e in scores if score >= floor or role(e) in numbered]
    return in_reading_order(_known_among(alike, screen, target) or alike)


def known_peers(screen: Screen, target: Target) -> list[Element]:
    """The peers that needed no guess."""
    return _known_among(peers(screen, target), screen, target)


def _known_among(alike: list[Element], screen: Screen, target: Target) -> list[Element]:
    """Of its class and id, or in its group. In rows that have no ids, its column decides."""
    lists, known = screen.page.lists, [e for e in alike if _is_known(target, e)]
    if options := [option for element in known for option in lists.options(element)]:
        return list(dict.fromkeys((*known, *options)))
    columns = {variant.look.column for variant in target.variants} - {""}
    return [e for e in known if any(lists.is_in_column(e, c) for c in columns)] or known


def rows(
    screen: Screen, target: Target, choice: Every, values: Bindings
) -> dict[str, Element] | Missing:
    """Every row by its numbered text, recognised without guessing: all are about to be used."""
    alike = known_peers(screen, target)
    listed: dict[str, Element] = {}
    seen: Counter[str] = Counter()
    name = values.text(choice.named) or ""
    for element in alike:
        row = row_of(screen, element, alike)
        is_other = choice.named and not any(names(t, name) for t in element.labels)
        if is_other or row_name(row) in choice.spared:
            continue
        if not set(choice.marks) <= {word for e in row for word in e.description.split()}:
            return Missing(f"“{row_name(row)}” is unlike the rows that were shown", final=True)
        text = " ".join(e.text for e in row if e.text) or row_name(row)
        seen[text] += 1
        listed[f"{seen[text]} {text}"] = element
    return listed


def row_of(screen: Screen, element: Element, alike: list[Element]) -> list[Element]:
    """An element and the rest of its row, in document order."""
    return sorted({element, *screen.page.lists.row_mates(element, alike)}, key=lambda e: e.index)


def row_name(row: list[Element]) -> str:
    return next((e.text for e in row if e.text), "") or next((e.label for e in row if e.label), "")


def _fixed(screen: Screen, target: Target) -> Found | Missing:
    match = target.find(screen)
    if match is None:
        return Missing(f"“{name_of(target)}” is not on the screen")
    return _found(screen, target, match)


def _found(screen: Screen, target: Target, match: Match) -> Found:
    element, variant = match.element, match.variant
    look = None
    if match.changed:
        look = Look.of(screen, element) if element else Look.drawn_at(screen, match.point)
    return Found(
        point=match.point,
        element=element,
        use=Use(bank="stationary", id=target.id, variant=variant.id),
        repair=Repair(target=target.id, replaces=variant.id, look=look) if look else None,
        certain=match.certain,
        familiar=match.familiar,
    )


def name_of(target: Target, found: Found | None = None) -> str:
    """What it is called on the screen where it was found, or else in its best retained look."""
    look = next(
        (variant.look for variant in target.variants if found and variant.id == found.use.variant),
        target.variants[0].look,
    )
    if found and found.repair:
        look = found.repair.look
    return look.label or " ".join(re.findall(r"[^\W_]+", short_id(look.resource_id))) or look.kind


def _labelled(
    screen: Screen, target: Target, choice: Labelled, text: str, values: Bindings
) -> list[Element]:
    fold = str.casefold if choice.any_case else str
    alike = peers(screen, target)
    if choice.value == (Ref(slot=CHARACTER),):  # a keypad's keys each have an id of their own
        like = target.variants[0].look.class_name
        alike = [
            e
            for e in screen.page.elements
            if e.class_name == like and screen.page.holder(e).clickable
        ]
        return _one_for_each_control(screen, [e for e in alike if e.text.strip() == text])
    if not any(_is_known(target, element) for element in alike):  # redesigned, so ids mislead
        alike = list(dict.fromkeys((*_row_titles(screen), *alike)))
    around = (fold(choice.before), fold(choice.after))
    named = [
        element
        for element in alike
        if any(names(fold(t), fold(text), *around) for t in _lines(element, choice.line))
    ]
    for value in choice.beside:
        also = values.text(value)
        named = [e for e in named if also and _row_shows(screen, e, alike, also)]
    return _one_for_each_control(screen, named)


def lines_of(element: Element) -> list[str]:
    """The parts of a row that is one description, without an avatar's initials."""
    return [line for line in element.labels if len(line) > 2] if "\n" in element.description else []


def _lines(element: Element, line: int | None) -> list[str]:
    whole = [element.description] if lines_of(element) else []
    return lines_of(element)[line:][:1] if whole and line is not None else element.labels + whole


def _cut_short(screen: Screen, target: Target, text: str) -> Found | None:
    cut = [element for element in peers(screen, target) if is_cut_short(element.text, text)]
    if len(cut) != 1:
        return None
    return replace(found_as(screen, target, cut[0]), certain=False, is_cut_short=True)


def _row_titles(screen: Screen) -> list[Element]:
    """The first words of each row of a list, past any avatar's initials."""
    worded = [
        e
        for e in screen.page.elements
        if len(e.text) > 2 and screen.page.lists.is_listed(e) and not e.editable
    ]
    return _one_for_each_control(screen, worded)


def _row_shows(screen: Screen, element: Element, alike: list[Element], text: str) -> bool:
    row = row_of(screen, element, alike)
    return any(names(label, text) or label.startswith(text) for e in row for label in e.labels)


def _beside(screen: Screen, target: Target, text: str, column: str) -> list[Element]:
    alike = peers(screen, target)
    cells = {e for e in screen.page.elements if column and role(e)[1] == column} or {
        *screen.page.elements
    }
    if label := target.variants[0].look.label:  # the icons of one row often share a role
        alike = [e for e in alike if label in e.labels] or alike
    return [
        element
        for element in alike
        if any(
            names(label.rstrip(":："), text) and mentions(label, text)
            for other in cells.intersection(screen.page.lists.row_mates(element, alike))
            for label in other.labels
        )
    ]


def _day(screen: Screen, target: Target, choice: Day, values: Bindings) -> Found | Missing:
    day, cells = values.day(choice.slot), month.cells_among(peers(screen, target))
    today = values.today or day  # a recording may not say when it was made
    shown = month.month_shown(screen, cells, today) if len(cells) >= 28 else None
    if day is None or shown is None:
        return Missing("no month's grid is on the screen")
    if shown == day.replace(day=1):
        cell = month.cell_of(day, cells, choice.week_start)
        return found_as(screen, target, cell) if cell else Missing(f"{day} has no cell", final=True)
    turner = month.page_turner(screen, forwards=day > shown)
    if turner is None:
        return Missing(f"the grid shows another month than {day}", final=True)
    use = Use(bank="stationary", id=target.id, variant=target.variants[0].id)
    return Found(turner.bounds.centre, turner, use, turns_page=True)


def _one_for_each_control(screen: Screen, elements: list[Element]) -> list[Element]:
    controls: dict[Element, Element] = {}
    for element in elements:
        controls.setdefault(screen.page.holder(element), element)
    return list(controls.values())


def _is_known(target: Target, element: Element) -> bool:
    return any(role(variant.look) == role(element) for variant in target.variants)


def role(thing: Element | Look) -> tuple[str, str]:
    """Class and id. The numbers in ids such as `option3` tell only places apart."""
    return thing.class_name, re.sub(r"\d+", "", thing.resource_id)
