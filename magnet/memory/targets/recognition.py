"""The exact path: know an appearance again by its class, id and name, and notice what has changed.

Nothing here loads the text encoder, so an app that has not changed never pays for it.
"""

from __future__ import annotations

from magnet.device.page.text import plain
from magnet.device.screen import Element, Point, Screen
from magnet.memory.targets import places, vetoes
from magnet.memory.targets.appearance import (
    Appearance,
    container_of,
    is_highlighted,
    same_named,
    theme_of,
)
from magnet.memory.targets.traits import traits_of

FAMILIAR = 0.5


def recognise(appearance: Appearance, screen: Screen) -> Element | None:
    """The one element with the appearance's class, id and name."""
    if not appearance.is_findable or not is_same_app(appearance, screen):
        return None
    page = screen.page
    controls: dict[Element, Element] = {}
    for element in sorted(
        same_named(page, appearance.traits), key=lambda e: _misfit(appearance, screen, e)
    ):
        if page.control(element).holder or not appearance.tappable or not page.has_flags:
            controls.setdefault(page.control(element).speaker, element)
    found = list(controls.values())
    is_bare = not appearance.label and not appearance.resource_id
    if appearance.equals or (len(found) > 1 and (appearance.shows_value or is_bare)):
        chosen = places.choose(appearance, screen, found)
    else:
        chosen = found[0] if len(found) == 1 else None
    if chosen is None or vetoes.is_out_of_context(appearance, screen, chosen):
        return None
    return chosen if _is_telling(appearance, screen, chosen) else None


def is_unaltered(appearance: Appearance, screen: Screen, element: Element) -> bool:
    """Whether what says what the control is for is the same: its words, or else its picture.

    An id or a place may have passed to another control. Only a value is expected to change.
    """
    old, new = appearance.traits, traits_of(screen.page).of(element)
    if old.row and plain(old.row) != plain(new.name):
        return False
    if appearance.drawn and (drawn := screen.page.drawn_words(element)):
        return plain(drawn) == plain(appearance.drawn)
    if not old.label:
        is_named = bool(new.label) and not old.row and old.kind != "field"
        return not is_named and _has_same_icon(appearance, screen, element) is not False
    if plain(old.label) == plain(new.label):
        return True
    are_figures = all(any(map(str.isdigit, label)) for label in (old.label, new.label))
    is_value = are_figures or bool(old.row) or old.kind == "picker"
    return old.shows_value and new.shows_value and (is_value or not new.label)


def familiarity(appearance: Appearance, screen: Screen) -> float:
    """The share of the appearance's neighbours that are here, by label or, for values, by id."""
    seen = traits_of(screen.page)
    present = [
        plain(other.name) in seen.names
        or (
            other.id in screen.page.short_ids
            and (other.listed or other.shows_value or not other.name)
        )
        for other in appearance.neighbours
        if other.id or (other.name and not other.shows_value)
    ]
    return sum(present) / len(present) if present else 1.0


def is_same_app(appearance: Appearance, screen: Screen) -> bool:
    packages = screen.page.packages
    return not appearance.package or not packages or appearance.package in packages


def is_restyled(appearance: Appearance, screen: Screen, element: Element | None) -> bool:
    """Whether the theme, the container or the icon is another. State and contents do not count."""
    if appearance.theme.differs_from(theme_of(screen)):
        return True
    if element is None:
        return False
    container = container_of(screen, element)
    if appearance.container and container and not screen.page.ids[appearance.container]:
        return True
    is_still = (
        appearance.kind in ("icon", "text")
        and not appearance.shows_value
        and not appearance.highlighted
    )
    if not is_still or appearance.patch is None or screen.image is None or appearance.equals:
        return False
    bounds = element.bounds
    is_cut_off = (
        abs(appearance.bounds.height * screen.width / appearance.size[0] - bounds.height) > 2
    )
    is_covered = screen.keyboard is not None and screen.keyboard.overlap(bounds).area > 0
    if appearance.listed or is_cut_off or is_covered or is_highlighted(screen, element):
        return False
    from magnet.memory.targets import patches

    return patches.is_repainted(appearance.patch, screen.image, bounds)


def spot(appearance: Appearance, screen: Screen) -> tuple[Point, float] | None:
    """Where to touch the one place that shows the appearance's patch, if the tree cannot say."""
    if (
        appearance.patch is None
        or appearance.row
        or appearance.equals
        or not is_same_app(appearance, screen)
    ):
        return None
    if not (appearance.is_picture or screen.page.has_blank_pane) or (image := screen.image) is None:
        return None
    from magnet.memory.targets import patches

    for scale in dict.fromkeys([min(image.size) / min(appearance.size), 1.0]):
        if found := patches.copies(appearance.patch, image, scale):
            break
    if len(found) != 1 or patches.is_dimmed(appearance.patch, image, found[0].bounds):
        return None
    (bounds, score), frame = found[0], appearance.frame or appearance.bounds
    point = Point(
        bounds.left + round((appearance.bounds.centre.x - frame.left) * scale),
        bounds.top + round((appearance.bounds.centre.y - frame.top) * scale),
    )
    under = screen.at(point)
    return (
        (point, score)
        if appearance.is_picture or under is None or screen.page.is_blank(under)
        else None
    )


def _is_telling(appearance: Appearance, screen: Screen, element: Element) -> bool:
    """Whether what agreed is enough. A bare class is shared by strangers on other screens."""
    now = traits_of(screen.page).of(element)
    if appearance.drawn and (drawn := screen.page.drawn_words(element)):
        return plain(drawn) == plain(appearance.drawn)
    has_name = appearance.row or (appearance.label and plain(appearance.label) == plain(now.label))
    if has_name and (appearance.resource_id or now.tappable or now.kind == "field"):
        return True
    is_in_place = places.is_in_place(appearance, screen, element)
    familiar = familiarity(appearance, screen)
    if has_name:
        return is_in_place or familiar >= FAMILIAR
    # One button may serve a whole app, with another icon and function on each screen.
    if not appearance.equals and (alike := _has_same_icon(appearance, screen, element)) is not None:
        return alike and bool(appearance.resource_id or is_in_place)
    if appearance.resource_id:
        return familiar >= (FAMILIAR / 2 if appearance.shows_value and is_in_place else FAMILIAR)
    return familiar >= FAMILIAR and bool(
        appearance.equals or places.choose(appearance, screen, [element])
    )


def _has_same_icon(appearance: Appearance, screen: Screen, element: Element) -> bool | None:
    """None where there is no icon to compare."""
    if appearance.kind != "icon" or appearance.patch is None or screen.image is None:
        return None
    from magnet.memory.targets import patches

    return patches.is_alike(appearance.patch, screen.image, element.bounds)


def _misfit(appearance: Appearance, screen: Screen, element: Element) -> float:
    """Of nested controls of one name, the one of the appearance's size is meant."""
    return abs(
        element.bounds.area / screen.bounds.area
        - appearance.bounds.area / (appearance.size[0] * appearance.size[1])
    )
