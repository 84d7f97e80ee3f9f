"""Read and write dumps, pictures and the user's files."""
