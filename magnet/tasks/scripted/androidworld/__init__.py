"""Scripts for AndroidWorld's tasks, by name. Each is given the official task, already set up."""

from collections.abc import Callable, Mapping
from typing import Any

from magnet.tasks.scripted.androidworld import calendar, expenses, messages, notes, system
from magnet.tasks.scripted.hand import Hand

SCRIPTS: Mapping[str, Callable[[Hand, Any], None]] = {
    **calendar.SCRIPTS,
    **expenses.SCRIPTS,
    **messages.SCRIPTS,
    **notes.SCRIPTS,
    **system.SCRIPTS,
}
