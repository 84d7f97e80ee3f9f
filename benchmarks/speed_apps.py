"""Stand-in apps of any length or size, for the measures of growth.

They run in this process, and write dumps with every attribute that uiautomator writes. Each app
has a goal and a script that does it. A long app's screens have about 100 elements.
"""

import io
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw, ImageFont

from magnet.device import Action, Bounds, DeviceInfo, Screen, Step
from magnet.device.formats.hierarchy import parse_screen

NOW = datetime(2024, 3, 6, 9, 30)
PACKAGE = "org.example.growth"
WHOLE, BODY = Bounds(0, 0, 1080, 2400), Bounds(0, 280, 1080, 2200)
DONE = Action(action_type="status", goal_status="complete")
_FLAGS = (
    *("checkable", "checked", "clickable", "focusable", "focused", "scrollable"),
    *("long-clickable", "password", "selected"),
)


@dataclass
class View:
    """`act` is given a tap or an entry. Without a `box`, it gets an even share of its parent's."""

    kind: str
    id: str = ""
    text: str = ""
    parts: list["View"] = field(default_factory=list)
    act: Callable[[Action], object] | None = None
    across: bool = False
    more: dict[str, str] = field(default_factory=dict)
    box: Bounds | None = None

    def laid_out(self, share: Bounds) -> Iterator["View"]:
        self.box = left, top, right, bottom = self.box or share
        start, end = (left, right) if self.across else (top, bottom)
        yield self
        for n, part in enumerate(self.parts):
            a, b = (start + (end - start) * edge // len(self.parts) for edge in (n, n + 1))
            own = Bounds(a, top, b, bottom) if self.across else Bounds(left, a, right, b)
            yield from part.laid_out(own)

    def xml(self, index: int = 0) -> str:
        attributes = {
            "index": str(index),
            "text": self.text,
            "resource-id": self.id and f"{PACKAGE}:id/{self.id}",
            "class": self.kind if "." in self.kind else f"android.widget.{self.kind}",
            "package": PACKAGE,
            "content-desc": "",
            **dict.fromkeys(_FLAGS, "false"),
            "clickable": str(bool(self.act)).lower(),
            "enabled": "true",
            "visible-to-user": "true",
            "bounds": "[{},{}][{},{}]".format(*self.box),
            "drawing-order": str(index + 1),
            "hint": "",
            **self.more,
        }
        written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
        return f"<node {written}>{''.join(p.xml(n) for n, p in enumerate(self.parts))}</node>"


def name(number: int, words: int = 2) -> str:
    """Made-up words, the same for the same number."""
    rng = random.Random(number)
    made = (
        "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
        for _ in range(words)
    )
    return " ".join(made).capitalize()


def idle(_: Action) -> None:
    """A control that the script leaves alone."""


def line(*parts: View, id: str = "", act: Callable[[Action], object] | None = None) -> View:
    return View("LinearLayout", id, parts=list(parts), act=act, across=True)


def column(*parts: View) -> View:
    return View("LinearLayout", parts=list(parts))


def listing(rows: list[View], kind: str = "androidx.recyclerview.widget.RecyclerView") -> View:
    return View(kind, "list", parts=rows, more={"scrollable": "true"})


def icon(id: str, act: Callable[[Action], object] = idle) -> View:
    return View("ImageButton", id, act=act, more={"content-desc": id.capitalize()})


def story(number: int, act: Callable[[Action], object] = idle) -> View:
    """A row of 8 elements."""
    title, summary = name(number), name(-number - 1, 3)
    texts = column(View("TextView", "title", title), View("TextView", "summary", summary))
    marks = column(View("TextView", "size", f"{number % 97 + 1} KB"), icon("star"))
    return line(View("ImageView", "picture"), texts, marks, id="row", act=act)


class App:
    """A `Device` with one app, which is open. `size` counts its steps or its elements."""

    info = DeviceInfo("stand-in", "Stand-in", "simulated")
    goal = ""

    def __init__(self, size: int, pictures: bool = False) -> None:
        self.size, self._pictures = size, pictures
        self.at, self.fields = 0, dict[str, str]()
        self._views: list[View] = []

    def page(self) -> tuple[str, View, list[View]]:
        """The title, the body and the buttons under it."""
        raise NotImplementedError

    def script(self) -> Iterator[Action]:
        """Each action is aimed at the screen that was observed last."""
        raise NotImplementedError

    def shown(self) -> Iterator[Step]:
        screen = self.observe()
        for action in self.script():
            yield Step(screen, action)
            self.act(action)
            screen = self.observe()
        yield Step(screen, DONE)

    def observe(self) -> Screen:
        return parse_screen(*self.dump())

    def dump(self) -> tuple[str, bytes | None, tuple[int, int]]:
        title, body, buttons = self.page()
        bar = line(icon("menu"), View("TextView", "heading", title), icon("search"), icon("help"))
        foot = line(*buttons, id="buttons")
        bar.box, body.box, foot.box = Bounds(0, 100, 1080, 280), BODY, Bounds(0, 2200, 1080, 2340)
        root = View("android.view.ViewGroup", "coordinator", parts=[bar, body, foot])
        for id in ("content", "action_bar_root", "", ""):
            root = View("FrameLayout", id, parts=[root])
        self._views = list(root.laid_out(WHOLE))
        picture = self._picture() if self._pictures else None
        return f'<hierarchy rotation="0">{root.xml()}</hierarchy>', picture, WHOLE[2:]

    def act(self, action: Action) -> None:
        if action.action_type == "scroll":
            self.advance(action)
        elif point := action.point:
            [view for view in self._views if view.act and view.box.contains(point)][-1].act(action)

    def advance(self, _: Action) -> None:
        self.at += 1

    def entry(self, hint: str, id: str = "") -> View:
        def enter(action: Action) -> None:
            self.fields[hint] = action.text or self.fields.get(hint, "")

        return View("EditText", id, self.fields.get(hint) or hint, act=enter, more={"hint": hint})

    def tap(self, label: str) -> Action:
        return Action(action_type="click", **self._centre(label))

    def type(self, hint: str, text: str) -> Action:
        return Action(action_type="input_text", text=text, clear_text=True, **self._centre(hint))

    def now(self) -> datetime:
        return NOW

    def apps(self) -> tuple[str, ...]:
        return ()

    def shell(self, command: str) -> str:
        return ""

    def _centre(self, label: str) -> dict[str, int]:
        named = (v for v in self._views if label in (v.text, v.more.get("content-desc")))
        return next(named).box.centre._asdict()

    def _picture(self) -> bytes:
        """Each text is written, and each image is a grainy photograph of its own."""
        image, rng = Image.new("RGB", WHOLE[2:], "white"), random.Random(self.at)
        draw, font = ImageDraw.Draw(image), ImageFont.load_default(36)
        for view in self._views:
            box = view.box
            if view.kind == "ImageView":
                grain = Image.frombytes("RGB", (40, 30), rng.randbytes(3600))
                image.paste(grain.resize((box.width, box.height), Image.Resampling.BILINEAR), box)
            elif view.more.get("checked") == "true":
                draw.ellipse((box.right - 90, box.top + 60, box.right - 30, box.top + 120), "blue")
            elif text := view.text or view.more.get("content-desc"):
                draw.text((box.left + 12, box.centre.y - 20), text, "black", font)
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=80)
        return encoded.getvalue()


# Long apps: `size` steps that are alike.


class SameButton(App):
    goal = "Page through the catalogue"

    def page(self) -> tuple[str, View, list[View]]:
        is_over = self.at >= self.size
        button = View("Button", "next", "Finished" if is_over else "Next", act=self.advance)
        return "Catalogue", listing([story(11 * self.at + n) for n in range(11)]), [button]

    def script(self) -> Iterator[Action]:
        return (self.tap("Next") for _ in range(self.size))


class SameThreeSteps(App):
    """Open the first row, choose Archive, and confirm."""

    goal = "Archive the letters of the week"

    def page(self) -> tuple[str, View, list[View]]:
        row, stage = divmod(self.at, 3)
        if stage == 0:
            title = "Finished" if row >= self._rows else "Letters"
            return title, listing([story(row + n, self.advance) for n in range(11)]), []
        label = ("Archive", "Confirm")[stage - 1]
        related = listing([story(10_000 * stage + 11 * row + n) for n in range(11)])
        return name(row), related, [View("Button", label.lower(), label, act=self.advance)]

    def script(self) -> Iterator[Action]:
        for row in range(self._rows):
            yield from map(self.tap, (name(row), "Archive", "Confirm"))

    @property
    def _rows(self) -> int:
        return round(self.size / 3)


class ManyFields(App):
    """Pages of nine fields and a Next button. Each field gets a text of its own."""

    goal = "Fill in the survey"

    def page(self) -> tuple[str, View, list[View]]:
        questions = [
            column(
                line(View("ImageView", "mark"), View("TextView", "about", name(-n - 1, 3))),
                line(View("FrameLayout", parts=[self.entry(name(n), "answer")]), icon("info")),
                View("TextView", "note", "Optional"),
            )
            for n in range(9 * self.at, 9 * self.at + 9)
        ]
        button = View("Button", "next", "Next", act=self.advance)
        title = "Finished" if self.at >= self.size // 10 else "Survey"
        return title, listing([column(*questions)], "ScrollView"), [button]

    def script(self) -> Iterator[Action]:
        for page in range(self.size // 10):
            for n in range(9 * page, 9 * page + 9):
                yield self.type(name(n), name(50_000 + n))
            yield self.tap("Next")


class ManySwitches(App):
    """Four switches are turned on, and the list is scrolled."""

    goal = "Set up the alerts"

    def page(self) -> tuple[str, View, list[View]]:
        def switch(label: str) -> View:
            state = {"checkable": "true", "checked": self.fields.get(label, "false")}
            more = state | {"content-desc": label}
            return View(
                "Switch", "on", act=lambda _: self.fields.update({label: "true"}), more=more
            )

        numbers = range(9 * self.at, 9 * self.at + 9)
        rows = [line(story(n), switch(f"Alert {name(n)}")) for n in numbers]
        return "Finished" if self.at >= self.size // 5 else "Alerts", listing(rows), []

    def script(self) -> Iterator[Action]:
        for page in range(self.size // 5):
            yield from (self.tap(f"Alert {name(9 * page + n)}") for n in (1, 3, 5, 7))
            yield Action(action_type="scroll", direction="down")


# Large apps: a page of `size` elements, on which the goal names one thing.


class Large(App):
    """The thing is touched, and then Save."""

    each = 1  # How many elements an item has.

    def __init__(self, size: int, wanted: int = 7) -> None:
        super().__init__(size)
        self.wanted = name(wanted)
        self.goal = f'Choose "{self.wanted}"'

    def body(self, numbers: range) -> View:
        raise NotImplementedError

    def page(self) -> tuple[str, View, list[View]]:
        title = ("Things", "One chosen", "Saved")[self.at]
        save = View("Button", "save", "Save", act=self.advance)
        return title, self.body(range((self.size - 12) // self.each)), [save]

    def script(self) -> Iterator[Action]:
        yield self.tap(self.wanted)
        yield self.tap("Save")


class LongList(Large):
    each = 8

    def body(self, numbers: range) -> View:
        return listing([story(n, self.advance) for n in numbers])


class Grid(Large):
    each = 3

    def body(self, numbers: range) -> View:
        side = int(len(numbers) ** 0.5) + 1
        width, height = BODY.width // side, BODY.height // side
        cells = []
        for n in numbers:
            left, top = n % side * width, BODY.top + n // side * height
            parts = [View("ImageView", "picture"), View("TextView", "title", name(n))]
            box = Bounds(left, top, left + width, top + height)
            cells.append(View("FrameLayout", "cell", parts=parts, act=self.advance, box=box))
        return listing(cells, "GridView")


class WebPage(Large):
    """No ids. Sections are halved again and again, and each lies in a wrapper."""

    each = 6

    def body(self, numbers: range) -> View:
        def div(*parts: View) -> View:
            return View("android.view.View", parts=list(parts))

        def section(some: range, depth: int) -> View:
            if depth:
                halves = filter(None, (some[: len(some) // 2], some[len(some) // 2 :]))
                return div(div(*(section(half, depth - 1) for half in halves)))
            link = View("android.view.View", text=name(some[0]), act=self.advance)
            return div(div(link, View("TextView", text=name(-some[0] - 1, 4))))

        page = section(numbers, (len(numbers) - 1).bit_length())
        for _ in range(20):
            page = div(page)
        return View("android.webkit.WebView", parts=[page], more={"scrollable": "true"})


class Form(Large):
    """Each field has a caption and a value. One is typed over."""

    each = 3

    def __init__(self, size: int, wanted: int = 7) -> None:
        super().__init__(size, wanted)
        self.goal = f'Set the answer to "{self.wanted}"'
        self.fields = {f"Field {name(n)}": name(-n - 1) for n in range(size) if n != 5}

    def body(self, numbers: range) -> View:
        rows = [
            line(View("TextView", text=name(n + 9000)), self.entry(f"Field {name(n)}"))
            for n in numbers
        ]
        return listing([column(*rows)], "ScrollView")

    def script(self) -> Iterator[Action]:
        yield self.type(f"Field {name(5)}", self.wanted)
        yield self.tap("Save")


class Table(Large):
    """No ids. Each row has a box to tick, a name, figures, and the same button."""

    each = 7

    def body(self, numbers: range) -> View:
        def row(n: int) -> View:
            figures = (View("TextView", text=f"{n * k % 89}.50") for k in (3, 5, 7))
            box = View("CheckBox", act=idle, more={"checkable": "true"})
            edit = View("Button", text="Open", act=self.advance)
            return line(box, View("TextView", text=name(n)), *figures, edit)

        return listing([column(*map(row, numbers))], "ScrollView")

    def script(self) -> Iterator[Action]:
        yield self.tap(self.wanted).model_copy(update={"x": BODY.right - 40})
        yield self.tap("Save")
