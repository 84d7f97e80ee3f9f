"""Read the folder that the setting `workflows` names.

Its functions are never written into memory, so one that is deleted no longer runs. They may call
stored workflows by name. A pack runs with its own targets, which are repaired afresh on each run. A
sweep does not resume once the functions have changed.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from magnet.device import InputError
from magnet.device.formats.files import read_text
from magnet.memory import Memory, Target, Variant, Workflow
from magnet.memory.packs.manifest import PackedVariant
from magnet.memory.packs.pack import Pack, is_pack, read_pack
from magnet.memory.store.function_files import (
    Definition,
    by_hand,
    check_together,
    definitions_in,
    function_files,
    read_definitions,
)
from magnet.memory.store.written import PREFIX, Written
from magnet.memory.workflows.source import MAX_SOURCE
from magnet.policies.recall.knowledge import callee


def read_written(path: Path | None, memory_folder: Callable[[], Path]) -> Written:
    """Its functions, checked. The memory is asked for only if they call one that they lack."""
    if path is None:
        return Written()
    if not path.exists():
        raise InputError(f"{path} is missing. Give --workflows a folder of .py files, or a pack.")
    if is_pack(path):
        return _from_pack(read_pack(path), function_files(path))

    def stored(name: str) -> Workflow | None:
        with Memory(memory_folder()) as memory:
            return callee(memory, name)

    definitions = read_definitions(function_files(path))
    workflows = tuple(by_hand(PREFIX + one.name, one.source) for one in definitions)
    check_together(definitions, workflows, stored)
    return Written(workflows=_placed(workflows, definitions))


def _placed(workflows: Iterable[Workflow], among: Iterable[Definition]) -> tuple[Workflow, ...]:
    places = {one.source: one.place for one in among}
    return tuple(w.model_copy(update={"place": places.get(w.source)}) for w in workflows)


def _from_pack(pack: Pack, files: Iterable[Path]) -> Written:
    definitions = []
    for file in files:
        with suppress(InputError):  # the pack has been read, so this only costs a file's name
            definitions += definitions_in(file, read_text(file, 4 * MAX_SOURCE))
    ids = {target.id: PREFIX + target.id for target in pack.manifest.targets}
    targets = (
        Target(
            id=ids[one.id],
            description=one.description,
            variants=tuple(_variant(v, pack) for v in one.variants),
        )
        for one in pack.manifest.targets
    )
    workflows = (_adopted(workflow.with_targets(ids)) for workflow in pack.manifest.workflows)
    return Written(workflows=_placed(workflows, definitions), targets=tuple(targets))


def _variant(packed: PackedVariant, pack: Pack) -> Variant:
    patch = pack.pictures.get(packed.picture or "")
    return Variant(id=packed.id, look=packed.look.model_copy(update={"patch": patch}))


def _adopted(packed: Workflow) -> Workflow:
    """Keeping a pack vouches for it. What was in doubt stays so until a person has edited it."""
    workflow = by_hand(PREFIX + packed.id, packed.source, packed)
    if packed.author == "person":
        return workflow
    standing = "unverified" if packed.standing == "unverified" else "vouched"
    kept = {"standing": standing, "author": packed.author, "review": packed.review}
    return workflow.model_copy(update=kept)
