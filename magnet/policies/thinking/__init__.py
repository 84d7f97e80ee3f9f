"""Decide with a model: MAGNET's planner and actor, and the names that a model gives to memories."""

from magnet.policies.thinking.aim import Aim, check_aim
from magnet.policies.thinking.namer import Namer
from magnet.policies.thinking.settings import ThinkerSettings
from magnet.policies.thinking.thinker import Thinker

__all__ = ["Aim", "Namer", "Thinker", "ThinkerSettings", "check_aim"]
