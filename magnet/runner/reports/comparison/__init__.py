"""Runs side by side: what `magnet compare` works out, and its page."""
