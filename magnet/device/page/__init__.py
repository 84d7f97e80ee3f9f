"""The one reading of a screen."""
