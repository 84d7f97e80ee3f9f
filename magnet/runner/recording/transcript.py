"""Gestures and screens in, steps out. Nothing here touches a phone, a clock or a file.

A swipe along a list becomes a scroll, and the way through the launcher becomes one `open_app`. All
typing, correcting and pasting in a field becomes one `input_text` with what it held at the end,
read while the user types so that it survives a Send that clears the field. Where the phone added a
capital or a space, or grouped a phone number, the goal's spelling is kept.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from magnet.device import Action, Element, InputError, Point, Screen, Step
from magnet.device.page.text import clean
from magnet.device.touch.touches import Gesture, Touch
from magnet.policies.learning.tidy import Shown, with_apps_opened
from magnet.runner.recording.fields import FieldId, as_meant, field_at, held
from magnet.runner.recording.gestures import Key, character, is_drag, is_editing_command, meaning
from magnet.runner.recording.privacy import Privacy
from magnet.runner.recording.secret_parts import typed_parts
from magnet.runner.recording.secret_removal import Censor, Kept

_DOUBLE_TAP = 0.15  # Seconds from one finger's lifting to the next one's landing.
_DOUBLE_TAP_SLOP = 50  # Pixels.
_TOUCHES = ("click", "double_tap", "long_press")
_ENTER = Action(action_type="keyboard_enter")


@dataclass
class _Entry:
    """Typing into one field, read from what the field shows and not from the keys."""

    field: FieldId
    screen: Screen
    point: Point
    initial: str
    value: str
    secret: str | None
    told: str = ""  # The exact text, where it passed through this computer.
    spelled: str = ""  # What the keys of a password said.
    keyed: bool = False
    entered: Screen | None = None  # The screen on which Enter was pressed.


class Transcript:
    """`steps` are fit to be saved. `closed` and `removed` are as they came, and never leave it.

    A later step may show that an earlier one held a secret, so `steps` are worked out anew.
    """

    def __init__(self, goal: str) -> None:
        self.goal = goal
        self.privacy = Privacy(goal)
        self.closed: list[Step] = []
        self.removed: list[Step] = []
        self.left_out_pin = False
        self.unrepeatable: set[Literal["drag", "typing"]] = set()  # What no step could hold.
        self._censor = Censor(self.privacy)
        self._entry: _Entry | None = None
        self._screen: Screen | None = None
        self._tap: Touch | None = None

    @property
    def steps(self) -> list[Step]:
        return [kept.step for kept in self.kept()]

    @property
    def is_typing(self) -> bool:
        return self._entry is not None

    @property
    def public_goal(self) -> str:
        return self._censor.goal(self.goal, self._so_far)

    def kept(self, *ending: Step) -> list[Kept]:
        return self._censor.kept([*self._so_far, *ending], self.removed, self.goal)

    def reword(self, goal: str) -> dict[str, str]:
        """A secret that only the new goal names takes the place of a password that it does not.

        Returns the new names, by the old.
        """
        self.goal, privacy, was = goal, self.privacy, self.privacy.wanted
        privacy.want(goal)
        typed = {step.action.secret for step in self.steps}
        fresh = (name for name in privacy.wanted if name not in {*was, *typed})
        own = dict.fromkeys(step.action.secret for step in self.closed if step.action.secret)
        names = dict(zip((n for n in own if n not in privacy.wanted), fresh, strict=False))
        self.rename(names)
        return names

    def rename(self, names: Mapping[str, str]) -> None:
        self.privacy.rename(names)
        for steps in self.closed, self.removed:
            for at, step in enumerate(steps):
                if name := names.get(step.action.secret or ""):
                    steps[at] = Step(step.screen, step.action.model_copy(update={"secret": name}))

    def hide(self, text: str) -> str:
        return self._censor.secrets().hide(text)

    def holds_secret(self, text: str) -> bool:
        """Or a part of one."""
        goal, known = self.public_goal, self.privacy.known
        return self.hide(text) != text or any(typed_parts(text, value, goal) for value in known)

    def saw(self, screen: Screen, by_itself: bool = False) -> None:
        """`by_itself`: no touch can have caused a change, so text that appears was typed.

        That is how typing is noticed that reaches the phone without a key event.
        """
        earlier, self._screen = self._screen, screen
        self.privacy.notice(screen)
        if self._entry is None and earlier and (field := earlier.focused_field):
            now = FieldId.of(earlier, field).find(screen)
            grew = now and now.focused and held(now) not in ("", held(field))
            if grew and (by_itself or self._ends_on(self.closed, FieldId.of(earlier, field))):
                self._open(earlier, field)
        if self._entry:
            self._follow(self._entry, screen)
        elif self._was_click and self.closed[-1].screen.page.is_home and not screen.page.is_home:
            self._open_app(screen)

    def did(self, gesture: Gesture, screen: Screen, after: Screen, sure: bool = True) -> None:
        """Take a gesture, with the screens before it and soon after it."""
        self.saw(screen)
        what = meaning(gesture, screen)
        tap, self._tap = self._tap, None
        if isinstance(what, Key):
            self._press(what, screen, screen.focused_field)
            self._spell(gesture, screen, after)
            if self._entry is None and what is Key.EDIT and screen.keyboard and sure:
                self.unrepeatable.add("typing")
        elif what is None:
            return
        elif what.action_type in ("swipe", "scroll") and is_drag(gesture, screen):
            self.unrepeatable.add("drag")
        elif typing := self._secret_key(what, screen, after, sure):
            self._press(Key.EDIT, *typing)
            self._spell(gesture, screen, after)
        elif self.privacy.is_pin_key(screen, what):
            self.left_out_pin = True
        elif not self._edits(what, screen):
            if isinstance(gesture, Touch) and what.action_type == "click":
                if tap and self._was_click and _doubles(tap, gesture, screen):
                    first = self.closed.pop()
                    screen, what = (
                        first.screen,
                        what.model_copy(update={"action_type": "double_tap"}),
                    )
                else:
                    self._tap = gesture
            self.close_entry()
            self._add(screen, what)

    def set_text(self, screen: Screen, text: str) -> None:
        """The focused field is being set to this text."""
        self.saw(screen)
        self._press(Key.EDIT, screen, screen.focused_field)
        if self._entry:
            self._entry.told = text
            if self._entry.secret:
                self.privacy.learn(self._entry.secret, text)

    def check(self, screen: Screen, text: str) -> None:
        """The screen must show this text here, on every run."""
        self.saw(screen)
        step = Step(screen, Action(action_type="wait", text=clean(text)))
        if not self.steps:
            raise InputError("Take a step first. A check tests what the steps before it did.")
        if self.holds_secret(text):
            raise InputError("A check cannot hold a secret. Choose another text.")
        if not step.check:
            typed = screen.page.fields_holding(text)
            why = "only in a field, which proves nothing" if typed else "not on the screen"
            raise InputError(f"No check was added: “{clean(text)}” is {why}.")
        self.close_entry()
        self.closed.append(step)

    def acted(self, screen: Screen, action: Action) -> None:
        """Take an action as it stands, but for a password, which is replaced by its name."""
        self.saw(screen)
        self._screen = None  # What this action changes is accounted for.
        self.close_entry()
        if self.privacy.is_pin_key(screen, action):
            self.left_out_pin = True
            return
        field = field_at(screen, action.point) if action.action_type == "input_text" else None
        if field and action.text and field in self.privacy.secret_fields(screen):
            name = self.privacy.name_for(screen, field)
            self.privacy.learn(name, action.text)
            action = action.model_copy(update={"text": None, "secret": name, "clear_text": True})
        self._add(screen, action)

    def close_entry(self) -> None:
        entry, self._entry = self._entry, None
        if entry is None:
            return
        if entry.secret:
            if not entry.told and len(entry.spelled) != len(entry.value):
                self.privacy.lengths.add(len(entry.value))
            for value in (entry.spelled, entry.value):
                self.privacy.learn(entry.secret, value)
        self.closed = self._with_entry(entry)

    @property
    def _so_far(self) -> list[Step]:
        """With the entry that is still being typed."""
        return self._with_entry(self._entry) if self._entry else self.closed

    @property
    def _was_click(self) -> bool:
        return bool(self.closed) and self.closed[-1].action.action_type == "click"

    def _add(self, screen: Screen, action: Action) -> None:
        """After a check of a message that has gone since, the screen that showed it is kept."""
        last, point = self.closed[-1] if self.closed else None, action.point
        if last and last.check and point and not screen.page.showing(last.check):
            then, now = last.screen.at(point), screen.at(point)
            if then and now and (then.bounds, then.label) == (now.bounds, now.label):
                screen = last.screen
        self.closed.append(Step(screen, action))

    def _spell(self, gesture: Gesture, screen: Screen, after: Screen) -> None:
        """A password is read from its keys, only so that it is known where else it turns up."""
        if (entry := self._entry) is None or not entry.secret:
            return
        was, now = entry.field.find(screen), entry.field.find(after)
        if key := character(gesture, screen):
            entry.spelled += key
        elif was and now and len(held(now)) < len(held(was)):
            entry.spelled = entry.spelled[:-1]

    def _press(self, key: Key, screen: Screen, field: Element | None) -> None:
        entry = self._entry
        if entry and (entry.entered or (field and FieldId.of(screen, field) != entry.field)):
            self.close_entry()
        if self._entry is None and field:
            self._open(screen, field)
        if self._entry and key is Key.ENTER:
            self._entry.entered = screen
        elif self._entry:
            self._entry.keyed = True
        elif key is Key.ENTER:
            self._add(screen, _ENTER)

    def _open(self, screen: Screen, field: Element) -> None:
        is_secret = field in self.privacy.secret_fields(screen)
        self._entry = _Entry(
            FieldId.of(screen, field),
            screen,
            screen.page.aim(field) or field.bounds.centre,
            initial=held(field),
            value=held(field),
            secret=self.privacy.name_for(screen, field) if is_secret else None,
        )

    def _follow(self, entry: _Entry, screen: Screen) -> None:
        """Enter may clear the field, so after it only a new line keeps the entry going."""
        if (field := entry.field.find(screen)) is None:
            return
        if entry.entered and held(field).count("\n") > entry.value.count("\n"):
            entry.entered = None
        if entry.entered is None:
            entry.value = held(field)

    def _secret_key(
        self, action: Action, screen: Screen, after: Screen, sure: bool
    ) -> tuple[Screen, Element] | None:
        """The password field that a touch spells into, although no keyboard was seen under it.

        An app may draw its own keys, and the keyboard may have come up since the last dump.
        """
        point = action.point
        if point is None or field_at(screen, point):
            return None
        element = screen.at(point)
        is_small = element is not None and element.bounds.width * 2 < screen.width
        labels = screen.page.labels(element) if element and is_small and not screen.keyboard else []
        is_key = any(len(label) == 1 and label.isalnum() for label in labels)
        covered = after.keyboard is not None and after.keyboard.contains(point)
        for field in self.privacy.secret_fields(screen):
            id = FieldId.of(screen, field)
            later = id.find(after)
            same_kind = later is not None and later.password == field.password
            grew = later and same_kind and len(held(later)) > len(held(field))
            if grew or is_key or (covered and later and later.focused and same_kind):
                return screen, field
        rising = [field for field in self.privacy.secret_fields(after) if field.focused]
        return (after, rising[0]) if rising and covered and not sure else None

    def _edits(self, action: Action, screen: Screen) -> bool:
        """Moving the cursor, selecting and pasting belong to the entry."""
        if action.point is None or action.action_type not in _TOUCHES:
            return False
        field, entry = field_at(screen, action.point), self._entry
        if entry and field and FieldId.of(screen, field) == entry.field:
            return entry.entered is None
        if not is_editing_command(screen, action.point):
            return False
        if entry is None and self.closed and self.closed[-1].action.action_type in _TOUCHES:
            last = self.closed[-1]
            if pressed := field_at(last.screen, last.action.point):
                self._open(last.screen, pressed)
        return self._entry is not None and self._entry.entered is None

    def _with_entry(self, entry: _Entry) -> list[Step]:
        steps, screen, point = list(self.closed), entry.screen, entry.point
        if actions := self._typed(entry):
            if entry.secret and entry.initial:
                steps = _without_first_piece(steps, entry)
            while self._ends_on(steps, entry.field, secret=entry.secret):
                first = steps.pop()
                screen, point = first.screen, first.action.point or point
            aim = {"x": point.x, "y": point.y}
            steps += [Step(screen, action.model_copy(update=aim)) for action in actions]
        if entry.entered and not self._moved_on(entry.field, entry.entered):
            steps.append(Step(entry.entered, _ENTER))
        return steps

    def _typed(self, entry: _Entry) -> list[Action]:
        if entry.secret:  # Some password fields show nothing at all.
            typed = entry.keyed or entry.value != entry.initial
            return [Action(action_type="input_text", secret=entry.secret, clear_text=True)] * typed
        if entry.value == entry.initial:
            return []
        meant = f"{self.goal}\n{entry.told}"
        text, clear = entry.value, bool(entry.initial)
        if clear and text.startswith(entry.initial) and as_meant(text, self.goal) not in self.goal:
            text, clear = text.removeprefix(entry.initial), False
        else:
            text = as_meant(text, meant)
        return [Action(action_type="input_text", text=text, clear_text=clear)]

    def _moved_on(self, id: FieldId, before: Screen) -> bool:
        """Whether Enter only took the cursor to the form's next field."""
        now = self._screen
        if now is None or now.focused_field is None or id.find(now) is None:
            return False
        other = FieldId.of(now, now.focused_field)
        return other != id and len(now.page.texts & before.page.texts) * 2 > len(before.page.texts)

    @staticmethod
    def _ends_on(steps: list[Step], id: FieldId, secret: str | None = None) -> bool:
        """Whether the last step touched this field, or typed this secret into it."""
        if not steps:
            return False
        screen, action = steps[-1].screen, steps[-1].action
        counts = action.action_type in _TOUCHES or (secret and action.secret == secret)
        field = field_at(screen, action.point) if counts else None
        return field is not None and FieldId.of(screen, field) == id

    def _open_app(self, after: Screen) -> None:
        afters = [*(step.screen for step in self.closed[1:]), after]
        shown = [Shown(s.screen, s.action, a) for s, a in zip(self.closed, afters, strict=True)]
        self.closed = [Step(one.before, one.action) for one in with_apps_opened(shown)]


def _without_first_piece(steps: list[Step], entry: _Entry) -> list[Step]:
    """A password is typed whole. Since it was begun, the user has only visited other fields."""
    for at in reversed(range(len(steps))):
        screen, action = steps[at].screen, steps[at].action
        is_visit = action.action_type in ("click", "input_text")
        if not (field := field_at(screen, action.point) if is_visit else None):
            break
        if action.secret == entry.secret and FieldId.of(screen, field) == entry.field:
            return [*steps[:at], *steps[at + 1 :]]
    return steps


def _doubles(first: Touch, second: Touch, screen: Screen) -> bool:
    """The same key of a keypad, pressed twice, is no double tap."""
    element = screen.at(second.start)
    return (
        0 < second.down - first.up < _DOUBLE_TAP
        and math.dist(first.start, second.start) < _DOUBLE_TAP_SLOP
        and not (element and len(element.label) == 1)
    )
