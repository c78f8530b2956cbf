"""A writer for each format of results."""
