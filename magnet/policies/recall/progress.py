"""How far an episode has come through one workflow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

from magnet.device import Action, Element, Screen
from magnet.device.action import SECRET
from magnet.memory import Repair, Use, Workflow
from magnet.memory.workflows.sandbox import READS, Program
from magnet.memory.workflows.source import SourceError
from magnet.policies.recall.calls import Call, call_of
from magnet.policies.recall.duplicates import Census
from magnet.policies.recall.pins import Pin
from magnet.policies.recall.probe import Attempts


@dataclass(frozen=True)
class Taken:
    """The last call that acted, and what it acted on."""

    call: Call
    screen: Screen
    action: Action
    element: Element | None


@dataclass(frozen=True)
class Blame:
    """The line at which a function cannot go on, and why not."""

    workflow: Workflow
    line: int
    problem: str


@dataclass(frozen=True)
class Halt:
    """A `fault` is the phone's doing, and no gap in memory. A check that `failed` ends the run.

    It has come as far as `at`. A `subgoal` is a hole in the function there. With a `blame` the
    function itself has gone wrong, perhaps some lines past the `call` that was due.
    """

    reason: str
    fault: bool = False
    failed: bool = False
    subgoal: str | None = None
    call: Call | None = None
    at: "Progress | None" = None
    blame: Blame | None = None


@dataclass(frozen=True)
class Progress:
    """`todo` holds the calls that are known so far: up to the next read, or to the function's end.
    It has made `known` calls in all, given these `answers` to its reads.

    `checked`: the last call had its effect. `helped`: someone else has acted since. `commands` are
    the buttons pressed so far, and `above` the labels that were scrolled past on the way down.
    `to_delete` are the calls that picked rows which must be gone by the end. `opening` is the call
    that opened the app, until the page to start from is in front. `censuses` are the lists that
    were looked through, by the line that did. `pins` are names that stand for one element each.
    While it `only_navigates`, it has picked and entered nothing since the app was opened.
    """

    program: Program
    todo: tuple[Call, ...] = ()
    known: int = 0
    answers: tuple[object, ...] = ()
    last: Taken | None = None
    checked: bool = True
    helped: bool = False
    attempts: Attempts = field(default_factory=Attempts)
    commands: tuple[str, ...] = ()
    above: frozenset[str] = frozenset()
    to_delete: tuple[Taken, ...] = ()
    opening: Taken | None = None
    censuses: Mapping[object, Census] = field(default_factory=dict)
    pins: Mapping[str, Pin] = field(default_factory=dict)
    only_navigates: bool = True

    @property
    def expects_dialog(self) -> bool:
        last = self.last.call if self.last else None
        is_unknown = last is not None and not last.is_remembered and bool(self.todo)
        return is_unknown or (last is not None and last.cue.effect.opens_dialog)

    @property
    def is_reversible(self) -> bool:
        """Whether all that is left to do can be undone. Past a read, any line may be next."""
        if self.todo and self.todo[-1].verb in READS:
            return not any(workflow.is_irreversible for workflow in self.program.workflows)
        return not any(call.irreversible for call in self.todo)

    @property
    def values(self) -> list[str]:
        """The texts among its arguments."""
        return list(_texts(list(self.program.arguments.values())))

    def past(self, count: int = 1) -> "Progress":
        return replace(self, todo=self.todo[count:])

    def answered(self, answer: object) -> "Progress | Halt":
        """Past the read that is due, with the calls that follow from its answer."""
        return replace(self, answers=(*self.answers, answer), attempts=Attempts()).resumed()

    def resumed(self) -> "Progress | Halt":
        offered = [name for text in self.values for name in SECRET.findall(text)]
        try:
            requests = self.program.requests(self.answers)
        except SourceError as error:
            own, *callees = self.program.workflows
            named = (one for one in callees if error.problem.endswith(f" (in {one.name})"))
            return _gone_wrong(next(named, own), error)
        todo = []
        for request in requests[self.known :]:
            try:
                todo.append(self._pinned(call_of(request, offered)))
            except SourceError as error:
                return _gone_wrong(request.workflow, error)
        return replace(self, todo=tuple(todo), known=len(requests))

    def _pinned(self, call: Call) -> Call:
        pin = self.pins.get(call.aim.name) if call.aim else None
        return call.aiming(name=pin.name, pin=pin) if pin else call


class Certainty(IntEnum):
    """How sure a move is, the surest first."""

    AS_SHOWN = 0
    FINISHED = 1
    REPAIRED = 2
    RECOVERING = 3


@dataclass(frozen=True)
class Move:
    """An action and the progress that it makes. `reroutes`: the app's route has changed.

    `irreversible` is what memory knows its control to do, which a new appearance may no longer say.
    """

    action: Action
    progress: Progress
    certainty: Certainty
    reason: str
    uses: tuple[Use, ...] = ()
    repair: Repair | None = None
    reroutes: bool = False
    call: Call | None = None
    irreversible: str | None = None


def _gone_wrong(workflow: Workflow, error: SourceError) -> Halt:
    problem = error.problem.removesuffix(f" (in {workflow.name})")
    return Halt(f"line {error.line}: {error.problem}", blame=Blame(workflow, error.line, problem))


def _texts(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for part in value for text in _texts(part)]
    return [value] if isinstance(value, str) else []
