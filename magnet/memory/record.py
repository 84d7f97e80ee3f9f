"""The base of everything that memory stores."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A frozen value that is stored as JSON."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )
