"""The maps that bear on a goal, in few words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magnet.device.page.text import fold, mentions, plain, words
from magnet.memory import Workflow
from magnet.memory.store.maps import Maps
from magnet.memory.targets.labels import personal
from magnet.memory.transitions.maps import AppMap, Link
from magnet.policies.planner.asking import quoted
from magnet.policies.protocol import Situation

MAX_CHARACTERS = 4000  # for each app
_MOST_APPS = 3
_MOST_CONTROLS = 30


class Chart(NamedTuple):
    app: str
    pages: list[str]


def charts(maps: Maps, situation: Situation, advice: Sequence[Workflow]) -> list[Chart]:
    """Of the apps that the goal names, or else the nearest workflow's, and those that have been in
    front. A new one comes last, so that what a provider has cached of the others still serves."""
    names = {opening.package: opening.name for opening in reversed(maps.openings())}
    goal = fold(situation.goal)
    named = [o.package for o in maps.openings() if mentions(goal, fold(o.name))]
    advised = [cue.package for workflow in advice[:1] for cue in workflow.cues.values()]
    screens = (*(step.screen for step in situation.history), situation.screen)
    visited = (screen.package for screen in screens if not screen.page.is_home)
    packages = [p for p in dict.fromkeys((*(named or advised), *visited)) if maps.of(p).pages]
    in_front = (p for p in packages[_MOST_APPS:] if p == situation.screen.package)
    return [
        Chart(names.get(package, package), list(_pages(maps.of(package), goal, package in names)))
        for package in (*packages[:_MOST_APPS], *in_front)
    ]


def _pages(app: AppMap, goal: str, has_first: bool) -> Iterator[str]:
    """Where not all fit, those that share the most words with the goal."""
    titles, wanted, room = app.titles(), set(words(goal)), MAX_CHARACTERS

    def rank(number: int) -> tuple[bool, int]:
        said = words(" ".join((plain(titles[number]), *app.pages[number].names)))
        return number > 0, -len(wanted.intersection(said))

    for number in sorted(range(len(titles)), key=rank):
        kind = "Dialog" if app.pages[number].is_dialog else "Page"
        first = ", where it opens" if has_first and number == 0 else ""
        line = (
            f"{kind} {quoted(titles[number])}{first}: {', '.join(_controls(app, number, titles))}"
        )
        if (room := room - len(line)) < 0:
            return
        yield line


def _controls(app: AppMap, number: int, titles: Sequence[str]) -> list[str]:
    """Rows that read like the user's own are left out."""
    links = [link for link in app.links if link.start == number]
    tapped = {link.door: link for link in links if link.door and link.action_type == "click"}
    told = []
    for name, kind in sorted(app.pages[number].controls, key=lambda spot: spot.name not in tapped):
        link = tapped.get(name)
        if kind != "row" or (link and link.leads) or personal(name) <= 0:
            words = f"{'' if kind in ('button', 'row') else kind} {quoted(name)}".strip()
            told.append(f"{words} -> {quoted(titles[link.end])}" if link else words)
    others = (_other_way(link, titles) for link in links if link not in tapped.values())
    return [*told[:_MOST_CONTROLS], *dict.fromkeys(filter(None, others))]


def _other_way(link: Link, titles: Sequence[str]) -> str | None:
    verb = {"click": "tap", "long_press": "long_press"}.get(link.action_type)
    return verb and f"{verb} on an item -> {quoted(titles[link.end])}"
