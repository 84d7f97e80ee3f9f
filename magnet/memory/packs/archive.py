"""Read a pack's files from a folder or a zip file. Nothing is unpacked to disk."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from magnet.device.errors import InputError
from magnet.device.formats.files import read_file

MANIFEST = "pack.json"


class Archive(NamedTuple):
    """`read` takes a name and the most bytes to accept. `modules` are the names of .py files."""

    read: Callable[[str, int], bytes]
    modules: list[str]


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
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
        _check_size(member.file_size, limit, path / name)
        with archive.open(member) as file:
            return file.read(limit + 1)

    if path.is_dir():
        yield Archive(from_folder, _modules(child.name for child in path.iterdir()))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            root = _root(archive.namelist(), path)
            inside = (n.removeprefix(root) for n in archive.namelist() if n.startswith(root))
            yield Archive(from_zip, _modules(inside))
    except InputError:
        raise
    except Exception as error:  # zipfile and zlib raise half a dozen kinds
        raise InputError(f"{path} is a damaged zip file ({error}). Export it again.") from error


def in_memory(files: Mapping[str, bytes], path: Path) -> Archive:
    """The files that are about to be written to `path`."""

    def read(name: str, limit: int) -> bytes:
        _check_size(len(files[name]), limit, path / name)
        return files[name]

    return Archive(read, _modules(files))


def _check_size(size: int, limit: int, file: Path) -> None:
    if size > limit:
        raise InputError(f"{file} is larger than the limit of {limit / 1e6:g} MB.")


def _root(names: list[str], path: Path) -> str:
    """Where the pack lies in a zip file: zipping a folder puts it one level down."""
    for name in names:
        if ".." in re.split(r"[/\\]", name) or re.match(r"[/\\]|\w:", name):
            raise InputError(f"{path} holds {name!r}, a path that leads out of the pack.")
    roots = [n.removesuffix(MANIFEST) for n in names if n.rpartition("/")[2] == MANIFEST]
    if len(roots) != 1:
        raise InputError(f"{path} is not a pack: it must hold one {MANIFEST}. Unzip demos first.")
    return roots[0]


def _modules(names: Iterable[str]) -> list[str]:
    """Without hidden files, such as an editor's locks."""
    return sorted({name for name in names if re.fullmatch(r"[^./][^/]*\.py", name)})
