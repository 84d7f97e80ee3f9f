"""Recorded episodes from AITZ, GUI-Odyssey and AMEX, with the paper's splits and scoring rules."""

from magnet.tasks.offline.datasets import DATASETS, Dataset, detect, episode_files, load, read
from magnet.tasks.offline.recording import Gesture, RecordedStep, Recording

__all__ = [
    "DATASETS",
    "Dataset",
    "Gesture",
    "RecordedStep",
    "Recording",
    "detect",
    "episode_files",
    "load",
    "read",
]
