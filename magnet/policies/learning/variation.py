"""Make a recording of the same task with other names, to see whether a function clings to them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from xml.etree import ElementTree

from magnet.device import Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen, parse_tree
from magnet.memory import lexicon
from magnet.memory.workflows.pattern import Pattern, slots_of
from magnet.policies.goals.fit import Fit

_NAMES = ("text", "item", "name", "identifier")
_WORD = re.compile(r"[A-Za-z]{3,}")


def swaps_for(pattern: Pattern, fit: Fit) -> dict[str, str]:
    """Another spelling for each uncommon word of the goal's values."""
    named = {slot.name for slot in slots_of(pattern) if slot.kind in _NAMES}
    texts = (
        v for values in (fit.values, *fit.items) for name, v in values.items() if name in named
    )
    said = {word for text in texts if "{secret:" not in text for word in _WORD.findall(text)}
    fixed = {word for part in pattern if isinstance(part, str) for word in _WORD.findall(part)}
    return {word: word[0] + word[:0:-1] for word in said - fixed if not lexicon.is_common(word)}


def swapped(recording: Trajectory, swaps: Mapping[str, str]) -> Trajectory:
    """The other names go into the goal and onto every screen, and a decoy row gets a longer one."""

    def swap(text: str) -> str:
        return _WORD.sub(lambda word: swaps.get(word[0], word[0]), text)

    points = ((step.screen, step.action.point) for step in recording.steps)
    touched = {e.text for screen, point in points if point and (e := screen.at(point))}
    used = [recording.goal, *touched, *(step.action.text or "" for step in recording.steps)]
    renamed, steps = {text for text in touched if swap(text) != text}, []
    for step in recording.steps:
        root = parse_tree(step.screen.hierarchy)
        nodes = list(root.iter())
        _add_decoy(nodes, renamed, used)
        for node in nodes:
            node.attrib |= {
                a: swap(node.attrib[a]) for a in ("text", "content-desc") if node.get(a)
            }
        size, xml = (step.screen.width, step.screen.height), ElementTree.tostring(root, "unicode")
        action = step.action.model_copy(
            update={"text": step.action.text and swap(step.action.text)}
        )
        steps.append(Step(parse_screen(xml, step.screen.screenshot, size), action))
    return replace(recording, goal=swap(recording.goal), steps=tuple(steps))


def _add_decoy(
    nodes: Sequence[ElementTree.Element], names: Collection[str], used: Collection[str]
) -> None:
    """Another row of the same list, which the recording had no use for, begins with the name."""
    named = next((n for n in nodes if n.get("text") in names and n.get("resource-id")), None)
    for node in nodes:
        is_fellow = named is not None and node.get("resource-id") == named.get("resource-id")
        if named is not None and is_fellow and not any(node.get("text", "") in t for t in used):
            node.set("text", f"{named.attrib['text']} Jr")
            return
