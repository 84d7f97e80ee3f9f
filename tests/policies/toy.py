"""Tiny apps, unlike the simulated phone's, for showing a task and recalling it without adb."""

from dataclasses import dataclass, field
from datetime import datetime
from xml.sax.saxutils import quoteattr

from magnet.device import Action, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Situation
from magnet.policies.recall import Recall
from magnet.policies.tiers import Tiers

NOW = datetime(2024, 3, 6, 9, 30)  # a Wednesday
ROWS_IN_VIEW = 6


@dataclass
class View:
    kind: str
    text: str = ""
    id: str = ""
    on_tap: object = None
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    columns: int = 1
    box: tuple = ()


def button(text, on_tap, id=""):
    return View("Button", text, id, on_tap)


def label(text, id=""):
    return View("TextView", text, id)


def icon(description, on_tap, id):
    return View("ImageButton", "", id, on_tap, {"content-desc": description})


def row(*cells, on_tap=None):
    return View("LinearLayout", "", "row", on_tap, children=list(cells), columns=len(cells))


def grid(cells, columns):
    return View("GridLayout", children=cells, columns=columns)


class App:
    """Subclasses give `page()`. `dialog` is a list of views that replaces it while it is set."""

    name = "Toy"

    def __init__(self):
        self.fields, self.dialog, self.offset = {}, None, 0
        self.opened, self.actions, self.answer = False, [], None

    def entry(self, hint, **attributes):
        text = self.fields.get(hint, "") or hint
        return View("EditText", text, "", None, {"hint": hint, **attributes})

    def listing(self, rows):
        self.longest = max(0, len(rows) - ROWS_IN_VIEW)
        shown = rows[min(self.offset, self.longest) :][:ROWS_IN_VIEW]
        scrollable = str(bool(self.longest)).lower()
        return View("ListView", "", "list", None, {"scrollable": scrollable}, shown)

    def ask(self, question, **answers):
        def closing(then):
            def tapped():
                self.dialog = None
                if then:
                    then()

            return tapped

        buttons = [button(text.replace("_", " "), closing(then)) for text, then in answers.items()]
        self.dialog = [label(question, "message"), *buttons]

    def screen(self):
        views = (self.dialog or self.page()) if self.opened else []
        self.placed = []
        root = View("FrameLayout", children=views)
        xml = self._xml(root, 100, 600, 980) if self.dialog else self._xml(root, 0, 0, 1080)
        return parse_screen(f"<hierarchy>{xml[0]}</hierarchy>", size=(1080, 2400))

    def _xml(self, view, left, top, right):
        inner, bottom, line_top = "", top, top
        width = (right - left) // view.columns
        for number, child in enumerate(view.children):
            column = number % view.columns
            line_top = line_top if column else bottom
            xml, bottom = self._xml(
                child, left + column * width, line_top, left + (column + 1) * width
            )
            inner += xml
        bottom = 2400 if (view.kind, left) == ("FrameLayout", 0) else max(bottom, top + 120)
        view.box = (left, top, right, bottom)
        self.placed.append(view)
        attributes = {
            "class": f"android.widget.{view.kind}",
            "package": "org.toy" if self.opened else "org.launcher",
            "text": view.text,
            "resource-id": view.id and f"org.toy:id/{view.id}",
            "clickable": str(bool(view.on_tap) or view.kind == "EditText").lower(),
            "bounds": f"[{left},{top}][{right},{bottom}]",
            **view.attributes,
        }
        written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
        return f"<node {written}>{inner}</node>", bottom

    def act(self, action):
        self.actions.append(action)
        kind, x, y = action.action_type, action.x or 0, action.y or 0
        under = [v for v in self.placed if v.box[0] <= x < v.box[2] and v.box[1] <= y < v.box[3]]
        if kind == "open_app":
            self.opened = True
        elif kind == "answer":
            self.answer = action.text
        elif kind == "navigate_back":
            self.back()
        elif kind == "scroll":
            move = 4 if action.direction == "down" else -4
            self.offset = min(max(0, self.offset + move), self.longest)
        elif kind == "input_text":
            hint = under[0].attributes["hint"]
            kept = "" if action.clear_text else self.fields.get(hint, "")
            self.fields[hint] = kept + (f"<{action.secret}>" if action.secret else action.text)
        elif kind == "click" and (handlers := [view.on_tap for view in under if view.on_tap]):
            handlers[0]()

    def back(self):
        self.dialog = None


class Hand:
    """Shows a task on an app."""

    def __init__(self, app):
        self.app, self.steps = app, []
        self.do("open_app", app_name=app.name)

    def do(self, action_type, **fields):
        action = Action(action_type=action_type, **fields)
        self.steps.append(Step(self.app.screen(), action))
        self.app.act(action)
        return self

    def point(self, name, nth=0):
        named = [e for e in self.app.screen().elements if name in (e.label, e.resource_id[11:])]
        return named[nth].bounds.centre._asdict()

    def tap(self, name, nth=0):
        return self.do("click", **self.point(name, nth))

    def type(self, hint, text):
        return self.do("input_text", text=text, **self.point(hint))

    def trajectory(self, goal, outcome="passed"):
        self.do("status", goal_status="complete")
        return Trajectory(goal, tuple(self.steps), outcome, NOW)

    def teach(self, memory, goal, standing="vouched"):
        origin = f"demo {memory.snapshot()} {goal} {id(self)}"
        return learn_trajectory(memory, origin, self.trajectory(goal), (), standing)


@dataclass
class Result:
    done: bool
    decisions: list
    trajectory: Trajectory

    @property
    def reason(self):
        return self.decisions[-1].reason


def recall(memory, app, goal, planner=None, reword=None):
    policy, steps, decisions = Tiers(Recall(memory, reword), planner), [], []
    for _ in range(80):
        screen = app.screen()
        decisions.append(policy.decide(Situation(goal, screen, tuple(steps), NOW, locale="en-US")))
        if (action := decisions[-1].action) is None:
            break
        steps.append(Step(screen, action))
        if action.action_type == "status":
            break
        app.act(action)
    else:
        raise AssertionError("recall never stopped")
    return Result(action is not None, decisions, Trajectory(goal, tuple(steps), "passed", NOW))


class Form(App):
    """Fields and a button that keeps them."""

    def __init__(self, *hints, save="Save"):
        super().__init__()
        self.hints, self.save, self.saved, self.editing = hints, save, [], False

    def page(self):
        if not self.editing:
            return [label("Records", "heading"), button("New record", self.begin, "new")]
        return [*map(self.entry, self.hints), *self.commands()]

    def commands(self):
        return [button(self.save, self.keep, "save")]

    def begin(self):
        self.editing = True

    def keep(self):
        self.saved.append(tuple(self.fields.get(hint, "") for hint in self.hints))
        self.fields, self.editing = {}, False


class Shelf(App):
    """Rows with a name, a detail and a bin."""

    def __init__(self, *names, details=None):
        super().__init__()
        self.names, self.details = list(names), details or {}

    def page(self):
        return [label("Shelf", "heading"), self.listing([self.row(name) for name in self.names])]

    def row(self, name):
        def remove():
            self.ask("Remove it?", Cancel=None, OK=lambda: self.names.remove(name))

        detail = label(self.details.get(name, "12 KB"), "detail")
        return row(label(name, "name"), detail, icon("Remove", remove, "bin"))
