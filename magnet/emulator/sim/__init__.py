"""A simulated Android phone that real adb connects to."""
