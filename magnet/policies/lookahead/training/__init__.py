"""Train a world model on trajectories. torch and its kin are imported on use."""
