"""Somebody at the recording page. Waits poll every frame, since Playwright's own back off."""

from magnet.device.formats.hierarchy import parse_screen
from magnet.memory import Memory
from magnet.runner.recording.recording import Recording
from magnet.runner.recording.remote import Remote
from magnet.runner.recording.server import PageServer
from magnet.tasks.scripted.hand import Hand


class Visitor:
    def __init__(self, page, phone):
        self.page, self.phone = page, phone

    def loaded(self):
        self.page.wait_for_function("() => document.getElementById('screen').naturalWidth")

    def idle(self):
        self.page.wait_for_function("() => !document.body.classList.contains('busy')")

    def element(self, label):
        screen = parse_screen(self.phone.system.phone.hierarchy())
        return next(e for e in screen.elements if e.label == label)

    def place(self, label):
        self.idle()
        x, y = self.element(label).bounds.centre
        box = self.page.locator("#screen").bounding_box()
        return box["x"] + x / 1080 * box["width"], box["y"] + y / 2400 * box["height"]

    def tap(self, *labels, **how):
        for label in labels:
            self.page.mouse.click(*self.place(label), **how)

    def press(self, name, **how):
        self.idle()
        self.page.get_by_role("button", name=name, exact=True).click(**how)
        self.idle()

    def type(self, *keys):
        for key in keys:
            is_key = key in ("Tab", "Enter", "Backspace", "Control+a")
            (self.page.keyboard.press if is_key else self.page.keyboard.type)(key)

    def sees(self, text):
        self.page.wait_for_function("(text) => document.body.innerText.includes(text)", arg=text)

    @property
    def steps(self):
        self.idle()
        return self.page.locator("#steps span").all_text_contents()

    @property
    def source(self):
        self.idle()
        return "\n".join(self.page.locator("#workflow li").all_text_contents()) + "\n"


class User(Visitor):
    """One who starts the recorder too, in this process."""

    def __init__(self, page, phone, device, folder, stack):
        super().__init__(page, phone)
        self.device, self.folder, self.stack = device, folder, stack
        self.memory = stack.enter_context(Memory(folder / "memory"))

    def go(self, app, *route):
        for package in ("com.google.android.contacts", "com.android.settings"):
            self.device.shell(f"am force-stop {package}")
        hand = Hand(self.device)
        hand.open(app)
        hand.tap(*route)

    def record(self, goal, demo="demo"):
        recording = Recording(goal, self.device.now(), self.folder / demo)
        server = PageServer(Remote(self.device, recording, memory=self.memory))
        self.page.goto(self.stack.enter_context(server).url)
        self.loaded()
