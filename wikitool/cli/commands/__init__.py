"""A file for each command, imported only when it is run."""
