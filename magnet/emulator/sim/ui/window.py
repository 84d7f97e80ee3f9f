"""A laid-out tree, with what is needed to dump and draw it."""

from dataclasses import dataclass

from magnet.emulator.sim.drift import Design
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.theme import Theme
from magnet.emulator.sim.ui.view import View


@dataclass(frozen=True)
class Window:
    root: View
    design: Design
    theme: Theme
    focus: Field | None = None
    listed: bool = True  # False for a window under a dialog or menu
    dims: bool = False  # whether what lies under it is darkened
