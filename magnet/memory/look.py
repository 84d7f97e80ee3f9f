"""How an element looked once: its tree attributes and its patch."""

from __future__ import annotations

import io

from magnet.device.screen import Bounds, Element, Screen
from magnet.memory.record import Record


class Look(Record):
    """`patch` is a PNG. `label` is what the element was called, by itself or by its contents."""

    package: str = ""
    class_name: str = ""
    resource_id: str = ""
    label: str = ""
    bounds: Bounds = Bounds(0, 0, 0, 0)
    patch: bytes | None = None

    @classmethod
    def of(cls, screen: Screen, element: Element) -> Look:
        patch = None
        if screen.image is not None and element.bounds.area:
            buffer = io.BytesIO()
            screen.image.crop(element.bounds).save(buffer, "PNG")
            patch = buffer.getvalue()
        return cls(
            package=element.package or screen.package,
            class_name=element.class_name,
            resource_id=element.resource_id,
            label=label_of(screen, element),
            bounds=element.bounds,
            patch=patch,
        )

    def without_values(self) -> Look:
        """This look with nothing that could be the user's data."""
        return self.model_copy(update={"label": "", "patch": None})


def label_of(screen: Screen, element: Element) -> str:
    return element.label or next((e.label for e in screen.descendants(element) if e.label), "")
