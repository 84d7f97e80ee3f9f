"""Open what was stored in format 1, where a workflow was a tree of steps."""
