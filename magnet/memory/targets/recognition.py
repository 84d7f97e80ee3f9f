"""The exact path: know a look again by its class, id and name, and notice what has changed.

Nothing here loads the text encoder, so an app that has not changed never pays for it.
"""

from __future__ import annotations

from magnet.device.page.text import plain
from magnet.device.screen import Element, Point, Screen
from magnet.memory.targets import patches, places, vetoes
from magnet.memory.targets.look import Look, container_of, is_highlighted, namesakes, theme_of
from magnet.memory.targets.traits import traits_of

FAMILIAR = 0.5


def recognise(look: Look, screen: Screen) -> Element | None:
    """The one element with the look's class, id and name."""
    if not look.is_findable or not is_same_app(look, screen):
        return None
    page = screen.page
    controls: dict[Element, Element] = {}
    for element in sorted(namesakes(page, look.traits), key=lambda e: _misfit(look, screen, e)):
        if page.control(element).holder or not look.tappable or not page.has_flags:
            controls.setdefault(page.control(element).speaker, element)
    found = list(controls.values())
    is_bare = not look.label and not look.resource_id
    if look.equals or (len(found) > 1 and (look.shows_value or is_bare)):
        chosen = places.choose(look, screen, found)
    else:
        chosen = found[0] if len(found) == 1 else None
    if chosen is None or vetoes.is_out_of_context(look, screen, chosen):
        return None
    return chosen if _is_telling(look, screen, chosen) else None


def is_unaltered(look: Look, screen: Screen, element: Element) -> bool:
    """Whether what says what the control is for is the same: its words, or else its picture.

    An id or a place may have passed to another control. Only a value is expected to change.
    """
    old, new = look.traits, traits_of(screen.page).of(element)
    if old.row and plain(old.row) != plain(new.name):
        return False
    if look.drawn and (drawn := screen.page.drawn_words(element)):
        return plain(drawn) == plain(look.drawn)
    if not old.label:
        is_named = bool(new.label) and not old.row and old.kind != "field"
        return not is_named and _has_same_icon(look, screen, element) is not False
    if plain(old.label) == plain(new.label):
        return True
    are_figures = all(any(map(str.isdigit, label)) for label in (old.label, new.label))
    is_value = are_figures or bool(old.row) or old.kind == "picker"
    return old.shows_value and new.shows_value and (is_value or not new.label)


def familiarity(look: Look, screen: Screen) -> float:
    """The share of the look's neighbours that are here, by label or, for values, by id."""
    seen = traits_of(screen.page)
    present = [
        plain(other.name) in seen.names
        or (
            other.id in screen.page.short_ids
            and (other.listed or other.shows_value or not other.name)
        )
        for other in look.neighbours
        if other.id or (other.name and not other.shows_value)
    ]
    return sum(present) / len(present) if present else 1.0


def is_same_app(look: Look, screen: Screen) -> bool:
    packages = screen.page.packages
    return not look.package or not packages or look.package in packages


def is_restyled(look: Look, screen: Screen, element: Element | None) -> bool:
    """Whether the theme, the container or the icon is another. State and contents do not count."""
    if look.theme.differs_from(theme_of(screen)):
        return True
    if element is None:
        return False
    container = container_of(screen, element)
    if look.container and container and not screen.page.ids[look.container]:
        return True
    is_still = look.kind in ("icon", "text") and not look.shows_value and not look.highlighted
    if not is_still or look.patch is None or screen.image is None or look.equals:
        return False
    bounds = element.bounds
    is_cut_off = abs(look.bounds.height * screen.width / look.size[0] - bounds.height) > 2
    is_covered = screen.keyboard is not None and screen.keyboard.overlap(bounds).area > 0
    if look.listed or is_cut_off or is_covered or is_highlighted(screen, element):
        return False
    return patches.is_repainted(look.patch, screen.image, bounds)


def spot(look: Look, screen: Screen) -> tuple[Point, float] | None:
    """Where to touch the one place that shows the look's patch, if the tree cannot say."""
    if look.patch is None or look.row or look.equals or not is_same_app(look, screen):
        return None
    if not (look.is_picture or screen.page.has_blank_pane) or (image := screen.image) is None:
        return None
    for scale in dict.fromkeys([min(image.size) / min(look.size), 1.0]):
        if found := patches.copies(look.patch, image, scale):
            break
    if len(found) != 1 or patches.is_dimmed(look.patch, image, found[0].bounds):
        return None
    (bounds, score), frame = found[0], look.frame or look.bounds
    point = Point(
        bounds.left + round((look.bounds.centre.x - frame.left) * scale),
        bounds.top + round((look.bounds.centre.y - frame.top) * scale),
    )
    under = screen.at(point)
    return (
        (point, score) if look.is_picture or under is None or screen.page.is_blank(under) else None
    )


def _is_telling(look: Look, screen: Screen, element: Element) -> bool:
    """Whether what agreed is enough. A bare class is shared by strangers on other screens."""
    now = traits_of(screen.page).of(element)
    if look.drawn and (drawn := screen.page.drawn_words(element)):
        return plain(drawn) == plain(look.drawn)
    has_name = look.row or (look.label and plain(look.label) == plain(now.label))
    if has_name and (look.resource_id or now.tappable or now.kind == "field"):
        return True
    is_in_place = places.is_in_place(look, screen, element)
    familiar = familiarity(look, screen)
    if has_name:
        return is_in_place or familiar >= FAMILIAR
    # One button may serve a whole app, with another icon and function on each screen.
    if not look.equals and (alike := _has_same_icon(look, screen, element)) is not None:
        return alike and bool(look.resource_id or is_in_place)
    if look.resource_id:
        return familiar >= (FAMILIAR / 2 if look.shows_value and is_in_place else FAMILIAR)
    return familiar >= FAMILIAR and bool(look.equals or places.choose(look, screen, [element]))


def _has_same_icon(look: Look, screen: Screen, element: Element) -> bool | None:
    """None where there is no icon to compare."""
    if look.kind != "icon" or look.patch is None or screen.image is None:
        return None
    return patches.is_alike(look.patch, screen.image, element.bounds)


def _misfit(look: Look, screen: Screen, element: Element) -> float:
    """Of nested namesakes, the one of the look's size is meant."""
    return abs(
        element.bounds.area / screen.bounds.area - look.bounds.area / (look.size[0] * look.size[1])
    )
