"""Take every secret out of the steps, wherever it was typed and however late it is known.

A password that was left in the wrong field is typed there as a secret, and the review says so. A
goal that spells the password gets the reference instead. A secret that is spread over several
fields becomes NAME_PART_1, NAME_PART_2 and so on, which a replay needs as variables.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from magnet.device import Action, Element, Screen, Step
from magnet.device.action import SECRET, secret_reference
from magnet.device.page.text import mentions
from magnet.device.secrets import Secrets
from magnet.runner.recording.fields import FieldId, field_at, held
from magnet.runner.recording.privacy import Privacy
from magnet.runner.recording.redaction import MASK, Redaction, Retouched, needs_picture
from magnet.runner.recording.secret_parts import SHORTEST, bare, shown_parts, typed_parts

_UNMISTAKABLE = 8  # Characters. A shorter word or number may stand inside another by chance.
_WORD = re.compile(r"""[^\s"“]\S*?(?=[.,"”]*(?:\s|$))""")


class Kept(NamedTuple):
    """A step that is fit to be saved, and the one that it was made from."""

    step: Step
    source: Step


@dataclass(eq=False)
class _Typing:
    """Text that went into a field which was not known to be secret. It then held `value`.

    `checks` counts those that were marked before it.
    """

    step: Step
    field: Element
    id: FieldId
    text: str
    value: str
    checks: int


class Censor:
    def __init__(self, privacy: Privacy) -> None:
        self._privacy, self._retouched = privacy, Retouched()

    def secrets(self) -> Secrets:
        secrets = Secrets()
        for value, name in self._privacy.known.items():
            is_plain = len(value) < _UNMISTAKABLE and (value.isalpha() or value.isdecimal())
            if len(value.strip()) >= SHORTEST:
                secrets.conceal(name, value, as_word=is_plain)
        return secrets

    def goal(self, goal: str, steps: Sequence[Step]) -> str:
        """Also without a password that is misspelled in it, as by a shell that expands a `$`.

        A word that the task itself typed or met stays, although a weak password may hold it.
        """
        secrets, privacy = self.secrets(), self._privacy
        unnamed = {v: name for v, name in privacy.known.items() if name not in privacy.wanted}

        def hidden(word: re.Match[str]) -> str:
            rest = SECRET.sub("\n", word[0])
            names = [name for value, name in unnamed.items() if shown_parts(rest, value)]
            if not names:
                return word[0]
            met = [e.text for step in steps for e in step.screen.elements]
            met += [typing.value for typing in _typings(steps)]
            is_met = any(word[0] in secrets.hide(text) for text in met if word[0] in text)
            return word[0] if is_met else secret_reference(names[-1])

        return _WORD.sub(hidden, secrets.hide(goal))

    def kept(self, steps: Sequence[Step], removed: Sequence[Step], goal: str) -> list[Kept]:
        privacy, typings, gone = self._privacy, _typings(steps), _typings(removed)
        for typing in (*typings, *gone):
            if typing.field in privacy.certain_fields(typing.step.screen):  # As was seen later.
                privacy.learn(privacy.name_for(typing.step.screen, typing.field), typing.value)
            elif mentions(goal, typing.value):
                privacy.clear_if_replaced(typing.value)
        removal = _Removal(privacy, self.secrets(), self.goal(goal, steps), typings, gone)
        has_secrets = bool(privacy.known) or any(step.action.secret for step in steps)
        redaction = removal.redaction(steps, has_secrets)
        kept, is_after_secret = [], has_secrets and bool(gone)
        for step in steps:
            is_pictured = not is_after_secret or needs_picture(step)
            screen = self._retouched.of(step.screen, redaction, privacy, is_pictured)
            actions = removal.actions.get(id(step), [step.action])
            if not (step.check and redaction.label(step.check) != step.check):
                kept += [Kept(Step(screen, action), step) for action in actions]
            is_after_secret |= bool(step.action.secret) or (
                has_secrets and id(step) in removal.actions
            )
        self._retouched.keep_only(step.screen for step in steps)
        return kept


class _Removal:
    """`actions` replace those of the steps that typed a secret or a part of one, by their `id`."""

    def __init__(
        self,
        privacy: Privacy,
        secrets: Secrets,
        goal: str,
        typings: list[_Typing],
        removed: list[_Typing],
    ) -> None:
        self._privacy, self._secrets, self._known = privacy, secrets, dict(privacy.known)
        self._public = SECRET.sub("\n", goal)
        self.actions: dict[int, list[Action]] = {}
        self._masks: dict[str, str] = {}  # What stands for a field's contents, by their bare form.
        self._pieces: list[tuple[str, str, _Typing]] = []  # With the secret's name.
        self._numbered: dict[str, str] = {}
        self._spread = dict(self._spread_over_fields(typings))
        for at, typing in enumerate(typings):
            self._judge(typing, next((t for t in typings[at + 1 :] if t.id == typing.id), None))
        standing = "\n".join(t.value for t in typings if id(t.step) not in self.actions)
        for typing in removed:
            if not self._parts(typing) and typing.text not in standing:
                self._withdraw(typing, typing.text)

    def redaction(self, steps: Sequence[Step], has_secrets: bool) -> Redaction:
        """A piece that the app said before it was typed is the app's own word."""
        for piece, name, typing in self._pieces if has_secrets else ():
            said = (t for screen in _screens_until(steps, typing) for t in screen.page.texts)
            if len(piece) >= SHORTEST and not any(piece.casefold() in t.casefold() for t in said):
                for form in (piece, piece.lower(), piece[0].upper() + piece[1:]):
                    self._secrets.conceal(name, form, as_word=piece.isalpha() or piece.isdecimal())
        is_wary = has_secrets or bool(self._masks)
        return Redaction(self._secrets, self._known, self._public, self._masks, is_wary)

    def _judge(self, typing: _Typing, later: _Typing | None) -> None:
        """`later` is the next entry into the same field."""
        hidden, parts = self._secrets.hide(typing.value), self._parts(typing)
        is_retyped = later is not None and not later.value.startswith(typing.value)
        is_on_form = bool(self._privacy.secret_fields(typing.step.screen))
        if parts and later and (is_on_form or not is_retyped or not self._privacy.wanted):
            self.actions[id(typing.step)] = []
        elif parts:
            for part, name in parts.items():
                hidden = hidden.replace(part, secret_reference(self._name_of(part, name)))
            self._masks[bare(typing.value)] = hidden
            self.actions[id(typing.step)] = _typing_of(hidden, typing.step.action, clear=True)
        elif hidden != typing.value and is_retyped and is_on_form:
            self.actions[id(typing.step)] = []
        elif hidden != typing.value:
            start = typing.value.removesuffix(typing.text)
            adds = (
                bool(start)
                and self._secrets.hide(start) + self._secrets.hide(typing.text) == hidden
            )
            text = self._secrets.hide(typing.text) if adds else hidden
            clear = not adds and (bool(start) or typing.step.action.clear_text)
            if text != typing.text:
                self.actions[id(typing.step)] = _typing_of(text, typing.step.action, clear)
        elif later and is_retyped and later.checks == typing.checks:  # Or it was the test.
            ends = range(len(typing.value), -1, -1)
            erased = typing.value[
                next(n for n in ends if later.value.startswith(typing.value[:n])) :
            ]
            if is_on_form or self._privacy.lengths & {len(erased), len(typing.text)}:
                self._withdraw(typing, erased)

    def _parts(self, typing: _Typing) -> dict[str, str]:
        """The secrets' names, by the parts of them that it typed. Those are hidden from now on."""
        parts = {typing.text: self._spread[typing]} if typing in self._spread else {}
        rest = SECRET.sub("\n", self._secrets.hide(typing.value))
        for value, name in self._known.items():
            is_most = len(typing.text) > 2 and value.casefold().startswith(typing.text.casefold())
            is_short = typing.value == value and len(value) < SHORTEST
            is_begun = is_most and len(typing.text) < SHORTEST
            if (is_short or is_begun) and typing.text not in self._public:
                parts[typing.text] = name
            parts |= dict.fromkeys(typed_parts(rest, value, self._public), name)
            if typing.value != rest and typing.value != value and typing.value in value:
                parts[typing.value] = name  # A file's name without its ending.
        if parts:
            self._masks[bare(typing.value)] = MASK
            self._pieces += [(part, name, typing) for part, name in parts.items()]
        return parts

    def _withdraw(self, typing: _Typing, erased: str) -> None:
        """Text that was taken back may be a password whose value was never seen."""
        if erased.strip() and typing.value.strip() not in self._public:
            self.actions[id(typing.step)] = []
            self._masks[bare(typing.value)] = MASK
            if erased not in self._public:
                self._pieces.append((erased, next(iter(self._known.values()), "PASSWORD"), typing))

    def _name_of(self, part: str, name: str) -> str:
        """A replay cannot cut a secret up, so a piece that it must type is a secret of its own."""
        if part in self._known:
            return name
        count = sum(other.startswith(f"{name}_PART_") for other in self._numbered.values())
        return self._numbered.setdefault(part, f"{name}_PART_{count + 1}")

    def _spread_over_fields(self, typings: list[_Typing]) -> Iterator[tuple[_Typing, str]]:
        """Entries that make up a secret together, as the boxes of a code do."""
        for value, name in self._known.items():
            for start in range(len(typings)):
                joined = list(accumulate(typing.text for typing in typings[start:]))
                end = next((n for n, text in enumerate(joined) if bare(text) == bare(value)), 0)
                run = typings[start : start + end + 1] if end else []
                is_public = all(typing.text in self._public for typing in run)
                pieces = (t for t in run if t.text and bare(t.value) != bare(value))
                yield from ((typing, name) for typing in pieces if not is_public)


def _typings(steps: Sequence[Step]) -> list[_Typing]:
    typings, checks = [], 0
    for step in steps:
        action, checks = step.action, checks + (step.action.action_type == "wait")
        is_text = action.action_type == "input_text" and action.text is not None
        if is_text and (field := field_at(step.screen, action.point)):
            text = action.text or ""
            value = text if action.clear_text else held(field) + text
            id = FieldId.of(step.screen, field)
            typings.append(_Typing(step, field, id, text, value, checks))
    return typings


def _screens_until(steps: Sequence[Step], typing: _Typing) -> list[Screen]:
    at = next((n for n, step in enumerate(steps) if step is typing.step), 0)
    return [*(step.screen for step in steps[:at]), typing.step.screen]


def _typing_of(text: str, like: Action, clear: bool) -> list[Action]:
    """One action for each secret that the text refers to, and for each stretch between them."""
    parts = ((n % 2, part) for n, part in enumerate(SECRET.split(text)) if part)
    return [
        like.model_copy(
            update={
                "text": None if is_secret else part,
                "secret": part if is_secret else None,
                "clear_text": clear and not n,
            }
        )
        for n, (is_secret, part) in enumerate(parts)
    ]
