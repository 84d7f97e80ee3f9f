"""What the user should know about a recording before they keep it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from magnet.device.action import secret_reference
from magnet.memory.workflows.values import has_fixed_text
from magnet.policies.learning.study import Lesson
from magnet.runner.recording.fields import field_at
from magnet.runner.recording.recording import Recording

_TYPO = 0.6  # The least share of spelling that a text has with the goal's.
_LEFT_OUT_PIN = (
    "The keys of a PIN were left out. The app has no field to type it into, so a replay stops "
    "there. Unlock the app before a run."
)
_UNREPEATABLE = {
    "drag": "A drag that began with a long press",
    "typing": "Typing into a field that the app does not list",
}


def is_unsure(recording: Recording) -> bool:
    """Whether its steps may not be all that was done, or not as it was done."""
    return bool(doubted(recording) or recording.transcript.unrepeatable)


def doubted(recording: Recording) -> list[int]:
    """The numbers of the steps that may have been paired with the wrong screen."""
    screens, kept = set(map(id, recording.doubted)), recording.transcript.kept()
    return [number for number, one in enumerate(kept, 1) if id(one.source.screen) in screens]


def notes_on(recording: Recording, lesson: Lesson) -> tuple[str, ...]:
    return (
        *_on_haste(doubted(recording)),
        *_on_typed_text(recording, lesson),
        *[_LEFT_OUT_PIN] * recording.transcript.left_out_pin,
        *(
            f"{_UNREPEATABLE[kind]} was left out, since a run cannot repeat it. If the task needs "
            "it, discard this and show another way."
            for kind in sorted(recording.transcript.unrepeatable)
        ),
        *_on_secrets(recording),
    )


def _on_haste(numbers: list[int]) -> Iterator[str]:
    if numbers:
        steps, it = ("Step", "it") if len(numbers) == 1 else ("Steps", "one")
        yield (
            f"{steps} {', '.join(map(str, numbers))} came before the phone's screen could be read, "
            f"and may be wrong. If {it} is, record again a little more slowly."
        )


def _on_typed_text(recording: Recording, lesson: Lesson) -> Iterator[str]:
    """Text that neither the goal nor a screen gave is often a typo, and leaves no slot."""
    steps, goal = recording.steps, lesson.goal
    for draft in lesson.calls:
        text = draft.shown.action.text
        is_explained = draft.texts and not has_fixed_text(draft.texts[0])
        if draft.verb != "fill" or not text or is_explained or text in goal:
            continue
        typed = (
            n for n, s in enumerate(steps, 1) if s.action.text and text.endswith(s.action.text)
        )
        step = f"Step {number}" if (number := next(typed, 0)) else "A step"
        if meant := _nearest(text, goal):
            yield (
                f"{step} typed “{text}”, but the goal says “{meant}”. Reword the goal or type it "
                "again, or that value will not be a slot."
            )
        elif draft.texts and all(isinstance(part, str) for part in draft.texts[0]):
            yield f"{step} typed “{text}”, which the goal does not say. Every run will type that."


def _nearest(text: str, goal: str) -> str | None:
    words, count = list(re.finditer(r"\S+", goal)), len(text.split())
    stretches = {
        (stretch := goal[first.start() : last.end()].strip(".,;:!?\"'“”")).casefold(): stretch
        for length in range(max(1, count - 1), count + 2)
        for first, last in zip(words, words[length - 1 :], strict=False)
    }
    near = get_close_matches(text.casefold(), stretches, 1, _TYPO)
    return stretches[near[0]] if near else None


def _on_secrets(recording: Recording) -> Iterator[str]:
    privacy, steps = recording.transcript.privacy, recording.steps
    typed = dict.fromkeys(step.action.secret for step in steps if step.action.secret)
    for number, step in enumerate(steps, 1):
        name, field = step.action.secret, field_at(step.screen, step.action.point)
        is_open = field and field not in privacy.secret_fields(step.screen)
        if name and is_open and name not in privacy.wanted:
            yield (
                f"Step {number} types {secret_reference(name)}, a secret or a part of one, into a "
                "field that shows it. Remove the step if that was a slip."
            )
    yield from (f"To replay it, set the environment variable {name}." for name in typed)
    for name in privacy.wanted:
        if name not in typed and name not in privacy.known.values():
            yield (
                f"No step types {secret_reference(name)}. If it went into an ordinary field, it "
                f"was recorded as text: discard this, set {name} and record again."
            )
