"""The one check for every author: types, a replay of each recording, and one with other values.

It only rejects. A function that passes may still be wrong on screens that nobody recorded.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from magnet.device import Screen, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen, parse_tree
from magnet.memory import Workflow, lexicon
from magnet.memory.workflows.pattern import slots_of
from magnet.memory.workflows.sandbox import check_types
from magnet.memory.workflows.source import SourceError
from magnet.policies.irreversible import harm
from magnet.policies.learning.tidy import Shown, tidy
from magnet.policies.recall.actions import same_action
from magnet.policies.recall.knowledge import Knowledge, callee
from magnet.policies.recall.policy import fit_of
from magnet.policies.recall.progress import Footing, Halt, Move
from magnet.policies.recall.route import Route

_MOST_PROBES = 40
_NAMES = ("text", "item", "name", "identifier")
_WORD = re.compile(r"[A-Za-z]{3,}")


class Verdict(NamedTuple):
    """It `leaves` the recording by another harmless step, and what comes then is unknown. It
    `stops` where it cannot go on, and is `wrong` where it does something that was not done."""

    kind: Literal["replays", "leaves", "stops", "wrong"]
    why: str = ""

    @property
    def rejects(self) -> bool:
        return self.kind in ("stops", "wrong")


def check(workflow: Workflow, memory: Knowledge, recordings: Iterable[Trajectory]) -> str | None:
    """Why it must be thrown out, if it must."""
    try:
        check_types(workflow, partial(callee, memory))
    except SourceError as error:
        return str(error)
    for recording in recordings:
        if (verdict := replay(workflow, recording, memory)).rejects:
            return f"For the goal “{recording.goal}”, {verdict.why}."
        if verdict.kind == "replays" and (why := _with_other_values(workflow, recording, memory)):
            return why
    return None


def replay(workflow: Workflow, recording: Trajectory, memory: Knowledge) -> Verdict:
    found = fit_of(workflow, recording.goal, recording.now and recording.now.date())
    if found is None:
        return Verdict("stops", "none of its wordings fits in exactly one way")
    route = Route(found.program(memory, recording.now), memory, recording.goal, wary=False)
    steps = tidy(recording)
    for number, step in enumerate(steps, 1):
        move = _proposal(route, [*step.passed, step.before], step)
        is_driven = isinstance(move, Move) and move.call and move.call.verb == "set_value"
        if isinstance(move, Move) and (
            is_driven or same_action(move.action, step.action, step.before)
        ):
            route.follow(Step(step.before, move.action))
        elif step.after is None or step.changed or step.does("answer", "open_app"):
            return _parting(move, step, number)
    if not steps or (end := steps[-1].after) is None:
        return Verdict("replays")
    move = _proposal(route, [end], None)
    if isinstance(move, Move) and move.footing == Footing.FINISHED:
        return Verdict("replays")
    return _parting(move, None, len(steps) + 1)


def _proposal(route: Route, screens: list[Screen], due: Shown | None) -> Move | Halt:
    """Scrolling on brings up the next screen that the recording scrolled past, and other probes
    change nothing."""
    for _ in range(_MOST_PROBES):
        move = route.propose(screens[0])
        is_probe = isinstance(move, Move) and move.footing == Footing.SEARCHING
        is_due = isinstance(move, Move) and due and same_action(move.action, due.action, screens[0])
        if len(screens) == 1 and (not is_probe or is_due):
            break
        if isinstance(move, Move) and is_probe:
            if move.action.action_type == "click" and len(screens) == 1:
                break
            route.follow(Step(screens[0], move.action))
        moves_on = not is_probe or (
            isinstance(move, Move) and due and move.action.direction == due.scrolled
        )
        screens = screens[1:] if moves_on and len(screens) > 1 else screens
    return move


def _parting(move: Move | Halt, step: Shown | None, number: int) -> Verdict:
    line = f"line {move.call.line} " if move.call else "it "
    if isinstance(move, Halt):
        why = f"{line}stops before step {number}: {move.reason}"
        return Verdict("leaves" if move.subgoal else "stops", why)
    if move.footing == Footing.FINISHED:
        return Verdict("wrong", f"it ends before step {number}, {step and step.action}")
    did = f"step {number} was {step.action}" if step else "the recording had ended"
    why = f"{line}would do this: {move.reason}, where {did}"
    if move.footing == Footing.SEARCHING:
        return Verdict("leaves" if move.reason.endswith("month") else "stops", why)
    ours, theirs = move.action, step.action if step else None
    if step and theirs and ours.action_type == theirs.action_type and ours.text is not None:
        elsewhere = not same_action(
            ours.model_copy(update={"text": theirs.text}), theirs, step.before
        )
        is_fuller = step.does("input_text") and ours.text.casefold().startswith(
            (theirs.text or "").casefold()
        )
        is_reordered = step.does("answer") and _parts(ours.text) == _parts(theirs.text or "")
        return Verdict("leaves" if elsewhere or is_fuller or is_reordered else "wrong", why)
    is_row = move.call is not None and move.call.aim is not None and not move.call.is_literal
    is_final = step is None or (harm(ours, step.before) and not is_row)
    return Verdict("wrong" if is_final else "leaves", why)


def _parts(answer: str) -> list[str]:
    return sorted(part.strip() for part in answer.split(","))


def _with_other_values(workflow: Workflow, recording: Trajectory, memory: Knowledge) -> str | None:
    """Other names go into the goal and onto every screen, and a decoy row gets a longer one."""
    found = fit_of(workflow, recording.goal, recording.now and recording.now.date())
    kinds = {slot.name: slot.kind for slot in slots_of(found.pattern)} if found else {}
    given = (
        [pair for values in (found.fit.values, *found.fit.items) for pair in values.items()]
        if found
        else []
    )
    fixed = {
        w
        for part in (found.pattern if found else ())
        if isinstance(part, str)
        for w in _WORD.findall(part)
    }
    said = (
        w
        for name, text in given
        if kinds[name] in _NAMES and "{secret:" not in text
        for w in _WORD.findall(text)
    )
    swaps = {w: w[0] + w[:0:-1] for w in said if w not in fixed and not lexicon.is_common(w)}
    if not swaps or not all(step.screen.hierarchy for step in recording.steps):
        return None
    other = _swapped(recording, swaps)
    verdict = replay(workflow, other, memory)
    clings = verdict.kind == "stops" and any(re.search(rf"\b{w}\b", verdict.why) for w in swaps)
    if verdict.kind == "wrong" or clings:
        return f"With other values and a decoy row, for the goal “{other.goal}”, {verdict.why}."
    return None


def _swapped(recording: Trajectory, swaps: Mapping[str, str]) -> Trajectory:
    def swap(text: str) -> str:
        return _WORD.sub(lambda word: swaps.get(word[0], word[0]), text)

    steps = []
    touched = {
        e.text for s in recording.steps if s.action.point and (e := s.screen.at(s.action.point))
    }
    for step in recording.steps:
        root = parse_tree(step.screen.hierarchy)
        nodes = list(root.iter())
        named = next(
            (
                n
                for n in nodes
                if n.get("text") in touched and swap(n.get("text", "")) != n.get("text")
            ),
            None,
        )
        decoy = next(
            (n for n in nodes if named is not None and _is_decoy_for(n, named, recording, touched)),
            None,
        )
        for node, attribute in (
            (n, a) for n in nodes for a in ("text", "content-desc") if n.get(a)
        ):
            node.set(attribute, swap(node.attrib[attribute]))
        if named is not None and decoy is not None:
            decoy.set("text", f"{named.get('text')}s")
        size = (step.screen.width, step.screen.height)
        screen = parse_screen(
            ElementTree.tostring(root, encoding="unicode"), step.screen.screenshot, size
        )
        text = step.action.text and swap(step.action.text)
        steps.append(Step(screen, step.action.model_copy(update={"text": text})))
    return replace(recording, goal=swap(recording.goal), steps=tuple(steps))


def _is_decoy_for(
    node: ElementTree.Element, named: ElementTree.Element, recording: Trajectory, touched: set[str]
) -> bool:
    """Another row of the same list, which the recording had no use for."""
    text, id = node.get("text", ""), named.get("resource-id")
    is_used = text in touched or any(text in (step.action.text or "") for step in recording.steps)
    return (
        bool(id and text)
        and node.get("resource-id") == id
        and not is_used
        and text not in recording.goal
    )
