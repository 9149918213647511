"""A wiki on disk: its settings, catalog, resolver and write path."""
