"""The pages that list files: to browse, to search, and to pick a folder."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from magnet.emulator.sim.apps.notes.editor import Editor
from magnet.emulator.sim.apps.notes.naming import Create, Rename
from magnet.emulator.sim.state import State
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Alert, Choice, Page, Task
from magnet.emulator.sim.ui.view import Handler, View, image, row, scrolling

_ORDERS: dict[str, Callable[[Path], str | float]] = {
    "Name": lambda path: path.name.casefold(),
    "Date": lambda path: -path.stat().st_mtime,
    "Size": lambda path: -path.stat().st_size,
}


def notebook(state: State) -> Path:
    folder = state.storage.path("/sdcard/Documents/Markor")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _entries(folder: Path, order: str = "Name") -> list[Path]:
    """Folders, then files. The shell may delete either while they are being read."""
    try:
        return sorted(
            folder.iterdir(), key=lambda path: (not path.is_dir(), _ORDERS[order](path), path.name)
        )
    except OSError:
        return []


def _row(
    page: Page,
    path: Path,
    on_click: Handler,
    *,
    name: str = "",
    selected: bool = False,
    on_long_click: Handler | None = None,
) -> View:
    name, kind, modified = name or path.name, "Folder" if path.is_dir() else "File", ""
    if kind == "File":
        with suppress(OSError):
            modified = f"{datetime.fromtimestamp(path.stat().st_mtime, UTC):%m/%d/%Y, %H:%M}"
    icon = image(
        "check" if selected else kind.lower(),
        76,
        id="opoc_filesystem_item__image",
        color="accent" if selected else "muted",
    )
    return page.ui.item(
        name,
        modified,
        lead=icon,
        ids=("opoc_filesystem_item__title", "opoc_filesystem_item__description"),
        id="opoc_filesystem_item__root",
        desc=f"{kind} {name} {modified}",
        height=page.ui.row_height - 24,
        selected=selected,
        on_click=on_click,
        on_long_click=on_long_click,
    )


class Files(Page):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.root = self.folder = notebook(self.state)
        self.selected: list[Path] = []
        self.order = "Name"

    def view(self) -> View:
        ui, entries = self.ui, _entries(self.folder, self.order)
        self.selected = [path for path in self.selected if path in entries]
        rows = [
            _row(
                self,
                path,
                partial(self._tap, path),
                selected=path in self.selected,
                on_long_click=partial(self._toggle, path),
            )
            for path in entries
        ]
        if self.folder != self.root:
            rows.insert(
                0, _row(self, self.folder.parent, partial(self.show, self.folder.parent), name="..")
            )
        body = scrolling(
            self.scroll,
            *rows or [ui.notice("This folder is empty")],
            id="ui__filesystem_dialog__list",
        )
        tabs = ui.tabs(
            (
                Action("Files", partial(self.show, self.root), "folder", "nav_notebook"),
                Action(
                    "To-Do", partial(self.show, self.root / "todo.txt"), "box_checked", "nav_todo"
                ),
                Action(
                    "QuickNote",
                    partial(self.show, self.root / "QuickNote.md"),
                    "edit",
                    "nav_quicknote",
                ),
            ),
            "Files",
        )
        select_all = Action("Select all", partial(setattr, self, "selected", entries))
        if self.selected:
            actions = [
                Action("Delete", self._ask_to_delete, "delete", "action_delete_selected_items")
            ]
            if len(self.selected) == 1:
                actions.insert(
                    0,
                    Action(
                        "Rename",
                        lambda: self.open(Rename(self.task, self.selected[0])),
                        "edit",
                        "action_rename_selected_item",
                    ),
                )
            menu = (
                Action(
                    "Move", lambda: self.open(Destination(self.task, self.folder, self.selected))
                ),
                select_all,
            )
            return self.scaffold(
                f"{len(self.selected)} selected",
                body,
                up=Action("Close", self.back, "close"),
                actions=actions,
                menu=menu,
                bottom=tabs,
            )
        sort = Choice(
            self.task, "Sort by", tuple(_ORDERS), self.order, partial(setattr, self, "order")
        )
        return self.scaffold(
            "Markor" if self.folder == self.root else f"> {self.folder.name}",
            body,
            up=False,
            bottom=tabs,
            menu=[select_all],
            actions=(
                Action("Sort by", partial(self.open, sort), "sort", "action_sort"),
                Action(
                    "Search", lambda: self.open(Search(self.task, self)), "search", "action_search"
                ),
            ),
            fab=Action(
                "Create a new file or folder",
                lambda: self.open(Create(self.task, self.folder)),
                "add",
                "fab_add_new_item",
            ),
        )

    def back(self) -> None:
        if self.selected:
            self.selected = []
        elif self.folder != self.root:
            self.show(self.folder.parent)
        else:
            self.close()

    def show(self, path: Path) -> None:
        if path.is_dir() or path == self.root:
            self.folder, self.scroll.offset = path, 0
        else:
            self.open(Editor(self.task, path))

    def _tap(self, path: Path) -> None:
        if self.selected:
            self._toggle(path)
        else:
            self.show(path)

    def _toggle(self, path: Path) -> None:
        self.selected = sorted(set(self.selected) ^ {path})

    def _ask_to_delete(self) -> None:
        names = "\n".join(path.name for path in self.selected)
        self.confirm(
            "Confirm Delete", f"Do you really want to delete this?\n{names}", "OK", self._delete
        )

    def _delete(self) -> None:
        for path in self.selected:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


class Search(Page):
    def __init__(self, task: Task, files: Files) -> None:
        super().__init__(task)
        self.files, self.query = files, Field()
        self.type_into(self.query)

    def view(self) -> View:
        wanted = self.query.text.strip().casefold()
        found = sorted(
            path for path in self.files.folder.rglob("*") if wanted in path.name.casefold()
        )
        rows = (_row(self, path, partial(self._show, path)) for path in found)
        return self.scaffold(
            self.ui.field(self.query, "Search", "search_src_text", grow=1, border=None),
            scrolling(self.scroll, *rows),
        )

    def _show(self, path: Path) -> None:
        self.close()
        self.files.show(path)


class Destination(Page):
    """Picks the folder to move files to, starting from the one they are in."""

    def __init__(self, task: Task, folder: Path, paths: Sequence[Path]) -> None:
        super().__init__(task)
        self.folder, self.paths = folder, paths

    def view(self) -> View:
        ui = self.ui
        rows = [
            _row(self, path, partial(self._enter, path))
            for path in _entries(self.folder)
            if path.is_dir() and path not in self.paths
        ]
        if self.folder != notebook(self.state):
            rows.insert(
                0,
                _row(self, self.folder.parent, partial(self._enter, self.folder.parent), name=".."),
            )
        move = partial(self.guarded, "Move to this folder?", "Move", self._move)
        buttons = row(
            ui.button(
                Action("Cancel", self.close, id="ui__filesystem_dialog__button_cancel"),
                filled=False,
                grow=1,
            ),
            ui.button(
                Action("Select this folder", move, id="ui__filesystem_dialog__button_ok"), grow=1
            ),
            pad=(ui.margin, 24),
            gap=24,
        )
        return self.scaffold(
            ui.say("Move"),
            ui.heading(self.folder.name),
            scrolling(self.scroll, *rows, id="ui__filesystem_dialog__list"),
            up=False,
            bottom=buttons,
        )

    def _enter(self, folder: Path) -> None:
        self.folder, self.scroll.offset = folder, 0

    def _move(self) -> None:
        self.close()
        for path in self.paths:
            if (self.folder / path.name).exists():
                self.open(
                    Alert(
                        self.task,
                        "Not moved",
                        f"{path.name} is already in that folder.",
                        Action("OK", self.close),
                        "",
                    )
                )
            elif path.exists() and self.folder.is_dir():
                path.rename(self.folder / path.name)
