"""Decide with a model: MAGNET's planner and actor, and the names that a model gives to memories."""

from magnet.policies.planner.author import Author
from magnet.policies.planner.policy import Planner
from magnet.policies.planner.settings import PlannerSettings
from magnet.policies.planner.tap_check import TapCheck, check_aim

__all__ = ["Author", "Planner", "PlannerSettings", "TapCheck", "check_aim"]
