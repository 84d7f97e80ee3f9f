"""Learn workflows, targets and transitions from trajectories."""

from magnet.policies.learning.fold import fold, why_not_learnable

__all__ = ["fold", "why_not_learnable"]
