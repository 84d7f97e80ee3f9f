"""The page on which a note is written."""

from pathlib import Path

from magnet.emulator.sim.apps.messages import SEND
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Intent, Page, Task
from magnet.emulator.sim.ui.view import View, scrolling


class Editor(Page):
    """Saves when asked to, and whenever the user leaves."""

    activity = "net.gsantner.markor.activity.DocumentActivity"

    def __init__(self, task: Task, path: Path) -> None:
        super().__init__(task)
        self.path = path
        self.saved = path.read_bytes().decode(errors="replace") if path.is_file() else ""
        self.focus = self.content = Field(self.saved, multiline=True)

    def view(self) -> View:
        editor = self.ui.field(
            self.content,
            "",
            "document__fragment__edit__highlighting_editor",
            grow=1,
            border=None,
            fill=None,
            pad=(self.ui.margin, 24),
        )
        return self.scaffold(
            self.path.stem,
            scrolling(self.scroll, editor, cls="android.widget.ScrollView"),
            actions=[Action("Save", self.pause, "save", "action_save")],
            menu=[
                Action("Share", self._share),
                Action("Reload", lambda: self.replace(Editor(self.task, self.path))),
            ],
        )

    def pause(self) -> None:
        if self.content.text != self.saved:
            self.saved = self.content.text
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(self.saved.encode(errors="replace"))
            self.state.stamp(self.path)

    def back(self) -> None:
        self.pause()
        self.close()

    def _share(self) -> None:
        self.task.system.launch(
            None, Intent(SEND, extras={"android.intent.extra.TEXT": self.content.text})
        )
