"""Open an app by its label. adb cannot list labels, so they come from packages and the launcher.

A name is tried as a package or one of `app_aliases`; then as the one launchable package that spells
it; then as a label on the home screen, in the drawer and on the other home pages. Labels are not
unique, so with a `package` a few icons with that label are tapped in turn until it opens. A package
that is not installed is refused, even if another app has its label.
"""

import re
import shlex
from collections.abc import Callable

from magnet.device.action import Action
from magnet.device.adb import Adb
from magnet.device.errors import ActionRefused
from magnet.device.screen import Point, Screen

_LAUNCHER = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
_AS_FROM_LAUNCHER = "0x10200000"  # NEW_TASK and RESET_TASK_IF_NEEDED: resume the app if it runs.
_COMPONENT = re.compile(r"^\s*([\w.]+)/([\w.$]+)\s*$", re.MULTILINE)
_MAX_PAGES = 15


def launcher_activities(query: Callable[[str], str]) -> dict[str, list[str]]:
    """The activities that have an icon, by package."""
    found: dict[str, list[str]] = {}
    listing = query(f"cmd package query-activities --brief {_LAUNCHER}")
    for package, activity in dict.fromkeys(_COMPONENT.findall(listing)):
        found.setdefault(package, []).append(activity)
    return found


def start_activity(shell: Callable[[str], str], package: str, activity: str) -> None:
    component = shlex.quote(f"{package}/{activity}")
    said = shell(f"am start {_LAUNCHER} -f {_AS_FROM_LAUNCHER} -n {component}")
    if re.search(r"^Error|Exception", said, re.MULTILINE):
        raise ActionRefused(f"{package} did not open: {said.strip().splitlines()[-1]}")


def require_installed(query: Callable[[str], str], name: str, package: str) -> None:
    if f"package:{package}" not in query("pm list packages").split():
        raise ActionRefused(
            f"The app called {name!r} that is meant, {package}, is not installed. "
            "Install it, or show the task again with the app that this phone has."
        )


class Apps:
    def __init__(self, adb: Adb) -> None:
        self._adb = adb
        self._activities: dict[str, list[str]] = {}  # By package.
        self.aliases: dict[str, str] = {}  # Packages, by a name given or seen in the launcher.

    def names(self) -> tuple[str, ...]:
        self._refresh()
        labels = {package: label for label, package in self.aliases.items()}
        for package in self._activities.keys() - labels.keys():
            last = package.rpartition(".")[2].capitalize()
            telling = len(last) > 3 and last != "Android" and self._match(last) == package
            labels[package] = last if telling else package
        return tuple(sorted(labels[package] for package in self._activities))

    def package(self, name: str, meant: str | None = None) -> str | None:
        """The launchable package that is meant, or else the one that the name plainly stands for.

        A package that has no icon says nothing: some other app's icon led to it.
        """
        if meant and meant not in self._activities:
            self._refresh()
        if meant in self._activities:
            return meant
        if meant:
            require_installed(self._adb.query, name, meant)
        if self._match(name) is None:
            self._refresh()
        return self._match(name)

    def needs_icon(self, name: str, package: str) -> bool:
        """Whether only the launcher knows where the label leads.

        That is so where the package has several icons, and where nothing ties the label to the
        package, as with a shortcut that opens in a browser.
        """
        if name.strip() == package:
            return False
        is_tied = self._match(name) == package or bool({*_words(name)} & {*_words(package)})
        return len(self._activities[package]) > 1 or not is_tied

    def can_start(self, name: str, package: str) -> bool:
        """Whether the package's first activity will do, where no icon led to it."""
        return len(self._activities.get(package, ())) == 1 or self._match(name) == package

    def start(self, package: str) -> None:
        try:
            start_activity(self._adb.shell, package, self._activities[package][0])
        except ActionRefused:
            self._activities = {}
            raise

    def find_icon(self, label: str, perform: Callable[[Action], Screen], skip: int) -> Point | None:
        """Look for a label on the home screen, down the app drawer, then on the other pages.

        The first `skip` icons that have it are passed over.
        """
        if not _words(label) or re.fullmatch(r"[a-z]\w*(\.\w+){2,}", label):
            return None
        home = Action(action_type="navigate_home")
        open_drawer = Action(action_type="swipe", direction="up")
        routes = (
            ((home, open_drawer), Action(action_type="scroll", direction="down")),
            ((), Action(action_type="swipe", direction="left")),  # A drawer with pages.
            ((home, home), Action(action_type="swipe", direction="left")),
        )
        screen = None
        found: list[Point] = []
        for way_in, turn_page in routes:
            for page, action in enumerate((*way_in, *[turn_page] * _MAX_PAGES)):
                previous, screen = screen, perform(action)
                found += (icon for icon in _icons(screen, label) if icon not in found)
                if len(found) > skip:
                    return found[skip]
                if page >= len(way_in) and previous and _labels(previous) == _labels(screen):
                    break
        perform(home)
        return None

    def remember(self, label: str, package: str) -> None:
        if package in self._activities:
            self.aliases[label] = package

    def missing(self, name: str) -> ActionRefused:
        return ActionRefused(
            f"No app called {name!r} is installed. Name it as the launcher does, or by its "
            f"package. Installed: {', '.join(self.names())}."
        )

    def _refresh(self) -> None:
        self._activities = launcher_activities(self._adb.query)

    def _match(self, name: str) -> str | None:
        words = _words(name)
        known = [name.strip(), *(p for label, p in self.aliases.items() if _words(label) == words)]
        for package in known:
            if package in self._activities:
                return package
        fitting = [package for package in self._activities if _spells(words, package)]
        return fitting[0] if len(fitting) == 1 else None


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())


def _spells(words: list[str], package: str) -> bool:
    """The label is the package's last part, or has several words that it holds up to its end."""
    letters = "".join(_words(package))
    if len(words) > 1:
        return re.search(".*".join(map(re.escape, words)) + r"\d*$", letters) is not None
    last = "".join(_words(package.rpartition(".")[2]))
    return bool(words) and words[0] in (last, last.rstrip("0123456789"))


def _labels(screen: Screen) -> list[str]:
    return [element.label for element in screen.elements]


def _icons(screen: Screen, label: str) -> list[Point]:
    words = _words(label)
    named = (one for one in screen.elements if not one.editable and _words(one.label) == words)
    return list(filter(None, map(screen.page.aim, named)))
