"""Tell the screens that an app shows while it is not ready."""

from magnet.device.screen import Element, Screen

LAUNCHING = 8.0  # Seconds for an app to start.

_SPLASH_TEXTS = 4  # A logo's description, a name, a slogan and a version.
# uiautomator2 writes a range's value as the text. From API 36 a spinner has a range too, at zero.
_NO_PROGRESS = ("", "0.0")


def is_splash(screen: Screen) -> bool:
    """Nothing to operate, and at most a few texts to read. Android's own has no elements at all."""
    texts = sum(bool(one.label) and not _is_progress_bar(one) for one in screen.elements)
    return texts <= _SPLASH_TEXTS and not any(_is_control(one, screen) for one in screen.elements)


def is_busy(screen: Screen) -> bool:
    """It is blank, or shows a spinner."""
    blank = not any(element.label or element.clickable for element in screen.elements)
    return blank or any(_is_progress_bar(e) and e.text in _NO_PROGRESS for e in screen.elements)


def _is_progress_bar(element: Element) -> bool:
    return element.class_name.endswith("ProgressBar")


def _is_control(element: Element, screen: Screen) -> bool:
    """A splash is often clickable all over, only to keep touches from what lies behind it."""
    is_backdrop = not element.label and element.bounds.area * 4 > screen.bounds.area * 3
    return element.editable or element.checkable or (element.clickable and not is_backdrop)
