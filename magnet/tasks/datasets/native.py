"""Read one of a data set's own JSON files into a typed value."""

from pathlib import Path, PureWindowsPath
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from magnet.device.formats.files import explain, read_text

MAX_BYTES = 50_000_000


class Native(BaseModel):
    """The fields that we use. Releases differ in the rest."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


Model = TypeVar("Model", bound=BaseModel)


def parse(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(read_text(path, MAX_BYTES))
    except ValidationError as error:
        raise explain(error, model, path) from None


def file_name(written: str) -> str:
    """The folders before it are those of the machine that made the file."""
    return PureWindowsPath(written).name
