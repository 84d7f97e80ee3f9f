"""The elements that play a target's role: the rows of its list, or the options of its group."""

import re
from collections.abc import Set

from magnet.device import Element, Screen
from magnet.device.page.lists import in_reading_order
from magnet.memory import Appearance, Target

_SAME_ROLE = 0.5
_AS_GOOD = 0.1


def similar_controls(screen: Screen, target: Target) -> list[Element]:
    """Those that play it as well as any does, in reading order."""
    scores = [(target.resembles(screen, element), element) for element in screen.page.elements]
    floor = max([_SAME_ROLE] + [score - _AS_GOOD for score, _ in scores])
    numbered = {role(v.look) for v in target.variants if re.search(r"\d$", v.look.resource_id)}
    alike = [e for score, e in scores if score >= floor or role(e) in numbered]
    return in_reading_order(_known_among(alike, screen, target) or alike)


def known_similar_controls(screen: Screen, target: Target | None) -> list[Element]:
    """The similar controls that needed no guess."""
    return _known_among(similar_controls(screen, target), screen, target) if target else []


def is_known(target: Target, element: Element) -> bool:
    return any(role(variant.look) == role(element) for variant in target.variants)


def role(thing: Element | Appearance) -> tuple[str, str]:
    """Class and id. The numbers in ids such as `option3` tell only places apart."""
    return thing.class_name, re.sub(r"\d+", "", thing.resource_id)


def row_of(screen: Screen, element: Element, alike: Set[Element]) -> list[Element]:
    """An element and the rest of its row, in document order."""
    return sorted({element, *screen.page.lists.row_mates(element, alike)}, key=lambda e: e.index)


def own_row(screen: Screen, element: Element) -> list[Element]:
    """The same, where the elements that are like it are not yet known."""
    return row_of(screen, element, set(similar_controls(screen, Target.of(screen, element))))


def one_for_each_control(screen: Screen, elements: list[Element]) -> list[Element]:
    controls: dict[Element, Element] = {}
    for element in elements:
        controls.setdefault(screen.page.holder(element), element)
    return list(controls.values())


def _known_among(alike: list[Element], screen: Screen, target: Target) -> list[Element]:
    """Of its class and id, or in its group. In rows that have no ids, its column decides."""
    lists, known = screen.page.lists, [e for e in alike if is_known(target, e)]
    if options := [option for element in known for option in lists.options(element)]:
        return list(dict.fromkeys((*known, *options)))
    columns = {variant.look.column for variant in target.variants} - {""}
    return [e for e in known if any(lists.is_in_column(e, c) for c in columns)] or known
