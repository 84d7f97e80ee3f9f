"""Touches: those that a finger made, and the strokes to make."""
