"""The Android back end, the same for phones, emulators and the simulated phone."""

from magnet.device.android.device import AndroidDevice

__all__ = ["AndroidDevice"]
