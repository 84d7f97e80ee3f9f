"""Passed episodes as chats with images, in a folder that `datasets` loads and trl trains on.

An example is a line of `train/metadata.jsonl`: `messages`, `images`, and the `task`, `episode`,
`step` and `decided_by` to filter on. Refused steps are left out, and so are episodes whose check
held before the first step. Among recorded prompts, a reply that needed a retry gives way to the
accepted one, and a step that look-ahead changed is left out. Pass `max_length=None` to trl's
`SFTConfig`.
"""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import yaml

from magnet.device import InputError, Step, Trajectory
from magnet.device.demo import load_demo
from magnet.memory.record import Record
from magnet.policies.planner.short_prompt import terse_messages, terse_reply
from magnet.policies.protocol import Situation
from magnet.policies.simpagent.recipe import Recipe
from magnet.runner.episode.events import EpisodeLog, Stepped
from magnet.runner.episode.model_calls import (
    CALLS,
    ModelCall,
    PromptPart,
    Turn,
    read_calls,
    turn_of,
)
from magnet.runner.runs.folder import RunFolder

Prompts = Literal["recorded", "short"]
SPLIT, ROWS, IMAGES = "train", "metadata.jsonl", "images"
DIALECT = "dialect.yaml"

_Chat = tuple[int, tuple[Turn, ...]]
"""A step's number, and a prompt for it with the reply."""


class Exported(Record):
    """`episodes` and `steps` count those that gave an example. The rest are counted by cause."""

    folder: str
    prompts: Prompts
    examples: int
    episodes: int
    steps: int
    images: int
    episodes_left_out: dict[str, int]
    steps_left_out: dict[str, int]


def export_sft(runs: Sequence[RunFolder], out: Path, prompts: Prompts | None) -> Exported:
    """Without `prompts`, the recorded ones are used unless no passed step has any."""
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty. Name a new folder with --out.")
    if prompts is None:
        asked = (log for log in _logs(runs) if not _why_not(log) and (log.folder / CALLS).exists())
        has_any = any(call.purpose == "step" for log in asked for call in read_calls(log.folder))
        prompts = "recorded" if has_any else "short"
    draft = out.with_name(f".{out.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    (draft / SPLIT / IMAGES).mkdir(parents=True)
    try:
        exported = _write(runs, draft / SPLIT, prompts)
        if prompts == "short":  # How to ask, and to read, a model that is tuned on it.
            dialect = Recipe().profile.model_dump(mode="json", exclude={"name", "syntax"})
            (draft / DIALECT).write_text(yaml.safe_dump(dialect), "utf-8")
        if out.exists():
            out.rmdir()
        draft.rename(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return exported.model_copy(update={"folder": str(out)})


def _write(runs: Sequence[RunFolder], folder: Path, prompts: Prompts) -> Exported:
    episodes: Counter[str] = Counter()
    steps: Counter[str] = Counter()
    examples = taken = used = 0
    with (folder / ROWS).open("w", encoding="utf-8") as rows:
        for log in _logs(runs):
            if why := _why_not(log):
                episodes[why] += 1
                continue
            chats = list((_recorded if prompts == "recorded" else _short)(log, folder / IMAGES))
            numbers = _steps_in(chats, log, prompts)
            steps.update(_cause(s, prompts) for n, s in enumerate(log.steps) if n not in numbers)
            rows.writelines(f"{json.dumps(_row(log, *chat))}\n" for chat in chats)
            examples, taken, used = examples + len(chats), taken + len(numbers), used + bool(chats)
    if not examples:
        found = ", ".join(f"{n} {why}" for why, n in (steps or episodes).items()) or "none"
        fix = " --prompts short exports steps that no model took." if steps else ""
        noun = "steps of passed episodes" if steps else "episodes"
        raise InputError(f"There is nothing to export. The {noun}: {found}.{fix}")
    return Exported(
        folder="",
        prompts=prompts,
        examples=examples,
        episodes=used,
        steps=taken,
        images=sum(1 for _ in (folder / IMAGES).iterdir()),
        episodes_left_out=dict(episodes),
        steps_left_out=dict(steps),
    )


def _logs(runs: Sequence[RunFolder]) -> Iterator[EpisodeLog]:
    return (log for run in runs for number in run.plan.iterations for log in run.logs(number))


def _why_not(log: EpisodeLog) -> str | None:
    if log.finished.outcome != "passed":
        return log.finished.outcome
    return None if any(goal.finished.lesson for goal in log.goals()) else "passed before any step"


def _went_through(step: Stepped) -> bool:
    return step.sent and not step.problem


def _is_overruled(step: Stepped) -> bool:
    return bool(step.decision.candidates) and not step.decision.candidates[0].chosen


def _steps_in(chats: Sequence[_Chat], log: EpisodeLog, prompts: Prompts) -> set[int]:
    """A reply of several lines also holds the steps that followed it without a call."""
    numbers = {number for number, _ in chats}
    for number, step in enumerate(log.steps if prompts == "recorded" else ()):
        is_a_line = step.decision.by == "model" and not step.spend.calls and _went_through(step)
        if is_a_line and number - 1 in numbers:
            numbers.add(number)
    return numbers


def _cause(step: Stepped, prompts: Prompts) -> str:
    if not _went_through(step):
        return "refused or in doubt"
    if prompts == "short":
        return "with no screenshot"
    if _is_overruled(step):
        return "changed by look-ahead"
    by = step.decision.by
    return "with no call of their own" if by in ("model", "look-ahead") else f"taken by {by}"


def _recorded(log: EpisodeLog, images: Path) -> Iterator[_Chat]:
    for prompt, call in _accepted([c for c in read_calls(log.folder) if c.purpose == "step"]):
        number = call.step
        if number is None or number >= len(log.steps) or not call.reply or call.truncated:
            continue
        step = log.steps[number]
        if _went_through(step) and step.decision.by != "recall" and not _is_overruled(step):
            turns = (_with_copies(turn, log.folder, images) for turn in prompt)
            yield number, (*turns, Turn(role="assistant", content=(PromptPart(text=call.reply),)))


def _accepted(calls: list[ModelCall]) -> list[tuple[tuple[Turn, ...], ModelCall]]:
    """A retry goes on from the prompt before it. Its reply takes the place of the rejected one."""
    accepted: list[tuple[tuple[Turn, ...], ModelCall]] = []
    for call in calls:
        prompt = call.messages
        if accepted and (last := accepted[-1][1]).step == call.step:
            is_retry = call.messages[: len(last.messages)] == last.messages
            prompt = accepted.pop()[0] if is_retry else prompt
        accepted.append((prompt, call))
    return accepted


def _with_copies(turn: Turn, episode: Path, images: Path) -> Turn:
    """A run may come from anywhere, so no path or link in it leads to a file outside it."""

    def copied(picture: str) -> PromptPart:
        source = (episode / picture).resolve()
        if not (source.is_relative_to(episode.resolve()) and source.is_file()):
            raise InputError(f"{episode / CALLS} names {picture!r}, which is not in its folder.")
        if not (images / source.name).exists():
            shutil.copyfile(source, images / source.name)
        return PromptPart(image=f"{images.name}/{source.name}")

    parts = tuple(copied(part.image) if part.image else part for part in turn.content)
    return turn.model_copy(update={"content": parts})


def _short(log: EpisodeLog, images: Path) -> Iterator[_Chat]:
    """Every step, whoever took it, under a prompt made afresh from the trajectory."""
    for part in (part for part in log.parts if part.briefed.goal):
        yield from _short_goal(load_demo(part.folder), part.steps, part.first - 1, images)


def _short_goal(
    demo: Trajectory, steps: Sequence[Stepped], first: int, images: Path
) -> Iterator[_Chat]:
    profile = Recipe().profile
    history: list[Step] = []
    for number, (step, logged) in enumerate(zip(demo.steps, steps, strict=False), first):
        if _went_through(logged) and step.screen.screenshot:
            prompt = terse_messages(Situation(demo.goal, step.screen, tuple(history)), profile)
            reply = PromptPart(text=terse_reply(step.action, step.screen, profile))
            turns = (turn_of(message, images) for message in prompt)
            yield number, (*turns, Turn(role="assistant", content=(reply,)))
        if logged.sent:
            history.append(step)


def _row(log: EpisodeLog, number: int, turns: tuple[Turn, ...]) -> dict[str, object]:
    """`datasets` turns `file_names` into a column `images`, and trl fills the places from that."""

    def content(part: PromptPart) -> dict[str, str]:
        return {"type": "image"} if part.image else {"type": "text", "text": part.text or ""}

    return {
        "messages": [{"role": t.role, "content": list(map(content, t.content))} for t in turns],
        "file_names": [part.image for turn in turns for part in turn.content if part.image],
        "task": log.started.job.task,
        "episode": f"{log.folder.parents[1].name}/{log.folder.name}",
        "step": number,
        "decided_by": log.steps[number].decision.by,
    }
