"""Stationary memory: what a control is for, and how to find it again."""
