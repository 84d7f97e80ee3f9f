"""Learn from recorded data sets, and score a model on them, with no phone."""
