"""A pack: a .py file for each workflow, `pack.json` and PNG pictures, in a folder or zip file."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PIL.PngImagePlugin import PngImageFile
from pydantic import ValidationError

from magnet.device.errors import InputError
from magnet.device.formats.files import explain, refuse_newer, replace_file
from magnet.memory.packs import functions
from magnet.memory.packs.archive import MANIFEST, Archive, in_memory, opened
from magnet.memory.packs.manifest import FORMAT, PICTURE, Listing, Manifest
from magnet.memory.record import Record
from magnet.memory.workflows.source import stubs

R = TypeVar("R", bound=Record)

STUBS = "__builtins__.pyi"
MAX_MANIFEST_BYTES = 128_000_000
MAX_PICTURE_BYTES = 10_000_000
MAX_PICTURE_SIDE = 4096
MAX_PACK_BYTES = 1_000_000_000
MAX_PACK_PIXELS = 4_000_000_000

_IN_PARTS = "Export it in parts, with --only."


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
    entries, sources = functions.as_files(pack.manifest.workflows)
    listing = Listing(format=FORMAT, workflows=entries, targets=pack.manifest.targets)
    texts = {**sources, STUBS: stubs(), MANIFEST: listing.text()}
    files = pack.pictures | {name: text.encode() for name, text in texts.items()}
    _check_limits(files, pack.manifest, path)
    if as_zip:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, buffer.getvalue())
        return
    if is_pack(path):
        _clear_functions(path, sources)
    (path / "pictures").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        replace_file(path / name, content)
    for old in path.glob(f"pictures/{'[0-9a-f]' * 16}.png"):
        if f"pictures/{old.name}" not in files:
            old.unlink()


def read_pack(path: Path) -> Pack:
    """Read and check all of it."""
    if path.name == MANIFEST and path.is_file():
        path = path.parent
    with opened(path) as archive:
        manifest = _manifest(archive, path)
        return Pack(manifest=manifest, pictures=_pictures(archive, manifest, path))


def _pictures(archive: Archive, manifest: Manifest, path: Path) -> dict[str, bytes]:
    pictures: dict[str, bytes] = {}
    size = pixels = 0
    for name in (v.picture for target in manifest.targets for v in target.variants):
        if name is None:
            continue
        if name not in pictures:
            pictures[name] = archive.read(name, MAX_PICTURE_BYTES)
        size += len(pictures[name])  # each use is stored apart
        pixels += _pixels(pictures[name], path / name)
        if size > MAX_PACK_BYTES or pixels > MAX_PACK_PIXELS:
            raise InputError(
                f"The pictures in {path} pass the limit of {MAX_PACK_BYTES / 1e9:g} GB or "
                f"{MAX_PACK_PIXELS / 1e9:g} billion pixels. {_IN_PARTS}"
            )
    return pictures


def _check_limits(files: Mapping[str, bytes], manifest: Manifest, path: Path) -> None:
    """Read the files as `read_pack` will, so that none is written that it would refuse for size."""
    archive = in_memory(files, path)
    try:
        archive.read(MANIFEST, MAX_MANIFEST_BYTES)
        functions.contents(archive, path)
        _pictures(archive, manifest, path)
    except InputError as error:
        problem = str(error).removesuffix(f" {_IN_PARTS}")
        raise InputError(
            f"Nothing was written, as the pack could not be imported. {problem} {_IN_PARTS}"
        ) from error


def _may_replace(path: Path, as_zip: bool) -> bool:
    if path.is_dir():
        return not as_zip and (is_pack(path) or not any(path.iterdir()))
    if not (as_zip and zipfile.is_zipfile(path)):
        return False
    with opened(path) as inside, zipfile.ZipFile(path) as archive:
        others = set(archive.namelist()) - {MANIFEST, STUBS, *inside.modules}
        return all(re.fullmatch(PICTURE, name) for name in others)


def _clear_functions(path: Path, sources: Mapping[str, str]) -> None:
    """Make room for these files. Work by hand that they do not hold is kept as NAME.py.orig."""
    with opened(path) as archive:
        listing = Listing(format=FORMAT)
        with suppress(InputError):
            listing = _parsed(Listing, _listing_text(archive, path)[0], path)
        known = {tuple(line.hash for line in entry.lines) for entry in listing.workflows}
        known.update(map(functions.hashes, sources.values()))
        for name in archive.modules:
            if functions.hashes((path / name).read_text("utf-8-sig", "replace")) in known:
                (path / name).unlink()
            else:
                (path / name).replace(path / f"{name}.orig")


def _manifest(archive: Archive, path: Path) -> Manifest:
    text, is_old = _listing_text(archive, path)
    if is_old:
        from magnet.memory.packs.old_format import OldListing

        old = _parsed(OldListing, text, path)
        workflows, targets = old.translated(path / MANIFEST), old.targets
    else:
        listing = _parsed(Listing, text, path)
        workflows, targets = functions.read(archive, listing.workflows, path), listing.targets
    try:
        return Manifest(workflows=workflows, targets=targets)
    except ValidationError as error:
        raise explain(error, Manifest, path / MANIFEST) from error


def _listing_text(archive: Archive, path: Path) -> tuple[str, bool]:
    """And whether it has format 1."""
    content = archive.read(MANIFEST, MAX_MANIFEST_BYTES)
    try:
        text = content.decode("utf-8-sig")
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path / MANIFEST} is not valid UTF-8 JSON: {error}") from error
    refuse_newer(parsed, FORMAT, path / MANIFEST)
    return text, isinstance(parsed, dict) and parsed.get("format") == 1


def _parsed(model: type[R], text: str, path: Path) -> R:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise explain(error, model, path / MANIFEST) from error


def _pixels(content: bytes, source: Path) -> int:
    try:
        with PngImageFile(io.BytesIO(content)) as image:
            if max(image.size) <= MAX_PICTURE_SIDE:
                image.load()
                return image.width * image.height
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{source} is damaged or is not a PNG picture.") from error
    raise InputError(f"{source} is larger than the limit of {MAX_PICTURE_SIDE} pixels a side.")
