"""Know a look again without guessing, and notice what has changed about it.

Nothing here loads the text encoder, so an app that has not changed never pays for it.
"""

from __future__ import annotations

from magnet.device.page import ocr
from magnet.device.page.text import plain
from magnet.device.screen import Element, Point, Screen
from magnet.memory import lexicon
from magnet.memory.targets import patches
from magnet.memory.targets.look import Look, container_of, is_highlighted, namesakes, theme_of
from magnet.memory.targets.pairing import nearness
from magnet.memory.targets.traits import traits_of

FAMILIAR = 0.5
SAME_PLACE = 0.85


def recognise(look: Look, screen: Screen) -> Element | None:
    """The one element with the look's class, id and name."""
    if not _is_findable(look) or not _is_same_app(look, screen):
        return None
    seen = traits_of(screen.page)
    controls: dict[Element, Element] = {}
    for element in sorted(
        namesakes(screen.page, look.traits), key=lambda e: _misfit(look, screen, e)
    ):
        if seen.of(element).tappable or not look.tappable or not screen.page.has_flags:
            controls.setdefault(screen.page.control(element).speaker, element)
    found = list(controls.values())
    if look.shows_value and look.label and not look.resource_id:
        found = [e for e in found if seen.of(e).label == look.label] or found
    if look.drawn and ocr.is_installed():
        found = [e for e in found if plain(screen.page.drawn_words(e)) == plain(look.drawn)]
        return found[0] if len(found) == 1 else None
    if look.equals or (look.shows_value and len(found) > 1):  # only its place tells it apart
        found = [e for e in found if _is_in_place(look, screen, e)][:1]
    if (
        len(found) != 1
        or _answers_another_question(look, screen)
        or is_behind_dialog(look, screen, found[0])
    ):
        return None
    return found[0] if _is_telling(look, screen, found[0]) else None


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


def is_worth_guessing(look: Look, screen: Screen) -> bool:
    if not _is_findable(look) or not screen.page.controls:
        return False
    return _is_same_app(look, screen) or familiarity(look, screen) >= 0.8


def is_behind_dialog(look: Look, screen: Screen, element: Element) -> bool:
    """Some dumps list what a dialog has put out of reach, and only the picture shows its shade."""
    image = screen.image
    return bool(look.patch and image and patches.is_dimmed(look.patch, image, element.bounds))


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
    if look.patch is None or look.row or look.equals or not _is_same_app(look, screen):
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


def _is_findable(look: Look) -> bool:
    """A row whose values were taken out is found by the value that the caller has."""
    is_blanked = look.kind == "text" and not look.label and not look.shows_value
    return not (look.is_picture or is_blanked or (look.listed and not look.bounds.width))


def _is_same_app(look: Look, screen: Screen) -> bool:
    packages = screen.page.packages
    return not look.package or not packages or look.package in packages


def _is_telling(look: Look, screen: Screen, element: Element) -> bool:
    """Whether what agreed is enough. A bare class is shared by strangers on other screens."""
    now = traits_of(screen.page).of(element)
    has_name = look.row or (look.label and plain(look.label) == plain(now.label))
    if has_name and (look.resource_id or now.tappable or now.kind == "field"):
        return True
    is_in_place = _is_in_place(look, screen, element)
    is_familiar = familiarity(look, screen) >= FAMILIAR
    if has_name:
        return is_in_place or is_familiar
    if look.kind == "icon" and not look.equals and look.patch and screen.image:
        # One button may serve a whole app, with another icon and function on each screen.
        alike = abs(patches.correlation(look.patch, screen.image, element.bounds)) >= patches.SAME
        if alike or not is_in_place:
            return alike and bool(look.resource_id or is_in_place)
    if look.resource_id and look.shows_value and is_in_place:
        return familiarity(look, screen) >= FAMILIAR / 2
    return is_familiar and (bool(look.resource_id) or is_in_place)


def _answers_another_question(look: Look, screen: Screen) -> bool:
    """Every dialog has the same OK, so it takes some of the dialog's own words to know one."""
    if not lexicon.is_answer(look.label):
        return False
    asked = [
        other
        for other in look.neighbours
        if other.label
        and not lexicon.is_furniture(other.label)
        and not lexicon.is_answer(other.label)
    ]
    seen = traits_of(screen.page)
    if not asked or any(
        o.id in screen.page.short_ids and (o.shows_value or o.listed) for o in asked
    ):
        return False
    before = frozenset().union(*(lexicon.concepts(other.label) for other in asked))
    names = [name for name in seen.names if not lexicon.is_furniture(name)]
    now = frozenset().union(*map(lexicon.concepts, names))
    return lexicon.ask_different_things(before, now)


def _is_in_place(look: Look, screen: Screen, element: Element) -> bool:
    x, y = look.bounds.centre
    centre = Point(x * screen.width // look.size[0], y * screen.height // look.size[1])
    near = nearness(look.bounds, look.size, element.bounds, screen) >= SAME_PLACE
    return near and (not look.equals or element.bounds.contains(centre))


def _misfit(look: Look, screen: Screen, element: Element) -> float:
    """Of nested namesakes, the one of the look's size is meant."""
    return abs(
        element.bounds.area / screen.bounds.area - look.bounds.area / (look.size[0] * look.size[1])
    )
