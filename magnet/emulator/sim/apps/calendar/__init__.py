"""Simple Calendar Pro: a month grid, day and event lists, and an event editor."""

from magnet.emulator.sim.apps.calendar.browse import Month
from magnet.emulator.sim.apps.calendar.events import PACKAGE, load
from magnet.emulator.sim.ui.page import App

APP = App(
    PACKAGE, "Calendar", f"{PACKAGE}.activities.MainActivity", "calendar", 198, Month, install=load
)
