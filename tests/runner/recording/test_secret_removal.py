"""Slips with a password on the phone's own keyboard, where magnet is never told its value."""

import random
import string

import pytest

from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.runner.recording import review
from magnet.runner.recording.recording import Recording, in_words
from tests.runner.recording.leaks import parts_in
from tests.runner.recording.screens import IME, button, field, keyboard, node, screen, tap

PASSWORD = "Zq7#vx9k!w"
KEYS = {c: (n % 25 * 40, 1560 + n // 25 * 40) for n, c in enumerate(string.printable[:95])}


class Form:
    """A page of fields, with a keyboard whose suggestion repeats the focused one."""

    def __init__(self, folder, goal, *hints, named_keys=True):
        self.recording, self.named_keys = Recording(goal, None, folder / "demo"), named_keys
        self.folder, self.revealed = folder, False
        self.show(*hints)

    def show(self, *hints, saying="Welcome"):
        self.values, self.focus, self.saying = dict.fromkeys(hints, ""), None, saying

    def screen(self, key=""):
        parts, echo = [], ""
        for place, (hint, value) in enumerate(self.values.items()):
            hidden = hint == "Passphrase" and not self.revealed
            shown, has_focus = "•" * len(value) if hidden else value, hint == self.focus
            parts.append(field(shown, hint, 200 * place, has_focus, password=hidden))
            echo = shown if has_focus else echo
        keys = [node((300, 1380, 700, 1400), package=IME, text=echo)]
        if key and self.named_keys:
            x, y = KEYS[key]
            keys.append(node((x, y, x + 40, y + 40), package=IME, content_desc=key))
        said = node((0, 1250, 1000, 1350), text=self.saying)
        buttons = button("Next", (0, 1100, 400, 1200)), button("Show", (600, 1100, 1000, 1200))
        return screen(*parts, *buttons, said, windows=[keyboard(*keys)] * bool(self.focus))

    def do(self, point, change, key=""):
        before = self.screen(key)
        change()
        self.recording.transcript.did(tap(point, kind="tap"), before, self.screen())
        self.recording.transcript.saw(self.screen())
        self.recording.save()

    def type(self, hint, text, erasing=0):
        if self.focus != hint:
            place = list(self.values).index(hint)
            self.do((500, 200 * place + 100), lambda: setattr(self, "focus", hint))
        for _ in range(erasing):
            self.do((20, 1900), lambda: self.values.update({hint: self.values[hint][:-1]}))
        for key in text:
            self.do(KEYS[key], lambda k=key: self.values.update({hint: self.values[hint] + k}), key)

    def next(self, *hints, saying="Welcome"):
        self.do((200, 1150), lambda: self.show(*hints, saying=saying))

    def reveal(self):
        self.do((800, 1150), lambda: setattr(self, "revealed", not self.revealed))

    def finish(self):
        self.recording.end(self.screen())
        with Memory(self.folder / "memory") as memory:
            self.workflow = review.keep(self.recording, memory)
        return [in_words(step) for step in load_demo(self.folder / "demo").steps[:-1]]


def login(folder, **options):
    return Form(folder, "Sign in as al@x.org.", "Email", "Passphrase", **options)


TYPES_IT = "Type {secret:SHOP_PASSPHRASE} into “Passphrase”"


@pytest.mark.parametrize("named_keys", [True, False])
@pytest.mark.parametrize("slip", [PASSWORD, PASSWORD[:3], "al@x.org" + PASSWORD[:6]])
def test_what_was_taken_back_from_the_wrong_field_is_gone(tmp_path, slip, named_keys):
    form = login(tmp_path, named_keys=named_keys)
    form.type("Email", slip)
    form.next("Email", "Passphrase", saying="Try again")
    form.type("Email", "al@x.org")
    form.type("Passphrase", PASSWORD)
    form.next()
    assert form.finish()[-3:] == ["Type “al@x.org” into “Email”", TYPES_IT, "Tap “Next”"]
    assert not parts_in(tmp_path, PASSWORD[:4], 3) and not parts_in(tmp_path, PASSWORD)


@pytest.mark.parametrize("seed", range(6))
def test_no_part_stays_wherever_it_was_typed_or_shown(tmp_path, seed):
    rng = random.Random(seed)
    password = "".join(rng.choices("qzjxQZJX", k=5) + rng.choices("#7!9%qz", k=4)) + "3"
    start = rng.randrange(4)
    piece = password[start : start + rng.randrange(4, 11)]
    form = Form(tmp_path, "Sign in as al@x.org.", "Email", "Note")
    form.type(rng.choice(["Email", "Note"]), piece)
    form.next("Email", saying=f"No account for {piece}")
    form.type("Email", "al@x.org")
    form.next("Passphrase")
    form.type("Passphrase", password[:5] + "y")
    if seed % 2:
        form.reveal()
    form.type("Passphrase", password[5:], erasing=1)
    form.next("Note", saying=f"Hello {password.upper()}")
    form.type("Note", password[2:8])
    form.next(saying=rng.choice([password, f"{password[:5]}…", f"key={password[3:]}"]))
    assert "Type “al@x.org” into “Email”" in form.finish()
    assert not parts_in(tmp_path, password)


def test_a_password_that_was_typed_in_view_and_then_hidden(tmp_path):
    form = login(tmp_path)
    form.revealed = True
    form.type("Passphrase", PASSWORD)
    form.reveal()
    form.next()
    assert form.finish()[0] == TYPES_IT and not parts_in(tmp_path, PASSWORD)


@pytest.mark.parametrize("said", [PASSWORD, PASSWORD[:-1], f"“{PASSWORD.replace('!w', '')}”"])
def test_a_password_that_the_goal_spells_or_misspells(tmp_path, said):
    form = Form(tmp_path, f"Sign in as al@x.org with {said}.", "Email", "Passphrase")
    form.type("Email", "al@x.org")
    form.type("Passphrase", PASSWORD)
    form.next()
    assert form.finish()[:2] == ["Type “al@x.org” into “Email”", TYPES_IT]
    assert "{secret:SHOP_PASSPHRASE}" in form.workflow.goal and not parts_in(tmp_path, PASSWORD)


def test_a_password_with_a_visit_to_another_field_in_its_middle_is_one_step(tmp_path):
    form = login(tmp_path)
    form.type("Passphrase", PASSWORD[:5])
    form.type("Email", "al@x.org")
    form.type("Passphrase", PASSWORD[5:])
    form.next()
    assert form.finish() == ["Type “al@x.org” into “Email”", TYPES_IT, "Tap “Next”"]
    assert not parts_in(tmp_path, PASSWORD)


def test_a_reworded_goal_names_the_password_and_a_secret_in_an_open_field(tmp_path, monkeypatch):
    monkeypatch.setenv("USER_ID", "qj-77zx")
    form = Form(tmp_path, "Sign in.", "Email", "Passphrase")
    form.type("Email", "qj-77zx")
    form.type("Passphrase", PASSWORD)
    form.next()
    review.reword(form.recording, "Sign in with {secret:MISTAKE}.")
    assert form.recording.steps[1].action.secret == "MISTAKE"
    form.recording.undo()
    assert in_words(form.recording.steps[1]) == TYPES_IT
    review.reword(form.recording, "Sign in as {secret:USER_ID} with {secret:MINE}.")
    assert form.finish()[:2] == [
        *("Type {secret:USER_ID} into “Email”", "Type {secret:MINE} into “Passphrase”")
    ]
    assert not parts_in(tmp_path, "qj-77zx") and not parts_in(tmp_path, PASSWORD)


def test_a_name_and_a_password_that_changed_places(tmp_path):
    form = login(tmp_path)
    form.type("Email", PASSWORD)
    form.type("Passphrase", "al@x.org")
    form.type("Email", "al@x.org", erasing=len(PASSWORD))
    form.next("Passphrase")
    form.type("Passphrase", PASSWORD)
    form.next()
    assert "Type “al@x.org” into “Email”" in form.finish()
    assert form.workflow.wording == "Sign in as [email]." and not parts_in(tmp_path, PASSWORD)


def test_a_wrong_entry_that_a_check_follows_was_meant(tmp_path):
    form = login(tmp_path)
    form.type("Email", "nobody")
    form.next("Email", "Passphrase", saying="No such user")
    form.recording.transcript.check(form.screen(), "No such user")
    form.type("Email", "al@x.org")
    form.type("Passphrase", PASSWORD)
    assert form.finish()[0] == "Type “nobody” into “Email”"


def test_a_secret_in_two_pieces_is_one_step_or_a_secret_for_each_field(tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "zq81-kk7x")
    form = Form(tmp_path, "Enter {secret:KEY}.", "Key", "Left", "Right")
    form.type("Key", "zq81")
    form.do((800, 1150), lambda: None)
    form.type("Key", "-kk7x")
    form.type("Left", "zq8")
    form.type("Right", "1kk7x")
    form.next()
    assert form.finish()[1:4] == [
        "Type {secret:KEY} into “Key”",
        "Type {secret:KEY_PART_1} into “Left”",
        "Type {secret:KEY_PART_2} into “Right”",
    ]
    assert not parts_in(tmp_path, "zq81-kk7x", 3) - {"81-"}  # That one may be in a folder's name.


@pytest.mark.parametrize("typed", ["zebraquilt.md", "zebraquilt"])
def test_the_stem_of_a_secret_file_name(tmp_path, monkeypatch, typed):
    monkeypatch.setenv("FILE", "zebraquilt.md")
    form = Form(tmp_path, "Create {secret:FILE}.", "Name")
    form.type("Name", typed)
    form.next(saying="zebraquilt")
    assert form.finish()[0].startswith("Type {secret:FILE") and not parts_in(tmp_path, "zebraquilt")


@pytest.mark.parametrize("password", ["Passphrase1!", "Welcome2024", "al@x.org99", "1234"])
def test_a_weak_password_garbles_neither_the_app_nor_the_goal(tmp_path, password):
    form = Form(tmp_path, "Sign in as al@x.org, with 5551234567.", "Email", "Phone", "Passphrase")
    form.type("Email", "al@x.org")
    form.type("Phone", "5551234567")
    form.type("Passphrase", password)
    form.next()
    assert form.finish() == [
        *("Type “al@x.org” into “Email”", "Type “5551234567” into “Phone”", TYPES_IT, "Tap “Next”")
    ]
    assert (
        form.workflow.is_complete and form.workflow.wording == "Sign in as [email], with [phone]."
    )
    assert "Welcome" in load_demo(tmp_path / "demo").steps[-1].screen.page.texts
