"""See and touch a phone. Back ends are imported from their own modules."""

from loguru import logger

from magnet.device.action import Action, ActionType, Direction
from magnet.device.errors import ActionRefused, DeviceError, Fault, InputError, MagnetError
from magnet.device.protocol import Device, DeviceInfo
from magnet.device.screen import Bounds, Element, Point, Screen
from magnet.device.trajectory import Outcome, Step, Trajectory

__all__ = [
    "Action",
    "ActionRefused",
    "ActionType",
    "Bounds",
    "Device",
    "DeviceError",
    "DeviceInfo",
    "Direction",
    "Element",
    "Fault",
    "InputError",
    "MagnetError",
    "Outcome",
    "Point",
    "Screen",
    "Step",
    "Trajectory",
]

# Every part imports this one. A program that wants our log calls `logger.enable("magnet")`.
logger.disable("magnet")
