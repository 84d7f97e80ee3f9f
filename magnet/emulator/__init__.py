"""Provide phones: Android virtual devices and the simulated phone."""
