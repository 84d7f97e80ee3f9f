"""The choices that shape a SimpAgent. An adapter's folder keeps them, so it acts as it trained."""

import math
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)

from magnet.device.formats.files import explain, read_text, replace_file
from magnet.memory.record import Record
from magnet.policies.models import Profile, load_profile
from magnet.policies.models.geometry import Frame, Sizing

CARD = "simpagent.json"
_MAX_BYTES = 100_000

Share = Annotated[float, Field(ge=0, le=1)]


class Recipe(Record):
    """
    screenshots: how many earlier screens it sees.
    drop_after: how many layers they pass through. With None they pass through all.
    patches: the least number of 28-pixel squares in a screenshot as it is sent.
    consistency: the weight of KL(full ‖ compressed). With 0 the full branch is not run.
    masking, mask_sides: how often the present screen is masked, and what share of each side.
    guided: the share of examples that also get their step in words, as a planner gives it.
    """

    format: Literal[1] = 1
    screenshots: NonNegativeInt = 4
    drop_after: NonNegativeInt | None = 3
    patches: Annotated[int, Field(ge=4, le=4096)] = 256
    consistency: Annotated[NonNegativeFloat, Field(allow_inf_nan=False)] = 1.0
    masking: Share = 0.5
    mask_sides: tuple[Share, Share] = (0.3, 0.5)
    guided: Share = 0.25
    rank: PositiveInt = 8

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.mask_sides[0] > self.mask_sides[1]:
            raise ValueError("mask_sides takes the smaller share first")
        return self

    @property
    def profile(self) -> Profile:
        edge = round(32 * math.sqrt(self.patches))  # 512 pixels for 256 patches, as in the paper
        return Profile(
            name="simpagent",
            syntax=load_profile("elements").syntax,
            sizing=Sizing(multiple=28, min_patches=self.patches, max_edge=edge),
            frame=Frame(scale=1000),
            form="ACTION",
            tuned=True,
            terse=True,
            screenshots=self.screenshots,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(folder / CARD, _MAX_BYTES))
        except ValidationError as error:
            raise explain(error, cls, folder / CARD) from None

    def save(self, folder: Path) -> None:
        replace_file(folder / CARD, f"{self.model_dump_json(indent=1)}\n".encode())
