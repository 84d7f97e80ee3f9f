"""Decide with a model: MAGNET's planner and actor, and the names that a model gives to memories."""

from magnet.policies.planner.aim import Aim, check_aim
from magnet.policies.planner.author import Author
from magnet.policies.planner.policy import Planner
from magnet.policies.planner.settings import PlannerSettings

__all__ = ["Aim", "Author", "Planner", "PlannerSettings", "check_aim"]
