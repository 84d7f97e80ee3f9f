"""A run on disk: what it set out to do, and its folder of episodes."""

DEFAULT_SEED = 30  # AndroidWorld's
