"""Set a wiki up: its settings, and the files that agents read."""
