"""Find the way round any maker's Settings, in any language, touching nothing that is a setting."""

import re
from functools import cached_property

from magnet.device import Action, DeviceError, Element, Point, Screen
from magnet.device.android import AndroidDevice
from magnet.device.android.apps import launcher_activities
from magnet.device.page.tree import is_slider, is_tappable, is_toggle
from magnet.device.screen import short_id
from magnet.runner.cli.probes.results import Skipped

_USUAL = "com.android.settings"
_FRONT_PAGE = "android.settings.SETTINGS"
_SEARCH_PAGE = "android.settings.APP_SEARCH_SETTINGS"
_AFRESH = "0x10008000"  # NEW_TASK and CLEAR_TASK: not on whichever page the user left open.
_SEARCH = "search"  # In ids and class names, which programmers write and nobody translates.
_LOOKS = 3
_WAIT = Action(action_type="wait")


class SettingsApp:
    def __init__(self, device: AndroidDevice) -> None:
        self._device = device

    @cached_property
    def package(self) -> str:
        if _USUAL in launcher_activities(self._device.adb.query):
            return _USUAL
        said = self._device.adb.query(f"cmd package resolve-activity --brief -a {_FRONT_PAGE}")
        found = re.search(r"^\s*([\w.]*settings[\w.]*)/", said, re.MULTILINE)
        if found is None:
            raise Skipped("The phone has no Settings app.")
        return found[1]

    def do(self, action: Action) -> Screen:
        self._device.act(action)
        return self._device.observe()

    def front_page(self) -> Screen:
        package = self.package
        self._device.shell(f"am start -W -a {_FRONT_PAGE} -f {_AFRESH}")
        screen = self._device.observe()
        for _ in range(_LOOKS):
            if screen.package != package:
                screen = self.do(_WAIT)
        if screen.package != package:
            raise DeviceError(f"Settings was started, but {screen.package} stayed in front.")
        return screen

    def page_to_touch(self) -> Screen:
        screen = self.front_page()
        if screen.page.dialog:
            raise Skipped("A dialog covers Settings. Answer it, and run this again.")
        return screen

    def search_page(self) -> Screen:
        """The page with the empty search field, reached by a tap or else by Android's intent."""
        screen = self.page_to_touch()
        if point := search_entry(screen):
            screen = self.do(Action(action_type="click", x=point.x, y=point.y))
        if not self._has_search_field(screen):
            self._device.shell(f"am start -W -a {_SEARCH_PAGE}")
            screen = self._device.observe()
        if not self._has_search_field(screen):  # It may take the focus late.
            screen = self.do(_WAIT)
        if not self._has_search_field(screen):
            raise Skipped("No empty search field was found in Settings.")
        return screen

    def _has_search_field(self, screen: Screen) -> bool:
        """Many phones search in a second app, such as com.android.settings.intelligence."""
        field = screen.focused_field
        is_settings = screen.package == self.package or "settings" in screen.package.split(".")
        if field is None or field.password or not is_settings:
            return False
        # Before Android 8 a hint cannot be told from a value, and the page has only just opened.
        return not field.value or not field.hint


def search_entry(screen: Screen) -> Point | None:
    """Where a tap opens the search. It is never on a row that holds a switch or a slider."""
    page = screen.page

    def is_entry(element: Element) -> bool:
        holder = page.holder(element)
        names = f"{short_id(element.resource_id)} {element.class_name.rpartition('.')[2]}"
        return (
            _SEARCH in names.lower()
            and (is_tappable(holder) or holder.editable)
            and page.tree.is_small(holder)
            and not any(is_toggle(part) or is_slider(part) for part in page.tree.inside(holder))
        )

    # The widest, since a bar may hold smaller buttons for voice search or the account.
    entries = sorted(filter(is_entry, page.elements), key=lambda entry: -entry.bounds.width)
    return next(filter(None, map(page.aim, entries)), None)


def main_list(screen: Screen) -> Element | None:
    """The largest list that scrolls up and down, unless a stroke on it could move a slider."""
    page = screen.page
    lists = [one for one in page.elements if one.scrollable and not page.lists.is_sideways(one)]
    largest = max(lists, key=lambda one: one.bounds.area, default=None)
    return None if largest is None or any(map(is_slider, page.tree.inside(largest))) else largest
