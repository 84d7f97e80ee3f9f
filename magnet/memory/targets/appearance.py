"""How an element looked once: its tree attributes, its neighbours and its patch."""

from __future__ import annotations

from magnet.device.page import Control, Page, Role
from magnet.device.page.tree import MAX_CONTROL_SHARE
from magnet.device.screen import Bounds, Element, Point, Screen, hull
from magnet.memory import lexicon
from magnet.memory.record import Record
from magnet.memory.targets.names import called_alike
from magnet.memory.targets.theme import Theme
from magnet.memory.targets.traits import Traits, traits_of

MAX_NEIGHBOURS = 40


class Appearance(Record):
    """An element's `Traits`, and what surrounded it.

    `label` is what it was called: by itself, by its contents or else by its `row`. `neighbours`
    are the screen's other controls, and `equals` counts those that nothing but their place told
    from it. `patch` is a PNG of `bounds`, or of `frame` if there is one.
    `size` and `theme` are the screen's. `column` is its place in a row that has no ids, and `drawn`
    the words that only the picture had for it.
    """

    package: str = ""
    kind: Role = "box"
    class_name: str = ""
    resource_id: str = ""
    container: str = ""
    label: str = ""
    row: str = ""
    bounds: Bounds = Bounds(0, 0, 0, 0)
    size: tuple[int, int] = (1, 1)
    tappable: bool = False
    listed: bool = False
    shows_value: bool = False
    highlighted: bool = False
    equals: int = 0
    neighbours: tuple[Traits, ...] = ()
    patch: bytes | None = None
    frame: Bounds | None = None
    theme: Theme = Theme()
    column: str = ""
    drawn: str = ""

    @classmethod
    def of(cls, screen: Screen, element: Element) -> Appearance:
        from magnet.memory.targets import patches

        seen = traits_of(screen.page)
        traits = seen.of(element)
        equals = {
            screen.page.control(other).speaker
            for other in same_named(screen.page, traits)
            if not element.editable or seen.of(other).label == traits.label
        }
        visible = element.bounds.overlap(screen.bounds)
        is_control = 0 < visible.area <= MAX_CONTROL_SHARE * screen.bounds.area
        image = screen.image if is_control and not element.value else None
        has_own_id = bool(element.resource_id) and screen.page.ids[element.resource_id] == 1
        return cls(
            **traits._replace(label=traits.label or traits.row)._asdict(),
            package=element.package or screen.package,
            container=container_of(screen, element),
            size=(max(1, screen.width), max(1, screen.height)),
            highlighted=is_highlighted(screen, element),
            equals=len(equals - {screen.page.control(element).speaker}),
            neighbours=_neighbours(screen.page, element),
            patch=patches.cut(image, visible) if image else None,
            theme=theme_of(screen),
            column="" if element.resource_id else screen.page.lists.column(element),
            drawn="" if has_own_id else screen.page.drawn_words(element),
        )

    @classmethod
    def drawn_at(cls, screen: Screen, point: Point) -> Appearance | None:
        """The appearance of what the picture shows at a point, where the tree lists nothing.

        If the screen shows it more than once, the patch takes in the rest of its row.
        """
        from magnet.memory.targets import patches
        from magnet.memory.targets.proposals import propose

        if (image := screen.image) is None:
            return None
        drawn = propose(image)
        near = [box for box in drawn if _is_near(box, point)]
        if not near:
            return None
        bounds = frame = min(near, key=lambda box: (not box.contains(point), box.area))
        if len(patches.copies(patches.cut(image, bounds), image)) > 1:
            row = [box for box in drawn if box.top < bounds.bottom and bounds.top < box.bottom]
            frame = hull(row)
        patch = patches.cut(image, frame)
        return cls(
            package=screen.package,
            bounds=bounds,
            size=image.size,
            equals=max(0, len(patches.copies(patch, image)) - 1),
            patch=patch,
            frame=frame,
            theme=theme_of(screen),
        )

    @property
    def traits(self) -> Traits:
        traits = Traits(*(getattr(self, name) for name in Traits._fields))
        return traits._replace(label="") if self.label == self.row else traits

    @property
    def is_picture(self) -> bool:
        """Whether the patch is all there is to go by."""
        return not (self.class_name or self.resource_id or self.label)

    @property
    def is_findable(self) -> bool:
        """In the tree. A row whose values were taken out is found by the caller's value."""
        is_blanked = self.kind == "text" and not self.label and not self.shows_value
        return not (self.is_picture or is_blanked or (self.listed and not self.bounds.width))

    def has_design_of(self, other: Appearance) -> bool:
        """Whether two sightings of one control differ only in state, place, value or company."""
        parts = ("package", "kind", "class_name", "resource_id", "container")
        if any(getattr(self, part) != getattr(other, part) for part in parts):
            return False
        is_value = self.shows_value and other.shows_value
        if self.theme.differs_from(other.theme) or not (is_value or self.label == other.label):
            return False
        is_drawn = self.kind == "icon" or self.is_picture
        if is_drawn and self.patch and other.patch and self.highlighted == other.highlighted:
            from magnet.memory.targets import patches

            return patches.are_alike(self.patch, other.patch)
        return True

    def without_values(self) -> Appearance:
        """This appearance with nothing that could be the user's data.

        The rows of one list come out alike, since only their values and places differed.
        """
        row = self.row if lexicon.is_common(self.row) else ""
        is_action = self.row and not self.shows_value and lexicon.is_common(self.traits.label)
        label = self.traits.label if is_action else row
        bare = self.model_copy(update={"label": label, "row": row, "patch": None, "drawn": ""})
        if self.listed and not row:
            size, theme = Bounds(0, 0, 0, self.bounds.height), Theme(self.theme.papers[:1])
            return bare.model_copy(
                update={"bounds": size, "theme": theme, "equals": 0, "neighbours": ()}
            )
        neighbours = tuple(
            other._replace(label=other.label if lexicon.is_common(other.label) else "", row="")
            for other in self.neighbours
        )
        return bare.model_copy(update={"neighbours": neighbours, "shows_value": not is_action})


def same_named(page: Page, traits: Traits) -> list[Element]:
    """The elements of the same class and id that are called the same."""
    return [
        element
        for element in page.of_kind(traits.class_name, traits.resource_id)
        if called_alike(traits, traits_of(page).of(element))
    ]


def container_of(screen: Screen, element: Element) -> str:
    """The id of the nearest ancestor that has one."""
    return next((a.resource_id for a in screen.ancestors(element) if a.resource_id), "")


def theme_of(screen: Screen) -> Theme:
    """Of the part between the system's bars, and above the keyboard."""
    bar = screen.height // 20
    bottom = screen.keyboard.top if screen.keyboard else screen.height - bar
    area = Bounds(0, bar, screen.width, bottom)
    return Theme.of(screen.image, area) if screen.image and area.area else Theme()


def is_highlighted(screen: Screen, element: Element) -> bool:
    """Whether a passing state colours the element."""
    around = (element, *screen.ancestors(element))
    return not element.enabled or any(e.selected or e.checked for e in around)


def _is_near(box: Bounds, point: Point) -> bool:
    """A finger lands on a button's padding as often as on its label."""
    pad = min(box.width, box.height)
    return Bounds(box.left - pad, box.top - pad, box.right + pad, box.bottom + pad).contains(point)


def _neighbours(page: Page, element: Element) -> tuple[Traits, ...]:
    """The other controls in reading order; of too many, the nearest, and those in lists last."""

    def remoteness(other: Control) -> tuple[bool, int]:
        return other.repeats, abs(other.element.bounds.centre.y - middle)

    speaker, middle = page.control(element).speaker, element.bounds.centre.y
    others = [control for control in page.controls if control.element is not speaker]
    kept = {other.element for other in sorted(others, key=remoteness)[:MAX_NEIGHBOURS]}
    return tuple(
        traits._replace(
            class_name=traits.class_name.rpartition(".")[2],
            resource_id=traits.id,
            label=traits.label[:60],
            row=traits.row[:60],
        )
        for traits in (traits_of(page).of(c.element) for c in others if c.element in kept)
    )
