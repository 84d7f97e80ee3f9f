"""The dialogs that name a new note or folder, or rename one."""

from collections.abc import Callable
from pathlib import Path

from magnet.emulator.sim.apps.notes.editor import Editor
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Dialog, Task
from magnet.emulator.sim.ui.view import View, row


class _Naming(Dialog):
    def __init__(self, task: Task, folder: Path, name: str) -> None:
        super().__init__(task)
        self.folder, self.name, self.error = folder, Field(name), ""
        self.type_into(self.name)

    def attempt(self, name: str, make: Callable[[Path], object]) -> bool:
        """Make something under a new name and close, or say what is wrong with the name."""
        try:
            if name in ("", ".", "..") or set(name) & set("/\\:\0"):
                self.error = "That name cannot be used"
            elif (self.folder / name).exists():
                self.error = "That name is already taken"
            else:
                self.folder.mkdir(parents=True, exist_ok=True)
                make(self.folder / name)
                self.close()
                return True
        except OSError as error:
            self.error = error.strerror or "That did not work"
        return False


class Create(_Naming):
    """The extension is added unless the name already has one."""

    def __init__(self, task: Task, folder: Path) -> None:
        super().__init__(task, folder, "")
        self.extension = Field(".md")

    def view(self) -> View:
        ui = self.ui
        fields = row(
            ui.field(self.name, "Name", "new_file_dialog__name", grow=1),
            ui.field(self.extension, "Type", "new_file_dialog__ext", width=230),
            gap=21,
        )
        return self.frame(
            "New file",
            fields,
            ui.error(self.error),
            yes=Action("OK", self._file),
            other=Action("Folder", lambda: self.attempt(self.name.text.strip(), Path.mkdir)),
        )

    def _file(self) -> None:
        name = self.name.text.strip()
        if name and "." not in name:
            name += self.extension.text.strip()
        if self.attempt(name, Path.touch):
            self.state.stamp(self.folder / name)
            self.open(Editor(self.task, self.folder / name))


class Rename(_Naming):
    def __init__(self, task: Task, path: Path) -> None:
        super().__init__(task, path.parent, path.name)
        self.path = path

    def view(self) -> View:
        rename = Action("OK", lambda: self.attempt(self.name.text.strip(), self.path.rename))
        return self.frame(
            "Rename",
            self.ui.field(self.name, "Name", "new_name"),
            self.ui.error(self.error),
            yes=rename,
        )
