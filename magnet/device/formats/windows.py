"""Work out which of a dump's windows are the app's, and how they are stacked.

A dump lists windows in hash order and says nothing of their type, so both are inferred.
"""

import re
from dataclasses import replace

from magnet.device.screen import Bounds, Element, hull

Window = list[Element]  # In document order, so its root comes first.

SYSTEM_UI = "com.android.systemui"
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.(ime|input)(\b|_)")
_KEYBOARD_ID = re.compile(r"android:id/(inputArea|input_method_nav_.*)")
_TASKBAR_ID = re.compile(r".*:id/(taskbar_container|navigation_bar_frame)")
DIALOG_ID = re.compile(
    r".*:id/(parentPanel|alertTitle|button1|aerr_\w+|grant_dialog|touch_outside)"
)
_STATUS_BACKDROP = "android:id/statusBarBackground"
_NAVIGATION_BACKDROP = "android:id/navigationBarBackground"
_BAR = 0.075  # The share of the screen that a system bar may be thick.
_BAR_SHAPE = 5  # A bar is at least this many times as long as it is thick.
_NAVIGATION_BAR = 48 / 392  # Android's 48 dp, as a share of a common phone's width.


def arrange(
    windows: list[Window], screen: Bounds
) -> tuple[list[Window], Bounds | None, tuple[Bounds, ...]]:
    """The windows that can be touched, from back to front, the keyboard and the system's bars."""
    windows, bars = _split_bars(windows, screen)
    windows, keys = _split_keyboard(windows)
    # A flat recording may list its elements as roots of their own, which cover nothing.
    loose = [window for window in windows if len(window) == 1]
    stack = [window for window in windows if len(window) > 1]
    if len(stack) > 1:
        stack = [_trimmed(window) for window in stack if any(map(_shows, window))] or stack
        stack.sort(key=_depth)
        stack = _without_covered(_without_shut_off(stack))
    return stack + loose, _keyboard(keys, screen), tuple(bars)


def is_system(package: str) -> bool:
    """Whether windows of this package come up over any app, and speak to its user."""
    return package in (SYSTEM_UI, "android") or "permissioncontroller" in package


def _shows(element: Element) -> bool:
    return bool(element.label) or element.clickable or element.editable or _is_slider(element)


def _is_slider(element: Element) -> bool:
    return element.class_name.endswith("SeekBar")


def _has(window: Window, resource_id: re.Pattern[str]) -> bool:
    return any(resource_id.fullmatch(element.resource_id) for element in window)


def _is_bar(window: Window, screen: Bounds) -> bool:
    """The system's strip along an edge, or the wordless handle that some phones keep on one.

    A bar is known by its shape, as a dump that holds nothing else does not tell the display's size.
    """
    root = window[0]
    thin, long = sorted((root.bounds.width, root.bounds.height))
    side = root.bounds.left <= 0 or root.bounds.right >= screen.right
    end = root.bounds.top <= 0 or root.bounds.bottom >= screen.bottom
    at_edge = end if root.bounds.width > root.bounds.height else side
    if not root.package or not at_edge or any(map(_is_slider, window)):
        return False
    if root.package == SYSTEM_UI or _has(window, _TASKBAR_ID):
        return thin * _BAR_SHAPE <= long or _is_at_edge(root.bounds, screen)
    is_narrow = root.bounds.width == thin <= _BAR * screen.width
    return is_narrow and not any(element.text for element in window)


def _is_at_edge(bounds: Bounds, screen: Bounds) -> bool:
    thick = max(screen.width, screen.height) * _BAR
    return bounds.bottom <= thick or bounds.top >= screen.bottom - thick


def _split_bars(windows: list[Window], screen: Bounds) -> tuple[list[Window], list[Bounds]]:
    rest, bars = [], []
    for window in windows:
        if _is_bar(window, screen):
            bars.append(window[0].bounds)
        elif window[0].package:
            rest.append(window)
        else:  # A flat recording: the leaves of every window under one root.
            rest.append(
                [e for e in window if e.package != SYSTEM_UI or not _is_at_edge(e.bounds, screen)]
            )
    return [window for window in rest if window], bars or _implied_bars(rest, screen)


def _implied_bars(windows: list[Window], screen: Bounds) -> list[Bounds]:
    """A dump of the app alone still has the backdrops that the app paints for the bars.

    An app that paints one only for the status bar runs on under the navigation bar. But no app
    keeps a fixed button there, so one shows that the phone has no such bar.
    """
    painted = {e.resource_id: e.bounds for window in windows for e in window}
    if backdrop := painted.get(_NAVIGATION_BACKDROP):
        return [backdrop]
    if _STATUS_BACKDROP not in painted or screen.width > screen.height:
        return []
    bar = screen._replace(top=screen.bottom - round(_NAVIGATION_BAR * screen.width))
    return [] if any(_has_fixed_button(window, bar) for window in windows) else [bar]


def _has_fixed_button(window: Window, area: Bounds) -> bool:
    lists = [element.bounds for element in window if element.scrollable]
    buttons = (e.bounds for e in window if e.clickable and area.contains(e.bounds.centre))
    return any(not any(moving.encloses(button) for moving in lists) for button in buttons)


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
    area = hull(keys)
    panels = [
        node.bounds
        for node in low
        if node.bounds.encloses(area) and area.top - node.bounds.top < area.height / 3
    ]
    area = hull([area, *panels])
    floating = area.width < screen.width * 0.75
    return area if floating else Bounds(0, area.top, screen.right, screen.bottom)


def _trimmed(window: Window) -> Window:
    """System UI draws even one notification in a window as large as the screen."""
    if window[0].package != SYSTEM_UI:
        return window
    drawn = hull(element.bounds for element in window if _shows(element))
    clipped = (replace(element, bounds=element.bounds.overlap(drawn)) for element in window)
    return [element for element in clipped if element.bounds.area] or window


def _depth(window: Window) -> tuple[bool, int, bool, int, int, Bounds]:
    """Sorts from back to front: what lies on top is the system's, or smaller, or simpler.

    Of two that fill the screen, a dialog or a sheet is the one whose words begin lower down.
    """
    root, is_dialog = window[0], _has(window, DIALOG_ID)
    first = min((element.bounds.top for element in window if element.label), default=0)
    start = 4 * (first - root.bounds.top) // root.bounds.height
    return is_system(root.package), -root.bounds.area, is_dialog, start, -len(window), root.bounds


def _without_shut_off(stack: list[Window]) -> list[Window]:
    """A dialog shuts off what is behind it, but not another app that lies beside its own."""
    kept: list[Window] = []
    for window in stack:
        if _has(window, DIALOG_ID):
            front = window[0]
            kept = [
                behind
                for behind in kept
                if behind[0].package != front.package and not is_system(front.package)
                if not behind[0].bounds.overlap(front.bounds).area
            ]
        kept.append(window)
    return kept


def _without_covered(stack: list[Window]) -> list[Window]:
    visible = []
    for place, window in enumerate(stack):
        covers = {above[0].bounds for above in stack[place + 1 :]}
        visible.append(
            [one for one in window if not any(cover.encloses(one.bounds) for cover in covers)]
        )
    return [window for window in visible if window]
