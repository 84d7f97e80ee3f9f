"""How an element looked once: its tree attributes, its neighbours and its patch."""

from __future__ import annotations

from magnet.device.screen import Bounds, Element, Screen
from magnet.memory import labels, patches
from magnet.memory.record import Record
from magnet.memory.survey import MAX_CONTROL_SHARE, Kind, Survey, Traits, survey

MAX_NEIGHBOURS = 40


class Look(Record):
    """An element's `Traits`, and what surrounded it.

    `label` is what it was called: by itself, by its contents or else by its `row`. `neighbours`
    are the screen's other controls, and `equals` counts those that nothing but their place told
    from it. `patch` is a PNG, and `paper` the colour around it. `size` is the screen's.
    """

    package: str = ""
    kind: Kind = "box"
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
    paper: patches.Colour | None = None

    @classmethod
    def of(cls, screen: Screen, element: Element) -> Look:
        seen = survey(screen)
        traits = seen.traits[element.index]
        equals = {seen.control[e.index] for e in namesakes(seen, traits)}
        picture = cls.of_area(screen, element.bounds)
        is_private = element.password or element.value
        return cls(
            **traits._replace(label=traits.label or traits.row)._asdict(),
            package=element.package or screen.package,
            container=container_of(screen, element),
            size=picture.size,
            highlighted=is_highlighted(screen, element),
            equals=len(equals - {seen.control[element.index]}),
            neighbours=_neighbours(seen, element),
            patch=None if is_private else picture.patch,
            paper=picture.paper,
        )

    @classmethod
    def of_area(cls, screen: Screen, bounds: Bounds) -> Look:
        """The look of something that the tree does not list."""
        image, visible = screen.image, bounds.overlap(screen.bounds)
        is_control = 0 < visible.area <= MAX_CONTROL_SHARE * screen.bounds.area
        return cls(
            package=screen.package,
            bounds=bounds,
            size=(max(1, screen.width), max(1, screen.height)),
            patch=patches.cut(image, visible) if image and is_control else None,
            paper=patches.paper(image, visible) if image and visible.area else None,
        )

    @property
    def traits(self) -> Traits:
        traits = Traits(*(getattr(self, name) for name in Traits._fields))
        return traits._replace(label="") if self.label == self.row else traits

    @property
    def is_picture(self) -> bool:
        """Whether the patch is all there is to go by."""
        return not (self.class_name or self.resource_id or self.label)

    def without_values(self) -> Look:
        """This look with nothing that could be the user's data.

        The rows of one list come out alike, since only their values and places differed.
        """
        row = self.row if labels.is_common(self.row) else ""
        is_action = self.row and not self.shows_value and labels.is_common(self.traits.label)
        update = {"label": self.traits.label if is_action else row, "row": row, "patch": None}
        if self.listed and not row:
            bounds = Bounds(0, 0, 0, self.bounds.height)
            return self.model_copy(
                update=update | {"bounds": bounds, "equals": 0, "neighbours": ()}
            )
        neighbours = tuple(
            other._replace(label=other.label if labels.is_common(other.label) else "", row="")
            for other in self.neighbours
        )
        return self.model_copy(
            update=update | {"neighbours": neighbours, "shows_value": not is_action}
        )


def namesakes(seen: Survey, traits: Traits) -> list[Element]:
    """The elements of the same class and id that are called the same."""
    return [
        element
        for element in seen.peers(traits.class_name, traits.resource_id)
        if _called_alike(traits, seen.traits[element.index])
    ]


def container_of(screen: Screen, element: Element) -> str:
    """The id of the nearest ancestor that has one."""
    return next((a.resource_id for a in screen.ancestors(element) if a.resource_id), "")


def is_highlighted(screen: Screen, element: Element) -> bool:
    """Whether a passing state colours the element."""
    around = (element, *screen.ancestors(element))
    return not element.enabled or any(e.selected or e.checked for e in around)


def _called_alike(old: Traits, new: Traits) -> bool:
    if old.kind != new.kind and "picker" in (old.kind, new.kind):
        return False
    same_row = labels.plain(old.row) == labels.plain(new.row)
    same_label = labels.plain(old.label) == labels.plain(new.label)
    if old.kind == "field":
        # A field with no hint shows whatever it holds, so a label that differs proves nothing.
        if old.resource_id and not old.listed and (old.shows_value or new.shows_value):
            return True
        return same_row and (same_label or (old.shows_value and not new.label))
    if old.shows_value and new.shows_value:
        return same_row
    return same_label and (same_row or bool(old.label and not old.row))


def _neighbours(seen: Survey, element: Element) -> tuple[Traits, ...]:
    """The other controls in reading order; of too many, the nearest, and those in lists last."""

    def remoteness(index: int) -> tuple[bool, int]:
        traits = seen.traits[index]
        return traits.listed, abs(traits.bounds.centre.y - element.bounds.centre.y)

    others = [index for index in seen.controls if index != seen.control[element.index]]
    kept = set(sorted(others, key=remoteness)[:MAX_NEIGHBOURS])
    return tuple(
        traits._replace(
            class_name=traits.class_name.rpartition(".")[2],
            resource_id=traits.id,
            label=traits.label[:60],
            row=traits.row[:60],
        )
        for traits in (seen.traits[index] for index in others if index in kept)
    )
