"""Read and write the user's files, and say what is wrong with one in the user's own terms."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, ValidationError

from magnet.device.errors import InputError

_PROBLEMS_SHOWN = 5


def read_file(path: Path, limit: int) -> bytes:
    """The bytes of a regular file of at most `limit` bytes."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is {'not a file' if path.exists() else 'missing'}.")
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path, limit: int) -> str:
    try:
        return read_file(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def replace_file(path: Path, content: bytes | Iterator[bytes]) -> None:
    """Write a file whole or not at all."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def refuse_newer(manifest: object, newest: int, source: Path) -> None:
    """Call this before validating parsed JSON, or a later format would be reported as damage."""
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > newest:
        raise InputError(
            f"{source} has format {version}, newer than the {newest} that this magnet reads. "
            "Upgrade magnet."
        )


def explain(error: ValidationError, model: type[BaseModel], source: str | Path) -> InputError:
    """Name each problem by its place in the file, and an unknown key with the nearest valid one."""
    problems = []
    found = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    for problem in found[:_PROBLEMS_SHOWN]:
        place = problem["loc"]
        if problem["type"] == "extra_forbidden":
            place, message = place[:-1], _unknown_key(str(place[-1]), _keys_at(model, place[:-1]))
        elif problem["type"] == "missing":
            place, message = place[:-1], f"the key {place[-1]!r} is missing"
        elif problem["type"] == "model_type":
            message = "expected keys and their values"
        else:
            message = problem["msg"].removeprefix("Value error, ")
        where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        problems.append(f"{where.lstrip('.')}: {message}" if where else message)
    if len(found) > _PROBLEMS_SHOWN:
        problems.append(f"and {len(found) - _PROBLEMS_SHOWN} more")
    return InputError(f"{source}: {'; '.join(problems)}")


def _unknown_key(key: str, valid: list[str]) -> str:
    if nearest := difflib.get_close_matches(key.lower(), valid, n=1, cutoff=0.5):
        return f"unknown key {key!r} (did you mean {nearest[0]!r}?)"
    return f"unknown key {key!r} (valid keys: {', '.join(valid)})"


def _keys_at(model: type[BaseModel], place: tuple[int | str, ...]) -> list[str]:
    models = [model]
    for part in place:
        fields = [
            field
            for candidate in models
            for name, field in candidate.model_fields.items()
            if part == (field.alias or name)
        ]
        # A part that names no field is a list index, a mapping's key or a union's tag.
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    keys = (field.alias or name for one in models for name, field in one.model_fields.items())
    return list(dict.fromkeys(keys))


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
