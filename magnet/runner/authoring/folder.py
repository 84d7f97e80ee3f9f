"""Read the folder that the setting `workflows` names."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from magnet.device import InputError
from magnet.memory import Memory, Workflow
from magnet.memory.packs.pack import is_pack, read_pack
from magnet.memory.packs.sharing import merge
from magnet.memory.store.function_files import (
    Definition,
    by_hand,
    check_together,
    function_files,
    read_definitions,
)
from magnet.memory.store.written import PREFIX, Written
from magnet.policies.recall.knowledge import callee


def read_written(path: Path | None, memory_folder: Callable[[], Path]) -> Written:
    """Its functions, checked. The memory is asked for only if they call one that they lack."""
    if path is None:
        return Written()
    if not path.exists():
        raise InputError(f"{path} is missing. Give --workflows a folder of .py files, or a pack.")

    def stored(name: str) -> Workflow | None:
        with Memory(memory_folder()) as memory:
            return callee(memory, name)

    if is_pack(path):
        definitions, written = _from_pack(path)
    else:
        definitions = read_definitions(function_files(path))
        written = Written(workflows=tuple(by_hand(PREFIX + d.name, d.source) for d in definitions))
    check_together(definitions, written.workflows, stored)
    return written


def _from_pack(path: Path) -> tuple[list[Definition], Written]:
    """Keeping a pack in one's own folder vouches for it, but not for what was never verified."""
    with tempfile.TemporaryDirectory(prefix="magnet-") as folder, Memory(folder) as scratch:
        merge(scratch, read_pack(path), str(path))
        packed = sorted(scratch.workflows(), key=lambda workflow: workflow.id)
        ids = {id: PREFIX + id for workflow in packed for id in workflow.target_ids()}
        targets = tuple(scratch.target(id).model_copy(update={"id": ids[id]}) for id in ids)
    definitions, workflows = [], []
    for one in packed:
        kept = one.model_dump(include={"author", "review"})
        if one.standing == "unverified":
            kept["standing"] = one.standing
        workflow = by_hand(PREFIX + one.id, one.source, one.with_targets(ids))
        workflows.append(workflow.model_copy(update=kept))
        lines = tuple(range(1, one.source.count("\n") + 2))
        definitions.append(Definition(path / f"{one.name}.py", one.source, lines))
    return definitions, Written(workflows=tuple(workflows), targets=targets)
