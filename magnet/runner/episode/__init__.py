"""One attempt at a task: the loop, its event log and its verdict."""
