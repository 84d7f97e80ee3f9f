"""An element that was pointed at on one screen, and is found again a few steps later."""

from dataclasses import dataclass

from magnet.device import Element, Screen
from magnet.memory.targets.traits import label_of


@dataclass(frozen=True)
class Pin:
    screen: Screen
    element: Element

    @property
    def name(self) -> str:
        return label_of(self.screen, self.element) or "the element that was pointed at"

    def find(self, screen: Screen) -> list[Element]:
        """On the same page: by an id that is its alone, by its name, or by its name and place."""
        old, was, page = self.element, self.screen.page, screen.page
        if screen is self.screen:
            return [old]
        if _heading(screen) != _heading(self.screen):
            return []
        of_kind = page.of_kind(old.class_name, old.resource_id)
        is_only = old.resource_id and was.ids[old.resource_id] == 1 == len(of_kind)
        if is_only and not was.lists.is_listed(old):
            return of_kind
        then, now = self._same_named(self.screen), self._same_named(screen)
        if len(then) == len(now) == 1 and label_of(self.screen, old):
            return now
        places = [[element.bounds for element in group] for group in (then, now)]
        return [e for e in now if e.bounds == old.bounds] if places[0] == places[1] else []

    def _same_named(self, screen: Screen) -> list[Element]:
        old, name = self.element, label_of(self.screen, self.element)
        of_kind = screen.page.of_kind(old.class_name, old.resource_id)
        return [element for element in of_kind if label_of(screen, element) == name]


def _heading(screen: Screen) -> tuple[str, str, bool]:
    return screen.package, screen.page.title, screen.page.dialog is None
