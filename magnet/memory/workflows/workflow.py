"""Procedural memory: a Python function that does a task, and how far it is trusted."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Literal, Self

from pydantic import Field

from magnet.memory.lexicon import irreversible
from magnet.memory.record import Record
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.pattern import Pattern
from magnet.memory.workflows.source import Function, Site, read_function

Standing = Literal["unverified", "trial", "checked", "vouched"]
"""On `trial` until it has passed twice; `checked` by a judge; `vouched` for by this user."""
STANDINGS: tuple[Standing, ...] = ("unverified", "trial", "checked", "vouched")

Author = Literal["synthesiser", "model", "person"]

_LONGEST_TITLE = 120


class Place(Record):
    """The file that a function was read from, with its number for each line of the source."""

    path: str
    lines: tuple[int, ...]

    def of(self, line: int) -> str:
        return f"{self.path}, line {self.lines[min(max(line, 1), len(self.lines)) - 1]}"


class Workflow(Record):
    """One way to do a task. The planner reads its `source`, and recall runs it.

    `goal` is one that it has done, and `examples` that goal's values. `cues` go by line number.
    `secrets` are those that it may type although no goal names them. `review` says why it must not
    run until someone has approved or edited it. `passes` stands for the arguments with which it
    has passed on trial. `found` are the targets made of controls that its lines without a cue found
    by name. Only one from the user's folder has a `place`.
    """

    id: str
    source: str
    standing: Standing
    author: Author = "synthesiser"
    version: int = 1
    goal: str = ""
    examples: dict[str, str] = Field(default_factory=dict)
    cues: dict[int, Cue] = Field(default_factory=dict)
    secrets: tuple[str, ...] = ()
    review: str | None = None
    passes: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    place: Place | None = None

    @property
    def function(self) -> Function:
        return read_function(self.source)

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """One for each line of the docstring."""
        return self.function.patterns(self.examples)

    @property
    def wording(self) -> str:
        """The first pattern with [placeholders], or else the function's name."""
        return "".join(map(str, self.patterns[0])) if self.function.wordings else self.name

    @property
    def title(self) -> str:
        title = " ".join(self.wording.split())
        return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"

    @property
    def holes(self) -> list[Site]:
        """The calls that leave a part of every run to a model or the user."""
        return [s for s in self.function.sites if s.function == "ask" and not s.is_conditional]

    @property
    def is_complete(self) -> bool:
        """Whether it can do its task with no help."""
        return not (self.holes or self.review)

    @property
    def is_irreversible(self) -> bool:
        """Whether any of its calls is known to pay, send, delete, overwrite or grant access."""
        taps = (s for s in self.function.sites if s.function == "tap" and s.line not in self.cues)
        named = (name for site in taps for name in site.constants[:1] if name)
        return any(cue.irreversible for cue in self.cues.values()) or any(map(irreversible, named))

    def outranks(self, standing: Standing) -> bool:
        return STANDINGS.index(self.standing) > STANDINGS.index(standing)

    def target_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.cued_targets(), *self.found)))

    def cued_targets(self) -> tuple[str, ...]:
        cues = (cue for _, cue in sorted(self.cues.items()))
        return tuple(dict.fromkeys(cue.target for cue in cues if cue.target))

    def with_targets(self, renamed: Mapping[str, str]) -> Self:
        cues = {
            line: cue.model_copy(update={"target": renamed.get(cue.target or "", cue.target)})
            for line, cue in self.cues.items()
        }
        found = tuple(renamed.get(id, id) for id in self.found)
        return self.model_copy(update={"cues": cues, "found": found})

    def rewritten(self, source: str) -> Self:
        """With another source. A line that has only moved keeps its cue.

        So does a changed call to the same control, but for what its page was expected to do next.
        """
        old, new = ([line.strip() for line in text.split("\n")] for text in (self.source, source))
        cues = {
            block.b + step + 1: self.cues[block.a + step + 1]
            for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
            for step in range(block.size)
            if block.a + step + 1 in self.cues
        }
        spare = [
            cue for cue in self.cues.values() if not any(cue is kept for kept in cues.values())
        ]
        for site in read_function(source).sites:
            name = site.constants[0] if site.constants else None
            same = (
                cue for cue in (*spare, *self.cues.values()) if _serves(cue, site.function, name)
            )
            if site.line not in cues and (cue := next(same, None)):
                spare = [other for other in spare if other is not cue]
                cues[site.line] = cue.model_copy(update={"leads": False})
        return self.model_copy(update={"source": source, "cues": dict(sorted(cues.items()))})


def _serves(cue: Cue, verb: str, name: str | None) -> bool:
    return bool(name) and (cue.verb, cue.name) == (verb, name)
