"""Material widgets, in the design that an app has at the moment.

Arguments named `words`, and the labels of actions, are the app's own wording, which a redesign may
change. The user's data goes through `text` and never changes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from magnet.emulator.sim.drift import Design
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.view import WRAP, Handler, View, column, image, row, space, stack, text

ROUND = 999


@dataclass(frozen=True)
class Action:
    """A function of the app, whether it shows as an icon, a button or a menu item."""

    words: str
    run: Handler
    icon: str = ""
    id: str = ""


class Kit:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.say = design.say
        self.margin = design.restyle("margin", (42, 32, 53, 63), 0.8)
        self.radius = design.restyle("corners", (32, 8, 16, 63), 0.8)
        self.body = design.restyle("type size", (44, 40, 42, 47), 0.7)
        self.row_height = design.restyle("density", (176, 152, 164, 196), 0.8)
        self.bar_height = design.restyle("bar height", (168, 147, 190, 220), 0.7)

    def text(self, content: str, **style: Any) -> View:
        style.setdefault("size", self.body)
        return text(content, **style)

    def detail(self, content: str, **style: Any) -> View:
        return text(content, size=self.body - 8, color="muted", **style)

    def label(self, words: str, **style: Any) -> View:
        return self.text(self.say(words), **style)

    def heading(self, content: str) -> View:
        return text(
            content,
            id="header",
            size=self.body - 6,
            color="accent",
            bold=True,
            pad=(self.margin, 26),
        )

    def notice(self, words: str) -> View:
        """What an empty list shows."""
        return self.label(
            words, id="empty_text", color="muted", center=True, lines=0, pad=(self.margin, 120)
        )

    def error(self, message: str) -> View | None:
        return self.text(message, id="textinput_error", color="error", lines=0) if message else None

    def icon_button(self, action: Action, **style: Any) -> View:
        look: dict[str, Any] = {
            "cls": "android.widget.ImageButton",
            "width": 126,
            "height": 126,
            "radius": ROUND,
        }
        look["fill"] = self.design.restyle("tonal icons", (None, "surface"), 0.25)
        return image(
            action.icon,
            desc=self.say(action.words),
            id=action.id,
            on_click=action.run,
            **look | style,
        )

    def button(self, action: Action, *, filled: bool = True, **style: Any) -> View:
        words = self.say(action.words)
        look: dict[str, Any] = {
            "cls": "android.widget.Button",
            "width": WRAP,
            "height": 116,
            "pad": (48 if filled else 32, 0),
            "color": "accent",
        }
        if filled:
            look |= {"fill": "accent", "color": "on_accent", "radius": self.radius * 2}
        capitals = self.design.restyle("capitals", (False, True), 0.25)
        return text(
            words.upper() if capitals else words,
            id=action.id,
            size=self.body - 5,
            bold=True,
            center=True,
            on_click=action.run,
            **look | style,
        )

    def bar_action(self, action: Action) -> View:
        """An action in the app bar: an icon if it has one, unless a redesign spells it out."""
        if not action.icon:
            return self.button(
                action, filled=self.design.restyle("filled bar button", (True, False))
            )
        if len(action.words) < 8 and self.design.restyle(
            f"spell {action.words}", (False, True), 0.15
        ):
            return self.button(action, filled=False)
        return self.icon_button(
            action,
            cls=self.design.restyle(
                "action class", ("android.widget.Button", "android.widget.TextView")
            ),
        )

    def fab(self, action: Action) -> View:
        at = self.design.restyle("fab place", ((1.0, 1.0), (0.5, 1.0), (0.0, 1.0)))
        if self.design.restyle("extended fab", (False, True), 0.3):
            button = self.button(action, height=147, at=at)
        else:
            button = self.icon_button(
                action, width=147, height=147, at=at, fill="container", radius=self.radius + 10
            )
        return stack(button, pad=(self.margin, self.margin))

    def field(self, edit: Field, words: str, id: str = "", **style: Any) -> View:
        look: dict[str, Any] = {
            "pad": (36, 42),
            "radius": min(self.radius, 32) // 2,
            "lines": 0 if edit.multiline else 1,
        }
        boxed = self.design.restyle("field style", (True, False))
        look |= {"border": "outline"} if boxed else {"fill": "surface"}
        return View(
            "android.widget.EditText",
            id=id,
            hint=self.say(words),
            edit=edit,
            size=self.body,
            **look | style,
        )

    def form(self, name: str, fields: Sequence[View]) -> list[View]:
        """The fields of a form, in the order that this release puts them."""
        return self.design.rearranged(name, fields)

    def item(
        self,
        title: str,
        summary: str = "",
        *,
        lead: View | None = None,
        trail: View | None = None,
        ids: tuple[str, str] = ("title", "summary"),
        **style: Any,
    ) -> View:
        """A list row with one or two lines of text."""
        lines = column(
            self.text(title, id=ids[0]),
            self.detail(summary, id=ids[1]) if summary else None,
            cls="android.widget.RelativeLayout",
            grow=1,
        )
        if style.get("selected"):
            style["fill"] = "container"
        style.setdefault("height", self.row_height if summary else self.row_height - 24)
        return row(lead, lines, trail, pad=(self.margin, 0), gap=42, **style)

    def avatar(self, name: str, size: int = 105) -> View:
        return stack(
            space(text=name[:1].upper(), size=size // 2, center=True, color="on_accent"),
            cls="android.widget.ImageView",
            id="avatar",
            width=size,
            height=size,
            at=(0.5, 0),
            fill="accent",
            radius=self.design.restyle("avatar shape", (ROUND, size // 4)),
        )

    def switch(self, on: bool, id: str = "android:id/switch_widget") -> View:
        if self.design.restyle("switch as checkbox", (False, True), 0.15):
            return image(
                "box_checked" if on else "box",
                cls="android.widget.CheckBox",
                id="android:id/checkbox",
                checked=on,
                color="accent",
                width=84,
                height=84,
            )
        thumb = space(
            width=60,
            height=60,
            at=(float(on), 0.5),
            radius=ROUND,
            fill="on_accent" if on else "background",
        )
        return stack(
            thumb,
            cls="android.widget.Switch",
            id=id,
            checked=on,
            width=137,
            height=80,
            pad=(10, 0),
            radius=ROUND,
            fill="accent" if on else "outline",
        )

    def slider(
        self, share: float, value: str, on_slide: Callable[[float], object], **style: Any
    ) -> View:
        filled = round(share * 1000)
        track = row(
            space(grow=filled, height=16, fill="accent", radius=8),
            space(width=56, height=56, fill="accent", radius=ROUND),
            space(grow=1000 - filled, height=16, fill="outline", radius=8),
            listed=False,
        )
        return stack(
            track,
            cls="android.widget.SeekBar",
            text=value,
            size=0,
            height=126,
            on_slide=on_slide,
            **style,
        )

    def tabs(self, actions: Sequence[Action], current: str) -> View:
        """A bottom navigation bar."""

        def tab(action: Action) -> View:
            chosen = action.words == current
            return column(
                image(
                    action.icon,
                    width=168,
                    height=84,
                    at=(0.5, 0),
                    radius=ROUND,
                    fill="container" if chosen else None,
                ),
                self.label(
                    action.words,
                    id="navigation_bar_item_label",
                    size=32,
                    center=True,
                    selected=chosen,
                ),
                cls="android.widget.FrameLayout",
                id=action.id,
                desc=self.say(action.words),
                selected=chosen,
                on_click=action.run,
                grow=1,
                pad=(0, 24),
            )

        return row(
            *map(tab, self.design.shifted("tabs", actions)), id="bottom_navigation", fill="surface"
        )
