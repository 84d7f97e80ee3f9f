"""One offline HTML file that shows a memory with its pictures."""

import base64
import tempfile
from pathlib import Path

import jinja2

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.memory import Memory
from magnet.memory.store import catalog
from magnet.runner.reports import memory_words

MAX_SHOWN = 2000


def write_page(memory: Memory, path: Path | None, id: str | None = None) -> Path:
    """All of the memory, or one workflow or target with what belongs to it."""
    workflows = catalog.workflows(memory, id)[:MAX_SHOWN]
    ids = None if id is None else workflows[0].workflow.target_ids() if workflows else (id,)
    targets = catalog.targets(memory, ids, MAX_SHOWN)
    return _write(
        memory, path, id, workflows=workflows, targets=targets, repairs=_repairs(memory, id)
    )


def write_history(memory: Memory, path: Path | None, id: str | None = None) -> Path:
    return _write(memory, path, id, repairs=_repairs(memory, id))


def _repairs(memory: Memory, id: str | None) -> list[catalog.KeptRepair]:
    return catalog.repairs(memory, id)[:MAX_SHOWN]


def _write(memory: Memory, path: Path | None, id: str | None, **sections: object) -> Path:
    versions = catalog.versions(memory, id)
    sections["versions"] = versions[:MAX_SHOWN]
    sections["sources"] = {(v.workflow.id, v.workflow.version): v.workflow.source for v in versions}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("magnet.runner.reports", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda patch: base64.b64encode(patch).decode()
    html = environment.get_template("memory.html.jinja").render(
        folder=memory.folder, words=memory_words, most=MAX_SHOWN, **sections
    )
    if path is None:  # not in the working folder, where the user's data might get committed
        path = Path(tempfile.mkdtemp(prefix="magnet-")) / "memory.html"
    path = path.expanduser().resolve()
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"{path} exists and is not a page. Name a file that ends in .html.")
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, html.encode(errors="replace"))
    return path
