"""The made-up apps that the kept memory was taught on."""

import calendar

from tests.policies.toy import App, Form, Shelf, View, button, grid, label, row


class Quiz(Form):
    def __init__(self, shown):
        super().__init__("Reply")
        self.shown = shown

    def commands(self):
        return [label(self.shown, "shown"), *super().commands()]


class Chat(Form):
    def __init__(self, title):
        super().__init__("Greeting")
        self.title, self.editing = title, True

    def page(self):
        return [label(self.title, "title"), *super().page()]


class Bins(Shelf):
    """A tap on a row removes it. A row says whether it is a file or a folder."""

    def row(self, name):
        def remove():
            self.ask("Remove it?", Cancel=None, OK=lambda: self.names.remove(name))

        line = row(label(name, "name"), on_tap=remove)
        line.attributes["content-desc"] = f"{'File' if '.' in name else 'Folder'} {name}"
        return line


class Month(App):
    month, picked = 3, None

    def page(self):
        if self.picked:
            return [label(f"{self.picked:%B} {self.picked.day}", "day")]
        days = calendar.Calendar().itermonthdates(2024, self.month)
        cells = [View("View", "", "cell", lambda d=d: setattr(self, "picked", d)) for d in days]
        turn = button("Next month", lambda: setattr(self, "month", self.month + 1))
        return [row(label(calendar.month_name[self.month], "month"), turn), grid(cells, 7)]


class Keypad(App):
    keys = ""

    def page(self):
        def key(digit):
            press = lambda: setattr(self, "keys", self.keys + digit)  # noqa: E731
            return button(digit, press, f"key_{'abcdefghij'[int(digit)]}")

        return [label(f"{self.keys or '-'} s", "display"), grid(list(map(key, "1234567890")), 3)]


class Lamps(App):
    def __init__(self, *names, on=()):
        super().__init__()
        self.names, self.on = names, set(on)

    def page(self):
        def line(name):
            state = {"checkable": "true", "checked": str(name in self.on).lower()}
            flip = lambda: self.on.symmetric_difference_update({name})  # noqa: E731
            return row(label(name, "lamp"), View("Switch", "", "switch", None, state), on_tap=flip)

        return [label("Lamps", "heading"), self.listing(list(map(line, self.names)))]


class Songs(App):
    """A tap plays a song. A long press starts choosing songs to queue."""

    def __init__(self, *names):
        super().__init__()
        self.names, self.playing, self.chosen, self.queue = names, None, [], []
        self.is_held = False

    def page(self):
        if self.playing:
            return [label("Now playing", "heading"), label(self.playing, "playing")]
        top = label(f"{len(self.chosen)} selected" if self.chosen else "Songs", "heading")
        rows = [row(label(n, "song"), on_tap=lambda n=n: self.touch(n)) for n in self.names]
        queue = [button("Queue", self.enqueue, "queue")] if self.chosen else []
        return [top, self.listing(rows), *queue]

    def act(self, action):
        self.is_held = action.action_type == "long_press"
        super().act(action.model_copy(update={"action_type": "click"}) if self.is_held else action)

    def touch(self, name):
        if self.is_held or self.chosen:
            self.chosen.append(name)
        else:
            self.playing = name

    def enqueue(self):
        self.queue, self.chosen = self.chosen, []


class Tapes(Songs):
    def __init__(self, *names):
        super().__init__(*(f"Tape {name} live" for name in names))


class Classes(App):
    def __init__(self, *classes):
        super().__init__()
        self.classes, self.joined = classes, None

    def page(self):
        def line(name, time):
            join = lambda: setattr(self, "joined", (name, time))  # noqa: E731
            return row(label(name, "class"), label(time, "time"), on_tap=join)

        if self.joined:
            return [label("See you there", "heading")]
        return [label("Timetable", "heading"), self.listing([line(*one) for one in self.classes])]


class Gestures(App):
    """Each gesture turns to the next page."""

    PAGES = ("Photo", "Zoomed", "Caption", "Details", "Credits", "Licence", "Thanks")

    def __init__(self):
        super().__init__()
        self.felt = []

    def page(self):
        name = self.PAGES[min(len(self.felt), len(self.PAGES) - 1)]
        return [label(name, "heading"), button(f"{name} area", lambda: None, name.lower())]

    def act(self, action):
        if action.action_type == "open_app":
            super().act(action)
        else:
            self.felt.append(action.action_type)
