"""Find the element that a call means. Two equal candidates are a reason to stop."""

import re
from dataclasses import dataclass, replace

from magnet.device import Element, Point, Screen
from magnet.device.page.lists import in_reading_order
from magnet.device.page.text import mentions, plain
from magnet.memory import Appearance, Match, Repair, Target, Use
from magnet.memory.targets.labels import SYNONYMS, likeness
from magnet.memory.targets.names import compared, id_name, is_telling
from magnet.memory.targets.traits import traits_of
from magnet.memory.workflows.cues import Cue, Pick
from magnet.policies.recall import month, rows, widgets
from magnet.policies.recall.calls import Aim, Row
from magnet.policies.recall.labels import is_cut_short, is_option_for, names
from magnet.policies.recall.named import named
from magnet.policies.recall.similar import (
    is_known,
    one_for_each_control,
    role,
    row_of,
    similar_controls,
)

_WITH_ALIAS = re.compile(r"(.+?) ?[(（](.+)[)）]")


@dataclass(frozen=True)
class Found:
    """`element` is None on a screen without a tree. `turns_page` is a way to the element.

    A label that `is_cut_short` shows only the start of the value.
    """

    point: Point
    element: Element | None
    use: Use | None = None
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


def locate(screen: Screen, target: Target | None, aim: Aim) -> Found | Missing:
    if aim.day:
        return _day(screen, target, aim)
    if target and aim.is_fixed:
        match = target.find(screen)
        return _found(screen, target, match) if match else _absent(aim.name)
    candidates = matches(screen, target, aim)
    sought = aim.beside[0] if aim.beside and not _by_label(aim) else aim.name
    sought = aim.row.name if aim.row else sought
    if len(candidates) > 1:
        return Missing(f"{len(candidates)} elements match “{sought}” equally", final=True)
    if not candidates and aim.nth and (few := matches(screen, target, replace(aim, nth=None))):
        return Missing(f"only {len(few)} of “{sought}” are in view to be counted", final=True)
    if not candidates:
        return (target and _cut_short(screen, target, aim)) or _absent(sought)
    if target and aim.pick and aim.pick.count not in (None, len(similar_controls(screen, target))):
        return Missing("the list is unlike those shown, so its row is in doubt", final=True)
    return found_as(screen, target, candidates[0])


def matches(screen: Screen, target: Target | None, aim: Aim) -> list[Element]:
    """Every element in view that the aim's words pick."""
    if aim.pin:
        return aim.pin.find(screen)
    if aim.row and not aim.name:
        return rows.find_row(aim.row, rows.in_view(screen, target) or [])
    alike = widgets.parts(screen, aim) or (similar_controls(screen, target) if target else None)
    if aim.wanted in ("key", "dial"):
        candidates = [e for e in alike or () if widgets.is_marked(e, aim)]
    elif aim.wanted == "option":
        candidates = _options(screen, alike, aim)
    elif target is None or alike is None:
        candidates = alike = alike or named(screen, aim)
    elif _by_label(aim):
        return _labelled(screen, target, aim, alike)
    else:
        candidates = alike = _of_role(target, aim, alike)
    if aim.row:
        candidates = _in_row(screen, candidates, aim.row)
    for text in aim.beside:
        column = aim.pick.column if aim.pick else ""
        candidates = _beside(screen, candidates, set(alike or ()), text, column)
    if aim.nth:
        return (candidates if aim.nth > 0 else candidates[::-1])[abs(aim.nth) - 1 :][:1]
    return candidates


def found_as(screen: Screen, target: Target | None, element: Element) -> Found:
    """An element that was chosen for its role in place of the target, or by its name alone.

    Another option of the target's group is no new appearance, though it has an id of its own.
    """
    if target is None:
        return Found(screen.page.aim(element) or element.bounds.centre, element)
    found = _found(screen, target, target.match(screen, element))
    is_option = any(is_known(target, e) for e in screen.page.lists.options(element))
    is_key = len(element.text) == 1 and element.text.isdecimal()
    is_fellow = is_key or (is_option and not is_known(target, element))
    return replace(found, repair=None, certain=found.certain or is_key) if is_fellow else found


def by_name(screen: Screen, target: Target) -> Found | None:
    """In a menu that was opened to look for a button, its name is all that is left of it."""
    called = {variant.look.label for variant in target.variants} - {""}
    entries = [e for e in screen.page.elements if e.label and screen.page.holder(e).clickable]
    same = [e for e in entries if any(plain(name) == plain(e.label) for name in called)]
    alike = same or [e for e in entries if any(likeness(n, e.label) >= SYNONYMS for n in called)]
    if len(one_for_each_control(screen, alike)) != 1:
        return None
    return replace(found_as(screen, target, alike[0]), certain=bool(same))


def is_borne_out(screen: Screen, target: Target, guess: Element, cue: Cue) -> bool:
    """Whether more than likeness and place speak for a guess, or it chooses nothing anyway."""
    page = screen.page
    only_leads = (cue.leads or cue.effect.opens_dialog) and not cue.irreversible
    if only_leads and cue.verb == "tap" and not page.control(guess).repeats:
        return True
    new = traits_of(page).of(guess)
    for old in (variant.look.traits for variant in target.variants):
        before, after = compared(old, new)
        if not after and is_telling(old.id) and old.id == new.id:
            return True
        before, after = before or id_name(old.id), after or id_name(new.id)
        if before and after and likeness(before, after) >= SYNONYMS:
            return True
    return False


def lines_of(element: Element) -> list[str]:
    """The parts of a row that is one description, without an avatar's initials."""
    return [line for line in element.labels if len(line) > 2] if "\n" in element.description else []


def _absent(name: str) -> Missing:
    return Missing(f"“{name}” is not on the screen")


def _by_label(aim: Aim) -> bool:
    return aim.pick is not None and aim.pick.by == "label"


def _found(screen: Screen, target: Target, match: Match) -> Found:
    element, variant = match.element, match.variant
    appearance = None
    if match.changed:
        appearance = (
            Appearance.of(screen, element) if element else Appearance.drawn_at(screen, match.point)
        )
    return Found(
        point=match.point,
        element=element,
        use=Use(bank="stationary", id=target.id, variant=variant.id),
        repair=Repair(target=target.id, replaces=variant.id, look=appearance)
        if appearance
        else None,
        certain=match.certain,
        familiar=match.familiar,
    )


def _of_role(target: Target, aim: Aim, alike: list[Element]) -> list[Element]:
    """The icons of one row often share a role, and are told apart by their name."""
    if not (aim.beside or aim.row or aim.nth):
        return alike if len(alike) > 1 else [e for e in alike if is_known(target, e)]
    called = {aim.name, target.variants[0].look.label} - {""} if not aim.nth else set()
    return [e for e in alike if not called.isdisjoint(e.labels)] or alike


def _labelled(screen: Screen, target: Target, aim: Aim, alike: list[Element]) -> list[Element]:
    """A name with another in brackets, as in "Bo (Robert Lee)", may be two labels of one row."""
    pick = aim.pick or Pick()
    fold = str.casefold if pick.any_case else str
    if not any(is_known(target, element) for element in alike):  # redesigned, so ids mislead
        alike = list(dict.fromkeys((*_row_titles(screen), *alike)))

    def bearing(name: str, beside: tuple[str, ...]) -> list[Element]:
        frame = (fold(name), fold(pick.before), fold(pick.after))
        found = [e for e in alike if any(names(fold(t), *frame) for t in _lines(e, pick.line))]
        others = set(alike)
        return [e for e in found if all(_row_shows(screen, e, others, text) for text in beside)]

    found = bearing(aim.name, aim.beside)
    if not found and (parts := _WITH_ALIAS.fullmatch(aim.name)):
        found = bearing(parts[1], (*aim.beside, parts[2]))
    return one_for_each_control(screen, found)


def _lines(element: Element, line: int | None) -> list[str]:
    whole = [element.description] if lines_of(element) else []
    return lines_of(element)[line:][:1] if whole and line is not None else element.labels + whole


def _options(screen: Screen, alike: list[Element] | None, aim: Aim) -> list[Element]:
    """The option that is the value, or else the one that words it more fully."""
    page = screen.page
    listed = alike or [e for e in page.elements if e.label and page.control(e).holder]
    exact = [e for e in listed if any(plain(label) == plain(aim.name) for label in e.labels)]
    near = [e for e in listed if any(is_option_for(label, aim.name) for label in e.labels)]
    return in_reading_order(one_for_each_control(screen, exact or near))


def _cut_short(screen: Screen, target: Target, aim: Aim) -> Found | None:
    alike = similar_controls(screen, target) if _by_label(aim) else []
    cut = [element for element in alike if is_cut_short(element.text, aim.name)]
    if len(cut) != 1:
        return None
    return replace(found_as(screen, target, cut[0]), certain=False, is_cut_short=True)


def _row_titles(screen: Screen) -> list[Element]:
    """The first words of each row of a list, past any avatar's initials."""
    page = screen.page
    worded = [e for e in page.elements if len(e.text) > 2 and page.lists.is_listed(e)]
    return one_for_each_control(screen, [element for element in worded if not element.editable])


def _row_shows(screen: Screen, element: Element, alike: set[Element], text: str) -> bool:
    labels = (label for part in row_of(screen, element, alike) for label in part.labels)
    return any(
        names(t.strip("()（）"), text) or (t.startswith(text) and mentions(t, text)) for t in labels
    )


def _beside(
    screen: Screen, candidates: list[Element], alike: set[Element], text: str, id: str
) -> list[Element]:
    """Those with the text in their row. `id` is that of the label that counts, if any has it."""
    by_id = bool(id) and any(role(other)[1] == id for other in screen.page.elements)

    def has_it(element: Element) -> bool:
        mates = screen.page.lists.row_mates(element, alike)
        labels = (t for mate in mates if not by_id or role(mate)[1] == id for t in mate.labels)
        return any(names(label.rstrip(":："), text) and mentions(label, text) for label in labels)

    return list(filter(has_it, candidates))


def _in_row(screen: Screen, candidates: list[Element], row: Row) -> list[Element]:
    """Of rows that are alike in every word, the first that is left is as good as any."""
    wanted = {plain(text) for text in (row.texts if row.same_named > 1 else (row.name,))}
    alike = set(candidates)

    def shows_it(one: Element) -> bool:
        return wanted <= {plain(t) for part in row_of(screen, one, alike) for t in part.labels}

    same = list(filter(shows_it, candidates))
    return same[max(0, row.place - (row.alike - len(same))) :][:1]


def _day(screen: Screen, target: Target | None, aim: Aim) -> Found | Missing:
    day, week_start = aim.day, aim.pick.week_start if aim.pick else None
    cells = month.cells_among(similar_controls(screen, target)) if target else month.grid_on(screen)
    shown = month.month_shown(screen, cells, aim.today or day) if day and len(cells) >= 28 else None
    if day is None or shown is None:
        return Missing("no month's grid is on the screen")
    if shown == day.replace(day=1):
        cell = month.cell_of(day, cells, week_start)
        return found_as(screen, target, cell) if cell else Missing(f"{day} has no cell", final=True)
    turner = month.page_turner(screen, forwards=day > shown)
    if turner is None:
        return Missing(f"the grid shows another month than {day}", final=True)
    return Found(screen.page.aim(turner) or turner.bounds.centre, turner, turns_page=True)
