"""What an episode reports back to memory."""

from typing import Literal

from magnet.memory.record import Record
from magnet.memory.targets.appearance import Appearance


class Use(Record):
    """A retrieved workflow, or a retrieved variant of the target `id`.

    `stale` marks an entry that was tried and no longer matched the screen.
    """

    bank: Literal["procedural", "stationary"]
    id: str
    variant: str | None = None
    stale: bool = False


class Repair(Record):
    """A target was found with a new appearance. `replaces` is the variant that came nearest."""

    target: str
    replaces: str
    look: Appearance
