"""magnet in pytest."""
