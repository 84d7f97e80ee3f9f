"""Let the user change a workflow in their own editor."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.memory import Memory, Workflow
from magnet.memory.store.corrections import draft_folder
from magnet.memory.store.function_files import read_definitions, write_stubs
from magnet.runner.authoring.versions import Change, add_functions
from magnet.runner.terminal import ask, attended

_BEGAN_AS = ".began-as"


def edit(memory: Memory, id: str, tell: Callable[[str], None]) -> Change:
    """The draft stays on disk until it is accepted, and the next edit carries on with it."""
    workflow, command = memory.workflow(id), _editor()
    folder = draft_folder(memory, id)
    draft = _draft(folder, workflow, tell)
    kept = f"Your text is kept in {draft}, and `magnet memory edit {id}` opens it again."
    while True:
        if status := subprocess.call([*command, str(draft)]):
            raise InputError(f"{command[0]} ended with status {status}, so nothing changed. {kept}")
        try:
            change = _accept(memory, workflow, draft)
        except InputError as error:
            if not attended():
                raise InputError(f"{error} {kept}") from None
            tell(str(error))
            if ask("Edit it again?") is not True:
                raise InputError(f"Nothing changed. {kept}") from None
            continue
        if change.is_new:  # Otherwise an editor that did not wait may still have it open.
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                folder.parent.rmdir()
        return change


def _editor() -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (named or attended()):
        raise InputError('No editor is set. Set EDITOR, for example to "nano" or "code --wait".')
    named = named or ("notepad" if os.name == "nt" else "vi")
    if program := shutil.which(named):  # whose path may hold spaces
        return [program]
    try:
        first, *rest = shlex.split(named, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"The editor's command, {named}, cannot be read: {error}.") from None
    if not (program := shutil.which(first.strip('"'))):
        raise InputError(f"The editor {first} was not found. Name another in VISUAL or EDITOR.")
    return [program, *rest]


def _draft(folder: Path, workflow: Workflow, tell: Callable[[str], None]) -> Path:
    write_stubs(folder)
    draft, began, source = folder / "workflow.py", folder / _BEGAN_AS, workflow.source.encode()
    if draft.is_file() and began.is_file() and draft.read_bytes() != began.read_bytes():
        older = " It began from an earlier version." * (began.read_bytes() != source)
        tell(f"Carrying on with your draft.{older} To start afresh, delete {draft}")
    else:
        replace_file(draft, source)
        replace_file(began, source)
    return draft


def _accept(memory: Memory, workflow: Workflow, draft: Path) -> Change:
    definitions = read_definitions([draft])
    if len(definitions) != 1:
        raise InputError(
            f"{draft} must hold one function. Add others with `magnet memory import FILE.py`, "
            "or remove this one with `magnet memory forget`."
        )
    if draft.read_bytes() == workflow.source.encode() or definitions[0].source == workflow.source:
        return Change(workflow, is_new=False)  # Looking at a function does not vouch for it.
    return add_functions(memory, definitions, replacing=workflow.id)[0]
