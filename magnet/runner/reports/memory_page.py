"""One offline HTML file that shows a memory with its pictures, and stays light however large.

It shows 30 entries of each kind at a time, and without scripts only the first 30. Pictures take at
most 1 MB, and an entry whose pictures were left out gives the command that shows them.
"""

import base64
import gzip
import hashlib
import io
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image, ImageChops

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.memory import Appearance, Memory, Workflow
from magnet.memory.store import catalog
from magnet.memory.store.repairs import repairs
from magnet.runner.reports import memory_words

SHOWN_AT_ONCE = 30  # Cards of each kind. The rest are packed, for the page's script to unpack.
PICTURE_BYTES = 1_000_000
_MOST_PICTURES = 1_500
_THUMBNAIL = (420, 96)
_IS_INK = [0] * 24 + [255] * 232  # By how far a grey is from the background's.


@dataclass(frozen=True)
class _Section:
    """`cards` are each entry's anchor and HTML."""

    name: str
    when_empty: str
    cards: list[tuple[str, str]]


class _Pictures:
    """Each patch is in the page once, as a style rule, until their share of it is used up."""

    def __init__(self) -> None:
        self.rules: list[str] = []
        self._numbers: dict[bytes, int] = {}
        self._size = 0

    def number(self, appearance: Appearance | None) -> int | None:
        """Counted from 1. None where it has no picture, or that is left out."""
        if appearance is None or appearance.patch is None:
            return None
        has_room = self._size < PICTURE_BYTES and len(self.rules) < _MOST_PICTURES
        if appearance.patch not in self._numbers and has_room:
            image, small = (
                _trimmed(Image.open(io.BytesIO(appearance.patch)).convert("RGB")),
                io.BytesIO(),
            )
            image.thumbnail(_THUMBNAIL)
            image.save(small, "WEBP", quality=70, method=2)
            number = self._numbers[appearance.patch] = len(self.rules) + 1
            url = f"data:image/webp;base64,{base64.b64encode(small.getvalue()).decode()}"
            shape = f"--wide:{image.width};--high:{image.height}"
            self.rules.append(f".p{number}{{{shape};background-image:url({url})}}")
            self._size += len(url)
        return self._numbers.get(appearance.patch)


class _Page:
    def __init__(self, memory: Memory, id: str | None) -> None:
        self._memory, self._id, self._pictures = memory, id, _Pictures()
        self._environment = jinja2.Environment(
            loader=jinja2.PackageLoader("magnet.runner.reports", "page"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        with memory.database.reading() as db:
            self._names: dict[str, str] = dict(db.execute("SELECT id, name FROM workflows"))
            self._users: dict[str, list[str]] = defaultdict(list)
            for workflow, target in db.execute("SELECT workflow, target FROM workflow_targets"):
                self._users[target].append(workflow)
        self._ways, self._folder = Counter(self._names.values()), memory.folder.resolve()
        self._versions: dict[str, list[catalog.KeptVersion]] = defaultdict(list)
        for kept in catalog.versions(memory, id):
            self._versions[kept.workflow.id].append(kept)
        self._repairs = repairs(memory, id)

    def whole(self) -> str:
        workflows = catalog.workflows(self._memory, self._id)
        ids = None
        if self._id is not None:
            ids = workflows[0].workflow.target_ids() if workflows else (self._id,)
        found = {target.id: target for target in catalog.targets(self._memory, ids)}
        used = (id for kept in workflows for id in kept.workflow.target_ids() if id in found)
        targets = {id: found[id] for id in (*used, *found) if found[id].variants}
        cards = self._cards(targets=targets, shown={kept.workflow.id for kept in workflows})
        for repair in self._repairs[:SHOWN_AT_ONCE]:  # Theirs matter most.
            self._pictures.number(repair.before)
            self._pictures.number(repair.after)
        none = "None here. Record or import a demo to add one."
        return self._html(
            _section("Workflows", none, workflows, lambda kept: kept.workflow.id, cards.workflow),
            _section("Targets", "None here.", targets.values(), lambda one: one.id, cards.target),
            *self._changes(cards),
        )

    def history(self) -> str:
        return self._html(*self._changes(self._cards(targets={}, shown=set())))

    def _changes(self, cards: Any) -> Sequence[_Section]:
        return (
            _section(
                "Versions",
                "No workflow has been changed.",
                self._versions.values(),
                lambda kept: f"versions-{kept[0].workflow.id}",
                cards.history,
            ),
            _section(
                "Repairs",
                "Nothing has been repaired.",
                self._repairs,
                lambda repair: f"repair-{repair.number}",
                cards.repair,
            ),
        )

    def _cards(self, **known: object) -> Any:
        return self._environment.get_template("memory_cards.html.jinja").make_module(
            {
                "words": memory_words,
                "picture_number": self._pictures.number,
                "command": partial(memory_words.command, "memory", memory=self._folder),
                "needs": partial(memory_words.needs, memory=self._folder),
                "handle": self._handle,
                "names": self._names,
                "users": self._users,
                "ways": self._ways,
                "versions": self._versions,
                **known,
            }
        )

    def _handle(self, workflow: Workflow) -> str:
        """What a command calls it: its name, unless that stands for several ways to do the task."""
        name = self._names[workflow.id]
        return name if self._ways[name] == 1 else workflow.id

    def _html(self, *sections: _Section) -> str:
        rest = {section.name.lower(): section.cards[SHOWN_AT_ONCE:] for section in sections}
        packed = gzip.compress(json.dumps(rest).encode(), compresslevel=6, mtime=0)
        own = files(__package__) / "page"
        script = (own / "memory.js").read_text("utf-8")
        return self._environment.get_template("memory.html.jinja").render(
            folder=self._folder,
            sections=sections,
            at_once=SHOWN_AT_ONCE,
            packed=base64.b64encode(packed).decode(),
            style="\n".join([(own / "memory.css").read_text("utf-8"), *self._pictures.rules]),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def write_page(memory: Memory, path: Path | None, id: str | None = None) -> Path:
    """All of the memory, or one workflow or target with what belongs to it."""
    return _write(memory, path, id, _Page.whole)


def write_history(memory: Memory, path: Path | None, id: str | None = None) -> Path:
    return _write(memory, path, id, _Page.history)


def _trimmed(image: Image.Image) -> Image.Image:
    """A row's patch is mostly blank, and its words would be too small to read."""
    paper = Image.new("RGB", image.size, image.getpixel((image.width - 1, 0)))
    ink = ImageChops.difference(image, paper).convert("L").point(_IS_INK).getbbox()
    if ink is None:
        return image
    left, right = max(0, ink[0] - image.height), min(image.width, ink[2] + image.height)
    return image.crop((left, 0, right, image.height))


def _section(
    name: str,
    when_empty: str,
    entries: Iterable[Any],
    anchor: Callable[[Any], str],
    card: Callable[[Any], str],
) -> _Section:
    return _Section(name, when_empty, [(anchor(entry), str(card(entry))) for entry in entries])


def _write(memory: Memory, path: Path | None, id: str | None, part: Callable[[_Page], str]) -> Path:
    if path is None:  # not in the working folder, where the user's data might get committed
        path = Path(tempfile.mkdtemp(prefix="magnet-")) / "memory.html"
    path = path.expanduser().resolve()
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"{path} exists and is not a page. Name a file that ends in .html.")
    html = part(_Page(memory, id))
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, html.encode(errors="replace"))
    return path
