"""Recorded episodes from AITZ, GUI-Odyssey and AMEX, with the paper's splits and scoring rules."""

from magnet.tasks.datasets.datasets import (
    DATASETS,
    Dataset,
    check_pictures,
    detect,
    episode_files,
    load,
    read,
)
from magnet.tasks.datasets.recording import Gesture, RecordedStep, Recording

__all__ = [
    "DATASETS",
    "Dataset",
    "Gesture",
    "RecordedStep",
    "Recording",
    "check_pictures",
    "detect",
    "episode_files",
    "load",
    "read",
]
