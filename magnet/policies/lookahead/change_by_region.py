"""Describe a change region by region, from the pages before and after it."""

from magnet.device import Action, Screen
from magnet.device.page.regions import regions_of
from magnet.memory.transitions.screen_text import ScreenText, lines_of
from magnet.policies.lookahead.next_screen import said
from magnet.policies.planner.changes import action_in_words

REGIONS = ("App bar", "Tabs", "Content", "Dialog", "Navigation bar", "Status bar")
UNCHANGED = "unchanged"

_LISTED = 6


def describe_change(before: Screen, action: Action, after: Screen) -> str:
    """A tree leaves out the status bar, so nothing is said of it."""
    old, new = _regions(before), _regions(after)
    parts = {"App": after.package.rpartition(".")[2], "Action": action_in_words(before, action)}
    covered = "Dialog" in new  # A page has nothing behind a dialog, though it is still there.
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
    said_in = {
        region: [line for element in elements for line in lines_of(screen, element)]
        for region, elements in regions_of(screen.page).items()
    }
    return {region: lines for region, lines in said_in.items() if lines}


def _some(verb: str, lines: list[ScreenText]) -> list[str]:
    texts = list(dict.fromkeys(map(said, lines)))
    more = " and more" if len(texts) > _LISTED else ""
    return [f"{verb} {', '.join(texts[:_LISTED])}{more}"] if texts else []
