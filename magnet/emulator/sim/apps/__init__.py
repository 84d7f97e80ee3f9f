"""The apps of the simulated phone. Each keeps its data where the real app of that package does."""

from magnet.emulator.sim.apps import (
    calendar,
    clock,
    contacts,
    expenses,
    messages,
    notes,
    settings,
    small,
)

APPS = (
    settings.APP,
    contacts.APP,
    notes.APP,
    expenses.APP,
    messages.APP,
    clock.APP,
    calendar.APP,
    small.DIALER,
    small.CAMERA,
    small.CLIPPER,
)
