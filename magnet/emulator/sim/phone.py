"""The simulated phone as its user meets it: a screen to look at and to touch."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from PIL import Image

from magnet.emulator.sim.apps import APPS, launcher, system_ui
from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.faults import Faults
from magnet.emulator.sim.processes import Processes
from magnet.emulator.sim.state import State
from magnet.emulator.sim.ui import keyboard, touch
from magnet.emulator.sim.ui.dump import dump
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.page import VIEW, App, Intent, Page, System, Task
from magnet.emulator.sim.ui.render import render
from magnet.emulator.sim.ui.scene import Scene
from magnet.emulator.sim.ui.window import Window

_HOME, _BACK, _POWER, _MENU, _ESCAPE, _SLEEP = 3, 4, 26, 82, 111, 223
_LAG = 0.3  # the share of a transition during which the old screen still shows
_TOUCH_SLOP = 24
_LONG_PRESS_MS = 500


class Phone:
    """Every method is safe to call from any thread. Nothing runs in the background."""

    apps: tuple[App, ...] = APPS

    def __init__(self, state: State, drift: Drift | None = None, transition_ms: int = 150) -> None:
        self.state = state
        self.transition_ms = transition_ms
        self.delays = Delays()
        self.faults = Faults()
        self.processes = Processes(state)
        self.locked = False
        self._lock = threading.RLock()
        self._system = System(state, self.apps, self._launch, drift or Drift())
        self._keyboard = keyboard.Keyboard()
        self._home = self._new_task(launcher.APP)
        self.processes.start(launcher.APP.package, launcher.APP.activity)
        self._lock_screen = system_ui.LockScreen(
            Task(system_ui.APP, self._system), partial(setattr, self, "locked", False)
        )
        self._tasks = [self._home]  # the last is in front
        self._transition: tuple[float, list[Window]] = (0.0, [])
        for app in self.apps:
            if app.install:
                app.install(state)

    @property
    def rotation(self) -> int:
        setting = self.state.settings.get("system", "user_rotation")
        follows_sensor = self.state.settings.get("system", "accelerometer_rotation") == "1"
        return int(setting) if setting in ("1", "2", "3") and not follows_sensor else 0

    @property
    def size(self) -> tuple[int, int]:
        """Width and height as rotated."""
        return (2400, 1080) if self.rotation % 2 else (1080, 2400)

    @property
    def foreground(self) -> tuple[str, str]:
        """The package and activity in front, even if the lock screen hides them."""
        with self._lock:
            task = self._tasks[-1]
            full = [page.activity for page in task.pages if page.kind == "full"]
            return task.app.package, (full[-1] if full else "") or task.app.activity

    @property
    def running(self) -> tuple[str, ...]:
        """The packages of open apps, the most recent first."""
        with self._lock:
            return tuple(
                task.app.package for task in reversed(self._tasks) if task.app in self.apps
            )

    @property
    def keyboard_shown(self) -> bool:
        with self._lock:
            return self._top.typing

    def hierarchy(self, emoji: bool = False) -> str:
        """As in a real dump, each emoji reads as two dots, unless `emoji` is asked for."""
        with self._lock:
            return dump(self._showing(), self.rotation, emoji=emoji)

    def screenshot(self) -> Image.Image:
        """The same object for as long as the screen looks the same, so leave it unchanged."""
        with self._lock:
            windows = self._showing()
        backdrop = windows[0].root.box
        return render(windows, (backdrop.width, backdrop.height))

    def tap(self, x: int, y: int, duration_ms: int = 0) -> None:
        with self._input() as windows:
            if self._takes_touch(x, y) or self._fails(touched=True):
                return
            touch.tap(windows, self._top, x, y, long=duration_ms >= _LONG_PRESS_MS)
            self._reveal_focus()

    def swipe(self, x1: int, y1: int, x2: int, y2: int, duration_ms: int = 300) -> None:
        if max(abs(x2 - x1), abs(y2 - y1)) < _TOUCH_SLOP:
            self.tap(x1, y1, duration_ms)
            return
        with self._input() as windows:
            if not (self._takes_touch(x1, y1) or self._fails(touched=True)):
                touch.swipe(windows, (x1, y1), (x2, y2))

    def key(self, code: int) -> None:
        """Press a key, named by its Android key code."""
        with self._input():
            page = self._top
            if code in (_POWER, _SLEEP, _MENU):
                self.locked = code != _MENU
            elif self.locked:
                return
            elif code == _HOME:
                del self._home.pages[1:]
                self.state.copied_at = None
                self._bring_forward(self._home)
            elif code in (_BACK, _ESCAPE) and page.typing:
                page.typing = False
            elif code == _BACK or (code == _ESCAPE and page.kind != "full"):
                page.back()
            elif code == keyboard.ENTER:
                self._enter()
            elif code == keyboard.TAB:
                self._next_field()
            elif page.focus:
                keyboard.press(page, page.focus, code)

    def insert_text(self, text: str) -> bool:
        """Type at the cursor. Like the next three, this is False when no field has focus."""
        with self._lock, self._watching_text():
            if edit := self._focus:
                edit.insert(text)
            return edit is not None

    def select_all(self) -> bool:
        with self._lock:
            if edit := self._focus:
                edit.select_all()
            return edit is not None

    def set_text(self, text: str) -> bool:
        with self._lock:
            return self.select_all() and self.insert_text(text)

    def clear_text(self) -> bool:
        return self.set_text("")

    def start(
        self,
        package: str | None = None,
        *,
        action: str | None = None,
        data: str | None = None,
        extras: Mapping[str, str] | None = None,
        activity: str = "",
    ) -> bool:
        """Open an app, or whichever handles an intent. False when there is none."""
        with self._input():
            return self._launch(package, Intent(action or "", data or "", extras or {}, activity))

    def force_stop(self, package: str, reason: str = "") -> None:
        with self._lock:
            if package != launcher.APP.package:
                self.processes.stop(package, reason)
            self._tasks = [
                task for task in self._tasks if task.app.package != package or task is self._home
            ]

    def redesign(self, drift: Drift | None) -> None:
        """Update every app, which also closes it."""
        with self._lock:
            self._system.drift = drift or Drift()
            for app in self.apps:
                self.processes.stop(app.package)
            del self._home.pages[1:]
            self._tasks, self._transition = [self._home], (0.0, [])

    def slow_down(self, delays: Delays) -> None:
        """From now on. The app in front loads once more, behind its spinner."""
        with self._lock:
            self.delays = delays
            if (task := self._tasks[-1]) is not self._home:
                task.ready_at = time.monotonic() + delays.spinner / 1000

    def ask_permission(self, permission: str = "send you notifications") -> None:
        """Interrupt the app in front with Android's permission prompt."""
        with self._input():
            self._tasks.append(system_ui.permission_prompt(self._tasks[-1], permission))

    def stop_responding(self) -> None:
        """Interrupt the app in front with Android's "isn't responding" dialog."""
        with self._input():
            self._hang()

    def crash(self, package: str) -> None:
        """End an app at once with an uncaught exception, if it is open."""
        with self._input():
            for task in [task for task in self._tasks if task.app.package == package][-1:]:
                self._crash(task, task.app.activity, starting=False)

    def _fails(self, *, touched: bool) -> bool:
        """Whether the app in front fails instead of handling a touch, or of opening."""
        package, activity = self.foreground
        fault = None if self.locked else self.faults.strikes_app(package, touched=touched)
        if fault and fault.kind == "anr":
            self._hang()
        elif fault:
            self._crash(self._tasks[-1], activity, starting=not touched)
        return fault is not None

    def _crash(self, task: Task, activity: str, *, starting: bool) -> None:
        package = task.app.package
        verdict = self.processes.crash(package, activity, starting=starting)
        self.force_stop(package)
        if verdict:
            self._tasks.append(system_ui.crashed(task, verdict))

    def _hang(self) -> None:
        task = self._tasks[-1]
        self.processes.hang(*self.foreground)
        kill = partial(self.force_stop, task.app.package, "user request after error")
        if self.processes.shows_errors:
            self._tasks.append(system_ui.not_responding(task, kill))
        else:
            kill()

    @contextmanager
    def _watching_text(self) -> Iterator[None]:
        page, edit = self._top, self._focus
        before = edit.text if edit else ""
        yield
        if edit and edit.text != before:
            self.processes.typed(page.task.app.package, edit.text)

    @property
    def _top(self) -> Page:
        return self._lock_screen if self.locked else self._tasks[-1].pages[-1]

    @property
    def _focus(self) -> Field | None:
        return self._top.focus

    def _scene(self, remaining: float = 0.0) -> Scene:
        size, top = self.size, self._top
        self._system.wide = size[0] > size[1]
        pages = [top] if self.locked else [page for task in self._tasks for page in task.pages]
        base = max(index for index, page in enumerate(pages) if page.kind == "full")
        keys = self._keyboard.view(top.focus, self._enter) if top.focus and top.typing else None
        return Scene(self.state, size, pages[base:], keys, remaining)

    def _showing(self) -> list[Window]:
        """The windows at this instant, which may be part of the way through a transition."""
        began, old = self._transition
        progress = (
            (time.monotonic() - began) * 1000 / self.transition_ms
            if old and self.transition_ms
            else 1
        )
        if progress < _LAG:
            return old
        return self._scene(max(0, 1 - progress) / (1 - _LAG)).windows()

    @contextmanager
    def _input(self) -> Iterator[list[Window]]:
        """Handle input on the settled screen, and start a transition if it changes the page."""
        with self._lock, self._watching_text():
            page, windows = self._top, self._scene().windows()
            try:
                yield windows
            finally:
                self._tasks = [task for task in self._tasks if task.pages]
            if self._top is not page:
                self._transition = (time.monotonic(), windows)
            if self._top is not page or not page.typing:
                self._keyboard = keyboard.Keyboard()

    def _takes_touch(self, x: int, y: int) -> bool:
        """Whether a splash or the clipboard's preview gets it. Any touch dismisses the preview."""
        scene = self._scene()
        preview, self.state.copied_at = scene.preview(), None
        return scene.starting or (preview is not None and preview.box.holds(x, y))

    def _new_task(self, app: App) -> Task:
        task = Task(app, self._system)
        task.pages.append(app.main(task))
        return task

    def _bring_forward(self, task: Task) -> None:
        if task is not self._tasks[-1]:
            for page in self._tasks[-1].pages:
                page.typing = False
                page.pause()
        # A system dialog does not outlive what it interrupted.
        kept = [each for each in self._tasks if each.app in self.apps or each is self._home]
        self._tasks = [*(each for each in kept if each is not task), task]

    def _launch(self, package: str | None, intent: Intent) -> bool:
        if package == launcher.APP.package:
            self._bring_forward(self._home)
            return True
        link = intent.action == VIEW and intent.data and not intent.activity
        apps = (
            app
            for app in self.apps
            if package in (None, app.package) and (app.handler(intent) or (package and not link))
        )
        app = min(apps, key=lambda app: app.activity != intent.activity, default=None)
        if app is None:
            return False
        task = next((task for task in self._tasks if task.app is app), None)
        if handler := app.handler(intent):
            task = task or Task(app, self._system)
            task.pages.append(handler(task, intent))
        elif task is None:
            task = self._new_task(app)
            task.pages.extend(system_ui.release_prompts(task))
        if task not in self._tasks:
            task.splash_ends = time.monotonic() + self.delays.splash / 1000
            task.ready_at = task.splash_ends + self.delays.spinner / 1000
        self._bring_forward(task)
        self.processes.start(*self.foreground)
        self._fails(touched=False)
        return True

    def _enter(self) -> None:
        edit = self._focus
        if edit and edit.multiline:
            edit.insert("\n")
        elif edit and edit.on_enter:
            edit.on_enter()
        elif edit:
            self._next_field()

    def _next_field(self) -> None:
        """Move the focus on; after the last field, close the keyboard."""
        page = self._top
        fields = [view.edit for view in page.view().walk() if view.edit]
        following = fields[fields.index(page.focus) + 1 :] if page.focus in fields else fields
        if following:
            page.type_into(following[0])
            self._reveal_focus()
        else:
            page.typing = False

    def _reveal_focus(self) -> None:
        """Scroll the focused field out from under the keyboard."""
        if not (self._tasks[-1].pages and self._top.typing):
            return
        scene, page = self._scene(), self._top
        if scene.starting:
            return
        for view in touch.front(scene.windows(), page).root.walk():
            if (
                view.edit is page.focus
                and view.box.top + 150 > scene.usable.bottom
                and not page.resizes
            ):
                page.scroll.offset += view.box.top + 200 - scene.usable.bottom
