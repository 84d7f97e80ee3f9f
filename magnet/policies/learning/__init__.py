"""Learn workflows, targets and transitions from trajectories."""

from magnet.policies.learning.authoring import Author, improve
from magnet.policies.learning.checking import check
from magnet.policies.learning.learner import learn_trajectory, why_not_learnable

__all__ = ["Author", "check", "improve", "learn_trajectory", "why_not_learnable"]
