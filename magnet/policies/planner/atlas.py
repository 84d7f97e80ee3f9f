"""The maps that bear on a goal, in few words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magnet.device.page.text import fold, mentions, plain, words
from magnet.memory import Workflow
from magnet.memory.targets.labels import personal
from magnet.memory.transitions.maps import AppMap, Link, Maps
from magnet.policies.planner.asking import quoted
from magnet.policies.protocol import Situation

MAX_CHARACTERS = 6000
_MOST_APPS = 3
_MOST_CONTROLS = 30


class Chart(NamedTuple):
    app: str
    pages: list[str]


def charts(maps: Maps, situation: Situation, advice: Sequence[Workflow]) -> list[Chart]:
    """Of the apps that the goal names, the one in front, and those of the nearest workflows."""
    names = {opening.package: opening.name for opening in reversed(maps.openings())}
    goal, screen = fold(situation.goal), situation.screen
    named = [o.package for o in maps.openings() if mentions(goal, fold(o.name))]
    advised = (cue.package for workflow in advice for cue in workflow.cues.values())
    in_front = [] if screen.page.is_home else [screen.package]
    packages = dict.fromkeys((*named, *in_front, *(() if named or in_front else advised)))
    drawn = [(package, app) for package in packages if (app := maps.of(package)).pages]
    room = MAX_CHARACTERS // max(1, len(drawn[:_MOST_APPS]))
    return [
        Chart(names.get(package, package), list(_pages(app, goal, room, package in names)))
        for package, app in drawn[:_MOST_APPS]
    ]


def _pages(app: AppMap, goal: str, room: int, has_first: bool) -> Iterator[str]:
    """Where not all fit, those that share the most words with the goal."""
    titles, wanted = app.titles(), set(words(goal))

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
