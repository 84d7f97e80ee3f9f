"""Pose and judge tasks."""
