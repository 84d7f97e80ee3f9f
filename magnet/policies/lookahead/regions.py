"""Describe a change region by region, from the trees before and after it."""

from magnet.device import Action, Element, Screen
from magnet.device.screen import short_id
from magnet.memory.transitions.transition import ScreenText, lines_of
from magnet.policies.lookahead.next_screen import said
from magnet.policies.planner.changes import action_in_words

REGIONS = ("App bar", "Tabs", "Content", "Dialog", "Navigation bar", "Status bar")
UNCHANGED = "unchanged"

_TOP, _BOTTOM = 0.13, 0.88
_LISTED = 6


def describe_change(before: Screen, action: Action, after: Screen) -> str:
    """A tree leaves out the status bar, so nothing is said of it."""
    old, new = _regions(before), _regions(after)
    parts = {"App": after.package.rpartition(".")[2], "Action": action_in_words(before, action)}
    covered = "Dialog" in new  # Android lists nothing behind a dialog, though it is still there.
    for region in REGIONS[:-1]:
        was, now = old.get(region, []), new.get(region, [])
        facts = _some("shows", [line for line in now if line not in was])
        if was and not now and region == "Dialog":
            facts = ["closes"]
        elif not facts and (region == "Dialog" or not covered):
            facts = _some("loses", [line for line in was if line not in now])
        if region == "Content" and bool(before.keyboard) != bool(after.keyboard):
            facts.append(f"the keyboard {'opens' if after.keyboard else 'closes'}")
        parts[region] = ", ".join(facts) or UNCHANGED
    return " ".join(f"{name}: {words}." for name, words in parts.items())


def _regions(screen: Screen) -> dict[str, list[ScreenText]]:
    regions: dict[str, list[ScreenText]] = {}
    floats = any(element.parent is not None for element in screen.elements) and screen.page.dialog
    for element in screen.elements:
        if texts := lines_of(screen, element):
            regions.setdefault("Dialog" if floats else _region(screen, element), []).extend(texts)
    return regions


def _region(screen: Screen, element: Element) -> str:
    around = (element, *screen.ancestors(element))
    names = " ".join(f"{e.class_name} {short_id(e.resource_id)}" for e in around).lower()
    height = element.bounds.centre.y / screen.height
    if height < _TOP:
        return "App bar"
    if height > _BOTTOM and "navigation" in names:
        return "Navigation bar"
    return (
        "Tabs" if any(word in names for word in ("tablayout", "tabwidget", "tabs")) else "Content"
    )


def _some(verb: str, lines: list[ScreenText]) -> list[str]:
    texts = list(dict.fromkeys(map(said, lines)))
    more = " and more" if len(texts) > _LISTED else ""
    return [f"{verb} {', '.join(texts[:_LISTED])}{more}"] if texts else []
