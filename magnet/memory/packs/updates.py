"""Add a pack's workflows to a memory, as new ones or as new versions.

A function whose name another task has gets a number after it. Importing the same pack again changes
nothing. An update to a vouched workflow makes it, and those that call it, `checked`. A pack cannot
choose which secret is typed: `secret("PIN")` becomes a parameter that the goal must give.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from magnet.device.errors import InputError
from magnet.memory.packs.editing import asking_for_secrets, renamed
from magnet.memory.packs.redaction import Redactor
from magnet.memory.store.memory import Memory
from magnet.memory.store.writer import Writer
from magnet.memory.workflows.lines import identifier
from magnet.memory.workflows.pattern import anchors
from magnet.memory.workflows.source import SourceError
from magnet.memory.workflows.workflow import Workflow


class Arrivals:
    """One import. Afterwards, its lists hold the ids that `Merged` reports."""

    def __init__(self, memory: Memory, writer: Writer, origin: str) -> None:
        self._memory, self._writer, self._origin = memory, writer, origin
        self._local = {workflow.id: workflow for workflow in memory.workflows()}
        self.updated: list[str] = []
        self.unvouched: list[str] = []
        self.outranked: list[str] = []

    def add(self, packed: Sequence[Workflow]) -> None:
        packed = self._with_known_ids(packed)
        self._refuse_outside_calls(packed)
        names = self._free_names(packed)
        try:
            ready = asking_for_secrets([renamed(workflow, names) for workflow in packed])
            changed = self._changed(packed, ready)
            for workflow in changed:
                self._store(workflow)
        except SourceError as error:
            problem = f"a function cannot be renamed or given its secrets ({error.problem})"
            raise InputError(f"{self._origin}: {problem}. Write its `def` plainly.") from None
        self._unvouch_callers({w.name for w in changed if w.id not in self.outranked})
        for workflow in ready:
            self._writer.link_targets(workflow.id, workflow.found)

    def _with_known_ids(self, packed: Sequence[Workflow]) -> list[Workflow]:
        """A function that was added by hand has no entry, and is known by its pack and name."""
        ids = {workflow.id for workflow in packed}
        earlier = self._memory.workflows_from(self._origin)
        spare = {w.name: w.id for w in earlier if w.id not in ids and w.author == "person"}
        return [
            w if w.id in self._local else w.model_copy(update={"id": spare.pop(w.name, w.id)})
            for w in packed
        ]

    def _refuse_outside_calls(self, packed: Sequence[Workflow]) -> None:
        outside = {w.name for w in self._local.values()} - {w.name for w in packed}
        for workflow in packed:
            for site in workflow.function.sites:
                if site.function in outside:
                    raise InputError(
                        f"{self._origin}: {workflow.name} calls {site.function}, which is your "
                        "own workflow. A pack must hold all that it calls."
                    )

    def _free_names(self, packed: Sequence[Workflow]) -> dict[str, str]:
        """Only ways to do one task share a name. A call must not lead to the user's secrets."""
        ids = {workflow.id for workflow in packed}
        others = [w for w in self._local.values() if w.id not in ids]
        taken = {workflow.name for workflow in (*others, *packed)}
        settled = {self._local[id].name for id in ids & self._local.keys()}
        names: dict[str, str] = {}
        for workflow in packed:
            if (name := workflow.name) in settled or name in names:
                continue
            rivals = (other for other in others if other.name == name)
            if any(other.secrets or _task(other) != _task(workflow) for other in rivals):
                names[name] = identifier(name, "task", taken)
                taken.add(names[name])
        return names

    def _changed(self, packed: Sequence[Workflow], ready: Sequence[Workflow]) -> list[Workflow]:
        """Functions that now pass a secret between them only work if they change together."""
        changed, asking = [], []
        for old, new in zip(packed, ready, strict=True):
            if self._is_new(old, new):
                changed.append(new)
            elif new.id in self._local and self._local[new.id].secrets:
                asking.append(new)
            elif new.id in self._local and len(new.function.types) > len(old.function.types):
                asking += [] if _covers(self._local[new.id], new) else [new]
        while tied := [w for w in asking if any(_calls(w, c) or _calls(c, w) for c in changed)]:
            changed += tied
            asking = [workflow for workflow in asking if workflow not in tied]
        return changed

    def _is_new(self, packed: Workflow, ready: Workflow) -> bool:
        """It is not if it is what this pack brought last time, or what was exported since."""
        local = self._local.get(ready.id)
        if local is None:
            return not any(
                other.standing != "unverified" or ready.standing == "unverified"
                for other in self._memory.workflows_named(packed.name)
                if _covers(other, packed) or _covers(other, ready)
            )
        with self._memory.database.reading() as db:
            query = (
                "SELECT coalesce(max(number), 0) FROM versions WHERE workflow = ? AND origin = ?"
            )
            last = db.execute(query, (local.id, self._origin)).fetchone()[0]
        versions = [local, *(v for v in self._memory.versions(local.id) if v.version >= last)]
        if any(_covers(version, packed) or _covers(version, ready) for version in versions):
            return False
        exported = filter(None, map(self._redactor.shared, versions))
        return not any(_covers(version, packed) for version in exported)

    def _store(self, workflow: Workflow) -> None:
        workflow = _unvouched(workflow)
        if (local := self._local.get(workflow.id)) is None:
            self._writer.add_version(workflow)
        elif _unvouched(local).outranks(workflow.standing):
            self.outranked.append(local.id)
        else:
            own = {"goal": local.goal, "examples": local.examples}
            self._writer.add_version(workflow.model_copy(update=own))
            with self._memory.database.writing() as db:
                db.execute("UPDATE workflows SET stale = 0, failures = 0 WHERE id = ?", [local.id])
            self.updated.append(local.id)
            self.unvouched += [local.id] if local.standing == "vouched" else []

    def _unvouch_callers(self, changed: set[str]) -> None:
        """The user vouched for what a workflow did, and that includes all that it calls."""
        others = [w for w in self._local.values() if w.id not in self.updated]
        while callers := [w for w in others if changed & {s.function for s in w.function.sites}]:
            for caller in callers:
                others.remove(caller)
                changed.add(caller.name)
                if caller.standing == "vouched":
                    self._writer.put_workflow(_unvouched(caller))
                    self.unvouched.append(caller.id)

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self._memory)


def _calls(caller: Workflow, callee: Workflow) -> bool:
    return any(site.function == callee.name for site in caller.function.sites)


def _task(workflow: Workflow) -> list[tuple[str, ...]]:
    return [anchors(pattern) for pattern in workflow.patterns[:1]]


def _covers(local: Workflow, packed: Workflow) -> bool:
    """An editor's blank lines and trailing spaces are no change."""
    ours, theirs = (re.sub(r"\s*\n", "\n", one.source.strip()) for one in (local, packed))
    return ours == theirs and set(packed.cued_targets()) <= set(local.cued_targets())


def _unvouched(workflow: Workflow) -> Workflow:
    is_vouched = workflow.standing == "vouched"
    return workflow.model_copy(update={"standing": "checked"}) if is_vouched else workflow
