"""Read a pack of format 1, whose `pack.json` held its workflows."""

from pathlib import Path
from typing import Literal

from magnet.device.errors import InputError
from magnet.memory.packs.manifest import PackedTarget
from magnet.memory.record import Record
from magnet.memory.store.migration.steps import OldWorkflow
from magnet.memory.store.migration.translation import translate
from magnet.memory.workflows.source import SourceError, read_function
from magnet.memory.workflows.workflow import Workflow


class OldListing(Record):
    format: Literal[1]
    workflows: tuple[OldWorkflow, ...] = ()
    targets: tuple[PackedTarget, ...] = ()

    def translated(self, path: Path) -> tuple[Workflow, ...]:
        appearances = {target.id: [one.look for one in target.variants] for target in self.targets}
        workflows = tuple(translate(self.workflows, lambda id: appearances.get(id, [])))
        for workflow in workflows:
            try:
                read_function(workflow.source)
            except SourceError as error:
                problem = f"workflow {workflow.id[:80]!r} is damaged ({error.problem})"
                raise InputError(f"{path}: {problem}. Export it again.") from None
        return tuple(workflow.model_copy(update={"goal": ""}) for workflow in workflows)
