"""A simulated Android phone that real adb connects to. It shares no code with what drives it."""

from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.process import LaunchedPhone, launch, serve
from magnet.emulator.sim.simulator import SimulatedPhone, StartError

__all__ = [
    "Delays",
    "Drift",
    "FaultKind",
    "LaunchedPhone",
    "SimulatedPhone",
    "StartError",
    "launch",
    "serve",
]
