"""What a pack holds, and how `pack.json` lists it."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from magnet.memory.record import Record
from magnet.memory.targets.appearance import MAX_NEIGHBOURS, Appearance
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.workflow import Author, Standing, Workflow

FORMAT = 2
MAX_COORDINATE = 100_000
PICTURE = r"pictures/[A-Za-z0-9_-]{1,64}\.png"

_ID = r"^[A-Za-z0-9_-]{1,64}$"
_ON_ONE_LINE = 4
"""How deep in `pack.json` a cue or an appearance lies."""


class PackedVariant(Record):
    """The appearance's patch is the file that `picture` names."""

    id: Annotated[str, Field(pattern=_ID)]
    picture: str | None = None
    look: Appearance

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if self.picture is not None and not re.fullmatch(PICTURE, self.picture):
            raise ValueError(f"{self.picture!r} is not a PNG file in the pack's pictures folder")
        if self.look.patch is not None:
            raise ValueError("a patch must be a file, named by `picture`")
        appearance = self.look
        edges = [edge for one in (appearance.traits, *appearance.neighbours) for edge in one.bounds]
        if max(map(abs, edges)) > MAX_COORDINATE:
            raise ValueError("its bounds lie far outside any screen")
        if not all(0 < side <= MAX_COORDINATE for side in appearance.size):
            raise ValueError(f"no screen has the size {appearance.size}")
        if len(appearance.neighbours) > MAX_NEIGHBOURS:
            raise ValueError(f"it has more than {MAX_NEIGHBOURS} neighbours")
        return self


class PackedTarget(Record):
    id: Annotated[str, Field(pattern=_ID)]
    description: str
    holds_value: bool = False
    variants: Annotated[tuple[PackedVariant, ...], Field(min_length=1)]


class PackedLine(Record):
    """A line as it was exported. Its `hash` finds it again, wherever an edit has moved it."""

    hash: str
    cue: Cue | None = None


class ListedWorkflow(Record):
    """All of a workflow but its source, which was exported as the function `name` in `file`."""

    id: str
    name: str
    file: str
    standing: Standing
    author: Author = "synthesiser"
    review: str | None = None
    found: tuple[str, ...] = ()
    lines: tuple[PackedLine, ...] = ()


class Listing(Record):
    """The contents of `pack.json`."""

    format: Annotated[int, Field(ge=FORMAT, le=FORMAT)]
    workflows: tuple[ListedWorkflow, ...] = ()
    targets: tuple[PackedTarget, ...] = ()

    def text(self) -> str:
        """With a line for each cue and each appearance, so that a change shows as few lines."""
        return _spread(self.model_dump(mode="json", exclude_defaults=True), 0) + "\n"


class Manifest(Record):
    workflows: tuple[Workflow, ...] = ()
    targets: tuple[PackedTarget, ...] = ()

    @model_validator(mode="after")
    def _whole(self) -> Self:
        targets = {target.id for target in self.targets}
        if len(targets | {w.id for w in self.workflows}) < len(self.targets + self.workflows):
            raise ValueError("two entries have the same id")
        for workflow in self.workflows:
            if not re.fullmatch(_ID, workflow.id):
                raise ValueError(f"{workflow.id[:80]!r} is not an id")
            if missing := set(workflow.target_ids()) - targets:
                raise ValueError(f"workflow {workflow.id} needs a missing target, {min(missing)!r}")
        return self


def _spread(value: Any, depth: int) -> str:
    parts: Sequence[str]
    if depth == _ON_ONE_LINE or not (value and isinstance(value, dict | list)):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, dict):
        ends, parts = "{}", [f'"{key}": {_spread(v, depth + 1)}' for key, v in value.items()]
    else:
        ends, parts = "[]", [_spread(part, depth + 1) for part in value]
    indent = "\n" + " " * depth
    return f"{ends[0]}{indent} {f',{indent} '.join(parts)}{indent}{ends[1]}"
