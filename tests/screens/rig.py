"""Made-up apps behind the `Device` protocol, with the layers and pictures of real ones."""

from datetime import datetime
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw, ImageFont

from magnet import Agent
from magnet.device import Action, ActionRefused, DeviceInfo, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import to_jpeg
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory

FULL = (0, 0, 1080, 2400)
NOW = datetime(2024, 3, 4, 10, 0)
SHADE, PANEL = "(shade)", "(panel)"


class N:
    """A view. Later siblings are drawn on top. `tap`, `put` and `roll` are what it does, and
    `drawn` is only in the picture."""

    def __init__(self, kind, box, *kids, tap=None, put=None, roll=None, drawn="", **said):
        family = "view" if kind in ("View", "ViewGroup") else "widget"
        self.kind = kind if "." in kind else f"android.{family}.{kind}"
        self.box, self.kids = box, [kid for kid in kids if kid]
        self.tap, self.put, self.roll, self.drawn = tap, put, roll, drawn
        self.text, self.desc, self.id, self.hint = (
            said.pop(name, "") for name in ("text", "desc", "id", "hint")
        )
        self.flags = {"clickable": bool(tap or put), "scrollable": bool(roll), **said}

    def walk(self):
        yield self
        for kid in self.kids:
            yield from kid.walk()

    def has(self, x, y):
        return self.box[0] <= x < self.box[2] and self.box[1] <= y < self.box[3]

    def xml(self, package, ordered, order=0):
        package = self.flags.get("package", package)
        said = {
            **{name: str(value).lower() for name, value in self.flags.items()},
            "class": self.kind,
            "package": package,
            "text": self.text,
            "content-desc": self.desc,
            "hint": self.hint,
            "resource-id": self.id and f"{package}:id/{self.id}",
            "drawing-order": str(order * ordered),
            "bounds": "[{},{}][{},{}]".format(*self.box),
        }
        inside = "".join(kid.xml(package, ordered, n) for n, kid in enumerate(self.kids, 1))
        return f"<node {' '.join(f'{k}={quoteattr(v)}' for k, v in said.items())}>{inside}</node>"


def text(words, top, left=40, right=900, **more):
    return N("TextView", (left, top, right, top + 100), text=words, **more)


def page(title, *views):
    return N("FrameLayout", FULL, text(title, 110), *views)


def screen_of(*windows, ordered=True, pictured=True, package="org.example.sample"):
    """`ordered` dumps give the drawing order, as classic views do."""
    dump = "".join(window.xml(package, ordered) for window in windows)
    picture = to_jpeg(picture_of(windows)) if pictured else None
    return parse_screen(f'<hierarchy rotation="0">{dump}</hierarchy>', picture, FULL[2:])


def picture_of(windows):
    image = Image.new("RGB", FULL[2:], "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(44)
    for node in (node for window in windows for node in window.walk()):
        if node.drawn == SHADE:
            image.paste(image.point(lambda level: level // 2))
        elif node.drawn == PANEL:
            pen.rectangle(node.box, fill="white")
        else:
            if node.tap or node.put:
                pen.rectangle(node.box, "#dde6f5" if node.tap else "white", "#555", 3)
            words = node.text or node.desc or node.hint or node.drawn
            pen.text((node.box[0] + 20, node.box[1] + 20), words, "black", font)
    return image


class App:
    """Subclasses give `view()`: one window, or a list of them from back to front."""

    kind, locale, ordered, pictured = "emulator", "", True, False

    def __init__(self, **state):
        self.open, self.sent, self.done = False, [], []
        vars(self).update(state)

    @property
    def info(self):
        return DeviceInfo("made-up-1", "Made-up", self.kind, self.locale)

    def to(self, deed=None, **state):
        def happen():
            self.done += [deed] if deed else []
            vars(self).update(state)

        return happen

    def windows(self):
        if not self.open:
            icon = text("Sample", 1800, tap=self.to(open=True))
            return [N("FrameLayout", FULL, icon, package="com.android.launcher3")]
        view = self.view()
        return view if isinstance(view, list) else [view]

    def nodes(self):
        return [node for window in self.windows() for node in window.walk()]

    def observe(self):
        return screen_of(*self.windows(), ordered=self.ordered, pictured=self.pictured)

    def back(self):
        self.open = False

    def act(self, action):
        self.sent.append(action)
        under = [n for n in self.nodes() if action.x is None or n.has(*action.point)][::-1]
        top = next((node for node in under if node.tap or node.put), None)
        match action.action_type:
            case "open_app":
                self.open = True
            case "navigate_back":
                self.back()
            case "click" if top and top.tap:
                top.tap()
            case "input_text" if top and top.put:
                top.put(action.text)
            case "input_text":
                raise ActionRefused("Nothing was typed: the tap put no text field in focus.")
            case "scroll":  # the innermost list at the point that can move that way
                any(node.roll(action.direction) for node in under if node.roll)

    def now(self):
        return NOW

    def apps(self):
        return ("Sample",)

    def shell(self, command):
        return ""

    def close(self):
        pass


class Bench:
    """One memory, to show tasks to and run them from."""

    def __init__(self, folder):
        self.folder = folder

    def show(self, app, goal, *steps):
        """A step is a label to tap, (label, text) to type, or an action."""
        taken = []
        opening = Action(action_type="open_app", app_name="Sample")
        for step in (opening, *steps, Action(action_type="status", goal_status="complete")):
            taken.append(Step(app.observe(), step if isinstance(step, Action) else _on(app, step)))
            app.act(taken[-1].action)
        with Memory(self.folder / "memory") as memory:
            learn_trajectory(
                memory,
                f"{goal} {steps}",
                Trajectory(goal, tuple(taken), "passed", NOW),
                (),
                "vouched",
            )

    def run(self, app, goal, expect=None, **settings):
        with Agent(device=app, memory=self.folder / "memory", learn=False, **settings) as agent:
            return agent.run(goal, expect=expect, out=self.folder / f"run-{id(app)}")


def _on(app, step):
    label, *typed = step if isinstance(step, tuple) else (step,)
    named = [n for n in app.nodes() if label in (n.text, n.desc, n.hint, n.id, n.drawn)]
    left, top, right, bottom = named[-1].box
    at = {"x": (left + right) // 2, "y": (top + bottom) // 2}
    if typed:
        return Action(action_type="input_text", text=typed[0], clear_text=True, **at)
    return Action(action_type="click", **at)
