"""The memory file, with its readers and its one writer."""
