"""Apps, their stacks of pages, and the dialogs and menus that float above those."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from magnet.emulator.sim.drift import Design, Drift
from magnet.emulator.sim.state import State
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action, Kit
from magnet.emulator.sim.ui.view import (
    NOWHERE,
    Handler,
    Scroll,
    View,
    column,
    image,
    row,
    scrolling,
    space,
    stack,
)

VIEW = "android.intent.action.VIEW"


@dataclass(frozen=True)
class Intent:
    action: str = ""
    data: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)
    activity: str = ""  # tells apart the icons of one package


@dataclass(frozen=True)
class App:
    package: str
    label: str
    activity: str
    icon: str
    hue: int
    main: Callable[[Task], Page]
    intents: Mapping[str, Callable[[Task, Intent], Page]] = field(default_factory=dict)
    install: Callable[[State], object] | None = None  # creates its folders and databases
    system: bool = False  # part of Android: never redesigned
    links: Mapping[str, Callable[[Task, Intent], Page]] = field(default_factory=dict)  # by prefix

    def handler(self, intent: Intent) -> Callable[[Task, Intent], Page] | None:
        if intent.action != VIEW:
            return self.intents.get(intent.action)
        opening = (page for prefix, page in self.links.items() if intent.data.startswith(prefix))
        return next(opening, None)


@dataclass
class System:
    """What the phone offers to its apps."""

    state: State
    apps: Sequence[App]
    launch: Callable[[str | None, Intent], bool]
    drift: Drift
    wide: bool = False

    def __post_init__(self) -> None:
        self._kits: dict[tuple[str, Drift], Kit] = {}

    def kit(self, app: App) -> Kit:
        key = (app.package, Drift() if app.system else self.drift)
        if key not in self._kits:
            self._kits[key] = Kit(Design(*key))
        return self._kits[key]


class Task:
    """A running app: its pages, the last on top."""

    def __init__(self, app: App, system: System) -> None:
        self.app = app
        self.system = system
        self.pages: list[Page] = []
        self.touched = NOWHERE  # where the next menu opens
        self.splash_ends = self.ready_at = 0.0  # by `time.monotonic`; a spinner shows between them


class Page(ABC):
    """One window of an app. `view` describes it as it is now, reading the app's data afresh."""

    activity = ""  # empty: the app's main activity
    kind: Literal["full", "dialog", "menu"] = "full"
    resizes = False  # whether it makes room for the keyboard or lets itself be covered

    def __init__(self, task: Task) -> None:
        self.task = task
        self.state = task.system.state
        self.scroll = Scroll()
        self.focus: Field | None = None
        self.typing = False

    @property
    def ui(self) -> Kit:
        return self.task.system.kit(self.task.app)

    @abstractmethod
    def view(self) -> View: ...

    def back(self) -> None:
        self.close()

    def pause(self) -> None:  # noqa: B027 (few pages need it)
        """Called when the user leaves the app with this page open."""

    def open(self, page: Page) -> None:
        self.typing = False
        self.task.pages.append(page)

    def close(self) -> None:
        if self in self.task.pages:
            self.task.pages.remove(self)

    def replace(self, page: Page) -> None:
        self.close()
        self.open(page)

    def type_into(self, edit: Field) -> None:
        self.focus, self.typing = edit, True

    def menu(self, actions: Sequence[Action]) -> None:
        self.task.pages.append(Menu(self.task, actions))

    def confirm(self, title: str, message: str, yes: str, run: Handler, no: str = "Cancel") -> None:
        self.open(Alert(self.task, title, message, Action(yes, run), no))

    def guarded(self, question: str, yes: str, run: Handler) -> None:
        """Do something at once, unless this release has added a confirmation to it."""
        if self.ui.design.reworks(f"confirm {question}", 0.35):
            self.confirm(question, "You can change this later.", yes, run)
        else:
            run()

    def scaffold(
        self,
        title: str | View,
        *body: View | None,
        up: Action | Literal[False] | None = None,
        actions: Sequence[Action] = (),
        menu: Sequence[Action] = (),
        fab: Action | None = None,
        bottom: View | None = None,
    ) -> View:
        """The usual page: an app bar, the body and a floating button."""
        ui, design = self.ui, self.ui.design
        moved = [
            action
            for action in (*actions, fab)
            if action and design.reworks(f"overflow {action.words}", 0.4)
        ]
        buttons = [
            ui.bar_action(action)
            for action in design.shifted("actions", actions)
            if action not in moved
        ]
        if overflow := design.rearranged("menu", [*moved, *menu]):
            buttons.append(
                ui.icon_button(
                    Action("More options", partial(self.menu, overflow), "more"),
                    cls="android.widget.ImageView",
                )
            )
        if isinstance(title, str):
            title = ui.text(
                title,
                size=ui.body + 14,
                grow=1,
                pad=(21, 0),
                center=design.restyle("centred title", (False, True), 0.3),
            )
        bar = row(
            space(width=max(1, ui.margin - 42))
            if up is False
            else ui.icon_button(up or Action("Navigate up", self.back, "back")),
            title,
            *buttons,
            cls="android.view.ViewGroup",
            id="toolbar",
            pad=(21, 0),
            height=132 if self.task.system.wide else ui.bar_height,
            fill=design.restyle("bar colour", (None, "surface", "container"), 0.6),
        )
        return column(
            bar,
            stack(
                column(*body),
                ui.fab(fab) if fab and fab not in moved else None,
                id="content",
                grow=1,
            ),
            bottom,
        )


class Menu(Page):
    kind = "menu"

    def __init__(self, task: Task, actions: Sequence[Action]) -> None:
        super().__init__(task)
        self.actions = actions
        self.anchor = task.touched

    def view(self) -> View:
        items = (
            row(
                self.ui.label(action.words, id="title", grow=1),
                height=126,
                pad=(42, 0),
                on_click=partial(self._choose, action),
            )
            for action in self.actions
        )
        return scrolling(self.scroll, *items, cls="android.widget.ListView", pad=(0, 16))

    def _choose(self, action: Action) -> None:
        self.close()
        action.run()


class Dialog(Page):
    kind = "dialog"

    def frame(
        self,
        title: str,
        *body: View | None,
        yes: Action | None = None,
        no: str = "Cancel",
        other: Action | None = None,
    ) -> View:
        """A title, a body that scrolls if it must, and Android's three buttons."""
        ui = self.ui

        def button(action: Action | None, number: int) -> View | None:
            if action is None:
                return None
            filled = number == 1 and ui.design.restyle("filled dialog button", (False, True))
            return ui.button(
                Action(action.words, action.run, id=action.id or f"android:id/button{number}"),
                filled=filled,
            )

        return column(
            ui.label(title, id="android:id/alertTitle", size=ui.body + 12, lines=3)
            if title
            else None,
            scrolling(self.scroll, *body, cls="android.widget.ScrollView", gap=16),
            row(
                button(other, 3),
                space(grow=1),
                button(Action(no, self.close) if no else None, 2),
                button(yes, 1),
                id="buttonPanel",
                gap=8,
            ),
            id="parentPanel",
            pad=(56, 24 if self.task.system.wide else 48),
            gap=28,
        )


class Alert(Dialog):
    """A message with one thing to agree to."""

    def __init__(
        self, task: Task, title: str, message: str, yes: Action, no: str = "Cancel"
    ) -> None:
        super().__init__(task)
        self.title, self.message, self.yes, self.no = title, message, yes, no

    def view(self) -> View:
        message = self.ui.label(self.message, id="android:id/message", lines=0)
        return self.frame(
            self.title, message, yes=Action(self.yes.words, self._agree, id=self.yes.id), no=self.no
        )

    def _agree(self) -> None:
        self.close()
        self.yes.run()


class Choice(Dialog):
    """Radio buttons; picking one closes the dialog."""

    def __init__(
        self,
        task: Task,
        title: str,
        options: Sequence[str],
        current: str,
        on_pick: Callable[[str], object],
    ) -> None:
        super().__init__(task)
        self.title, self.options, self.current, self.on_pick = title, options, current, on_pick

    def view(self) -> View:
        return self.frame(self.title, *map(self._option, self.options))

    def _option(self, option: str) -> View:
        chosen = option == self.current
        dot = image(
            "radio_checked" if chosen else "radio", color="accent", listed=False, at=(0, 0.5)
        )
        return stack(
            dot,
            cls="android.widget.RadioButton",
            text=self.ui.say(option),
            size=self.ui.body,
            checked=chosen,
            height=116,
            on_click=partial(self._pick, option),
            indent=100,
        )

    def _pick(self, option: str) -> None:
        self.close()
        self.on_pick(option)
