"""Turn a data set's episodes into workflows and patches.

Their screens have no tree and come from other phones, so nothing could check a replay. The
workflows are therefore `unverified`: the planner reads them, and recall never runs them.
"""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import PIL.Image
from PIL.Image import Image

from magnet.device import Bounds, Element
from magnet.memory import Appearance, Memory, Target, UnknownEntry, Variant, Workflow, Writer
from magnet.memory.targets import patches
from magnet.memory.targets.descriptions import without_purpose, without_verb
from magnet.memory.targets.proposals import propose
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.lines import Line, function_name, write
from magnet.memory.workflows.pattern import Pattern, Slot, squash
from magnet.memory.workflows.values import Ref, Value
from magnet.runner.datasets.describer import Describer
from magnet.runner.reports.console import counting
from magnet.tasks.datasets import DATASETS, Dataset, RecordedStep, Recording, load
from magnet.tasks.datasets.recording import Place, pixel_of, region_of

_SAME_PATCH = 0.95
_LARGEST_SHARE = 0.2
_SHORTEST_VALUE = 2
_VERBS = {
    "click": "tap",
    "double_tap": "tap",
    "long_press": "long_press",
    "input_text": "fill",
    "swipe": "swipe",
    "open_app": "open_app",
    "navigate_back": "back",
    "navigate_home": "home",
    "keyboard_enter": "enter",
}


@dataclass(frozen=True)
class Seeded:
    """Episodes that were learned, known or skipped, and touches that nobody put into words."""

    learned: int = 0
    known: int = 0
    skipped: int = 0
    undescribed: int = 0

    def __str__(self) -> str:
        line = f"episodes learned: {self.learned}, known: {self.known}"
        if self.skipped:
            line += f", skipped as impossible or empty: {self.skipped}"
        if self.undescribed:
            line += f"; touches that need a model to describe them: {self.undescribed}"
        return line


@dataclass(frozen=True)
class _Touched:
    """`words` say what the control is for, or are empty."""

    words: str
    look: Appearance
    patch: bytes
    place: Place


def origin_of(dataset: Dataset, recording: Recording) -> str:
    """The same wherever the data set lies."""
    return f"{DATASETS[dataset].title}/{recording.id}"


def seed(
    memory: Memory, dataset: Dataset, files: Sequence[Path], describer: Describer | None
) -> Seeded:
    """One transaction for each episode. Those that memory has are passed over."""
    counts: Counter[str] = Counter()
    with counting(f"Learning from {DATASETS[dataset].title}", len(files)) as tick:
        for path in files:
            recording = load(dataset, path)
            if memory.has(origin := origin_of(dataset, recording)):
                counts["known"] += 1
            elif not _teaches(recording):
                counts["skipped"] += 1
            else:
                touched = [_touched(recording, n, describer) for n in range(len(recording.steps))]
                with memory.writing(origin) as writer:
                    _store(recording, touched, memory, writer)
                counts["learned"] += 1
                counts["undescribed"] += sum(1 for one in touched if one and not one.words)
            tick()
    return Seeded(**counts)


def _teaches(recording: Recording) -> bool:
    acts = any(step.gesture.kind in _VERBS for step in recording.steps)
    return acts and not recording.gave_up and any(map(str.isalnum, recording.goal))


def _touched(recording: Recording, number: int, describer: Describer | None) -> _Touched | None:
    step, following = recording.steps[number], recording.steps[number + 1 : number + 2]
    if step.gesture.place is None or step.gesture.direction:
        return None
    screen = step.screen()
    assert screen.image is not None
    bounds, words = _bounds(step, step.gesture.place, screen.image), " ".join(step.words.split())
    action = step.gesture.action(screen.image.size)
    if describer and action and following and not words:
        before = replace(screen, elements=(Element(0, None, bounds),))
        words = describer.describe(before, action, following[0].screen())
    patch = patches.cut(screen.image, bounds)
    appearance = Appearance(bounds=bounds, frame=bounds, size=screen.image.size, patch=patch)
    return _Touched(words, appearance, patch, step.gesture.place)


def _bounds(step: RecordedStep, place: Place, image: Image) -> Bounds:
    """The data set's box; else the smallest shape under the finger; else a fingertip's square."""
    whole, point = Bounds(0, 0, *image.size), pixel_of(place, image.size)
    reach = max(1, min(image.size) // 14)
    if step.box:
        given = Bounds(*pixel_of(step.box[:2], image.size), *pixel_of(step.box[2:], image.size))
        if (
            min(given.width, given.height) * 3 >= reach
            and given.area <= _LARGEST_SHARE * whole.area
        ):
            return given
    square = Bounds(point.x - reach, point.y - reach, point.x + reach, point.y + reach)
    shapes = (box for box in propose(image) if box.contains(point))
    return min(shapes, key=lambda box: box.area, default=square.overlap(whole))


def _store(
    recording: Recording, touched: Sequence[_Touched | None], memory: Memory, writer: Writer
) -> None:
    typed = [step.gesture.text for step in recording.steps if step.gesture.text]
    pattern = _pattern(recording.goal, typed)
    title = "".join(map(str, pattern))
    slots = {part.example.casefold(): part.name for part in pattern if isinstance(part, Slot)}
    body = []
    for step, touch in zip(recording.steps, touched, strict=True):
        if verb := _VERBS.get(step.gesture.kind):
            cue = Cue(verb=verb, target=_keep(touch, title, memory, writer)) if touch else None
            body.append(Line(verb, _arguments(verb, step, touch, slots), cue=cue))
    source, cues = write(function_name(pattern), pattern, body)
    id = _hash("".join((source, *(cue.target or "" for cue in cues.values()))).encode())
    workflow = Workflow(
        id=id,
        source=source,
        standing="unverified",
        goal=recording.goal,
        examples={part.name: part.example for part in pattern if isinstance(part, Slot)},
        cues=cues,
    )
    writer.note_values(typed)
    writer.note_goal(recording.goal)
    # One that is there already may have been approved since.
    known = memory.has_workflow(id)
    writer.put_workflow(memory.workflow(id) if known else workflow)


def _arguments(
    verb: str, step: RecordedStep, touch: _Touched | None, slots: Mapping[str, str]
) -> tuple[Value, ...]:
    text, control = step.gesture.text or "", ""
    if touch:
        place = f"the control at the {region_of(touch.place)}"
        control = without_verb(without_purpose(touch.words)) or place
    match verb:
        case "fill":
            slot = slots.get(text.strip().casefold())
            return (control,), (Ref(slot) if slot else text,)
        case "tap" | "long_press":
            return ((control,),)
        case "swipe" | "open_app":
            return ((step.gesture.direction or text,),)
    return ()


def _pattern(goal: str, typed: Sequence[str]) -> Pattern:
    """The goal, with a slot wherever it holds a text that was typed."""
    values = sorted({t.strip() for t in typed if len(t.strip()) >= _SHORTEST_VALUE})
    if not values:
        return (goal,)
    choice = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    pieces = re.split(rf"(?<![a-z0-9])({choice})(?![a-z0-9])", goal, flags=re.IGNORECASE)
    found = list(dict.fromkeys(piece.casefold() for piece in pieces[1::2]))
    pattern: list[str | Slot] = list(pieces)
    for at in range(1, len(pieces), 2):
        name = "text" if len(found) == 1 else f"text_{found.index(pieces[at].casefold()) + 1}"
        pattern[at] = Slot(name=name, example=pieces[at])
    return tuple(part for part in pattern if part)


def _keep(touch: _Touched, title: str, memory: Memory, writer: Writer) -> str:
    """Touches with the same words share a target, which gains a variant for each new appearance."""
    appearance = Variant(id=_hash(touch.patch), look=touch.look)
    words = touch.words or f"click the control at the {region_of(touch.place)} to do: {title}"
    id = _hash(squash(words).encode() + (b"" if touch.words else touch.patch))
    try:
        known = [variant.look.patch for variant in memory.target(id).variants]
    except UnknownEntry:
        known = []
    image = PIL.Image.open(io.BytesIO(touch.patch))
    whole = Bounds(0, 0, *image.size)
    if not any(old and patches.correlation(old, image, whole) >= _SAME_PATCH for old in known):
        writer.put_target(Target(id=id, description=words, variants=(appearance,)))
    return id


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
