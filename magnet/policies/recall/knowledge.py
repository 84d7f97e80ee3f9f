"""What recall asks of a memory, so that a candidate can be tried before it is stored."""

from datetime import datetime
from functools import partial
from typing import Protocol

from magnet.memory import Target, Workflow
from magnet.memory.workflows.sandbox import Program
from magnet.policies.goals.workflows import Fitting
from magnet.policies.recall.calls import Call


class Knowledge(Protocol):
    def target(self, id: str) -> Target: ...

    def targets_named(self, package: str, name: str) -> list[Target]: ...

    def workflows_named(self, name: str) -> list[Workflow]: ...


def target_of(call: Call, memory: Knowledge) -> Target | None:
    """A row is found again by the target that listed it."""
    aim = call.aim
    id = aim.row.target if aim and aim.row and not aim.name else call.cue.target
    return memory.target(id) if id else None


def callee(memory: Knowledge, name: str) -> Workflow | None:
    """The best retained of the workflows with this name that recall may run."""
    named = memory.workflows_named(name)
    return next((w for w in named if w.standing != "unverified" and not w.review), None)


def program_of(fitting: Fitting, memory: Knowledge, now: datetime | None) -> Program:
    return Program.of(fitting.workflow, fitting.arguments, now, partial(callee, memory))
