"""The home screen, and the drawer that a swipe up opens."""

from functools import partial

from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import ROUND
from magnet.emulator.sim.ui.page import App, Intent, Page, Task
from magnet.emulator.sim.ui.view import (
    Direction,
    View,
    column,
    grid,
    image,
    row,
    scrolling,
    space,
    stack,
    text,
)

_ON_HOME = ("Phone", "SMS Messenger", "Contacts", "Camera")


class _Launcher(Page):
    def icon(self, app: App) -> View:
        disc = image(
            app.icon,
            84,
            width=158,
            height=158,
            at=(0.5, 0),
            fill="accent",
            color="on_accent",
            radius=ROUND,
            hue=app.hue,
            listed=False,
        )
        name = space(text=app.label, size=34, center=True)
        return column(
            disc,
            name,
            cls="android.widget.TextView",
            id="icon",
            text=app.label,
            desc=app.label,
            size=0,
            gap=14,
            pad=(4, 30),
            on_click=partial(self.launch, app),
        )

    def launch(self, app: App) -> None:
        del self.task.pages[1:]
        self.task.system.launch(app.package, Intent(activity=app.activity))


class Home(_Launcher):
    def view(self) -> View:
        apps = {app.label: app for app in self.task.system.apps}
        now = self.state.clock.now()
        search = row(
            image("search", color="accent"),
            id="search_container_hotseat",
            desc="Search",
            height=150,
            pad=(48, 0),
            fill="surface",
            radius=ROUND,
            on_click=partial(self._open_drawer, typing=True),
        )
        return stack(
            column(
                text(f"{now:%a, %b} {now.day}", id="date", size=60, pad=(21, 60)),
                space(grow=1),
                grid([self.icon(apps[label]) for label in _ON_HOME], 4, id="hotseat"),
                search,
                pad=(42, 32),
                gap=24,
            ),
            id="workspace",
            desc="Home",
            on_swipe=self._swipe,
        )

    def back(self) -> None:
        """There is nothing behind the home screen."""

    def _swipe(self, direction: Direction) -> None:
        if direction == "up":
            self._open_drawer(typing=False)

    def _open_drawer(self, *, typing: bool) -> None:
        drawer = Drawer(self.task)
        self.open(drawer)
        if typing:
            drawer.type_into(drawer.query)


class Drawer(_Launcher):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.query = Field()

    def view(self) -> View:
        wanted = self.query.text.strip().casefold()
        apps = sorted(self.task.system.apps, key=lambda app: app.label.casefold())
        icons = [self.icon(app) for app in apps if wanted in app.label.casefold()]
        return column(
            self.ui.field(
                self.query, "Search apps", "input", border=None, fill="surface", radius=ROUND
            ),
            scrolling(
                self.scroll, grid(icons, 8 if self.task.system.wide else 4), id="apps_list_view"
            ),
            id="apps_view",
            pad=(32, 24),
            gap=24,
            on_swipe=self._swipe,
        )

    def _swipe(self, direction: Direction) -> None:
        if direction == "down":
            self.close()


APP = App(
    "com.google.android.apps.nexuslauncher",
    "Pixel Launcher",
    "com.google.android.apps.nexuslauncher.NexusLauncherActivity",
    "apps",
    225,
    Home,
    system=True,
)
