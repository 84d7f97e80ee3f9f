"""Decide the next action, and learn workflows from trajectories."""
