"""Run a verified workflow with new values and no model."""

from magnet.policies.recall.policy import Recall

__all__ = ["Recall"]
