"""Suites that users write in YAML."""
