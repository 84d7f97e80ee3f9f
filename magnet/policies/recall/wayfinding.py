"""Go by the app's map to a page, or to the one page that has a control. Only reversible steps."""

from collections.abc import Collection
from dataclasses import replace

from magnet.device import Screen
from magnet.memory import lexicon
from magnet.memory.transitions.maps import AppMap
from magnet.policies.irreversible import irreversible_effect_of
from magnet.policies.recall.calls import Aim
from magnet.policies.recall.named import named
from magnet.policies.recall.probe import BACK, Attempts, Probe
from magnet.policies.recall.scrolling import scroll_on
from magnet.policies.recall.start import holds_entry
from magnet.policies.recall.uncovering import press

_MOST_PAGES = 8


def towards_control(
    app: AppMap, screen: Screen, names: Collection[str], attempts: Attempts
) -> Probe | None:
    """A name such as OK means something else on each page, so it is looked for nowhere else."""
    if not names or any(map(_is_local, names)):
        return None
    passed = (*attempts.left, app.page_of(screen))
    pages = [page for page in app.having(names) if page not in passed]
    return towards_page(app, screen, pages[0], attempts) if len(pages) == 1 else None


def towards_page(app: AppMap, screen: Screen, page: int, attempts: Attempts) -> Probe | None:
    """The next step, judged by the screen: the map only suggests it. No form is left."""
    here = app.page_of(screen)
    way = None if here is None else app.way(here, page)
    if here is None or not way or holds_entry(screen):
        return None
    if here in attempts.left or len(attempts.left) >= _MOST_PAGES:
        return None
    door, after = way[0].door, Attempts(("map",), left=(*attempts.left, here))
    if not door:
        return Probe(BACK, after, "go back, as the map shows")
    found = named(screen, Aim(door))
    if not found:
        probe = scroll_on(screen, attempts, ["down", "up"])
        return probe and replace(probe, reason=f"look for “{door}”, which the map shows")
    if len(found) > 1 or irreversible_effect_of(screen, found[0]) or screen.page.switch(found[0]):
        return None
    return press(screen, found[0], after, f"go through “{door}”, as the map shows")


def _is_local(name: str) -> bool:
    return bool(lexicon.irreversible(name) or lexicon.is_answer(name) or lexicon.commits(name))
