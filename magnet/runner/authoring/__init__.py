"""Workflows that a person writes: edited, imported, or kept in their own folder."""
