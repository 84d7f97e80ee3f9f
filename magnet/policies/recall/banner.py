"""Some screens restate the goal. Those words are neither a target nor a source."""

from dataclasses import replace

from magnet.device import Element, Screen
from magnet.device.page.tree import is_list
from magnet.memory.workflows.pattern import squash


def without_goal(screen: Screen, goal: str) -> Screen:
    """The screen less plain text that only restates the goal: it is no target, and no source."""
    banner = _banner(screen, goal)
    if not banner:
        return screen

    def moved(index: int) -> int:
        return index - len(banner) if index > banner[0].index else index

    rest = screen.elements[: banner[0].index] + screen.elements[banner[-1].index + 1 :]
    kept = (replace(e, index=moved(e.index), parent=e.parent and moved(e.parent)) for e in rest)
    return replace(screen, elements=tuple(kept))


def illustrates_goal(screen: Screen, goal: str) -> bool:
    """Whether the screen restates the goal with a picture among its words, which then lack it."""
    banner = _banner(screen, goal)
    worded = [part.index for part in banner if part.text]
    pictures = (part.index for part in banner if "Image" in part.class_name)
    return any(min(worded, default=at) < at < max(worded, default=at) for at in pictures)


def _banner(screen: Screen, goal: str) -> list[Element]:
    words = squash(goal)
    say_more: set[int | None] = set()
    for outer in reversed(screen.elements if not screen.page.dialog else ()):
        # Plain letters stay as they are in any company, but the last, which may get an accent.
        if outer.index in say_more or (
            outer.text.isascii() and squash(outer.text)[:-1] not in words
        ):
            say_more.add(outer.parent)
            continue
        parts = [outer, *screen.descendants(outer)]
        if squash("".join(part.text for part in parts)) == words:
            touchable = screen.page.holder(outer).clickable or any(
                map(is_list, screen.ancestors(outer))
            )
            is_form = any(part.editable or part.checkable for part in parts)
            return [] if touchable or is_form or outer.parent is None else parts
    return []
