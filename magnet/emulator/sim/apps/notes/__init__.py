"""A notes app in the manner of Markor: plain files in folders under Documents/Markor."""

from magnet.emulator.sim.apps.notes.files import Files, notebook
from magnet.emulator.sim.ui.page import App

APP = App(
    "net.gsantner.markor",
    "Markor",
    "net.gsantner.markor.activity.MainActivity",
    "file",
    355,
    Files,
    install=notebook,
)
