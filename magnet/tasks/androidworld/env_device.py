"""A `Device` that sees and acts through any AndroidWorld environment."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import PIL.Image
from android_env.components.errors import AndroidEnvError
from android_world.env import adb_utils
from android_world.env.json_action import JSONAction

from magnet.device import Action, ActionRefused, DeviceError, DeviceInfo, Point, Screen
from magnet.device.adb import identify_by
from magnet.device.android import loading
from magnet.device.android.apps import launcher_activities, require_installed, start_activity
from magnet.device.android.typist import key_commands
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import to_jpeg
from magnet.device.touch.strokes import scroll_stroke, swipe_stroke
from magnet.tasks.androidworld.forest import to_hierarchy

_DRAG_MS, _SWIPE_MS = 1000, 200  # A slow drag ends where it is told to, without a fling.
_POLL = 0.1  # Seconds.
_CLEAR = "input keycombination 113 29 && input keyevent 67"
_TO_END = "input keycombination 113 123"


class EnvDevice:
    """AndroidWorld's typing always ends in Enter and its swipes span the screen. Ours do not, so
    those go as plain `input` commands through its controller."""

    def __init__(self, env: Any, observe: Callable[[], Any]) -> None:
        """`observe` returns the environment's state once an action has taken effect."""
        self._env, self._observe = env, observe
        self._screen: Screen | None = None
        self.info: DeviceInfo = identify_by("AndroidWorld's environment", self.shell("getprop"))

    def observe(self) -> Screen:
        """AndroidWorld's own wait ends on any screen that stands still, so also on a splash."""
        front = self._screen.package if self._screen else None
        deadline = time.monotonic() + loading.LAUNCHING
        screen = self._read()
        while screen.package != front and loading.is_splash(screen) and time.monotonic() < deadline:
            time.sleep(_POLL)
            screen = self._read()
        return screen

    def _read(self) -> Screen:
        with _faults():
            state = self._observe()
        if state.forest is None:
            raise DeviceError(
                "This AndroidWorld environment gives no accessibility forest. Use its forwarder "
                "app, or magnet's official_env(device)."
            )
        image = PIL.Image.fromarray(state.pixels)
        picture = to_jpeg(image, quality=90)
        self._screen = parse_screen(to_hierarchy(state.forest), picture, image.size)
        return self._screen

    def act(self, action: Action) -> None:
        if action.action_type == "input_text":
            self._type(action)
        elif action.action_type in ("scroll", "swipe") and action.direction:
            screen = self._screen or self.observe()
            if action.point and action.end:
                self._stroke(action.point, action.end, _DRAG_MS)
            elif action.action_type == "scroll":
                self._stroke(*scroll_stroke(screen, action.direction, action.point), _DRAG_MS)
            else:
                self._stroke(*swipe_stroke(screen, action.direction, action.point), _SWIPE_MS)
        elif action.action_type == "open_app":
            self._open_app(action.app_name or "", action.package)
        else:
            keys = {"action_type", "x", "y", "text", "goal_status"}
            self._execute(**action.model_dump(include=keys))

    def now(self) -> datetime:
        return datetime.fromisoformat(self.shell("date +%Y-%m-%dT%H:%M:%S").strip())

    def apps(self) -> tuple[str, ...]:
        with _faults():
            return tuple(
                sorted(app.title() for app in adb_utils.get_all_apps(self._env.controller))
            )

    def shell(self, command: str) -> str:
        with _faults():
            response = adb_utils.issue_generic_request(["shell", command], self._env.controller)
        return str(response.generic.output.decode(errors="replace"))

    def close(self) -> None:
        """The environment belongs to AndroidWorld's runner."""

    def _open_app(self, name: str, package: str | None) -> None:
        """AndroidWorld's table knows the activity of a name, but only for one package."""
        listed = adb_utils.extract_package_name(adb_utils.get_adb_activity(name) or "")
        if package and package != listed:
            require_installed(self.shell, name, package)
            activities = launcher_activities(self.shell).get(package, [])
            if len(activities) > 1 and name != package:
                raise ActionRefused(f"{package} has several icons. Tap {name!r} in the launcher.")
            if activities:
                start_activity(self.shell, package, activities[0])
                return
        self._execute(action_type="open_app", app_name=self._installed(name))

    def _installed(self, name: str) -> str:
        """AndroidWorld puts a name that it does not know into a shell command, as a package."""
        with _faults():
            packages = adb_utils.get_all_package_names(self._env.controller)
        if name in packages:
            return shlex.quote(name)
        known = [app.casefold() for app in self.apps()]
        activity = adb_utils.get_adb_activity(name) or ""
        if adb_utils.extract_package_name(activity) in packages:
            return name.title()  # In lower case, "contacts" would open a link instead of the app.
        fitting = [app for app in known if name.strip() and name.casefold() in app]
        if len(fitting) != 1:
            raise ActionRefused(f"No app is called {name!r}. Installed: {', '.join(self.apps())}.")
        return fitting[0].title()

    def _type(self, action: Action) -> None:
        text = action.text
        if text is None or not text.isascii():
            raise ActionRefused("AndroidWorld's environment types only ASCII, and no secrets.")
        if action.point:
            self._execute(action_type="click", x=action.x, y=action.y)
        field = self.observe().focused_field
        if field is None and not (self._screen and self._screen.keyboard):
            raise ActionRefused("Nothing was typed: no text field has the focus.")
        if field is None or field.value:
            self.shell(_CLEAR if action.clear_text else _TO_END)
        for number, line in enumerate(text.split("\n")):
            if number:
                self._execute(action_type="keyboard_enter")
            if line:
                self.shell(key_commands(line))

    def _stroke(self, start: Point, end: Point, milliseconds: int) -> None:
        self.shell(f"input swipe {start.x} {start.y} {end.x} {end.y} {milliseconds}")

    def _execute(self, **fields: object) -> None:
        with _faults():
            self._env.execute_action(JSONAction(**fields))


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (AndroidEnvError, RuntimeError) as error:
        raise DeviceError(f"AndroidWorld's environment failed: {error}") from error
