"""Work out which of a dump's windows are the app's, and how they are stacked.

A dump lists windows in hash order and says nothing of their type, so both are inferred.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from magnet.device.screen import Bounds, Element

Window = list[Element]  # In document order, so its root comes first.

SYSTEM_UI = "com.android.systemui"
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.(ime|input)(\b|_)")
_KEYBOARD_ID = re.compile(r"android:id/(inputArea|input_method_nav_.*)")
_TASKBAR_ID = re.compile(r".*:id/(taskbar_container|navigation_bar_frame)")
_DIALOG_ID = re.compile(
    r".*:id/(parentPanel|alertTitle|button1|aerr_\w+|grant_dialog|touch_outside)"
)
_BAR = 0.075  # The share of the screen's longer side that a system bar may be thick.


def arrange(windows: list[Window], screen: Bounds) -> tuple[list[Window], Bounds | None]:
    """The windows that can be touched, from back to front, and the area of the keyboard."""
    windows = [rest for window in windows if (rest := _without_bars(window, screen))]
    windows, keys = _split_keyboard(windows)
    # A flat recording may list its elements as roots of their own, which cover nothing.
    loose = [window for window in windows if len(window) == 1]
    stack = [window for window in windows if len(window) > 1]
    if len(stack) > 1:
        stack = [_trimmed(window) for window in stack if any(map(_shows, window))] or stack
        stack.sort(key=_depth)
        dialogs = [place for place, window in enumerate(stack) if _has(window, _DIALOG_ID)]
        stack = _without_covered(stack[max(dialogs, default=0) :])
    return stack + loose, _keyboard(keys, screen)


def _shows(element: Element) -> bool:
    return bool(element.label) or element.clickable or element.editable or _is_slider(element)


def _is_slider(element: Element) -> bool:
    return element.class_name.endswith("SeekBar")


def _has(window: Window, resource_id: re.Pattern[str]) -> bool:
    return any(resource_id.fullmatch(element.resource_id) for element in window)


def _hull(areas: Iterable[Bounds]) -> Bounds:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


def _without_bars(window: Window, screen: Bounds) -> Window:
    thick = max(screen.width, screen.height) * _BAR

    def at_edge(bounds: Bounds) -> bool:
        return bounds.bottom <= thick or bounds.top >= screen.bottom - thick

    root = window[0]
    if not root.package:  # A flat recording: the leaves of every window under one root.
        return [one for one in window if one.package != SYSTEM_UI or not at_edge(one.bounds)]
    at_side = root.bounds.right <= thick or root.bounds.left >= screen.right - thick
    is_bar = (
        (at_edge(root.bounds) or at_side)
        and (root.package == SYSTEM_UI or _has(window, _TASKBAR_ID))
        and not any(map(_is_slider, window))
    )
    return [] if is_bar else window


def _split_keyboard(windows: list[Window]) -> tuple[list[Window], list[Element]]:
    packages = {element.package for window in windows for element in window} - {"", SYSTEM_UI}
    keyboards = {package for package in packages if _KEYBOARD_PACKAGE.search(package)}
    if keyboards == packages:  # The keyboard's own settings are an app like any other.
        keyboards = set()
    rest, keys = [], []
    for window in windows:
        if window[0].package and _has(window, _KEYBOARD_ID):
            keys += window
            continue
        keys += [element for element in window if element.package in keyboards]
        rest.append([element for element in window if element.package not in keyboards])
    return [window for window in rest if window], keys


def _keyboard(nodes: list[Element], screen: Bounds) -> Bounds | None:
    """The keys and their panel. The keyboard's window may be as tall as the screen."""
    low = [node for node in nodes if node.bounds.height < screen.height * 0.7]
    keys = [node.bounds for node in low if _shows(node)] or [
        node.bounds for node in low if node.bounds.centre.y > screen.height / 2
    ]
    if not keys:
        return None
    area = _hull(keys)
    panels = [
        node.bounds
        for node in low
        if node.bounds.encloses(area) and area.top - node.bounds.top < area.height / 3
    ]
    area = _hull([area, *panels])
    floating = area.width < screen.width * 0.75
    return area if floating else Bounds(0, area.top, screen.right, screen.bottom)


def _trimmed(window: Window) -> Window:
    """System UI draws even one notification in a window as large as the screen."""
    if window[0].package != SYSTEM_UI:
        return window
    drawn = _hull(element.bounds for element in window if _shows(element))
    clipped = (replace(element, bounds=element.bounds.overlap(drawn)) for element in window)
    return [element for element in clipped if element.bounds.area] or window


def _depth(window: Window) -> tuple[bool, int, bool, int, Bounds]:
    """Sorts from back to front: what lies on top is the system's, or smaller, or simpler."""
    root = window[0]
    system = root.package in (SYSTEM_UI, "android") or "permissioncontroller" in root.package
    return system, -root.bounds.area, _has(window, _DIALOG_ID), -len(window), root.bounds


def _without_covered(stack: list[Window]) -> list[Window]:
    visible = []
    for place, window in enumerate(stack):
        covers = {above[0].bounds for above in stack[place + 1 :]}
        visible.append(
            [one for one in window if not any(cover.encloses(one.bounds) for cover in covers)]
        )
    return [window for window in visible if window]
