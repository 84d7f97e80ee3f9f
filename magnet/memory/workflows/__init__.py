"""Procedural memory: how a task is done."""
