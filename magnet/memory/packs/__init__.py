"""Share a memory's entries as files."""
