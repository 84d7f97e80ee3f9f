"""Check that an app which was just set up opens on its main screen."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from android_world.env import adb_utils

from magnet.device import Action, ActionRefused, Device, Fault, Point, Screen
from magnet.device.android import loading
from magnet.device.android.apps import launcher_activities, start_activity
from magnet.tasks.androidworld.isolation import official

_PATIENCE, _PAUSE = 45.0, 1.0  # Seconds. A first start on a slow emulator unpacks much.
_MOST_TOUCHES = 12
_INTRODUCTION = re.compile(r"FirstRun|Intro|Onboarding|Welcome")
_ONLY_FROM_ITS_ICON = ("vlc",)  # It runs its first-time steps only when opened that way.
_NOTHING_TO_OPERATE = ("clipper",)


class WrongScreen(Fault):
    """An app did not reach its main screen. `screen` is where it stayed."""

    def __init__(self, message: str, screen: Screen) -> None:
        super().__init__(message)
        self.screen = screen


class Visit:
    """Opens an app, and presses those of its first-run `buttons` that still appear.

    Any other prompt is left for the agent, as it is under the official runner.
    """

    def __init__(self, device: Device, env: Any, app: str, buttons: Sequence[str]) -> None:
        self._device, self._env, self._app, self._buttons = device, env, app, buttons
        self._package, _, self._activity = str(adb_utils.get_adb_activity(app)).partition("/")
        self.pressed: Counter[str] = Counter()
        self.notes: list[str] = []

    def reach_main_screen(self) -> None:
        self._open()
        for _ in range(_MOST_TOUCHES):
            screen, action = self._wait()
            if action is None:
                if screen.page.dialog:
                    self._note("it opens with a dialog")
                return
            self._device.act(action)
        raise WrongScreen("its first-run screens do not end", self._device.observe())

    def _open(self) -> None:
        activity = self._activity
        if self._app in _ONLY_FROM_ITS_ICON:
            activity = launcher_activities(self._device.shell).get(self._package, [activity])[0]
        try:
            start_activity(self._device.shell, self._package, activity)
        except ActionRefused as error:
            raise WrongScreen(str(error), self._device.observe()) from error

    def _wait(self) -> tuple[Screen, Action | None]:
        """The next thing to do, or None once the main screen has stayed for two observations."""
        deadline, arrived = time.monotonic() + _PATIENCE, False
        while True:
            screen = self._device.observe()
            if action := self._way_on(screen):
                return screen, action
            obstacle = self._obstacle(screen)
            if arrived and not obstacle:
                return screen, None
            if obstacle and time.monotonic() > deadline:
                raise WrongScreen(f"it did not reach its main screen: {obstacle}", screen)
            arrived = not obstacle
            time.sleep(_PAUSE)

    def _way_on(self, screen: Screen) -> Action | None:
        if screen.page.is_home:  # An icon may be called what a button is.
            return None
        # The least pressed first, so that a choice is followed by the button that confirms it.
        for label in sorted(self._buttons, key=lambda label: self.pressed[label]):
            if point := _button(screen, label):
                self.pressed[label] += 1
                return Action(action_type="click", x=point.x, y=point.y)
        if screen.package.endswith(".permissioncontroller"):
            self._note("it opens with a permission prompt")
            return Action(action_type="navigate_back")  # That decides nothing.
        return None

    def _obstacle(self, screen: Screen) -> str | None:
        if screen.package != self._package:
            return f"{screen.package or 'nothing'} is in front"
        if loading.is_splash(screen) and self._app not in _NOTHING_TO_OPERATE:
            return "it shows nothing to operate"
        with official(f"checking {self._app}"):
            component = adb_utils.get_current_activity(self._env.controller)[0] or ""
        name = component.rpartition(".")[2]
        # One app's tasks do start on its welcome page, which is the activity that they open.
        if _INTRODUCTION.search(name) and not self._activity.endswith(name):
            return f"it stays in {name}"
        return None

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _button(screen: Screen, label: str) -> Point | None:
    def plain(text: str) -> str:
        return text.casefold().replace("’", "'")

    for element in screen.elements:
        if element.enabled and plain(label) in map(plain, element.labels):
            point = screen.page.aim(element)
            if point and screen.page.takers(point):
                return point
    return None
