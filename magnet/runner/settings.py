"""Settings: flags beat MAGNET_* variables, which beat magnet.toml in the working folder."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    ValidationError,
)

from magnet.device import InputError
from magnet.device.formats.files import explain, read_text

FILE = "magnet.toml"
_MAX_BYTES = 1_000_000


def _listed(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()] or [""]
    return value


Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Price = Annotated[tuple[NonNegativeFloat, NonNegativeFloat], BeforeValidator(_listed)]
Advice = Literal["none", "stationary", "procedural", "both"]
"""Which memories the models are shown."""


class Settings(BaseModel):
    """Each field is a key of magnet.toml and, in capitals, a MAGNET_ variable."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    device: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    drift: str | None = None
    model: str | None = None
    planner: str | None = None
    actor: str | None = None
    price: Price | None = None
    actor_price: Price | None = None
    model_timeout: PositiveFloat = 600
    reply_tokens: PositiveInt | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    model_seed: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = (
        None
    )
    history: Literal["actions", "screenshots", "summary"] = "actions"
    separate_calls: bool = False
    advice: Advice = "both"
    look_ahead: Literal["off", "none", "text", "image", "both"] = "text"
    look_ahead_when: Literal["risky", "always"] = "risky"
    world_model: str | None = None
    world_price: Price | None = None
    image_model: str | None = None
    memory: Folder | None = None
    workflows: Folder | None = None
    recall: bool = True
    learn: bool = True
    keep_calls: bool = True
    repairs: Literal["accept", "fail"] = "accept"
    retries: Annotated[int, Field(ge=0, le=100)] = 0
    video: bool = False
    video_after_password: bool = False
    max_steps: PositiveInt | None = None
    max_seconds: PositiveFloat = 1800
    max_tokens: PositiveInt | None = None
    max_cost: PositiveFloat | None = None
    max_sweep_cost: PositiveFloat | None = None

    _inherits_memory: bool = PrivateAttr(default=False)

    @property
    def inherits_memory(self) -> bool:
        """Whether a variable or the file moved the usual memory, and this command named none."""
        return self._inherits_memory

    def memory_folder(self, simulated: bool) -> Path:
        """What was learned on a simulated phone is kept away from real ones."""
        return self.memory or data_folder() / ("memory-sim" if simulated else "memory")


def data_folder() -> Path:
    return user_data_path("magnet", appauthor=False)


def load_settings(**flags: object) -> Settings:
    """Flags that are None were not given."""
    variables = {name: f"MAGNET_{name.upper()}" for name in Settings.model_fields}
    layers = [(FILE, _read(Path(FILE)))]
    layers += [
        (variable, {name: value})
        for name, variable in variables.items()
        if (value := os.environ.get(variable, "").strip())
    ]
    layers.append(("Bad option", {name: flag for name, flag in flags.items() if flag is not None}))
    merged: dict[str, Any] = {}
    for source, layer in layers:
        if "model" in layer:  # It replaces both halves where an earlier layer named them.
            merged |= {"planner": None, "actor": None}
        merged |= layer
        try:
            settings = Settings.model_validate(merged)
        except ValidationError as error:
            raise explain(error, Settings, source) from None
    settings._inherits_memory = bool(settings.memory) and flags.get("memory") is None
    return settings


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, _MAX_BYTES)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path}: {error}. Write each setting as key = "text", a number, true or false, '
            "with plain spaces and quotes, and a Windows path in single quotes."
        ) from None
