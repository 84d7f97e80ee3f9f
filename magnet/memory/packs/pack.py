"""A pack: entries as `pack.json` and PNG pictures, in a folder or a zip file."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Self

from PIL.PngImagePlugin import PngImageFile
from pydantic import Field, ValidationError, model_validator

from magnet.device.errors import InputError
from magnet.device.formats.files import explain, read_file, refuse_newer, replace_file
from magnet.memory.store.record import Record
from magnet.memory.targets.look import MAX_NEIGHBOURS, Look
from magnet.memory.workflows.workflow import Workflow

FORMAT = 1
MANIFEST = "pack.json"
MAX_MANIFEST_BYTES = 128_000_000
MAX_PICTURE_BYTES = 10_000_000
MAX_PICTURE_SIDE = 4096
MAX_PACK_BYTES = 1_000_000_000
MAX_PACK_PIXELS = 4_000_000_000
MAX_COORDINATE = 100_000

_ID = r"^[A-Za-z0-9_-]{1,64}$"
_PICTURE = r"pictures/[A-Za-z0-9_-]{1,64}\.png"


class PackedVariant(Record):
    """The look's patch is the file that `picture` names."""

    id: Annotated[str, Field(pattern=_ID)]
    picture: str | None = None
    look: Look

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if self.picture is not None and not re.fullmatch(_PICTURE, self.picture):
            raise ValueError(f"{self.picture!r} is not a PNG file in the pack's pictures folder")
        if self.look.patch is not None:
            raise ValueError("a patch must be a file, named by `picture`")
        look = self.look
        edges = [edge for one in (look.traits, *look.neighbours) for edge in one.bounds]
        if max(map(abs, edges)) > MAX_COORDINATE:
            raise ValueError("its bounds lie far outside any screen")
        if not all(0 < side <= MAX_COORDINATE for side in look.size):
            raise ValueError(f"no screen has the size {look.size}")
        if len(look.neighbours) > MAX_NEIGHBOURS:
            raise ValueError(f"it has more than {MAX_NEIGHBOURS} neighbours")
        return self


class PackedTarget(Record):
    id: Annotated[str, Field(pattern=_ID)]
    description: str
    holds_value: bool = False
    variants: Annotated[tuple[PackedVariant, ...], Field(min_length=1)]


class Manifest(Record):
    format: Annotated[int, Field(ge=1, le=FORMAT)]
    workflows: tuple[Workflow, ...] = ()
    targets: tuple[PackedTarget, ...] = ()

    @model_validator(mode="after")
    def _whole(self) -> Self:
        targets = {target.id for target in self.targets}
        if len(targets | {w.id for w in self.workflows}) < len(self.targets + self.workflows):
            raise ValueError("two entries have the same id")
        for workflow in self.workflows:
            if not re.fullmatch(_ID, workflow.id):
                raise ValueError(f"{workflow.id[:80]!r} is not an id")
            if missing := set(workflow.target_ids()) - targets:
                raise ValueError(f"workflow {workflow.id} needs a missing target, {min(missing)!r}")
        return self


class Pack(Record):
    manifest: Manifest
    pictures: dict[str, bytes]


def picture_name(patch: bytes) -> str:
    return f"pictures/{hashlib.sha256(patch).hexdigest()[:16]}.png"


def is_pack(path: Path) -> bool:
    if path.is_dir():
        return (path / MANIFEST).is_file()
    return path.is_file() and (path.name == MANIFEST or zipfile.is_zipfile(path))


def write_pack(pack: Pack, path: Path) -> None:
    """A zip file where the name ends in .zip, or else a folder. Only a pack is written over."""
    as_zip = path.suffix.lower() == ".zip"
    if path.exists() and not _may_replace(path, as_zip):
        raise InputError(f"{path} exists and is not a pack. Name a new folder or .zip file.")
    text = pack.manifest.model_dump_json(indent=1)
    files = {**pack.pictures, MANIFEST: f"{text}\n".encode()}
    if as_zip:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, buffer.getvalue())
        return
    (path / "pictures").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        replace_file(path / name, content)
    for old in path.glob(f"pictures/{'[0-9a-f]' * 16}.png"):
        if f"pictures/{old.name}" not in files:
            old.unlink()


def read_pack(path: Path) -> Pack:
    """Read and check all of it. Nothing is unpacked to disk."""
    if path.name == MANIFEST and path.is_file():
        path = path.parent
    with _reader(path) as read:
        manifest = _manifest(read(MANIFEST, MAX_MANIFEST_BYTES), path / MANIFEST)
        pictures: dict[str, bytes] = {}
        size = pixels = 0
        for name in (v.picture for target in manifest.targets for v in target.variants):
            if name is None:
                continue
            if name not in pictures:
                pictures[name] = read(name, MAX_PICTURE_BYTES)
            size += len(pictures[name])  # each use is stored apart
            pixels += _pixels(pictures[name], path / name)
            if size > MAX_PACK_BYTES or pixels > MAX_PACK_PIXELS:
                raise InputError(
                    f"The pictures in {path} pass the limit of {MAX_PACK_BYTES / 1e9:g} GB or "
                    f"{MAX_PACK_PIXELS / 1e9:g} billion pixels. Export it in parts, with --only."
                )
    return Pack(manifest=manifest, pictures=pictures)


def _may_replace(path: Path, as_zip: bool) -> bool:
    if path.is_dir():
        return not as_zip and (is_pack(path) or not any(path.iterdir()))
    if not (as_zip and zipfile.is_zipfile(path)):
        return False
    with _reader(path), zipfile.ZipFile(path) as archive:
        return all(n == MANIFEST or re.fullmatch(_PICTURE, n) for n in archive.namelist())


@contextmanager
def _reader(path: Path) -> Iterator[Callable[[str, int], bytes]]:
    def from_folder(name: str, limit: int) -> bytes:
        if not (path / name).resolve().is_relative_to(path.resolve()):
            raise InputError(f"{path / name} is a link that leads out of the pack.")
        return read_file(path / name, limit)

    def from_zip(name: str, limit: int) -> bytes:
        if root + name not in archive.NameToInfo:
            raise InputError(f"{path / name} is missing.")
        member = archive.getinfo(root + name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path / name} is compressed in an unusual way. Zip it plainly.")
        if member.file_size > limit:
            raise InputError(f"{path / name} is larger than the limit of {limit / 1e6:g} MB.")
        with archive.open(member) as file:
            return file.read(limit + 1)

    if path.is_dir():
        yield from_folder
        return
    try:
        with zipfile.ZipFile(path) as archive:
            root = _root(archive.namelist(), path)
            yield from_zip
    except InputError:
        raise
    except Exception as error:  # zipfile and zlib raise half a dozen kinds
        raise InputError(f"{path} is a damaged zip file ({error}). Export it again.") from error


def _root(names: list[str], path: Path) -> str:
    """Where the pack lies in a zip file: zipping a folder puts it one level down."""
    for name in names:
        if ".." in re.split(r"[/\\]", name) or re.match(r"[/\\]|\w:", name):
            raise InputError(f"{path} holds {name!r}, a path that leads out of the pack.")
    roots = [n.removesuffix(MANIFEST) for n in names if n.rpartition("/")[2] == MANIFEST]
    if len(roots) != 1:
        raise InputError(f"{path} is not a pack: it must hold one {MANIFEST}. Unzip demos first.")
    return roots[0]


def _manifest(content: bytes, source: Path) -> Manifest:
    try:
        text = content.decode("utf-8-sig")
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not valid UTF-8 JSON: {error}") from error
    refuse_newer(parsed, FORMAT, source)
    try:
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise explain(error, Manifest, source) from error


def _pixels(content: bytes, source: Path) -> int:
    try:
        with PngImageFile(io.BytesIO(content)) as image:
            if max(image.size) <= MAX_PICTURE_SIDE:
                image.load()
                return image.width * image.height
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{source} is damaged or is not a PNG picture.") from error
    raise InputError(f"{source} is larger than the limit of {MAX_PICTURE_SIDE} pixels a side.")
