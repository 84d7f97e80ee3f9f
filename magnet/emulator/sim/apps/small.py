"""Apps of one screen each, which tasks open but do little in."""

from functools import partial

from PIL import Image

from magnet.emulator.sim.apps.contacts import INSERT
from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import App, Intent, Page
from magnet.emulator.sim.ui.view import View, column, scrolling, space


class Dialer(Page):
    def view(self) -> View:
        ui = self.ui
        create = Action(
            "Create new contact",
            partial(self.task.system.launch, None, Intent(INSERT)),
            id="empty_content_view_action",
        )
        rows = [
            ui.item(contact.display_name, contact.number, lead=ui.avatar(contact.display_name))
            for contact in self.state.contacts.list()
        ]
        return self.scaffold(
            "Phone",
            scrolling(
                self.scroll,
                *rows or [ui.notice("Your contacts are just a tap away here")],
                ui.button(create, filled=False, at=(0.5, 0)),
            ),
            up=False,
        )


class Camera(Page):
    def view(self) -> View:
        shutter = self.ui.icon_button(
            Action("Shutter", self._shoot, "camera", "shutter_button"),
            width=200,
            height=200,
            at=(0.5, 0),
            fill="container",
            radius=ROUND,
        )
        return column(
            View(id="preview_content", grow=1, fill="outline"), shutter, space(height=8), gap=42
        )

    def _shoot(self) -> None:
        path = self.state.storage.path(
            f"/sdcard/Pictures/IMG_{self.state.clock.now():%Y%m%d_%H%M%S_%f}.jpg"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (480, 640), "gray").save(path)
        self.state.stamp(path)


class Clipper(Page):
    """AndroidWorld brings this app to the front whenever it reads or sets the clipboard."""

    def view(self) -> View:
        return self.scaffold("Clipper", self.ui.notice("Ready for clipboard broadcasts"), up=False)


DIALER = App(
    "com.google.android.dialer",
    "Phone",
    "com.google.android.dialer.extensions.GoogleDialtactsActivity",
    "call",
    205,
    Dialer,
    links={"tel:": lambda task, _: Dialer(task)},
)
CAMERA = App(
    "com.android.camera2", "Camera", "com.android.camera.CameraLauncher", "camera", 265, Camera
)
CLIPPER = App("ca.zgrs.clipper", "Clipper", "ca.zgrs.clipper.Main", "list", 90, Clipper)
